"""This module has the kernel's state, and the kernel calls that concern the picture or the screen as a whole."""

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
from sci0.kernel.arithmetic import RandomGenerator
from sci0.kernel.clock import Clock
from sci0.kernel.events import EventQueue
from sci0.kernel.graph import Graph, Port
from sci0.kernel.memory import Allocator, Hunk
from sci0.kernel.objects import FRAME, PlacedView, Waiting
from sci0.kernel.rewindable import Rewindable
from sci0.kernel.windows import WindowManager, WindowRules

PORT_FONT = -1  # in place of a font's number, this means the current port's font

_MAX_REMEMBERED = 256  # pictures, and views added to them; a game may add them for ever without clearing the screen
_SHAKE_PIXELS = 8
_SHAKE_FRAMES = 3  # for which each position of a shake is shown
_SHAKE_DOWN = 1  # the bits of ShakeScreen's direction
_SHAKE_RIGHT = 2

# A cast member as Animate last drew it: the cel, its rectangle, its priority, and its view, loop and cel numbers.
DrawnCel = tuple[Cel, Box, int, int, int, int]


class PictureState(IntEnum):
    """This says whether the picture has reached the screen yet. It is Sierra's picNotValid.

    Until a picture is shown, text and cels on it are not shown either.
    """

    SHOWN = 0
    NEW = 1
    OTHER_PLANE = 2  # Show has asked for another plane


@dataclass
class Caret:
    """The caret is the blinking cursor of an edit field."""

    rect: Box = (0, 0, 0, 0)
    lit: bool = False
    steady_until: int = 0  # the tick after which it blinks


@dataclass
class AddedView:
    """This record keeps a view's properties as they were when it was added to the picture."""

    view: int
    loop: int
    cel: int
    x: int
    y: int
    z: int
    priority: int
    signal: int

    @classmethod
    def of(cls, placed: PlacedView) -> "AddedView":
        return cls(placed.view, placed.loop, placed.cel, placed.x, placed.y, placed.z, placed.priority, placed.signal)


class Kernel(Rewindable):
    """A Kernel holds all that the kernel calls remember. A scene has one, and so has a running game."""

    STATE = (
        *("seed", "random", "_rule_sets", "rules_name", "rules"),
        *("bands", "pictures", "added_views", "picture_state", "show_style", "show_mask"),
        *("last_cast", "last_cast_blocks", "has_menu_bar", "status_shown", "caret", "cursor", "cursor_shown", "shake"),
    )
    PARTS = ("clock", "events", "picture_port", "graph", "windows")
    NOT_STATE = ("game", "heap", "hunk", "view", "paced")

    def __init__(
        self, game: Game, rules: str = "sierra", seed: int = 0, heap: Allocator | None = None, hunk: Hunk | None = None
    ) -> None:
        self.game = game
        self.seed = seed
        self.heap = heap or Allocator()
        self.hunk = hunk or Hunk(game)
        self.view: Callable[[int], ViewResource] = self.hunk.view
        self.clock = Clock()
        self.events = EventQueue()
        self.random = RandomGenerator(seed)
        self.picture_port = Port(chrome=0)
        self.graph = Graph(self.picture_port, self.hunk)
        self.windows = WindowManager(self.graph, self.heap, self.hunk, self.reanimate)
        self.bands = Bands.spread()  # the priority of each row
        # These two say what the planes hold, so that the room tester can paint it again.
        self.pictures: deque[tuple[int, int]] = deque(maxlen=_MAX_REMEMBERED)  # each one's number and palette
        self.added_views: deque[AddedView] = deque(maxlen=_MAX_REMEMBERED)
        self.picture_state: int = PictureState.NEW
        self.show_style = 0  # the transition with which a new picture is shown
        self.show_mask = VISUAL_BIT  # the plane that the screen shows
        self.last_cast: list[DrawnCel] = []
        self.last_cast_blocks: list[int] = []  # Sierra's record of that on the heap: a list's header, then its nodes
        self.has_menu_bar = False  # only for a scene; a game keeps its menus on the heap
        self.status_shown = False  # until (DrawStatus 0), even if the menu bar is drawn over it
        self.caret = Caret()
        self.cursor: Cursor | None = None  # None for the game's arrow
        self.cursor_shown = True
        self.shake = (0, 0)  # how far the display is moved right and down
        self.paced = True  # whether anyone sees the frames of a transition or a shake
        self._rule_sets: dict[str, PaletteRules] = {}
        self.use_rules(rules)

    def use_rules(self, name: str) -> None:
        """This method switches to the rule set of a name, "sierra" or "documented".

        The name chooses both palette rules and window rules. Each set keeps its own palette state.
        """
        if name not in self._rule_sets:
            self._rule_sets[name] = palette_rules(name, self.seed)
        self.rules_name = name
        self.rules = self._rule_sets[name]
        self.windows.rules = WindowRules(name)

    def font(self, number: int) -> Font:
        """This method returns a font, whose number may be PORT_FONT."""
        return self.hunk.font(self.graph.port.font if number == PORT_FONT else number)

    def draw_pic(self, number: int, style: int | None = None, clear: bool = True, palette: int = 0) -> None:
        """DrawPic draws a picture on the planes, and leaves it for Animate to show.

        Under an open window it shows at once, with no transition.
        """
        drawing = Drawing(self.hunk.picture(number), self.rules, palette, self.graph.memory)
        if style is not None:
            self.show_style = style
        with self.windows.lifted(), blame(self.game.resource("pic", number)):
            if clear:
                clear_picture(self.graph.memory)
                self.pictures.clear()
                self.added_views.clear()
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
        """Show makes the screen show this plane, from the next Animate on."""
        self.picture_state = PictureState.OTHER_PLANE
        self.show_mask = mask

    def show_unless_pending(self, rect: Box) -> None:
        """This method shows a rectangle of the current port, unless a new picture is still waiting to be shown."""
        if self.picture_state == PictureState.SHOWN:
            self.graph.show(rect)

    def reanimate(self, rect: Rect) -> None:
        """This method shows a rectangle of the current port, with the cast as Animate last drew it."""
        graph = self.graph
        rect = rect.moved(graph.port.left, graph.port.top - PICTURE_TOP)
        with graph.using(self.picture_port):
            saved = []
            for cel, place, priority, *_ in self.last_cast:
                saved.append(graph.save(place, VISUAL_BIT | PRIORITY_BIT))
                graph.draw_cel(cel, place[0], place[1], priority)
            graph.show(rect, self.show_mask)
            for bits in reversed(saved):
                graph.restore(bits)

    @contextmanager
    def unpaced(self) -> Iterator[None]:
        """Within this context nobody watches the screen, so transitions and shakes take no frames."""
        was_paced = self.paced
        self.paced = False
        try:
            yield
        finally:
            self.paced = was_paced

    def forget_last_cast(self) -> None:
        """This method frees the record of the cast as last drawn: first the nodes, and then the list's header."""
        blocks = self.last_cast_blocks
        for address in blocks[1:] + blocks[:1]:
            self.heap.free(address)
        self.last_cast = []
        self.last_cast_blocks = []

    def set_cursor(self, number: int, shown: bool | None = None) -> None:
        self.cursor = self.hunk.cursor(number)
        if shown is not None:
            self.cursor_shown = shown

    def shake_screen(self, times: int, direction: int = _SHAKE_DOWN) -> Waiting[None]:
        """ShakeScreen moves the display to and fro.

        Moving the display back counts as one of the `times` too (probe/shake).
        """
        right = _SHAKE_PIXELS if direction & _SHAKE_RIGHT else 0
        down = _SHAKE_PIXELS if direction & _SHAKE_DOWN else 0
        if self.paced:
            for turn in range(times):
                self.shake = (0, 0) if turn % 2 else (right, down)
                yield from [FRAME] * _SHAKE_FRAMES
        self.shake = (0, 0)

    def draw_cel(self, cel: Cel, x: int, y: int, priority: int) -> None:
        """DrawCel draws a cel with its top left corner at this place in the current port, and shows it."""
        self.graph.draw_cel(cel, y, x, priority)
        self.show_unless_pending((y, x, y + cel.height, x + cel.width))

    def draw_line(self, start: tuple[int, int], end: tuple[int, int], inks: tuple[int, int, int]) -> None:
        """This method draws a line on the planes, for the kernel call Graph.

        The ends are x and y in the current port. `inks` has a colour, a priority and a control, each -1 for none.
        """
        dx = self.graph.port.left
        dy = self.graph.port.top - PICTURE_TOP
        draw_line(self.graph.memory, self.rules, (start[0] + dx, start[1] + dy), (end[0] + dx, end[1] + dy), inks)

    def on_control(self, mask: int, rect: Box) -> int:
        """OnControl returns a bit for each colour that a plane has within a rectangle of the picture."""
        graph = self.graph
        port = graph.port
        graph.port = self.picture_port  # `Graph.using` would be too slow for a call that every step of an actor makes
        found = graph.colours_in(rect, mask)
        graph.port = port
        return found
