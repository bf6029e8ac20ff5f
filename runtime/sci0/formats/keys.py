"""The codes that the PC's keyboard gave. Any other key is its letter in code page 437."""

from enum import IntEnum

from sci0.errors import Sci0Error, suggest
from sci0.formats.grammar import to_cp437

RIGHT_SHIFT, LEFT_SHIFT, CTRL, ALT = 1, 2, 4, 8
SHIFT = RIGHT_SHIFT | LEFT_SHIFT


class Key(IntEnum):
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


# MapKeyToDir's numbers: stand still, then clockwise from north.
DIRECTIONS: dict[int, int] = {
    key: direction
    for direction, key in enumerate(
        (Key.CENTRE, Key.UP, Key.PAGEUP, Key.RIGHT, Key.PAGEDOWN, Key.DOWN, Key.END, Key.LEFT, Key.HOME)
    )
}
_ROWS = {0x10: "qwertyuiop", 0x1E: "asdfghjkl", 0x2C: "zxcvbnm"}  # by the scan code of the first

ALT_KEYS = {letter: scan << 8 for first, row in _ROWS.items() for scan, letter in enumerate(row, first)}
CONTROL_KEYS = {letter: ord(letter) & 0x1F for letter in ALT_KEYS}
FUNCTION_KEYS = {number: (0x3A + number) << 8 for number in range(1, 11)}
KEYPAD = [scan << 8 for scan in (0x52, 0x4F, 0x50, 0x51, 0x4B, 0x4C, 0x4D, 0x47, 0x48, 0x49)]  # 0 to 9

KEYS = {
    **{key.name.lower().replace("_", "+"): key.value for key in Key},
    **{f"f{number}": code for number, code in FUNCTION_KEYS.items()},
    "return": Key.ENTER.value,
    "esc": Key.ESCAPE.value,
}
_CONTROL_SCANS = {"left": 0x73, "right": 0x74, "end": 0x75, "pagedown": 0x76, "home": 0x77, "pageup": 0x84}
_CHORDS = {
    **{f"ctrl+{letter}": code for letter, code in CONTROL_KEYS.items()},
    **{f"ctrl+{letter}": ord(letter) & 0x1F for letter in "[\\]"},
    **{f"ctrl+{name}": scan << 8 for name, scan in _CONTROL_SCANS.items()},
    "ctrl+enter": 0x0A,
    "ctrl+backspace": 0x7F,
    **{f"alt+{letter}": code for letter, code in ALT_KEYS.items()},
    **{f"alt+{letter}": scan << 8 for scan, letter in enumerate("1234567890-=", 0x78)},
    **{
        f"{held}+f{number}": code + (scans << 8)
        for held, scans in (("shift", 25), ("ctrl", 35), ("alt", 45))
        for number, code in FUNCTION_KEYS.items()
    },
}


def key_code(key: str | int) -> int:
    """Of a letter, or of a name such as "Enter", "F5" or "Ctrl+S"."""
    if isinstance(key, int):
        return key
    if key == "\n":
        return Key.ENTER.value
    if len(key) == 1 and (encoded := to_cp437(key)):
        return encoded[0]
    code = KEYS.get(key.lower()) or _CHORDS.get(key.lower())
    if code is None:
        raise Sci0Error(f"unknown key {key[:40]!r}{suggest(key, (name.title() for name in KEYS))}")
    return code


def key_name(code: int) -> str:
    """As `key_code` takes it; nothing for a letter."""
    return next((name.title() for name, known in (KEYS | _CHORDS).items() if known == code), "")
