"""The rule `silent-sound` reports a sound that has nothing for the AdLib.

A sound's header says, for each MIDI channel, which sound cards play it and how many of the card's voices it gets. The
AdLib driver plays only the channels that are marked for it and that have voices. SCI Companion writes 0 voices for
every channel when it saves a sound, which is the usual cause.

A sound without any notes is not reported, since games use those on purpose, as timers and as silence.
"""

from collections.abc import Iterator

from sci0.authoring.checks.findings import Finding
from sci0.authoring.inspect.sounds import why_notes_are_silent
from sci0.formats.sound import CHANNELS, parse_sound
from sci0.kernel.sound.adlib import VOICES
from sci0.kernel.sound.description import describe_channels, is_heard_on_adlib
from sci0.phrasing import listed

_RULE = "silent-sound"


def silent_sound(number: int, data: bytes) -> Iterator[Finding]:
    """This rule gives one finding if a sound has notes or a digital sample, and the AdLib plays none of it.

    It may raise Sci0Error if the resource is damaged.
    """
    sound = parse_sound(data)
    if is_heard_on_adlib(data, sound):
        return
    with_notes = [channel for channel in describe_channels(sound) if channel.notes]
    if sound.sample:
        message = "This sound is a digital sample with no notes for the AdLib, so it is silent there and in sci0."
        yield Finding("sound", number, _RULE, "note", message)
    elif with_notes:
        # SCI Companion numbers the channels from 1.
        channels = listed("channel", [channel.number + 1 for channel in with_notes], CHANNELS)
        message = (
            f"This sound is silent on the AdLib and in sci0: {why_notes_are_silent(with_notes)}. "
            f"Its notes are on {channels}. "
            "A channel is heard only if it is turned on for the AdLib and has voices, and SCI Companion saves a sound "
            "with none. In the MIDI file, begin each channel with controller 75, set to the number of notes that the "
            f"channel plays at once. The AdLib has {VOICES} voices in all."
        )
        yield Finding("sound", number, _RULE, "warning", message)
