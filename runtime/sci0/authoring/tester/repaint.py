"""Drawing a running room again from outside, without its scripts and without a cycle passing."""

from collections import deque

import numpy as np

from sci0.arrays import Pixels
from sci0.authoring.tester.script_art import copy_script_art
from sci0.driver.objects import GameObject
from sci0.driver.running_game import RunningGame
from sci0.graphics.drawing import Drawing, clear_picture
from sci0.graphics.planes import PICTURE_RECT
from sci0.kernel.animate import add_to_pic, animate
from sci0.kernel.kernel import PictureState
from sci0.kernel.sprite import ADD_TO_PIC, DELETE, FORCE_UPDATE
from sci0.pmachine.records import HeapSprite


def can_repaint(live: RunningGame) -> bool:
    machine = live.machine
    return not (machine.mid_tick or machine.in_menu or machine.kernel.picture_state == PictureState.NEW)


def repaint(live: RunningGame) -> None:
    """The pictures, the views that were added to them, the cast, and what scripts drew over them."""
    kernel = live.machine.kernel
    pictures = [(kernel.game.picture(number), palette) for number, palette in kernel.pictures]
    fixtures = list(kernel.fixtures)
    with kernel.windows.lifted(), kernel.graph.using(kernel.picture_port):
        old = kernel.graph.memory.copy()
        clear_picture(kernel.graph.memory)
        for picture, palette in pictures:
            kernel.bands = Drawing(picture, kernel.rules, palette, kernel.graph.memory).run().bands or kernel.bands
        kernel.fixtures.clear()
        add_to_pic(kernel, fixtures)
        _animate(live)
        _renew_underbits(live, old)
        copy_script_art(old, kernel.graph.memory)
        kernel.reanimate(PICTURE_RECT)
    _show_windows(live)


def _renew_underbits(live: RunningGame, old: Pixels) -> None:
    """Those of stopped views are new, and lack what scripts drew. Those that scripts hold have the old picture."""
    machine, kernel = live.machine, live.machine.kernel
    of_views = {machine.records.get(HeapSprite, each.address).underbits for each in live.cast}
    of_windows = {window.underbits for window in kernel.windows.open}
    for bits, _ in machine.hunk.underbits.values():
        if bits.pixels is not None and bits not in of_windows:
            top, left, bottom, right = bits.box
            box = np.s_[:, top:bottom, left:right]
            if bits in of_views:
                copy_script_art(old[box], bits.pixels)
            else:
                held, bits.pixels = bits.pixels, kernel.graph.memory[box].copy()
                copy_script_art(held, bits.pixels)


def show_cast(live: RunningGame, changed: GameObject) -> None:
    if can_repaint(live):
        changed["signal"] |= FORCE_UPDATE
        with live.machine.kernel.windows.lifted():
            _animate(live)
        _show_windows(live)


def _animate(live: RunningGame) -> None:
    """Those that are leaving the cast are left to the game's own Animate, which must send them `delete`."""
    kernel, records = live.machine.kernel, live.machine.records
    cast = [records.get(HeapSprite, each.address) for each in live.cast]
    with kernel.unpaced():
        deque(animate(kernel, [sprite for sprite in cast if not sprite.signal & (DELETE | ADD_TO_PIC)]), maxlen=0)


def _show_windows(live: RunningGame) -> None:
    kernel = live.machine.kernel
    with kernel.graph.using(kernel.windows.desktop):
        for window in kernel.windows.open:
            kernel.graph.show(window.frame)
