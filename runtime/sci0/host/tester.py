"""The room tester in the window."""

import gc
import sys
import threading

import pygame

from sci0.authoring.canvas import INK
from sci0.authoring.tester import pointing, view
from sci0.authoring.tester.controls import controls_of
from sci0.authoring.tester.pages import page_of
from sci0.authoring.tester.pointing import Mouse
from sci0.authoring.tester.state import Tab, Tester
from sci0.errors import printable
from sci0.formats.keys import ALT, SHIFT
from sci0.graphics.planes import HEIGHT, WIDTH
from sci0.host import strips
from sci0.host.app import Size, WindowOptions
from sci0.host.keyboard import BUTTON_MODIFIERS, Keystroke, modifiers_of
from sci0.host.panel import Panel
from sci0.host.room_view import LEGEND_HEIGHT, METER_HEIGHT, RoomView, draw_heap_meter, draw_legend
from sci0.host.viewport import fit, size_for
from sci0.host.watch import take
from sci0.host.widget_app import MARGIN, WidgetApp
from sci0.host.widgets import TEXT, lettering
from sci0.kernel.clock import TICKS_A_SECOND

_BAR = strips.HEIGHT + 2 * MARGIN
_PANEL, _WIDEST_PANEL, _LINE = 390, 480, 20
_AROUND = (_PANEL + 3 * MARGIN, 2 * _BAR + 3 * _LINE)  # what the room needs beside it
_TABS_IN_A_ROW = 5
_PANEL_EVERY = 15  # ticks, while only the game changes it
_WITHOUT_ALT = {"f1": "/", "escape": "0"}  # where no game has them


class TesterApp(WidgetApp):
    without_display = "sci0 render, sci0 check and sci0 play --headless need none"

    def __init__(self, tester: Tester, changed: threading.Event, options: WindowOptions) -> None:
        super().__init__(options, changed, tester.attempt, "Alt+" if tester.running else "")
        self.tester, self.controls = tester, controls_of(tester)
        self._keys = self.controls.by_key()
        self._changes = -1
        self._ticks = 0  # since the page was last checked
        self._room_shown: object = None
        self._panel_compared: object = None  # the room's version then
        self._second_shown: int | None = None
        self._title = self._new_title()
        self._held: set[int] = set()  # the buttons that went down in the room
        self._openings, self._modifiers = tester.openings, 0
        self._typed_in_field = False  # the last key. Its text is otherwise kept from a field that the key has opened

    @property
    def title(self) -> str:
        return self._title

    def _new_title(self) -> str:
        tester, hero = self.tester, self.tester.room.hero
        states = {
            "waiting for a whole save": tester.save_unread,
            "crashed": tester.running and tester.running.session.crash,
            "paused": tester.running and tester.running.paused,
        }
        place = f" at {hero.x},{hero.y}" if hero else ""
        return " - ".join([f"sci0 room: {tester.room.title}{place}", *(state for state, on in states.items() if on)])

    @property
    def game_has_keys(self) -> bool:
        return self.tester.running is not None

    @property
    def idle_ticks(self) -> int:
        return self.tester.room.idle_ticks(super().idle_ticks)

    def first_size(self, desktop: Size) -> Size:
        return size_for((WIDTH, HEIGHT), desktop, self.options, _AROUND)

    def lay_out(self, window: pygame.Rect) -> None:
        space = (max(window.width - _AROUND[0], 1), max(window.height - _AROUND[1], 1))
        room = fit((WIDTH, HEIGHT), space, self.options.aspect)
        width = min(window.width - room.width - 3 * MARGIN, _WIDEST_PANEL)
        side = pygame.Rect(window.right - MARGIN - width, _BAR, width, window.height - 2 * _BAR)
        left = pygame.Rect(MARGIN, _BAR, side.left - 2 * MARGIN, space[1])
        self.room = RoomView(self.tester, left, self.options.aspect)
        self._lines = pygame.Rect(left.left, left.bottom + 3, left.width, 3 * _LINE)
        bottom, tabs = window.bottom - _BAR + MARGIN, self.controls.tabs
        self.add_strip(self.controls.top, MARGIN, MARGIN, window.width - 2 * MARGIN)
        self.add_strip(self.controls.under_room, left.left, bottom, left.width)
        self.add_strip(self.controls.under_panel, side.left, bottom, side.width)
        for first in range(0, len(tabs), _TABS_IN_A_ROW):
            self.add_strip(tabs[first : first + _TABS_IN_A_ROW], side.left, side.top, side.width, "#tab")
            side = pygame.Rect(side.left, side.top + strips.HEIGHT + 3, side.width, side.height - strips.HEIGHT - 3)
        self._side = pygame.Rect(side.left, side.top + 3, side.width, side.height - 3)
        self.panel = Panel(self.manager, self.tester, f"{self.prefix}F")

    def tick(self) -> None:
        tester = self.tester
        self._ticks += 1
        if take(self.changed):
            gc.disable()  # until the save is on the screen, since a full collection takes two ticks
            before = tester.message
            tester.reload()
            if tester.save_unread and tester.message != before:
                print(f"sci0: {printable(tester.message)}", file=sys.stderr)
        tester.tick()

    def press(self, key: Keystroke) -> None:
        name = self._our_key(key)
        self.wake()
        self._typed_in_field = self.panel.typing and not key.modifiers & ALT
        if self._typed_in_field:
            if key.key == "escape":
                self.panel.stop_typing()
        elif name == "f":
            self.panel.start_search()
        elif name in self._keys:
            self.panel.stop_typing()
            self.tester.attempt(self._keys[name].act)
            self.refresh()  # the next key may be for a field of the page that this one has opened
        elif key.code is not None:
            self.tester.press(key.code, key.modifiers)

    def _our_key(self, key: Keystroke) -> str | None:
        if key.modifiers & ALT:
            return None if key.modifiers & SHIFT else key.key
        return None if self.game_has_keys else _WITHOUT_ALT.get(key.key, key.chord.lower())

    def handle(self, event: pygame.Event) -> None:
        tester, held = self.tester, modifiers_of(pygame.key.get_mods())
        if event.type != pygame.TEXTINPUT or self._typed_in_field:
            super().handle(event)
        self.panel.handle(event)
        inside = self.room.rect.collidepoint(getattr(event, "pos", pygame.mouse.get_pos()))
        if event.type == pygame.MOUSEMOTION:
            position = self.room.to_picture(event.pos) if inside or self._held else None
            tester.attempt(lambda: pointing.point(tester, position, held))
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP) and held != self._modifiers:
            self._modifiers = held
            tester.attempt(lambda: pointing.point(tester, tester.pointer, held))
        elif event.type == pygame.WINDOWLEAVE and not self._held:
            pointing.point(tester, None)
        elif event.type == pygame.MOUSEWHEEL and inside:
            tester.attempt(lambda: tester.turn_wheel(event.y))
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button in BUTTON_MODIFIERS:
            down, position = event.type == pygame.MOUSEBUTTONDOWN, self.room.to_picture(event.pos)
            if inside if down else event.button in self._held:
                self._held = self._held | {event.button} if down else self._held - {event.button}
                modifiers = BUTTON_MODIFIERS[event.button] | held
                tester.attempt(lambda: pointing.click(tester, Mouse(event.button), down, position, modifiers))

    def draw(self, screen: pygame.Surface) -> list[pygame.Rect]:
        tester = self.tester
        if tester.clipboard:
            pygame.scrap.put_text(tester.clipboard)
            tester.clipboard = ""
        if self._changes != tester.changes or (self._ticks >= _PANEL_EVERY and self._panel_is_stale()):
            self.wake(frames=1)
        shown, self._room_shown = self._room_shown, tester.room.version
        if changed := super().draw(screen):
            self._changes, self._second_shown = tester.changes, self._second
        elif shown != self._room_shown:
            changed = self.room.draw(screen, afresh=False)
        if changed or shown != self._room_shown:
            self._title = self._new_title()
        gc.enable()
        return changed

    @property
    def _second(self) -> int | None:
        running = self.tester.running
        return running.session.now // TICKS_A_SECOND if running else None

    def _panel_is_stale(self) -> bool:
        compared, self._panel_compared, self._ticks = self._panel_compared, self.tester.room.version, 0
        if self._second_shown != self._second:
            return True
        return compared != self._panel_compared and page_of(self.tester) != self.panel.page

    def refresh(self) -> None:
        tester, area = self.tester, self._side.copy()
        self._legend = view.legend(tester)
        area.height -= (METER_HEIGHT + MARGIN) * bool(tester.running) + (LEGEND_HEIGHT + MARGIN) * bool(self._legend)
        self.panel.show(page_of(tester), area)
        if tester.tab is Tab.ROOMS and self._openings != tester.openings:
            self.panel.start_search()
        self._openings = tester.openings

    def paint(self, screen: pygame.Surface) -> None:
        tester, side, lines = self.tester, self._side, self._lines
        self.room.draw(screen, afresh=True)
        self.panel.draw(screen)
        draw_legend(
            screen, pygame.Rect(side.left, self.panel.area.bottom + MARGIN, side.width, LEGEND_HEIGHT), self._legend
        )
        if tester.running:
            meter = pygame.Rect(side.left, side.bottom - METER_HEIGHT, side.width, METER_HEIGHT)
            draw_heap_meter(screen, meter, tester.running.session)
        status, colour = view.status(tester)
        screen.set_clip(lines)
        screen.blit(lettering(self.tip or view.readout(tester), INK, TEXT), lines)
        screen.blit(lettering(status, colour, TEXT - 1, lines.width), lines.move(0, _LINE + 1))
        screen.set_clip(None)
