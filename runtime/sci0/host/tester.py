"""This is the room tester's window. It lays the tester out, gives it the keys and the mouse, and draws it.

An author leaves this window open for hours, so it draws as little as it can. While only the game is moving, it draws
just the changed part of the room. It draws all the widgets only when the author does something, when the open page
has changed, and once a second for the clock and the heap meter.
"""

import sys
from itertools import chain

import pygame

from sci0.authoring.canvas import INK
from sci0.authoring.tester import mouse, view
from sci0.authoring.tester.controls import controls_of
from sci0.authoring.tester.pages import page_of
from sci0.authoring.tester.state import Tab, Tester
from sci0.errors import printable
from sci0.formats.keys import ALT, SHIFT
from sci0.graphics.planes import HEIGHT, WIDTH
from sci0.host.app import Size, WindowOptions
from sci0.host.chip import SoundTap
from sci0.host.keyboard import BUTTON_MODIFIERS, Keystroke, modifiers_of
from sci0.host.panel import SidePanel
from sci0.host.room_view import LEGEND_HEIGHT, METER_HEIGHT, RoomView, draw_heap_meter, draw_legend
from sci0.host.source_view import SourcePane
from sci0.host.style import TEXT_SIZE, render_text
from sci0.host.viewport import fit, size_for
from sci0.host.watch import SaveEvent
from sci0.host.widget_app import BUTTON_SPACING, MARGIN, TOOLBAR_HEIGHT, WidgetApp
from sci0.host.widgets import TAB_STYLE
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.sound.adlib import RegisterWrite

# These sizes are in pixels of the window.
_BAR_HEIGHT = TOOLBAR_HEIGHT + 2 * MARGIN  # of the toolbar at the top or the bottom, with its margins
_LEAST_PANEL_WIDTH = 390
_MOST_PANEL_WIDTH = 480
_LINE_HEIGHT = 20
_STATUS_HEIGHT = 3 * _LINE_HEIGHT  # one line for what is under the mouse, and two for a message
_WIDTH_AROUND_ROOM = _LEAST_PANEL_WIDTH + 3 * MARGIN
_HEIGHT_AROUND_ROOM = 2 * _BAR_HEIGHT + _STATUS_HEIGHT

_MOST_TABS_IN_A_ROW = 6
_PAGE_COMPARISON_TICKS = 15  # this often, the open page is made again to see whether the game has changed it
_SEARCH_KEY = "f"
_PICTURE_ONLY_KEYS = {"f1": "/", "escape": "0"}  # with no game to take them, these keys stand for Help and Clear


class TesterApp(WidgetApp):
    """This app shows a `Tester`, and reloads it whenever the watcher reports a save."""

    without_display = "sci0 render, sci0 check and sci0 play --headless need none"
    least_size = (4000, 4000)

    def __init__(self, tester: Tester, changed: SaveEvent, options: WindowOptions) -> None:
        super().__init__(options, changed, tester.attempt, "Alt+" if tester.running_room else "")
        self._tester = tester
        self._saves = changed
        self._sound_tap = SoundTap()
        self._controls = controls_of(tester)
        self._buttons_by_key = self._controls.by_key()
        self._title = self._new_title()
        self._printed_reload_error = ""

        self._held_buttons: set[int] = set()  # the mouse buttons that went down in the room
        self._held_modifiers = 0
        self._last_key_was_for_a_field = False

        # These say what was last drawn, and so tell what needs to be drawn again.
        self._drawn_revision = -1
        self._drawn_second: int | None = None
        self._drawn_room_version: object = None
        self._drawn_pages_opened = tester.pages_opened
        self._compared_room_version: object = None
        self._ticks_since_comparison = 0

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
        self._ticks_since_comparison += 1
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

    # Layout

    def first_size(self, desktop: Size) -> Size:
        return size_for((WIDTH, HEIGHT), desktop, self.options, (_WIDTH_AROUND_ROOM, _HEIGHT_AROUND_ROOM))

    def lay_out(self, window: pygame.Rect) -> None:
        """This method places the room, the toolbars and the side panel in the window.

        The room is as large as fits, at the left. The side panel takes the rest of the width, up to its limit.
        """
        controls = self._controls
        room_height = max(window.height - _HEIGHT_AROUND_ROOM, 1)
        room = fit((WIDTH, HEIGHT), (max(window.width - _WIDTH_AROUND_ROOM, 1), room_height), self.options.aspect)
        side_width = min(window.width - room.width - 3 * MARGIN, _MOST_PANEL_WIDTH)
        side_left = window.right - MARGIN - side_width
        room_area = pygame.Rect(MARGIN, _BAR_HEIGHT, side_left - 2 * MARGIN, room_height)
        self._room_view = RoomView(self._tester, room_area, self.options.aspect)
        self._source_toolbar = self.add_toolbar(controls.over_source, MARGIN, room_area.top, room_area.width)
        source_top = room_area.top + TOOLBAR_HEIGHT + MARGIN
        source_area = pygame.Rect(MARGIN, source_top, room_area.width, max(room_area.bottom - source_top, 1))
        self._source_pane = SourcePane(self._tester, source_area)
        self._status_area = pygame.Rect(MARGIN, room_area.bottom + MARGIN // 2, room_area.width, _STATUS_HEIGHT)

        bottom_bar_top = window.bottom - _BAR_HEIGHT
        self.add_toolbar(controls.top, MARGIN, MARGIN, window.width - 2 * MARGIN)
        self.add_toolbar(controls.under_room, MARGIN, bottom_bar_top + MARGIN, room_area.width)
        self.add_toolbar(controls.under_panel, side_left, bottom_bar_top + MARGIN, side_width)

        top = _BAR_HEIGHT
        for first in range(0, len(controls.tabs), _MOST_TABS_IN_A_ROW):
            self.add_toolbar(controls.tabs[first : first + _MOST_TABS_IN_A_ROW], side_left, top, side_width, TAB_STYLE)
            top += TOOLBAR_HEIGHT + BUTTON_SPACING
        top += BUTTON_SPACING
        self._side_area = pygame.Rect(side_left, top, side_width, bottom_bar_top - top)
        self._panel = SidePanel(self.manager, self._tester, self.key_prefix + _SEARCH_KEY.upper())

    # Input

    def press(self, key: Keystroke) -> None:
        """A key goes to the field that is being typed in, or else to its control, or else to the room."""
        self.wake()
        control_key = self._control_key(key)
        self._last_key_was_for_a_field = self._panel.is_typing and not key.modifiers & ALT
        if self._last_key_was_for_a_field:
            if key.key == "escape":
                self._panel.stop_typing()
        elif control_key == _SEARCH_KEY:
            self._panel.start_search()
        elif control_key in self._buttons_by_key:
            self._panel.stop_typing()
            self._tester.attempt(self._buttons_by_key[control_key].act)
            self.refresh()  # the very next key may be for a field of the page that this key has opened
        elif self._tester.shows_source and key.key == "escape":
            self._tester.attempt(self._tester.inspector.close_source)
        elif self._tester.shows_source and self._source_pane.scroll_by_key(key.key):
            pass
        elif key.code is not None:
            self._tester.press(key.code, key.modifiers)

    def _control_key(self, key: Keystroke) -> str | None:
        """This method returns the name under which a key would be among the controls, or None if it is the game's."""
        if key.modifiers & ALT:
            return None if key.modifiers & SHIFT else key.key
        if self.game_has_keys:
            return None
        return _PICTURE_ONLY_KEYS.get(key.key, key.chord.lower())

    def handle(self, event: pygame.Event) -> None:
        # The key that opens a page with a search field must not also be typed into that field.
        if event.type != pygame.TEXTINPUT or self._last_key_was_for_a_field:
            super().handle(event)
        self._panel.handle(event)
        if self._tester.shows_source and not self._held_buttons:
            self._source_pane.handle(event)
        else:
            self._handle_mouse(event)

    def _handle_mouse(self, event: pygame.Event) -> None:
        """This method passes a mouse event in the room on to the tester.

        A drag that began in the room stays with the room, even when the mouse leaves it.
        """
        tester = self._tester
        modifiers = modifiers_of(pygame.key.get_mods())
        is_in_room = self._room_view.rect.collidepoint(getattr(event, "pos", pygame.mouse.get_pos()))
        if event.type == pygame.MOUSEMOTION:
            position = self._room_view.to_picture(event.pos) if is_in_room or self._held_buttons else None
            tester.attempt(lambda: mouse.point(tester, position, modifiers))
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP) and modifiers != self._held_modifiers:
            self._held_modifiers = modifiers  # a game reads Shift, Ctrl and Alt together with the mouse's position
            tester.attempt(lambda: mouse.point(tester, tester.pointer, modifiers))
        elif event.type == pygame.WINDOWLEAVE and not self._held_buttons:
            mouse.point(tester, None)
        elif event.type == pygame.MOUSEWHEEL and is_in_room:
            tester.attempt(lambda: tester.zoom_by(event.y))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button in BUTTON_MODIFIERS and is_in_room:
            self._held_buttons.add(event.button)
            self._click(event, modifiers)
        elif event.type == pygame.MOUSEBUTTONUP and event.button in self._held_buttons:
            self._held_buttons.remove(event.button)
            self._click(event, modifiers)

    def _click(self, event: pygame.Event, modifiers: int) -> None:
        button = mouse.WhichButton(event.button)
        down = event.type == pygame.MOUSEBUTTONDOWN
        position = self._room_view.to_picture(event.pos)
        modifiers |= BUTTON_MODIFIERS[event.button]
        self._tester.attempt(lambda: mouse.click(self._tester, button, down, position, modifiers))

    # Drawing

    def draw(self, screen: pygame.Surface) -> list[pygame.Rect]:
        tester = self._tester
        if tester.clipboard:
            pygame.scrap.put_text(tester.clipboard)
            tester.clipboard = ""
        if tester.revision != self._drawn_revision or self._widgets_are_stale():
            self.wake(frames=1)
        room_has_changed = tester.room.version != self._drawn_room_version
        self._drawn_room_version = tester.room.version
        changed = super().draw(screen)
        if changed:
            self._drawn_revision = tester.revision
            self._drawn_second = self._game_second
        elif room_has_changed and not tester.shows_source:
            changed = self._room_view.draw(screen, afresh=False)
        if changed or room_has_changed:
            self._title = self._new_title()
        return changed

    @property
    def _game_second(self) -> int | None:
        room = self._tester.running_room
        return room.timeline.now // TICKS_A_SECOND if room else None

    def _widgets_are_stale(self) -> bool:
        """This method finds out, a few times a second, whether the game has changed what the widgets show."""
        if self._ticks_since_comparison < _PAGE_COMPARISON_TICKS:
            return False
        self._ticks_since_comparison = 0
        tester = self._tester
        may_have_changed = tester.room.version != self._compared_room_version or tester.tab is Tab.SOUNDS
        self._compared_room_version = tester.room.version
        if self._game_second != self._drawn_second:
            return True
        return may_have_changed and page_of(tester) != self._panel.page

    def refresh(self) -> None:
        tester = self._tester
        self._legend = view.legend(tester)
        area = self._side_area.copy()
        if tester.running_room:
            area.height -= METER_HEIGHT + MARGIN
        if self._legend:
            area.height -= LEGEND_HEIGHT + MARGIN
        self._source_toolbar.show(tester.shows_source)
        if tester.running_room and tester.inspector.source:
            self._source_pane.show(tester.inspector.source)
        self._panel.show(page_of(tester), area)
        if tester.tab is Tab.ROOMS and tester.pages_opened != self._drawn_pages_opened:
            self._panel.start_search()
        self._drawn_pages_opened = tester.pages_opened

    def paint(self, screen: pygame.Surface) -> None:
        tester, side = self._tester, self._side_area
        if tester.shows_source:
            self._source_pane.draw(screen)
        else:
            self._room_view.draw(screen, afresh=True)
        self._panel.draw(screen)
        legend_area = pygame.Rect(side.left, self._panel.area.bottom + MARGIN, side.width, LEGEND_HEIGHT)
        draw_legend(screen, legend_area, self._legend)
        if room := tester.running_room:
            meter_area = pygame.Rect(side.left, side.bottom - METER_HEIGHT, side.width, METER_HEIGHT)
            draw_heap_meter(screen, meter_area, room.free_heap, room.lowest_heap)

        area = self._status_area
        status = view.status_line(tester)
        screen.set_clip(area)
        first_line = screen.blit(render_text(self.tip or view.pointer_line(tester), INK, TEXT_SIZE), area)
        mark = render_text(*view.unbuilt_mark(tester))
        if first_line.right + mark.width < area.right:  # a long tip hides the mark while it is shown
            screen.blit(mark, mark.get_rect(topright=area.topright))
        screen.blit(render_text(status.text, status.colour, width=area.width), area.move(0, _LINE_HEIGHT + 1))
        screen.set_clip(None)
