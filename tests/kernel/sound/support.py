"""These helpers make the small sounds that the tests play."""

from sci0 import Game
from sci0.formats.container import build_patch
from sci0.formats.sound import CHANNELS, OVERFLOW_TICKS, SOUND, Channel, MidiEvent, Sound
from sci0.kernel.sound.adlib import KEY_AND_OCTAVE, KEY_ON, VOICES
from tests.support import DEMO

PATCH = Game(DEMO).read("patch", 3)


def sound(*events, channels=()):
    """Each event is the ticks before it, a status and its data. `channels` are the first entries of the header."""
    header = [*channels, *[Channel(0, 0)] * (CHANNELS - len(channels))]
    events = [MidiEvent(*divmod(ticks, OVERFLOW_TICKS), status, bytes(data)) for ticks, status, *data in events]
    return SOUND.build(Sound(header, events))


def folder_with(folder, data, patch=PATCH):
    """This function returns a game whose only resources are this sound, as number 1, and this patch.003."""
    (folder / "sound.001").write_bytes(build_patch(data, "sound"))
    if patch is not None:
        (folder / "patch.003").write_bytes(build_patch(patch, "patch"))
    return Game(folder)


def voices_on(registers):
    return [voice for voice in range(VOICES) if registers[KEY_AND_OCTAVE + voice] & KEY_ON]
