"""DrawPic's styles: the order in which a new picture reaches the screen (probe/transitions)."""

from collections.abc import Callable, Iterator
from functools import cache

from sci0.graphics.planes import PICTURE_HEIGHT, PICTURE_RECT, WIDTH, Rect

Steps = list[list[Rect]]  # the rectangles of each tick

BLACKOUT = 9  # added to a style, the screen first closes to black
AT_ONCE = 100  # as is any other number that names no style


def _columns(lefts: range) -> list[Rect]:
    return [Rect(0, left, PICTURE_HEIGHT, left + 8) for left in lefts]


def _rows(tops: range) -> list[Rect]:
    return [Rect(top, 0, top + 5, WIDTH) for top in tops]


def _in_twos(first: list[Rect], second: list[Rect]) -> Steps:
    return [list(pair) for pair in zip(first, second, strict=True)]


def _wipe(strips: list[Rect]) -> Steps:
    return _in_twos(strips[::2], strips[1::2])


def _iris(rings: range) -> Steps:
    steps = []
    for ring in rings:
        top, left, bottom, right = 95 - 5 * ring, 160 - 8 * ring, 95 + 5 * ring, 160 + 8 * ring
        steps.append(
            [
                Rect(top, left, top + 5, right),
                Rect(top + 5, left, bottom - 5, left + 8),
                Rect(bottom - 5, left, bottom, right),
                Rect(top + 5, right - 8, bottom - 5, right),
            ]
        )
    return steps


def _dissolve() -> Steps:
    """Blocks of 8 by 8 in the order of a ten-bit shift register, which never reaches block 0."""
    order, state = [], 0x40
    for _ in range(1024):
        state = state >> 1 ^ 0x240 if state & 1 else state >> 1
        order.append(state)
    blocks = [Rect(0, 0, 8, 8).moved(block % 40 * 8, block // 40 * 8) for block in [*order, 0]]
    return [blocks[start : start + 32] for start in range(0, len(blocks), 32)]


_OPENINGS: list[Callable[[], Steps]] = [
    lambda: _in_twos(_columns(range(152, -8, -8)), _columns(range(160, 320, 8))),
    lambda: _in_twos(_rows(range(90, -10, -5)), _rows(range(95, 195, 5))),
    lambda: _wipe(_columns(range(312, -8, -8))),
    lambda: _wipe(_columns(range(0, 320, 8))),
    lambda: _wipe(_rows(range(185, -5, -5))),
    lambda: _wipe(_rows(range(0, 190, 5))),
    lambda: _iris(range(20, 0, -1)),
    lambda: _iris(range(1, 21)),
    _dissolve,
]
_CLOSINGS: list[Callable[[], Steps]] = [
    lambda: _in_twos(_columns(range(0, 160, 8)), _columns(range(312, 152, -8))),
    lambda: _in_twos(_rows(range(0, 100, 5)), _rows(range(185, 85, -5))),
    *(_OPENINGS[style] for style in (3, 2, 5, 4, 7, 6, 8)),
]


@cache
def _steps(style: int) -> tuple[Steps, Steps]:
    if not 0 <= style < 2 * BLACKOUT:
        return [], [[PICTURE_RECT]]
    return _CLOSINGS[style - BLACKOUT]() if style >= BLACKOUT else [], _OPENINGS[style % BLACKOUT]()


def transition(style: int) -> Iterator[tuple[bool, list[Rect]]]:
    """For each tick, whether its rectangles turn black or show the picture, and the rectangles."""
    closing, opening = _steps(style)
    yield from ((True, rects) for rects in closing)
    yield from ((False, rects) for rects in opening)
