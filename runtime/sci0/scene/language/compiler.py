"""This module compiles a scene's names, calls and messages. `emitter.py` compiles the forms that branch and loop."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sci0.errors import suggest
from sci0.formats.game import Game
from sci0.language.reader import ARRAY, Form, Group, Literal, Name, Source
from sci0.scene.calls import LIBRARY
from sci0.scene.calls.reports import DEFAULT_TIMEOUT, begin_waiting, go_on_waiting
from sci0.scene.classes import ALIASES, CLASSES, GLOBALS
from sci0.scene.classes.dialog import OPTIONS
from sci0.scene.language import code as op
from sci0.scene.language.code import CompiledScene, SceneInstance, SceneProcedure, ScriptLocal
from sci0.scene.language.constants import CONSTANTS
from sci0.scene.language.declarations import SceneDeclarations, is_edit_option, is_word, spelling
from sci0.scene.language.emitter import Emitter
from sci0.scene.language.includes import names_a_header, read_with_includes
from sci0.scene.language.lacking import unknown
from sci0.scene.language.operators import ASSIGNMENTS, OPERATORS
from sci0.scene.objects import SceneProperty, members
from sci0.scene.values import Builtin, Selector

_BEGIN_WAITING = Builtin("WaitUntil", begin_waiting, in_game=True)
_GO_ON_WAITING = Builtin("WaitUntil", go_on_waiting, in_game=True)
_ROOM = "room"  # In `[room name]`, this word stands for the script of the current room.
_NOTED_CALLS = {"strcontains", "strcmp", "&"}  # a failed condition shows these too, beside the comparisons


def compile_scene(source: Source, game: Game, file: Path | None = None, running: bool = False) -> CompiledScene:
    """This function compiles a scene's source into instructions for `SceneMachine`.

    A scene that is in a `file` can include others. If a game is already `running`, the scene can use its names.
    """
    forms = read_with_includes(source, file)
    names = SceneDeclarations(source, forms, game, running)
    main = SceneProcedure("the scene")
    top = _ProcedureCompiler(names, main, None)
    for name, pairs in names.properties.values():
        top.set_properties(name, pairs, constant=True)
    top.body(forms)
    for procedure, body, owner in names.bodies:
        _ProcedureCompiler(names, procedure, owner).body(body)
    return CompiledScene(source, main, list(names.instances.values()))


class _ProcedureCompiler(Emitter):
    """This compiles one procedure. `owner` is the instance, if the procedure is a method."""

    def __init__(self, names: SceneDeclarations, procedure: SceneProcedure, owner: SceneInstance | None) -> None:
        super().__init__(names, procedure)
        self.locals = {*procedure.parameters, *procedure.temporaries}
        inherited = members(CLASSES[owner.kind]).values() if owner else ()
        self.property_names = {member.name for member in inherited if isinstance(member, SceneProperty)}
        self.in_condition = False
        self.spellings: dict[str, str] = {}
        self.script_locals: set[str] = set()  # the names that `resolve` has found only in the game's scripts

    def body(self, forms: list[Form]) -> None:
        start = Group([], forms[0].at if forms else 0)
        for form in forms:
            if not isinstance(form, Group) and not self.locals and form is not forms[-1]:
                self.value(form)  # an unknown name is the better message
                raise self.error("this stands outside any brackets; a comment begins with ;", form)
        self.sequence(forms, start)
        self.emit(op.RETURN, None, start)

    def value(self, form: Form, wide: bool = False) -> None:
        """This compiles any form, which leaves one value on the stack. A `wide` literal may exceed 16 bits."""
        if isinstance(form, Name):
            self.name(form, wide)
        elif isinstance(form, Literal):
            cut = isinstance(form.value, int) and not (wide and form.value > 0)
            self.emit(op.PUSH, self.names.number(int(form.value), form) if cut else form.value, form)
        elif len(form.items) > 1 and _is_message(form.items[1]):
            self.send(form)
        elif form.head in _SPECIAL_FORMS and not self.is_hidden(form.head):
            _SPECIAL_FORMS[form.head](self, form, form.items[1:])
        elif form.head in ASSIGNMENTS:
            self.assign(form, form.items[1:])
        else:
            self.call(form)

    # Names

    def resolve(self, form: Name) -> str:
        """This returns a name as it was declared, whatever its letter case here.

        The scene's own names come before the game's, and those come before the built-in ones. The locals of the
        game's scripts come last of all, so that a new local in some script never changes what a scene means.
        """
        text = form.text
        names = self.names
        scene_scopes = (self.locals, self.property_names, names.variables, names.instances, names.defines)
        if any(text in scope for scope in (*scene_scopes, CONSTANTS, CLASSES, ALIASES)):
            return text
        if names.game and (names.game.is_global(text) or names.game.is_object(text)):
            return text
        if text not in self.spellings:
            built_in_names = [*CONSTANTS, *CLASSES, *ALIASES]
            declared = [name for scope in scene_scopes for name in scope]
            game_names = names.game.all() if names.game else []
            with names.at(form):
                found = spelling(text, declared) or spelling(text, game_names) or spelling(text, built_in_names)
            if found is None and names.game and names.game.is_local(text):
                found = text
                self.script_locals.add(text)
            if found is None and text.lower() in LIBRARY:
                raise self.error(f"unknown name {text}; to call it, write ({text} ...)", form)
            if found is None:
                raise self.error(
                    unknown(
                        "name", text, declared + game_names + built_in_names, names.game.hint if names.game else ""
                    ),
                    form,
                )
            self.spellings[text] = found
        return self.spellings[text]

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
        elif name in self.script_locals:
            self.emit(op.SCRIPT_LOCAL, ScriptLocal(name, is_searched_for=True), form)
        elif name in self.property_names:
            self.emit(op.LOCAL, "self", form)
            self.emit(op.SEND, ([(name.lower(), 0)], False), form)
        elif (constant := self.names.constant(Name(name, form.at))) is not None:
            self.value(Literal(constant, form.at), wide)
        elif self.belongs_to_game(name):
            own = name if name in GLOBALS or name in CLASSES else ALIASES.get(name)
            self.emit(op.GAME_NAME, (name, bool(self.names.game_global(name)), own), form)
        elif name in self.names.variables or name in self.names.instances:
            self.emit(op.GLOBAL, name, form)
        else:
            self.emit(op.CLASS, ALIASES.get(name, name), form)

    def belongs_to_game(self, name: str) -> bool:
        """This says whether a name is one of the game's. Those hide the built-in classes and variables once it runs."""
        names = self.names
        is_scenes = name in names.instances or (name in names.variables and name not in GLOBALS)
        return bool(names.game and not is_scenes and (names.game_global(name) or names.game.is_object(name)))

    def is_hidden(self, call: str) -> bool:
        """This says whether the scene has a procedure that takes the place of an overridable call, such as Say."""
        builtin_call = LIBRARY.get(call)
        overridable = builtin_call.overridable if builtin_call else call in ("waituntil", "include")
        return overridable and call in map(str.lower, self.names.procedures)

    def selector(self, form: Name, further: Any = ()) -> str:
        """This returns a selector in lower case. It must be one that some object has, or among the `further` ones."""
        text = form.text.strip("#:?")
        if text.lower() not in self.names.selectors and text.lower() not in further:
            raise self.error(unknown("selector", text, [*self.names.selectors.values(), *further]), form)
        return text.lower()

    def assign(self, form: Group, rest: list[Form]) -> None:
        rest = [*rest, Literal(1, form.at)] if form.head in ("++", "--") else rest
        target = rest[0] if len(rest) == 2 else None
        operator = ASSIGNMENTS[form.head]
        if not (isinstance(target, Name) or (isinstance(target, Group) and target.head == ARRAY)):
            raise self.error(f"write ({form.head} variable{'' if form.head in ('++', '--') else ' value'})", form)
        self.value(Group([Name(operator, form.at), *rest], form.at) if operator else rest[1])
        if isinstance(target, Group):
            self.element(target, target.items[1:], setting=True)
            return
        name = self.resolve(target)
        if name in self.locals:
            self.emit(op.SET_LOCAL, name, form)
        elif name in self.script_locals:
            self.emit(op.SCRIPT_LOCAL, ScriptLocal(name, is_searched_for=True, is_set=True), form, pops=1)
        elif name in self.property_names:
            self.emit(op.LOCAL, "self", form)
            self.emit(op.SEND, ([(name.lower(), 1)], False), form, pops=1)
        elif self.names.game_global(name):
            self.emit(op.SET_GAME, name, form)
        elif name in self.names.variables and name not in self.names.instances and name not in self.names.defines:
            if self.names.is_undeclared(name):
                self.emit(op.NOTE_OWN_VARIABLE, name, form)
            self.emit(op.SET_GLOBAL, name, form)
        else:
            raise self.error(f"{name} is not a variable", rest[0])

    # Calls

    def call(self, form: Group) -> None:
        if not form.head:
            raise self.error("expected the name of a call, or an object and a message such as init:", form)
        head, *arguments = form.items
        assert isinstance(head, Name)
        builtin = (form.head in LIBRARY or form.head in OPERATORS) and not self.is_hidden(form.head)
        with self.names.at(head):
            own = spelling(head.text, self.names.procedures) if not builtin else head.text
        procedure = self.names.procedures.get(own or "")
        builtin_call = LIBRARY.get(form.head)
        callee = procedure or OPERATORS.get(form.head) or builtin_call
        if callee is None:
            known = [*self.names.procedures, *(other.name for other in LIBRARY.values()), *_SPECIAL_FORMS, "WaitUntil"]
            if head.text in self.names.instances or self.belongs_to_game(head.text):
                raise self.error(f"a message to {head.text} ends with a colon, as in ({head.text} init:)", form)
            raise self.error(unknown("call", head.text, known), head)
        if not isinstance(callee, SceneProcedure):
            with self.names.at(form):
                callee.check_count(len(arguments))
        elif len(arguments) > len(callee.parameters):
            raise self.error(f"too many arguments; write ({' '.join([callee.name, *callee.parameters])})", form)
        for before, argument in zip(form.items, arguments, strict=False):
            if is_edit_option(before) and isinstance(argument, Name) and argument.text not in self.names.defines:
                argument = Name("@" + argument.text.lstrip("@"), argument.at)
            if callee is LIBRARY["assert"] and before is head:
                self.condition(argument)
            else:
                self.value(argument, wide=callee is builtin_call and bool(builtin_call and builtin_call.wide))
        operation = op.CALL_BUILTIN if callee is builtin_call else op.OPERATE
        if procedure:
            operation = op.CALL
        noted = (
            self.in_condition and not procedure and (form.head in _NOTED_CALLS or getattr(callee, "compares", False))
        )
        if noted:
            self.emit(op.KEEP_OPERANDS, len(arguments), form)
        self.emit(operation, (callee, len(arguments)), form, pops=len(arguments))
        if noted:
            self.emit(op.NOTE_COMPARISON, callee.name, form)

    def send(self, form: Group) -> None:
        """This compiles a send of one or more messages to an object.

        As in the interpreter, all the arguments are worked out before the first message is sent.
        """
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
        """This compiles the setting of an instance's declared properties: the `constant` ones, or else the others.

        Constant properties are set before the scene starts, and the others where their instance stands.
        """
        kind = self.names.instances[name].kind
        known = {
            key: member.name for key, member in members(CLASSES[kind]).items() if isinstance(member, SceneProperty)
        }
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
        """This compiles a (local ...). Its names are declared already, so only each `name = value` needs code."""
        starts = [index for index, item in enumerate(rest) if is_word(item, "=")]
        self.sequence(
            [Group([rest[at], *rest[at - 1 : at], *rest[at + 1 : at + 2]], rest[at].at) for at in starts], form
        )

    def include(self, form: Group, rest: list[Form]) -> None:
        """This raises the error for a wrong (include ...). Every proper include has been replaced by now."""
        if names_a_header(form):
            raise self.error("a scene includes only other scenes; the names of sci.sh and keys.sh are built in", form)
        raise self.error("an include stands on its own, outside any other brackets", form)

    def element(self, form: Group, rest: list[Form], setting: bool = False) -> None:
        """This compiles `[array index]`, `[script local]` and `[script array index]`."""
        if self.local_of_script(form, rest, setting):
            return
        match rest:
            case [Name() as array, index] if self.names.game_global(name := self.resolve(array)):
                self.value(index)
                self.emit(op.ELEMENT, (name, setting), form, pops=1 + setting)
            case [Name() as array, index] if array.text in self.script_locals:
                self.value(index)
                target = ScriptLocal(array.text, is_searched_for=True, is_element=True, is_set=setting)
                self.emit(op.SCRIPT_LOCAL, target, form, pops=1 + setting)
            case _:
                raise self.error(
                    "write [name index] for an element of one of the game's arrays, or [script name] for a local", form
                )

    def local_of_script(self, form: Group, rest: list[Form], setting: bool) -> bool:
        """This compiles the brackets and returns True, if they begin with a script's number, its name or `room`."""
        game = self.names.game
        match rest:
            case [Name(first) | Literal(int(first)), Name() as local, *index] if game and len(index) <= 1:
                pass
            case _:
                return False
        if isinstance(first, str) and self.names.game_global(spelling(first, game.globals) or first):
            return False
        script = None if first == _ROOM else game.script(first)
        if script is None and first != _ROOM:
            if isinstance(first, int):
                raise self.error(f"the game has no script {first}", rest[0])
            return False
        with self.names.at(local):
            game.require_local(script, local.text)
        if index:
            self.value(index[0])
        target = ScriptLocal(local.text, script, is_element=bool(index), is_set=setting)
        self.emit(op.SCRIPT_LOCAL, target, form, pops=len(index) + setting)
        return True

    def condition(self, form: Form) -> None:
        """This compiles the condition of an Assert or a WaitUntil, so that a failure can say what was compared."""
        self.emit(op.BEGIN_CONDITION, None, form)
        was_in_condition = self.in_condition
        self.in_condition = True
        self.value(form)
        self.in_condition = was_in_condition

    def wait_until(self, form: Group, rest: list[Form]) -> None:
        """This compiles a WaitUntil as a loop round its condition, during which its Timeout stays on the stack."""
        if not 1 <= len(rest) <= 2 or isinstance(rest[0], Literal):
            raise self.error("write (WaitUntil condition [ticks])", form)
        self.value(rest[1] if rest[1:] else Literal(DEFAULT_TIMEOUT, form.at), wide=True)
        self.emit(op.CALL_BUILTIN, (_BEGIN_WAITING, 1), form, pops=1)
        top = len(self.code)
        self.condition(rest[0])
        self.emit(op.OPERATE, (OPERATORS["not"], 1), form, pops=1)
        done = self.emit(op.JUMP_IF_ZERO, None, form)
        self.emit(op.CALL_BUILTIN, (_GO_ON_WAITING, 1), form, pops=1)
        self.emit(op.JUMP, top, form)
        self.jump_here(done)
        self.emit(op.DROP, None, form)
        self.emit(op.PUSH, 1, form)


def _is_message(form: Form) -> bool:
    return isinstance(form, Name) and form.text[-1] in ":?" and form.text[0] != "#"


_SPECIAL_FORMS: dict[str, Callable[[_ProcedureCompiler, Group, list[Form]], None]] = {
    **dict.fromkeys(("define", "procedure", "instance"), _ProcedureCompiler.declaration),
    **dict.fromkeys(("and", "or"), _ProcedureCompiler.logic),
    **dict.fromkeys(("break", "continue"), _ProcedureCompiler.leave),
    ARRAY: _ProcedureCompiler.element,
    "include": _ProcedureCompiler.include,
    "waituntil": _ProcedureCompiler.wait_until,
    "local": _ProcedureCompiler.local,
    "if": _ProcedureCompiler.if_,
    "cond": _ProcedureCompiler.cond,
    "switch": _ProcedureCompiler.switch,
    "while": _ProcedureCompiler.while_,
    "repeat": _ProcedureCompiler.repeat,
    "for": _ProcedureCompiler.for_,
    "return": _ProcedureCompiler.return_,
}
