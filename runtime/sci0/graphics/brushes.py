"""This module plots with a picture's pen, which is round or square, and solid or a spray."""

import numpy as np

from sci0.formats.pic_grammar import PEN_SIZE, PEN_SPRAY, PEN_SQUARE
from sci0.graphics.pixels import Paints, paint_dot
from sci0.graphics.planes import HEIGHT, PICTURE_TOP, WIDTH
from sci0.jit import helper

_NOISE_TAPS = 0xB8  # the feedback of the spray's shift register
_NOISE_STATES = 256

# For each size of round pen, these are the widths of its rows.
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
_SQUARE_ROWS = tuple((len(rows) + 1,) * len(rows) for rows in _ROUND_ROWS)  # one pixel wider than high
_SIZES = len(_ROUND_ROWS)

# These are the x and y of each shape's dots, in the order that they are painted. The round shapes come first.
_SHAPES = [
    [(max(len(rows) - width, 0) // 2 + x, y) for y, width in enumerate(rows) for x in range(width)]
    for rows in _ROUND_ROWS + _SQUARE_ROWS
]
_DOTS = np.concatenate(_SHAPES)
_FIRST_DOTS = np.cumsum([0, *map(len, _SHAPES)])  # where each shape begins in _DOTS


def _next_sprayed(noise: int) -> tuple[int, int]:
    """This function returns how many dots further on a spray next paints, and its shift register by then.

    The register shifts once for each dot of the shape, and the dot is painted if the register then ends in binary 10.
    """
    for dots in range(1, _NOISE_STATES):
        noise = noise >> 1 ^ _NOISE_TAPS if noise & 1 else noise >> 1
        if noise & 0b11 == 0b10:
            return dots, noise
    return _NOISE_STATES, noise  # a register of 0 never changes, so this skips past the largest shape


_SPRAY = np.array([_next_sprayed(noise) for noise in range(_NOISE_STATES)])


@helper
def brush(paints: Paints, x: int, y: int, pen: int, texture: int) -> None:
    """This function plots once, centred on a point of the screen, but moved if need be to lie inside the picture.

    For a spray, `texture` is where its shift register starts.
    """
    size = pen & PEN_SIZE
    side = 2 * size + 1
    shape = size + _SIZES if pen & PEN_SQUARE else size
    left = min(max(x - size, 0), WIDTH - side)
    top = min(max(y - size, PICTURE_TOP), HEIGHT - side)
    dot = _FIRST_DOTS[shape] - 1
    noise = texture | 1
    while True:
        if pen & PEN_SPRAY:
            dot += _SPRAY[noise, 0]
            noise = _SPRAY[noise, 1]
        else:
            dot += 1
        if dot >= _FIRST_DOTS[shape + 1]:
            return
        for paint in paints:
            paint_dot(paint, left + _DOTS[np.uint64(dot), 0], top + _DOTS[np.uint64(dot), 1])
