"""The straight-line core of the scene language to SCI0 byte code: no branches, loops or procedures."""

from enum import IntEnum

from sci0.scene.classes import ALIASES
from sci0.scene.declarations import Declarations
from sci0.scene.reader import Form, Group, Name, Source, read
from tools.recorder.base import Base
from tools.recorder.linker import Script, Target, words

KERNEL = {
    "DrawPic": 8,
    "Show": 9,
    "SetNowSeen": 12,
    "NumLoops": 13,
    "NumCels": 14,
    "CelWide": 15,
    "CelHigh": 16,
    "DrawCel": 17,
    "NewWindow": 19,
    "GetPort": 20,
    "SetPort": 21,
    "DisposeWindow": 22,
    "DrawControl": 23,
    "HiliteControl": 24,
    "Display": 27,
    "AddMenu": 34,
    "DrawStatus": 35,
    "Wait": 69,
    "OnControl": 82,
    "CoordPri": 101,
    "Graph": 112,
}
_ANIMATE, _TEXT_SIZE, _STACK_USAGE = 11, 26, 93


class Request(IntEnum):
    """What a compiled scene asks of the recorder, as the first argument of StackUsage."""

    SNAPSHOT, LOG, PRESS, TYPE, CLICK = range(100, 105)


_BASE_NAMES = {ours: theirs for theirs, ours in ALIASES.items() if ours != "SysWindow"}
_GLOBALS = {"curRoom": 2, "cast": 5, "addToPics": 10, "userFont": 22, "modelessDialog": 25, "systemWindow": 59}
_RECT, _COUNTER, _FIRST_VARIABLE = 100, 104, 105  # the globals below these belong to the base game's classes
_PRELUDE = """
(= cast (EventHandler new:)) (cast add:) (= addToPics (EventHandler new:)) (addToPics add:)
(= userFont 1) (= systemWindow SysWindow) (= curRoom (Room new:)) (curRoom horizon: -32768)
"""
_GAME = "sci-fanmade"  # ScummVM takes the game's id from this name, and starts only those that it knows

_OPERATORS = {"+": 0x02, "-": 0x04, "*": 0x06, "&": 0x12, "|": 0x14}
_BRANCH_IF_TRUE, _LOAD, _PUSH, _PUSH_NUMBER, _CALL_KERNEL, _CALL_EXPORT, _RETURN = (
    0x2E,
    0x34,
    0x36,
    0x38,
    0x43,
    0x46,
    0x48,
)
_SEND, _CLASS, _GLOBAL_ADDRESS, _ADDRESS, _GLOBAL, _SET_GLOBAL, _COUNT_DOWN = 0x4A, 0x50, 0x5A, 0x72, 0x80, 0xA0, 0xE0

Operand = Form | int


def _form(text: str) -> Form:
    return read(Source("<recorder>", text))[0]


class Compiler:
    def __init__(self, base: Base, source: Source) -> None:
        self.base, self.script = base, Script()
        self.forms = read(source)
        self.names = Declarations(source, self.forms)
        self.variables = dict(_GLOBALS)

    def compile(self) -> bytes:
        for name, pairs in self.names.properties.values():
            self.instance(name, self.names.instances[name].kind, pairs)
        for form in [*read(Source("<recorder>", _PRELUDE)), *self.forms]:
            self.value(form)
        self.emit(_RETURN)
        for kind in ("Sound", "Rm", "Motion", "Act"):  # ScummVM tells the engine's version from these
            self.instance(f" {kind}", kind, [])
        self.instance(_GAME, "Game", [])
        return self.script.link(_GAME, self.base.selectors["play"], _FIRST_VARIABLE + len(self.variables))

    def emit(self, opcode: int, *operands: int, tail: bytes = b"") -> None:
        self.script.code += bytes([opcode]) + words(*operands) + tail

    def refer(self, target: Target) -> None:
        self.emit(_ADDRESS, 0)
        self.script.references.append((len(self.script.code), target))

    def selector(self, name: Name) -> int:
        if (text := name.text.strip("#:?")) not in self.base.selectors:
            raise self.names.error(f"the base game has no selector {text}", name)
        return self.base.selectors[text]

    def instance(self, name: str, kind: str, pairs: list[tuple[Name, Form]]) -> None:
        slots: dict[int, int | str] = dict(self.base.classes[_BASE_NAMES.get(kind, kind)])
        species, parent, info, label = list(slots)[:4]
        slots |= {parent: slots[species], info: 0, label: name}
        for key, form in pairs:
            if self.selector(key) not in slots or (value := self.names.constant(form)) is None:
                raise self.names.error(f"the recorder needs a property of {kind} and a constant", key)
            slots[self.selector(key)] = value
        self.script.objects[name] = list(slots.values())

    def value(self, form: Form) -> None:
        """Leave the form's value in the accumulator."""
        constant = self.names.constant(form)
        if isinstance(constant, int):
            self.emit(_LOAD, constant)
        elif constant is not None:
            self.refer(("string", constant))
        elif isinstance(form, Name):
            self.name(form)
        elif isinstance(form, Group):
            self.group(form)

    def name(self, form: Name) -> None:
        kind = _BASE_NAMES.get(form.text, form.text)
        if form.text in self.script.objects:
            self.refer(("object", form.text))
        elif form.text[0] == "#":
            self.emit(_LOAD, self.selector(form))
        elif form.text in self.variables:
            self.emit(_GLOBAL, self.variables[form.text])
        elif kind in self.base.classes:
            self.emit(_CLASS, next(iter(self.base.classes[kind].values())))
        else:
            raise self.names.error(f"the recorder does not know {form.text}", form)

    def group(self, form: Group) -> None:
        match form.items:
            case [receiver, Name(message), *_] if message[-1] in ":?" and message[0] != "#":
                self.send(receiver, form.items[1:])
            case [Name("instance" | "define"), *_]:
                pass
            case [Name("="), Name(name), value]:
                self.value(value)
                self.emit(_SET_GLOBAL, self.variables.setdefault(name, _FIRST_VARIABLE + len(self.variables)))
            case [Name(operator), first, *rest] if operator in _OPERATORS and rest:
                self.value(first)
                for operand in rest:
                    self.emit(_PUSH)
                    self.value(operand)
                    self.emit(_OPERATORS[operator])
            case [Name("Snapshot" | "Log" | "Press" | "Type" | "Click" as request), *values]:
                self.call(_STACK_USAGE, [Request[request.upper()], *values])
            case [Name("Animate")]:
                self.call(_ANIMATE, [_form("(cast elements?)"), 0])
            case [Name("Cycles"), count]:
                self.cycles(count)
            case [Name("Print"), *arguments]:
                self.push([len(arguments), *arguments])
                self.emit(_CALL_EXPORT, 255, 0, tail=bytes([2 * len(arguments)]))
            case [Name("cls")]:
                self.value(_form("(modelessDialog dispose:)"))
            case [Name("TextWidth" | "TextHeight" as what), *arguments]:
                self.push([len(arguments) + 1])
                self.emit(_GLOBAL_ADDRESS, 0, _RECT)
                self.emit(_PUSH)
                self.push([*arguments])
                self.emit(_CALL_KERNEL, tail=bytes([_TEXT_SIZE, 2 * len(arguments) + 2]))
                self.emit(_GLOBAL, _RECT + (3 if what == "TextWidth" else 2))
            case [Name(name), *arguments] if name in KERNEL:
                self.call(KERNEL[name], [*arguments])
            case _:
                raise self.names.error("the recorder cannot compile this", form)

    def cycles(self, count: Form) -> None:
        self.value(count)
        self.emit(_SET_GLOBAL, _COUNTER)
        start = len(self.script.code)
        self.call(_ANIMATE, [_form("(cast elements?)"), 1])
        self.value(_form("(cast eachElementDo: #motionCue)"))
        self.emit(_COUNT_DOWN, _COUNTER)
        self.emit(_BRANCH_IF_TRUE, start - len(self.script.code) - 3)

    def push(self, operands: list[Operand]) -> None:
        for operand in operands:
            constant = operand if isinstance(operand, int) else self.names.constant(operand)
            if isinstance(constant, int):
                self.emit(_PUSH_NUMBER, constant)
            elif not isinstance(operand, int):
                self.value(operand)
                self.emit(_PUSH)

    def call(self, number: int, arguments: list[Operand]) -> None:
        self.push([len(arguments), *arguments])
        self.emit(_CALL_KERNEL, tail=bytes([number, 2 * len(arguments)]))

    def send(self, receiver: Form, items: list[Form]) -> None:
        messages: list[list[Operand]] = []
        for item in items:
            if isinstance(item, Name) and item.text[-1] in ":?" and item.text[0] != "#":
                messages.append([self.selector(item)])
            else:
                messages[-1].append(item)
        for selector, *arguments in messages:
            self.push([selector, len(arguments), *arguments])
        self.value(receiver)
        self.emit(_SEND, tail=bytes([sum(2 * len(message) + 2 for message in messages)]))
