"""These tests cover playing and describing one sound, without a game's scripts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sci0 import Game
from sci0.errors import Sci0Error
from sci0.formats.instruments import SECOND_HALF_MARK
from sci0.formats.sound import CUE_STATUS, END, LOOP_CUE, TRACK_START, Channel, Controller, Device
from sci0.kernel.sound.adlib import AdLib
from sci0.kernel.sound.description import ChannelDescription, describe_sound
from sci0.kernel.sound.driver import SoundDriver
from sci0.kernel.sound.instruments import InstrumentTables
from sci0.kernel.sound.nodes import FINISHED, PlainNode
from sci0.kernel.sound.player import FOREVER, SoundPlayer
from sci0.kernel.sound.scheduler import NowPlaying
from sci0.kernel.sound.track import Track
from tests.kernel.sound.support import PATCH, folder_with, sound, voices_on

NOTE_ON = 0x90
CONTROL = 0xB0
PROGRAM = 0xC0
ONE_VOICE = [Channel(1, Device.ADLIB)]
TUNE = sound(
    (0, PROGRAM, 2),
    (0, NOTE_ON, 60, 100),
    (10, CUE_STATUS, LOOP_CUE),
    (0, NOTE_ON, 64, 100),
    (250, CUE_STATUS, 7),
    (5, END),
    channels=ONE_VOICE,
)


def ticks_to_the_end(player):
    return len(list(player.writes_to_the_end())) - 1


def test_a_description_has_the_driver_s_times():
    description = describe_sound(TUNE)
    assert (description.ticks, description.cues, description.loop_tick) == (267, ((262, 7),), 11)
    assert description.channels == (ChannelDescription(0, 1, Device.ADLIB, notes=2, programs=(2,)),)
    assert (description.adlib_notes, description.sample) == (2, None)


@pytest.mark.parametrize(
    ("channel", "voices_asked", "note", "struck"),
    [
        (Channel(1, Device.ADLIB), [], 60, 1),
        (Channel(1, Device.MT32), [], 60, 0),
        (Channel(0, Device.ADLIB), [], 60, 0),
        (Channel(0, Device.ADLIB), [(0, CONTROL, Controller.VOICES, 1)], 60, 1),
        (Channel(1, Device.ADLIB), [], 108, 0),
    ],
)
def test_a_note_is_struck_only_if_it_has_a_voice_and_is_in_range(channel, voices_asked, note, struck):
    description = describe_sound(sound(*voices_asked, (0, NOTE_ON, note, 100), (9, END), channels=[channel]))
    assert (description.notes, description.adlib_notes, description.loop_tick) == (1, struck, None)


@pytest.mark.parametrize(("passes", "ticks"), [(1, 267), (2, 267 + 256)])
def test_later_passes_begin_at_the_loop_point_and_the_end_releases_every_note(tmp_path, passes, ticks):
    player = SoundPlayer(folder_with(tmp_path, TUNE))
    player.play(1, passes)
    assert ticks_to_the_end(player) == ticks
    assert (player.sound.now_playing(), voices_on(player.sound.registers)) == (None, [])


def test_a_sound_loops_until_it_is_stopped(tmp_path):
    player = SoundPlayer(folder_with(tmp_path, TUNE))
    player.sound.turn_on_output()
    player.play(1, FOREVER)
    assert player.sound.now_playing() == NowPlaying(1, None, FOREVER, paused=False, fading=False)
    for _ in range(1000):
        player.tick()
    assert (player.playing, player.sound.now_playing().last_cue, voices_on(player.sound.registers)) == (True, 7, [0])
    player.stop()
    assert (player.playing, voices_on(player.sound.registers)) == (False, [])


def test_asking_for_a_missing_sound_leaves_the_current_one_playing(tmp_path):
    player = SoundPlayer(folder_with(tmp_path, TUNE))
    player.play(1)
    with pytest.raises(Sci0Error, match=r"has no sound\.002"):
        player.play(2)
    assert ticks_to_the_end(player) == 267


def test_a_sound_that_the_driver_refuses_is_over_at_once(tmp_path):
    player = SoundPlayer(folder_with(tmp_path, b"\1" + TUNE[1:]))
    player.play(1)
    assert ticks_to_the_end(player) == 0


def test_deleting_the_sound_releases_its_notes(tmp_path):
    player = SoundPlayer(folder_with(tmp_path, TUNE))
    player.sound.turn_on_output()
    player.play(1)
    player.tick()
    (tmp_path / "sound.001").unlink()
    player.use_game(Game(tmp_path))
    player.tick()
    assert (player.playing, voices_on(player.sound.registers)) == (False, [])


def test_new_instruments_are_heard_without_starting_again(tmp_path):
    carrier_mode = 0x23
    player = SoundPlayer(folder_with(tmp_path, TUNE))
    player.sound.turn_on_output()
    player.play(1)
    player.tick()
    assert player.sound.registers[carrier_mode] == 2
    player.use_game(folder_with(tmp_path, TUNE, bytes(len(PATCH))))
    assert player.sound.registers[carrier_mode] == 0
    player.sound.take_writes()
    assert ticks_to_the_end(player) == 266


@pytest.mark.parametrize(
    ("patch", "warning"),
    [
        (None, "has no patch.003"),
        (PATCH[:100], "has 100 bytes and needs 1344"),
        (PATCH + SECOND_HALF_MARK, "has 1346 bytes and needs 2690"),
    ],
    ids=["missing", "short", "short second half"],
)
def test_a_missing_or_short_patch_is_reported_once_and_the_sound_keeps_time(tmp_path, caplog, patch, warning):
    player = SoundPlayer(folder_with(tmp_path, TUNE, patch))
    player.sound.turn_on_output()
    player.play(1)
    assert ticks_to_the_end(player) == 267
    [message] = caplog.messages
    assert warning in message


TABLES = InstrumentTables(PATCH)


@given(st.binary(min_size=TRACK_START - 1, max_size=300), st.integers(-2, 100))
def test_any_bytes_play_to_an_end_and_write_only_bytes(data, volume):
    track = Track(b"\0" + data)
    driver = SoundDriver(AdLib(TABLES))
    node = PlainNode(volume=volume)
    driver.start(node, track)
    while node.signal != FINISHED:
        driver.delay = 0
        driver.serve(node, track)
    [writes] = driver.adlib.take_writes()
    assert all(0 <= register < 256 and 0 <= value < 256 for register, value in writes)
