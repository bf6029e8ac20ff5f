"""This is Flight Simulator's palette system, which sci0 uses for times of day and for haze.

Colours pass through three buffers: the palette as it was loaded, a master buffer that is adjusted for the time of day,
and the display's registers. The module reads no files and knows nothing of SCI. Its names follow the published note
that docs/lighting.md describes, and a method's docstring begins with the note's name for it.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import Literal

import numpy as np

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.graphics.planes import EGA

REGISTERS = 256  # colours that the display can show at once

# These are the sections of a palette.
BASE = slice(0, 116)
FIXED = slice(116, 128)
PANEL = slice(128, 160)
SKY = slice(160, 176)
GROUND = slice(176, 192)
TEXTURES = slice(192, REGISTERS)

TEXTURE_COUNT = TEXTURES.stop - TEXTURES.start
HAZE_ROWS = 16  # thicknesses of haze, from clear to solid
ROOM = TEXTURES.start + 48  # the room's sixteen colours are the last texture colours

# These are brightnesses in per cent. No figures are published, so they are our own.
TIMES_OF_DAY = {"day": 100, "dawn": 70, "dusk": 55, "night": 30}

_HAZE = ROOM + 7  # haze has the room's silver
_LAMPS = ROOM + 14  # the room's yellow and white, which may be kept lit at night


class RangeSet(IntEnum):
    """A RangeSet says which routine last set `color_range`, which decides what the next frame toggle does."""

    NO_ACTION = 0
    BY_PALETTE = 1
    BY_NIGHT_COLOR_RANGE = 2


def _ramp(start: tuple[int, int, int], end: tuple[int, int, int], count: int) -> Pixels:
    """This function returns colours that go evenly from one red, green and blue to another."""
    return np.linspace(start, end, count).round().astype(np.uint8)


WHITE_CLOUD_COLORS = _ramp((85, 140, 255), (255, 255, 255), 16)
OVERCAST_CLOUD_COLORS = _ramp((85, 140, 255), (140, 140, 150), 16)


def default_palette() -> Pixels:
    """This function returns our own 256 colours.

    Its texture colours are the EGA colours four times over: under three thicknesses of haze, and then clear.
    """
    palette = np.empty((REGISTERS, 3), np.uint8)
    colour_cube = np.indices((5, 5, 4)).reshape(3, -1).T * (255 / 4, 255 / 4, 255 / 3)
    greys = _ramp((8, 8, 8), (248, 248, 248), 16)
    palette[BASE] = np.concatenate([colour_cube, greys])
    palette[FIXED] = EGA[[0, 15, 4, 12, 2, 10, 1, 9, 6, 14, 3, 11]]
    palette[PANEL] = np.concatenate([EGA, EGA // 2])
    palette[SKY] = _ramp((20, 60, 200), (190, 220, 255), 16)
    palette[GROUND] = _ramp((20, 70, 20), (190, 170, 110), 16)
    palette[TEXTURES] = np.concatenate([EGA * (1 - haze) + EGA[7] * haze for haze in (0.75, 0.5, 0.25, 0)]).round()
    return palette


def make_haze_table(palette: Pixels) -> Pixels:
    """This function makes a haze table, whose rows map each colour to the nearest one under more and more haze.

    Only texture colours are chosen, because those follow the time of day. A lamp's colour is never chosen, because it
    may not.
    """
    colours = palette.astype(np.float32)
    targets = np.arange(TEXTURES.start, _LAMPS)
    thickness = np.linspace(0, 1, HAZE_ROWS, dtype=np.float32)[:, None, None]
    wanted = colours * (1 - thickness) + colours[_HAZE] * thickness
    errors = np.square(wanted[:, :, None] - colours[targets]).sum(axis=3)
    table = np.where(
        np.square(wanted - colours).sum(axis=2) <= errors.min(axis=2), range(REGISTERS), targets[errors.argmin(2)]
    )
    table[-1] = _HAZE
    return table.astype(np.uint8)


class PaletteSystem:
    """A PaletteSystem holds the three buffers, each 256 rows of red, green and blue. The display shows `registers`."""

    def __init__(self) -> None:
        presets = default_palette()
        self.vgb_palette: Pixels = np.zeros((REGISTERS, 3), np.uint8)  # as loaded
        for section in (FIXED, SKY, GROUND):
            self.vgb_palette[section] = presets[section]
        self.vgb_colors: Pixels = np.zeros((REGISTERS, 3), np.uint8)  # the master buffer
        self.registers: Pixels = np.zeros((REGISTERS, 3), np.uint8)
        self.haze_table: Pixels | None = None  # only a haze driver has one
        self.palette_name = ""
        self.file_number = 0  # where the texture palette came from
        self.color_range = 0
        self.color_range_set = RangeSet.NO_ACTION
        self.update_color_flag = 0
        self.brightness = TIMES_OF_DAY["day"]

    def init_palette(self, base: Pixels, splash: Pixels, haze_table: Pixels | None = None) -> None:
        """INIT_PALETTE loads the low 116 colours, the splash screen's palette and, for a haze driver, its table."""
        self.vgb_palette[BASE] = base[BASE]
        self.full_palette(splash)
        self.haze_table = haze_table

    def full_palette(self, splash: Pixels) -> None:
        """U2D_FULL_PALETTE loads the splash screen's colours into the master buffer and the registers at once.

        It is the only way to set the registers without waiting for the frame toggle.
        """
        self.vgb_colors[:] = splash
        self.registers[:] = self.vgb_colors

    def panel_palette(self, colours: Pixels) -> None:
        """U2D_PNL_PALETTE loads entries 128 to 159 of a panel's palette. They show after the next TIME_CHANGE."""
        self.vgb_palette[PANEL] = colours[PANEL]

    def sky_haze(self, cloud: Literal["white", "overcast"]) -> None:
        """This method puts a set of sky-hazing colours in the sky section. They show after the next TIME_CHANGE."""
        self.vgb_palette[SKY] = {"white": WHITE_CLOUD_COLORS, "overcast": OVERCAST_CLOUD_COLORS}[cloud]

    def palette(self, name: str, load: Callable[[str], tuple[Pixels, Pixels]], file_number: int = 0) -> None:
        """PALETTE loads the texture colours and the haze table of a name, unless they are loaded already.

        `load` is given the name, and returns the contents of its `.pal` and `.haz` files.
        """
        self.color_range = TEXTURE_COUNT
        if name == self.palette_name:
            return
        colours, haze_table = load(name)
        self.palette_name = name
        self.file_number = file_number
        self.vgb_palette[TEXTURES] = colours[TEXTURES]
        self.time_change()
        self.color_range_set = RangeSet.BY_PALETTE
        if self.haze_table is not None:
            self.haze_table = haze_table

    def night_color_range(self, count: int) -> None:
        """NIGHT_COLOR_RANGE makes only the first `count` texture colours follow the time of day."""
        if not 0 <= count <= TEXTURE_COUNT:
            raise Sci0Error(f"the night colour range is 0 to {TEXTURE_COUNT}, not {count}")
        self.color_range = count
        if self.color_range_set == RangeSet.BY_PALETTE:
            self.color_range_set = RangeSet.BY_NIGHT_COLOR_RANGE
        if self.update_color_flag:
            self._copy_set_aside()

    def time_change(self, brightness: int | None = None) -> None:
        """TIME_CHANGE rebuilds the master buffer, and dims the texture colours below `color_range`."""
        if brightness is not None:
            self.brightness = checked_brightness(brightness)
        dimmed = slice(TEXTURES.start, TEXTURES.start + self.color_range)
        self.vgb_colors[:] = self.vgb_palette
        self.vgb_colors[dimmed] = self.vgb_palette[dimmed].astype(np.uint16) * self.brightness // 100
        self.update_color_flag = 1

    def frame_toggle(self) -> None:
        """UPDATE_COLORS sends the master buffer to the registers, if anything has asked for that."""
        if not self.update_color_flag:
            return
        self.update_color_flag = 0
        if self.color_range_set == RangeSet.BY_NIGHT_COLOR_RANGE:
            self._copy_set_aside()
        self.color_range_set = RangeSet.NO_ACTION
        self.registers[:] = self.vgb_colors

    def _copy_set_aside(self) -> None:
        """This method puts the texture colours from `color_range` on back to their full brightness."""
        start = TEXTURES.start + self.color_range
        self.vgb_colors[start:] = self.vgb_palette[start:]


def checked_brightness(level: int) -> int:
    """This function returns a brightness in per cent, or refuses one that is out of range."""
    if not 0 <= level <= 100:
        raise Sci0Error(f"a time of day is dawn, day, dusk, night or a level from 0 to 100, not {level}")
    return level
