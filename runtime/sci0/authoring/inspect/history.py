"""Which commands painted a pixel, and why it has the colour that it has."""

from collections import deque
from dataclasses import dataclass
from itertools import pairwise

from sci0.formats.pic import Picture
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_source import NAMES
from sci0.formats.pic_steps import COMMAND, OP, X
from sci0.graphics.drawing import Drawing, apply_palettes
from sci0.graphics.notes import INKS
from sci0.graphics.palette_rules import palette_rules
from sci0.graphics.planes import VISUAL, pair_name


@dataclass(frozen=True)
class Stroke:
    plane: int
    command: int
    name: str
    colour: int  # that it left on the pixel


def traced(picture: Picture, rules: str = "sierra", palette: int = 0, seed: int = 0) -> Drawing:
    """A drawing on a fresh interpreter, not yet run, that notes who paints what."""
    return Drawing(picture, palette_rules(rules, seed), palette, trace=True)


def first_step(picture: Picture, command: int) -> int:
    """The number of steps that come before a command."""
    return int(picture.steps[:, COMMAND].searchsorted(command))


def pixel_history(picture: Picture, x: int, y: int, rules: str = "sierra", palette: int = 0) -> list[Stroke]:
    """Every command that painted a pixel, oldest first."""
    drawing, strokes = traced(picture, rules, palette), []
    painters, colours = drawing.painters[:, y, x], drawing.planes[:, y, x]
    starts = picture.steps[:, COMMAND].searchsorted(range(len(picture) + 1)).tolist()
    for command, (start, stop) in enumerate(pairwise(starts)):
        drawing.run(stop)
        for plane, step in enumerate(painters.tolist()):
            if step >= start:
                strokes.append(Stroke(plane, command, NAMES[Op(picture.steps[step, OP])], int(colours[plane])))
    return strokes


def explain_colour(drawing: Drawing, x: int, y: int) -> str:
    """One sentence on a pixel of the visual plane of a traced drawing."""
    step, picture = int(drawing.painters[VISUAL, y, x]), drawing.picture
    if step < 0:
        return "No command painted it, so it is the white of a cleared picture."
    op, command = picture.steps[step, [OP, COMMAND]].tolist()
    if op == Op.CEL:
        return f"Command {command} stamped it from a cel, which needs no palette."
    painted = f"Command {command} ({NAMES[Op(op)]}) painted it {pair_name(int(drawing.notes[step, INKS + VISUAL]))}"
    choices = (picture.steps[:step, OP] == Op.COLOUR).nonzero()[0]
    if not len(choices):
        return f"{painted}: no colour had been set, so it is whichever the previous picture ended with."
    rules = palette_rules(drawing.rules.name)
    rules.begin(drawing.rules.selected)
    earlier = picture.steps[: choices[-1]]
    deque(apply_palettes(picture, rules, earlier[earlier[:, OP] >= Op.ENTRIES].tolist()), maxlen=0)
    chooser, colour = picture.steps[choices[-1], [COMMAND, X]].tolist()
    return f"{painted}: command {chooser} asked for colour {colour}; {rules.explain(colour)}."
