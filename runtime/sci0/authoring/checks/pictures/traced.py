"""The picture rules share one drawing of a picture, which records what each step painted.

A step is one operand of one command, such as one point of a line or one starting point of a fill. Rules work on steps,
and a finding names the step's command, since that is what the author sees in the editor.
"""

from functools import cached_property

import numpy as np

from sci0.arrays import Ints, Mask
from sci0.authoring.checks.findings import Finding, Preview, Severity
from sci0.formats.pic import Picture
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_steps import COMMAND, OP, X, Y
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import PALETTES, SierraRules
from sci0.graphics.pixels import INKS, PAINTED
from sci0.graphics.planes import PICTURE_HEIGHT, PLANE_NAMES, WHITE, WIDTH, Point
from sci0.graphics.raster import LINES


class TracedPicture:
    """A TracedPicture is a picture as Sierra's interpreter draws it with palette 0, and who painted each pixel."""

    def __init__(self, number: int, picture: Picture) -> None:
        self.number = number
        self.picture = picture
        self.steps = picture.steps
        self.drawing = self.replay().run()
        # For each step and plane, this is the colour pair that the step drew with, or -1 if the plane was off.
        self.inks = self.drawing.notes[:, INKS : INKS + len(PLANE_NAMES)]

    def replay(self) -> Drawing:
        """This method returns a new drawing of the picture, not yet begun, for a rule that has to stop partway."""
        return Drawing(self.picture, SierraRules(), trace=True)

    def point(self, step: int) -> Point:
        return int(self.steps[step, X]), int(self.steps[step, Y])

    def command(self, step: int) -> int:
        return int(self.steps[step, COMMAND])

    @cached_property
    def is_line(self) -> Mask:
        """This mask says of each step whether it is a point of a line."""
        return np.isin(self.steps[:, OP], LINES)

    @cached_property
    def lasting_pixels(self) -> Ints:
        """This table has, for each step and plane, how many of the step's pixels no later step paints over."""
        counts = [np.bincount(plane.ravel() + 1, minlength=len(self.steps) + 1)[1:] for plane in self.drawing.painters]
        return np.stack(counts, axis=1).astype(np.int32)

    @cached_property
    def bounding_planes(self) -> Ints:
        """This array has, for each step, the first plane that is on, or -1. A fill stops at what is drawn there."""
        on = self.inks >= 0
        return np.where(on.any(axis=1), on.argmax(axis=1), -1)

    @cached_property
    def other_palettes(self) -> dict[int, Drawing]:
        """These are drawings with each other palette under which a fill could cover a different area.

        A fill spreads over white, so such a palette is one that the picture loads and that has white in other entries.
        """
        loaded = {self.picture.data[offset] for offset in self.steps[self.steps[:, OP] == Op.PALETTE, X].tolist()}
        others = {
            number: Drawing(self.picture, SierraRules(), number) for number in range(1, PALETTES) if number in loaded
        }
        whites = _whites(self.drawing)
        return {number: other.run() for number, other in others.items() if not np.array_equal(_whites(other), whites)}

    @cached_property
    def dead_fills(self) -> Ints:
        """These are the steps of the fills that start inside the picture and paint nothing."""
        inside = (self.steps[:, X] < WIDTH) & (self.steps[:, Y] < PICTURE_HEIGHT)
        dead = (self.steps[:, OP] == Op.FILL) & (self.drawing.notes[:, PAINTED] == 0)
        steps: Ints = (dead & inside).nonzero()[0].astype(np.int32)
        return steps

    def fills_blocked_by(self, fill: int) -> Ints:
        """This method returns the later fills, in other colours, that paint nothing as this one covers their start."""
        plane = self.bounding_planes[fill]
        dead = self.dead_fills
        inks = self.inks[:, plane]
        covered = self.drawing.painters[plane, self.steps[dead, Y], self.steps[dead, X]] == fill
        blocked: Ints = dead[covered & (dead > fill) & (inks[dead] >= 0) & (inks[dead] != inks[fill])]
        return blocked

    def finding(
        self,
        rule: str,
        severity: Severity,
        step: int,
        pixel: Point | None,
        message: str,
        plane: int | None = None,
        preview: Preview | None = None,
    ) -> Finding:
        """This method makes a finding about a step's command. The step is -1 if no command is to blame."""
        command = self.command(step) if step >= 0 else None
        offset = None if command is None else int(self.picture.offsets[command])
        return Finding(
            "pic", self.number, rule, severity, message, command, offset, pixel, plane=plane, preview=preview
        )


def painted_by(steps: Mask, painters: Ints) -> Mask:
    """This function returns the pixels whose painter is one of the steps that a mask marks."""
    return np.append(steps, False).take(painters)  # the painter -1, which is nobody, takes the added False


def rectangle_text(area: Mask) -> str:
    """This function says where an area lies, such as "between 0,51 and 319,189"."""
    ys, xs = area.nonzero()
    return f"between {xs.min()},{ys.min()} and {xs.max()},{ys.max()}"


def _whites(drawing: Drawing) -> Mask:
    """This function says, for each change of colour in a drawing, which halves of the chosen pair are white."""
    steps = drawing.picture.steps
    table_in_force = np.isin(steps[:, OP], (Op.ENTRIES, Op.PALETTE)).cumsum()
    chosen = steps[:, OP] == Op.COLOUR
    pairs = drawing.tables[table_in_force[chosen], steps[chosen, X]]
    return np.stack([pairs & 15 == WHITE, pairs >> 4 == WHITE])
