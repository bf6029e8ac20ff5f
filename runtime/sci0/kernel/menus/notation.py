"""How AddMenu's string spells items and their keys, and how a menu shows those keys."""

from dataclasses import dataclass
from string import digits

from sci0.formats.keys import ALT_KEYS, FUNCTION_KEYS
from sci0.formats.words import word
from sci0.kernel.menus.records import ENABLED

SEPARATOR, DISABLED, VALUE, KEY = b":!=`"
_ALT, _CTRL, _FUNCTION = b"@^#"
_ALT_SIGN, _CTRL_SIGN = b"\2", b"\3"  # in the system font
_LABELS = {key >> 8: b"F%d " % number for number, key in FUNCTION_KEYS.items()}  # by scan code
_LABELS |= {key >> 8: _ALT_SIGN + letter.upper().encode() + b" " for letter, key in ALT_KEYS.items()}
_SCAN_CODES = {ord(letter.upper()): key >> 8 for letter, key in ALT_KEYS.items()}
# The interpreter's table has only letters. For a digit it reads what lies before that, so Alt with a digit never works.
_SCAN_CODES |= zip(digits.encode(), bytes.fromhex("39 bb 73 76 e6 ed cc db 98 b6"), strict=True)


@dataclass
class Spelt:
    start: int  # of its text, in the string
    state: int = ENABLED
    key: int = 0
    value: int = 0


def cut_items(string: memoryview) -> list[Spelt]:
    """Read the items, and end their texts in place by writing zeros over the marks.

    `string` runs on past its own zero, as the interpreter does if the string ends where a key should be.
    """
    items: list[Spelt] = []
    at, mark = 0, SEPARATOR
    while string[at]:
        if mark == SEPARATOR:
            items.append(Spelt(at))
        mark, item = string[at], items[-1]
        if mark in (SEPARATOR, DISABLED, VALUE, KEY):
            string[at] = 0
        at += 1
        if mark == DISABLED:
            item.state = 0
        elif mark == VALUE:
            item.value = 0
            while chr(string[at]) in digits:
                item.value, at = word(10 * item.value + int(chr(string[at]))), at + 1
        elif mark == KEY:
            item.key = _key(string[at], string[at + 1])
            at += 2 if string[at] in (_ALT, _CTRL, _FUNCTION) else 1
    return items


def _key(first: int, second: int) -> int:
    letter = upper(second)
    if first == _ALT:
        return word(_SCAN_CODES.get(letter, 0) << 8)
    if first == _FUNCTION:
        return word(FUNCTION_KEYS[10] if letter == ord("0") else FUNCTION_KEYS[1] + (letter - ord("1") << 8))
    return letter - ord("@") if first == _CTRL else upper(first)


def upper(code: int) -> int:
    """The capital of a code's low byte, as a signed byte."""
    return int.from_bytes(bytes([code & 0xFF]).upper(), signed=True)


def key_label(key: int) -> bytes:
    if key > 0xFF:
        return _LABELS.get(key >> 8, b"")
    return b"%c " % key if key >= ord(" ") else _CTRL_SIGN + b"%c " % (key + ord("@") & 0xFF)
