"""DoSound."""

from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING

from sci0.kernel.sound.adlib import VOICES
from sci0.pmachine.calls.registry import DRAWS, Unsigned, call
from sci0.pmachine.sounds import HeapSound

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine


class Request(IntEnum):
    INIT, PLAY, NOTHING, DISPOSE, SWITCH, STOP, PAUSE, RESTORE, VOLUME, UPDATE, FADE, VOICES, HAND_OVER = range(13)


@call("DoSound", cost=DRAWS)
def do_sound(machine: "Machine", request: int, argument: Unsigned) -> int | None:
    """The argument is a Sound, its handle or a number. Only requests for a setting change the accumulator."""
    scheduler, settings = machine.sound, machine.sound.settings
    sound = partial(machine.records.get, HeapSound, argument)
    match request:
        case Request.INIT:
            scheduler.init(sound())
        case Request.PLAY:
            scheduler.play(sound())
        case Request.UPDATE:
            scheduler.update(sound())
        case Request.STOP:
            scheduler.stop(argument)
        case Request.DISPOSE:
            scheduler.dispose(argument)
        case Request.FADE:
            scheduler.fade(argument)
        case Request.SWITCH:
            return scheduler.switch(argument) if machine.argc == 2 else settings.on
        case Request.VOLUME:
            return scheduler.set_volume(argument) if machine.argc == 2 else settings.volume
        case Request.PAUSE:
            return scheduler.pause(bool(argument))
        case Request.RESTORE:
            scheduler.restore()
        case Request.VOICES:
            return VOICES
        case Request.HAND_OVER:
            scheduler.hand_over()
    return None
