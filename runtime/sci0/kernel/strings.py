"""Format, ReadNumber and StrCmp."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sci0.formats.words import word

FIRST_STRING = 1000  # of addresses. A smaller number is a text resource, and the next argument a line of it
_FIELD = re.compile(r"%([^A-Za-z]{0,18}[A-Za-z]|[^A-Za-z]{19}|[^A-Za-z]*\Z)")
_LAYOUT = re.compile(r"(-?)([0-9]*)(.?)(.*)", re.DOTALL)
_NUMBER = re.compile(r" *(-?)(?:\$([0-9A-Fa-f]*)|([0-9]*))")
_LEAST_NUMBER = "-4294934528"  # -32768 stays negative when negated, and is then printed as a long word without a sign


class Piece(NamedTuple):
    text: str
    is_field: bool


def format_text(pattern: str, number: Callable[[], int], string: Callable[[], str]) -> Iterator[Piece]:
    """A field runs from % to the next letter, and takes one value whatever that letter is."""
    for index, part in enumerate(_FIELD.split(pattern)):
        if index % 2 == 0:
            yield Piece(part, False)
        elif part[-1:].isascii() and part[-1:].isalpha():
            value = string() if part.endswith("s") else number()
            if part.endswith("d") and isinstance(value, int) and word(value) == -0x8000:
                part, value = part[:-1] + "s", _LEAST_NUMBER
            yield Piece(format_field(part, value), True)


def format_field(spec: str, value: int | str) -> str:
    """`spec` is what follows the %."""
    layout = _LAYOUT.match(spec)
    assert layout
    left, digits, kind, rest = layout.groups()
    if not kind or kind not in "sdcuxUX":  # it stands for itself, so %% gives %, and a later % starts afresh
        before, percent, after = rest.partition("%")
        return kind + before + (format_field(after, value) if percent else "")
    if isinstance(value, str):
        text = value
    elif kind == "c":
        text = bytes([value & 0xFF]).strip(b"\0").decode("cp437")
    else:
        text = str(word(value)) if kind == "d" else format(value & 0xFFFF, "x" if kind in "xX" else "d")
    width = word(int(digits or 0))
    return text.ljust(width) if left else text.rjust(width, "0" if digits.startswith("0") else " ")


def read_number(text: str) -> int:
    """Decimal, or after a $ hexadecimal."""
    match = _NUMBER.match(text)
    assert match
    minus, hexadecimal, decimal = match.groups()
    value = int(hexadecimal, 16) if hexadecimal else int(decimal[-16:] if decimal else 0)  # 16 digits fix 16 bits
    return word(-value if minus else value)


def compare(first: bytes, second: bytes, limit: int | None = None) -> int:
    """The difference of the first letters that differ, as signed bytes.

    With a limit the count is tested once too often: a difference in the last letter is missed, and one just after it
    is found.
    """
    at = next((at for at, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]), None)
    at = min(len(first), len(second)) if at is None else at
    if limit is not None:
        at = min(at, limit)
        if at == limit - 1:
            return 0
    ours, theirs = (int.from_bytes(text[at : at + 1], signed=True) for text in (first, second))
    return ours - theirs
