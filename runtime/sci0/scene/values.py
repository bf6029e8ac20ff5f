"""The values that scenes handle, and how Python functions are offered to them."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import UnionType
from typing import Any, Literal, NoReturn, TypeAlias, TypeVar, Union, get_args, get_origin, get_type_hints

from sci0.errors import Sci0Error
from sci0.formats.words import word
from sci0.kernel.objects import Waiting as Waiting

T = TypeVar("T")

# A 16-bit number, a string, a selector, an object, a port, saved pixels or a variable's address.
Value: TypeAlias = object
Null: TypeAlias = Literal[0]


class Tagged(int):
    """A signed word that remembers what it stands for."""


class Size(Tagged):
    """A number of bytes. It shows as any other word does, but from 32,768 up it still compares as large."""


def fitting(number: int) -> int:
    """As a signed word, though it may be written without a sign."""
    if not -0x8000 <= number <= 0xFFFF:
        raise Sci0Error(f"{number} does not fit in 16 bits; numbers run from -32768 to 32767")
    return word(number)


def magnitude(number: int) -> int:
    return number & 0xFFFF if isinstance(number, Size) else number


@dataclass(frozen=True)
class Selector:
    """`#title`."""

    name: str  # in lower case


@dataclass(frozen=True, eq=False)
class Address:
    """`@name`: a variable that a call may set."""

    variables: dict[str, Value]
    name: str

    def get(self) -> Value:
        return self.variables.get(self.name, 0)

    def set(self, value: Value) -> None:
        self.variables[self.name] = value


_KIND_NAMES = {"int": "a number", "str": "a string", "Underbits": "saved pixels", "Address": "a variable"}


def kind_name(kind: type) -> str:
    name = getattr(kind, "DESCRIPTION", "") or _KIND_NAMES.get(kind.__name__) or kind.__name__
    return name if " " in name else f"{'an' if name[0] in 'AEIOU' else 'a'} {name}"


def describe(value: Value) -> str:
    if isinstance(value, Selector):
        return f"#{value.name}"
    return repr(value)[:40] if isinstance(value, int | str) else kind_name(type(value))


@dataclass(frozen=True)
class Accepts:
    """A type annotation, as a test of values."""

    kinds: tuple[type, ...]
    null: bool

    @classmethod
    def of(cls, hint: Any) -> "Accepts":
        parts = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        return cls(tuple(part for part in parts if part not in (Null, type(None))), Null in parts)

    def check(self, value: Value, role: str) -> None:
        if not isinstance(value, self.kinds) and not (self.null and value == 0):
            self.refuse(value, role)

    def refuse(self, value: Value, role: str) -> NoReturn:
        raise Sci0Error(f"{role} must be {' or '.join(map(kind_name, self.kinds))}, not {describe(value)}")


def expect(value: Value, kind: type[T], role: str) -> T:
    if not isinstance(value, kind):
        Accepts((kind,), False).refuse(value, role)
    return value


class Native:
    """A Python function that scenes may call. Its annotations say what it accepts; its first parameter is ours.

    `cost` is its charge, in steps, against a scene that never ends. `wide` lets a literal count exceed 16 bits.
    """

    def __init__(
        self,
        name: str,
        function: Callable[..., Any],
        cost: int = 10,
        wide: bool = False,
        in_game: bool = False,
        overridable: bool = False,
    ) -> None:
        self.name, self.function, self.cost, self.wide, self.in_game = name, function, cost, wide, in_game
        self.overridable = overridable  # a scene's own procedure of this name, in any letter case, takes its place
        self.waits = inspect.isgeneratorfunction(function)

    @cached_property
    def _parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.function).parameters.values())[1:]

    @cached_property
    def _accepts(self) -> list[Accepts]:
        hints = get_type_hints(self.function)
        return [Accepts.of(hints[parameter.name]) for parameter in self._parameters]

    @cached_property
    def _counts(self) -> range:
        named = [each for each in self._parameters if each.kind is not each.VAR_POSITIONAL]
        least = sum(each.default is each.empty for each in named)
        return range(least, (len(named) if len(named) == len(self._parameters) else 1 << 30) + 1)

    @property
    def usage(self) -> str:
        def written(each: inspect.Parameter) -> str:
            if each.kind is each.VAR_POSITIONAL:
                return f"{each.name}..."
            return each.name if each.default is each.empty else f"[{each.name}]"

        return f"({' '.join([self.name, *map(written, self._parameters)])})"

    def check_count(self, count: int) -> None:
        if count not in self._counts:
            raise Sci0Error(f"too {'few' if count < self._counts.start else 'many'} arguments; write {self.usage}")

    def call(self, first: object, arguments: Sequence[Value]) -> Waiting[Value]:
        self.check_count(len(arguments))
        accepts = self._accepts
        for index, value in enumerate(arguments):
            slot = index if index < len(accepts) else -1
            if not isinstance(value, accepts[slot].kinds):
                accepts[slot].check(value, f"{self.name.rstrip(':')}'s {self._parameters[slot].name}")
        result = self.function(first, *arguments)
        return as_value((yield from result) if self.waits else result)


def as_value(result: object) -> Value:
    if isinstance(result, Tagged):
        return result
    return 0 if result is None else word(result) if isinstance(result, int) else result
