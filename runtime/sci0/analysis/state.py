"""What is known of the registers, the stack and the variables at one instruction."""

from dataclasses import dataclass, field

from sci0.analysis.values import Element, Property, Step, Value, Variable, either
from sci0.formats.opcodes import Scope

_PRIVATE = (Scope.TEMPORARY, Scope.PARAMETER)  # no call changes these behind the routine's back


@dataclass(slots=True)
class State:
    variables: dict[Variable, Value]
    acc: Value = None
    previous: Value = None
    last: Step | None = None
    stack: list[tuple[Value, int]] = field(default_factory=list)  # each value, and where it was pushed
    passed_on: int = 0  # how many of those &rest has pushed

    def copy(self) -> "State":
        return State(self.variables.copy(), self.acc, self.previous, self.last, self.stack.copy(), self.passed_on)

    def join(self, other: "State") -> None:
        """Keep only what also holds on another way to the same instruction."""
        self.acc, self.previous = either(self.acc, other.acc), either(self.previous, other.previous)
        pairs = zip(self.stack, other.stack, strict=False)
        self.stack = [ours if ours is theirs else (either(ours[0], theirs[0]), ours[1]) for ours, theirs in pairs]
        for name in self.variables.keys() | other.variables.keys():
            ours, theirs = self.variables.get(name, name), other.variables.get(name, name)
            if ours is not theirs:
                self.variables[name] = either(ours, theirs)
        self.last = _latest_shared(self.last, other.last)

    def pop(self) -> Value:
        return self.stack.pop()[0] if self.stack else None

    def pop_frame(self, size: int) -> list[tuple[Value, int]]:
        """What was pushed for a call or a send of so many bytes."""
        start = max(len(self.stack) - size // 2 - self.passed_on, 0)
        frame = self.stack[start:]
        del self.stack[start:]
        return frame

    def load(self, place: Variable | Element | Property) -> Value:
        if isinstance(place, Element) and place.first.scope is Scope.PARAMETER and place.first.index > 1:
            return either(*self.parameters_from(place.first.index))  # a list that ends the arguments
        return self.variables.get(place, place) if isinstance(place, Variable) else place

    def remember(self, variable: Variable, value: Value) -> None:
        if variable.scope in _PRIVATE or variable in self.variables:
            self.variables[variable] = value

    def parameters_from(self, first: int) -> list[Value]:
        count = self.variables.get(Variable(Scope.PARAMETER, 0))
        if not isinstance(count, int):
            return [None]
        return [self.load(Variable(Scope.PARAMETER, index)) for index in range(first, min(count, 255) + 1)]


def _latest_shared(one: Step | None, other: Step | None) -> Step | None:
    while one and other and one is not other:
        one, other = (one.before, other) if one.depth > other.depth else (one, other.before)
    return one if one is other else None
