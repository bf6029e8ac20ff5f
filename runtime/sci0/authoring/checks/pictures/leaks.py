"""The rule `fill-leak` reports a fill that seems to have escaped from its outline.

The rule has to guess, because a picture does not record which area the artist meant. Artists leave gaps between areas
that are to have one colour, such as paving stones, and they fill two areas from one point on purpose. So the rule works
in three stages:

1. It looks for a gap through which the fill reached a large area (see `gaps.py`).
2. It draws the whole picture again with that gap closed, and compares. If little changes, as when a later fill gives
   the area the same colour, there is nothing to report.
3. It asks whether the area that would change was meant. A priority or control area was meant if the artist outlined
   it, in its own colour, along the visible art. Closing the gap would leave that outline with nothing inside.

A finding then says what closing the gap would change, and leaves the decision to the author.

A leak on the priority or control plane is easily overlooked, since it does not show. Large fills there are therefore
searched for wider gaps, and for signs that a part of the outline is missing altogether.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from sci0.arrays import Ints, Mask, Pixels
from sci0.authoring.checks.findings import Finding, Preview, point_text
from sci0.authoring.checks.pictures.gaps import Bridge, closings, cut_off, holes
from sci0.authoring.checks.pictures.traced import TracedPicture, painted_by, rectangle_text
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_steps import COMMAND, OP, X, Y
from sci0.graphics.drawing import Drawing
from sci0.graphics.pixels import PAINTED, RIGHT, TOP
from sci0.graphics.planes import (
    BLACK,
    CONTROL,
    PICTURE_HEIGHT,
    PICTURE_TOP,
    PLANE_NAMES,
    PRIORITY,
    SOLID_WHITE,
    VISUAL,
    WHITE,
    WIDTH,
    Point,
    Rect,
    pair_name,
)
from sci0.graphics.regions import beside, first_pixel, neighbours
from sci0.phrasing import counted, listed

# These sizes are in pixels that still show in the finished picture.
_SMALL_LEAK = 100  # enough if the fill passed through a dither or took a later fill's area, which nobody means to do
_LEAK = 1000  # enough for a hole of one pixel; less is usually a neighbour that was meant to have the same colour
_LARGE_LEAK = 4500  # enough for a wider gap on the priority or control plane
_HALF_THE_PICTURE = WIDTH * PICTURE_HEIGHT // 2
_SMALLEST_FLOOR = 1000  # that a room could be played on

_SHORTEST_MEANT_EDGE = 50  # pixels of outline along the art; less than this happens by chance, where objects meet
_SHORTEST_SWAMPED_OUTLINE = 100  # pixels of outline with the fill on both sides; less than this is a detail
_MOST_CLOSINGS = 60  # ways to close an outline that are tried for one fill
_FILLED_ROUND_A_LOOSE_END = 7  # of the nine pixels at the end of a line, all but the line's own two


def fill_leak(picture: TracedPicture) -> Iterator[Finding]:
    """This rule draws the picture again, and stops at each fill that is large enough to need a closer look."""
    replay = picture.replay()
    for step in _suspects(picture):
        fill = _SuspectFill(picture, replay, step)
        if finding := fill.leak():
            yield finding


def _suspects(picture: TracedPicture) -> Iterator[int]:
    """This function yields the steps of the fills that are large enough to be reported as leaks.

    No time is then spent on the others.
    """
    dead = picture.steps[picture.dead_fills]
    blocking = set(picture.drawing.painters[:, dead[:, Y], dead[:, X]].ravel().tolist())
    visual = picture.inks[:, VISUAL]
    half_white = (visual >= 0) & ((visual & 15 == WHITE) != (visual >> 4 == WHITE))
    dithered_outlines = half_white & (picture.steps[:, OP] != Op.FILL)
    first_dither = int(dithered_outlines.argmax()) if dithered_outlines.any() else len(picture.steps)
    for step in picture.drawing.notes[:, PAINTED].nonzero()[0].tolist():
        enough = _SMALL_LEAK if step > first_dither or step in blocking else _LEAK
        if picture.lasting_pixels[step, picture.bounding_planes[step]] >= enough or _hidden_plane(picture, step):
            yield step


def _hidden_plane(picture: TracedPicture, step: int) -> int | None:
    """This function returns PRIORITY or CONTROL if a fill covers a large part of that plane, and otherwise None.

    A fill with 0 leaves its plane as it was, so it counts only if it blocks a later fill.
    """
    large = [plane for plane in (PRIORITY, CONTROL) if picture.lasting_pixels[step, plane] >= _LARGE_LEAK]
    for plane in large:
        if picture.inks[step, plane] != BLACK:
            return plane
    return large[0] if large and len(picture.fills_blocked_by(step)) else None


class _SuspectFill:
    """A _SuspectFill is one fill under examination. Making it moves `replay` on to just after the fill."""

    def __init__(self, picture: TracedPicture, replay: Drawing, step: int) -> None:
        self.picture = picture
        self.step = step
        self.seed = picture.point(step)
        self.bounding_plane = int(picture.bounding_planes[step])
        self.blocked_fills = picture.fills_blocked_by(step)
        # Most fills are small, so the search for holes keeps to the rectangle that holds the fill.
        self.box = Rect(*picture.drawing.notes[step, TOP : RIGHT + 1].tolist()).moved(0, -PICTURE_TOP)
        self.in_box = np.s_[self.box.top : self.box.bottom, self.box.left : self.box.right]
        self.painters_before = replay.run(step).painters[self.bounding_plane][self.in_box].copy()
        self.painters_after = replay.run(step + 1).painters[self.bounding_plane]
        self.has_harmless_gap = False  # whether a gap was found that leads to an area which was meant

    def leak(self) -> Finding | None:
        """This method returns the most exact account of a leak that it can, or None if there is no sign of one."""
        plane = _hidden_plane(self.picture, self.step)
        if plane is None:
            return self._leak_through_a_hole()
        return self._leak_past_a_line(plane) or self._leak_through_a_hole() or self._leak_for_want_of_a_line(plane)

    @cached_property
    def filled(self) -> Mask:
        mask: Mask = self.painters_after == self.step
        return mask

    def _lasting(self, plane: int) -> Mask:
        """This method returns the fill's pixels on a plane that no later command paints over."""
        mask: Mask = self.picture.drawing.painters[plane] == self.step
        return mask

    # The three kinds of leak

    def _leak_past_a_line(self, plane: int) -> Finding | None:
        """This method looks for one or two short lines that would keep the fill out of a large area."""
        lasting = self._lasting(plane)
        for bridges in islice(closings(self.filled, self._line_ends), _MOST_CLOSINGS):
            barrier = np.zeros_like(self.filled)
            for bridge in bridges:
                barrier[bridge.pixels()] = True
            if (cut_off(self.filled, self.seed, barrier) & lasting).sum() < _LARGE_LEAK:
                continue
            if preview := self._preview(barrier, plane, _SMALL_LEAK if len(self.blocked_fills) else _LEAK):
                rows, columns = bridges[0].pixels()
                gap = self.filled[rows, columns].argmax()
                pixel = int(columns[gap]), int(rows[gap])
                return self._finding(plane, pixel, "past the end of a line", self._bridges_text(bridges), preview)
        return None

    def _bridges_text(self, bridges: tuple[Bridge, ...]) -> str:
        lines = " and ".join(f"a line from {point_text(start)} to {point_text(end)}" for start, end, _ in bridges)
        colour = ", in a visual colour without white," if self.bounding_plane == VISUAL else ""
        return f"Drawing {lines} just before this fill{colour}"

    def _leak_through_a_hole(self) -> Finding | None:
        """This method looks for a single pixel, or a white pixel of a dither, by which the fill left its area."""
        picture, box, plane = self.picture, self.box, self.bounding_plane
        filled = self.painters_after[self.in_box] == self.step
        white_of_dither = np.zeros_like(filled)
        if plane == VISUAL:
            white_of_dither = filled & painted_by(picture.inks[:, VISUAL] != SOLID_WHITE, self.painters_before)
        is_small = picture.lasting_pixels[self.step, plane] < _LEAK
        if is_small and not len(self.blocked_fills) and not white_of_dither.any():
            return None
        lasting = picture.drawing.painters[plane][self.in_box] == self.step
        blocked = picture.steps[self.blocked_fills]
        seed = self.seed[0] - box.left, self.seed[1] - box.top
        for hole in holes(filled, white_of_dither, seed):
            x, y = hole.pixel
            blocks_a_fill = hole.beyond[blocked[:, Y] - box.top, blocked[:, X] - box.left].any()
            enough = _SMALL_LEAK if white_of_dither[y, x] or blocks_a_fill else max(_LEAK, int(hole.home.sum()) // 2)
            if (hole.beyond & lasting).sum() < enough:
                continue
            barrier = np.zeros_like(self.filled)
            barrier[self.in_box] = hole.plugs(filled, seed)
            preview = self._preview(barrier, plane, enough)
            if preview is None:
                continue
            if white_of_dither[y, x]:
                command = picture.command(self.painters_before[y, x])
                way = f"through a white pixel of the dither that command {command} drew"
                change = "Outlining the area in a colour without white"
            else:
                way = "through a gap of one pixel in its outline"
                pixels = listed("pixel", [point_text((x, y)) for y, x in np.argwhere(barrier).tolist()])
                change = f"Covering {pixels} with the smallest pen, just before this fill,"
            return self._finding(plane, (x + box.left, y + box.top), way, change, preview)
        return None

    def _leak_for_want_of_a_line(self, plane: int) -> Finding | None:
        """This method looks for signs of a gap that is too wide to find, or of a line that is missing altogether."""
        if self.has_harmless_gap:  # the gap accounts for the signs
            return None
        picture = self.picture
        area = self._lasting(plane)
        size = int(area.sum())
        is_wall = plane == CONTROL and picture.inks[self.step, CONTROL] & 15 == WHITE
        if (swamped := self._swamped_outline(plane)) is not None:
            pixel = self._loose_end(swamped)
            sign = "on both sides of the lines that were drawn to hold it"
        elif size > _HALF_THE_PICTURE and len(self.blocked_fills):
            pixel = picture.point(self.blocked_fills[0])
            sign = f"and with them {point_text(pixel)}, where a later fill in another colour starts"
        elif is_wall and 0 < (picture.drawing.planes[CONTROL] != WHITE).sum() < _SMALLEST_FLOOR:
            pixel = self.seed
            sign = "and leaves no floor to stand on"
        else:
            return None
        message = (
            f"{self._name(plane)} may leak: it covers {counted(size, 'pixel')} {rectangle_text(area)}, {sign}. "
            "If that is more than was meant, a line is missing from its outline."
        )
        preview = Preview("The hatched area is what this fill covers.", picture.drawing.planes[plane], area)
        return picture.finding("fill-leak", "warning", self.step, pixel, message, plane, preview)

    # Judging a gap

    def _preview(self, barrier: Mask, plane: int, enough: int) -> Preview | None:
        """This method returns a preview of what would change on a plane if the pixels of `barrier` closed the gap.

        It returns None if fewer than `enough` pixels would change, or if the artist seems to have meant the area to be
        filled.
        """
        closed = self._drawn_with(barrier)[plane]
        changed = (closed != self.picture.drawing.planes[plane]) & ~barrier
        if plane == VISUAL:  # half of a dither's pixels may happen to stay the same
            changed |= beside(changed) & self._lasting(plane) & cut_off(self.filled, self.seed, barrier)
        could_be_meant = plane != VISUAL and not len(self.blocked_fills)
        if changed.sum() < enough or (could_be_meant and self._is_outlined_along_the_art(changed, plane)):
            self.has_harmless_gap = True
            return None
        return Preview("With the gap closed, the fill would stay out of the hatched area.", closed, changed)

    def _drawn_with(self, barrier: Mask) -> Pixels:
        """This method returns the picture's planes as they would be with a barrier drawn just before the fill."""
        picture = self.picture
        first_step = int(picture.steps[:, COMMAND].searchsorted(picture.command(self.step)))
        drawing = picture.replay().run(first_step)
        for plane, ink in enumerate(picture.inks[self.step].tolist()):
            if ink >= 0:
                drawing.planes[plane][barrier] = min(ink >> 4, ink & 15) if plane == VISUAL else ink & 15
        return drawing.run().planes

    def _is_outlined_along_the_art(self, area: Mask, plane: int) -> bool:
        """This method says whether lines in the fill's own colour part an area from other colours, along visible lines.

        An area that a fill has leaked into ends only at the picture's edge and at the outlines of other objects.
        """
        picture = self.picture
        same_colour = picture.drawing.planes[plane] == picture.inks[self.step, plane] & 15
        own_lines = painted_by(picture.is_line, picture.drawing.painters[plane]) & same_colour
        above, below, left, right = neighbours(area)
        other_above, other_below, other_left, other_right = neighbours(~same_colour)
        parts_them = (above & other_below) | (below & other_above) | (left & other_right) | (right & other_left)
        visible_lines = painted_by(picture.is_line, picture.drawing.painters[VISUAL])
        edge = own_lines & parts_them & (visible_lines | beside(visible_lines))
        return bool(edge.sum() >= _SHORTEST_MEANT_EDGE)

    # The outline

    @cached_property
    def _line_ends(self) -> Ints:
        """These are the first and last points of the earlier lines on the plane that bounds the fill."""
        steps = self.picture.steps[: self.step]
        command_changes = np.diff(steps[:, COMMAND], prepend=-1, append=-1) != 0
        is_an_end = command_changes[:-1] != command_changes[1:]
        is_drawn = self.picture.is_line[: self.step] & (self.picture.inks[: self.step, self.bounding_plane] >= 0)
        points = steps[is_an_end & is_drawn][:, [X, Y]]
        inside: Ints = points[((points >= 0) & (points < (WIDTH, PICTURE_HEIGHT))).all(axis=1)]
        return inside

    def _swamped_outline(self, plane: int) -> Mask | None:
        """This method returns the lines in the fill's own colour that have the fill on both sides, and so add nothing.

        It returns None unless they are most of the lines of that colour that the fill touches.
        """
        inks = self.picture.inks[:, plane]
        own_lines = painted_by(self.picture.is_line & (inks == inks[self.step]), self.painters_after)
        above, below, left, right = neighbours(self.filled)
        swamped: Mask = own_lines & ((above & below) | (left & right))
        touched = own_lines & (above | below | left | right)
        return swamped if swamped.sum() >= max(_SHORTEST_SWAMPED_OUTLINE, touched.sum() / 2) else None

    def _loose_end(self, swamped: Mask) -> Point:
        """This method returns the point at which an outline seems to be unfinished.

        `swamped` marks the lines that have the fill on both sides. The point is an end of one of them that has the fill
        all round it, or else any pixel of one.
        """
        ends = self._line_ends
        for x, y in ends[swamped[ends[:, 1], ends[:, 0]]].tolist():
            if self.filled[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2].sum() == _FILLED_ROUND_A_LOOSE_END:
                return x, y
        return first_pixel(swamped)

    # The finding

    def _name(self, plane: int) -> str:
        return f"The {PLANE_NAMES[plane]} fill from {point_text(self.seed)}"

    def _finding(self, plane: int, pixel: Point, way: str, change: str, preview: Preview) -> Finding:
        ink = int(self.picture.inks[self.step, plane])
        colour = pair_name(ink) if plane == VISUAL else f"{PLANE_NAMES[plane]} {ink & 15}"
        pixels = counted(int(preview.area.sum()), "pixel")
        message = (
            f"{self._name(plane)} may leak {way}. {change} would take {colour} away from {pixels} "
            f"{rectangle_text(preview.area)}. If they are meant to have it, the picture is right as it is."
        )
        return self.picture.finding("fill-leak", "warning", self.step, pixel, message, plane, preview)
