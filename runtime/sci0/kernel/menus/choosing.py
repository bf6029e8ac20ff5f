"""MenuSelect: choosing an item by its key, by speech, with the arrows or with the mouse."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from sci0.formats.keys import DIRECTIONS, Key
from sci0.graphics.planes import VISUAL_BIT
from sci0.kernel.events import ANY, JOYSTICK_DOWN, KEY_DOWN, MOUSE_DOWN, MOUSE_UP, SPEECH
from sci0.kernel.kernel import Kernel
from sci0.kernel.menus.drawing import Dropped, draw_bar, flip, on_screen
from sci0.kernel.menus.notation import upper
from sci0.kernel.menus.records import ENABLED, Bar, Item
from sci0.kernel.objects import Waiting

NOT_FOR_MENUS, CANCELLED = -1, 0


class MenuEvent(Protocol):
    type: int
    message: int
    y: int
    claimed: int


@dataclass
class Chooser:
    """Menus and items are numbered from 1, and 0 is none. A choice has the menu in its high byte."""

    kernel: Kernel
    bar: Bar
    said: Callable[[int], bool]
    pause_sound: Callable[[bool], bool]
    menu: int = 0
    item: int = 0
    dropped: Dropped | None = None

    def select(self, event: MenuEvent, pausing: bool) -> Waiting[int]:
        if event.claimed:
            return NOT_FOR_MENUS
        if event.type == JOYSTICK_DOWN or (event.type, event.message) == (KEY_DOWN, Key.ESCAPE):
            choosing = self._by_arrows()
        elif event.type == MOUSE_DOWN and 0 <= event.y < self.bar.rect.bottom:
            choosing = self._by_mouse()
        else:
            return self._by_shortcut(event) if event.type in (KEY_DOWN, SPEECH) else NOT_FOR_MENUS
        event.claimed = 1
        was_paused = self.pause_sound(pausing)
        with on_screen(self.kernel.graph), self._titles():
            yield from choosing
            choice = self.menu << 8 | self.item if self.item else CANCELLED
            self._open(0)
        self.pause_sound(was_paused)
        return choice

    def _by_shortcut(self, event: MenuEvent) -> int:
        key = upper(event.message) if event.message <= 0xFF else event.message
        for menu_number, menu in enumerate(self.bar.menus, 1):
            for number, item in _enabled(menu.items):
                if (item.key and item.key == key) if event.type == KEY_DOWN else (item.said and self.said(item.said)):
                    event.claimed = 1
                    return menu_number << 8 | number
        return NOT_FOR_MENUS

    def _by_arrows(self) -> Waiting[None]:
        """On opening, and after each key of the keypad, whatever has been typed ahead is thrown away."""
        self._turn_to(1)
        self._flush(ANY)
        while True:
            while not (event := self.kernel.events.take()):
                yield 1
            key = event.message if event.type == KEY_DOWN else None
            match key:
                case Key.ENTER:
                    return
                case Key.ESCAPE:
                    self.item = 0
                    return
                case Key.UP:
                    self._step(-1, last=0)
                case Key.DOWN:
                    self._step(1, last=len(self._items()))
                case Key.LEFT | Key.RIGHT:
                    self._turn_to(self.menu + (1 if key == Key.RIGHT else -1))
            if key in DIRECTIONS:
                self._flush(ANY)

    def _turn_to(self, menu: int) -> None:
        self._open((menu - 1) % len(self.bar.menus) + 1)
        self._step(1, last=len(self._items()))

    def _step(self, by: int, last: int) -> None:
        """To the next enabled item. Failing that it stops, unseen, on the last, which Enter then chooses."""
        while self.item != last:
            self._move_to(self.item + by)
            if self._lit():
                return

    def _by_mouse(self) -> Waiting[None]:
        events = self.kernel.events
        while True:
            self._point(*events.pointer)
            yield 1
            if not events.still_down():
                return self._flush(MOUSE_UP)

    def _point(self, x: int, y: int) -> None:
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
        if self.dropped:
            self.dropped.lift()
        self.menu, self.item = menu, 0
        self.dropped = Dropped(self.kernel, self.bar.menus[menu - 1]) if menu else None

    def _move_to(self, item: int) -> None:
        before, self.item = self._lit(), item
        for lit in filter(None, (before, self._lit())):
            flip(self.kernel.graph, lit.rect)

    def _lit(self) -> Item | None:
        return dict(_enabled(self._items())).get(self.item)

    def _items(self) -> Sequence[Item]:
        return self.dropped.menu.items if self.dropped else ()

    def _flush(self, mask: int) -> None:
        while self.kernel.events.take(mask):
            pass

    @contextmanager
    def _titles(self) -> Iterator[None]:
        """Show the titles meanwhile, if something else is in their place."""
        graph, bar, covered = self.kernel.graph, self.bar, None
        if self.kernel.status_shown or bar.hidden:
            covered = graph.save(bar.rect, VISUAL_BIT)
            draw_bar(self.kernel, bar, shown=True)
        yield
        if covered:
            graph.restore(covered)
            graph.show(bar.rect)
            bar.hidden = True


def _enabled(items: Sequence[Item]) -> Iterator[tuple[int, Item]]:
    return ((number, item) for number, item in enumerate(items, 1) if item.state & ENABLED)
