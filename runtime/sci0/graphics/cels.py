"""The compiled loops that stamp cels and read which colours lie in a rectangle."""

from sci0.arrays import Pixels
from sci0.graphics.planes import CHROME, HEIGHT, PRIORITY, VISUAL, WIDTH
from sci0.jit import Loop


@Loop
def stamp(
    planes: Pixels,
    pixels: Pixels,
    transparent: int,
    top: int,
    left: int,
    priority: int,
    clip: tuple[int, int, int, int],
    chrome: int,
) -> None:
    """Draw a cel on flat planes, in screen coordinates.

    A priority of 0 to 15 is tested against the priority plane and written to it; any other leaves that plane alone.
    Columns past the screen's right edge that `clip` lets through land on the next row.
    """
    first, last = max(left, clip[1], 0), min(left + pixels.shape[1], clip[3])
    for y in range(max(top, clip[0], 0), min(top + pixels.shape[0], clip[2], HEIGHT)):
        for x in range(first, min(last, (HEIGHT - y) * WIDTH)):
            colour, at = pixels[y - top, x - left], y * WIDTH + x
            if colour == transparent:
                continue
            if 0 <= priority < 16:
                if priority < planes[PRIORITY, at]:
                    continue
                planes[PRIORITY, at] = priority
            planes[VISUAL, at] = colour
            planes[CHROME, at] = chrome


@Loop
def colours_in(planes: Pixels, plane: int, top: int, left: int, bottom: int, right: int) -> int:
    """A bit for each colour within a rectangle of the screen."""
    found = 0
    for y in range(top, bottom):
        for x in range(left, right):
            found |= 1 << planes[plane, y * WIDTH + x]
    return found
