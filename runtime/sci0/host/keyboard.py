"""This module turns pygame's keys and mouse buttons into those that the drivers of a DOS PC reported."""

from contextlib import suppress
from functools import cache
from string import ascii_lowercase
from typing import NamedTuple

import pygame

from sci0.errors import Sci0Error
from sci0.formats.keys import ALT, CTRL, LEFT_SHIFT, RIGHT_SHIFT, SHIFT, key_code

# The interpreter has one kind of click. It reports the right button as Shift+click, and the middle as Ctrl+click.
BUTTON_MODIFIERS = {pygame.BUTTON_LEFT: 0, pygame.BUTTON_RIGHT: SHIFT, pygame.BUTTON_MIDDLE: CTRL}

_MODIFIERS = {
    pygame.KMOD_RSHIFT: RIGHT_SHIFT,
    pygame.KMOD_LSHIFT: LEFT_SHIFT,
    pygame.KMOD_CTRL: CTRL,
    pygame.KMOD_ALT: ALT,
}
_PREFIXES = {ALT: "alt", CTRL: "ctrl", SHIFT: "shift"}  # If several are held, the BIOS reports the first.
_NAMES = {
    pygame.K_RETURN: "enter",
    pygame.K_KP_ENTER: "enter",
    pygame.K_ESCAPE: "escape",
    pygame.K_TAB: "tab",
    pygame.K_BACKSPACE: "backspace",
    pygame.K_INSERT: "insert",
    pygame.K_DELETE: "delete",
    pygame.K_HOME: "home",
    pygame.K_END: "end",
    pygame.K_UP: "up",
    pygame.K_DOWN: "down",
    pygame.K_LEFT: "left",
    pygame.K_RIGHT: "right",
    pygame.K_PAGEUP: "pageup",
    pygame.K_PAGEDOWN: "pagedown",
    **{pygame.K_F1 + index: f"f{index + 1}" for index in range(12)},
}
# The keypad's keys have these meanings while Num Lock is off.
_KEYPAD_NAMES = {
    pygame.K_KP_0: "insert",
    pygame.K_KP_1: "end",
    pygame.K_KP_2: "down",
    pygame.K_KP_3: "pagedown",
    pygame.K_KP_4: "left",
    pygame.K_KP_5: "centre",
    pygame.K_KP_6: "right",
    pygame.K_KP_7: "home",
    pygame.K_KP_8: "up",
    pygame.K_KP_9: "pageup",
    pygame.K_KP_PERIOD: "delete",
}
_LETTER_AT_SCANCODE = dict(enumerate(ascii_lowercase, pygame.KSCAN_A))
_DIGIT_AT_SCANCODE = dict(enumerate("1234567890", pygame.KSCAN_1))
# Of the keys that are not typed as text, only these repeat. An arrow must not, because a second press stops the ego.
_REPEATING = {"backspace", "delete", "f6", ",", "."}


class Keystroke(NamedTuple):
    """A keystroke is a key, with the BIOS's bits for the modifier keys that were held."""

    key: str  # This is a character, or a name in lower case such as "enter" or "f5".
    modifiers: int = 0

    @property
    def chord(self) -> str:
        """The chord is a name such as "ctrl+shift+f1". A typed character such as "A" needs no "shift+"."""
        if self._is_typed_character:
            return self.key
        return "+".join([*self._prefixes, self.key])

    @property
    def code(self) -> int | None:
        """The code is what a game receives. It is None for a key that the PC did not have."""
        names = [f"{prefix}+{self.key}" for prefix in self._prefixes[:1]]
        if len(self.key) > 1 or self._is_typed_character:
            names.append(self.key)
        for name in names:
            with suppress(Sci0Error):
                return key_code(name)
        return None

    @property
    def _is_typed_character(self) -> bool:
        return len(self.key) == 1 and not self.modifiers & (ALT | CTRL)

    @property
    def _prefixes(self) -> list[str]:
        return [prefix for bit, prefix in _PREFIXES.items() if self.modifiers & bit]


@cache
def modifiers_of(held: int) -> int:
    """This function turns pygame's bits for the modifier keys into those of the BIOS."""
    return sum(bit for mask, bit in _MODIFIERS.items() if held & mask)


class Keyboard:
    """The keyboard turns pygame's events into keystrokes.

    Characters come from the system's text input, so that every layout types what is printed on its keys. Other keys
    and chords come from the key-down events.
    """

    def __init__(self) -> None:
        self.held: set[int] = set()
        self._last_shift = 0
        self._ignoring_text = False  # A chord or an arrow of the keypad may be followed by text for the same press.

    def strokes(self, event: pygame.Event) -> list[Keystroke]:
        """This method returns the keystrokes that an event stands for, which may be none."""
        if event.type == pygame.KEYDOWN:
            return self._key_down(event)
        if event.type == pygame.KEYUP:
            self.held.discard(event.key)
        if event.type == pygame.TEXTINPUT and not self._ignoring_text:
            return [Keystroke(character, self._last_shift) for character in event.text]
        return []

    def _key_down(self, event: pygame.Event) -> list[Keystroke]:
        if event.key == pygame.K_q and event.mod & pygame.KMOD_META:  # This is Command+Q on a Mac.
            pygame.event.post(pygame.Event(pygame.QUIT))
        is_repeat = event.key in self.held
        self.held.add(event.key)
        modifiers = modifiers_of(event.mod)
        name = _name_of(event)
        self._last_shift = modifiers & SHIFT
        self._ignoring_text = name is not None
        if name is None or (is_repeat and name not in _REPEATING):
            return []
        return [Keystroke(name, modifiers)]


def _name_of(event: pygame.Event) -> str | None:
    """This function names the key that went down. It returns None for one that will arrive as typed text."""
    if event.key in _NAMES:
        return _NAMES[event.key]
    if event.key in _KEYPAD_NAMES and not event.mod & pygame.KMOD_NUM:
        return _KEYPAD_NAMES[event.key]
    if modifiers_of(event.mod) & (ALT | CTRL) and not _is_alt_gr(event):
        return _character_in_chord(event)
    return None


def _character_in_chord(event: pygame.Event) -> str | None:
    """This function returns the character that a key stands for when it is pressed with Ctrl or Alt, or None.

    In a chord, digits and the letters of other alphabets go by their place on an American keyboard.
    """
    if event.scancode in _DIGIT_AT_SCANCODE:
        return _DIGIT_AT_SCANCODE[event.scancode]
    if pygame.K_SPACE <= event.key < pygame.K_DELETE:
        return chr(event.key)
    return _LETTER_AT_SCANCODE.get(event.scancode)


def _is_alt_gr(event: pygame.Event) -> bool:
    """The right Alt counts as AltGr when it makes a key type some other character than the key's own.

    So does Ctrl with the left Alt, which on Windows types the same characters.
    """
    is_held = event.mod & pygame.KMOD_RALT or (event.mod & pygame.KMOD_CTRL and event.mod & pygame.KMOD_ALT)
    typed = event.unicode.lower()
    return bool(is_held and typed and typed.isprintable() and typed != _character_in_chord(event))
