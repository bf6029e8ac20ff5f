"""These tests use the menus, the keys and the other widgets of the room tester, in a window that nobody sees."""

from unittest.mock import Mock

import pygame
import pytest

from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK
from sci0.authoring.debugger.listings import Listing
from sci0.authoring.tester import commands
from sci0.authoring.tester.elements import Button, Slider
from sci0.authoring.tester.game_pages import HEAP_BYTES
from sci0.authoring.tester.state import PlaneView, Tab
from sci0.driver.actions import MouseButton, Press
from sci0.formats.keys import ALT
from sci0.host import tester as tester_window
from sci0.host.app import WindowOptions
from sci0.host.indicators import heap_colour
from sci0.host.keyboard import Keystroke
from sci0.host.source_view import syntax_colours
from sci0.host.style import render_text
from sci0.host.watch import SaveEvent
from tests.authoring.tester.author import Author
from tests.host.windows import unseen
from tests.support import DEMO

# Version 0.2.1 showed these keys on its buttons.
KEYS_OF_A_ROOM = [*"12345brauztyimw0ojgdexcvl/h[],.psnk", "left", "right", "home"]
KEYS_OF_A_PICTURE = [*"12345brauztimw0oxcl/h[],.<>ps"]


class Desk:
    """A desk is the tester's window on room 1 of Gull Point, with a mouse."""

    def __init__(self, app, tester, advance):
        self.app = app
        self.tester = tester
        self.advance = advance

    def click(self, place):
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=place.center))
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            pygame.event.post(pygame.Event(kind, pos=place.center, button=pygame.BUTTON_LEFT))
        self.advance()

    def choose(self, title, label=None):
        bar = self.app.menu_bar
        self.click(next(place for menu, place in bar.places() if menu.title == title))
        if label:
            self.click(next(place for item, place in bar.drop_down.places() if item and item.label == label))

    def with_alt(self, *events):
        down, up = (pygame.Event(kind, key=pygame.K_LALT, mod=0) for kind in (pygame.KEYDOWN, pygame.KEYUP))
        for event in (down, *events, up):
            self.app.handle(event)

    def keys_and_clicks_played(self):
        return [action for action in self.tester.room.timeline.played_log if isinstance(action, Press | MouseButton)]

    def slider_caption(self):
        [slider] = [control for control in self.app.toolbar.toolbar if isinstance(control, Slider)]
        return slider.position().caption


@pytest.fixture
def desk(monkeypatch):
    tester = Author(DEMO, 1).tester
    app = tester_window.TesterApp(tester, SaveEvent(), WindowOptions())
    with unseen(app, monkeypatch) as advance:
        advance()
        yield Desk(app, tester, advance)


@pytest.mark.parametrize(
    ("picture", "prefix", "keys"), [(False, "alt+", KEYS_OF_A_ROOM), (True, "", KEYS_OF_A_PICTURE)]
)
def test_the_old_keys_work_and_each_command_has_one_that_a_german_keyboard_has(picture, prefix, keys):
    table = commands.TesterCommands(Author(DEMO, 1, picture=picture).tester, Mock())
    assert [key for key in keys if not table.with_key(prefix + key)] == []
    for command in table.by_label.values():
        assert all(table.with_key(key) is command for key in command.keys)
        key = command.key.rpartition("+")[2]
        assert key.isalnum() or key in (",.<>" if picture else ",.")


def test_a_command_is_chosen_from_its_menu_by_mouse(desk):
    desk.choose("View", "Control")
    assert desk.tester.plane_view is PlaneView.CONTROL
    assert desk.app.menu_bar.drop_down is None
    assert desk.keys_and_clicks_played() == []


def test_an_unavailable_command_says_why_and_a_click_elsewhere_only_closes_its_menu(desk):
    desk.choose("Edit", "Copy")
    assert desk.app.status_bar.message.text.startswith("There is nothing to copy yet.")
    desk.click(desk.app.room_view.rect)
    assert desk.app.menu_bar.drop_down is None
    assert desk.keys_and_clicks_played() == []


def test_a_tap_of_alt_opens_the_menus_for_the_arrow_keys(desk):
    desk.with_alt(pygame.Event(pygame.KEYDOWN, key=pygame.K_TAB, mod=pygame.KMOD_LALT))
    assert desk.app.menu_bar.drop_down is None
    desk.with_alt()
    for key in ("right", "right", "down", "enter"):
        desk.app.press(Keystroke(key))
    assert desk.tester.plane_view is PlaneView.PRIORITY
    assert desk.keys_and_clicks_played() == []


def test_a_dozen_controls_are_in_view_and_the_command_slider_only_with_a_pixel(desk):
    controls = [*desk.app.toolbar.toolbar, *desk.app.tabs.toolbar]
    assert sum(isinstance(control, Button | Slider) for control in controls) == 13
    assert desk.slider_caption() == "0:00"
    desk.choose("Mouse", "Inspect")
    desk.click(desk.app.room_view.rect)
    assert desk.tester.tab is Tab.PIXEL
    assert desk.slider_caption().endswith(" commands")


def test_an_idle_window_draws_only_what_moves_and_a_paused_one_nothing(desk):
    screen = pygame.display.get_surface()

    def drawn():
        return [rect for _ in range(80) for rect in desk.app.tick() or desk.app.draw(screen)]

    outside_room = [rect for rect in drawn() if not desk.app.room_view.rect.contains(rect)]
    assert outside_room == [desk.app.toolbar.rect]  # its clock has moved on by a second
    desk.app.press(Keystroke("p", ALT))
    desk.advance()
    assert drawn() == []


def test_text_is_twice_as_large_on_a_4k_screen_unless_the_window_is_small(desk):
    usual = render_text("Keep as test").width
    desk.app.options.display_scale = 2
    desk.app.resize(desk.app.first_size((3840, 2160)))
    assert render_text("Keep as test").width == pytest.approx(2 * usual, rel=0.05)
    desk.app.resize((960, 600))
    assert render_text("Keep as test").width == usual


@pytest.mark.parametrize(("used", "colour"), [(0.75, GOOD), (0.85, ACCENT), (0.99, ALERT)])
def test_the_heap_meter_warns_as_the_heap_fills(used, colour):
    assert heap_colour(round(HEAP_BYTES * (1 - used))) == colour


def test_a_source_has_colours_for_specs_comments_and_strings_of_several_lines():
    texts = ["(Said 'a') ; it's", '(Print "b;', "", 'c")']
    letters = {INK: ".", ACCENT: "S", FAINT: "C", GOOD: "T"}
    lines = syntax_colours(Listing(1, "Room.sc", True, "1234", texts))
    assert ["".join(map(letters.get, line)) for line in lines] == ["......SSS..CCCCCC", ".......TTT", "", "TT."]
