"""This module has the values that scenes handle, and offers Python functions to scenes as built-in calls."""

import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import UnionType
from typing import Any, Literal, NoReturn, TypeAlias, TypeVar, Union, get_args, get_origin, get_type_hints

from sci0.errors import Sci0Error
from sci0.formats.words import word
from sci0.kernel.graph import Underbits
from sci0.kernel.objects import Waiting as Waiting

T = TypeVar("T")

# A value is a 16-bit number, a string, a selector, an object, a port, saved pixels or a variable's address.
Value: TypeAlias = object
Null: TypeAlias = Literal[0]
LARGEST_WORD = 0x7FFF


class TaggedWord(int):
    """A TaggedWord is a signed word whose subclass says what it stands for: a size, or one of a game's objects."""


class Size(TaggedWord):
    """A Size is a number of bytes. It is shown as any other word is, but from 32,768 up it still compares as large."""


def checked_word(number: int) -> int:
    """This function returns a number as a signed word. A scene may also write it without a sign, as in $FFFF."""
    if not -0x8000 <= number <= 0xFFFF:
        raise Sci0Error(f"{number} does not fit in 16 bits; numbers run from -32768 to 32767")
    return word(number)


def magnitude(number: int) -> int:
    """This function returns a Size without its sign, and any other number as it is."""
    return number & 0xFFFF if isinstance(number, Size) else number


@dataclass(frozen=True)
class Selector:
    """A Selector is the value that a scene writes as `#title`."""

    name: str  # in lower case


@dataclass(frozen=True, eq=False)
class Address:
    """An Address is the value that a scene writes as `@name`: a variable that a call may set."""

    variables: dict[str, Value]
    name: str

    def get(self) -> Value:
        return self.variables.get(self.name, 0)

    def set(self, value: Value) -> None:
        self.variables[self.name] = value


_KIND_NAMES: dict[type, str] = {int: "a number", str: "a string", Underbits: "saved pixels", Address: "a variable"}


def kind_name(kind: type) -> str:
    """This function returns what messages call a value of some type, such as "a number" or "an Actor"."""
    if description := getattr(kind, "DESCRIPTION", "") or _KIND_NAMES.get(kind):
        return description
    article = "an" if kind.__name__[0] in "AEIOU" else "a"
    return f"{article} {kind.__name__}"


def describe(value: Value) -> str:
    """This function returns a value as an error message shows it."""
    if isinstance(value, Selector):
        return f"#{value.name}"
    return repr(value)[:40] if isinstance(value, int | str) else kind_name(type(value))


@dataclass(frozen=True)
class TypeCheck:
    """A TypeCheck tests values against a type annotation. `null` says that 0 is allowed too."""

    kinds: tuple[type, ...]
    null: bool

    @classmethod
    def of(cls, hint: Any) -> "TypeCheck":
        parts = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        return cls(tuple(part for part in parts if part not in (Null, type(None))), Null in parts)

    def check(self, value: Value, role: str) -> None:
        if not isinstance(value, self.kinds) and not (self.null and value == 0):
            self.refuse(value, role)

    def refuse(self, value: Value, role: str) -> NoReturn:
        raise Sci0Error(f"{role} must be {' or '.join(map(kind_name, self.kinds))}, not {describe(value)}")


def expect(value: Value, kind: type[T], role: str) -> T:
    """This function returns a value if it is of the right type. `role` says in the error what the value was for."""
    if not isinstance(value, kind):
        TypeCheck((kind,), False).refuse(value, role)
    return value


class Builtin:
    """A Builtin is a Python function that scenes may call. Its annotations say which arguments it
    accepts.

    The function's first argument, such as the stage, does not come from the scene. `cost` counts against the limit on a
    scene that never ends. `wide` lets a literal count exceed 16 bits. `in_game` lets the call follow StartGame. An
    `overridable` call gives way to a scene's own procedure of its name, in any letter case.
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
        self.name = name
        self.function = function
        self.cost = cost
        self.wide = wide
        self.in_game = in_game
        self.overridable = overridable
        self.waits = inspect.isgeneratorfunction(function)

    @cached_property
    def _parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.function).parameters.values())[1:]

    @cached_property
    def _accepts(self) -> list[TypeCheck]:
        hints = get_type_hints(self.function)
        return [TypeCheck.of(hints[parameter.name]) for parameter in self._parameters]

    @cached_property
    def _counts(self) -> range:
        """This property holds the numbers of arguments that the function takes."""
        named = [parameter for parameter in self._parameters if parameter.kind is not parameter.VAR_POSITIONAL]
        least = sum(parameter.default is parameter.empty for parameter in named)
        most = len(named) if len(named) == len(self._parameters) else sys.maxsize
        return range(least, most + 1)

    @property
    def usage(self) -> str:
        def written(parameter: inspect.Parameter) -> str:
            if parameter.kind is parameter.VAR_POSITIONAL:
                return f"{parameter.name}..."
            return parameter.name if parameter.default is parameter.empty else f"[{parameter.name}]"

        return f"({' '.join([self.name, *map(written, self._parameters)])})"

    def check_count(self, count: int) -> None:
        if count not in self._counts:
            raise Sci0Error(f"too {'few' if count < self._counts.start else 'many'} arguments; write {self.usage}")

    def call(self, first: object, arguments: Sequence[Value]) -> Waiting[Value]:
        """This method checks a scene's arguments and calls the function, with `first` before them."""
        self.check_count(len(arguments))
        accepts = self._accepts
        for index, value in enumerate(arguments):
            slot = index if index < len(accepts) else -1
            if not isinstance(value, accepts[slot].kinds):
                accepts[slot].check(value, f"{self.name.rstrip(':')}'s {self._parameters[slot].name}")
        result = self.function(first, *arguments)
        return as_value((yield from result) if self.waits else result)


def as_value(result: object) -> Value:
    """This function turns the result of a Python function into a scene's value. None becomes 0."""
    if isinstance(result, TaggedWord):
        return result
    if result is None:
        return 0
    return word(result) if isinstance(result, int) else result
