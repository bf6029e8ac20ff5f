"""This module scales a picture into a part of the window."""

import numpy as np
import pygame

from sci0.arrays import Pixels
from sci0.formats.images import Frame
from sci0.graphics.planes import Box
from sci0.host.app import Size, WindowOptions

_TALL_PIXELS = 1.2  # A pixel is so much taller than it is wide when 320 by 200 fills a 4:3 monitor.
SHARE_OF_WIDTH = 0.99  # A new window leaves room on the desktop for its frame.
SHARE_OF_HEIGHT = 0.9  # It also leaves room for its title and the task bar.
_PIXELS_COMPARED_AT_ONCE = 8  # So many fit in a 64-bit integer.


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
        self._last_frame: Frame | None = None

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
        """This method draws a picture and returns where. Of a frame, it draws only what differs from the last one."""
        last_frame = self._last_frame
        self._last_frame = picture if isinstance(picture, Frame) else None
        width, height = self.size
        target = self.rect
        if last_frame and isinstance(picture, Frame) and last_frame.palette.tobytes() == picture.palette.tobytes():
            box = _box_of_differences(last_frame.pixels, picture.pixels)
            if box is None:
                return []
            if target.width % width == target.height % height == 0:  # At other scales a part would not line up.
                top, left, bottom, right = box
                picture = Frame(picture.pixels[top:bottom, left:right], picture.palette)
                size = (right - left) * target.width // width, (bottom - top) * target.height // height
                target = pygame.Rect(self.to_window(left, top), size)
        scale = pygame.transform.scale if self.rect.width >= width else pygame.transform.smoothscale
        return [screen.blit(scale(surface_of(picture), target.size), target)]


def _box_of_differences(before: Pixels, after: Pixels) -> Box | None:
    """This function returns a box around every pixel that differs, or None if none does."""
    differing = np.flatnonzero(before.view(np.int64) != after.view(np.int64))
    rows, groups = np.divmod(differing, before.shape[1] // _PIXELS_COMPARED_AT_ONCE)
    columns = (_PIXELS_COMPARED_AT_ONCE * groups).tolist()
    if not columns:
        return None
    return int(rows[0]), min(columns), int(rows[-1]) + 1, max(columns) + _PIXELS_COMPARED_AT_ONCE
