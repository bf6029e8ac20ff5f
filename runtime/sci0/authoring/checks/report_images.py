"""This module makes the report's images. Each plane of a picture is in the page once, however often it is shown."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import escape
from operator import attrgetter

import numpy as np

from sci0.arrays import Pixels
from sci0.authoring.canvas import marked
from sci0.authoring.checks.findings import Finding, Preview, SideBySide
from sci0.authoring.checks.room_map import ARROWHEAD
from sci0.authoring.inspect.changes import unchanged_pairs
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.images import Frame, png
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import SierraRules
from sci0.graphics.planes import EGA, PICTURE_HEIGHT, PLANE_NAMES, VISUAL, WIDTH

_RING_RADIUS = 9  # pixels of the picture
_NOTE_RING_RADIUS = 3  # A picture may have dozens of notes.

# Hatching is drawn in a seventeenth colour, an orange that no plane can hold.
_HATCHED_PALETTE = np.vstack([EGA, [255, 150, 40]]).astype(np.uint8)
_HATCH_SPACING = 5  # pixels


class ReportImages:
    """This class hands out references to pictures' planes, and at the end defines those that were asked for."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._wanted: dict[int, set[int]] = {}  # the planes of each picture

    def reference(self, picture: int | None, plane: int = VISUAL) -> str:
        """This method returns SVG that shows a plane, or nothing if the game has no such picture."""
        if picture is None or not self.game.has("pic", picture):
            return ""
        self._wanted.setdefault(picture, set()).add(plane)
        return f'<use href="#{PLANE_NAMES[plane]}{picture}"/>'

    def plane(self, picture: int | None, plane: int = VISUAL, findings: Iterable[Finding] = ()) -> str:
        """This method returns an image of a plane with a ring round each finding's pixel."""
        if not (image := self.reference(picture, plane)):
            return ""
        return _ringed(image, f"Picture {picture}: {PLANE_NAMES[plane]}", findings)

    def widest_cel(self, view: int) -> str:
        """This method returns an image of a view's widest cel, or nothing if the view is damaged or empty."""
        with suppress(Sci0Error):
            cels = [cel for cels in self.game.view(view).loops for cel in cels if cel.pixels.size]
            if cels:
                widest = max(cels, key=attrgetter("width"))
                return f'<img class="cel" alt="Its widest cel" src="{_data_url(Frame(widest.pixels, EGA))}">'
        return ""

    def definitions(self) -> Iterator[str]:
        """This method yields the SVG that defines every plane that has been asked for."""
        yield f'<svg class="definitions"><defs>{ARROWHEAD}'
        for picture, wanted in self._wanted.items():
            with suppress(Sci0Error):  # a damaged picture has a finding of its own
                planes = Drawing(self.game.picture(picture), SierraRules()).run().planes
                for plane in sorted(wanted):
                    yield _svg_image(Frame(planes[plane], EGA), f'id="{PLANE_NAMES[plane]}{picture}"') + "\n"
        yield "</defs></svg>"


def preview_image(finding: Finding, preview: Preview) -> str:
    """This function returns an image of a finding's preview, with the area that it is about hatched."""
    ys, xs = np.indices(preview.area.shape)
    pixels = preview.pixels.copy()
    pixels[preview.area & ((xs + ys) % _HATCH_SPACING == 0)] = len(EGA)
    return _ringed(_svg_image(Frame(pixels, _HATCHED_PALETTE)), preview.caption, [finding])


def screen_image(finding: Finding) -> str:
    """This function returns an image of what the screen showed, or nothing if the finding did not come from playing."""
    return f'<img class="plane" alt="The screen then" src="{_data_url(finding.frame)}">' if finding.frame else ""


def side_by_side(sides: SideBySide) -> str:
    """This function returns a table with a column for each build: what differs in words, and then the screens."""
    rows = [
        f"<tr><th>{escape(name.capitalize())}<td>{'<td>'.join(with_changes_marked(old, new))}"
        for name, old, new in sides.aspects
    ]
    old, new = (
        f'<img class="plane" alt="The screen {when}" src="{_data_url(Frame(pixels, EGA))}">'
        for when, pixels in zip(("before", "after"), sides.screens, strict=True)
    )
    where = ""
    if sides.area is not None:
        where = f'Where they differ<img class="plane" alt="" src="{_data_url(marked(sides.screens[1], sides.area))}">'
    return f'<table class="sides"><tr><th><th>Before<th>After{"".join(rows)}<tr><th>{where}<td>{old}<td>{new}</table>'


def with_changes_marked(old: str, new: str) -> Iterator[str]:
    """This function yields the HTML of two versions of a text. It marks the words that differ, unless most do."""
    versions = old.split(" "), new.split(" ")
    shared = unchanged_pairs(*versions)
    is_rewritten = 2 * len(shared) < min(map(len, versions)) or not shared
    for side, words in enumerate(versions):
        plain = range(len(words)) if is_rewritten else {positions[side] for positions in shared}
        html = (escape(word) if index in plain else f"<mark>{escape(word)}</mark>" for index, word in enumerate(words))
        yield " ".join(html).replace("</mark> <mark>", " ")


def _data_url(frame: Frame | Pixels) -> str:
    return "data:image/png;base64," + b64encode(png(frame)).decode()


def _svg_image(frame: Frame, attributes: str = "") -> str:
    return f'<image {attributes} width="{WIDTH}" height="{PICTURE_HEIGHT}" href="{_data_url(frame)}"/>'


def _ringed(image: str, title: str, findings: Iterable[Finding]) -> str:
    rings = "".join(_ring(finding, *finding.pixel) for finding in findings if finding.pixel)
    view_box = f"0 0 {WIDTH} {PICTURE_HEIGHT}"
    return f'<svg class="plane" role="img" viewBox="{view_box}"><title>{escape(title)}</title>{image}{rings}</svg>'


def _ring(finding: Finding, x: int, y: int) -> str:
    """This function returns the SVG of the ring that marks a finding's pixel.

    A ring is a coloured circle on a black one. A pixel outside the picture is ringed at the nearest edge.
    """
    radius = _NOTE_RING_RADIUS if finding.severity == "note" else _RING_RADIUS
    place = f'cx="{min(max(x, 0), WIDTH) + 0.5}" cy="{min(max(y, 0), PICTURE_HEIGHT) + 0.5}" r="{radius}"'
    return f'<g class="mark {finding.severity}"><circle {place}/><circle {place}/></g>'
