"""Following a routine's instructions once, from top to bottom, with what is known in place of what is computed."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple, Protocol

from sci0.analysis.state import State
from sci0.analysis.values import (
    Element,
    KernelCall,
    ProcedureCall,
    Property,
    ScriptObject,
    Send,
    Step,
    Store,
    Test,
    Value,
    Variable,
    combine,
)
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.opcodes import BRANCHES, BY_NAME, FIRST_VARIABLE, Instruction, Scope

Code = dict[int, Instruction]  # by offset, in order
_LAST_BINARY = BY_NAME["ule?"].number
_SCOPES = dict(zip("gltp", Scope, strict=True))
_variable = cache(Variable)
_UNARY = {"not": ("eq?", 0), "neg": ("mul", -1), "bnot": ("xor", -1)}


class Tables(Protocol):
    """What numbers in a script's code stand for."""

    def selector(self, number: int) -> str: ...

    def species(self, number: int) -> ScriptObject | None: ...

    def pointee(self, script: int, offset: int) -> Value: ...

    def export_offset(self, script: int, export: int) -> int | None: ...


class Reading(NamedTuple):
    steps: list[Step]
    reached: set[int]  # the offsets of the instructions that can run
    results: list[Value]  # what it may return
    species: set[int]  # the classes that it names
    pointees: set[Value]  # and the objects, strings and specs


class Reader:
    """`known` gives values to variables: to parameter 0, the count, for `&rest` to be followed."""

    def __init__(
        self, tables: Tables, script: int, owner: ScriptObject | None, known: Mapping[Variable, Value]
    ) -> None:
        self.tables, self.script, self.owner = tables, script, owner
        self.me = owner if owner and not owner.is_class else None  # in a class's method, self may be of any subclass
        self.now = State(dict(known))
        self.reading = Reading([], set(), [], set(), set())
        self.waiting: dict[int, State] = {}  # at the targets of branches

    def read(self, code: Code) -> Reading:
        self.code, running = code, True
        loops = {each.end + each.operands[0]: at for at, each in code.items() if _goes_back(each)}
        for at, instruction in code.items():
            if arrived := self.waiting.pop(at, None):
                if running:
                    arrived.join(self.now)
                self.now, running = arrived, True
            if at in loops:
                self._forget_stores(at, loops[at])
            if running:
                self.reading.reached.add(at)
                running = self._follow(at, instruction)
        return self.reading

    def _forget_stores(self, start: int, end: int) -> None:
        """A loop is read once, so whatever it changes is unknown from its start."""
        for at, instruction in self.code.items():
            if start <= at <= end and instruction.opcode.name[0] != "l" and (variable := variable_of(instruction)):
                self.now.remember(variable, None)

    def _follow(self, at: int, instruction: Instruction) -> bool:
        """Returns whether the next instruction runs."""
        (number, name, _), operands, end = instruction
        now = self.now
        if variable := variable_of(instruction):
            self._variable(at, name, variable)
        elif name in ("pushi", "push0", "push1", "push2"):
            now.stack.append((operands[0] if operands else int(name[-1]), at))
        elif name == "ldi":
            now.acc = operands[0]
        elif name in ("push", "pprev", "pushSelf"):
            now.stack.append((now.acc if name == "push" else now.previous if name == "pprev" else self.me, at))
        elif name in BRANCHES:
            return self._branch(at, name, end + operands[0])
        elif name in _UNARY:
            now.acc = combine(_UNARY[name][0], now.acc, _UNARY[name][1])
        elif number <= _LAST_BINARY:
            now.previous, now.acc = now.acc, combine(name, self.now.pop(), now.acc)
        elif name in ("send", "self", "super"):
            receiver = now.acc if name == "send" else self.me if name == "self" else self._class(operands[0])
            self._send(at, receiver, now.pop_frame(operands[-1]))
        elif name.startswith("call"):
            self._call(at, instruction)
        elif "To" in name:
            self._property(at, name, operands[0] // 2)
        else:
            return self._other(at, instruction)
        return True

    def _other(self, at: int, instruction: Instruction) -> bool:
        now = self.now
        match instruction.opcode.name, *instruction.operands:
            case ("dup",):
                now.stack.append((now.stack[-1][0] if now.stack else None, at))
            case ("ret",):
                self.reading.results.append(now.acc)
            case ("toss",):
                self.now.pop()
            case ("selfID",):
                now.acc = self.me
            case ("lofsa", int(offset)):
                now.acc = self._pointee(instruction.end + offset)
            case ("lofss", int(offset)):
                now.stack.append((self._pointee(instruction.end + offset), at))
            case ("class", int(species)):
                now.acc = self._class(species)
            case ("lea", int(bits), int(index)):  # whoever gets the address may write there
                self.now.remember(Variable(Scope(bits >> 1 & 3), index), None)
                now.acc = None
            case ("&rest", int(first)):
                passed = now.parameters_from(first)
                now.stack += [(value, at) for value in passed]
                self.now.passed_on = len(passed)
        return instruction.opcode.valid and instruction.opcode.name != "ret"

    def _class(self, species: int) -> ScriptObject | None:
        self.reading.species.add(species)
        return self.tables.species(species)

    def _pointee(self, offset: int) -> Value:
        self.reading.pointees.add(pointee := self.tables.pointee(self.script, offset))
        return pointee

    def _take(self, step: Step) -> None:
        self.now.last = step
        self.reading.steps.append(step)

    def _branch(self, at: int, name: str, target: int) -> bool:
        now, jumps_if = self.now, name == "bt"
        if name == "jmp" or isinstance(now.acc, int):
            jumps = name == "jmp" or bool(now.acc) == jumps_if
            if jumps:
                self._jump(now.copy(), target, bool(now.acc) if isinstance(now.acc, int) else None)
            return not jumps
        taken = now.copy()
        taken.last = Test(now.acc, jumps_if, at=at, before=now.last)
        taken.acc = now.acc if jumps_if else 0
        self._jump(taken, target, jumps_if)
        self._take(Test(now.acc, not jumps_if, at=at, before=now.last))
        return True

    def _jump(self, state: State, target: int, truth: bool | None) -> None:
        """`and` and `or` branch to other branches, whose way is then settled, so go straight on through those."""
        while truth is not None and (next_one := self.code.get(target)) and not _goes_back(next_one):
            name = next_one.opcode.name
            if name not in (*BRANCHES, "not"):
                break
            self.reading.reached.add(target)
            if name == "not":
                truth = not truth
                state.acc = int(truth)
            target = next_one.end + (next_one.operands[0] if name in ("jmp", "bt" if truth else "bnt") else 0)
        if target in self.waiting:
            self.waiting[target].join(state)
        else:
            self.waiting[target] = state

    def _named(self, variable: Variable) -> Variable:
        """The locals of script 0 are the globals."""
        return Variable(Scope.GLOBAL, variable.index) if (self.script, variable.scope) == (0, Scope.LOCAL) else variable

    def _variable(self, at: int, name: str, variable: Variable) -> None:
        variable = self._named(variable)
        now, place = self.now, variable
        if name.endswith("i"):
            index = now.acc
            if name == "sa" + name[2:]:  # the accumulator holds the index, so the value comes from the stack
                now.acc = self.now.pop()
            if not isinstance(index, int):
                return self._access(at, Element(variable), name[0], name[1] == "s")
            place = Variable(variable.scope, variable.index + index)
        return self._access(at, place, name[0], name[1] == "s")

    def _property(self, at: int, name: str, index: int) -> None:
        names = list(self.owner.properties) if self.owner else []
        action = "s" if name.endswith("p") else {"i": "+", "d": "-", "p": "l"}[name[0]]
        self._access(at, Property(names[index] if index < len(names) else ""), action, "s" in name)

    def _access(self, at: int, place: Variable | Element | Property, action: str, through_stack: bool) -> None:
        now = self.now
        if action == "s":
            value = self.now.pop() if through_stack else now.acc
        else:
            value = now.load(place)
            if action != "l":
                value = combine("add", value, 1 if action == "+" else -1)
            if through_stack:
                now.stack.append((value, at))
            else:
                now.acc = value
        if action != "l":
            self._take(Store(place, value, at=at, before=now.last))
            if isinstance(place, Variable):
                self.now.remember(place, value)

    def _send(self, at: int, receiver: Value, frame: list[tuple[Value, int]]) -> None:
        self.now.acc, start = None, 0
        while start + 1 < len(frame) and isinstance(count := frame[start + 1][0], int) and count >= 0:
            (selector, pushed), end = frame[start], start + 2 + count + self.now.passed_on
            name = self.tables.selector(selector) if isinstance(selector, int) else ""
            arguments = tuple(value for value, _ in frame[start + 2 : end])
            self.now.acc = send = Send(name, arguments, receiver, pushed, at=at, before=self.now.last)
            self._take(send)
            start, self.now.passed_on = end, 0  # &rest always goes to the first message
        self.now.passed_on = 0

    def _call(self, at: int, instruction: Instruction) -> None:
        *which, size = instruction.operands
        arguments = tuple(value for value, _ in self.now.pop_frame(size + 2)[1:])
        now, kind, self.now.passed_on = self.now, instruction.opcode.name, 0
        if kind == "callk":
            name = KERNEL_CALLS[which[0]] if which[0] < len(KERNEL_CALLS) else ""
            now.acc = KernelCall(name, arguments, at=at, before=now.last)
        elif kind == "call":
            now.acc = ProcedureCall(
                "", arguments, self.script, None, instruction.end + which[0], at=at, before=now.last
            )
        else:
            script, export = which if kind == "calle" else (0, which[0])
            offset = self.tables.export_offset(script, export)
            now.acc = ProcedureCall("", arguments, script, export, offset, at=at, before=now.last)
        self._take(now.acc)


def variable_of(instruction: Instruction) -> Variable | None:
    opcode, operands, _ = instruction
    return _variable(_SCOPES[opcode.name[2]], operands[0]) if opcode.number >= FIRST_VARIABLE else None


def _goes_back(instruction: Instruction) -> bool:
    return instruction.opcode.name in BRANCHES and instruction.operands[0] < 0
