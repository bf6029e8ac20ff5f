"""The screen's geometry and colours, and rectangles on it."""

from typing import NamedTuple

import numpy as np

from sci0.arrays import Pixels

WIDTH, HEIGHT = 320, 200
PICTURE_TOP = 10  # the status line lies above
PICTURE_HEIGHT = HEIGHT - PICTURE_TOP

# Memory is Sierra's three planes and one of ours, CHROME, which marks the pixels of windows and the status line
# with its lowest bit, so that lighting can spare them. The room tester has a use for the other bits.
VISUAL, PRIORITY, CONTROL, CHROME = range(4)
PLANE_NAMES = ("visual", "priority", "control")
VISUAL_BIT, PRIORITY_BIT, CONTROL_BIT = 1, 2, 4
BLACK, GREY, WHITE = 0, 8, 15
SOLID_WHITE = 0xFF  # the colour pair with white in both halves

EGA: Pixels = np.frombuffer(
    bytes.fromhex(
        "000000 0000aa 00aa00 00aaaa aa0000 aa00aa aa5500 aaaaaa "
        "555555 5555ff 55ff55 55ffff ff5555 ff55ff ffff55 ffffff"
    ),
    np.uint8,
).reshape(16, 3)
COLOUR_NAMES = (
    *("black", "navy", "green", "teal", "maroon", "purple", "brown", "silver"),
    *("grey", "blue", "lime", "cyan", "red", "fuchsia", "yellow", "white"),
)


def new_memory() -> Pixels:
    return np.zeros((4, HEIGHT, WIDTH), np.uint8)


def pair_name(pair: int) -> str:
    high, low = divmod(pair, 16)
    return COLOUR_NAMES[low] if high == low else f"{COLOUR_NAMES[high]}/{COLOUR_NAMES[low]}"


def colours_of(bits: int) -> list[int]:
    """Those that a mask has a bit for."""
    return [colour for colour in range(len(COLOUR_NAMES)) if bits >> colour & 1]


def control_name(colour: int) -> str:
    """As SCI Companion has it."""
    return f"ctl{COLOUR_NAMES[colour].upper()}"


Point = tuple[int, int]  # x and y


class Rect(NamedTuple):
    """Bottom and right lie just outside."""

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
        """The four strips, a pixel thick, that run along the inside."""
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
        """The nearest point inside."""
        return min(max(x, self.left), self.right - 1), min(max(y, self.top), self.bottom - 1)


Box = tuple[int, int, int, int]  # a Rect, or on hot paths a plain tuple, which is quicker to make
PICTURE_RECT, SCREEN_RECT = Rect(0, 0, PICTURE_HEIGHT, WIDTH), Rect(0, 0, HEIGHT, WIDTH)
