"""This module is the adapter for the DoSound kernel call."""

from enum import IntEnum
from functools import partial

from sci0.kernel.sound.adlib import VOICES
from sci0.pmachine.calls.registry import DRAWS, Unsigned, call
from sci0.pmachine.sounds import HeapSound
from sci0.pmachine.state import GameState


class SoundRequest(IntEnum):
    """DoSound's first argument is one of these."""

    INIT = 0
    PLAY = 1
    NOTHING = 2
    DISPOSE = 3
    SWITCH = 4  # sound on or off
    STOP = 5
    PAUSE = 6
    RESTORE = 7
    VOLUME = 8
    UPDATE = 9
    FADE = 10
    VOICES = 11
    HAND_OVER = 12


@call("DoSound", cost=DRAWS)
def do_sound(state: GameState, request: int, argument: Unsigned) -> int | None:
    """This call passes a script's request, such as to play or stop a sound, on to the scheduler.

    The argument is a Sound, its handle or a number. Only requests for a setting change the accumulator.
    """
    scheduler = state.sound
    sound = partial(state.records.get, HeapSound, argument)
    match request:
        case SoundRequest.INIT:
            scheduler.init(sound())
        case SoundRequest.PLAY:
            scheduler.play(sound())
        case SoundRequest.UPDATE:
            scheduler.update(sound())
        case SoundRequest.STOP:
            scheduler.stop(argument)
        case SoundRequest.DISPOSE:
            scheduler.dispose(argument)
        case SoundRequest.FADE:
            scheduler.fade(argument)
        case SoundRequest.SWITCH:
            return scheduler.switch(argument) if state.argc == 2 else scheduler.settings.on
        case SoundRequest.VOLUME:
            return scheduler.set_volume(argument) if state.argc == 2 else scheduler.settings.volume
        case SoundRequest.PAUSE:
            return scheduler.pause(bool(argument))
        case SoundRequest.RESTORE:
            scheduler.restore()
        case SoundRequest.VOICES:
            return VOICES
        case SoundRequest.HAND_OVER:
            scheduler.hand_over()
    return None
