"""What changed between two saves of a picture."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from sci0.arrays import Pixels
from sci0.formats.pic import Picture
from sci0.formats.pic_source import command_text
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import palette_rules
from sci0.graphics.planes import PLANE_NAMES
from sci0.rooms.canvas import comparison


@dataclass(frozen=True)
class Difference:
    commands: list[str]  # "- 12 line ..." for the old picture's, "+ 12 line ..." for the new one's
    pixels: dict[str, int]  # by plane
    image: Pixels


def _split(picture: Picture) -> list[bytes]:
    return [picture.data[start:end] for start, end in pairwise(picture.offsets.tolist())]


def changed_commands(old: Picture, new: Picture) -> list[str]:
    before, after = _split(old), _split(new)
    start = 0
    while start < min(len(before), len(after)) and before[start] == after[start]:
        start += 1
    while start < min(len(before), len(after)) and before[-1] == after[-1]:
        del before[-1], after[-1]
    lines = []
    for tag, *spans in SequenceMatcher(None, before[start:], after[start:]).get_opcodes():
        for sign, picture, (first, last) in (("-", old, spans[:2]), ("+", new, spans[2:])):
            numbers = range(start + first, start + last) if tag != "equal" else ()
            lines += [f"{sign} {number:4} {command_text(picture.command(number))}" for number in numbers]
    return lines


def difference(old: Picture, new: Picture, rules: str = "sierra", palette: int = 0) -> Difference:
    before, after = (Drawing(picture, palette_rules(rules), palette).run().planes for picture in (old, new))
    rows = list(zip(PLANE_NAMES, before, after, strict=True))
    pixels = {name: int((was != now).sum()) for name, was, now in rows}
    return Difference(changed_commands(old, new), pixels, comparison([*rows], "old", "new"))
