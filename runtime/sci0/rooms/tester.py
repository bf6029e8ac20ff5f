"""The room tester's state, and what each key and click does to it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sci0.checks import Checker
from sci0.checks.findings import Finding
from sci0.errors import Sci0Error
from sci0.graphics.lighting import TIMES_OF_DAY
from sci0.graphics.palette_rules import RULE_SETS
from sci0.graphics.planes import PICTURE_RECT
from sci0.kernel.keys import KEYS
from sci0.rooms.history import Stroke, explain_colour, pixel_history
from sci0.rooms.walk import RoomWalk
from sci0.scene.classes.player import DIRECTIONS, head, walk_to

VIEWS = ("visual", "priority", "control", "visual + priority", "visual + control")
KEY_HELP = [
    ("Arrows", "walk; the same arrow stops"),
    ("Right click", "walk there"),
    ("Middle click", "put the hero there (or H at the marked pixel)"),
    ("Click", "list the commands that painted a pixel"),
    ("1 2 3", "visual, priority, control"),
    ("4 5", "blend priority, blend control"),
    ("B R C", "bands, reachable area, check's findings"),
    ("P S T", "palette, rule set, time of day"),
    ("U Z", "undither, zoom (also the wheel)"),
    (", . < >", "scrub by 1 or 25 commands, or drag the bar"),
    ("Home End", "scrub to the start, to the end"),
    ("PgUp PgDn", "previous and next picture"),
    ("Esc", "clear the marked pixel and the scrubbing"),
]
_TIMES = ("day", "dusk", "night", "dawn")
_ZOOMS = (1, 2, 4, 8)
_TICKS_PER_CYCLE = 3


@dataclass(frozen=True)
class Inspection:
    pixel: tuple[int, int]
    strokes: list[Stroke]
    sentence: str


class Tester:
    def __init__(self, walk: RoomWalk) -> None:
        self.walk = walk
        self.version = 0  # counts changes to what is shown
        self.view = 0
        self.overlays: set[str] = set()  # of bands, reach, findings and undither
        self.zoom = 1
        self.time = "day"
        self.scrubbed: int | None = None  # the last command drawn; None is the whole picture, with the hero
        self.inspection: Inspection | None = None
        self.findings: list[Finding] = []
        self.problem = ""  # why the last good frame is still on view
        self.reloads = 0
        self._ticks = 0
        self._page = walk.number  # may be ahead of the room, so that paging passes a broken picture
        self._actions: dict[str, Callable[[], None]] = {
            **{str(number + 1): partial(setattr, self, "view", number) for number in range(len(VIEWS))},
            **{name[0]: partial(self._toggle, name) for name in ("bands", "reach", "undither")},
            **{key: partial(self._scrub_by, by) for key, by in {",": -1, ".": 1, "<": -25, ">": 25}.items()},
            **{key: partial(self._turn_page, by) for key, by in {"pageup": -1, "pagedown": 1, "[": -1, "]": 1}.items()},
            "c": partial(self._toggle, "findings"),
            "home": partial(self.scrub, 0),
            "end": partial(setattr, self, "scrubbed", None),
            "escape": self._clear,
            "h": lambda: self.place(*self.inspection.pixel) if self.inspection else None,
            "p": lambda: self._redraw(walk.rules, (walk.palette + 1) % 4),
            "s": lambda: self._redraw(next(name for name in RULE_SETS if name != walk.rules), walk.palette),
            "t": self._next_time,
            "z": lambda: setattr(self, "zoom", _ZOOMS[(_ZOOMS.index(self.zoom) + 1) % len(_ZOOMS)]),
        }

    def tick(self) -> None:
        self._ticks += 1
        if self._ticks % _TICKS_PER_CYCLE == 0:
            self._attempt(self._cycle, counts=False)

    def _cycle(self) -> None:
        self.version += self.walk.cycle()

    def press(self, key: str) -> None:
        if key.lower() in self._actions:
            self._attempt(self._actions[key.lower()])
        elif KEYS.get(key) in DIRECTIONS:
            self.scrubbed = None
            self._attempt(partial(head, self.walk.hero, *DIRECTIONS[KEYS[key]]))

    def _attempt(self, action: Callable[[], None], counts: bool = True) -> None:
        try:
            action()
        except Sci0Error as error:
            self.problem, self.walk.hero.mover, counts = str(error), 0, True
        self.version += counts

    def reload(self) -> None:
        self._attempt(self._reload)

    def _reload(self) -> None:
        self.walk.reload()
        self.reloads += 1
        self._picture_changed()

    def _turn_page(self, by: int) -> None:
        self._page = self.walk.game.neighbour("pic", self._page, by)
        self.walk.enter(self._page)
        self._clear()
        self._picture_changed()

    def _redraw(self, rules: str, palette: int) -> None:
        self.walk.redraw(rules, palette)
        if self.inspection:
            self.inspect(*self.inspection.pixel)

    def _picture_changed(self) -> None:
        self.problem = ""
        if self.scrubbed is not None:
            self.scrub(self.scrubbed)
        if self.inspection:
            self.inspect(*self.inspection.pixel)
        self._check()

    def _check(self) -> None:
        walk = self.walk
        found = Checker(walk.game, walk.ego).check_picture(walk.number) if "findings" in self.overlays else []
        self.findings = [finding for finding in found if finding.severity != "note"]

    def _toggle(self, overlay: str) -> None:
        self.overlays ^= {overlay}
        if overlay == "findings":
            self._check()

    def _clear(self) -> None:
        self.scrubbed = self.inspection = None

    def _next_time(self) -> None:
        self.time = _TIMES[(_TIMES.index(self.time) + 1) % len(_TIMES)]
        self.walk.stage.monitor.fade(TIMES_OF_DAY[self.time], 0)

    def _scrub_by(self, by: int) -> None:
        self.scrub((len(self.walk.drawing.picture) if self.scrubbed is None else self.scrubbed) + by)

    def scrub(self, command: int) -> None:
        count = len(self.walk.drawing.picture)
        self.scrubbed = max(command, 0) if max(command, 0) < count else None
        self.version += 1

    def turn_wheel(self, by: int) -> None:
        self.zoom = _ZOOMS[min(max(_ZOOMS.index(self.zoom) + by, 0), len(_ZOOMS) - 1)]
        self.version += 1

    def inspect(self, x: int, y: int) -> None:
        walk = self.walk
        strokes = pixel_history(walk.drawing.picture, x, y, walk.rules, walk.palette)
        self.inspection = Inspection((x, y), strokes, explain_colour(walk.drawing, x, y))
        self.version += 1

    def walk_to(self, x: int, y: int) -> None:
        self.scrubbed = None
        self._attempt(partial(walk_to, self.walk.hero, x, y))

    def place(self, x: int, y: int) -> None:
        if PICTURE_RECT.contains(x, y):
            self.scrubbed = None
            self._attempt(partial(self.walk.place, x, y))
