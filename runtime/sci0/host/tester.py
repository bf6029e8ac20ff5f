"""This is the room tester's window. It lays the tester out, and gives it the keys and the mouse.

An author leaves this window open for hours, so it draws as little as it can. While only the game is moving, it draws
just the changed part of the room. It looks at the other widgets when the author does something, and a few times a
second while the game runs, and draws those that have changed.
"""

import sys
from collections.abc import Callable
from itertools import chain

import pygame

from sci0.authoring.canvas import FAINT, PANEL
from sci0.authoring.tester import view
from sci0.authoring.tester.commands import TesterCommands
from sci0.authoring.tester.elements import Paragraph, key_name
from sci0.authoring.tester.pages import page_of
from sci0.authoring.tester.state import Tab, Tester
from sci0.errors import printable
from sci0.formats.keys import ALT, CTRL, SHIFT
from sci0.graphics.planes import HEIGHT, WIDTH
from sci0.host.app import Size, WindowOptions
from sci0.host.chip import SoundTap
from sci0.host.indicators import METER_HEIGHT, STATUS_BAR_HEIGHT, HeapMeter, PlaneLegend, StatusBar
from sci0.host.keyboard import Keystroke
from sci0.host.menu_bar import MENU_BAR_HEIGHT, WindowMenuBar
from sci0.host.panel import Notes, SidePanel
from sci0.host.room_view import RoomView
from sci0.host.source_view import SourcePane
from sci0.host.style import SUNKEN, scaled
from sci0.host.viewport import fit, size_for
from sci0.host.watch import SaveEvent
from sci0.host.widget_app import MARGIN, TOOLBAR_HEIGHT, WidgetApp
from sci0.host.widgets import ButtonBar, TabBar, Widget
from sci0.host.window import WINDOW_KEY
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.sound.adlib import RegisterWrite

# These sizes are in pixels at a scale of 100%. With them, the room is three times its size on a screen of 1366 by 768.
_UNDER_ROOM_HEIGHT = 34  # of the toolbar with its margins
_TABS_HEIGHT = 30
_LEAST_PANEL_WIDTH = 320  # in a window that has been made narrow
_FIRST_PANEL_WIDTH = 390  # in a new window
_MOST_PANEL_WIDTH = 480
_TOOLBAR_WIDTH = 640  # the side panel leaves so much for the toolbar, if it can

_REFRESH_TICKS = 15  # this often, the open page is made again if the game may have changed it


class TesterApp(WidgetApp):
    """This app shows a `Tester`, and reloads it whenever the watcher reports a save."""

    without_display = "sci0 render, sci0 check and sci0 play --headless need none"

    def __init__(self, tester: Tester, changed: SaveEvent, options: WindowOptions) -> None:
        super().__init__(options, changed, tester.attempt)
        self._tester = tester
        self._saves = changed
        self._sound_tap = SoundTap()
        self._commands = TesterCommands(tester, self)
        tester.menus = self._commands.menus
        self._title = self._new_title()
        self._printed_reload_error = ""
        self._last_key_was_for_a_field = False

        self.menu_bar = WindowMenuBar(tester.menus, self._attempt_command)
        self.tabs = TabBar(pygame.Rect(), [], tester.attempt)
        self.toolbar = ButtonBar(pygame.Rect(), [], tester.attempt)
        self.panel = SidePanel(tester, key_name(self._commands.by_label["Search the page"].key))
        self.status_bar = StatusBar()
        self._long_message = Notes()
        self._legend = PlaneLegend()
        room = tester.running_room
        self._meter = HeapMeter(room, self._commands.pages[Tab.HEAP], tester.attempt) if room else None

        # These say what the widgets were last brought up to date with.
        self._known_revision = -1
        self._known_game: object = None
        self._known_pages_opened = tester.pages_opened
        self._ticks_since_refresh = 0

    @property
    def title(self) -> str:
        return self._title

    def _new_title(self) -> str:
        tester, room = self._tester, self._tester.running_room
        title = f"sci0 room: {tester.room.title}"
        if ego := tester.room.ego:
            title += f" at {ego.x},{ego.y}"
        if tester.reload_error:
            title += " - waiting for a whole save"
        if room and room.unbuilt.files:
            title += " - unbuilt source"
        if room and room.timeline.crash:
            title += " - crashed"
        if room and room.paused:
            frame = tester.inspector.frame if room.debugger.pause else None
            line = room.debugger.code.line_at(frame.place) if frame else None
            title += f" - paused at {line}" if line else " - paused"
        return title

    @property
    def game_has_keys(self) -> bool:
        return self._tester.running_room is not None

    # Time and sound

    @property
    def idle_ticks(self) -> int:
        return self._tester.room.idle_ticks(super().idle_ticks)

    def tick(self) -> None:
        self._ticks_since_refresh += 1
        if self._saves.take():
            self._reload()
        self._tester.tick()

    def _reload(self) -> None:
        tester = self._tester
        tester.reload()
        if tester.reload_error is None:
            self._printed_reload_error = ""
            return
        self._saves.retry_after(tester.reload_error)
        if tester.message != self._printed_reload_error:
            self._printed_reload_error = tester.message
            print(f"sci0: {printable(tester.message)}", file=sys.stderr)

    @property
    def audible(self) -> bool:
        return self._tester.sound.is_audible

    def take_sound(self) -> list[RegisterWrite]:
        return list(chain.from_iterable(self._sound_tap.take(self._tester.sound.scheduler)))

    # What the commands need of the window

    def press_window_key(self, key: str) -> None:
        """With Ctrl+Shift, one of the window's own keys works whether a game is running or not."""
        pygame.event.post(pygame.Event(WINDOW_KEY, keystroke=Keystroke(key.removeprefix("ctrl+"), CTRL | SHIFT)))

    def is_switched_on(self, key: str) -> bool:
        options = self.options
        return {"ctrl+m": options.muted, "f10": options.aspect, "f11": options.fullscreen}.get(key, False)

    def can_search(self) -> bool:
        return self.panel.page.searchable

    def start_search(self) -> None:
        self.panel.start_search()

    # Layout

    @property
    def _height_around_room(self) -> int:
        return scaled(MENU_BAR_HEIGHT) + scaled(_UNDER_ROOM_HEIGHT) + scaled(STATUS_BAR_HEIGHT)

    def first_size(self, desktop: Size) -> Size:
        self.scale_for(desktop)
        around_room = scaled(_LEAST_PANEL_WIDTH), self._height_around_room
        width, height = size_for((WIDTH, HEIGHT), desktop, self.options, around_room)
        least_width, least_height = map(scaled, self.least_size)
        width = max(width, least_width)
        if self.options.scale or width + scaled(_FIRST_PANEL_WIDTH - _LEAST_PANEL_WIDTH) < desktop[0]:
            width += scaled(_FIRST_PANEL_WIDTH - _LEAST_PANEL_WIDTH)
        return width, max(height, least_height)

    def lay_out(self, window: pygame.Rect) -> None:
        """The room is as large as fits, at the left. The side panel takes the rest of the width, up to its limit."""
        self.menu_bar.lay_out(window)
        self.status_bar.rect = pygame.Rect(0, 0, window.width, scaled(STATUS_BAR_HEIGHT))
        self.status_bar.rect.bottom = window.bottom
        top, bottom = self.menu_bar.rect.bottom, self.status_bar.rect.top

        height = max(window.height - self._height_around_room, 1)
        room = fit((WIDTH, HEIGHT), (max(window.width - scaled(_LEAST_PANEL_WIDTH), 1), height), self.options.aspect)
        spare_width = window.width - max(room.width, scaled(_TOOLBAR_WIDTH))
        side_width = min(max(spare_width, scaled(_LEAST_PANEL_WIDTH)), scaled(_MOST_PANEL_WIDTH))
        self._room_area = pygame.Rect(0, top, max(window.width - side_width, 1), height)
        self.room_view = RoomView(self._tester, self._room_area, self.options.aspect)
        self._source_pane = SourcePane(self._tester, self._room_area)
        self.toolbar.rect = pygame.Rect(0, 0, self._room_area.width - 2 * scaled(MARGIN), scaled(TOOLBAR_HEIGHT))
        self.toolbar.rect.center = self._room_area.centerx, (self._room_area.bottom + bottom) // 2

        self._divider = pygame.Rect(self._room_area.right, top, scaled(1), bottom - top)
        self.tabs.rect = pygame.Rect(self._divider.right, top, side_width - self._divider.width, scaled(_TABS_HEIGHT))
        self._side_area = pygame.Rect(self.tabs.rect.bottomleft, (self.tabs.rect.width, bottom - self.tabs.rect.bottom))
        self.refresh()

    def paint(self, screen: pygame.Surface) -> None:
        screen.fill(SUNKEN, self._room_area)
        screen.fill(PANEL, self._divider)

    def refresh(self) -> None:
        """This method gives each widget what it is to show, and lists those that are on view."""
        tester = self._tester
        self.menu_bar.remark = view.unbuilt_mark(tester)
        self.tabs.toolbar = self._commands.tabs()
        self.toolbar.toolbar = self._commands.toolbar()
        main_view: Widget = self.room_view
        if tester.running_room and tester.inspector.source:
            self._source_pane.show(tester.inspector.source)
            main_view = self._source_pane
        status = view.status_line(tester)
        fits = self.status_bar.has_room_for(status.text)
        self._long_message.show([] if fits else [status], self._side_area.width)
        self.widgets = [main_view, self.toolbar, self.tabs, *self._side_widgets(), self.status_bar, self.menu_bar]
        if self.menu_bar.drop_down:
            self.widgets.append(self.menu_bar.drop_down)
        if self.panel.is_typing and not tester.message:
            status = Paragraph("You are typing in the side panel. Esc leaves its field.", FAINT)
        self.status_bar.message = self._explanation() or (status if fits else Paragraph(""))
        self.status_bar.pointer_text = view.pointer_line(tester)

        if tester.tab is Tab.ROOMS and tester.pages_opened != self._known_pages_opened and self.can_search():
            self.panel.start_search()
        self._known_pages_opened = tester.pages_opened
        self._known_revision = tester.revision
        self._known_game = self._game_state
        self._ticks_since_refresh = 0
        self._title = self._new_title()

    def _side_widgets(self) -> list[Widget]:
        """Under the page come a legend, a message that is too long for the status bar, and the heap meter."""
        area = self._side_area.copy()
        self._legend.show(view.legend(self._tester), area.width)
        footers: list[Widget] = [self._long_message, self._legend]
        if self._meter:
            self._meter.rect.size = area.width, scaled(METER_HEIGHT)
            footers.insert(0, self._meter)
        for footer in footers:
            footer.rect.bottomleft = area.bottomleft
            area.height -= footer.rect.height
        return [*self.panel.show(page_of(self._tester), area), *(footer for footer in footers if footer.rect)]

    def _explanation(self) -> Paragraph | None:
        """This method explains the button or the command that is pointed at. A menu shows its own keys."""
        button = self.pointed_button
        if button is None:
            return None
        return Paragraph(button.hint if self.menu_bar.drop_down else f"{button.hint}   ({key_name(button.key)})", FAINT)

    # Input

    def _attempt_command(self, work: Callable[[], object]) -> None:
        self.panel.stop_typing()
        self._tester.attempt(work)

    def press(self, key: Keystroke) -> None:
        """A key goes to an open menu, to the field that is typed in, to its command, or else to the room."""
        tester = self._tester
        self._last_key_was_for_a_field = False
        command = self._commands.with_key(key.chord)
        if self.menu_bar.press(key):
            pass
        elif self.panel.is_typing and not (command and (key.modifiers & (ALT | CTRL) or key.key == "f1")):
            self._type(key)
        elif command:
            self._attempt_command(command.run)
        elif tester.shows_source and key.key == "escape":
            tester.attempt(tester.inspector.close_source)
        elif tester.shows_source and self._source_pane.scroll_by_key(key.key):
            pass
        elif key.code is not None:
            tester.press(key.code, key.modifiers)
        self.wake(whole=False)
        if not self._last_key_was_for_a_field:
            self.refresh()  # the very next key may be for a field of the page that this key has opened

    def _type(self, key: Keystroke) -> None:
        if key.key == "escape":
            self.panel.stop_typing()
        elif key.key == "enter":
            self.panel.finish_typing()
        else:
            self._last_key_was_for_a_field = True

    def handle(self, event: pygame.Event) -> None:
        """While a menu is open, the other widgets get only the release of a button, which may end a drag."""
        self.wake(whole=False)
        menu_was_open = self.menu_bar.drop_down is not None
        self.menu_bar.handle(event)
        if event.type in (pygame.KEYDOWN, pygame.TEXTINPUT) and self.panel.is_typing:
            # The key that opens a page with a search field must not also be typed into that field.
            if not self._last_key_was_for_a_field:
                return
        elif menu_was_open or self.menu_bar.drop_down:
            event = event if event.type == pygame.MOUSEBUTTONUP else pygame.Event(pygame.WINDOWLEAVE)
        self.panel.move_focus(event)
        for widget in self.widgets:
            if widget is not self.menu_bar:
                widget.handle(event)
        if self.room_view.held_buttons and self.room_view not in self.widgets:  # its click has paused at a line
            self.room_view.handle(event)
        self.panel.follow_search()

    # Drawing

    @property
    def _game_state(self) -> object:
        """This value changes whenever the game shows something new, and with each second of its clock."""
        room = self._tester.running_room
        return self._tester.room.version, room.timeline.now // TICKS_A_SECOND if room else None

    def draw(self, screen: pygame.Surface) -> list[pygame.Rect]:
        tester = self._tester
        if tester.clipboard:
            pygame.scrap.put_text(tester.clipboard)
            tester.clipboard = ""
        is_due = self._ticks_since_refresh >= _REFRESH_TICKS
        may_have_changed = is_due and (self._game_state != self._known_game or tester.tab is Tab.SOUNDS)
        if may_have_changed or tester.revision != self._known_revision:
            self.wake(whole=False)
        changed = super().draw(screen)
        if not tester.shows_source and (in_room := self.room_view.update(screen, afresh=False)):
            drop_down = self.menu_bar.drop_down
            changed += in_room + (drop_down.update(screen, afresh=True) if drop_down else [])
            self._title = self._new_title()
        return changed
