"""SCI Companion's `.sco` files hold the names that a script's source gave to its exports, classes and variables."""

import io
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

from construct import Array, Bytes, Const, Int16ul, Pointer, Prefixed, Rebuild, Sequence, Struct, len_, this

from sci0.formats.grammar import STRING, Grammar, adapt, fields, parse

SCO_MARK = b"SCO"
SCI0_VERSION = b"\1\0\0\0\0"  # major, minor, build, 0 for SCI0, padding


@dataclass(frozen=True)
class ClassNames:
    """This is what another script needs to know of a class, in order to make an instance or a subclass of it."""

    name: str
    species: int
    superclass: int
    properties: list[tuple[int, int]]  # selector and value, without the four that every object begins with
    methods: list[int]  # selectors


@dataclass(frozen=True)
class ScriptNames:
    """This is all that one `.sco` file holds."""

    number: int
    exports: list[tuple[int, str]]  # number and name
    classes: list[ClassNames]
    variables: list[str]  # an array's later elements have empty names
    version: bytes = SCI0_VERSION


def _pair(first: Grammar, second: Grammar) -> Grammar:
    return adapt(Sequence(first, second), tuple, list)


def _list(count: Any, item: Grammar) -> Grammar:
    return adapt(Array(count, item), list, list)


class _Section(Grammar):
    """A section is a list of items after the header, which holds their count and offset (0 if there are none)."""

    def __init__(self, item: Grammar) -> None:
        super().__init__()
        self.item = item

    def _parse(self, stream: Any, context: Any, path: str) -> Any:
        count, offset = _SECTION.parse_stream(stream)
        return Pointer(offset, _list(count, self.item)).parse_stream(stream)

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        entry = stream.tell()
        offset = stream.seek(max(stream.seek(0, io.SEEK_END), _HEADER_BYTES))
        _list(len(obj), self.item).build_stream(obj, stream)
        stream.seek(entry)
        _SECTION.build_stream([len(obj), offset if obj else 0], stream)
        return obj


_SECTION = Sequence(Int16ul, Int16ul)
_HEADER_BYTES = 22
NAME = Prefixed(Int16ul, STRING)
CLASS = adapt(
    Struct(
        "name" / NAME,
        "_properties" / Rebuild(Int16ul, len_(this.properties)),
        "_methods" / Rebuild(Int16ul, len_(this.methods)),
        "species" / Int16ul,
        "superclass" / Int16ul,
        "properties" / _list(this._properties, _pair(Int16ul, Int16ul)),
        "methods" / _list(this._methods, Int16ul),
    ),
    lambda names: ClassNames(**fields(names)),
    asdict,
)
SCO = adapt(
    Struct(
        Const(SCO_MARK),
        "version" / Bytes(len(SCI0_VERSION)),
        "number" / Int16ul,
        "exports" / _Section(_pair(Int16ul, NAME)),
        "classes" / _Section(CLASS),
        "variables" / _Section(NAME),
    ),
    lambda names: ScriptNames(**fields(names)),
    vars,
)


@lru_cache(maxsize=256)
def parse_sco(data: bytes) -> ScriptNames:
    names: ScriptNames = parse(SCO, data, ".sco file")
    return names


def script_of_sco(data: bytes) -> int:
    """This function reads only the script's number from a `.sco` file, which is quicker than parsing the file."""
    number: int = parse(Pointer(len(SCO_MARK + SCI0_VERSION), Int16ul), data, ".sco file")
    return number
