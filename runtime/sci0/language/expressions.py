"""This module compiles operators, assignments, calls and messages to the instructions that SCI Companion chooses.

SCI Companion compiles a few expressions wrongly. The compiler makes the same bytes of them, so that a game behaves the
same whichever of the two built it, and warns of each.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.opcodes import Scope
from sci0.language.assembler import Label
from sci0.language.operands import OperandCompiler, Storage
from sci0.language.reader import ADDRESS, ARRAY, SAID, SIZE_OF, Form, Group, Literal, Name, SourceError

_UNARY = {"-": "neg", "~": "bnot", "not": "not"}
# fmt: off
_ARITHMETIC = {
    "+": "add", "-": "sub", "*": "mul", "/": "div", "mod": "mod",
    "<<": "shl", ">>": "shr", "&": "and", "|": "or", "^": "xor",
}
_COMPARISONS = {
    "==": "eq?", "!=": "ne?", ">": "gt?", ">=": "ge?", "<": "lt?", "<=": "le?",
    "u>": "ugt?", "u>=": "uge?", "u<": "ult?", "u<=": "ule?",
}
# fmt: on
_ASSOCIATIVE = ("+", "*", "&", "|", "^")
_ASSIGNMENTS = {f"{sign}=": instruction for sign, instruction in _ARITHMETIC.items()}
_STUDIO_OPERATORS = {"<>": "!=", "%": "mod", "bnot": "~", "neg": "-", "&&": "and", "||": "or", "!": "not"}
_SPECIAL_HEADS = (ARRAY, SAID, ADDRESS, SIZE_OF)
_REST = "&rest"
_TAKES_THE_REST = "this call would take the arguments of &rest for its own; put its result in a variable beforehand"
_MOST_ARGUMENT_BYTES = 255  # An instruction has one byte for the size of its arguments.
# SCI Companion's decompiler invents these names for what it finds no name for.
_NUMBERED_KERNEL_CALL = re.compile(r"kernel_([0-9]{1,3})")
_NUMBERED_EXPORT = re.compile(r"__proc([0-9]{1,3})_([0-9]{1,4})")


class Branches(NamedTuple):
    """These are the labels to which `and` and `or` jump as soon as a condition is known to hold, or not to."""

    success: Label
    failure: Label


class CallTarget(NamedTuple):
    """This is the instruction that calls a procedure, with its operands but for the last, which is the size."""

    instruction: str
    operands: tuple[int | Label, ...]


def _is_selector(form: Form) -> bool:
    return isinstance(form, Name) and form.text[-1] in ":?" and form.text[0] != "#"


class ExpressionCompiler(OperandCompiler):
    """An expression compiler compiles every form but those of control flow, which a subclass adds to `statements`."""

    statements: dict[str, Callable[[Group], None]]
    _calls = 0  # the calls and messages so far

    def expression(self, form: Form, push: bool = False, branches: Branches | None = None) -> None:
        """This method compiles a form, and logs its mistakes. `branches` are given inside a condition."""
        try:
            value = self.fold(form)
            if value is not None:
                self.number(form.at, value, push)
            elif isinstance(form, Group):
                self._group(form, push, branches)
            elif isinstance(form, Literal):
                self.string(form, push)
            else:
                self.name(form, push)
        except SourceError as error:
            self.log.add(error)

    def unfolded(self, form: Form) -> None:
        if isinstance(form, Group):
            self._group(form, False, None)
        else:
            self.expression(form)

    def _group(self, form: Group, push: bool, branches: Branches | None) -> None:
        items = form.items
        if not items:
            raise self.log.error("these brackets are empty; remove them", form)
        head = items[0].text if isinstance(items[0], Name) else ""
        if head in _SPECIAL_HEADS:
            self.special_group(form, push)
        elif head in ("++", "--"):
            self.access(head[0] + ("s" if push else "a"), self._operands(form, "variable")[0])
        elif head in ("and", "or") and branches:
            self._short_circuit(form, branches)
        else:
            self._group_to_accumulator(head, form, branches)
            self.push_if(push, form)

    def _group_to_accumulator(self, head: str, form: Group, branches: Branches | None) -> None:
        items = form.items
        if head in self.statements:
            self.statements[head](form)
        elif len(items) > 1 and _is_selector(items[1]):
            self._send(form)
        elif head == "=" or head in _ASSIGNMENTS:
            self._assign(head, form)
        elif head in _COMPARISONS:
            self._compare(_COMPARISONS[head], form, branches)
        elif head in _UNARY and (head != "-" or len(items) == 2):
            self._unary(_UNARY[head], form, branches)
        elif head in _ARITHMETIC:
            self._arithmetic(head, form, branches)
        elif head in ("and", "or"):
            self._truth_value(form)
        elif isinstance(items[0], Name):
            self._call(items[0], form)
        elif len(items) == 1:
            raise self.log.error("these brackets hold only a value; remove them", form)
        else:
            raise self.log.error("expected the name of a procedure or an operator, or an object and a message", form)

    def _operands(self, form: Group, *expected: str) -> list[Form]:
        """This method returns the operands of a form that takes exactly as many as `expected` describes."""
        if len(form.items) != len(expected) + 1:
            raise self.log.error(f"expected ({form.head} {' '.join(expected)})", form)
        return form.items[1:]

    def _several_operands(self, form: Group) -> list[Form]:
        if len(form.items) < 3:
            raise self.log.error(f"{form.head} needs two values or more, as in ({form.head} a b)", form)
        return form.items[1:]

    def _operand(self, form: Form, push: bool, branches: Branches | None) -> None:
        if branches and isinstance(form, Group) and form.head in ("and", "or"):
            self.log.warn(
                f"inside a condition, SCI Companion compiles ({form.head} ...) as jumps and not as a value to compare "
                "or calculate with, and so does sci0; compare each value by itself, as in (or (== x 1) (== x 2))",
                form,
            )
        self.expression(form, push, branches)

    def _unary(self, instruction: str, form: Group, branches: Branches | None) -> None:
        [operand] = self._operands(form, "value")
        if branches and isinstance(operand, Group) and operand.head in ("and", "or"):
            self.parts.avoided_faults.append(
                (f"applied this {form.head} only to the last part of the {operand.head}", form)
            )
        self.expression(operand, False, branches if self.parts.release.has_earliest_faults else None)
        self.emit(form.at, instruction)

    def _arithmetic(self, sign: str, form: Group, branches: Branches | None) -> None:
        """This method compiles an arithmetic operator.

        SCI Companion takes (+ a b c) for (+ a (+ b c)), so it adds up the constants at the end in advance.
        """
        operands = self._several_operands(form)
        instruction = _ARITHMETIC[sign]
        if sign not in _ASSOCIATIVE:
            self._operand(operands[0], True, branches)
            for count, operand in enumerate(operands[1:], 2):
                self._operand(operand, False, branches)
                self.emit(form.at, instruction)
                self.push_if(count < len(operands), form)
            return
        while len(operands) > 2 and (tail := self.fold(Group([form.items[0], *operands[-2:]], form.at))) is not None:
            operands[-2:] = [Literal(tail, operands[-2].at)]
        for count, operand in enumerate(operands, 1):
            self._operand(operand, count < len(operands), branches)
        for _ in operands[1:]:
            self.emit(form.at, instruction)

    def _compare(self, instruction: str, form: Group, branches: Branches | None) -> None:
        """This method compiles a comparison.

        In (< a b c), each value is compared with the one before, until a comparison fails.
        """
        first, *others = self._several_operands(form)
        end = Label()
        inner = Branches(branches.success, end) if branches else None
        self._operand(first, True, inner)
        for index, operand in enumerate(others):
            if index:
                self.assembler.refer(form.at, "bnt", end)
                self.emit(form.at, "pprev")
            self._operand(operand, False, inner)
            self.emit(form.at, instruction)
        if end.is_used:
            self.assembler.mark(end)

    def condition(self, form: Form, failure: Label) -> None:
        """This method compiles a test, which goes on to the next instruction if it holds, and else to `failure`."""
        success = Label()
        self.expression(form, False, Branches(success, failure))
        self.assembler.refer(form.at, "bnt", failure)
        if success.is_used:
            self.assembler.mark(success)

    def _short_circuit(self, form: Group, branches: Branches) -> None:
        if len(form.items) < 2:
            raise self.log.error(f"{form.head} needs values, as in ({form.head} a b)", form)
        for operand in form.items[1:-1]:
            following = Label()
            if form.head == "and":
                self.expression(operand, False, Branches(following, branches.failure))
                self.assembler.refer(operand.at, "bnt", branches.failure)
            else:
                self.expression(operand, False, Branches(branches.success, following))
                self.assembler.refer(operand.at, "bt", branches.success)
            self.assembler.mark(following)
        self.expression(form.items[-1], False, branches)

    def _truth_value(self, form: Group) -> None:
        """This method compiles `and` or `or` as a value.

        Outside a condition, `and` and `or` give 1 or 0. Sierra's compiler gave the last value that it looked at.
        """
        end = Label()
        self.condition(form, end)
        self.emit(form.at, "ldi", 1)
        self.assembler.mark(end)

    def _assign(self, sign: str, form: Group) -> None:
        variable, value = self._operands(form, "variable", "value")
        try:
            storage, index = self.locate(variable)
        except SourceError:
            self.expression(value)  # Its mistakes are reported too.
            raise
        if sign == "=":
            self._assigned_value(value, on_the_stack=index is not None)
            if index:
                self.unfolded(index)
            self.emit_access(form.at, "sa", storage, indexed=index is not None)
        elif index is None:
            self.emit_access(form.at, "ls", storage)
            self.expression(value)
            self.emit(form.at, _ASSIGNMENTS[sign])
            self.emit_access(form.at, "sa", storage)
        else:
            self._update_element(sign, form, storage, index)

    def _update_element(self, sign: str, form: Group, array: Storage, index: Form) -> None:
        """This method compiles a form such as (+= [array index] value).

        The index waits on the stack. A comparison then parks the result in the register that pprev pushes.
        """
        shuffle: list[tuple[str, tuple[int, ...]]]
        shuffle = [("push0", ()), ("eq?", ()), ("ldi", (0,)), ("or", ()), ("pprev", ())]
        if self.parts.release.misplaces_element_updates:
            shuffle = [("eq?", ()), ("toss", ()), ("pprev", ())]
            self.log.warn(
                f"the SCI Companion that built this script compiles {sign} wrongly unless the index is a number, and "
                f"so sci0 does too; write (= [array index] ({sign[:-1]} [array index] value))",
                form,
            )
        self.unfolded(index)
        self.emit(form.at, "push")
        self.emit_access(form.at, "ls", array, indexed=True)
        self.expression(form.items[2])
        self.emit(form.at, _ASSIGNMENTS[sign])
        for name, operands in shuffle:
            self.emit(form.at, name, *operands)
        self.emit_access(form.at, "ss", array, indexed=True)

    def _assigned_value(self, value: Form, on_the_stack: bool) -> None:
        """This method compiles the value of an assignment.

        The value waits on the stack while the accumulator holds an array's index.
        """
        if on_the_stack and self.declared.is_moved_to_text(value):
            self.log.warn("after (text# ...), this string is two numbers; write it between { and } instead", value)
        self.expression(value, on_the_stack)

    def _arguments(self, at: int, forms: list[Form]) -> tuple[int, Form | None]:
        """This method pushes the count of some arguments, and then them. It returns their size, and their &rest."""
        arguments = self._with_rest_grouped(forms)
        passed_on = [isinstance(argument, Group) and argument.head == _REST for argument in arguments]
        count = passed_on.count(False)
        if self.declared.text_number is not None:
            count += sum(map(self.declared.is_moved_to_text, arguments))
        self.number(at, count, push=True)
        rest = None
        for argument, is_rest in zip(arguments, passed_on, strict=True):
            calls = self._calls
            if is_rest and isinstance(argument, Group):
                self.emit_checked(argument, _REST, self._first_of_rest(argument))
                rest = argument
            else:
                self.expression(argument, True)
            if rest and self._calls != calls:
                self.log.warn(_TAKES_THE_REST, argument)
        return 2 * count, rest

    @staticmethod
    def _with_rest_grouped(forms: list[Form]) -> list[Form]:
        """This function makes one group of `&rest` and the name after it, which is the first parameter to pass on."""
        grouped: list[Form] = []
        open_rest: Group | None = None
        for form in forms:
            if isinstance(form, Name) and form.text == _REST:
                open_rest = Group([form], form.at)
                grouped.append(open_rest)
                continue
            if open_rest and isinstance(form, Name) and form.text[0] not in "#@":
                open_rest.items.append(form)
            else:
                grouped.append(form)
            open_rest = None
        return grouped

    def _first_of_rest(self, form: Group) -> int:
        if len(form.items) == 1:
            return len(self.parameters)
        storage, _ = self.locate(self._operands(form, "parameter")[0])
        if storage.scope is not Scope.PARAMETER:
            raise self.log.error("the name after &rest must be a parameter: the first that is passed on", form.items[1])
        return storage.number

    def _check_size(self, size: int, form: Form) -> None:
        if size > _MOST_ARGUMENT_BYTES:
            raise self.log.error(f"this has more than {_MOST_ARGUMENT_BYTES // 2} arguments and messages", form)

    def _call(self, name: Name, form: Group) -> None:
        self._calls += 1
        try:
            target = self.call_target(name)
        except SourceError:
            for argument in form.items[1:]:  # Their mistakes are reported too, but a name may be part of this one.
                if isinstance(argument, Group) and argument.head != _REST:
                    self.expression(argument)
            raise
        size, _ = self._arguments(form.at, form.items[1:])
        self._check_size(size, form)
        self.emit_checked(form, target.instruction, *target.operands, size)

    def call_target(self, name: Name) -> CallTarget:
        """This method finds a procedure. As in SCI Companion, a kernel call hides a procedure of the same name."""
        text = name.text
        if text in self.symbols.tables.kernel_calls:
            return CallTarget("callk", (self.symbols.tables.kernel_calls[text],))
        if text in self.declared.procedures:
            return CallTarget("call", (self.parts.labels[text],))
        if export := self.symbols.export_named(text):
            return CallTarget("calle", export) if export[0] else CallTarget("callb", export[1:])
        if text in KERNEL_CALLS:
            return CallTarget("callk", (KERNEL_CALLS.index(text),))
        if numbered := _NUMBERED_KERNEL_CALL.fullmatch(text):
            return CallTarget("callk", (int(numbered[1]),))
        if numbered := _NUMBERED_EXPORT.fullmatch(text):
            return CallTarget("calle", (int(numbered[1]), int(numbered[2])))
        raise self._no_such_procedure(name)

    def _no_such_procedure(self, name: Name) -> SourceError:
        text = name.text
        if text in _STUDIO_OPERATORS:
            return self.log.error(f"there is no operator {text}; write {_STUDIO_OPERATORS[text]}", name)
        if text in ("method", "procedure", "instance", "class"):
            return self.log.error(f"a {text} cannot stand inside a routine; the routine above lacks a )", name)
        is_value = self.storage_of(text) or text in self.declared.defines or text in self.declared.objects
        if is_value or text in ("self", "super") or self.symbols.species_of(text) is not None:
            return self.log.error(
                f"{text} is not a procedure; a value stands without brackets, an operator comes first in its brackets, "
                f"and a message ends with a colon, as in ({text} init:)",
                name,
            )
        known = (self.declared.procedures, self.symbols.tables.kernel_calls, self.symbols.visible_names()[1])
        return self.symbols.undefined(f"there is no procedure {text}", name, *known, self.statements)

    def _send(self, form: Group) -> None:
        self._calls += 1
        receiver, *items = form.items
        starts = [index for index, item in enumerate(items) if _is_selector(item)]
        size = 0
        passed_on = None
        for start, end in zip(starts, [*starts[1:], len(items)], strict=True):
            message = self.declared.name_in(items[start])
            self._push_selector(message)
            argument_bytes, rest = self._arguments(message.at, items[start + 1 : end])
            size += 4 + argument_bytes  # The selector and the count take a word each.
            passed_on = passed_on or rest
            if rest and start:
                self.log.warn("the interpreter counts &rest with the first message; send this one by itself", rest)
        self._check_size(size, form)
        match receiver:
            case Name("self"):
                self.emit(form.at, "self", size)
            case Name("super"):
                self.emit(form.at, "super", self._superclass(receiver), size)
            case _:
                calls = self._calls
                self.expression(receiver)
                self.emit(form.at, "send", size)
                if passed_on and self._calls != calls:
                    raise self.log.error(_TAKES_THE_REST, receiver)

    def _superclass(self, form: Form) -> int:
        if self.layout is None or self.routine.owner is None or self.routine.owner.parent is None:
            raise self.log.error("super can be used only in a method of an instance, or of a class with a parent", form)
        return self.layout.superclass

    def _push_selector(self, message: Name) -> None:
        """This method pushes a message's selector.

        A message's name is a selector, or else a variable that holds one.
        """
        name = message.text[:-1]
        if name not in self.symbols.tables.selectors and self.storage_of(name):
            self.access("ls", Name(name, message.at))
            return
        try:
            self.number(message.at, self.symbols.selector(message), push=True)
        except SourceError as error:
            self.log.add(error)
