"""The interpreter's graphics state, and the calls that concern the picture as a whole."""

from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache

from sci0.errors import blame
from sci0.formats.font import Font
from sci0.formats.game import Game
from sci0.formats.view import Cel, View
from sci0.graphics.bands import Bands
from sci0.graphics.drawing import Drawing, clear_picture, draw_line
from sci0.graphics.palette_rules import DocumentedRules, PaletteRules, palette_rules
from sci0.graphics.planes import PICTURE_RECT, PICTURE_TOP, PRIORITY_BIT, VISUAL_BIT, Box, Rect
from sci0.kernel.graph import Graph, Port
from sci0.kernel.windows import WindowManager


class PictureState(IntEnum):
    """Sierra's picNotValid. Until a picture is shown, text and cels drawn on it are not shown either."""

    SHOWN = 0
    NEW = 1
    OTHER_PLANE = 2


class Kernel:
    def __init__(self, game: Game, rules: str = "sierra", seed: int = 0) -> None:
        self.game, self.seed = game, seed
        self.view: Callable[[int], View] = lru_cache(maxsize=64)(game.view)
        self.picture_port = Port(chrome=False)
        self.graph = Graph(self.picture_port)
        self.windows = WindowManager(self.graph, game, self.reanimate)
        self.bands = Bands.spread()
        self.picture_state = PictureState.NEW
        self.show_style = 0
        self.show_mask = VISUAL_BIT
        self.last_cast: list[tuple[Cel, Box, int]] = []  # with each one's place and priority
        self.has_menu_bar = False
        self.caret: Box | None = None
        self._rule_sets: dict[str, PaletteRules] = {}
        self.use_rules(rules)

    def use_rules(self, name: str) -> None:
        """Each rule set keeps its own palette state."""
        if name not in self._rule_sets:
            self._rule_sets[name] = palette_rules(name, self.seed)
        self.rules = self._rule_sets[name]
        self.windows.documented = isinstance(self.rules, DocumentedRules)

    def font(self, number: int) -> Font:
        """-1 is the current port's font."""
        return self.game.font(self.graph.port.font if number == -1 else number)

    def draw_pic(self, number: int, style: int | None = None, clear: bool = True, palette: int = 0) -> None:
        """The picture waits for Animate to show it. Under an open window it shows at once, with no transition."""
        drawing = Drawing(self.game.picture(number), self.rules, palette, self.graph.memory)
        if style is not None:
            self.show_style = style
        with self.windows.lifted(), blame(self.game.resource("pic", number)):
            if clear:
                clear_picture(self.graph.memory)
            drawing.run()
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
