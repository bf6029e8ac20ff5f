"""Forms to instructions. Every form leaves exactly one value on the stack."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from sci0.errors import suggest
from sci0.scene.calls import LIBRARY
from sci0.scene.classes import ALIASES, CLASSES
from sci0.scene.classes.dialog import OPTIONS
from sci0.scene.language import code as op
from sci0.scene.language.code import Instance, Procedure, Program
from sci0.scene.language.constants import CONSTANTS
from sci0.scene.language.declarations import Declarations, is_edit_option, is_word, spelling
from sci0.scene.language.lacking import unknown
from sci0.scene.language.operators import ASSIGNMENTS, OPERATORS
from sci0.scene.language.reader import Form, Group, Literal, Name, Source, read
from sci0.scene.objects import Property, members
from sci0.scene.values import Selector

# How each operation changes the stack's depth, apart from the arguments that it pops.
_EFFECTS = dict.fromkeys(
    (op.PUSH, op.GLOBAL, op.LOCAL, op.COPY, op.CLASS, op.ADDRESS, op.OPERATE, op.NATIVE, op.CALL), 1
)
_EFFECTS |= {op.DROP: -1, op.JUMP_IF_ZERO: -1}


def compile_scene(source: Source) -> Program:
    forms = read(source)
    names = Declarations(source, forms)
    main = Procedure("the scene")
    top = _Compiler(names, main, None)
    for name, pairs in names.properties.values():
        top.set_properties(name, pairs, constant=True)
    top.body(forms)
    for procedure, body, owner in names.bodies:
        _Compiler(names, procedure, owner).body(body)
    return Program(source, main, list(names.instances.values()))


@dataclass
class _Loop:
    depth: int
    exits: dict[str, list[int]] = field(default_factory=lambda: {"break": [], "continue": []})


class _Compiler:
    """Compiles one procedure."""

    def __init__(self, names: Declarations, procedure: Procedure, owner: Instance | None) -> None:
        self.names, self.code, self.error = names, procedure.code, names.error
        self.locals = {*procedure.parameters, *procedure.temporaries}
        inherited = members(CLASSES[owner.kind]).values() if owner else ()
        self.own = {member.name for member in inherited if isinstance(member, Property)}  # a method's bare properties
        self.depth = 0
        self.loops: list[_Loop] = []
        self.respelt: dict[str, str] = {}

    def emit(self, operation: int, argument: Any, form: Form, pops: int = 0) -> int:
        self.code.append((operation, argument, form.at))
        self.depth += _EFFECTS.get(operation, 0) - pops
        return len(self.code) - 1

    def land(self, *jumps: int) -> None:
        """Aim jumps at the next instruction."""
        for jump in jumps:
            self.code[jump] = (self.code[jump][0], len(self.code), self.code[jump][2])

    def body(self, forms: list[Form]) -> None:
        start = Group([], forms[0].at if forms else 0)
        for form in forms:
            if not isinstance(form, Group) and not self.locals and form is not forms[-1]:
                self.value(form)  # an unknown name is the better message
                raise self.error("this stands outside any brackets; a comment begins with ;", form)
        self.sequence(forms, start)
        self.emit(op.RETURN, None, start)

    def sequence(self, forms: list[Form], where: Form) -> None:
        for index, form in enumerate(forms or [Literal(0, where.at)]):
            if index:
                self.emit(op.DROP, None, form)
            self.value(form)

    def value(self, form: Form, wide: bool = False) -> None:
        if isinstance(form, Name):
            self.name(form, wide)
        elif isinstance(form, Literal):
            cut = isinstance(form.value, int) and not (wide and form.value > 0)
            self.emit(op.PUSH, self.names.number(int(form.value), form) if cut else form.value, form)
        elif len(form.items) > 1 and _is_message(form.items[1]):
            self.send(form)
        elif form.head in _SPECIAL_FORMS:
            _SPECIAL_FORMS[form.head](self, form, form.items[1:])
        elif form.head in ASSIGNMENTS:
            self.assign(form, form.items[1:])
        else:
            self.call(form)

    # Names

    def resolve(self, form: Name) -> str:
        """A name's declared spelling. The scene's own names come before the built-in ones."""
        text, names = form.text, self.names
        theirs = (self.locals, self.own, names.variables, names.instances, names.defines)
        if any(text in scope for scope in (*theirs, CONSTANTS, CLASSES, ALIASES)):
            return text
        if text not in self.respelt:
            ours = [*CONSTANTS, *CLASSES, *ALIASES]
            declared = [name for scope in theirs for name in scope]
            with names.at(form):
                found = spelling(text, declared) or spelling(text, ours)
            if found is None and text.lower() in LIBRARY:
                raise self.error(f"unknown name {text}; to call it, write ({text} ...)", form)
            if found is None:
                raise self.error(unknown("name", text, declared + ours), form)
            self.respelt[text] = found
        return self.respelt[text]

    def name(self, form: Name, wide: bool = False) -> None:
        if form.text[0] == "#":
            self.emit(op.PUSH, Selector(self.selector(form, OPTIONS)), form)
            return
        if form.text[0] == "@":
            name = self.resolve(Name(form.text.lstrip("@"), form.at))
            if name not in self.locals and (name not in self.names.variables or name in self.names.instances):
                raise self.error(f"{name} is not a variable", form)
            self.emit(op.ADDRESS, (name, name in self.locals), form)
            return
        name = self.resolve(form)
        if name in self.locals:
            self.emit(op.LOCAL, name, form)
        elif name in self.own:
            self.emit(op.LOCAL, "self", form)
            self.emit(op.SEND, ([(name.lower(), 0)], False), form)
        elif (constant := self.names.constant(Name(name, form.at))) is not None:
            self.value(Literal(constant, form.at), wide)
        elif name in self.names.variables or name in self.names.instances:
            self.emit(op.GLOBAL, name, form)
        else:
            self.emit(op.CLASS, ALIASES.get(name, name), form)

    def selector(self, form: Name, further: Any = ()) -> str:
        text = form.text.strip("#:?")
        if text.lower() not in self.names.selectors and text.lower() not in further:
            raise self.error(unknown("selector", text, [*self.names.selectors.values(), *further]), form)
        return text.lower()

    def assign(self, form: Group, rest: list[Form]) -> None:
        rest = [*rest, Literal(1, form.at)] if form.head in ("++", "--") else rest
        if len(rest) != 2 or not isinstance(rest[0], Name):
            raise self.error(f"write ({form.head} variable{'' if form.head in ('++', '--') else ' value'})", form)
        name, operator = self.resolve(rest[0]), ASSIGNMENTS[form.head]
        self.value(Group([Name(operator, form.at), *rest], form.at) if operator else rest[1])
        if name in self.locals:
            self.emit(op.SET_LOCAL, name, form)
        elif name in self.own:
            self.emit(op.LOCAL, "self", form)
            self.emit(op.SEND, ([(name.lower(), 1)], False), form, pops=1)
        elif name in self.names.variables and name not in self.names.instances and name not in self.names.defines:
            self.emit(op.SET_GLOBAL, name, form)
        else:
            raise self.error(f"{name} is not a variable", rest[0])

    # Calls

    def call(self, form: Group) -> None:
        if not form.head:
            raise self.error("expected the name of a call, or an object and a message such as init:", form)
        head, *arguments = form.items
        assert isinstance(head, Name)
        builtin = form.head in LIBRARY or form.head in OPERATORS
        with self.names.at(head):
            own = spelling(head.text, self.names.procedures) if not builtin else head.text
        procedure, native = self.names.procedures.get(own or ""), LIBRARY.get(form.head)
        callee = procedure or OPERATORS.get(form.head) or native
        if callee is None:
            known = [*self.names.procedures, *(each.name for each in LIBRARY.values()), *_SPECIAL_FORMS]
            if head.text in self.names.instances:
                raise self.error(f"a message to {head.text} ends with a colon, as in ({head.text} init:)", form)
            raise self.error(unknown("call", head.text, known), head)
        if not isinstance(callee, Procedure):
            with self.names.at(form):
                callee.check_count(len(arguments))
        elif len(arguments) > len(callee.parameters):
            raise self.error(f"too many arguments; write ({' '.join([callee.name, *callee.parameters])})", form)
        for before, argument in zip(form.items, arguments, strict=False):
            if is_edit_option(before) and isinstance(argument, Name) and argument.text not in self.names.defines:
                argument = Name("@" + argument.text.lstrip("@"), argument.at)
            self.value(argument, wide=callee is native and bool(native and native.wide))
        operation = op.CALL if procedure else op.NATIVE if callee is native else op.OPERATE
        self.emit(operation, (callee, len(arguments)), form, pops=len(arguments))

    def send(self, form: Group) -> None:
        """All arguments are worked out before the first message is sent, as in the interpreter."""
        target, *items = form.items
        messages: list[tuple[str, int]] = []
        for item in items:
            if isinstance(item, Name) and _is_message(item):
                messages.append((self.selector(item), 0))
            else:
                self.value(item)
                messages[-1] = (messages[-1][0], messages[-1][1] + 1)
        inherited = is_word(target, "super") and "self" in self.locals
        self.value(Name("self", target.at) if inherited else target)
        self.emit(op.SEND, (messages, inherited), form, pops=len(items) - len(messages))

    def set_properties(self, name: str, pairs: list[tuple[Name, Form]], constant: bool) -> None:
        """Constant properties are set before the scene starts, and others where their instance stands."""
        kind = self.names.instances[name].kind
        known = {key: member.name for key, member in members(CLASSES[kind]).items() if isinstance(member, Property)}
        for key, value in pairs:
            selector = key.text.rstrip(":").lower()
            if selector not in known:
                raise self.error(f"{kind} has no property {key.text}{suggest(key.text, known.values())}", key)
            if (self.names.constant(value) is not None) == constant:
                self.send(Group([Name(name, key.at), Name(f"{selector}:", key.at), value], key.at))
                self.emit(op.DROP, None, key)

    # Special forms

    def declaration(self, form: Group, rest: list[Form]) -> None:
        if form.at in self.names.properties:
            self.set_properties(*self.names.properties[form.at], constant=False)
        self.emit(op.PUSH, 0, form)

    def local(self, form: Group, rest: list[Form]) -> None:
        starts = [index for index, item in enumerate(rest) if is_word(item, "=")]
        self.sequence(
            [Group([rest[at], *rest[at - 1 : at], *rest[at + 1 : at + 2]], rest[at].at) for at in starts], form
        )

    def branches(self, form: Group, cases: list[tuple[Form | None, list[Form]]], subject: bool = False) -> None:
        """Run the body of the first case whose test holds, or equals the subject on the stack. None always holds."""
        ends, depth = [], self.depth
        for test, body in [*cases, (None, [])]:
            self.depth, skip = depth, []
            if test is not None:
                if subject:
                    self.emit(op.COPY, None, test)
                self.value(test)
                if subject:
                    self.emit(op.OPERATE, (OPERATORS["=="], 2), test, pops=2)
                skip = [self.emit(op.JUMP_IF_ZERO, None, test)]
            if subject:
                self.emit(op.DROP, None, form)
            self.sequence(body, form)
            if test is None:
                break
            ends.append(self.emit(op.JUMP, None, form))
            self.land(*skip)
        self.land(*ends)

    def cases(self, clauses: list[Form]) -> list[tuple[Form | None, list[Form]]]:
        cases: list[tuple[Form | None, list[Form]]] = []
        for clause in clauses:
            if not isinstance(clause, Group) or not clause.items or (cases and cases[-1][0] is None):
                raise self.error("a case is (test body...), and (else body...) comes last", clause)
            cases.append((None if clause.head == "else" else clause.items[0], clause.items[1:]))
        return cases

    def first(self, form: Group, rest: list[Form], what: str) -> Form:
        if not rest:
            raise self.error(f"{form.head} needs {what}", form)
        return rest[0]

    def if_(self, form: Group, rest: list[Form]) -> None:
        split = next((index for index, item in enumerate(rest) if index and is_word(item, "else")), len(rest))
        self.branches(form, [(self.first(form, rest, "a condition"), rest[1:split]), (None, rest[split + 1 :])])

    def cond(self, form: Group, rest: list[Form]) -> None:
        self.branches(form, self.cases(rest))

    def switch(self, form: Group, rest: list[Form]) -> None:
        self.value(self.first(form, rest, "a value"))
        self.branches(form, self.cases(rest[1:]), subject=True)

    def logic(self, form: Group, rest: list[Form]) -> None:
        """`and` and `or` give the operand that settled the matter."""
        self.value(self.first(form, rest, "an operand"))
        ends = []
        for operand in rest[1:]:
            self.emit(op.COPY, None, operand)
            if form.head == "or":
                self.emit(op.OPERATE, (OPERATORS["not"], 1), operand, pops=1)
            ends.append(self.emit(op.JUMP_IF_ZERO, None, operand))
            self.emit(op.DROP, None, operand)
            self.value(operand)
        self.land(*ends)

    def loop(self, form: Group, test: Form, body: list[Form], step: list[Form]) -> None:
        top, loop = len(self.code), _Loop(self.depth)
        self.value(test)
        loop.exits["break"].append(self.emit(op.JUMP_IF_ZERO, None, form))
        self.loops.append(loop)
        self.sequence(body, form)
        self.emit(op.DROP, None, form)
        self.loops.pop()
        self.land(*loop.exits["continue"])
        for item in step:
            self.value(item)
            self.emit(op.DROP, None, form)
        self.emit(op.JUMP, top, form)
        self.land(*loop.exits["break"])
        self.emit(op.PUSH, 0, form)

    def while_(self, form: Group, rest: list[Form]) -> None:
        self.loop(form, self.first(form, rest, "a condition"), rest[1:], [])

    def repeat(self, form: Group, rest: list[Form]) -> None:
        self.loop(form, Literal(1, form.at), rest, [])

    def for_(self, form: Group, rest: list[Form]) -> None:
        match rest:
            case [Group() as start, test, Group() as step, *body]:
                self.sequence([start] if start.head else start.items, form)
                self.emit(op.DROP, None, form)
                self.loop(form, test, body, [step] if step.head else step.items)
            case _:
                raise self.error("write (for ((= i 0)) (< i 10) ((++ i)) body...)", form)

    def leave(self, form: Group, rest: list[Form]) -> None:
        if not self.loops or rest:
            raise self.error(f"({form.head}) takes no arguments and belongs inside a loop", form)
        self.emit(op.TRIM, self.loops[-1].depth, form)
        self.loops[-1].exits[form.head].append(self.emit(op.JUMP, None, form))
        self.depth += 1  # as if it had left a value

    def return_(self, form: Group, rest: list[Form]) -> None:
        self.sequence(rest, form)
        self.emit(op.RETURN, None, form)


def _is_message(form: Form) -> bool:
    return isinstance(form, Name) and form.text[-1] in ":?" and form.text[0] != "#"


_SPECIAL_FORMS: dict[str, Callable[[_Compiler, Group, list[Form]], None]] = {
    **dict.fromkeys(("define", "procedure", "instance"), _Compiler.declaration),
    **dict.fromkeys(("and", "or"), _Compiler.logic),
    **dict.fromkeys(("break", "continue"), _Compiler.leave),
    "local": _Compiler.local,
    "if": _Compiler.if_,
    "cond": _Compiler.cond,
    "switch": _Compiler.switch,
    "while": _Compiler.while_,
    "repeat": _Compiler.repeat,
    "for": _Compiler.for_,
    "return": _Compiler.return_,
}
