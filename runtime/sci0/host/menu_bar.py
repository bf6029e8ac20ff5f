"""This module has the tester's menu bar, and the menu that drops down from it.

The game has Esc and the function keys, and the commands have Alt with every letter. So the keyboard opens the menus as
it does in Windows's own programs, when Alt is pressed and released by itself.
"""

from collections.abc import Sequence

import pygame

from sci0.authoring.canvas import ACCENT, FAINT, INK
from sci0.authoring.tester.elements import CommandMenu, MenuCommand, Paragraph, key_name
from sci0.host.keyboard import Keystroke
from sci0.host.style import BAR, DIM, RAISED, SELECTED, render_text, scaled, shortened
from sci0.host.widgets import CORNER_RADIUS, Attempt, Widget, is_left_press, is_left_release, place_image

# These sizes are in pixels at a scale of 100%.
MENU_BAR_HEIGHT = 26
_TITLE_PADDING = 10  # at each side of a menu's title
_ITEM_HEIGHT = 24
_SEPARATOR_HEIGHT = 9
_MENU_PADDING = 4  # between a menu's border and its items
_TICK_WIDTH = 26  # at the left of every label
_KEY_SPACING = 32  # at least, between a label and its key
_KEY_PADDING = 10  # at the right of a key
_TICK_POINTS = ((8, 0), (11, 3), (17, -4))  # from the middle of an item's left edge
_TICK_THICKNESS = 2

_OTHER_MODIFIERS = pygame.KMOD_SHIFT | pygame.KMOD_CTRL | pygame.KMOD_META
_ENDS_OF_A_TAP = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL, pygame.WINDOWFOCUSLOST)


class DropDown(Widget):
    """A drop-down is a menu that is open. One of its commands may be highlighted, by the mouse or the keys."""

    background = BAR

    def __init__(self, menu: CommandMenu, corner: tuple[int, int], window: pygame.Rect) -> None:
        self.menu = menu
        self.highlighted: MenuCommand | None = None
        self._heights = [scaled(_ITEM_HEIGHT if item else _SEPARATOR_HEIGHT) for item in menu.items]
        widest = max(render_text(item.caption).width + render_text(key_name(item.key)).width for item in menu.commands)
        width = widest + scaled(_TICK_WIDTH + _KEY_SPACING + _KEY_PADDING + 2 * _MENU_PADDING)
        super().__init__(pygame.Rect(corner, (width, sum(self._heights) + 2 * scaled(_MENU_PADDING))).clamp(window))

    def places(self) -> list[tuple[MenuCommand | None, pygame.Rect]]:
        inner = self.rect.inflate(-2 * scaled(_MENU_PADDING), -2 * scaled(_MENU_PADDING))
        places = []
        top = inner.top
        for item, height in zip(self.menu.items, self._heights, strict=True):
            places.append((item, pygame.Rect(inner.left, top, inner.width, height)))
            top += height
        return places

    def highlight_at(self, position: tuple[int, int]) -> None:
        self.highlighted = next((item for item, place in self.places() if place.collidepoint(position)), None)

    def highlight_next(self, step: int) -> None:
        """This method highlights the next command, or the one before if `step` is -1. It goes round at the ends."""
        commands = self.menu.commands[::step]
        index = commands.index(self.highlighted) + 1 if self.highlighted else 0
        self.highlighted = commands[index % len(commands)]

    @property
    def pointed_button(self) -> MenuCommand | None:
        return self.highlighted

    @property
    def appearance(self) -> object:
        return self.highlighted, [(item.caption, item.is_on(), item.is_available()) for item in self.menu.commands]

    def draw(self, screen: pygame.Surface) -> None:
        pygame.draw.rect(screen, RAISED, self.rect, width=scaled(1))
        for item, place in self.places():
            if item:
                self._draw_command(screen, item, place)
            else:
                screen.fill(RAISED, (place.left, place.centery, place.width, scaled(1)))

    def _draw_command(self, screen: pygame.Surface, command: MenuCommand, place: pygame.Rect) -> None:
        is_available = command.is_available()
        label_colour, key_colour = (INK, FAINT) if is_available else (DIM, DIM)
        if command is self.highlighted:
            pygame.draw.rect(screen, SELECTED if is_available else RAISED, place, border_radius=scaled(CORNER_RADIUS))
            label_colour = key_colour = INK if is_available else FAINT
        if command.is_on():
            points = [(place.left + scaled(x), place.centery + scaled(y)) for x, y in _TICK_POINTS]
            pygame.draw.lines(screen, ACCENT, False, points, scaled(_TICK_THICKNESS))
        label, key = render_text(command.caption, label_colour), render_text(key_name(command.key), key_colour)
        place_image(screen, label, midleft=(place.left + scaled(_TICK_WIDTH), place.centery))
        place_image(screen, key, midright=(place.right - scaled(_KEY_PADDING), place.centery))


class WindowMenuBar(Widget):
    """The menu bar has a title for each menu, and a `remark` at its right end. It opens and closes its `drop_down`."""

    background = BAR

    def __init__(self, menus: Sequence[CommandMenu], attempt: Attempt) -> None:
        super().__init__()
        self.remark = Paragraph("")
        self.drop_down: DropDown | None = None
        self._menus = menus
        self._attempt = attempt
        self._window = pygame.Rect()
        self._alt_is_held = False
        self._alt_is_alone = False  # nothing else has been pressed since Alt went down

    def lay_out(self, window: pygame.Rect) -> None:
        self._window = window
        self.rect = pygame.Rect(0, 0, window.width, scaled(MENU_BAR_HEIGHT))
        self.drop_down = None

    def places(self) -> list[tuple[CommandMenu, pygame.Rect]]:
        places = []
        left = self.rect.left
        for menu in self._menus:
            width = render_text(menu.title).width + 2 * scaled(_TITLE_PADDING)
            places.append((menu, pygame.Rect(left, self.rect.top, width, self.rect.height)))
            left += width
        return places

    @property
    def _open_menu(self) -> CommandMenu | None:
        return self.drop_down.menu if self.drop_down else None

    @property
    def _pointed_menu(self) -> CommandMenu | None:
        return next((menu for menu, place in self.places() if place.collidepoint(self.pointer)), None)

    def _open(self, menu: CommandMenu, by_key: bool = False) -> None:
        corner = next(place.bottomleft for other, place in self.places() if other is menu)
        self.drop_down = DropDown(menu, corner, self._window)
        if by_key:
            self.drop_down.highlight_next(1)

    def _choose(self, command: MenuCommand | None) -> None:
        """This method closes the menu and runs a command. A menu stays open at one that is unavailable."""
        if command and command.is_available():
            self.drop_down = None
            self._attempt(command.run)

    # The keyboard

    def press(self, key: Keystroke) -> bool:
        """This method returns whether an open menu has taken a key. Any key that it has no use for closes it."""
        drop_down = self.drop_down
        if drop_down is None:
            return False
        match key.chord:
            case "up" | "down":
                drop_down.highlight_next(1 if key.key == "down" else -1)
            case "left" | "right":
                index = self._menus.index(drop_down.menu) + (1 if key.key == "right" else -1)
                self._open(self._menus[index % len(self._menus)], by_key=True)
            case "enter":
                self._choose(drop_down.highlighted)
            case _:
                self.drop_down = None
                return key.chord == "escape"
        return True

    def _follow_alt(self, event: pygame.Event) -> None:
        """This method opens or closes the menus when the left Alt is tapped. The right one is often AltGr."""
        is_alt = event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key == pygame.K_LALT
        if is_alt and event.type == pygame.KEYDOWN:
            if not self._alt_is_held:  # a key that is held repeats
                self._alt_is_alone = not event.mod & _OTHER_MODIFIERS
            self._alt_is_held = True
        elif is_alt:
            # Alt+Tab releases the keys of the window that it leaves, and only then says that the focus has gone.
            if self._alt_is_alone and not pygame.event.peek(pygame.WINDOWFOCUSLOST):
                self._toggle()
            self._alt_is_held = self._alt_is_alone = False
        elif event.type == pygame.WINDOWFOCUSGAINED:  # Alt may still be held, after Alt+Tab
            self._alt_is_held = bool(pygame.key.get_mods() & pygame.KMOD_LALT)
        elif event.type in _ENDS_OF_A_TAP:
            self._alt_is_alone = False

    def _toggle(self) -> None:
        if self.drop_down:
            self.drop_down = None
        else:
            self._open(self._menus[0], by_key=True)

    # The mouse

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        self._follow_alt(event)
        drop_down, pointed = self.drop_down, self._pointed_menu
        if drop_down is None:
            if pointed and is_left_press(event):
                self._open(pointed)
        elif event.type == pygame.MOUSEMOTION and pointed and pointed is not drop_down.menu:
            self._open(pointed)
        elif event.type == pygame.MOUSEMOTION:
            drop_down.highlight_at(event.pos)
        elif is_left_release(event):
            drop_down.highlight_at(event.pos)
            self._choose(drop_down.highlighted)
        elif event.type == pygame.WINDOWFOCUSLOST or (
            event.type == pygame.MOUSEBUTTONDOWN and not drop_down.rect.collidepoint(event.pos)
        ):
            self.drop_down = None

    # Drawing

    @property
    def appearance(self) -> object:
        return self._open_menu or self._pointed_menu, self.remark

    def draw(self, screen: pygame.Surface) -> None:
        highlighted = self._open_menu or self._pointed_menu
        for menu, place in self.places():
            if menu is highlighted:
                screen.fill(RAISED, place)
            place_image(screen, render_text(menu.title), center=place.center)
        right = self.rect.right - scaled(_TITLE_PADDING)
        remark = render_text(shortened(self.remark.text, right - place.right), self.remark.colour)
        place_image(screen, remark, midright=(right, self.rect.centery))
