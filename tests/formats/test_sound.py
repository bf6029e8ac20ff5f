"""These tests cover the grammar of sounds."""

from dataclasses import replace

import pytest

from sci0 import Game
from sci0.errors import Sci0Error
from sci0.formats.sound import END, SOUND, Channel, MidiEvent, Sample, parse_sound
from tests.support import shared

HEADER = bytes([0, 3, 4]) + bytes(30)
TRACK = bytes.fromhex("00 c1 05  02 91 40 7f  f8 0a 40 00  00 f0 01 f7  03 fc")
SAMPLE = bytes(14) + b"\x40\x1f" + bytes(16) + b"\3\0" + bytes(10) + b"abc"


def test_events_keep_their_delays_and_running_status():
    sound = parse_sound(HEADER + TRACK)
    assert sound.channels[0] == Channel(voices=3, devices=4)
    assert [(event.ticks, event.status, event.data, event.running) for event in sound.events] == [
        (0, 0xC1, b"\5", False),
        (2, 0x91, b"\x40\x7f", False),
        (250, 0x91, b"\x40\0", True),
        (0, 0xF0, b"\1\xf7", False),
        (3, END, b"", False),
    ]
    assert SOUND.build(sound) == HEADER + TRACK


def test_the_end_may_come_without_a_delay_and_before_other_bytes():
    data = HEADER + b"\0\xc1\5\xfc\xfcjunk"
    sound = parse_sound(data)
    assert (sound.events[-1], sound.rest) == (MidiEvent(0, None, END, b""), b"\xfcjunk")
    assert SOUND.build(sound) == data


@pytest.mark.parametrize(("track_end", "gap"), [(0, b""), (0, b"\xfc"), (49, b""), (51, b"\0\0")])
def test_a_digital_sample_is_found_by_its_offset_or_after_the_end(track_end, gap):
    data = b"\2" + bytes(30) + track_end.to_bytes(2, "big") + TRACK + gap + SAMPLE
    sound = parse_sound(data)
    assert (len(sound.channels), sound.sample) == (15, Sample(8000, b"abc"))
    assert SOUND.build(sound) == data
    longer = replace(sound, sample=Sample(11025, b"abcdef"))
    assert parse_sound(SOUND.build(longer)) == longer


@pytest.mark.parametrize("length", range(len(HEADER + TRACK)))
def test_a_truncated_sound_is_refused(length):
    with pytest.raises(Sci0Error, match="truncated sound"):
        parse_sound((HEADER + TRACK)[:length])


def test_an_unknown_kind_of_sound_is_refused():
    with pytest.raises(Sci0Error, match="damaged sound near byte 1"):
        parse_sound(b"\1" + HEADER[1:] + TRACK)


def test_a_real_game_s_sounds_round_trip():
    game = Game(shared("original", "betrayed-alliance", "game"))
    sounds = [game.read("sound", number) for number in game.numbers("sound")]
    assert len(sounds) == 49
    assert [SOUND.build(parse_sound(data)) for data in sounds] == sounds
