"""This module lists what a sound holds, for `sci0 dump` and `sci0 diff`."""

from collections.abc import Iterable

from sci0.formats.sound import Device
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.sound.description import ChannelDescription, SoundDescription, describe_sound
from sci0.phrasing import counted, listed

_DEVICE_NAMES = {
    Device.MT32: "MT-32",
    Device.FB01: "FB-01",
    Device.ADLIB: "AdLib",
    Device.CASIO: "Casio",
    Device.TANDY: "Tandy",
    Device.PC_SPEAKER: "PC speaker",
    Device.AMIGA: "Amiga",
}


def sound_lines(data: bytes) -> list[str]:
    """This function lists a sound's length, loop point, channels, cues and sample, each on a line of its own."""
    return [line for lines in sound_parts(data).values() for line in lines]


def sound_parts(data: bytes) -> dict[str, list[str]]:
    """This function returns the lines of a sound's listing, under the name of the part that they describe."""
    sound = describe_sound(data)
    loop_point = "the start" if sound.loop_tick is None else _tick_and_time(sound.loop_tick)
    parts = {
        "length": [f"length: {counted(sound.ticks, 'tick')} ({_clock_time(sound.ticks)})"],
        "loop point": [f"loop point: {loop_point}"],
        "channels": [_channel_line(channel) for channel in sound.channels if channel.notes or _devices(channel)],
        "cues": [f"cue {cue.signal}: {_tick_and_time(cue.tick)}" for cue in sound.cues],
        "digital sample": [],
    }
    if reason := why_silent(sound):
        parts["channels"].append(f"silent on the AdLib: {reason}")
    if sample := sound.sample:
        parts["digital sample"].append(f"digital sample: {len(sample.levels):,} bytes at {sample.rate:,} Hz")
    return parts


def why_silent(sound: SoundDescription) -> str:
    """This function says why the AdLib would play nothing of a sound. It returns "" if the sound can be heard."""
    if sound.adlib_notes:
        return ""
    if not sound.notes:
        return "it has only a digital sample, which needs a Sound Blaster" if sound.sample else "it has no notes"
    return why_notes_are_silent(sound.channels)


def why_notes_are_silent(channels: Iterable[ChannelDescription]) -> str:
    """This function says why the AdLib plays none of the notes that some channels have."""
    adlib_channels = [channel for channel in channels if channel.notes and Device.ADLIB in channel.devices]
    if not adlib_channels:
        return "no channel with notes is marked for the AdLib"
    if not any(channel.voices for channel in adlib_channels):
        return "its AdLib channels ask for 0 voices"
    return "none of its notes has a voice and a pitch that the AdLib can play"


def _clock_time(ticks: int) -> str:
    minutes, ticks_left = divmod(ticks, 60 * TICKS_A_SECOND)
    return f"{minutes}:{ticks_left / TICKS_A_SECOND:05.2f}"


def _tick_and_time(tick: int) -> str:
    return f"tick {tick:,} ({_clock_time(tick)})"


def _channel_line(channel: ChannelDescription) -> str:
    """This function describes a channel in one line. Channels are numbered from 1, as SCI Companion shows them."""
    parts = [counted(channel.voices, "voice"), counted(channel.notes, "note")]
    if channel.programs:
        parts.append(listed("program", channel.programs, most=len(channel.programs)))
    return f"channel {channel.number + 1}: {_devices(channel) or 'no device'}; {', '.join(parts)}"


def _devices(channel: ChannelDescription) -> str:
    return ", ".join(name for device, name in _DEVICE_NAMES.items() if device in channel.devices)
