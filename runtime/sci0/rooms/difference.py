"""What changed between two saves of a picture."""

from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from sci0.arrays import Pixels
from sci0.canvas import comparison
from sci0.formats.pic import Picture
from sci0.formats.pic_source import command_text
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import palette_rules
from sci0.graphics.planes import PLANE_NAMES


@dataclass(frozen=True)
class Difference:
    commands: list[str]  # "- 12 line ..." for the old picture's, "+ 12 line ..." for the new one's
    pixels: dict[str, int]  # by plane
    image: Pixels


def _numbered(picture: Picture, numbers: dict[bytes, int]) -> list[int]:
    """Each command as a number, which is the same for the same bytes."""
    commands = (picture.data[start:end] for start, end in pairwise(picture.offsets.tolist()))
    return [numbers.setdefault(command, len(numbers)) for command in commands]


def changed_commands(old: Picture, new: Picture) -> list[str]:
    known: dict[bytes, int] = {}
    # The hint makes it search outwards from "few edits", so that the time follows their number.
    edits = Levenshtein.opcodes(_numbered(old, known), _numbered(new, known), score_hint=0)
    lines = []
    for tag, *spans in edits.as_list():
        for sign, picture, (first, last) in (("-", old, spans[:2]), ("+", new, spans[2:])):
            numbers = range(first, last) if tag != "equal" else ()
            lines += [f"{sign} {number:4} {command_text(picture.command(number))}" for number in numbers]
    return lines


def difference(old: Picture, new: Picture, rules: str = "sierra", palette: int = 0) -> Difference:
    before, after = (Drawing(picture, palette_rules(rules), palette).run().planes for picture in (old, new))
    rows = list(zip(PLANE_NAMES, before, after, strict=True))
    pixels = {name: int((was != now).sum()) for name, was, now in rows}
    return Difference(changed_commands(old, new), pixels, comparison([*rows], "old", "new"))
