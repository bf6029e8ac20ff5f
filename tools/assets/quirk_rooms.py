"""Gull Point's first picture with one small change each, for the quirk tour."""

import re

from sci0.files import read_text
from sci0.formats.game import ASSETS
from sci0.formats.pic_source import compile_picture

# By picture number: what is replaced in the source, and by what.
_CHANGES = {
    120: ("^$", ""),
    121: ("^palette 1 ", "entries 1=99 2=9B 3=BB 4=B7 5=99 6=9B 7=99\npalette 1 "),  # the sky, as by day
    122: ("^palette 0 00 ", "palette 0 F0 "),  # black outlines become a dither with white
    123: ("^colour 29$", "colour 44"),  # the same maroon, from the default table
}


def quirk_rooms() -> dict[int, bytes]:
    source = read_text(ASSETS / "source" / "pic.001.txt")
    return {number: compile_picture(re.sub(*change, source, flags=re.MULTILINE)) for number, change in _CHANGES.items()}
