"""The reader turns a routine's instructions into the steps that it takes, without running it.

It goes through the instructions once, from top to bottom, as the interpreter would. But where the interpreter has
numbers in its accumulator, stack and variables, the reader has a `Value`, which says what is known: the number 3, or
"whatever global 11 holds", or "the result of that call". Each branch, assignment and call that it meets becomes a
`Step`. So `(gRoom newRoom: 3)` is one `Send` with a name and an argument, however the compiler chose to push them.

At a branch whose condition is not known, the reader follows both paths. It leaves a copy of its state at the branch's
target, and carries on. Where paths meet again their states are joined, and a value on which they differ becomes an
`Either`. A branch on a known number goes one way only, so a caller who says "global 12 is 40" sees just the steps that
the routine takes in that case. A loop is read once, with all the variables that it changes made unknown beforehand.

The invariant is that the state holds on every path to the current instruction. In particular, `Step.history` lists
only the steps that every path has taken. That is how a rule knows that a call is made only after some condition was
true. Because each instruction is read once, the work is bounded even for a damaged script.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from sci0.analysis.values import (
    Condition,
    EarlyRead,
    Element,
    KernelCall,
    ProcedureCall,
    Property,
    ScriptContext,
    ScriptObject,
    Send,
    Step,
    Store,
    Value,
    Variable,
    choices,
    combine,
    either,
)
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.opcodes import BRANCHES, BY_NAME, FIRST_VARIABLE, Instruction, Scope

Instructions = dict[int, Instruction]  # by offset, in order
_Pushed = tuple[Value, int]  # a value on the stack, and the offset of the instruction that pushed it


class _Access(Enum):
    """An access is what an instruction does with a variable or a property."""

    LOAD = auto()
    STORE = auto()
    INCREMENT = auto()
    DECREMENT = auto()


# A variable instruction's name has a letter each for its access, for the accumulator or the stack, and for its scope.
# A last i means that the accumulator holds an index. So `lsgi` loads an element of a global array onto the stack.
_ACCESS_LETTERS = {"l": _Access.LOAD, "s": _Access.STORE, "+": _Access.INCREMENT, "-": _Access.DECREMENT}
_SCOPE_LETTERS = dict(zip("gltp", Scope, strict=True))
# Each property instruction has an access, and uses either the stack (True) or the accumulator.
PROPERTY_INSTRUCTIONS = {
    "pToa": (_Access.LOAD, False),
    "pTos": (_Access.LOAD, True),
    "aTop": (_Access.STORE, False),
    "sTop": (_Access.STORE, True),
    "ipToa": (_Access.INCREMENT, False),
    "ipTos": (_Access.INCREMENT, True),
    "dpToa": (_Access.DECREMENT, False),
    "dpTos": (_Access.DECREMENT, True),
}
BRANCHES_AND_NOT = (*BRANCHES, "not")  # `and` and `or` compile to chains of these.
_UNARY_AS_BINARY = {"not": ("eq?", 0), "neg": ("mul", -1), "bnot": ("xor", -1)}
_SMALL_PUSHES = {"push0": 0, "push1": 1, "push2": 2}
_LAST_BINARY_OPCODE = BY_NAME["ule?"].number
_PRIVATE_SCOPES = (Scope.TEMPORARY, Scope.PARAMETER)  # No call changes these behind the routine's back.
_MOST_PARAMETERS = 255


class Reading(NamedTuple):
    """A reading is all that the reader found in one routine."""

    steps: list[Step]
    reached: dict[int, int]  # the offsets of the instructions that can run, each with the words pushed before it
    results: list[Value]  # what the routine may return
    species: set[int]  # the classes that it names
    mentioned: set[Value]  # the objects, strings and Said specs that it names
    early_reads: list[EarlyRead]  # of temporaries and parameters
    arrays: set[Variable]  # the starts of the arrays that it may fill, by index or by passing on their address


@dataclass(slots=True)
class _PathState:
    """The state is what is known of the registers, the stack and the variables at one instruction."""

    variables: dict[Variable, Value]
    accumulator: Value = None
    previous: Value = None  # the right-hand side of the last operation, which `pprev` pushes
    last_step: Step | None = None
    stack: list[_Pushed] = field(default_factory=list)
    rest_count: int = 0  # how many values `&rest` has pushed for the next call

    def copy(self) -> "_PathState":
        return _PathState(
            self.variables.copy(), self.accumulator, self.previous, self.last_step, self.stack.copy(), self.rest_count
        )

    def join(self, other: "_PathState") -> None:
        """This method keeps only what also holds on another path to the same instruction."""
        self.accumulator = either(self.accumulator, other.accumulator)
        self.previous = either(self.previous, other.previous)
        pairs = zip(self.stack, other.stack, strict=False)
        self.stack = [ours if ours is theirs else (either(ours[0], theirs[0]), ours[1]) for ours, theirs in pairs]
        for variable in self.variables | other.variables:
            our_value = self.variables.get(variable, variable)
            their_value = other.variables.get(variable, variable)
            if our_value is not their_value:
                self.variables[variable] = either(our_value, their_value)
        self.last_step = _latest_shared_step(self.last_step, other.last_step)

    def pop(self) -> Value:
        return self.stack.pop()[0] if self.stack else None

    def pop_frame(self, size: int) -> list[_Pushed]:
        """This method pops what was pushed for a call or a send whose instruction gives `size` bytes."""
        start = max(len(self.stack) - size // 2 - self.rest_count, 0)
        frame = self.stack[start:]
        del self.stack[start:]
        return frame

    def load(self, place: Variable | Element | Property) -> Value:
        if isinstance(place, Element) and place.first.scope is Scope.PARAMETER and place.first.index > 1:
            return either(*self.parameters_from(place.first.index))  # The arguments end with a list of any length.
        return self.variables.get(place, place) if isinstance(place, Variable) else place

    def remember(self, variable: Variable, value: Value) -> None:
        """This method notes the value that has been stored in a variable, if the reader follows that variable.

        Any call may change a global or a local, so those are followed only if the caller gave them a value.
        """
        if variable.scope in _PRIVATE_SCOPES or variable in self.variables:
            self.variables[variable] = value

    def parameters_from(self, first: int) -> list[Value]:
        count = self.variables.get(Variable(Scope.PARAMETER, 0))
        if not isinstance(count, int):
            return [None]
        last = min(count, _MOST_PARAMETERS)
        return [self.load(Variable(Scope.PARAMETER, index)) for index in range(first, last + 1)]


def _values_of(pushed: list[_Pushed]) -> tuple[Value, ...]:
    return tuple(map(itemgetter(0), pushed))


def _latest_shared_step(one: Step | None, other: Step | None) -> Step | None:
    while one and other and one is not other:
        if one.depth > other.depth:
            one = one.before
        else:
            other = other.before
    return one if one is other else None


class RoutineReader:
    """A reader reads one routine once. `owner` is the object whose method it is.

    `known` gives values to variables. `&rest` is followed only if parameter 0, the count of arguments, is among them.
    """

    def __init__(
        self, context: ScriptContext, code: Instructions, owner: ScriptObject | None, known: Mapping[Variable, Value]
    ) -> None:
        self._context = context
        self._code = code
        self._owner = owner
        self._self = owner if owner and not owner.is_class else None  # In a class, self may be of any subclass.
        self._state = _PathState(dict(known))
        self._states_at_targets: dict[int, _PathState] = {}
        self._reading = Reading([], {}, [], set(), set(), [], set())

    def read(self) -> Reading:
        loop_ends = {
            branch_target(instruction): at
            for at, instruction in self._code.items()
            if instruction.opcode.name in BRANCHES and _goes_back(instruction)
        }
        states_at_targets = self._states_at_targets
        reached = self._reading.reached
        stack = self._state.stack
        falls_through = True
        for at, instruction in self._code.items():
            if at in states_at_targets:
                arrived = states_at_targets.pop(at)
                if falls_through:
                    arrived.join(self._state)
                self._state = arrived
                stack = arrived.stack
                falls_through = True
            if at in loop_ends:
                self._forget_what_a_loop_changes(at, loop_ends[at])
            if not falls_through:
                continue
            reached[at] = len(stack)
            name = instruction.opcode.name
            if name == "pushi":  # Half of all instructions push a number, so those are spared a call.
                stack.append((instruction.operands[0], at))
            elif name in _SMALL_PUSHES:
                stack.append((_SMALL_PUSHES[name], at))
            else:
                falls_through = self._follow(at, instruction)
        return self._reading

    def _forget_what_a_loop_changes(self, start: int, end: int) -> None:
        for at, instruction in self._code.items():
            variable = variable_of(instruction, self._context.number) if start <= at <= end else None
            if variable and _ACCESS_LETTERS[instruction.opcode.name[0]] is not _Access.LOAD:
                may_be_unset = variable.scope in _PRIVATE_SCOPES and variable in choices(self._state.load(variable))
                self._state.remember(variable, either(variable, None) if may_be_unset else None)

    def _follow(self, at: int, instruction: Instruction) -> bool:
        """This method follows one instruction, and returns whether the next one runs.

        The commonest come first. `read` itself follows those that push a number.
        """
        (number, name, _), operands, _ = instruction
        state = self._state
        if name == "ldi":
            state.accumulator = operands[0]
        elif name == "push":
            state.stack.append((state.accumulator, at))
        elif variable := variable_of(instruction, self._context.number):
            self._access_variable(at, name, variable)
        elif name in BRANCHES:
            return self._branch(at, name, branch_target(instruction))
        elif name == "lofsa":
            state.accumulator = self._value_at(instruction.end + operands[0])
        elif name in _UNARY_AS_BINARY:
            operation, operand = _UNARY_AS_BINARY[name]
            state.accumulator = combine(operation, state.accumulator, operand)
        elif number <= _LAST_BINARY_OPCODE:
            state.previous = state.accumulator
            state.accumulator = combine(name, state.pop(), state.accumulator)
        elif name == "send":
            self._send(at, state.accumulator, operands[0])
        elif name.startswith("call"):
            self._call(at, instruction)
        elif name in PROPERTY_INSTRUCTIONS:
            self._access(at, Property(property_name(self._owner, instruction)), *PROPERTY_INSTRUCTIONS[name])
        else:
            return self._follow_rarer(at, instruction)
        return True

    def _follow_rarer(self, at: int, instruction: Instruction) -> bool:
        state = self._state
        match instruction.opcode.name, *instruction.operands:
            case ("dup",):
                state.stack.append((state.stack[-1][0] if state.stack else None, at))
            case ("ret",):
                self._reading.results.append(state.accumulator)
                return False
            case ("toss",):
                state.pop()
            case ("lofss", int(offset)):
                state.stack.append((self._value_at(instruction.end + offset), at))
            case ("self", int(size)):
                self._send(at, self._self, size)
            case ("super", int(species), int(size)):
                self._send(at, self._class(species), size)
            case ("selfID",):
                state.accumulator = self._self
            case ("pushSelf",):
                state.stack.append((self._self, at))
            case ("pprev",):
                state.stack.append((state.previous, at))
            case ("class", int(species)):
                state.accumulator = self._class(species)
            case ("lea", int(bits), int(index)):  # Whoever gets the variable's address may write there.
                array = _variable_in(self._context.number, Scope(bits >> 1 & 3), index)
                self._reading.arrays.add(array)
                state.remember(array, None)
                state.accumulator = None
            case ("&rest", int(first)):
                passed = state.parameters_from(first)
                state.stack += [(value, at) for value in passed]
                state.rest_count = len(passed)
        return instruction.opcode.valid

    def _class(self, species: int) -> ScriptObject | None:
        self._reading.species.add(species)
        return self._context.species(species)

    def _value_at(self, offset: int) -> Value:
        value = self._context.value_at(offset)
        self._reading.mentioned.add(value)
        return value

    def _take(self, step: Step) -> None:
        self._state.last_step = step
        self._reading.steps.append(step)

    def _branch(self, at: int, name: str, target: int) -> bool:
        """This method follows a jump or a branch, and returns whether the next instruction can run after it.

        Only the outcome in which the branch is not taken is listed among the routine's steps.
        """
        state = self._state
        tested = state.accumulator
        jumps_if = name == "bt"
        if name == "jmp" or isinstance(tested, int):
            jumps = name == "jmp" or bool(tested) == jumps_if
            if jumps:
                self._jump(state.copy(), target, bool(tested) if isinstance(tested, int) else None)
            return not jumps
        jumped = state.copy()
        jumped.last_step = Condition(tested, jumps_if, at=at, before=state.last_step)
        jumped.accumulator = tested if jumps_if else 0
        self._jump(jumped, target, jumps_if)
        self._take(Condition(tested, not jumps_if, at=at, before=state.last_step))
        return True

    def _jump(self, state: _PathState, target: int, truth: bool | None) -> None:
        """This method leaves a state at a branch's target. `truth` is that of the accumulator, if it is known.

        `and` and `or` compile to branches that land on other branches, whose outcome is then settled. The state goes
        straight on through those, so that it is not joined with paths that it never meets.
        """
        while truth is not None and (landing := self._code.get(target)):
            name = landing.opcode.name
            if name not in BRANCHES_AND_NOT or _goes_back(landing):
                break
            self._reading.reached[target] = len(state.stack)
            if name == "not":
                truth = not truth
                state.accumulator = int(truth)
            jumps = name in ("jmp", "bt" if truth else "bnt")
            target = branch_target(landing) if jumps else landing.end
        if target in self._states_at_targets:
            self._states_at_targets[target].join(state)
        else:
            self._states_at_targets[target] = state

    def _access_variable(self, at: int, name: str, variable: Variable) -> None:
        state = self._state
        access = _ACCESS_LETTERS[name[0]]
        uses_stack = name[1] == "s"
        place: Variable | Element = variable
        if name.endswith("i"):
            index = state.accumulator
            place = Variable(variable.scope, variable.index + index) if isinstance(index, int) else Element(variable)
            if access is not _Access.LOAD:
                self._reading.arrays.add(variable)
            if access is _Access.STORE and not uses_stack:  # The index was in the way, so the value was pushed.
                state.accumulator = state.pop()
        self._access(at, place, access, uses_stack)

    def _access(self, at: int, place: Variable | Element | Property, access: _Access, uses_stack: bool) -> None:
        state = self._state
        if access is _Access.STORE:
            value = state.pop() if uses_stack else state.accumulator
        else:
            value = state.load(place)
            if isinstance(place, Variable) and place.scope in _PRIVATE_SCOPES and place in choices(value):
                self._reading.early_reads.append(EarlyRead(place, value == place, at=at, before=state.last_step))
            if access is not _Access.LOAD:
                value = combine("add", value, 1 if access is _Access.INCREMENT else -1)
            if uses_stack:
                state.stack.append((value, at))
            else:
                state.accumulator = value
        if access is not _Access.LOAD:
            self._take(Store(place, value, at=at, before=state.last_step))
            if isinstance(place, Variable):
                state.remember(place, value)

    def _send(self, at: int, receiver: Value, size: int) -> None:
        """This method follows a send instruction, and adds a `Send` step for each of its messages.

        One instruction sends several messages. Each is a selector, a count, and that many arguments.
        """
        state = self._state
        frame = state.pop_frame(size)
        state.accumulator = None
        start = 0
        while start + 1 < len(frame) and isinstance(count := frame[start + 1][0], int) and count >= 0:
            selector, selector_at = frame[start]
            end = start + 2 + count + state.rest_count
            name = self._context.selector(selector) if isinstance(selector, int) else ""
            arguments = _values_of(frame[start + 2 : end])
            state.accumulator = Send(name, arguments, receiver, selector_at, at=at, before=state.last_step)
            self._take(state.accumulator)
            start = end
            state.rest_count = 0  # The interpreter gives what `&rest` pushed to the first message.
        state.rest_count = 0

    def _call(self, at: int, instruction: Instruction) -> None:
        state = self._state
        *callee, size = instruction.operands
        _count, *pushed = state.pop_frame(size + 2) or [(None, at)]  # The size leaves out the count's two bytes.
        arguments = _values_of(pushed)
        state.rest_count = 0
        before = state.last_step
        if instruction.opcode.name == "callk":
            name = KERNEL_CALLS[callee[0]] if callee[0] < len(KERNEL_CALLS) else ""
            state.accumulator = KernelCall(name, arguments, at=at, before=before)
        elif instruction.opcode.name == "call":
            start = branch_target(instruction)
            state.accumulator = ProcedureCall("", arguments, self._context.number, None, start, at=at, before=before)
        else:
            script, export = callee if instruction.opcode.name == "calle" else (0, callee[0])
            offset = self._context.export_offset(script, export)
            state.accumulator = ProcedureCall("", arguments, script, export, offset, at=at, before=before)
        self._take(state.accumulator)


def variable_of(instruction: Instruction, script: int) -> Variable | None:
    """This function returns the variable that an instruction of a script names. Script 0's locals are the globals."""
    opcode, operands, _ = instruction
    if opcode.number < FIRST_VARIABLE:
        return None
    return _variable_in(script, _SCOPE_LETTERS[opcode.name[2]], operands[0])


@cache  # Making a frozen dataclass is slow, and the same few are needed over and over.
def _variable_in(script: int, scope: Scope, index: int) -> Variable:
    return Variable(Scope.GLOBAL if script == 0 and scope is Scope.LOCAL else scope, index)


def property_name(owner: ScriptObject | None, instruction: Instruction) -> str:
    """This function returns the property that an instruction in a method of `owner` names, or "" if it has none."""
    names = list(owner.properties) if owner else []
    index = instruction.operands[0] // 2
    return names[index] if index < len(names) else ""


def branch_target(instruction: Instruction) -> int:
    """This function returns the offset to which a branch or a local call goes."""
    return instruction.end + instruction.operands[0]


def _goes_back(instruction: Instruction) -> bool:
    return instruction.opcode.name in BRANCHES and instruction.operands[0] < 0
