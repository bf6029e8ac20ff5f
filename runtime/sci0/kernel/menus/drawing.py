"""Drawing the bar, the status line and a dropped menu. All of it goes through a port as large as the screen."""

from contextlib import AbstractContextManager

from sci0.formats.grammar import to_cp437
from sci0.graphics.planes import BLACK, PICTURE_TOP, SCREEN_RECT, VISUAL_BIT, WHITE, WIDTH, Rect
from sci0.kernel.faults import Fault
from sci0.kernel.graph import Graph, Port
from sci0.kernel.kernel import Kernel
from sci0.kernel.menus.notation import key_label
from sci0.kernel.menus.records import ENABLED, TICKED, Bar, Item, Menu
from sci0.kernel.text import draw_string, text_size

FULL_BAR, NO_BAR = Rect(0, 0, PICTURE_TOP, WIDTH), Rect(0, 0, 0, 0)
_MARGIN = 8  # before the first title, and before an item's text
_GAP = 7  # after the widest text
_TITLE_BOTTOM = 9
_RULE, _TICK = b"-", b"\x10"


def on_screen(graph: Graph) -> AbstractContextManager[None]:
    return graph.using(Port(top=0, rect=SCREEN_RECT))


def draw_status(kernel: Kernel, bar: Rect, text: str | None) -> None:
    """The rectangle belongs to the menu bar. Without one, black text is drawn but nothing is shown
    (probe/text-display, "status"). None leaves the line as it is ("status-off")."""
    kernel.status_shown = text is not None
    if text is None:
        return
    with on_screen(kernel.graph):
        _clear(kernel.graph, bar, WHITE)
        _write(kernel, 0, 1, to_cp437(text))
        kernel.graph.show(bar)


def draw_bar(kernel: Kernel, bar: Bar, shown: bool) -> None:
    with on_screen(kernel.graph):
        bar.hidden = not shown
        _clear(kernel.graph, bar.rect, WHITE if shown else BLACK)
        left = _MARGIN
        for menu in bar.menus if shown else ():
            width, _ = text_size(menu.title, kernel.font(-1), 0)
            menu.rect = Rect(0, left, _TITLE_BOTTOM, left + width)
            _write(kernel, left, 1, to_cp437(menu.title))
            left += width
        kernel.graph.show(bar.rect)


def flip(graph: Graph, rect: Rect) -> None:
    """Highlight a title or an item, or take that away."""
    graph.invert(rect)
    graph.show(rect)


class Dropped:
    """A menu that is open, from now until `lift`."""

    def __init__(self, kernel: Kernel, menu: Menu) -> None:
        self.kernel, self.menu = kernel, menu
        graph = kernel.graph
        flip(graph, menu.rect)
        self.box = box = self._lay_out()
        self.underbits = graph.save(box, VISUAL_BIT)
        graph.erase(box)
        graph.frame(box)
        for item in menu.items:
            item.rect = item.rect._replace(left=box.left + 1, right=box.right - 1)
            self._draw_item(item)
        graph.port.dimmed = False
        graph.show(box)

    def lift(self) -> None:
        self.kernel.graph.restore(self.underbits)
        self.kernel.reanimate(self.box)
        flip(self.kernel.graph, self.menu.rect)

    def _lay_out(self) -> Rect:
        """Give each item its rows. A text is measured as if it wrapped, though it is drawn on one line."""
        font, left = self.kernel.font(-1), self.menu.rect.left
        top = bottom = self.menu.rect.bottom + 1
        texts = keys = 0
        for item in self.menu.items:
            width, height = text_size(item.text, font, 0)
            item.rect = Rect(bottom, left, bottom + height, left)
            bottom, texts = bottom + height, max(texts, _MARGIN + width)
            keys = max(keys, font.width(key_label(item.key)) if item.key else 0)
        box = Rect(top, left, bottom, left + texts + _GAP + keys).inset(-1)
        return box.moved(min(0, WIDTH - box.right), 0)

    def _draw_item(self, item: Item) -> None:
        kernel, rect, text, font = self.kernel, item.rect, to_cp437(item.text), self.kernel.font(-1)
        kernel.graph.erase(rect)
        kernel.graph.port.dimmed = not item.state & ENABLED
        if text.startswith(_RULE):
            if not font.width(_RULE):
                raise Fault("a menu has a dividing line, but font 0 has no '-' to draw it with")
            _write(kernel, rect.left, rect.top, _RULE * ((rect.width + 1) // font.width(_RULE)))
        else:
            if item.state & TICKED:
                _write(kernel, rect.left, rect.top, _TICK)
            self._show_text(rect.left + _MARGIN, rect.top, text)
        if item.key:
            label = key_label(item.key)
            self._show_text(rect.right - font.width(label), rect.top, label)

    def _show_text(self, x: int, y: int, text: bytes) -> None:
        graph = self.kernel.graph
        _write(self.kernel, x, y, text)
        graph.show((y, x, y + self.kernel.font(-1).height, graph.port.x))


def _clear(graph: Graph, bar: Rect, colour: int) -> None:
    graph.fill(bar, VISUAL_BIT, colour)
    graph.fill(bar._replace(top=bar.bottom - 1), VISUAL_BIT, BLACK)


def _write(kernel: Kernel, x: int, y: int, text: bytes) -> None:
    kernel.graph.port.x, kernel.graph.port.y = x, y
    draw_string(kernel.graph, text, kernel.font(-1))
