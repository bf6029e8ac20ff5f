"""The text art from which the bundled fonts, views and cursor are built."""

import numpy as np

from sci0.formats.cursor import CURSOR, Cursor
from sci0.formats.font import FONT, Font
from sci0.formats.view import VIEW, Cel, ViewResource

Block = tuple[list[str], list[str]]  # a statement's words, and the rows under it


def _blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    for words in filter(None, (line.partition(";")[0].split() for line in text.splitlines())):
        if words[0] in ("height", "glyph", "loop", "cel"):
            blocks.append((words, []))
        else:
            blocks[-1][1].append(words[0])
    return blocks


def build_font(text: str) -> bytes:
    """`height N`, then for each letter `glyph CODE` and rows of `#` and `.`."""
    ((_, height), _), *letters = _blocks(text)
    glyphs = {int(code): np.array([list(row) for row in rows]) == "#" for (_, code), rows in letters}
    nothing = np.zeros((1, 0), np.bool_)
    return FONT.build(Font(int(height), [glyphs.get(code, nothing) for code in range(256)]))


def build_view(text: str) -> bytes:
    """`loop` or `loop mirror N`; under a loop, `cel [DX DY]` and rows of hex digits, with `.` for transparent."""
    loops: list[list[Cel]] = []
    mirrors = 0
    for words, rows in _blocks(text):
        if words[0] == "cel":
            unused = next(digit for digit in "d5b3a2194c678ef0" if not any(digit in row for row in rows))
            pixels = np.array([[int(letter, 16) for letter in row.replace(".", unused)] for row in rows], np.uint8)
            loops[-1].append(Cel(pixels, int(unused, 16), *map(int, words[1:])))
        elif words[1:]:
            mirrors |= 1 << len(loops)
            loops.append([cel.mirrored() for cel in loops[int(words[2])]])
        else:
            loops.append([])
    return VIEW.build(ViewResource(loops, mirrors))


def build_cursor(text: str) -> bytes:
    """Sixteen rows: `#` is black, `o` white and `.` transparent."""
    letters = np.array([list(row) for row in _blocks(f"cel\n{text}")[0][1]])
    return CURSOR.build(Cursor(letters == ".", letters == "o"))
