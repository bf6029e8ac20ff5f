"""Views, fonts and cursors as images: rows of captioned tiles."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from sci0.arrays import Pixels
from sci0.authoring.canvas import FAINT, LINE, MARK, PANEL, Canvas
from sci0.errors import Sci0Error
from sci0.formats.cursor import parse_cursor
from sci0.formats.font import parse_font
from sci0.formats.view import parse_view
from sci0.graphics.planes import BLACK, EGA, WHITE

KINDS = ("view", "font", "cursor")
_CLEAR, _CHANGED = 16, 17  # beyond the EGA's colours
_COLOURS = np.concatenate([EGA, np.array([PANEL, MARK], np.uint8)])
_GAP, _WIDEST, _MOST_PIXELS = 4, 1024, 1 << 25
_LETTER_WIDTH = 6  # in a caption, at most
_GLYPHS_A_ROW = 16


class Tile(NamedTuple):
    name: str  # such as "loop 2 cel 0"
    caption: str
    pixels: Pixels
    details: str = ""  # what else it has, that does not show


class Row(NamedTuple):
    title: str
    tiles: Sequence[Tile]


def rows_of(kind: str, data: bytes) -> list[Row]:
    return {"view": _view, "font": _font, "cursor": _cursor}[kind](data)


def _view(data: bytes) -> list[Row]:
    view, rows = parse_view(data), []
    for loop, cels in enumerate(view.loops):
        tiles = [
            Tile(
                f"loop {loop} cel {number}",
                str(number),
                np.where(cel.pixels == cel.transparent, np.uint8(_CLEAR), cel.pixels),
                f"offset {cel.dx},{cel.dy}",
            )
            for number, cel in enumerate(cels)
        ]
        rows.append(Row(f"loop {loop}{', mirrored' * (view.mirrors >> loop & 1)}", tiles))
    return rows


def _font(data: bytes) -> list[Row]:
    font = parse_font(data)
    inked = [np.where(glyph, WHITE, _CLEAR).astype(np.uint8) for glyph in font.glyphs]
    tiles = [Tile(f"glyph {code}", str(code), pixels) for code, pixels in enumerate(inked)]
    rows = [Row("", tiles[start : start + _GLYPHS_A_ROW]) for start in range(0, len(tiles), _GLYPHS_A_ROW)]
    return [Row(f"line height {font.height}", ()), *rows]


def _cursor(data: bytes) -> list[Row]:
    cursor = parse_cursor(data)
    pixels = np.where(cursor.white, WHITE, np.where(cursor.transparent, _CLEAR, BLACK)).astype(np.uint8)
    return [Row("", [Tile("cursor", "", pixels, f"hot spot in the {'middle' if cursor.centred else 'corner'}")])]


def sheet(rows: Iterable[Row], scale: int = 1) -> Pixels:
    """In red, green and blue. `scale` is what it will be enlarged by, for the limit on its size."""
    texts, tiles, right, y = [], [], 100, _GAP
    for title, row in rows:
        texts.append((title, _GAP, y, True))
        x, y = _GAP, y + (LINE + 2) * bool(title)
        height = max((len(tile.pixels) for tile in row), default=0)
        for tile in row:
            width = max(tile.pixels.shape[1], _LETTER_WIDTH * len(tile.caption), 3 * _LETTER_WIDTH)
            if x > _GAP and x + width > _WIDEST:
                x, y = _GAP, y + height + LINE + _GAP
            tiles.append((tile.pixels, x, y + height - len(tile.pixels)))
            texts.append((tile.caption, x, y + height + 1, False))
            x += width + _GAP
            right = max(right, x + _GAP)
        y += (height + LINE) * bool(row) + _GAP
    if right * y * scale**2 > _MOST_PIXELS:
        raise Sci0Error(f"its sheet would be {right * scale} by {y * scale}, over the limit of {_MOST_PIXELS:,} pixels")
    canvas = Canvas(right, y)
    for pixels, x, y in tiles:
        canvas.paste(_COLOURS[pixels], x, y)
    for text, x, y, is_title in texts:
        canvas.text(text, x, y) if is_title else canvas.text(text, x, y, FAINT)
    return canvas.pixels


def changed_tiles(old: list[Row], new: list[Row]) -> tuple[list[str], list[Row]]:
    """What differs, in words; and each such tile as it was, as it is, and with the changed pixels marked."""
    lines = [f"{was.title} is now {now.title}" for was, now in zip(old, new, strict=False) if was.title != now.title]
    rows = []
    for old_row, new_row in zip_longest(old, new, fillvalue=Row("", ())):
        for was, now in zip_longest(old_row.tiles, new_row.tiles):
            tiles = [tile._replace(caption=side) for tile, side in ((was, "old"), (now, "new")) if tile]
            if not (was and now):
                change = "added" if now else "removed"
            elif was.pixels.shape != now.pixels.shape:
                change = " is now ".join(f"{tile.pixels.shape[1]}x{tile.pixels.shape[0]}" for tile in tiles)
            elif (changed := was.pixels != now.pixels).any():
                change = f"{changed.sum():,} of its pixels changed"
                tiles.append(Tile("", "changes", np.where(changed, np.uint8(_CHANGED), np.uint8(_CLEAR))))
            elif was.details != now.details:
                change = f"{was.details} is now {now.details}"
            else:
                continue
            lines.append(f"{tiles[0].name}: {change}")
            rows.append(Row(tiles[0].name, tiles))
    return lines, rows
