"""These tests cover the bytes that are left in the hunk. test_conformance.py covers the sizes of its blocks."""

from random import Random

import numpy as np

from sci0.graphics.planes import VISUAL_BIT
from sci0.pmachine.hunk import PARAGRAPH, HunkBytes


def test_delayed_writes_land_in_their_order():
    random = Random(0)
    contents = HunkBytes(100)
    expected = bytearray(100 * PARAGRAPH)
    for _ in range(2000):
        place = random.randrange(90)
        data = random.randbytes(random.choice([6, 20, 40, 70, 99]))
        contents.write(place, len(data), data)
        expected[PARAGRAPH * place : PARAGRAPH * place + len(data)] = data
    assert contents.read(0, len(expected)) == expected


def test_underbits_leave_their_box_and_two_pixels_a_byte():
    contents = HunkBytes(2)
    pixels = np.arange(16, dtype=np.uint8).reshape(4, 1, 4)
    contents.write(1, 12, ((10, 2, 11, 6), VISUAL_BIT, pixels))
    assert contents.read(1, 12).hex(" ", 2) == "0a00 0200 0b00 0600 0100 0123"
