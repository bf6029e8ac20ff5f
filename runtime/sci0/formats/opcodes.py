"""This module has the instruction set. A first byte is twice the opcode, plus one if the operands are short."""

import struct
from collections.abc import Iterator
from enum import IntEnum
from itertools import product
from typing import NamedTuple

from sci0.errors import Sci0Error

# An operand is s (signed) or u (unsigned), a word or in the short form a byte; or b, which is always a byte.
# Offsets count from the end of the instruction. A last b is the size in bytes of what was pushed for the call.
_PLAIN = [
    *[(name, "") for name in ("bnot", "add", "sub", "mul", "div", "mod", "shr", "shl", "xor", "and", "or", "neg")],
    *[(name, "") for name in ("not", "eq?", "ne?", "gt?", "ge?", "lt?", "le?", "ugt?", "uge?", "ult?", "ule?")],
    ("bt", "s"),  # offset
    ("bnt", "s"),
    ("jmp", "s"),
    ("ldi", "s"),
    ("push", ""),
    ("pushi", "s"),
    ("toss", ""),
    ("dup", ""),
    ("link", "u"),  # how many temporaries
    ("call", "sb"),  # offset
    ("callk", "ub"),  # kernel call
    ("callb", "ub"),  # export of script 0
    ("calle", "uub"),  # script, export
    ("ret", ""),
    ("send", "b"),
    ("bad38", ""),
    ("bad39", ""),
    ("class", "u"),  # species
    ("bad41", ""),
    ("self", "b"),
    ("super", "ub"),  # species
    ("&rest", "b"),  # the first parameter to pass on
    ("lea", "uu"),  # the bits of a variable instruction's first byte that give its Scope and indexing; variable
    ("selfID", ""),
    ("bad47", ""),
    ("pprev", ""),
    *[(name, "u") for name in ("pToa", "aTop", "pTos", "sTop")],  # twice the property's index
    *[(name, "u") for name in ("ipToa", "dpToa", "ipTos", "dpTos")],
    ("lofsa", "s"),  # offset
    ("lofss", "s"),
    *[(name, "") for name in ("push0", "push1", "push2", "pushSelf", "bad63")],
]
# Load, store, increment or decrement; through the accumulator or the stack; the Scope; indexed by the accumulator.
_VARIABLE = [
    (action + through + scope + indexed, "u")
    for action, indexed, through, scope in product("ls+-", ("", "i"), "as", "gltp")
]


class Scope(IntEnum):
    """These are the four kinds of variable, by the numbers that instructions have for them."""

    GLOBAL = 0
    LOCAL = 1
    TEMPORARY = 2
    PARAMETER = 3


class Opcode(NamedTuple):
    """An opcode is one kind of instruction. `operands` has a letter for each operand, as in the table above."""

    number: int
    name: str  # Sierra's
    operands: str

    @property
    def valid(self) -> bool:
        return not self.name.startswith("bad")


OPCODES = [Opcode(number, *entry) for number, entry in enumerate(_PLAIN + _VARIABLE)]
BY_NAME = {opcode.name: opcode for opcode in OPCODES}
BRANCHES = ("bt", "bnt", "jmp")
FIRST_VARIABLE = len(_PLAIN)  # of the opcodes


class Instruction(NamedTuple):
    """This is one decoded instruction."""

    opcode: Opcode
    operands: tuple[int, ...]
    end: int  # where the next one starts


_WIDTHS = str.maketrans("sub", "hHB"), str.maketrans("sub", "bBB")
_LAYOUTS = [struct.Struct("<" + opcode.operands.translate(widths)) for opcode in OPCODES for widths in _WIDTHS]


def instruction_size(first_byte: int) -> int:
    """This function returns how many bytes an instruction takes, which its first byte tells."""
    return 1 + _LAYOUTS[first_byte].size


def decode(code: bytes | bytearray | memoryview, at: int) -> Instruction:
    try:
        first = code[at]
        layout = _LAYOUTS[first]
        return tuple.__new__(Instruction, (OPCODES[first >> 1], layout.unpack_from(code, at + 1), at + 1 + layout.size))
    except (IndexError, struct.error):
        raise Sci0Error(f"the instruction at byte {at} runs past the end of the code") from None


def routine(code: bytes | bytearray, at: int) -> Iterator[tuple[int, Instruction]]:
    """This generator yields a routine's instructions and their offsets, up to a `ret` that no branch passes."""
    furthest = at
    while True:
        yield at, (instruction := decode(code, at))
        at = instruction.end
        name = instruction.opcode.name
        if name in BRANCHES:
            furthest = max(furthest, at + instruction.operands[0])
        elif name == "ret" and at > furthest:
            return


def encode(name: str, *operands: int, wide: bool = False) -> bytes:
    """This function returns an instruction's bytes. It uses the short form if the operands fit, unless `wide`."""
    opcode = BY_NAME[name]
    has_short_form = "s" in opcode.operands or "u" in opcode.operands
    for short in (1, 0) if has_short_form and not wide else (0,):
        first = 2 * opcode.number + short
        try:
            return bytes([first]) + _LAYOUTS[first].pack(*operands)
        except struct.error:
            continue
    raise Sci0Error(f"{name} cannot take the operands {list(operands)}")
