"""A picture, scaled into a part of the window."""

import numpy as np
import pygame

from sci0.arrays import Pixels
from sci0.formats.images import Frame
from sci0.graphics.planes import Box
from sci0.host.app import Size, WindowOptions

_TALL_PIXELS = 1.2  # 320 by 200 on a 4:3 monitor
_OF_THE_DESKTOP = 0.9


def fit(picture: Size, window: Size, aspect: bool) -> pygame.Rect:
    """The largest whole multiple of the picture that fits, centred; smaller only if none does."""
    width, height = picture[0], picture[1] * (_TALL_PIXELS if aspect else 1)
    scale = min(window[0] / width, window[1] / height)
    scale = int(scale) or scale
    rect = pygame.Rect(0, 0, max(round(width * scale), 1), max(round(height * scale), 1))
    rect.center = (window[0] // 2, window[1] // 2)
    return rect


def size_for(picture: Size, desktop: Size, options: WindowOptions, margins: Size = (0, 0)) -> Size:
    """Of a new window that holds the picture, and `margins` more."""
    if options.scale:
        space = [picture[0] * options.scale, picture[1] * options.scale * (_TALL_PIXELS if options.aspect else 1)]
    else:
        sides = zip(desktop, picture, margins, strict=True)
        space = [max(_OF_THE_DESKTOP * side - margin, min(side - margin, own)) for side, own, margin in sides]
    width, height = fit(picture, (round(space[0]), round(space[1])), options.aspect).size
    return width + margins[0], height + margins[1]


def surface_of(picture: Frame | Pixels) -> pygame.Surface:
    if not isinstance(picture, Frame):
        return pygame.image.frombuffer(picture.tobytes(), picture.shape[1::-1], "RGB").convert()
    surface = pygame.image.frombuffer(picture.pixels.tobytes(), picture.pixels.shape[::-1], "P")
    surface.set_palette(picture.palette.tolist())
    return surface.convert()


def pixels_of(surface: pygame.Surface) -> Pixels:
    return np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8).reshape(surface.height, surface.width, 3)


class Viewport:
    def __init__(self, size: Size, rect: pygame.Rect) -> None:
        self.size, self.rect = size, rect
        self._shown: Frame | None = None

    @classmethod
    def within(cls, area: pygame.Rect, size: Size, aspect: bool) -> "Viewport":
        return cls(size, fit(size, area.size, aspect).move(area.topleft))

    def to_picture(self, position: tuple[int, int]) -> tuple[int, int]:
        rect, (width, height) = self.rect, self.size
        return (position[0] - rect.left) * width // rect.width, (position[1] - rect.top) * height // rect.height

    def to_window(self, x: int, y: int) -> tuple[int, int]:
        rect, (width, height) = self.rect, self.size
        return rect.left + x * rect.width // width, rect.top + y * rect.height // height

    def draw(self, screen: pygame.Surface, picture: Frame | Pixels) -> list[pygame.Rect]:
        """Of a frame, only the part that differs from the last. Returns where that is."""
        before, self._shown = self._shown, picture if isinstance(picture, Frame) else None
        target, (width, height) = self.rect, self.size
        whole_pixels = target.width % width == target.height % height == 0
        if before and isinstance(picture, Frame) and before.palette.tobytes() == picture.palette.tobytes():
            if not (box := _changed(before.pixels, picture.pixels)):
                return []
            if whole_pixels:
                top, left, bottom, right = box
                picture = Frame(picture.pixels[top:bottom, left:right], picture.palette)
                size = (right - left) * target.width // width, (bottom - top) * target.height // height
                target = pygame.Rect(self.to_window(left, top), size)
        scale = pygame.transform.scale if self.rect.width >= width else pygame.transform.smoothscale
        return [screen.blit(scale(surface_of(picture), target.size), target)]


def _changed(before: Pixels, after: Pixels) -> Box | None:
    """A rectangle that holds every difference. Eight pixels are compared at a time."""
    rows, words = np.divmod(np.flatnonzero(before.view(np.int64) != after.view(np.int64)), before.shape[1] // 8)
    columns = (8 * words).tolist()
    return (int(rows[0]), min(columns), int(rows[-1]) + 1, max(columns) + 8) if columns else None
