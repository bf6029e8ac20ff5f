"""A picture's source is text with one command on each line. Converting either way loses nothing."""

from functools import lru_cache
from itertools import islice
from typing import Any

from sci0.errors import Sci0Error, blame, suggest
from sci0.formats import pic_operands as records
from sci0.formats.pic import build_picture, parse_commands
from sci0.formats.pic_grammar import FIRST_OPCODE, LAYOUTS, PEN_SPRAY, PEN_SQUARE, Command, Op, build_command, pen_after
from sci0.formats.pic_operands import MINUS_ZERO, Operand, Record
from sci0.formats.source import header, integer, statements
from sci0.phrasing import counted

NAMES = {op: op.name.lower().replace("_", "-") for op in Op}
_OPS = {spelling: op for op, name in NAMES.items() for spelling in (name, name.replace("colour", "color"))}
_PEN_WORDS = {"square": PEN_SQUARE, "spray": PEN_SPRAY}


def dump_picture(data: bytes) -> str:
    """This function returns the source of a pic resource or patch file."""
    commands, trailer = parse_commands(data)
    lines = [header("picture"), *map(command_text, commands)]
    if trailer:
        lines.append(f"trailer {trailer.hex().upper()}")
    return "\n".join(lines) + "\n"


def command_text(command: Command) -> str:
    """This function returns one command's line of source."""
    if command.op == Op.PEN and command.operands:
        pen = pen_after(command, 0)
        words = [str(pen & ~PEN_SQUARE & ~PEN_SPRAY), *(word for word, bit in _PEN_WORDS.items() if pen & bit)]
    else:
        words = [_operand_text(record, *operand) for record, operand in command.operands]
    return " ".join([NAMES[command.op], *words])


@lru_cache(maxsize=1 << 16, typed=True)  # typed, so that MINUS_ZERO is not taken for 0
def _operand_text(record: Record, *operand: Any) -> str:
    match record:
        case records.TEXTURE:
            return f"t{operand[0]}"
        case records.ENTRY:
            return f"{operand[0]}={operand[1]:02X}"
        case records.MEDIUM | records.SHORT:
            return ",".join("-0" if value is MINUS_ZERO else f"{value:+}" for value in operand)
        case records.PALETTE:
            return f"{operand[0]} {operand[1].hex(' ').upper()}"
        case records.BANDS:
            return " ".join(map(str, operand[0]))
        case records.EMBEDDED_CEL:
            return f"{_operand_text(records.ABSOLUTE, *operand[0])} {operand[1].hex().upper()}"
    return ",".join(map(str, operand))


def compile_picture(text: str, name: object = "<source>") -> bytes:
    """This function returns the pic resource that a source describes. The caller has checked the first line."""
    built = bytearray()
    pen = 0
    trailer = b""
    for line, (word, *words) in islice(statements(text), 1, None):
        with blame(f"{name}:{line}"):
            if word == "trailer":
                trailer += _hex(words)
            else:
                command = _read_command(word, words, pen)
                built += build_command(command)
                pen = pen_after(command, pen)
    return bytes(built) + build_picture([], trailer)


def _read_command(name: str, words: list[str], pen: int) -> Command:
    """This function reads one line of source, given the pen in force before it."""
    if name not in _OPS:
        raise Sci0Error(f"unknown command {name[:40]!r}{suggest(name, NAMES.values())}")
    op = _OPS[name]
    layout = LAYOUTS[op]
    if isinstance(layout, Record):
        return Command(op, ((layout, _read_block(layout, words)),))
    if op == Op.PEN and words:
        pen = integer(words[0], 0, FIRST_OPCODE - 1)
        for word in words[1:]:
            if word.lower() not in _PEN_WORDS:
                raise Sci0Error(f"a pen is a size, then square, spray or both; found {word[:40]!r}")
            pen |= _PEN_WORDS[word.lower()]
        words = [str(pen)]
    operands = tuple(
        (record, _read_operand(record, word)) for word, record in zip(words, layout.records(pen), strict=False)
    )
    if len(operands) < len(words):
        raise Sci0Error(f"{name} takes {counted(len(operands), 'operand')}, not {len(words)}")
    return Command(op, operands)


@lru_cache(maxsize=1 << 16)
def _read_operand(record: Record, word: str) -> Operand:
    """This function reads one operand of a run, which is one word."""
    match record:
        case records.VALUE:
            return (integer(word),)
        case records.TEXTURE:
            if word[0] not in "tT":
                raise Sci0Error(f"under a spray pen a texture such as t40 precedes each point; found {word[:40]!r}")
            return (integer(word[1:]),)
        case records.ENTRY:
            index, _, pair = word.partition("=")
            if len(pair) != 2:
                raise Sci0Error(f"expected an entry such as 5=4C, found {word[:40]!r}")
            return integer(index), _hex([pair])[0]
    parts = word.split(",")
    if len(parts) != 2 or any(part.startswith(("+", "-")) != record.relative for part in parts):
        example = "with both signs, such as +3,-1" if record.relative else "without signs, such as 160,95"
        raise Sci0Error(f"expected a {record.name} {example}, found {word[:40]!r}")
    return tuple(MINUS_ZERO if part == "-0" else integer(part) for part in parts)


def _read_block(record: Record, words: list[str]) -> Operand:
    """This function reads a palette, a table of bands or a cel, which takes the rest of the line."""
    if not words:
        raise Sci0Error(f"the {record.name} is missing")
    if record is records.BANDS:
        return (bytes(integer(word, 0, 255) for word in words),)
    head = _read_operand(records.ABSOLUTE, words[0]) if record is records.EMBEDDED_CEL else integer(words[0])
    return head, _hex(words[1:])


def _hex(words: list[str]) -> bytes:
    try:
        return bytes.fromhex(" ".join(words))
    except ValueError:
        raise Sci0Error("expected bytes of two hex digits each, such as 4C") from None
