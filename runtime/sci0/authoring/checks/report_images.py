"""The report's images: marked pictures, and the map. A plane is in the page once, however often it is shown."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from html import escape
from math import hypot
from operator import attrgetter

from sci0.authoring.checks.findings import Finding
from sci0.authoring.checks.room_map import COLUMNS, Cell, Ways
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.images import Frame, png
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import SierraRules
from sci0.graphics.planes import EGA, PICTURE_HEIGHT, PLANE_NAMES, WIDTH

_TILE_WIDTH, _TILE_HEIGHT, _ACROSS, _DOWN = 104, 62, 134, 92  # a room on the map, and from one to the next
_ARROW = '<marker id="arrow" viewBox="0 0 6 6" refX="5" refY="3" orient="auto"><path d="M0 0 6 3 0 6z"/></marker>'


def data_url(frame: Frame) -> str:
    return "data:image/png;base64," + b64encode(png(frame)).decode()


class Images:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._wanted: dict[int, set[str]] = {}

    def _use(self, picture: int | None, plane: str) -> str:
        if picture is None or not self.game.has("pic", picture):
            return ""
        self._wanted.setdefault(picture, set()).add(plane)
        return f'<use href="#{plane}{picture}"/>'

    def plane(self, picture: int | None, plane: str = "visual", findings: Iterable[Finding] = ()) -> str:
        """With a ring on each finding's pixel; or nothing, if there is no such picture."""
        if not (image := self._use(picture, plane)):
            return ""
        marks = "".join(_ring(finding, *finding.pixel) for finding in findings if finding.pixel)
        title = f"<title>Picture {picture}: {plane}</title>"
        return f'<svg class="plane" role="img" viewBox="0 0 {WIDTH} {PICTURE_HEIGHT}">{title}{image}{marks}</svg>'

    def widest_cel(self, view: int) -> str:
        with suppress(Sci0Error, ValueError):  # a view that is damaged, or has no pixels
            cel = max(
                (cel for cels in self.game.view(view).loops for cel in cels if cel.pixels.size), key=attrgetter("width")
            )
            return f'<img class="cel" alt="Its widest cel" src="{data_url(Frame(cel.pixels, EGA))}">'
        return ""

    def definitions(self) -> Iterator[str]:
        """Of all the planes that have been asked for."""
        yield f'<svg class="definitions"><defs>{_ARROW}'
        for picture, wanted in self._wanted.items():
            with suppress(Sci0Error):  # it has a finding of its own
                planes = Drawing(self.game.picture(picture), SierraRules()).run().planes
                for name, pixels in zip(PLANE_NAMES, planes, strict=True):
                    if name in wanted:
                        size = f'width="{WIDTH}" height="{PICTURE_HEIGHT}"'
                        yield f'<image id="{name}{picture}" {size} href="{data_url(Frame(pixels, EGA))}"/>\n'
        yield "</defs></svg>"

    def tile(self, room: int, picture: int | None, title: str, style: str, link: str) -> str:
        """A room on the map."""
        size = f'width="{_TILE_WIDTH}" height="{_TILE_HEIGHT}"'
        return (
            f'<a class="tile {style}" href="#{link}"><title>{escape(title)}</title><rect class="edge" {size}/>'
            f'<svg {size} viewBox="0 0 {WIDTH} {PICTURE_HEIGHT}">{self._use(picture, "visual")}</svg>'
            f'<rect width="{8 + 8 * len(str(room))}" height="17"/><text x="4" y="13">{room}</text></a>'
        )


def _ring(finding: Finding, x: int, y: int) -> str:
    radius = 3 if finding.severity == "note" else 9
    place = f'cx="{min(max(x, 0), WIDTH) + 0.5}" cy="{min(max(y, 0), PICTURE_HEIGHT) + 0.5}" r="{radius}"'
    return f'<g class="mark {finding.severity}"><circle {place}/><circle {place}/></g>'


def room_map(cells: Mapping[int, Cell], tiles: Mapping[int, str], ways: Ways) -> Iterator[str]:
    """The ways lie under the rooms. Each room has them again, to show on top when it is pointed at."""
    columns = max(COLUMNS, 1 + max(x for x, _ in cells.values()))
    rows = 1 + max(y for _, y in cells.values())
    arrows = {room: "".join(_way(cells[room], cells[other]) for other in ways[room]) for room in cells}
    yield f'<svg class="map" viewBox="-15 -15 {columns * _ACROSS} {rows * _DOWN}">{"".join(arrows.values())}'
    for room, (x, y) in cells.items():
        place = f'transform="translate({x * _ACROSS} {y * _DOWN})"'
        yield f'<g class="room"><g {place}>{tiles[room]}</g><g class="pointed">{arrows[room]}</g></g>\n'
    yield "</svg>"


def _way(start: Cell, end: Cell) -> str:
    """From the edge of one tile to that of the other."""
    dx, dy = (end[0] - start[0]) * _ACROSS, (end[1] - start[1]) * _DOWN
    inside = 1 / max(abs(dx) / (_TILE_WIDTH / 2 + 4), abs(dy) / (_TILE_HEIGHT / 2 + 4))
    x, y = start[0] * _ACROSS + _TILE_WIDTH / 2, start[1] * _DOWN + _TILE_HEIGHT / 2
    first, last = (f"{x + dx * share:.0f},{y + dy * share:.0f}" for share in (inside, 1 - inside))
    if abs(dx) <= _ACROSS and abs(dy) <= _DOWN:
        return f'<path class="way" d="M{first} {last}"/>'
    bow = _DOWN / hypot(dx, dy) * (1 if start < end else -1)  # round the rooms between, and the same both ways
    return f'<path class="way far" d="M{first}Q{x + dx / 2 + dy * bow:.0f},{y + dy / 2 - dx * bow:.0f} {last}"/>'
