"""This module is the window manager, which serves NewWindow, DisposeWindow and SetPort."""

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

# The bits of a window's style.
NO_SAVE = 1  # the window is transparent, and saves no underbits
NO_BORDER = 2
TITLED = 4
CUSTOM = 128  # a script draws the window

TITLE_HEIGHT = 10  # rows
MAX_WINDOWS = 256  # a limit of sci0's, which stops a scene that opens windows for ever
PORT_BYTES = 34  # what a port takes on the heap
WINDOW_BYTES = 52
_NO_PRIORITY = -1  # a window with this priority leaves the priority plane alone
_WINDOW_PRIORITY = 15  # any other window gets this one, whichever was asked for


class WindowRules(StrEnum):
    """These are the rule sets as they apply to windows. They differ only in the custom style."""

    SIERRA = "sierra"
    DOCUMENTED = "documented"

    def is_custom(self, style: int) -> bool:
        """This method says whether a style asks for a custom window, which the game's scripts draw themselves.

        Version 0.000.685 has no wCustom bit: it compares the whole style with 129 (probe/window-styles).
        """
        return style == CUSTOM | NO_SAVE if self is WindowRules.SIERRA else bool(style & CUSTOM)


@dataclass(eq=False)
class Window(Port):
    """A window is a port with a frame, and with the pixels that it covers."""

    frame: Rect = PICTURE_RECT  # with title bar and shadow, in the picture
    style: int = 0
    title: str = ""
    saves: int = 0  # the planes that its underbits hold
    underbits: Underbits | None = None
    title_address: int = 0  # of its copy on the heap


class WindowManager(Rewindable):
    """The window manager opens, draws and closes windows. `reanimate` shows a rectangle with the cast on it."""

    STATE = ("desktop", "open", "rules", "title_back", "title_colour")
    NOT_STATE = ("graph", "heap", "hunk", "reanimate", "picture")

    def __init__(self, graph: Graph, heap: Allocator, hunk: Hunk, reanimate: Callable[[Rect], None]) -> None:
        self.graph = graph
        self.heap = heap
        self.hunk = hunk
        self.reanimate = reanimate
        self.picture = graph.port
        self.desktop = Port()  # frames are drawn through this port
        self.open: list[Window] = []  # back to front
        self.rules = WindowRules.SIERRA
        self.title_back = GREY
        self.title_colour = WHITE

    def set_port(self, port: Port | None) -> None:
        """SetPort makes a port the current one. No port means the desktop."""
        self.graph.port = port or self.desktop

    @contextmanager
    def keeping_port(self) -> Iterator[None]:
        """When this context ends, the port that was current is made current again, unless its window has closed."""
        port = self.graph.port
        yield
        if port in self.open or not isinstance(port, Window):
            self.set_port(port)

    def new_window(self, rect: Rect, title: str | None, style: int, priority: int, colour: int, back: int) -> Window:
        """NewWindow opens a window whose inside is `rect`, in the picture's coordinates, and makes it the port."""
        if len(self.open) == MAX_WINDOWS:
            raise Sci0Error(f"{MAX_WINDOWS} windows are open, which is the limit; DisposeWindow closes one")
        frame = rect
        if not self.rules.is_custom(style) and not style & NO_BORDER:
            # Room for the frame and the shadow. A title raises the roof, and lowers the floor by one more row.
            above, below = (TITLE_HEIGHT, 2) if style & TITLED else (1, 1)
            frame = Rect(rect.top - above, rect.left - 1, rect.bottom + below, rect.right + 2)
        if frame.height > HEIGHT:
            logging.getLogger("sci0").warning(
                "a window is %d rows high and the screen %d; Sierra's interpreter garbles it, and sci0 cuts it off",
                frame.height,
                HEIGHT,
            )
        # The window is moved onto the picture. Where it cannot fit, its bottom and left edges win.
        dy = min(max(0, -frame.top), PICTURE_RECT.bottom - frame.bottom)
        dx = max(min(0, PICTURE_RECT.right - frame.right), -frame.left)
        saved_planes = VISUAL_BIT if priority == _NO_PRIORITY else VISUAL_BIT | PRIORITY_BIT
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
            saves=0 if style & NO_SAVE else saved_planes,
        )
        if title is not None and style & TITLED:
            window.title_address = self.heap.allocate(len(title) + 1, BlockUse.WINDOWS)
        self.open.append(window)
        with self.graph.using(self.desktop):
            self._draw_window(window)
        self.graph.port = window
        return window

    def _draw_window(self, window: Window) -> None:
        """This method saves the pixels under a window, and draws its frame, title and background.

        It is Sierra's RDrawWindow. Its steps are numbered as in the Logo Pending article.
        """
        graph = self.graph
        rect = window.frame
        self.desktop.colour = BLACK
        if not window.style & NO_SAVE:  # 1. Save the underbits.
            window.underbits = graph.save(rect, window.saves)
        if not self.rules.is_custom(window.style):  # 2.
            graph.fill(rect, window.saves & PRIORITY_BIT, priority=_WINDOW_PRIORITY)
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
        """DisposeWindow closes a window, and puts back the pixels that it covered.

        Nothing else is drawn again, so closing windows out of order leaves ghosts (probe/window-stacking).
        """
        if window not in self.open:
            raise Sci0Error("this window is already closed")
        self.graph.port = self.desktop
        self._restore_underbits(window)
        self.reanimate(window.frame)
        self.open.remove(window)
        self.graph.port = self.open[-1] if self.open else self.picture
        if window.title_address:
            self.heap.free(window.title_address)
        self.heap.free(window.address)

    def _restore_underbits(self, window: Window) -> None:
        """This method puts back the pixels that a window covered.

        A game's window knows those by their handle. After a saved game is restored, other pixels may have that handle.
        """
        self.graph.restore(self.hunk.find(window.underbits))

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """Within this context the windows are off the planes, so that a picture can be drawn under them."""
        self._swap_underbits(self.open[::-1])
        yield
        self._swap_underbits(self.open)

    def _swap_underbits(self, windows: list[Window]) -> None:
        """This method exchanges what each window has saved with what is now in its place."""
        with self.graph.using(self.desktop):
            for window in windows:
                if window.saves:
                    covering = self.graph.save(window.frame, window.saves)
                    self._restore_underbits(window)
                    window.underbits = covering
