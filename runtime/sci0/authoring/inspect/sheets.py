"""A sheet is an image of a view, a font or a cursor. It has rows of tiles, and each tile is a cel or a glyph."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from sci0.arrays import Pixels
from sci0.authoring.canvas import FAINT, INK, LINE, MARK, PANEL, Canvas
from sci0.errors import Sci0Error
from sci0.formats.cursor import parse_cursor
from sci0.formats.font import parse_font
from sci0.formats.view import parse_view
from sci0.graphics.planes import BLACK, EGA, WHITE

KINDS = ("view", "font", "cursor")

# A tile has two colours besides the sixteen of the EGA.
_TRANSPARENT = 16
_CHANGED = 17
_COLOURS = np.concatenate([EGA, np.array([PANEL, MARK], np.uint8)])

# These lengths are in pixels.
_GAP = 4
_TITLE_HEIGHT = LINE + 2
_NARROWEST_SHEET = 100
_WIDEST_ROW = 1024  # A longer row is continued below.
_CHARACTER_WIDTH = 6  # No character of a caption is wider.
_NARROWEST_TILE = 3 * _CHARACTER_WIDTH  # This keeps the glyphs of a font in columns.

_MOST_PIXELS = 1 << 25  # A sheet of this size takes 100 MB.
_GLYPHS_IN_A_ROW = 16


class Tile(NamedTuple):
    """A tile is one cel, glyph or cursor."""

    name: str  # Messages use this, as in "loop 2 cel 0".
    caption: str  # This is written below the tile.
    pixels: Pixels
    details: str = ""  # This states what the pixels do not show, such as a cel's offset.


class SheetRow(NamedTuple):
    """A row is a loop of a view, or sixteen glyphs of a font."""

    title: str
    tiles: Sequence[Tile]


def rows_of(kind: str, data: bytes) -> list[SheetRow]:
    """This function parses a resource of one of the `KINDS` into the rows of its sheet."""
    return {"view": _view_rows, "font": _font_rows, "cursor": _cursor_rows}[kind](data)


def _view_rows(data: bytes) -> list[SheetRow]:
    view = parse_view(data)
    rows = []
    for loop, cels in enumerate(view.loops):
        tiles = [
            Tile(
                f"loop {loop} cel {number}",
                str(number),
                np.where(cel.pixels == cel.transparent, np.uint8(_TRANSPARENT), cel.pixels),
                f"offset {cel.dx},{cel.dy}",
            )
            for number, cel in enumerate(cels)
        ]
        mirrored = view.mirrors >> loop & 1
        rows.append(SheetRow(f"loop {loop}, mirrored" if mirrored else f"loop {loop}", tiles))
    return rows


def _font_rows(data: bytes) -> list[SheetRow]:
    font = parse_font(data)
    tiles = [
        Tile(f"glyph {code}", str(code), np.where(glyph, WHITE, _TRANSPARENT).astype(np.uint8))
        for code, glyph in enumerate(font.glyphs)
    ]
    rows = [SheetRow("", tiles[start : start + _GLYPHS_IN_A_ROW]) for start in range(0, len(tiles), _GLYPHS_IN_A_ROW)]
    return [SheetRow(f"line height {font.height}", ()), *rows]


def _cursor_rows(data: bytes) -> list[SheetRow]:
    cursor = parse_cursor(data)
    pixels = np.where(cursor.white, WHITE, np.where(cursor.transparent, _TRANSPARENT, BLACK)).astype(np.uint8)
    return [SheetRow("", [Tile("cursor", "", pixels, f"hot spot in the {'middle' if cursor.centred else 'corner'}")])]


def sheet(rows: Iterable[SheetRow], scale: int = 1) -> Pixels:
    """This function draws rows in red, green and blue. It refuses a sheet that would be too large at `scale`."""
    texts = []
    tiles = []
    width = _NARROWEST_SHEET
    y = _GAP
    for row in rows:
        if row.title:
            texts.append((row.title, _GAP, y, INK))
            y += _TITLE_HEIGHT
        x = _GAP
        row_height = max((len(tile.pixels) for tile in row.tiles), default=0)
        for tile in row.tiles:
            tile_width = max(tile.pixels.shape[1], _CHARACTER_WIDTH * len(tile.caption), _NARROWEST_TILE)
            if x > _GAP and x + tile_width > _WIDEST_ROW:
                x = _GAP
                y += row_height + LINE + _GAP
            tiles.append((tile.pixels, x, y + row_height - len(tile.pixels)))
            texts.append((tile.caption, x, y + row_height + 1, FAINT))
            x += tile_width + _GAP
            width = max(width, x + _GAP)
        if row.tiles:
            y += row_height + LINE
        y += _GAP
    height = y
    if width * height * scale**2 > _MOST_PIXELS:
        size = f"{width * scale} by {height * scale}"
        raise Sci0Error(f"its sheet would be {size}, over the limit of {_MOST_PIXELS:,} pixels")
    canvas = Canvas(width, height)
    for pixels, x, y in tiles:
        canvas.paste(_COLOURS[pixels], x, y)
    for text, x, y, colour in texts:
        canvas.text(text, x, y, colour)
    return canvas.pixels


def changed_tiles(old_rows: list[SheetRow], new_rows: list[SheetRow]) -> tuple[list[str], list[SheetRow]]:
    """This function returns a line for each difference, and for each changed tile a row that shows the change."""
    lines = [
        f"{old_row.title} is now {new_row.title}"
        for old_row, new_row in zip(old_rows, new_rows, strict=False)
        if old_row.title != new_row.title
    ]
    rows = []
    for old_row, new_row in zip_longest(old_rows, new_rows, fillvalue=SheetRow("", ())):
        for old, new in zip_longest(old_row.tiles, new_row.tiles):
            tiles = [tile._replace(caption=caption) for tile, caption in ((old, "old"), (new, "new")) if tile]
            if not (old and new):
                change = "added" if new else "removed"
            elif old.pixels.shape != new.pixels.shape:
                change = " is now ".join(f"{tile.pixels.shape[1]}x{tile.pixels.shape[0]}" for tile in tiles)
            elif (changed := old.pixels != new.pixels).any():
                change = f"{changed.sum():,} of its pixels changed"
                tiles.append(Tile("", "changes", np.where(changed, np.uint8(_CHANGED), np.uint8(_TRANSPARENT))))
            elif old.details != new.details:
                change = f"{old.details} is now {new.details}"
            else:
                continue
            lines.append(f"{tiles[0].name}: {change}")
            rows.append(SheetRow(tiles[0].name, tiles))
    return lines, rows
