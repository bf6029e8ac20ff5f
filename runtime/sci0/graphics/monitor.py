"""What lies between the screen's sixteen colours and the eye: lighting, haze, the splash screen and shaking."""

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
    ROOM,
    PaletteSystem,
    checked_brightness,
    default_palette,
    make_haze_table,
)
from sci0.graphics.planes import BLACK, CHROME, EGA, PICTURE_TOP, PRIORITY, VISUAL, WHITE

REGISTER_CELL = 3
_CLEAR = 255  # in a cursor


class Monitor:
    """Shows exact EGA until something first touches `colours`."""

    def __init__(self) -> None:
        self.lit = False
        self.changes = 0  # counts whatever alters the frame
        self.splash_until = -1  # the count of screen changes beyond which the splash screen goes
        self.registers_at: tuple[int, int] | None = None
        self._haze = 0
        self._splash: Pixels | None = None
        self.fading = False
        self._fade: Iterator[int] = iter(())  # the levels still to come

    @cached_property
    def colours(self) -> PaletteSystem:
        ours = default_palette()
        system, haze_table = PaletteSystem(), make_haze_table(ours)
        system.init_palette(ours, ours, haze_table)
        system.panel_palette(ours)
        system.palette("<bundled>", lambda _: (ours, haze_table))
        self.lit = True
        return system

    def refresh(self, brightness: int | None = None) -> None:
        """Let a change of colours reach the display at the next frame toggle."""
        self._splash = None
        self.colours.time_change(brightness)
        self.changes += 1

    def fade(self, level: int, ticks: int) -> None:
        start, end = self.colours.brightness, checked_brightness(level)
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
        self._splash, self._fade = image, iter(())
        self.changes += 1

    def end_splash(self) -> None:
        if self._splash is not None:
            self.refresh()

    def tick(self) -> None:
        level = next(self._fade, None)
        self.fading = level is not None
        if level is not None and level != self.colours.brightness:
            self.refresh(level)

    def frame(self, screen: Pixels, bands: Bands, shake: tuple[int, int] = (0, 0)) -> Frame:
        """Toggle the frame and return it."""
        if not self.lit:
            pixels, palette = screen[VISUAL].copy(), EGA
        else:
            self.colours.frame_toggle()
            pixels = self._registers_of(screen, bands) if self._splash is None else self._splash.copy()
            palette = self.colours.registers.copy()
        if shake != (0, 0):
            (dx, dy), (height, width) = shake, pixels.shape
            pixels = np.pad(pixels, ((dy, 0), (dx, 0)), constant_values=self._index(BLACK))[:height, :width]
        return Frame(pixels, palette)

    def _registers_of(self, screen: Pixels, bands: Bands) -> Pixels:
        assert self.colours.haze_table is not None
        rows = (self._haze * (15 - np.arange(16)) + 7) // 15  # band 0 is the farthest
        room = self.colours.haze_table[rows, ROOM:] if self._haze else np.tile(np.arange(ROOM, 256), 16)
        table = np.concatenate([room.ravel(), np.tile(np.arange(16) + PANEL.start, 16)]).astype(np.uint8)
        # Artists leave the ground at priority 0, so there the row's own band stands for the distance.
        ground = np.array([bands.priority(y - PICTURE_TOP) for y in range(len(screen[PRIORITY]))], np.uint8)
        depth = screen[PRIORITY] | (screen[PRIORITY] == 0) * ground[:, None]
        pixels: Pixels = table.take((screen[CHROME] & 1).astype(np.uint16) << 8 | depth << 4 | screen[VISUAL])
        if self.registers_at:
            x, y = self.registers_at
            grid = np.arange(256, dtype=np.uint8).reshape(16, 16).repeat(REGISTER_CELL, 0).repeat(REGISTER_CELL, 1)
            place = pixels[y : y + len(grid), x : x + len(grid)]
            place[:] = grid[: place.shape[0], : place.shape[1]]
        return pixels

    def _index(self, colour: int) -> int:
        return PANEL.start + colour if self.lit else colour

    def draw_cursor(self, frame: Frame, cursor: Cursor, x: int, y: int) -> None:
        shift = SIZE // 2 * cursor.centred
        pixels = _cursor_pixels(cursor, self._index(BLACK), self._index(WHITE))
        place = frame.pixels[max(y - shift, 0) : max(y - shift + SIZE, 0), max(x - shift, 0) : max(x - shift + SIZE, 0)]
        pixels = pixels[max(shift - y, 0) :, max(shift - x, 0) :][: place.shape[0], : place.shape[1]]
        np.copyto(place, pixels, where=pixels != _CLEAR)


@lru_cache(maxsize=4)
def _cursor_pixels(cursor: Cursor, black: int, white: int) -> Pixels:
    return np.select([cursor.white, cursor.transparent], [white, _CLEAR], black).astype(np.uint8)
