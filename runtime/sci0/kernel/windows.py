"""The window manager: RNewWindow, RDrawWindow, DisposeWindow and SetPort."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum

from sci0.errors import Sci0Error
from sci0.formats.game import SYSTEM_FONT
from sci0.graphics.planes import BLACK, GREY, HEIGHT, PICTURE_RECT, PICTURE_TOP, PRIORITY_BIT, VISUAL_BIT, WHITE, Rect
from sci0.kernel.graph import Graph, Port, Underbits
from sci0.kernel.memory import Allocator, BlockUse, Hunk
from sci0.kernel.rewindable import Rewindable
from sci0.kernel.text import CENTRE, text_box

NO_SAVE, NO_BORDER, TITLED, CUSTOM = 1, 2, 4, 128
TITLE_HEIGHT = 10
MAX_WINDOWS = 256
PORT_BYTES, WINDOW_BYTES = 34, 52  # on the heap


class WindowRules(StrEnum):
    """What each rule set means for windows. They differ only in the custom style."""

    SIERRA = "sierra"
    DOCUMENTED = "documented"

    def is_custom(self, style: int) -> bool:
        """Version 0.000.685 has no wCustom bit: it compares the whole style with 129 (probe/window-styles)."""
        return style == CUSTOM | NO_SAVE if self is WindowRules.SIERRA else bool(style & CUSTOM)


@dataclass(eq=False)
class Window(Port):
    frame: Rect = PICTURE_RECT  # with title bar and shadow, in the picture
    style: int = 0
    title: str = ""
    saves: int = 0  # the planes that its underbits hold
    underbits: Underbits | None = None
    title_address: int = 0  # of its copy on the heap


class WindowManager(Rewindable):
    STATE = ("desktop", "open", "rules", "title_back", "title_colour")
    NOT_STATE = ("graph", "heap", "hunk", "reanimate", "picture")

    def __init__(self, graph: Graph, heap: Allocator, hunk: Hunk, reanimate: Callable[[Rect], None]) -> None:
        self.graph, self.heap, self.hunk, self.reanimate = graph, heap, hunk, reanimate
        self.picture = graph.port
        self.desktop = Port()  # frames are drawn through this port
        self.open: list[Window] = []  # back to front
        self.rules = WindowRules.SIERRA
        self.title_back, self.title_colour = GREY, WHITE

    def set_port(self, port: Port | None) -> None:
        """SetPort. No port means the desktop."""
        self.graph.port = port or self.desktop

    @contextmanager
    def keeping_port(self) -> Iterator[None]:
        """Let windows open and close without taking the current port, unless its own window is one that closes."""
        port = self.graph.port
        yield
        if port in self.open or not isinstance(port, Window):
            self.set_port(port)

    def new_window(self, rect: Rect, title: str | None, style: int, priority: int, colour: int, back: int) -> Window:
        if len(self.open) == MAX_WINDOWS:
            raise Sci0Error(f"{MAX_WINDOWS} windows are open, which is the limit; DisposeWindow closes one")
        frame = rect
        if not self.rules.is_custom(style) and not style & NO_BORDER:
            # Room for the frame and the shadow. A title raises the roof, and lowers the floor by one more row.
            above, below = (TITLE_HEIGHT, 2) if style & TITLED else (1, 1)
            frame = Rect(rect.top - above, rect.left - 1, rect.bottom + below, rect.right + 2)
        if frame.height > HEIGHT:
            logging.getLogger("sci0").warning(
                "a window is %d rows high and the screen %d, which garbles Sierra's interpreter; it is cut off here",
                frame.height,
                HEIGHT,
            )
        # Onto the picture. Where it cannot fit, the bottom and left edges win.
        dy = min(max(0, -frame.top), PICTURE_RECT.bottom - frame.bottom)
        dx = max(min(0, PICTURE_RECT.right - frame.right), -frame.left)
        window = Window(
            left=rect.left + dx & ~1,  # a port's origin is always even (probe/window-placement)
            top=rect.top + dy + PICTURE_TOP,
            rect=Rect(0, 0, rect.height, rect.width),
            colour=colour,
            back=back,
            frame=frame.moved(dx, dy),
            style=style,
            title=title or "",
            address=self.heap.allocate(WINDOW_BYTES, BlockUse.WINDOWS),
            saves=0 if style & NO_SAVE else VISUAL_BIT if priority == -1 else VISUAL_BIT | PRIORITY_BIT,
        )
        if title is not None and style & TITLED:
            window.title_address = self.heap.allocate(len(title) + 1, BlockUse.WINDOWS)
        self.open.append(window)
        with self.graph.using(self.desktop):
            self._draw_window(window)
        self.graph.port = window
        return window

    def _draw_window(self, window: Window) -> None:
        """RDrawWindow, numbered as in the Logo Pending article."""
        graph, rect = self.graph, window.frame
        self.desktop.colour = BLACK
        if not window.style & NO_SAVE:  # 1. Save the underbits.
            window.underbits = graph.save(rect, window.saves)
        if not self.rules.is_custom(window.style):  # 2.
            graph.fill(rect, window.saves & PRIORITY_BIT, priority=15)  # whichever priority was asked for
            if not window.style & NO_BORDER:  # 2.1
                rect = rect._replace(bottom=rect.bottom - 1, right=rect.right - 1)
                graph.frame(rect.moved(1, 1))  # 2.1.1 The shadow is a whole rectangle, under the frame.
                graph.frame(rect)
                if window.style & TITLED:  # 2.1.2
                    self._draw_title(window.title, rect._replace(bottom=rect.top + TITLE_HEIGHT))
                    rect = rect._replace(top=rect.top + TITLE_HEIGHT - 1)
                rect = rect.inset(1)  # 2.2 Shrink the rectangle by the frame; without one there is nothing to take.
            if not window.style & NO_SAVE:  # 2.3 Draw the interior.
                graph.fill(rect, VISUAL_BIT, window.back)
        elif self.rules is WindowRules.SIERRA:
            return  # style 129 does not even show
        graph.show(window.frame)  # 3.

    def _draw_title(self, title: str, bar: Rect) -> None:
        self.graph.frame(bar)
        self.graph.fill(bar.inset(1), VISUAL_BIT, self.title_back)
        if title:
            self.desktop.colour = self.title_colour
            text_box(self.graph, title, bar.inset(1), self.hunk.font(SYSTEM_FONT), CENTRE, show=True)
            self.desktop.colour = BLACK

    def dispose(self, window: Window) -> None:
        """Only the underbits go back, so closing out of order leaves ghosts (probe/window-stacking)."""
        if window not in self.open:
            raise Sci0Error("this window is already closed")
        self.graph.port = self.desktop
        self.graph.restore(window.underbits)
        self.reanimate(window.frame)
        self.open.remove(window)
        self.graph.port = self.open[-1] if self.open else self.picture
        if window.title_address:
            self.heap.free(window.title_address)
        self.heap.free(window.address)

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """Take the windows off the planes, so that a picture can be drawn under them, and then put them back."""
        self._swap_underbits(self.open[::-1])
        yield
        self._swap_underbits(self.open)

    def _swap_underbits(self, windows: list[Window]) -> None:
        with self.graph.using(self.desktop):
            for window in windows:
                if window.saves:
                    covering = self.graph.save(window.frame, window.saves)
                    self.graph.restore(window.underbits)
                    window.underbits = covering
