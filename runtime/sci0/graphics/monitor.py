"""The monitor turns the screen's sixteen colours into the frame that the player sees.

It adds what is not in the planes: lighting, haze, the splash screen, shaking and the mouse cursor.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.formats.cursor import SIZE, Cursor
from sci0.formats.images import Frame
from sci0.graphics.bands import Bands
from sci0.graphics.lighting import (
    HAZE_ROWS,
    PANEL,
    REGISTERS,
    ROOM,
    PaletteSystem,
    checked_brightness,
    default_palette,
    make_haze_table,
)
from sci0.graphics.planes import BLACK, CHROME, COLOURS, EGA, PICTURE_TOP, PRIORITY, VISUAL, WHITE, Point

REGISTER_CELL = 3  # pixels on each side of a register's square, in the chart of all 256
_CLEAR = 255  # stands for a cursor's transparent pixels


class Monitor:
    """A monitor turns the screen into the frame that is shown.

    It shows exact EGA colours until something first uses its `colours`, which turns lighting on.
    """

    def __init__(self) -> None:
        self.lit = False  # whether lighting is in use
        self.changes = 0  # how often anything here has altered the frame
        self.splash_until = -1  # the splash screen goes once the screen has changed more often than this
        self.registers_at: Point | None = None  # where a chart of the registers is shown
        self._haze = 0
        self._splash: Pixels | None = None
        self.fading = False
        self._fade: Iterator[int] = iter(())  # the levels still to come

    @cached_property
    def colours(self) -> PaletteSystem:
        """This is the palette system. It is made on first use, with our own palette."""
        ours = default_palette()
        haze_table = make_haze_table(ours)
        system = PaletteSystem()
        system.init_palette(ours, ours, haze_table)
        system.panel_palette(ours)
        system.palette("<bundled>", lambda _: (ours, haze_table))
        self.lit = True
        return system

    def refresh(self, brightness: int | None = None) -> None:
        """This method lets a change of colours reach the display with the next frame, and ends any splash screen."""
        self._splash = None
        self.colours.time_change(brightness)
        self.changes += 1

    def fade(self, level: int, ticks: int) -> None:
        """This method starts an even change to a brightness, over so many ticks."""
        start = self.colours.brightness
        end = checked_brightness(level)
        self.fading = True
        self._fade = (round(start + (end - start) * tick / ticks) for tick in range(1, ticks + 1))
        self.refresh(start if ticks > 0 else end)

    def set_haze(self, level: int) -> None:
        if not 0 <= level < HAZE_ROWS:
            raise Sci0Error(f"haze is 0 to {HAZE_ROWS - 1}, not {level}")
        self._haze = level
        self.refresh()

    def show_splash(self, image: Pixels, palette: Pixels) -> None:
        self.colours.full_palette(palette)
        self._splash = image
        self._fade = iter(())
        self.changes += 1

    def end_splash(self) -> None:
        if self._splash is not None:
            self.refresh()

    def tick(self) -> None:
        """This method takes a fade one step further."""
        level = next(self._fade, None)
        self.fading = level is not None
        if level is not None and level != self.colours.brightness:
            self.refresh(level)

    def frame(self, screen: Pixels, bands: Bands, shake: tuple[int, int] = (0, 0)) -> Frame:
        """This method returns the frame for a screen, moved right and down by `shake`."""
        if not self.lit:
            pixels = screen[VISUAL].copy()
            palette = EGA
        else:
            self.colours.frame_toggle()
            pixels = self._registers_of(screen, bands) if self._splash is None else self._splash.copy()
            palette = self.colours.registers.copy()
        if shake != (0, 0):
            dx, dy = shake
            height, width = pixels.shape
            pixels = np.pad(pixels, ((dy, 0), (dx, 0)), constant_values=self._index(BLACK))[:height, :width]
        return Frame(pixels, palette)

    def _registers_of(self, screen: Pixels, bands: Bands) -> Pixels:
        """This method returns each pixel's register. Lighting and haze apply to the room, and not to windows."""
        assert self.colours.haze_table is not None
        nearest = COLOURS - 1  # priority; 0 is the farthest, and gets all of the haze
        haze_rows = (self._haze * (nearest - np.arange(COLOURS)) + nearest // 2) // nearest
        room = self.colours.haze_table[haze_rows, ROOM:] if self._haze else np.tile(np.arange(ROOM, REGISTERS), COLOURS)
        windows = np.tile(np.arange(COLOURS) + PANEL.start, COLOURS)
        # The index into this table has one bit for a window, then four for the depth and four for the colour.
        table = np.concatenate([room.ravel(), windows]).astype(np.uint8)
        # Artists leave the ground at priority 0, so there the row's own band stands for the distance.
        ground = np.array([bands.priority(y - PICTURE_TOP) for y in range(len(screen[PRIORITY]))], np.uint8)
        depth = np.where(screen[PRIORITY], screen[PRIORITY], ground[:, None])
        pixels: Pixels = table.take((screen[CHROME] & 1).astype(np.uint16) << 8 | depth << 4 | screen[VISUAL])
        if self.registers_at:
            x, y = self.registers_at
            grid = np.arange(REGISTERS, dtype=np.uint8).reshape(-1, COLOURS)
            grid = grid.repeat(REGISTER_CELL, 0).repeat(REGISTER_CELL, 1)
            place = pixels[y : y + len(grid), x : x + len(grid)]
            place[:] = grid[: place.shape[0], : place.shape[1]]
        return pixels

    def _index(self, colour: int) -> int:
        """This method returns the index in a frame's palette of an EGA colour that lighting leaves alone."""
        return PANEL.start + colour if self.lit else colour

    def draw_cursor(self, frame: Frame, cursor: Cursor, x: int, y: int) -> None:
        """This method draws the mouse cursor into a frame, with its hot spot at a point of the screen."""
        shift = SIZE // 2 if cursor.centred else 0
        pixels = _cursor_pixels(cursor, self._index(BLACK), self._index(WHITE))
        place = frame.pixels[max(y - shift, 0) : max(y - shift + SIZE, 0), max(x - shift, 0) : max(x - shift + SIZE, 0)]
        pixels = pixels[max(shift - y, 0) :, max(shift - x, 0) :][: place.shape[0], : place.shape[1]]
        np.copyto(place, pixels, where=pixels != _CLEAR)


@lru_cache(maxsize=4)
def _cursor_pixels(cursor: Cursor, black: int, white: int) -> Pixels:
    return np.select([cursor.white, cursor.transparent], [white, _CLEAR], black).astype(np.uint8)
