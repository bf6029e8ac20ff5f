"""Today's keyboard and mouse buttons, as the PC's drivers reported them."""

from contextlib import suppress
from functools import cache
from string import ascii_lowercase
from typing import NamedTuple

import pygame

from sci0.errors import Sci0Error
from sci0.formats.keys import ALT, CTRL, LEFT_SHIFT, RIGHT_SHIFT, SHIFT, key_code

# The interpreter has one kind of click. It passes the other buttons off as clicks with keys held.
BUTTON_MODIFIERS = {pygame.BUTTON_LEFT: 0, pygame.BUTTON_RIGHT: SHIFT, pygame.BUTTON_MIDDLE: CTRL}

_MODIFIERS = {
    pygame.KMOD_RSHIFT: RIGHT_SHIFT,
    pygame.KMOD_LSHIFT: LEFT_SHIFT,
    pygame.KMOD_CTRL: CTRL,
    pygame.KMOD_ALT: ALT,
}
_PREFIXES = {ALT: "alt", CTRL: "ctrl", SHIFT: "shift"}  # of those held, the BIOS heeds the first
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
# With Num Lock on, these type digits.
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
_LETTERS, _DIGITS = dict(enumerate(ascii_lowercase, pygame.KSCAN_A)), dict(enumerate("1234567890", pygame.KSCAN_1))
_REPEATING = {"backspace", "delete", "f6", ",", "."}  # a held arrow must not, since a second press stops the walk


class Keystroke(NamedTuple):
    key: str  # a letter, or a name in lower case such as "enter" or "f5"
    modifiers: int = 0

    @property
    def chord(self) -> str:
        """Such as "ctrl+shift+f1". A typed letter stands alone, as it shows its own shift."""
        if len(self.key) == 1 and not self.modifiers & (ALT | CTRL):
            return self.key
        return "+".join([*(name for bit, name in _PREFIXES.items() if self.modifiers & bit), self.key])

    @property
    def code(self) -> int | None:
        """What a game receives; None for a key that the PC did not have."""
        names = [f"{name}+{self.key}" for bit, name in _PREFIXES.items() if self.modifiers & bit][:1]
        if len(self.key) > 1 or self.chord == self.key:
            names.append(self.key)
        for name in names:
            with suppress(Sci0Error):
                return key_code(name)
        return None


@cache
def modifiers_of(held: int) -> int:
    """From pygame's bits to the BIOS's."""
    return sum(bit for mask, bit in _MODIFIERS.items() if held & mask)


class Keyboard:
    """Letters come from the system's text input, so that every layout types what its keys say."""

    def __init__(self) -> None:
        self.held: set[int] = set()
        self._shift = 0  # of the last key
        self._named = False  # the last key was a chord or one of the keypad's arrows, for which text may come as well

    def strokes(self, event: pygame.Event) -> list[Keystroke]:
        if event.type == pygame.KEYDOWN:
            return self._key_down(event)
        if event.type == pygame.KEYUP:
            self.held.discard(event.key)
        if event.type == pygame.TEXTINPUT and not self._named:
            return [Keystroke(letter, self._shift) for letter in event.text]
        return []

    def _key_down(self, event: pygame.Event) -> list[Keystroke]:
        modifiers, repeated = modifiers_of(event.mod), event.key in self.held
        self.held.add(event.key)
        name = _NAMES.get(event.key) or (None if event.mod & pygame.KMOD_NUM else _KEYPAD_NAMES.get(event.key))
        if event.key == pygame.K_q and event.mod & pygame.KMOD_META:
            pygame.event.post(pygame.Event(pygame.QUIT))
        if not name and modifiers & (ALT | CTRL) and not _is_alt_gr(event):
            name = _letter_on(event)
        self._named, self._shift = name is not None, modifiers & SHIFT
        return [Keystroke(name, modifiers)] if name and (name in _REPEATING or not repeated) else []


def _letter_on(event: pygame.Event) -> str | None:
    """For a chord. Digits and the letters of other alphabets go by their place on the keyboard."""
    if event.scancode in _DIGITS:
        return _DIGITS[event.scancode]
    if pygame.K_SPACE <= event.key < pygame.K_DELETE:
        return chr(event.key)
    return _LETTERS.get(event.scancode)


def _is_alt_gr(event: pygame.Event) -> bool:
    """The right Alt, where it types another letter than the key's own."""
    typed = event.unicode.lower()
    return bool(event.mod & pygame.KMOD_RALT and typed and typed.isprintable() and typed != _letter_on(event))
