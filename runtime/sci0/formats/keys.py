"""This module has the codes that the PC's keyboard gave to a game, and the names by which scenes press the keys.

A key that types a character has that character's code in code page 437. Any other key has its scan code in the high
byte, and 0 in the low byte.
"""

from enum import IntEnum

from sci0.errors import Sci0Error, suggest
from sci0.formats.grammar import to_cp437

# These are the bits of an event's modifiers.
RIGHT_SHIFT = 1
LEFT_SHIFT = 2
CTRL = 4
ALT = 8
SHIFT = RIGHT_SHIFT | LEFT_SHIFT


class KeyCode(IntEnum):
    """These keys have names of their own. CENTRE is the keypad's 5."""

    BACKSPACE = 8
    TAB = 9
    ENTER = 13
    ESCAPE = 27
    SPACE = 32
    SHIFT_TAB = 0x0F00
    HOME = 0x4700
    UP = 0x4800
    PAGEUP = 0x4900
    LEFT = 0x4B00
    CENTRE = 0x4C00
    RIGHT = 0x4D00
    END = 0x4F00
    DOWN = 0x5000
    PAGEDOWN = 0x5100
    INSERT = 0x5200
    DELETE = 0x5300


# MapKeyToDir gives these numbers: 0 is to stand still, and 1 to 8 go clockwise from north.
DIRECTIONS: dict[int, int] = {
    key: direction
    for direction, key in enumerate(
        (
            KeyCode.CENTRE,
            KeyCode.UP,
            KeyCode.PAGEUP,
            KeyCode.RIGHT,
            KeyCode.PAGEDOWN,
            KeyCode.DOWN,
            KeyCode.END,
            KeyCode.LEFT,
            KeyCode.HOME,
        )
    )
}
_LETTER_ROWS = {0x10: "qwertyuiop", 0x1E: "asdfghjkl", 0x2C: "zxcvbnm"}  # by the scan code of a row's first key
_CTRL_MASK = 0x1F  # Ctrl keeps these bits of a character, so that Ctrl+A is 1.
_F1_SCAN = 0x3B
_ALT_1_SCAN = 0x78  # Alt with the top row's other keys follows on from this.
_FUNCTION_SCAN_OFFSETS = {"shift": 25, "ctrl": 35, "alt": 45}  # A modifier adds this to a function key's scan code.
_QUOTED_LENGTH = 40  # characters of an unknown name that an error repeats

ALT_KEYS = {letter: scan << 8 for first, row in _LETTER_ROWS.items() for scan, letter in enumerate(row, first)}
CONTROL_KEYS = {letter: ord(letter) & _CTRL_MASK for letter in ALT_KEYS}
FUNCTION_KEYS = {number: (_F1_SCAN + number - 1) << 8 for number in range(1, 11)}
KEYPAD = [scan << 8 for scan in (0x52, 0x4F, 0x50, 0x51, 0x4B, 0x4C, 0x4D, 0x47, 0x48, 0x49)]  # 0 to 9

KEYS = {
    **{key.name.lower().replace("_", "+"): key.value for key in KeyCode},
    **{f"f{number}": code for number, code in FUNCTION_KEYS.items()},
    "return": KeyCode.ENTER.value,
    "esc": KeyCode.ESCAPE.value,
}
_CONTROL_SCANS = {"left": 0x73, "right": 0x74, "end": 0x75, "pagedown": 0x76, "home": 0x77, "pageup": 0x84}
_COMBINATIONS = {
    **{f"ctrl+{letter}": code for letter, code in CONTROL_KEYS.items()},
    **{f"ctrl+{character}": ord(character) & _CTRL_MASK for character in "[\\]"},
    **{f"ctrl+{name}": scan << 8 for name, scan in _CONTROL_SCANS.items()},
    "ctrl+enter": 0x0A,
    "ctrl+backspace": 0x7F,
    **{f"alt+{letter}": code for letter, code in ALT_KEYS.items()},
    **{f"alt+{character}": scan << 8 for scan, character in enumerate("1234567890-=", _ALT_1_SCAN)},
    **{
        f"{modifier}+f{number}": code + (offset << 8)
        for modifier, offset in _FUNCTION_SCAN_OFFSETS.items()
        for number, code in FUNCTION_KEYS.items()
    },
}


def key_code(key: str | int) -> int:
    """This function returns the code of a character, or of a key's name such as "Enter", "F5" or "Ctrl+S"."""
    if isinstance(key, int):
        return key
    if key == "\n":
        return KeyCode.ENTER.value
    if len(key) == 1 and (encoded := to_cp437(key)):
        return encoded[0]
    code = KEYS.get(key.lower()) or _COMBINATIONS.get(key.lower())
    if code is None:
        raise Sci0Error(f"unknown key {key[:_QUOTED_LENGTH]!r}{suggest(key, map(_capitalised, KEYS))}")
    return code


def key_name(code: int) -> str:
    """This function returns the name that `key_code` takes for a code, or "" if the key has no name."""
    return next((_capitalised(name) for name, known in (KEYS | _COMBINATIONS).items() if known == code), "")


def _capitalised(name: str) -> str:
    return name.title().replace("Pageup", "PageUp").replace("Pagedown", "PageDown")
