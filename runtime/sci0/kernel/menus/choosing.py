"""MenuSelect lets the player choose an item: by its key, by a sentence, with the arrows or with the mouse."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from sci0.formats.keys import DIRECTIONS, KeyCode
from sci0.graphics.planes import VISUAL_BIT
from sci0.kernel.events import ANY, JOYSTICK_DOWN, KEY_DOWN, MOUSE_DOWN, MOUSE_UP, SPEECH
from sci0.kernel.kernel import Kernel
from sci0.kernel.menus.drawing import OpenMenu, draw_bar, on_screen
from sci0.kernel.menus.records import ENABLED, MenuBar, MenuItem, upper
from sci0.kernel.objects import Waiting

# MenuSelect's results, other than the choice of an item.
NOT_FOR_MENUS = -1
CANCELLED = 0


class MenuEvent(Protocol):
    """MenuSelect uses these properties of an Event object."""

    type: int
    message: int
    y: int
    claimed: int


@dataclass
class MenuChooser:
    """This class serves one call of MenuSelect. Menus and items are numbered from 1, and 0 means none."""

    kernel: Kernel
    bar: MenuBar
    said: Callable[[int], bool]  # whether the player's sentence matches the spec at this address
    pause_sound: Callable[[bool], bool]  # it returns whether sound was paused before
    menu: int = 0
    item: int = 0
    open_menu: OpenMenu | None = None

    def select(self, event: MenuEvent, pausing: bool) -> Waiting[int]:
        """This method returns the chosen item, with its menu's number in the high byte.

        Escape, or a click on the bar, opens the menus, and the game then waits until they close.
        """
        if event.claimed:
            return NOT_FOR_MENUS
        if event.type == JOYSTICK_DOWN or (event.type, event.message) == (KEY_DOWN, KeyCode.ESCAPE):
            choosing = self._by_arrows()
        elif event.type == MOUSE_DOWN and 0 <= event.y < self.bar.rect.bottom:
            choosing = self._by_mouse()
        else:
            return self._by_shortcut(event) if event.type in (KEY_DOWN, SPEECH) else NOT_FOR_MENUS
        event.claimed = 1
        was_paused = self.pause_sound(pausing)
        with on_screen(self.kernel.graph), self._titles_shown():
            yield from choosing
            choice = self.menu << 8 | self.item if self.item else CANCELLED
            self._open(0)
        self.pause_sound(was_paused)
        return choice

    def _by_shortcut(self, event: MenuEvent) -> int:
        """This method finds the first enabled item whose key was pressed, or whose spec matches the sentence."""
        key = upper(event.message) if event.message <= 0xFF else event.message
        for menu_number, menu in enumerate(self.bar.menus, 1):
            for number, item in _enabled(menu.items):
                if event.type == KEY_DOWN:
                    chosen = item.key != 0 and item.key == key
                else:
                    chosen = item.said != 0 and self.said(item.said)
                if chosen:
                    event.claimed = 1
                    return menu_number << 8 | number
        return NOT_FOR_MENUS

    def _by_arrows(self) -> Waiting[None]:
        """This method lets the player move through the menus with the arrow keys, until Enter or Escape.

        When the menu opens, and after each key of the keypad, whatever has been typed ahead is thrown away.
        """
        self._open_by_arrows(1)
        self._discard_events(ANY)
        while True:
            while not (event := self.kernel.events.take()):
                yield 1
            key = event.message if event.type == KEY_DOWN else None
            match key:
                case KeyCode.ENTER:
                    return
                case KeyCode.ESCAPE:
                    self.item = 0
                    return
                case KeyCode.UP:
                    self._step(-1, last=0)
                case KeyCode.DOWN:
                    self._step(1, last=len(self._items()))
                case KeyCode.LEFT | KeyCode.RIGHT:
                    self._open_by_arrows(self.menu + (1 if key == KeyCode.RIGHT else -1))
            if key in DIRECTIONS:
                self._discard_events(ANY)

    def _open_by_arrows(self, menu: int) -> None:
        """This method opens a menu at its first enabled item. The menus go round at both ends of the bar."""
        self._open((menu - 1) % len(self.bar.menus) + 1)
        self._step(1, last=len(self._items()))

    def _step(self, by: int, last: int) -> None:
        """This method moves up or down to the next enabled item.

        If there is none, it stops at `last` with no highlight, and Enter then chooses that disabled item.
        """
        while self.item != last:
            self._move_to(self.item + by)
            if self._highlighted():
                return

    def _by_mouse(self) -> Waiting[None]:
        events = self.kernel.events
        while True:
            self._point(*events.pointer)
            yield 1
            if not events.still_down():
                self._discard_events(MOUSE_UP)
                return

    def _point(self, x: int, y: int) -> None:
        """This method opens the menu, or highlights the item, that is under the pointer."""
        if self.bar.rect.contains(x, y):
            self._move_to(0)
            titles = enumerate((menu.rect._replace(bottom=menu.rect.bottom + 1) for menu in self.bar.menus), 1)
            menu = next((number for number, rect in titles if rect.contains(x, y)), 0)
            if menu != self.menu:
                self._open(menu)
        else:
            item = next((number for number, item in _enabled(self._items()) if item.rect.contains(x, y)), 0)
            if item != self.item:
                self._move_to(item)

    def _open(self, menu: int) -> None:
        """This method closes the open menu, and opens the one with this number."""
        if self.open_menu:
            self.open_menu.close()
        self.menu = menu
        self.item = 0
        self.open_menu = OpenMenu(self.kernel, self.bar.menus[menu - 1]) if menu else None

    def _move_to(self, item: int) -> None:
        if old := self._highlighted():
            self.kernel.graph.highlight(old.rect)
        self.item = item
        if new := self._highlighted():
            self.kernel.graph.highlight(new.rect)

    def _highlighted(self) -> MenuItem | None:
        return dict(_enabled(self._items())).get(self.item)

    def _items(self) -> Sequence[MenuItem]:
        return self.open_menu.menu.items if self.open_menu else ()

    def _discard_events(self, mask: int) -> None:
        while self.kernel.events.take(mask):
            pass

    @contextmanager
    def _titles_shown(self) -> Iterator[None]:
        """Within this context the bar shows the menus' titles, even if the status line was in their place."""
        graph = self.kernel.graph
        bar = self.bar
        covered = None
        if self.kernel.status_shown or bar.hidden:
            covered = graph.save(bar.rect, VISUAL_BIT)
            draw_bar(self.kernel, bar, shown=True)
        yield
        if covered:
            graph.restore(covered)
            graph.show(bar.rect)
            bar.hidden = True


def _enabled(items: Sequence[MenuItem]) -> Iterator[tuple[int, MenuItem]]:
    """This function yields each enabled item with its number."""
    return ((number, item) for number, item in enumerate(items, 1) if item.state & ENABLED)
