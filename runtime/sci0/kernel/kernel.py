"""The interpreter's state, and the calls that concern the picture as a whole."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum

from sci0.errors import blame
from sci0.formats.cursor import Cursor
from sci0.formats.font import Font
from sci0.formats.game import Game
from sci0.formats.view import Cel, ViewResource
from sci0.graphics.bands import Bands
from sci0.graphics.drawing import Drawing, clear_picture, draw_line
from sci0.graphics.palette_rules import PaletteRules, palette_rules
from sci0.graphics.planes import PICTURE_RECT, PICTURE_TOP, PRIORITY_BIT, VISUAL_BIT, Box, Rect
from sci0.kernel.arithmetic import Dice
from sci0.kernel.clock import Clock
from sci0.kernel.events import Events
from sci0.kernel.graph import Graph, Port
from sci0.kernel.memory import Allocator, Hunk
from sci0.kernel.objects import FRAME, Figure, Waiting
from sci0.kernel.rewindable import Rewindable
from sci0.kernel.windows import WindowManager, WindowRules

_MOST_LAYERS = 256
_SHAKE_PIXELS, _SHAKE_FRAMES = 8, 3


class PictureState(IntEnum):
    """Sierra's picNotValid. Until a picture is shown, text and cels drawn on it are not shown either."""

    SHOWN = 0
    NEW = 1
    OTHER_PLANE = 2


@dataclass
class Caret:
    rect: Box = (0, 0, 0, 0)
    lit: bool = False
    steady_until: int = 0  # the tick after which it blinks


@dataclass
class Fixture:
    """A figure as it was when it was added to the picture."""

    view: int
    loop: int
    cel: int
    x: int
    y: int
    z: int
    priority: int
    signal: int

    @classmethod
    def of(cls, it: Figure) -> "Fixture":
        return cls(it.view, it.loop, it.cel, it.x, it.y, it.z, it.priority, it.signal)


class Kernel(Rewindable):
    STATE = (
        *("dice", "bands", "pictures", "fixtures", "picture_state", "show_style", "show_mask", "last_cast"),
        *("last_cast_blocks", "has_menu_bar", "status_shown", "caret", "cursor", "cursor_shown", "shake"),
        *("seed", "_rule_sets", "rules_name", "rules"),
    )
    PARTS = ("clock", "events", "picture_port", "graph", "windows")
    NOT_STATE = ("game", "heap", "hunk", "view", "paced")

    def __init__(
        self, game: Game, rules: str = "sierra", seed: int = 0, heap: Allocator | None = None, hunk: Hunk | None = None
    ) -> None:
        self.game, self.seed = game, seed
        self.heap, self.hunk = heap or Allocator(), hunk or Hunk(game)
        self.view: Callable[[int], ViewResource] = self.hunk.view
        self.clock, self.events, self.dice = Clock(), Events(), Dice(seed)
        self.picture_port = Port(chrome=0)
        self.graph = Graph(self.picture_port, self.hunk)
        self.windows = WindowManager(self.graph, self.heap, self.hunk, self.reanimate)
        self.bands = Bands.spread()
        # What the planes hold, so that the room tester can paint it again: pictures with their palettes, and views.
        self.pictures: deque[tuple[int, int]] = deque(maxlen=_MOST_LAYERS)
        self.fixtures: deque[Fixture] = deque(maxlen=_MOST_LAYERS)
        self.picture_state: int = PictureState.NEW
        self.show_style = 0
        self.show_mask = VISUAL_BIT
        self.last_cast: list[tuple[Cel, Box, int]] = []  # with each one's place and priority
        self.last_cast_blocks: list[int] = []  # their list on the heap, and then its nodes
        self.has_menu_bar = False  # in a scene; a game keeps its menus on the heap
        self.status_shown = False  # until (DrawStatus 0), even if the menu bar is drawn over it
        self.caret = Caret()
        self.cursor: Cursor | None = None  # None for the game's arrow
        self.cursor_shown = True
        self.shake = (0, 0)  # how far the display is moved right and down
        self.paced = True  # whether anyone sees the frames of a transition or a shake
        self._rule_sets: dict[str, PaletteRules] = {}
        self.use_rules(rules)

    def use_rules(self, name: str) -> None:
        """A rule set's name chooses both palette rules and window rules. Each set keeps its own palette state."""
        if name not in self._rule_sets:
            self._rule_sets[name] = palette_rules(name, self.seed)
        self.rules_name, self.rules = name, self._rule_sets[name]
        self.windows.rules = WindowRules(name)

    def font(self, number: int) -> Font:
        """-1 is the current port's font."""
        return self.hunk.font(self.graph.port.font if number == -1 else number)

    def draw_pic(self, number: int, style: int | None = None, clear: bool = True, palette: int = 0) -> None:
        """The picture waits for Animate to show it. Under an open window it shows at once, with no transition."""
        drawing = Drawing(self.hunk.picture(number), self.rules, palette, self.graph.memory)
        if style is not None:
            self.show_style = style
        with self.windows.lifted(), blame(self.game.resource("pic", number)):
            if clear:
                clear_picture(self.graph.memory)
                self.pictures.clear()
                self.fixtures.clear()
            drawing.run()
        self.pictures.append((number, palette))
        drawing.warn_of_overruns(f"pic.{number:03}")
        self.bands = drawing.bands or self.bands
        if self.windows.open:
            with self.graph.using(self.picture_port):
                self.reanimate(PICTURE_RECT)
        else:
            self.picture_state = PictureState.NEW

    def show_plane(self, mask: int) -> None:
        """Show: from the next Animate on, the screen shows this plane."""
        self.picture_state, self.show_mask = PictureState.OTHER_PLANE, mask

    def show_unless_pending(self, rect: Box) -> None:
        if self.picture_state == PictureState.SHOWN:
            self.graph.show(rect)

    def reanimate(self, rect: Rect) -> None:
        """Show a rectangle of the current port, with the cast as Animate last drew it."""
        graph = self.graph
        rect = rect.moved(graph.port.left, graph.port.top - PICTURE_TOP)
        with graph.using(self.picture_port):
            saved = []
            for cel, place, priority in self.last_cast:
                saved.append(graph.save(place, VISUAL_BIT | PRIORITY_BIT))
                graph.draw_cel(cel, place[0], place[1], priority)
            graph.show(rect, self.show_mask)
            for bits in reversed(saved):
                graph.restore(bits)

    @contextmanager
    def unpaced(self) -> Iterator[None]:
        """Meanwhile nobody watches, so transitions and shakes take no frames."""
        paced, self.paced = self.paced, False
        try:
            yield
        finally:
            self.paced = paced

    def forget_last_cast(self) -> None:
        blocks = self.last_cast_blocks
        for address in blocks[1:] + blocks[:1]:
            self.heap.free(address)
        self.last_cast, self.last_cast_blocks = [], []

    def set_cursor(self, number: int, shown: bool | None = None) -> None:
        self.cursor = self.hunk.cursor(number)
        self.cursor_shown = self.cursor_shown if shown is None else shown

    def shake_screen(self, times: int, direction: int = 1) -> Waiting[None]:
        moved = (_SHAKE_PIXELS * (direction >> 1 & 1), _SHAKE_PIXELS * (direction & 1))
        for turn in range(times * self.paced):  # moving the picture back counts as a turn too (probe/shake)
            self.shake = (0, 0) if turn % 2 else moved
            yield from [FRAME] * _SHAKE_FRAMES
        self.shake = (0, 0)

    def draw_cel(self, cel: Cel, x: int, y: int, priority: int) -> None:
        self.graph.draw_cel(cel, y, x, priority)
        self.show_unless_pending((y, x, y + cel.height, x + cel.width))

    def draw_line(self, start: tuple[int, int], end: tuple[int, int], inks: tuple[int, int, int]) -> None:
        dx, dy = self.graph.port.left, self.graph.port.top - PICTURE_TOP
        ends = (start[0] + dx, start[1] + dy), (end[0] + dx, end[1] + dy)
        draw_line(self.graph.memory, self.rules, *ends, inks)

    def on_control(self, mask: int, rect: Box) -> int:
        """A bit for each colour that a plane has within a rectangle of the picture."""
        graph = self.graph
        before, graph.port = graph.port, self.picture_port
        found = graph.colours_in(rect, mask)
        graph.port = before
        return found
