"""A compiled script is a row of blocks. Every offset counts from the resource's start, unless it says otherwise."""

import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from construct import (
    Bytes,
    Const,
    Error,
    GreedyBytes,
    Int16ul,
    Padding,
    Prefixed,
    Rebuild,
    RepeatUntil,
    Struct,
    Switch,
    Tell,
    len_,
    this,
)

from sci0.errors import Sci0Error
from sci0.formats.grammar import Grammar, adapt, fields, parse
from sci0.formats.said import SPEC_EXTENT

Words = tuple[int, ...]

BLOCK_HEADER = 4  # its type and its size
OBJECT_HEADER = 8  # the magic word, room for the address of the locals, where the methods lie, how many properties
OBJECT_MARK = 0x1234
SPECIES, SUPERCLASS, INFO, NAME = range(4)  # the properties that every object begins with
IS_CLASS = 0x8000  # in INFO
NO_CLASS = 0xFFFF  # the superclass of a root class


@dataclass(frozen=True)
class Block:
    """A block is one part of a script. It begins with a header, which has its type and its size."""

    offset: int = field(default=0, kw_only=True, compare=False)  # of its header; building ignores it

    @property
    def start(self) -> int:
        """This is the offset of the block's contents, just after its header."""
        return self.offset + BLOCK_HEADER


@dataclass(frozen=True)
class Object(Block):
    """An object block is an instance: the values of its properties, and its own methods."""

    values: Words  # of its properties. An instance's species and superclass are both the number of its class
    method_selectors: Words = ()
    method_offsets: Words = ()

    @property
    def address(self) -> int:
        """This is the offset of the object's first property, by which scripts refer to the object."""
        return self.start + OBJECT_HEADER

    @property
    def methods(self) -> dict[int, int]:
        """This maps each selector to its method's offset. Of two alike the first counts, as in the interpreter."""
        return dict(zip(self.method_selectors[::-1], self.method_offsets[::-1], strict=True))


@dataclass(frozen=True)
class Class(Object):
    """A class block is like an instance's, and also says which selector each property has."""

    selectors: Words = ()  # of its properties


@dataclass(frozen=True)
class Code(Block):
    """A code block holds the instructions of procedures and methods."""

    code: bytes


@dataclass(frozen=True)
class Synonyms(Block):
    """This block lists the word groups that stand for others while the script's room is current."""

    words: Words

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """These are the synonyms, each as a word group and the group that replaces it.

        An odd last word in the block marks the end.
        """
        return list(zip(self.words[::2], self.words[1::2], strict=False))


@dataclass(frozen=True)
class SaidSpecs(Block):
    """This block holds the script's Said specs, one after another."""

    data: bytes

    @property
    def specs(self) -> dict[int, bytes]:
        """This maps each spec's offset to its bytes, which include the end mark."""
        specs = {}
        at = 0
        while spec := SPEC_EXTENT.match(self.data, at):
            specs[self.start + at] = spec[0]
            at = spec.end()
        return specs


@dataclass(frozen=True)
class Strings(Block):
    """This block holds the script's strings, each of which a zero byte ends."""

    data: bytes

    @property
    def texts(self) -> dict[int, bytes]:
        """This maps each string's offset to its bytes, without the final zero."""
        return {self.start + text.start(): text[1] for text in re.finditer(rb"([^\0]*+)\0", self.data + b"\0")}


@dataclass(frozen=True)
class Exports(Block):
    """This block lists the procedures and objects that other scripts can reach by number."""

    offsets: Words  # of procedures and objects; 0 for a number that is not used


@dataclass(frozen=True)
class Relocations(Block):
    """This block lists the words that point into the script."""

    offsets: Words  # of the words that hold an offset, which loading turns into an address


@dataclass(frozen=True)
class PreloadText(Block):
    """This block asks for the text resource of the same number to be loaded with the script."""

    data: bytes = b""


@dataclass(frozen=True)
class Locals(Block):
    """This block has the first values of the script's variables. Those of script 0 are the globals."""

    values: Words


B = TypeVar("B", bound=Block)


@dataclass(frozen=True)
class Script:
    """A script is its blocks, in the order of their offsets."""

    blocks: list[Block]

    def all(self, kind: type[B]) -> list[B]:
        """This method returns the blocks of one kind, in order. Classes count as objects."""
        return [block for block in self.blocks if isinstance(block, kind)]


def _words(raw: Grammar) -> Grammar:
    return adapt(
        raw,
        lambda data: struct.unpack_from(f"<{len(data) // 2}H", data),
        lambda words: struct.pack(f"<{len(words)}H", *words),
    )


def _object(*selectors: Grammar) -> Grammar:
    return Struct(
        Const(OBJECT_MARK, Int16ul),
        Padding(2),
        "_methods_at" / Rebuild(Int16ul, len_(this.values) * (4 if selectors else 2) + 2),
        "_count" / Rebuild(Int16ul, len_(this.values)),
        "values" / _words(Bytes(this._count * 2)),
        *selectors,
        "_methods" / Rebuild(Int16ul, len_(this.method_selectors)),
        "method_selectors" / _words(Bytes(this._methods * 2)),
        Padding(2),  # room for the address of the superclass's methods
        "method_offsets" / _words(Bytes(this._methods * 2)),
    )


_OFFSETS = Struct("_count" / Rebuild(Int16ul, len_(this.offsets)), "offsets" / _words(Bytes(this._count * 2)))
_BODIES: dict[int, tuple[type[Block], Grammar]] = {
    1: (Object, _object()),
    2: (Code, Struct("code" / GreedyBytes)),
    3: (Synonyms, Struct("words" / _words(GreedyBytes))),
    4: (SaidSpecs, Struct("data" / GreedyBytes)),
    5: (Strings, Struct("data" / GreedyBytes)),
    6: (Class, _object("selectors" / _words(Bytes(this._count * 2)))),
    7: (Exports, _OFFSETS),
    8: (Relocations, _OFFSETS),
    9: (PreloadText, Struct("data" / GreedyBytes)),
    10: (Locals, Struct("values" / _words(GreedyBytes))),
}
BLOCK_TYPES = {kind: number for number, (kind, _) in _BODIES.items()}
_END = 0
_SIZE = adapt(Int16ul, lambda size: size - BLOCK_HEADER, lambda size: size + BLOCK_HEADER)
_SIZED_BODIES = {number: Prefixed(_SIZE, body) for number, (_, body) in _BODIES.items()}


def _typed(block: Any) -> Block | None:
    return None if block.type == _END else _BODIES[block.type][0](**fields(block.body), offset=block.offset)


BLOCK = adapt(
    Struct("offset" / Tell, "type" / Int16ul, "body" / Switch(this.type, {_END: Padding(0), **_SIZED_BODIES}, Error)),
    _typed,
    lambda block: {"type": BLOCK_TYPES[type(block)], "body": vars(block)} if block else {"type": _END, "body": None},
)
SCRIPT = adapt(
    RepeatUntil(lambda block, *_: block is None, BLOCK),
    lambda blocks: Script(blocks[:-1]),
    lambda script: [*script.blocks, None],
)


# This is twice the scripts of a large game. With more, the room tester would hoard every version that is saved.
SCRIPTS_KEPT = 256


@lru_cache(maxsize=SCRIPTS_KEPT)
def parse_script(data: bytes) -> Script:
    script: Script = parse(SCRIPT, data, "script")
    if any(len(block.values) <= INFO for block in script.all(Object)):
        raise Sci0Error("damaged script: an object lacks its species, superclass and -info-")
    return script


def is_early(data: bytes) -> bool:
    """This function says whether a script is for early SCI0, which puts the number of locals before the blocks."""
    return _is_all_blocks(data[2:]) and not _is_all_blocks(data)


def _is_all_blocks(data: bytes) -> bool:
    try:
        return len(build_script(parse_script(data).blocks)) == len(data)
    except Sci0Error:
        return False


def build_script(blocks: Iterable[Block]) -> bytes:
    return SCRIPT.build(Script(list(blocks)))
