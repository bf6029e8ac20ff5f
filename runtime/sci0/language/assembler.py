"""The assembler collects one script's instructions, and gives each branch the shortest form that reaches its label.

Most instructions have their final bytes as soon as they are emitted. The others refer to a label, and their size or
their operand is known only at the end. So the assembler keeps the two apart, and a position in the code is a count of
plain bytes together with a count of references.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from sci0.formats.opcodes import BY_NAME, encode
from sci0.formats.words import word

_LARGEST_SHORT = 127  # SCI Companion uses the short form only up to here, even for an operand that has no sign.
_REST = bytes([2 * BY_NAME["&rest"].number + 1])  # SCI Companion marks this one as short, which changes nothing.


class CodePosition(NamedTuple):
    """This is a place in the code: after so many plain bytes, and so many references."""

    plain_bytes: int
    references: int


@dataclass(eq=False, slots=True)
class Label:
    """A label is something that an instruction or a word can point at. One outside the code has no `position`."""

    position: CodePosition | None = None
    offset: int = 0  # in the script, once that is known
    is_used: bool = False


@dataclass(slots=True)
class _LabelReference:
    """This is an instruction whose first operand is the distance from its end to a label."""

    name: str
    target: Label
    other_operands: tuple[int, ...]
    plain_bytes: int  # before it
    wide: bool

    @property
    def size(self) -> int:
        return (3 if self.wide else 2) + len(self.other_operands)


@lru_cache(maxsize=8192)
def _encoded(name: str, operands: tuple[int, ...], wide: bool) -> bytes:
    kinds = BY_NAME[name].operands
    wide |= any(kind == "u" and operand > _LARGEST_SHORT for kind, operand in zip(kinds, operands, strict=False))
    code = encode(name, *operands, wide=wide)
    return _REST + code[1:] if name == "&rest" and not wide else code


class Assembler:
    """An assembler holds the code of one script. Each instruction is emitted with its place in the source."""

    def __init__(self) -> None:
        self.places: list[tuple[int, int, int]] = []  # a code position, and the source's place from there on
        self.may_fall_through = True  # whether anything can arrive at the end of the code so far
        self._plain = bytearray()
        self._references: list[_LabelReference] = []
        self._place = -1
        self._start = 0
        self._reference_bytes = [0]  # the bytes that the first so many references take

    @property
    def position(self) -> CodePosition:
        return CodePosition(len(self._plain), len(self._references))

    @property
    def least_size(self) -> int:
        return len(self._plain) + 2 * len(self._references)

    def begin_routine(self, label: Label) -> None:
        self.mark(label)
        self.may_fall_through = True
        self._place = -1

    def emit(self, place: int, name: str, *operands: int, wide: bool = False) -> None:
        """This method adds an instruction. It raises Sci0Error if the operands do not fit."""
        if place != self._place:
            self._note_place(place)
        self._plain += _encoded(name, operands, wide)
        self.may_fall_through = name != "ret"

    def emit_bytes(self, place: int, data: bytes) -> None:
        self._note_place(place)
        self._plain += data
        self.may_fall_through = True

    def refer(self, place: int, name: str, target: Label, *operands: int, wide: bool = False) -> None:
        """This method adds an instruction that points at a label. It must be `wide` if that is outside the code."""
        if place != self._place:
            self._note_place(place)
        _encoded(name, (0, *operands), False)  # This checks the other operands.
        self._references.append(_LabelReference(name, target, operands, len(self._plain), wide))
        target.is_used = True
        self.may_fall_through = True

    def mark(self, label: Label) -> None:
        """This method puts a label before the next instruction."""
        label.position = self.position
        self.may_fall_through |= label.is_used

    def _note_place(self, place: int) -> None:
        self._place = place
        self.places.append((len(self._plain), len(self._references), place))

    def lay_out(self, start: int) -> int:
        """This method settles the size of each branch, for code that begins at an offset, and returns the code's size.

        Every branch starts short. Widening one can put another's label out of reach, so this goes on until none grows.
        """
        self._start = start
        grew = True
        while grew:
            grew = False
            self._reference_bytes = [0, *accumulate(reference.size for reference in self._references)]
            for count, reference in enumerate(self._references, 1):
                if not reference.wide and abs(self._distance(reference, count)) > _LARGEST_SHORT:
                    reference.wide = grew = True
        return len(self._plain) + self._reference_bytes[-1]

    def offset_of(self, plain_bytes: int, references: int) -> int:
        """This method returns the offset in the script of a code position, once the code is laid out."""
        return self._start + plain_bytes + self._reference_bytes[references]

    def offset_of_label(self, label: Label) -> int:
        return label.offset if label.position is None else self.offset_of(*label.position)

    def _distance(self, reference: _LabelReference, count: int) -> int:
        return self.offset_of_label(reference.target) - self.offset_of(reference.plain_bytes, count)

    def code(self) -> bytes:
        """This method returns the finished code. The labels outside the code must have their offsets by now."""
        code = bytearray()
        copied = 0
        for count, reference in enumerate(self._references, 1):
            code += self._plain[copied : reference.plain_bytes]
            copied = reference.plain_bytes
            distance = word(self._distance(reference, count))
            code += encode(reference.name, distance, *reference.other_operands, wide=reference.wide)
        return bytes(code + self._plain[copied:])
