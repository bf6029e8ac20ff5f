"""This module finds which of a picture's commands painted a pixel, and why the pixel has its colour.

A picture is decoded into steps, such as one segment of a line or one fill, and a command has one or more of them. A
traced drawing notes, for each pixel of each plane, the last step that painted it.
"""

from dataclasses import dataclass
from itertools import pairwise

from sci0.formats.pic import Picture
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_source import NAMES
from sci0.formats.pic_steps import COMMAND, OP, X
from sci0.graphics.drawing import Drawing, apply_palettes
from sci0.graphics.palette_rules import palette_rules
from sci0.graphics.pixels import INKS
from sci0.graphics.planes import VISUAL, pair_name


@dataclass(frozen=True)
class Stroke:
    """A stroke records that a command painted a pixel on one plane."""

    plane: int
    command: int
    name: str  # This is the command's name in a picture's source, such as "fill".
    colour: int  # The pixel had this colour after the command.


def traced(picture: Picture, rules: str = "sierra", palette: int = 0, seed: int = 0) -> Drawing:
    """This function returns a traced drawing on a freshly started interpreter. The caller runs it."""
    return Drawing(picture, palette_rules(rules, seed), palette, trace=True)


def first_step(picture: Picture, command: int) -> int:
    """This function returns the number of steps that come before a command."""
    return int(picture.steps[:, COMMAND].searchsorted(command))


def pixel_history(picture: Picture, x: int, y: int, rules: str = "sierra", palette: int = 0) -> list[Stroke]:
    """This function returns every stroke that painted a pixel, oldest first."""
    drawing = traced(picture, rules, palette)
    painters = drawing.painters[:, y, x]  # These two are views, which change as the drawing runs.
    colours = drawing.planes[:, y, x]
    first_steps = picture.steps[:, COMMAND].searchsorted(range(len(picture) + 1)).tolist()
    strokes = []
    for command, (start, stop) in enumerate(pairwise(first_steps)):
        drawing.run(stop)
        for plane, step in enumerate(painters.tolist()):
            if step >= start:
                strokes.append(Stroke(plane, command, NAMES[Op(picture.steps[step, OP])], int(colours[plane])))
    return strokes


def explain_colour(drawing: Drawing, x: int, y: int) -> str:
    """This function says in one sentence why a pixel of a traced drawing has its colour on the visual plane."""
    picture = drawing.picture
    step = int(drawing.painters[VISUAL, y, x])
    if step < 0:
        return "No command painted it, so it is the white of a cleared picture."
    op, command = picture.steps[step, [OP, COMMAND]].tolist()
    if op == Op.CEL:
        return f"Command {command} stamped it from a cel, which needs no palette."
    painted = f"Command {command} ({NAMES[Op(op)]}) painted it {pair_name(int(drawing.notes[step, INKS + VISUAL]))}"
    colour_steps = (picture.steps[:step, OP] == Op.COLOUR).nonzero()[0]
    if not len(colour_steps):
        return f"{painted}: no colour had been set, so it is whichever the previous picture ended with."
    colour_command, colour = picture.steps[colour_steps[-1], [COMMAND, X]].tolist()
    reason = _explain_entry(drawing, colour, int(colour_steps[-1]))
    return f"{painted}: command {colour_command} asked for colour {colour}; {reason}."


def _explain_entry(drawing: Drawing, colour: int, step: int) -> str:
    """This function runs the palette commands before a step once more, to say where a colour's entry came from."""
    rules = palette_rules(drawing.rules.name)
    rules.begin(drawing.rules.selected)
    earlier_steps = drawing.picture.steps[:step]
    palette_steps = earlier_steps[earlier_steps[:, OP] >= Op.ENTRIES]
    for _ in apply_palettes(drawing.picture, rules, palette_steps.tolist()):
        pass
    return rules.explain(colour)
