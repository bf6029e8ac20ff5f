"""DrawPic's styles are the orders in which a new picture reaches the screen (probe/transitions)."""

from collections.abc import Callable, Iterator
from functools import cache

from sci0.graphics.planes import PICTURE_HEIGHT, PICTURE_RECT, WIDTH, Rect

Frames = list[list[Rect]]  # the rectangles of each frame

BLACKOUT = 9  # with this added to a style, the screen first closes to black
AT_ONCE = 100  # any other number that names no style does the same

_COLUMN_WIDTH = 8  # pixels
_ROW_HEIGHT = 5
_IRIS_RINGS = 20

_BLOCK = 8  # the width and the height of the blocks of a dissolve, in pixels
_BLOCKS_A_FRAME = 32
_SHIFT_START = 0x40  # the order of those blocks comes from a ten-bit shift register
_SHIFT_TAPS = 0x240
_SHIFT_STEPS = 1024


def _columns(first: int, last: int) -> list[Rect]:
    """This function returns the strips whose left edges run from `first` to `last`, in either direction."""
    step = _COLUMN_WIDTH if first < last else -_COLUMN_WIDTH
    return [Rect(0, left, PICTURE_HEIGHT, left + _COLUMN_WIDTH) for left in range(first, last + step, step)]


def _rows(first: int, last: int) -> list[Rect]:
    """This function returns the strips whose top edges run from `first` to `last`, in either direction."""
    step = _ROW_HEIGHT if first < last else -_ROW_HEIGHT
    return [Rect(top, 0, top + _ROW_HEIGHT, WIDTH) for top in range(first, last + step, step)]


def _in_pairs(first: list[Rect], second: list[Rect]) -> Frames:
    return [list(pair) for pair in zip(first, second, strict=True)]


def _wipe(strips: list[Rect]) -> Frames:
    return _in_pairs(strips[::2], strips[1::2])


def _iris_ring(size: int) -> list[Rect]:
    """This function returns the four sides of a ring that lies `size` strips from the picture's centre."""
    top = PICTURE_HEIGHT // 2 - _ROW_HEIGHT * size
    left = WIDTH // 2 - _COLUMN_WIDTH * size
    bottom = PICTURE_HEIGHT - top
    right = WIDTH - left
    return [
        Rect(top, left, top + _ROW_HEIGHT, right),
        Rect(top + _ROW_HEIGHT, left, bottom - _ROW_HEIGHT, left + _COLUMN_WIDTH),
        Rect(bottom - _ROW_HEIGHT, left, bottom, right),
        Rect(top + _ROW_HEIGHT, right - _COLUMN_WIDTH, bottom - _ROW_HEIGHT, right),
    ]


def _dissolve() -> Frames:
    order = []
    register = _SHIFT_START
    for _ in range(_SHIFT_STEPS):
        register = register >> 1 ^ _SHIFT_TAPS if register & 1 else register >> 1
        order.append(register)
    order.append(0)  # the register never reaches this block
    places = (divmod(number, WIDTH // _BLOCK) for number in order)
    blocks = [Rect(0, 0, _BLOCK, _BLOCK).moved(column * _BLOCK, row * _BLOCK) for row, column in places]
    return [blocks[start : start + _BLOCKS_A_FRAME] for start in range(0, len(blocks), _BLOCKS_A_FRAME)]


# How each style shows the new picture.
_OPENINGS: list[Callable[[], Frames]] = [
    lambda: _in_pairs(_columns(152, 0), _columns(160, 312)),  # from the centre to the sides
    lambda: _in_pairs(_rows(90, -5), _rows(95, 190)),  # from the centre to the top and the bottom
    lambda: _wipe(_columns(312, 0)),  # from the right
    lambda: _wipe(_columns(0, 312)),  # from the left
    lambda: _wipe(_rows(185, 0)),  # from the bottom
    lambda: _wipe(_rows(0, 185)),  # from the top
    lambda: [_iris_ring(size) for size in range(_IRIS_RINGS, 0, -1)],  # from the edges inward
    lambda: [_iris_ring(size) for size in range(1, _IRIS_RINGS + 1)],  # from the centre outward
    _dissolve,
]
# How each style turns the old picture black, which is the opposite of how it opens.
_CLOSINGS: list[Callable[[], Frames]] = [
    lambda: _in_pairs(_columns(0, 152), _columns(312, 160)),
    lambda: _in_pairs(_rows(0, 95), _rows(185, 90)),
    *(_OPENINGS[style] for style in (3, 2, 5, 4, 7, 6, 8)),
]


@cache
def _closing_and_opening(style: int) -> tuple[Frames, Frames]:
    if not 0 <= style < 2 * BLACKOUT:
        return [], [[PICTURE_RECT]]
    closing = _CLOSINGS[style - BLACKOUT]() if style >= BLACKOUT else []
    return closing, _OPENINGS[style % BLACKOUT]()


def transition(style: int) -> Iterator[tuple[bool, list[Rect]]]:
    """This function yields a pair for each frame: whether the frame turns the screen black, and its rectangles."""
    closing, opening = _closing_and_opening(style)
    yield from ((True, rects) for rects in closing)
    yield from ((False, rects) for rects in opening)
