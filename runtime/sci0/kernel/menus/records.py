"""This module describes menus as data, and reads the string in which AddMenu is given their items and keys.

A game keeps these records on its heap, and the texts stay among its script's own strings.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from string import digits
from typing import Protocol

from sci0.formats.keys import ALT_KEYS, FUNCTION_KEYS
from sci0.formats.words import word
from sci0.graphics.planes import Rect

MAX_MENUS = 10

# The bits of an item's state.
ENABLED = 1
TICKED = 8

# The marks in AddMenu's string, as in "Save`#5:Quit`^q:--!:Count=42".
SEPARATOR = ord(":")
_DISABLED = ord("!")
_VALUE = ord("=")
_KEY = ord("`")  # a key follows, perhaps after one of the next three
_ALT = ord("@")
_CTRL = ord("^")
_FUNCTION = ord("#")

_CTRL_OFFSET = ord("A") - 1  # Ctrl+A has the code 1, and so on
_ALT_SIGN = b"\2"  # these two are characters of the system font
_CTRL_SIGN = b"\3"
_LABELS = {key >> 8: b"F%d " % number for number, key in FUNCTION_KEYS.items()}  # by scan code
_LABELS |= {key >> 8: _ALT_SIGN + letter.upper().encode() + b" " for letter, key in ALT_KEYS.items()}
_SCAN_CODES = {ord(letter.upper()): key >> 8 for letter, key in ALT_KEYS.items()}
# The interpreter's table has only letters. For a digit it reads what lies before that, so Alt with a digit never works.
_SCAN_CODES |= zip(digits.encode(), bytes.fromhex("39 bb 73 76 e6 ed cc db 98 b6"), strict=True)


class MenuItem(Protocol):
    """An item is one line of a menu."""

    rect: Rect
    state: int
    key: int  # the code of its shortcut, or 0
    said: int  # the address of the Said spec that chooses it, or 0

    @property
    def text(self) -> str: ...


class Menu(Protocol):
    """A menu is one title in the menu bar, with the items that drop down from it."""

    rect: Rect  # of the title

    @property
    def title(self) -> str: ...

    @property
    def items(self) -> Sequence[MenuItem]: ...


class MenuBar(Protocol):
    """The menu bar is the strip at the top of the screen, which the titles share with the status line."""

    rect: Rect
    hidden: int

    @property
    def menus(self) -> Sequence[Menu]: ...


@dataclass
class ParsedItem:
    """A parsed item holds what AddMenu's string says of one item."""

    start: int  # the offset of its text in the string
    state: int = ENABLED
    key: int = 0
    value: int = 0


def cut_items(string: memoryview) -> list[ParsedItem]:
    """This function reads the items of AddMenu's string, and ends their texts by writing zeros over the marks.

    `string` runs on past its own zero, because the interpreter reads on if the string ends where a key should be.
    """
    items: list[ParsedItem] = []
    position = 0
    character = SEPARATOR
    while string[position]:
        if character == SEPARATOR:
            items.append(ParsedItem(position))
        item = items[-1]
        character = string[position]
        if character in (SEPARATOR, _DISABLED, _VALUE, _KEY):
            string[position] = 0
        position += 1
        if character == _DISABLED:
            item.state = 0
        elif character == _VALUE:
            item.value = 0
            while chr(string[position]) in digits:
                item.value = word(10 * item.value + int(chr(string[position])))
                position += 1
        elif character == _KEY:
            item.key = _key_code(string[position], string[position + 1])
            position += 2 if string[position] in (_ALT, _CTRL, _FUNCTION) else 1
    return items


def _key_code(first: int, second: int) -> int:
    """This function returns the code of the key that the two characters after a backquote stand for."""
    character = upper(second)
    if first == _ALT:
        return word(_SCAN_CODES.get(character, 0) << 8)
    if first == _FUNCTION:
        return word(FUNCTION_KEYS[10] if character == ord("0") else FUNCTION_KEYS[1] + (character - ord("1") << 8))
    return character - _CTRL_OFFSET if first == _CTRL else upper(first)


def upper(code: int) -> int:
    """This function returns the capital of a code's low byte, as a signed byte."""
    return int.from_bytes(bytes([code & 0xFF]).upper(), signed=True)


def key_label(key: int) -> bytes:
    """This function returns the text with which a menu shows an item's shortcut."""
    if key > 0xFF:
        return _LABELS.get(key >> 8, b"")
    return b"%c " % key if key >= ord(" ") else _CTRL_SIGN + b"%c " % (key + _CTRL_OFFSET & 0xFF)
