"""These types describe a script's objects, the steps that a routine takes, and what is known of a value.

A `Value` is a small expression tree. `(== gRoom 3)` is `Operation("eq?", Variable(Scope.GLOBAL, 11), 3)`, and the
result of a call is the `Call` step itself. Rules recognise these shapes with `match`.
"""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol, TypeAlias

from sci0.formats import script as blocks
from sci0.formats.opcodes import Scope
from sci0.formats.words import word

_WORD_BITS = 16
_MOST_CHOICES = 32  # A value that may be any of more than this counts as unknown, which bounds the reader's work.


class ScriptContext(Protocol):
    """A script's context says what the numbers in its code and its objects stand for."""

    number: int

    def selector(self, number: int) -> str: ...

    def species(self, number: int) -> "ScriptObject | None": ...

    def value_at(self, offset: int) -> "Value": ...

    def initial_values(self, start: int, words: blocks.Words) -> "list[Value]": ...

    def export_offset(self, script: int, export: int) -> int | None: ...


class ScriptObject:
    """A script object is a class or an instance as it was compiled. Its class is looked up when it is first needed."""

    def __init__(self, context: ScriptContext, block: blocks.Object, name: str) -> None:
        self._context = context
        self.block = block
        self.name = name
        self.script = context.number
        self.offset = block.address
        self.is_class = isinstance(block, blocks.Class)

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def parent(self) -> "ScriptObject | None":
        """The parent is an instance's class, or a class's superclass."""
        return self._context.species(self.block.values[blocks.SUPERCLASS])

    @cached_property
    def properties(self) -> "dict[str, Value]":
        """This maps each property's name to its initial value. An instance whose class is missing has none."""
        layout = self.parent.block if self.parent and not self.is_class else self.block
        selectors = layout.selectors if isinstance(layout, blocks.Class) else ()
        values = self._context.initial_values(self.offset, self.block.values)
        return dict(zip(map(self._context.selector, selectors), values, strict=False))

    @cached_property
    def methods(self) -> dict[str, int]:
        """This maps the name of each of the object's own methods to the offset of its code."""
        return {self._context.selector(selector): offset for selector, offset in self.block.methods.items()}

    def number(self, name: str) -> int:
        """This method returns a property's initial value, or 0 if the property is missing or holds no number."""
        value = self.properties.get(name)
        return value if isinstance(value, int) else 0

    def lineage(self) -> "list[ScriptObject]":
        """The lineage is the object itself and then its classes, the nearest first."""
        return self._lineage

    @cached_property
    def _lineage(self) -> "list[ScriptObject]":
        lineage = [self]
        while (parent := lineage[-1].parent) and parent not in lineage:
            lineage.append(parent)
        return lineage

    def responds_to(self, selector: str) -> bool:
        return selector in self.properties or any(selector in ancestor.methods for ancestor in self.lineage())


@dataclass(frozen=True, slots=True)
class Variable:
    """As a value, a variable stands for whatever it holds when the routine reads it."""

    scope: Scope
    index: int

    @property
    def numbered_name(self) -> str:
        """This is the name that we give a variable whose source we do not have, such as `temporary0`."""
        return f"{self.scope.name.lower()}{self.index}"


@dataclass(frozen=True, slots=True)
class Element:
    """This value is an element of the array that starts at `first`, at an index that is not known."""

    first: Variable


@dataclass(frozen=True, slots=True)
class Property:
    """This value is a property of the object whose method is running."""

    name: str


@dataclass(frozen=True, slots=True)
class Spec:
    """This value is a Said spec, with its offset in its script. `formats.said` reads its data."""

    offset: int
    data: bytes


@dataclass(frozen=True, slots=True)
class Operation:
    """An operation is arithmetic or a comparison whose result is not known. It is named after its instruction."""

    name: str
    left: "Value"
    right: "Value"


@dataclass(frozen=True, slots=True)
class Either:
    """A value is one of several choices where different paths through the code give different values."""

    choices: "tuple[Value, ...]"


@dataclass(eq=False, slots=True, kw_only=True)
class Step:
    """A step is something that a routine does: a branch, an assignment or a call."""

    at: int  # the offset of its instruction
    before: "Step | None" = field(repr=False)  # the latest step that every path to this one has taken
    depth: int = field(init=False, repr=False)  # the length of its history

    def __post_init__(self) -> None:
        self.depth = self.before.depth + 1 if self.before else 0

    def history(self) -> "Iterator[Step]":
        """The history is the steps that every path to this one has taken, the latest first."""
        step = self.before
        while step:
            yield step
            step = step.before

    @property
    def branch(self) -> "Condition | None":
        """The branch is the latest condition in the history. Steps that have the same one lie side by side."""
        return next((step for step in self.history() if isinstance(step, Condition)), None)


@dataclass(eq=False, slots=True)
class Condition(Step):
    """A condition records that a branch tested `value`, and found it true or false."""

    value: "Value"
    outcome: bool


@dataclass(eq=False, slots=True)
class Store(Step):
    """A store assigns a value to a variable or a property."""

    target: Variable | Element | Property
    value: "Value"


@dataclass(eq=False, slots=True)
class EarlyRead(Step):
    """An early read loads a temporary or a parameter in which the routine may not have stored anything yet.

    It has a history, but it is not listed among the routine's steps.
    """

    variable: Variable
    is_certain: bool  # False if some paths to the read do store in the variable


@dataclass(eq=False, slots=True)
class Call(Step):
    """A call is a step that calls the kernel, calls a procedure or sends a message.

    As a value, a call stands for its result. Unknown arguments that `&rest` passes on appear as one None.
    """

    name: str
    arguments: "tuple[Value, ...]"


@dataclass(eq=False, slots=True)
class KernelCall(Call):
    """This step calls the kernel. Its name is Sierra's, or empty if SCI0 has no call of that number."""


@dataclass(eq=False, slots=True)
class Send(Call):
    """A send is one message to an object. Its name is the selector's, or empty if the selector is computed."""

    receiver: "Value"
    selector_at: int  # the offset of the instruction that pushed the selector


@dataclass(eq=False, slots=True)
class ProcedureCall(Call):
    """This step calls a procedure. Its name is empty, because compiled scripts keep no names of procedures."""

    script: int
    export: int | None  # None for a local procedure
    offset: int | None  # None if the game has no such export


# An int is a signed word, bytes are a string, and None is a value of which nothing is known.
Value: TypeAlias = int | bytes | ScriptObject | Spec | Variable | Element | Property | Operation | Either | Call | None

OPERATORS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "eq?": operator.eq,
    "ne?": operator.ne,
    "gt?": operator.gt,
    "ge?": operator.ge,
    "lt?": operator.lt,
    "le?": operator.le,
}


def combine(name: str, left: Value, right: Value) -> Value:
    """This function returns the result of an instruction on two values: a number if it can be worked out."""
    if type(left) is int and type(right) is int:
        if name in OPERATORS:
            return word(OPERATORS[name](left, right))
        if name in ("shl", "shr") and 0 <= right < _WORD_BITS:
            return word(left << right if name == "shl" else (left & 0xFFFF) >> right)
        if name in ("div", "mod") and left >= 0 and right > 0:  # Python rounds the other cases another way.
            return left // right if name == "div" else left % right
        if name.startswith("u"):  # an unsigned comparison, such as ugt?
            return int(OPERATORS[name[1:]](left & 0xFFFF, right & 0xFFFF))
    return Operation(name, left, right)


def choices(value: Value) -> tuple[Value, ...]:
    """This function returns all that a value may be: the choices of an `Either`, or else the value alone."""
    return value.choices if isinstance(value, Either) else (value,)


def either(*values: Value) -> Value:
    """This function returns one value that may be any of these."""
    if len(values) == 2 and values[0] is values[1]:  # Where two paths meet, they agree on most things.
        return values[0]
    # Operations are told apart by identity, because comparing two could take as long as the code is deep.
    distinct = {
        id(choice) if isinstance(choice, Operation) else choice: choice for value in values for choice in choices(value)
    }
    merged = tuple(distinct.values())
    if len(merged) == 1:
        return merged[0]
    return Either(merged) if 0 < len(merged) <= _MOST_CHOICES else None


def numbers(value: Value) -> list[int]:
    """This function returns the numbers among the choices of a value."""
    return [choice for choice in choices(value) if isinstance(choice, int)]


def is_global(value: Value) -> bool:
    return isinstance(value, Variable) and value.scope is Scope.GLOBAL


def spec_asked(step: object) -> Spec | None:
    """This function returns the spec that a step passes to Said, or None if the step does something else."""
    match step:
        case KernelCall("Said", (Spec() as spec, *_)):
            return spec
    return None
