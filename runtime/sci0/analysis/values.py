"""What can be known of a value without running the script, and the steps that a routine takes."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from sci0.formats.opcodes import Scope
from sci0.formats.words import word

_MOST_CHOICES = 32


@dataclass(eq=False)
class ScriptObject:
    """A class or an instance."""

    script: int
    offset: int
    name: str
    is_class: bool
    parent: "ScriptObject | None" = None  # an instance's class, or a class's superclass
    properties: "dict[str, Value]" = field(default_factory=dict)
    methods: dict[str, int] = field(default_factory=dict)  # the offset of each one's code

    def lineage(self) -> "list[ScriptObject]":
        """Itself and its classes, the nearest first."""
        line = [self]
        while (parent := line[-1].parent) and parent not in line:
            line.append(parent)
        return line

    def answers(self, selector: str) -> bool:
        return selector in self.properties or any(selector in each.methods for each in self.lineage())

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Variable:
    scope: Scope
    index: int


@dataclass(frozen=True, slots=True)
class Element:
    """One of an array, at an index that is not known."""

    first: Variable


@dataclass(frozen=True, slots=True)
class Property:
    """Of the object whose method is running."""

    name: str


@dataclass(frozen=True, slots=True)
class Spec:
    offset: int
    data: bytes


@dataclass(frozen=True, slots=True)
class Operation:
    name: str  # the instruction's
    left: "Value"
    right: "Value"


@dataclass(frozen=True, slots=True)
class Either:
    """Different ways through the code give different values."""

    choices: "tuple[Value, ...]"


@dataclass(eq=False, slots=True, kw_only=True)
class Step:
    at: int  # the offset of its instruction
    before: "Step | None" = field(repr=False)  # the latest step that every way here has taken
    depth: int = field(init=False, repr=False)  # how many of those there are

    def __post_init__(self) -> None:
        self.depth = self.before.depth + 1 if self.before else 0

    def history(self) -> "Iterator[Step]":
        """All the steps that every way here has taken, the latest first."""
        step = self.before
        while step:
            yield step
            step = step.before


@dataclass(eq=False, slots=True)
class Test(Step):
    """A branch went the way that it does when `value` is true, or false."""

    value: "Value"
    outcome: bool


@dataclass(eq=False, slots=True)
class Store(Step):
    target: Variable | Element | Property
    value: "Value"


@dataclass(eq=False, slots=True)
class Call(Step):
    """As a value, it stands for its result. Arguments that `&rest` passes on are one unknown."""

    name: str
    arguments: "tuple[Value, ...]"


@dataclass(eq=False, slots=True)
class KernelCall(Call):
    pass


@dataclass(eq=False, slots=True)
class Send(Call):
    receiver: "Value"
    selector_at: int  # the offset of the instruction that pushed the selector


@dataclass(eq=False, slots=True)
class ProcedureCall(Call):
    script: int
    export: int | None  # None for a local procedure
    offset: int | None  # None if the game has no such export


# A number is signed, bytes are a string, and None is unknown.
Value: TypeAlias = int | bytes | ScriptObject | Spec | Variable | Element | Property | Operation | Either | Call | None

_FOLDS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul,
    "and": operator.and_, "or": operator.or_, "xor": operator.xor,
    "eq?": operator.eq, "ne?": operator.ne,
    "gt?": operator.gt, "ge?": operator.ge, "lt?": operator.lt, "le?": operator.le,
}  # fmt: skip


def combine(name: str, left: Value, right: Value) -> Value:
    if type(left) is int and type(right) is int:
        if name in _FOLDS:
            return word(_FOLDS[name](left, right))
        if name.startswith("u"):  # a comparison without sign
            return int(_FOLDS[name[1:]](left & 0xFFFF, right & 0xFFFF))
    return Operation(name, left, right)


def choices(value: Value) -> tuple[Value, ...]:
    return value.choices if isinstance(value, Either) else (value,)


def either(*values: Value) -> Value:
    # Operations are told apart by identity, as comparing them could take as long as the code is deep.
    distinct = {id(it) if isinstance(it, Operation) else it: it for value in values for it in choices(value)}
    merged = tuple(distinct.values())
    return merged[0] if len(merged) == 1 else Either(merged) if 0 < len(merged) <= _MOST_CHOICES else None


def numbers(value: Value) -> list[int]:
    """The constants that it may be."""
    return [choice for choice in choices(value) if isinstance(choice, int)]


def spec_asked(step: object) -> Spec | None:
    """If this is a call of Said."""
    match step:
        case KernelCall("Said", (Spec() as spec, *_)):
            return spec
    return None
