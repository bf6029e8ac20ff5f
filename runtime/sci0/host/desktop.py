"""This module deals with the desktop around a window: the size of its text, its front window, and its messages."""

import ctypes
import os
import sys
import tempfile
import warnings
from contextlib import suppress
from importlib.resources import files

import pygame

_USUAL_DOTS_AN_INCH = 96  # Windows calls this a scale of 100%.
_USUAL_HEIGHT = 1080  # In pixels, this is the screen that text and widgets are laid out for.
_ICON_SIZE = (64, 64)  # in pixels; the desktop would blur a smaller icon as it enlarged it


def open_display() -> bool:
    """This function starts SDL's video, and says whether there is a display to open a window on."""
    os.environ.setdefault("XDG_RUNTIME_DIR", tempfile.gettempdir())  # Otherwise Wayland complains, even if unused.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # Otherwise Windows blurs the dithers.
    try:
        pygame.display.init()
    except pygame.error:
        return False
    if pygame.display.get_driver() == "x11":  # Otherwise SDL redraws the whole window for each small change.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    icon = pygame.image.load(str(files("sci0.assets") / "icon.xpm"))
    pygame.display.set_icon(pygame.transform.scale(icon, _ICON_SIZE))
    # Without a display, SDL falls back on a driver that shows nothing.
    return pygame.display.get_driver() not in ("offscreen", "dummy") or "SDL_VIDEODRIVER" in os.environ


def display_scale() -> float:
    """This function returns how many times their usual size text and widgets should be drawn, which is at least 1.

    That is the scale in Windows's display settings. Where none is set, a screen that is twice as high as usual, such as
    a 4K one, doubles them. A Mac and Wayland enlarge the window themselves, and report a smaller screen.
    """
    chosen = _dots_an_inch() / _USUAL_DOTS_AN_INCH
    if chosen > 1:
        return chosen
    return max(min(pygame.display.get_desktop_sizes()[0]) // _USUAL_HEIGHT, 1)


def _dots_an_inch() -> int:
    """This function returns Windows's setting for the window's monitor, or for the main one if there is no window."""
    if sys.platform != "win32":
        return _USUAL_DOTS_AN_INCH
    user32 = ctypes.windll.user32
    if pygame.display.get_surface() and (window := pygame.display.get_wm_info().get("window")):
        return int(user32.GetDpiForWindow(ctypes.c_void_p(window)))
    return int(user32.GetDpiForSystem())


def come_to_front() -> None:
    """This function puts the window in front of all others and gives it the keyboard, even if it was minimised."""
    # pygame has deprecated this way to the window, but has no other for one that `set_mode` has opened.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        window = pygame.Window.from_display_module()
    if not pygame.display.get_active():  # A maximised window would shrink.
        window.restore()
    window.focus()


def show_message(text: str, is_error: bool) -> None:
    """This function shows a text in a small window of the system's own, and waits until the user closes that."""
    with suppress(pygame.error):  # Without a display there is nowhere left to say anything.
        pygame.display.message_box("sci0", text, "error" if is_error else "info")
