"""This module scales a picture into a part of the window."""

from typing import cast

import numpy as np
import pygame

from sci0.arrays import Ints, Pixels
from sci0.formats.images import Frame
from sci0.host.app import Size, WindowOptions
from sci0.host.repaint import Placement, WindowPixels, repaint

_TALL_PIXELS = 1.2  # A pixel is so much taller than it is wide when 320 by 200 fills a 4:3 monitor.
SHARE_OF_WIDTH = 0.99  # A new window leaves room on the desktop for its frame.
SHARE_OF_HEIGHT = 0.9  # It also leaves room for its title and the task bar.
_WINDOW_PIXEL_BYTES = 4  # Nearly every window has so many for a pixel, and `repaint` needs that.
_NO_PALETTE: Pixels = np.zeros((0, 3), np.uint8)


def shown_height(picture: Size, aspect: bool) -> float:
    return picture[1] * _TALL_PIXELS if aspect else picture[1]


def fit(picture: Size, window: Size, aspect: bool) -> pygame.Rect:
    """This function centres the largest whole multiple of a picture in a window. If none fits, the picture shrinks."""
    width = picture[0]
    height = shown_height(picture, aspect)
    scale = min(window[0] / width, window[1] / height)
    if scale >= 1:
        scale = int(scale)
    rect = pygame.Rect(0, 0, max(round(width * scale), 1), max(round(height * scale), 1))
    rect.center = (window[0] // 2, window[1] // 2)
    return rect


def size_for(picture: Size, desktop: Size, options: WindowOptions, margins: Size = (0, 0)) -> Size:
    """This function returns the size of a new window that holds a picture, with `margins` more for an app's widgets."""
    if options.scale:
        space = (picture[0] * options.scale, round(shown_height(picture, options.aspect) * options.scale))
    else:
        space = (
            _space_for(picture[0], desktop[0], SHARE_OF_WIDTH, margins[0]),
            _space_for(picture[1], desktop[1], SHARE_OF_HEIGHT, margins[1]),
        )
    width, height = fit(picture, space, options.aspect).size
    return width + margins[0], height + margins[1]


def _space_for(picture: int, desktop: int, share: float, margin: int) -> int:
    """This function returns how many pixels of the desktop's width or height a new window may give to its picture.

    The window takes more than its usual `share` of the desktop only to save the picture from shrinking.
    """
    return round(max(share * desktop - margin, min(desktop - margin, picture)))


def surface_of(picture: Frame | Pixels) -> pygame.Surface:
    """This function converts a frame, or rows of red, green and blue, to a surface in the screen's own format."""
    if not isinstance(picture, Frame):
        return pygame.image.frombuffer(picture.tobytes(), picture.shape[1::-1], "RGB").convert()
    surface = pygame.image.frombuffer(picture.pixels.tobytes(), picture.pixels.shape[::-1], "P")
    surface.set_palette(picture.palette.tolist())
    return surface.convert()


def pixels_of(surface: pygame.Surface) -> Pixels:
    """This function converts a surface to rows of red, green and blue."""
    return np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8).reshape(surface.height, surface.width, 3)


class Viewport:
    """A viewport shows pictures of one `size` in the part of the window that `rect` gives."""

    def __init__(self, size: Size, rect: pygame.Rect) -> None:
        self.size = size
        self.rect = rect
        width, height = size
        self._rows = _edges(rect.top, rect.height, height)
        self._columns = _edges(rect.left, rect.width, width)
        self._shown = np.zeros((height, width), np.uint8)  # These are the pixels of the last frame.
        self._palette = _NO_PALETTE  # This is its palette, if that frame is still on view.
        self._colours = np.zeros(0, np.uint32)  # This is the palette in the window's format.

    @classmethod
    def within(cls, area: pygame.Rect, size: Size, aspect: bool) -> "Viewport":
        """This method makes the largest viewport that fits in an area."""
        return cls(size, fit(size, area.size, aspect).move(area.topleft))

    def to_picture(self, position: tuple[int, int]) -> tuple[int, int]:
        x, y = position
        width, height = self.size
        return (x - self.rect.left) * width // self.rect.width, (y - self.rect.top) * height // self.rect.height

    def to_window(self, x: int, y: int) -> tuple[int, int]:
        width, height = self.size
        return self.rect.left + x * self.rect.width // width, self.rect.top + y * self.rect.height // height

    def draw(self, screen: pygame.Surface, picture: Frame | Pixels) -> list[pygame.Rect]:
        """This method draws a picture and returns where.

        Of a frame, it draws only what differs from the last one. Where `repaint` cannot do that, as in a window that is
        too small, it draws a changed frame whole.
        """
        is_enlarged = self.rect.width >= self.size[0] and self.rect.height >= self.size[1]
        has_usual_format = screen.get_pitch() == _WINDOW_PIXEL_BYTES * screen.width
        if not isinstance(picture, Frame):
            self._palette = _NO_PALETTE
        elif is_enlarged and has_usual_format and screen.get_rect().contains(self.rect):
            return self._repaint(screen, picture)
        elif np.array_equal(picture.palette, self._palette) and np.array_equal(picture.pixels, self._shown):
            return []
        else:
            self._shown[:] = picture.pixels
            self._palette = picture.palette
        scale = pygame.transform.scale if is_enlarged else pygame.transform.smoothscale
        return [screen.blit(scale(surface_of(picture), self.rect.size), self.rect)]

    def _repaint(self, screen: pygame.Surface, frame: Frame) -> list[pygame.Rect]:
        """This method paints the pixels that differ from the last frame's, or all of them if the palette differs."""
        palette = frame.palette
        has_new_colours = palette is not self._palette and not np.array_equal(palette, self._palette)
        if has_new_colours:
            self._colours = pygame.surfarray.map_array(screen, palette).astype(np.uint32)
        self._palette = palette
        placement = Placement(self._rows, self._columns, screen.width)
        pixels = np.ascontiguousarray(frame.pixels)
        window = cast(WindowPixels, screen.get_view("1"))  # A compiled loop takes any buffer for an array.
        rect = pygame.Rect(repaint.compiled(pixels, self._shown, has_new_colours, self._colours, placement, window))
        return [rect] if rect else []


def _edges(start: int, length: int, count: int) -> Ints:
    """This function spreads `count` pixels over a length of the window. It returns each one's start, and then the end.

    A pixel of the window shows whichever lies under its centre, as when pygame scales a picture.
    """
    edges: Ints = start + np.ceil(np.arange(count + 1) * length / count - 0.5).astype(np.int32)
    return edges
