"""These tests cover how pygame's keys become those of a DOS PC."""

import pygame
import pytest

from sci0.formats.keys import ALT, CTRL, LEFT_SHIFT
from sci0.host.keyboard import Keyboard


def key_down(key, mod=0, unicode="", scancode=0):
    return pygame.Event(pygame.KEYDOWN, key=key, mod=mod, unicode=unicode, scancode=scancode)


def text(characters):
    return pygame.Event(pygame.TEXTINPUT, text=characters)


@pytest.mark.parametrize(
    ("events", "code", "modifiers"),
    [
        ([key_down(pygame.K_F10)], 0x4400, 0),
        ([key_down(pygame.K_F1, pygame.KMOD_LSHIFT)], 0x5400, LEFT_SHIFT),
        ([key_down(pygame.K_q, pygame.KMOD_RCTRL)], 0x11, CTRL),
        ([key_down(pygame.K_x, pygame.KMOD_LALT, "x"), text("x")], 0x2D00, ALT),
        ([key_down(ord("&"), pygame.KMOD_LALT, scancode=pygame.KSCAN_1)], 0x7800, ALT),
        ([key_down(0x44B, pygame.KMOD_LCTRL, scancode=pygame.KSCAN_S)], 0x13, CTRL),
        ([key_down(pygame.K_q, pygame.KMOD_RALT, "@"), text("@")], ord("@"), 0),
        ([key_down(pygame.K_8, pygame.KMOD_LCTRL | pygame.KMOD_LALT, "["), text("[")], ord("["), 0),
        ([key_down(pygame.K_a, pygame.KMOD_LSHIFT, "A"), text("A")], ord("A"), LEFT_SHIFT),
        ([key_down(pygame.K_KP_5), text("5")], 0x4C00, 0),
        ([key_down(pygame.K_KP_5, pygame.KMOD_NUM), text("5")], ord("5"), 0),
        ([key_down(pygame.K_LEFT, pygame.KMOD_LCTRL)], 0x7300, CTRL),
        ([key_down(pygame.K_UP, pygame.KMOD_LSHIFT)] * 2, 0x4800, LEFT_SHIFT),
        ([text("€")], None, 0),
    ],
)
def test_keys_have_the_pcs_codes(events, code, modifiers):
    keyboard = Keyboard()
    assert [(key.code, key.modifiers) for event in events for key in keyboard.strokes(event)] == [(code, modifiers)]
