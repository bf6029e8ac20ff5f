"""This module describes the screen: its size, its planes, its sixteen colours, and rectangles on it."""

from typing import NamedTuple

import numpy as np

from sci0.arrays import Pixels

WIDTH = 320  # pixels
HEIGHT = 200  # rows of the whole screen
PICTURE_TOP = 10  # rows; the status line takes these
PICTURE_HEIGHT = HEIGHT - PICTURE_TOP

# Video memory has Sierra's three planes and one of ours, CHROME. That holds 1 at each pixel of a window or of the
# status line, so that lighting can leave those alone.
VISUAL, PRIORITY, CONTROL, CHROME = range(4)
PLANE_NAMES = ("visual", "priority", "control")
MEMORY_PLANES = 4

# A script names planes by adding up these bits.
VISUAL_BIT = 1
PRIORITY_BIT = 2
CONTROL_BIT = 4

# A picture draws with a colour pair: a byte with one colour in each half, which it dithers like a chessboard.
COLOURS = 16
BLACK = 0
GREY = 8
WHITE = 15
SOLID_WHITE = 0xFF  # the colour pair with white in both halves

# These are the red, green and blue of each colour.
EGA: Pixels = np.frombuffer(
    bytes.fromhex(
        "000000 0000aa 00aa00 00aaaa aa0000 aa00aa aa5500 aaaaaa "
        "555555 5555ff 55ff55 55ffff ff5555 ff55ff ffff55 ffffff"
    ),
    np.uint8,
).reshape(COLOURS, 3)
COLOUR_NAMES = (
    *("black", "navy", "green", "teal", "maroon", "purple", "brown", "silver"),
    *("grey", "blue", "lime", "cyan", "red", "fuchsia", "yellow", "white"),
)


def new_memory() -> Pixels:
    """This function returns video memory with every plane black."""
    return np.zeros((MEMORY_PLANES, HEIGHT, WIDTH), np.uint8)


def pair_name(pair: int) -> str:
    """This function names a colour pair, such as "red" or "navy/teal"."""
    high, low = divmod(pair, COLOURS)
    return COLOUR_NAMES[low] if high == low else f"{COLOUR_NAMES[high]}/{COLOUR_NAMES[low]}"


def colours_of(bits: int) -> list[int]:
    """This function lists the colours in a set that has one bit for each, as `OnControl` returns."""
    return [colour for colour in range(COLOURS) if bits >> colour & 1]


def control_name(colour: int) -> str:
    """This function returns SCI Companion's name for a control colour, such as ctlNAVY."""
    return f"ctl{COLOUR_NAMES[colour].upper()}"


Point = tuple[int, int]  # x and y


class Rect(NamedTuple):
    """A rectangle includes its top and left edges, and ends just before its bottom and right."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def moved(self, dx: int, dy: int) -> "Rect":
        return Rect(self.top + dy, self.left + dx, self.bottom + dy, self.right + dx)

    def inset(self, by: int) -> "Rect":
        return Rect(self.top + by, self.left + by, self.bottom - by, self.right - by)

    def sides(self) -> list["Rect"]:
        """This method returns the four strips, one pixel thick, that run along the inside of the edges."""
        top, left, bottom, right = self
        return [
            Rect(top, left, bottom, left + 1),
            Rect(top, right - 1, bottom, right),
            Rect(top, left, top + 1, right),
            Rect(bottom - 1, left, bottom, right),
        ]

    def contains(self, x: int, y: int) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def clamp(self, x: int, y: int) -> Point:
        """This method returns the point inside the rectangle that is nearest to x, y."""
        return min(max(x, self.left), self.right - 1), min(max(y, self.top), self.bottom - 1)


Box = tuple[int, int, int, int]  # a Rect, or on hot paths a plain tuple, which is quicker to make
PICTURE_RECT = Rect(0, 0, PICTURE_HEIGHT, WIDTH)
SCREEN_RECT = Rect(0, 0, HEIGHT, WIDTH)
