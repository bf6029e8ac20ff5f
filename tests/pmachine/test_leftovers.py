"""These tests cover what freed memory still holds."""

from random import Random

import numpy as np

from sci0.graphics.planes import VISUAL_BIT
from sci0.pmachine.leftovers import PARAGRAPH, Leftovers


def test_writes_that_are_put_off_land_in_their_order():
    random = Random(0)
    leftovers = Leftovers(100)
    plain = bytearray(100 * PARAGRAPH)
    for _ in range(2000):
        place = random.randrange(90)
        data = random.randbytes(random.choice([6, 20, 40, 70, 99]))
        leftovers.write(place, len(data), data)
        plain[PARAGRAPH * place : PARAGRAPH * place + len(data)] = data
    assert leftovers.read(0, len(plain)) == plain


def test_underbits_leave_their_box_and_two_pixels_a_byte():
    leftovers = Leftovers(2)
    pixels = np.arange(16, dtype=np.uint8).reshape(4, 1, 4)
    leftovers.write(1, 12, ((10, 2, 11, 6), VISUAL_BIT, pixels))
    assert leftovers.read(1, 12).hex(" ", 2) == "0a00 0200 0b00 0600 0100 0123"
