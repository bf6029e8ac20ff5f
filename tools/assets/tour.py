"""This module makes the pictures of the quirk tour. Each is a room of Gull Point, with an edit that brings out a quirk.

The edits are made in the rooms' sources, so the tour follows any change to the art.
"""

import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import numpy as np

from sci0 import draw_pic
from sci0.files import read_text
from sci0.formats.pic_operands import PALETTE_SIZE
from sci0.formats.pic_source import compile_picture
from sci0.graphics.palette_rules import DEFAULT_TABLE
from sci0.graphics.planes import EGA, WHITE, WIDTH

# These are entries of the palettes of picture 1, the point.
_SKY = range(1, 8)
_SKY_AND_SEA = range(1, 16)
_SEA = range(12, 15)
_RED_PAINT = range(29, 32)
_RAIN = 15
_BEAM = 39
_SUNSET = "1=59 2=5C 3=CC 4=CE 5=59 6=5C 7=59 8=CE 9=5D 10=EC 11=15 12=15 13=19 14=59 15=CE 39=59"
_STORM = "1=88 2=78 3=77 4=77 5=88 6=78 7=88 8=38 9=08 10=88 11=08 12=18 13=38 14=38 15=77 39=88"

# These are entries of the palettes of picture 3, the lantern room.
_OUTDOORS = range(1, 15)  # all that is seen through the glass
_CLOUD_TOP = 8  # white
_CLOUD_BODY = 9

_RAIN_SPACING = 9  # pixels between two streaks
_RAIN_GAP = 6  # pixels that each streak leaves open, at its top or its bottom
_WHITE_PAIR = 0xFF

# These comments begin the parts of a room's source.
_FIRST_SECTION = "; ---- Outlines"
_SKY_SECTION = "; far coast"
_TEXTURE_SECTION = "; ---- Texture"
_CONTROL_SECTION = "; ---- Control"


def tour_sources(folder: Path) -> dict[int, str]:
    """This function returns the source of each of the tour's pictures. `folder` has the sources of the rooms."""
    point, cottage, lantern_room = (read_text(folder / f"pic.00{number}.txt") for number in (1, 2, 3))
    white_clouds = _without_palettes(_renumber(lantern_room, {_CLOUD_BODY: _CLOUD_TOP}))
    return {
        120: point,
        121: _insert(point, "palette 1 ", _day_entries(point, _SKY)),
        122: point.replace("palette 0 00 ", "palette 0 F0 "),  # The black outlines become a dither with white.
        123: _renumber(point, {29: 44}),  # This is the same maroon, from the default table.
        124: white_clouds,
        125: _renumber(white_clouds, {DEFAULT_TABLE.index(_WHITE_PAIR): WHITE}),
        126: _from_palette(_add_palette(_renumber(point, {_BEAM: _SKY[0]}), 2, _SUNSET), 2, _SKY_AND_SEA),
        127: _outlines_first(cottage),
        128: _rainy(point, rain_first=True),
        129: _rainy(point, rain_first=False),
        130: _without_palettes(point),
        131: _insert(_remove_palettes(cottage), _FIRST_SECTION, _day_entries(cottage, range(PALETTE_SIZE))),
        132: _from_palette(lantern_room, 1, _OUTDOORS),
        133: _insert(_add_palette(cottage, 3, ""), _CONTROL_SECTION, _guide_lines()),
        134: _whole_table(point),
        135: cottage,
    }


def _palette(source: str, number: int) -> list[str]:
    """This function returns the 40 pairs of one of a source's palettes, in hex."""
    return next(line for line in source.splitlines() if line.startswith(f"palette {number} ")).split()[2:]


def _insert(source: str, before: str, commands: str) -> str:
    """This function puts commands before the first line that begins with the text `before`."""
    start = source.index(f"\n{before}")
    return f"{source[:start]}\n{commands}{source[start:]}"


def _renumber(source: str, new_numbers: dict[int, int]) -> str:
    """This function has a source draw with other colour numbers."""
    return re.sub(r"(?m)^colour (\d+)$", lambda old: f"colour {new_numbers.get(int(old[1]), old[1])}", source)


def _from_palette(source: str, number: int, entries: Iterable[int]) -> str:
    """This function has a source name some entries of another palette directly, as colours above 39."""
    return _renumber(source, {entry: number * PALETTE_SIZE + entry for entry in entries})


def _day_entries(source: str, entries: Iterable[int]) -> str:
    """This function returns an FE 00 command that sets some entries as palette 0 has them."""
    day = _palette(source, 0)
    return "entries " + " ".join(f"{entry}={day[entry]}" for entry in entries)


def _add_palette(source: str, number: int, changes: str) -> str:
    """This function adds a palette that is like palette 0 but for some changes, each of the form `entry=pair`."""
    pairs = _palette(source, 0)
    for change in changes.split():
        entry, pair = change.split("=")
        pairs[int(entry)] = pair
    return _insert(source, "palette 1 ", f"palette {number} {' '.join(pairs)}")


def _remove_palettes(source: str) -> str:
    return re.sub(r"(?m)^palette .*\n", "", source)


def _without_palettes(source: str) -> str:
    """This function has a source load no palette, and draw with the nearest colours of the default table.

    A pair that has white is never put in place of one that has none, since fills would leak through it.
    """
    defaults = np.array([divmod(pair, len(EGA)) for pair in DEFAULT_TABLE])
    nearest = {}
    for entry, pair in enumerate(_palette(source, 0)):
        colours = np.array(divmod(int(pair, 16), len(EGA)))
        distances = np.linalg.norm(EGA[defaults].mean(axis=1) - EGA[colours].mean(axis=0), axis=1)
        distances[(defaults == WHITE).any(axis=1) != (WHITE in colours)] = np.inf
        nearest[entry] = int(distances.argmin())
    return _renumber(_remove_palettes(source), nearest)


def _rainy(point: str, rain_first: bool) -> str:
    """This function gives the point a sky that is one fill, with long streaks of rain drawn before or after it.

    The streaks touch the top and the horizon by turns, so a fill that comes after them has to wind between them.
    """
    land_and_sea = point[: point.index(_SKY_SECTION)]
    is_sky = draw_pic(compile_picture(land_and_sea)).visual == WHITE
    rain = [f"colour {_RAIN}"]
    for number, x in enumerate(range(_RAIN_SPACING, WIDTH, _RAIN_SPACING)):
        rows_of_sky = next(y for y in count() if not is_sky[y, x])
        top, bottom = (0, rows_of_sky - _RAIN_GAP) if number % 2 else (_RAIN_GAP, rows_of_sky - 1)
        if top < bottom:
            rain.append(f"line {x},{top} {x},{bottom}")
    sky = [f"colour {_SKY[1]}", f"fill 0,0 {WIDTH - 1},0"]  # The lighthouse cuts the sky in two.
    commands = rain + sky if rain_first else sky + rain
    return "\n".join([land_and_sea, *commands, point[point.index(_TEXTURE_SECTION) :]])


def _outlines_first(source: str) -> str:
    """This function moves all the black outlines to the start of a source, before any colour has been set."""
    flat_colours, texture = source.split(_TEXTURE_SECTION)
    outlines: list[str] = []
    others: list[str] = []
    colour = ""
    for line in flat_colours.splitlines():
        if line.startswith("colour"):
            colour = line
        (outlines if colour == "colour 0" and line.startswith("line") else others).append(line)
    return _insert("\n".join([*others, _TEXTURE_SECTION + texture]), _FIRST_SECTION, "\n".join(outlines))


def _guide_lines() -> str:
    """This function returns commands that draw the cottage's lines of perspective, in a colour of palette 3."""
    ends = [*((x, 189) for x in range(0, 320, 53)), *((x, y) for x in (0, 319) for y in (0, 50, 120))]
    return "colour 127\n" + "\n".join(f"line 160,50 {x},{y}" for x, y in ends)


def _whole_table(point: str) -> str:
    """This picture has four palettes. Its sky follows DrawPic, its red is locked, and its sea is from palette 1."""
    source = _add_palette(_add_palette(point, 2, _SUNSET), 3, _STORM)
    source = _insert(source, _FIRST_SECTION, _day_entries(point, _RED_PAINT))
    return _from_palette(source, 1, _SEA)
