"""This module draws a running game's room again from outside, so that a saved picture or view shows at once.

No script runs and no cycle passes. The kernel remembers which pictures it has drawn and which views were added to
them, and the cast is on the heap, so all of those can be drawn anew. What scripts drew directly, with Display, DrawCel
and Graph, cannot be. `ScriptArt` therefore notes those pixels as they are drawn, and they are copied over the new
picture.
"""

import zlib
from collections import deque

import numpy as np

from sci0.arrays import Pixels
from sci0.driver.objects import GameObject
from sci0.driver.running_game import RunningGame
from sci0.graphics.drawing import Drawing, clear_picture
from sci0.graphics.planes import CHROME, HEIGHT, PICTURE_RECT, VISUAL, WIDTH, Box
from sci0.kernel.animate import add_to_pic, animate
from sci0.kernel.kernel import PictureState
from sci0.kernel.operations import OPERATIONS
from sci0.kernel.sprite import ADD_TO_PIC, DELETE, FORCE_UPDATE
from sci0.pmachine.records import HeapSprite

_SIERRAS_PLANES = np.s_[:CHROME]  # visual, priority and control
_WHOLE_SCREEN = (0, 0, HEIGHT, WIDTH)
_NOT_DRAWN = 0xFF  # no plane can hold this value
_DRAWING_OPERATIONS = {
    number for number, operation in OPERATIONS.items() if operation.name.startswith(("grDRAW", "grFILL"))
}


class ScriptArt:
    """Script art is what the game's scripts have drawn over the room's picture.

    Text and filled boxes are what scripts make windows of, so the kernel is told to treat them as it treats a window's
    pixels. For cels, lines, priority and control, this class keeps the value that each changed pixel was given. Such a
    pixel is script art for as long as it still has that value.
    """

    def __init__(self, running: RunningGame) -> None:
        self._kernel = running.kernel
        self._memory = running.kernel.graph.memory
        self._values = np.full_like(self._memory[_SIERRAS_PLANES], _NOT_DRAWN)
        self._planes_before = self._values.copy()
        hooks = running.hooks
        hooks.after_call("DrawPic", self._after_draw_pic)
        for name in ("Display", "Graph"):
            hooks.before_call(name, lambda _: self._draw_as_window(True))
            hooks.after_call(name, lambda *_: self._draw_as_window(False))
        for name in ("DrawCel", "Graph"):
            hooks.before_call(name, lambda _: np.copyto(self._planes_before, self._memory[_SIERRAS_PLANES]))
        hooks.after_call("DrawCel", lambda *_: self._note_changes())
        hooks.after_call("Graph", self._after_graph)

    def _draw_as_window(self, as_window: bool) -> None:
        self._kernel.picture_port.chrome = int(as_window)

    def _after_draw_pic(self, arguments: list[int], result: int) -> None:
        if len(self._kernel.pictures) == 1:  # a second picture is an overlay, which clears nothing
            self._values[:] = _NOT_DRAWN

    def _after_graph(self, arguments: list[int], result: int) -> None:
        if arguments and arguments[0] in _DRAWING_OPERATIONS:
            self._note_changes()

    def _note_changes(self) -> None:
        planes = self._memory[_SIERRAS_PLANES]
        np.copyto(self._values, planes, where=planes != self._planes_before)

    def copy(self, source: Pixels, target: Pixels, box: Box) -> None:
        """This method copies the script art from `source` to `target`, which both hold this box of the screen."""
        top, left, bottom, right = box
        is_art = source[_SIERRAS_PLANES] == self._values[:, top:bottom, left:right]
        is_art[VISUAL] |= source[CHROME] != 0
        np.copyto(target[_SIERRAS_PLANES], source[_SIERRAS_PLANES], where=is_art)
        target[CHROME] |= source[CHROME]

    def forget_erased(self, planes: Pixels) -> None:
        """This method forgets the art that these planes no longer show, lest a new picture be mistaken for it."""
        self._values[planes[_SIERRAS_PLANES] != self._values] = _NOT_DRAWN

    def checkpoint(self) -> bytes:
        return zlib.compress(self._values.data, level=1)

    def rewind(self, checkpoint: bytes) -> None:
        self._values[:] = np.frombuffer(zlib.decompress(checkpoint), np.uint8).reshape(self._values.shape)


def can_repaint(running: RunningGame) -> bool:
    """This function says whether the room can be drawn again just now.

    It cannot during a transition, under an open menu, or before its picture is shown.
    """
    return not (running.mid_tick or running.in_menu or running.kernel.picture_state == PictureState.NEW)


def repaint(running: RunningGame, script_art: ScriptArt) -> None:
    """This function draws the pictures, the views that were added to them, the cast and the script art."""
    kernel = running.kernel
    memory = kernel.graph.memory
    pictures = [(running.game.picture(number), palette) for number, palette in kernel.pictures]
    added_views = list(kernel.added_views)
    with kernel.windows.lifted(), kernel.graph.using(kernel.picture_port):
        old_planes = memory.copy()
        clear_picture(memory)
        for picture, palette in pictures:
            kernel.bands = Drawing(picture, kernel.rules, palette, memory).run().bands or kernel.bands
        kernel.added_views.clear()
        add_to_pic(kernel, added_views)
        _draw_cast(running)
        _renew_underbits(running, script_art, old_planes)
        script_art.copy(old_planes, memory, _WHOLE_SCREEN)
        script_art.forget_erased(old_planes)
        kernel.reanimate(PICTURE_RECT)
    _show_windows(running)


def _renew_underbits(running: RunningGame, script_art: ScriptArt, old_planes: Pixels) -> None:
    """This function updates the game's saved pixels, its underbits, after the room has been drawn again.

    Underbits are pixels that will be put back later, so they too must hold the new picture and the script art. The
    underbits of stopped views have just been saved again, and lack only the script art. Those that scripts hold still
    have the old picture. Those of windows are renewed when the windows are put back.
    """
    memory = running.kernel.graph.memory
    of_views = {sprite.underbits for sprite in _sprites(running)}
    of_windows = {window.underbits for window in running.kernel.windows.open}
    for underbits, _ in running.machine.hunk.underbits.values():
        if underbits.pixels is None or underbits in of_windows:
            continue
        top, left, bottom, right = underbits.box
        if underbits in of_views:
            source = old_planes[:, top:bottom, left:right]
        else:
            source = underbits.pixels
            underbits.pixels = memory[:, top:bottom, left:right].copy()
        script_art.copy(source, underbits.pixels, underbits.box)


def show_change(running: RunningGame, changed: GameObject) -> None:
    """This function shows a cast member that the author has changed, without waiting for a game that may be paused."""
    if changed in running.cast and can_repaint(running):
        changed["signal"] |= FORCE_UPDATE
        with running.kernel.windows.lifted():
            _draw_cast(running)
        _show_windows(running)


def _sprites(running: RunningGame) -> list[HeapSprite]:
    return [member.sprite for member in running.cast]


def _draw_cast(running: RunningGame) -> None:
    """This function draws the cast without running a game cycle.

    Members that are leaving the cast are left to the game's own Animate, because it must send them `delete`.
    """
    staying = [sprite for sprite in _sprites(running) if not sprite.signal & (DELETE | ADD_TO_PIC)]
    with running.kernel.unpaced():
        deque(animate(running.kernel, staying), maxlen=0)


def _show_windows(running: RunningGame) -> None:
    kernel = running.kernel
    with kernel.graph.using(kernel.windows.desktop):
        for window in kernel.windows.open:
            kernel.graph.show(window.frame)
