"""This module builds the bundled fonts, views and cursor from text art, in which a character stands for a pixel."""

from typing import NamedTuple

import numpy as np

from sci0.formats.cursor import CURSOR, Cursor
from sci0.formats.font import FONT, Font
from sci0.formats.view import VIEW, Cel, ViewResource

_STATEMENTS = ("height", "glyph", "loop", "cel")
_CHARACTERS_IN_A_FONT = 256
_TRANSPARENT_COLOURS = "d5b3a2194c678ef0"  # a cel takes the first of these that it does not draw with


class ArtBlock(NamedTuple):
    """A block is a statement, with the rows of pixels under it."""

    keyword: str
    arguments: list[str]
    rows: list[str]


def build_font(text: str) -> bytes:
    """A font's source has `height N`, and then for each character `glyph CODE` with rows of `#` and `.`."""
    height, *characters = _blocks(text)
    glyphs = {int(block.arguments[0]): _grid(block.rows) == "#" for block in characters}
    empty = np.zeros((1, 0), np.bool_)
    return FONT.build(
        Font(int(height.arguments[0]), [glyphs.get(code, empty) for code in range(_CHARACTERS_IN_A_FONT)])
    )


def build_view(text: str) -> bytes:
    """A view's source has `loop` or `loop mirror N` for each loop.

    Under a plain `loop`, each cel is `cel [DX DY]` with rows of hexadecimal digits, in which `.` is transparent.
    """
    loops: list[list[Cel]] = []
    mirrors = 0
    for keyword, arguments, rows in _blocks(text):
        if keyword == "cel":
            unused = next(digit for digit in _TRANSPARENT_COLOURS if not any(digit in row for row in rows))
            pixels = np.array([[int(digit, 16) for digit in row.replace(".", unused)] for row in rows], np.uint8)
            loops[-1].append(Cel(pixels, int(unused, 16), *map(int, arguments)))
        elif arguments:
            _, original = arguments
            mirrors |= 1 << len(loops)
            loops.append([cel.mirrored() for cel in loops[int(original)]])
        else:
            loops.append([])
    return VIEW.build(ViewResource(loops, mirrors))


def build_cursor(text: str) -> bytes:
    """A cursor's source is sixteen rows, in which `#` is black, `o` is white and `.` is transparent."""
    [block] = _blocks(f"cel\n{text}")
    grid = _grid(block.rows)
    return CURSOR.build(Cursor(grid == ".", grid == "o"))


def _blocks(text: str) -> list[ArtBlock]:
    blocks: list[ArtBlock] = []
    for line in text.splitlines():
        match line.partition(";")[0].split():
            case [keyword, *arguments] if keyword in _STATEMENTS:
                blocks.append(ArtBlock(keyword, arguments, []))
            case [row, *_]:
                blocks[-1].rows.append(row)
    return blocks


def _grid(rows: list[str]) -> np.ndarray:
    return np.array([list(row) for row in rows])
