"""The pens: round or square, solid or sprayed."""

import numpy as np

from sci0.formats.pic_grammar import PEN_SIZE, PEN_SPRAY, PEN_SQUARE
from sci0.graphics.pixels import Paints, paint_dot
from sci0.graphics.planes import HEIGHT, PICTURE_TOP, WIDTH
from sci0.jit import helper

_NOISE_TAPS = 0xB8  # of the shift register that sprays

# For each size of round brush, the width of each row.
_ROUND_ROWS = (
    (1,),
    (1, 3, 1),
    (3, 5, 5, 5, 3),
    (3, 5, 7, 7, 7, 5, 3),
    (3, 7, 9, 9, 9, 9, 9, 7, 3),
    (3, 7, 9, 9, 11, 11, 11, 9, 9, 7, 5),
    (5, 9, 11, 11, 13, 13, 13, 13, 13, 11, 11, 9, 5),
    (5, 9, 11, 13, 13, 15, 15, 15, 15, 15, 13, 13, 11, 9, 5),
)
_SQUARE_ROWS = tuple((len(rows) + 1,) * len(rows) for rows in _ROUND_ROWS)  # one pixel too wide
_SIZES = len(_ROUND_ROWS)

# The x and y of each shape's dots, in the order that they are painted.
_SHAPES = [
    [(max(len(rows) - width, 0) // 2 + x, y) for y, width in enumerate(rows) for x in range(width)]
    for rows in _ROUND_ROWS + _SQUARE_ROWS
]
_DOTS, _FIRST_DOTS = np.concatenate(_SHAPES), np.cumsum([0, *map(len, _SHAPES)])


def _next_sprayed(noise: int) -> tuple[int, int]:
    """The register shifts once a dot, which is painted if it then ends in 10. Returns the dots to there, and it."""
    for dots in range(1, 256):
        noise = noise >> 1 ^ _NOISE_TAPS if noise & 1 else noise >> 1
        if noise & 0b11 == 0b10:
            return dots, noise
    return 256, noise  # a register of 0 stays so


_SPRAY = np.array([_next_sprayed(noise) for noise in range(256)])


@helper
def brush(paints: Paints, x: int, y: int, pen: int, texture: int) -> None:
    size = pen & PEN_SIZE
    side, shape = 2 * size + 1, size + _SIZES if pen & PEN_SQUARE else size
    left, top = min(max(x - size, 0), WIDTH - side), min(max(y - size, PICTURE_TOP), HEIGHT - side)
    dot, noise = _FIRST_DOTS[shape] - 1, texture | 1
    while True:
        onward, noise = (_SPRAY[noise, 0], _SPRAY[noise, 1]) if pen & PEN_SPRAY else (1, noise)
        dot += onward
        if dot >= _FIRST_DOTS[shape + 1]:
            return
        for paint in paints:
            paint_dot(paint, left + _DOTS[np.uint64(dot), 0], top + _DOTS[np.uint64(dot), 1])
