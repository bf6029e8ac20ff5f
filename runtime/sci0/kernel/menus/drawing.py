"""This module draws the menu bar, the status line and an open menu, all through a port as large as the screen."""

from contextlib import AbstractContextManager

from sci0.formats.grammar import to_cp437
from sci0.graphics.planes import BLACK, PICTURE_TOP, SCREEN_RECT, VISUAL_BIT, WHITE, WIDTH, Rect
from sci0.kernel.faults import kernel_call_fault
from sci0.kernel.graph import Graph, Port
from sci0.kernel.kernel import PORT_FONT, Kernel
from sci0.kernel.menus.records import ENABLED, TICKED, Menu, MenuBar, MenuItem, key_label
from sci0.kernel.text import draw_string, text_size

FULL_BAR = Rect(0, 0, PICTURE_TOP, WIDTH)
NO_BAR = Rect(0, 0, 0, 0)  # the menu bar's rectangle in a game that has added no menu
_MARGIN = 8  # pixels before the first title, and before an item's text
_GAP = 7  # pixels between the widest text and the shortcuts
_TITLE_BOTTOM = 9  # the row of the black line under the titles
_DIVIDER = b"-"  # an item that begins with this is drawn as a line of them
_TICK = b"\x10"  # the character that marks a ticked item


def on_screen(graph: Graph) -> AbstractContextManager[None]:
    """Within the context that this function returns, the current port is the whole screen."""
    return graph.using(Port(top=0, rect=SCREEN_RECT))


def draw_status(kernel: Kernel, bar: Rect, text: str | None) -> None:
    """DrawStatus writes the status line in the rectangle of the menu bar.

    If the game has no menu bar, black text is drawn and nothing is shown (probe/text-display, "status"). A text of None
    leaves the line on the screen as it is ("status-off").
    """
    kernel.status_shown = text is not None
    if text is None:
        return
    with on_screen(kernel.graph):
        _clear(kernel.graph, bar, WHITE)
        _write(kernel, 0, 1, to_cp437(text))
        kernel.graph.show(bar)


def draw_bar(kernel: Kernel, bar: MenuBar, shown: bool) -> None:
    """DrawMenuBar draws the titles of the menus, or turns the bar black."""
    with on_screen(kernel.graph):
        bar.hidden = not shown
        _clear(kernel.graph, bar.rect, WHITE if shown else BLACK)
        left = _MARGIN
        for menu in bar.menus if shown else ():
            width, _ = text_size(menu.title, kernel.font(PORT_FONT), 0)
            menu.rect = Rect(0, left, _TITLE_BOTTOM, left + width)
            _write(kernel, left, 1, to_cp437(menu.title))
            left += width
        kernel.graph.show(bar.rect)


class OpenMenu:
    """An open menu drops down as this object is made, and stays on the screen until `close`."""

    def __init__(self, kernel: Kernel, menu: Menu) -> None:
        self.kernel = kernel
        self.menu = menu
        graph = kernel.graph
        graph.highlight(menu.rect)
        self.box = box = self._lay_out()
        self.underbits = graph.save(box, VISUAL_BIT)
        graph.erase(box)
        graph.frame(box)
        for item in menu.items:
            item.rect = item.rect._replace(left=box.left + 1, right=box.right - 1)
            self._draw_item(item)
        graph.port.dimmed = False
        graph.show(box)

    def close(self) -> None:
        self.kernel.graph.restore(self.underbits)
        self.kernel.reanimate(self.box)
        self.kernel.graph.highlight(self.menu.rect)

    def _lay_out(self) -> Rect:
        """This method gives each item its rows, and returns the menu's box.

        A text is measured as if it wrapped, though it is drawn on one line.
        """
        font = self.kernel.font(PORT_FONT)
        left = self.menu.rect.left
        top = bottom = self.menu.rect.bottom + 1
        widest_text = widest_key = 0
        for item in self.menu.items:
            width, height = text_size(item.text, font, 0)
            item.rect = Rect(bottom, left, bottom + height, left)
            bottom += height
            widest_text = max(widest_text, _MARGIN + width)
            if item.key:
                widest_key = max(widest_key, font.width(key_label(item.key)))
        box = Rect(top, left, bottom, left + widest_text + _GAP + widest_key).inset(-1)
        return box.moved(min(0, WIDTH - box.right), 0)

    def _draw_item(self, item: MenuItem) -> None:
        kernel = self.kernel
        rect = item.rect
        text = to_cp437(item.text)
        font = kernel.font(PORT_FONT)
        kernel.graph.erase(rect)
        kernel.graph.port.dimmed = not item.state & ENABLED
        if text.startswith(_DIVIDER):
            if not font.width(_DIVIDER):
                raise kernel_call_fault(
                    "MenuSelect", "a menu has a dividing line, but font 0 has no '-' to draw it with"
                )
            _write(kernel, rect.left, rect.top, _DIVIDER * ((rect.width + 1) // font.width(_DIVIDER)))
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
        graph.show((y, x, y + self.kernel.font(PORT_FONT).height, graph.port.x))


def _clear(graph: Graph, bar: Rect, colour: int) -> None:
    """This function fills the bar with a colour, and draws the black line under it."""
    graph.fill(bar, VISUAL_BIT, colour)
    graph.fill(bar._replace(top=bar.bottom - 1), VISUAL_BIT, BLACK)


def _write(kernel: Kernel, x: int, y: int, text: bytes) -> None:
    kernel.graph.port.x, kernel.graph.port.y = x, y
    draw_string(kernel.graph, text, kernel.font(PORT_FONT))
