"""This module has the logic of Format, ReadNumber and StrCmp."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sci0.formats.words import word

FIRST_STRING = 1000  # the lowest address of a string; a smaller number is a text resource, and a line's number follows
# A field runs from % to the next letter, to its nineteenth character, or to the end of the pattern.
_FIELD = re.compile(r"%([^A-Za-z]{0,18}[A-Za-z]|[^A-Za-z]{19}|[^A-Za-z]*\Z)")
# A field's parts: a minus to align it left, its width, its conversion, and whatever follows that.
_LAYOUT = re.compile(r"(-?)([0-9]*)(.?)(.*)", re.DOTALL)
_NUMBER = re.compile(r" *(-?)(?:\$([0-9A-Fa-f]*)|([0-9]*))")
_LEAST_WORD = -0x8000
_LEAST_WORD_TEXT = "-4294934528"  # it stays negative when it is negated, and is then printed as an unsigned long
_SIGNIFICANT_DIGITS = 16  # the last 16 decimal digits of a number decide its low 16 bits


class FormattedPart(NamedTuple):
    """A part of Format's result is either plain text from the pattern, or one field that has been filled in."""

    text: str
    is_field: bool


def format_text(pattern: str, number: Callable[[], int], string: Callable[[], str]) -> Iterator[FormattedPart]:
    """This function yields Format's result part by part. It calls `number` or `string` for each field's value.

    A field takes one value, even if its letter is one that Format does not know.
    """
    for index, part in enumerate(_FIELD.split(pattern)):
        if index % 2 == 0:
            yield FormattedPart(part, False)
        elif part[-1:].isascii() and part[-1:].isalpha():
            value = string() if part.endswith("s") else number()
            if part.endswith("d") and isinstance(value, int) and word(value) == _LEAST_WORD:
                part = part[:-1] + "s"
                value = _LEAST_WORD_TEXT
            yield FormattedPart(format_field(part, value), True)


def format_field(spec: str, value: int | str) -> str:
    """This function fills in one field. `spec` is what follows the %, such as -5d."""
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
    elif kind == "d":
        text = str(word(value))
    else:
        text = format(value & 0xFFFF, "x" if kind in "xX" else "d")
    width = word(int(digits or 0))
    if left:
        return text.ljust(width)
    return text.rjust(width, "0" if digits.startswith("0") else " ")


def read_number(text: str) -> int:
    """ReadNumber reads a decimal number, or a hexadecimal one after a $, and ignores what follows it."""
    match = _NUMBER.match(text)
    assert match
    minus, hexadecimal, decimal = match.groups()
    value = int(hexadecimal, 16) if hexadecimal else int((decimal or "0")[-_SIGNIFICANT_DIGITS:])
    return word(-value if minus else value)


def compare(first: bytes, second: bytes, limit: int | None = None) -> int:
    """StrCmp returns the difference of the first characters that differ, as signed bytes.

    With a limit, the interpreter tests its count once too often. So it misses a difference in the last character, and
    finds one just after that.
    """
    shorter = min(len(first), len(second))
    place = next((index for index in range(shorter) if first[index] != second[index]), shorter)
    if limit is not None:
        place = min(place, limit)
        if place == limit - 1:
            return 0
    in_first, in_second = (int.from_bytes(text[place : place + 1], signed=True) for text in (first, second))
    return in_first - in_second
