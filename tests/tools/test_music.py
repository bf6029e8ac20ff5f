"""The bundled music is checked by listening to the samples that the emulated chip makes of it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from sci0 import Engine, Game
from sci0.errors import Sci0Error
from sci0.formats.audio_files import YM3812_SAMPLE_RATE
from sci0.formats.container import build_patch
from sci0.formats.game import ASSETS
from sci0.formats.sound import SOUND, Channel, MidiMessage, parse_sound
from sci0.host.chip import AdLibChip
from sci0.kernel.sound.description import describe_sound
from sci0.kernel.sound.player import SoundPlayer
from tests.support import DEMO
from tools.assets.music import build_sound

GAME = Game(DEMO)
THEME, BELL, POINT, WALTZ, JIG, HORNPIPE, CLOCKWORK = range(1, 8)
DOOR, LOCKED, OIL, MATCHES, CAT, GULL = range(8, 14)
TUNES = [THEME, WALTZ, JIG, HORNPIPE, CLOCKWORK]
MELODY_CHANNEL = 1
SAMPLES_IN_A_TICK = round(YM3812_SAMPLE_RATE / 60)


def render(game, number, most_ticks=None):
    """This function returns a row of samples for each tick, at full scale 1. Row 0 is the sound's first tick."""
    player = SoundPlayer(game)
    player.play(number)
    ticks = list(player.writes_to_the_end())[:most_ticks]
    samples = np.zeros((len(ticks), SAMPLES_IN_A_TICK), np.int32)
    chip = AdLibChip()
    for writes, row in zip(ticks, samples, strict=True):
        chip.write(writes)
        chip.render(row)
    return samples[1:] / 32768


@cache
def rendered(number):
    return render(GAME, number)


def render_solo(folder, number, channel, most_ticks):
    sound = parse_sound(GAME.read("sound", number))
    header = [entry if index == channel else Channel(0, 0) for index, entry in enumerate(sound.channels)]
    (folder / "sound.001").write_bytes(build_patch(SOUND.build(replace(sound, channels=header)), "sound"))
    (folder / "patch.003").write_bytes(build_patch(GAME.read("patch", 3), "patch"))
    return render(Game(folder), 1, most_ticks)


def notes_of(number, channel):
    """This function yields the first tick, the last tick and the pitch of each note."""
    tick = 0
    starts = {}
    for event in parse_sound(GAME.read("sound", number)).events:
        tick += event.ticks
        if event.status == MidiMessage.NOTE_ON | channel:
            starts[event.data[0]] = tick
        elif event.status == MidiMessage.NOTE_OFF | channel:
            yield starts.pop(event.data[0]), tick, event.data[0]


def spectrum(rows):
    """This function returns the frequencies as MIDI pitches, and the strength of each."""
    samples = rows.ravel()
    size = 1 << 17
    strength = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), size))[1:]
    return 69 + 12 * np.log2(np.fft.rfftfreq(size, 1 / YM3812_SAMPLE_RATE)[1:] / 440), strength


def decibels(samples):
    return 10 * np.log10(np.mean(np.square(samples)) + 1e-12)


@pytest.mark.parametrize("number", GAME.numbers("sound"))
def test_each_sound_is_loud_enough_and_never_clips(number):
    samples = rendered(number)
    assert 0.08 < np.abs(samples).max() < 0.7
    assert decibels(samples) > -34


def test_the_tunes_are_about_equally_loud():
    levels = [decibels(rendered(number)) for number in TUNES]
    assert max(levels) - min(levels) < 6


@pytest.mark.parametrize("number", GAME.numbers("sound"))
def test_every_note_gets_a_voice(number):
    description = describe_sound(GAME.read("sound", number))
    assert description.adlib_notes == description.notes > 0


@pytest.mark.parametrize("number", TUNES)
@pytest.mark.parametrize("part", ["melody", "bass"])
def test_each_note_is_heard_in_tune_and_on_time(tmp_path, number, part):
    bass_program = 1
    channels = describe_sound(GAME.read("sound", number)).channels
    [bass_channel] = [channel.number for channel in channels if channel.programs == (bass_program,)]
    channel = MELODY_CHANNEL if part == "melody" else bass_channel
    notes = list(notes_of(number, channel))[:16]
    samples = render_solo(tmp_path, number, channel, notes[-1][1] + 2)
    assert len(notes) >= 7
    previous = None
    for start, end, pitch in notes:
        pitches, strength = spectrum(samples[start + 1 : end])
        near = np.abs(pitches - pitch) < 6
        assert pitches[near][strength[near].argmax()] == pytest.approx(pitch, abs=0.15)
        if part == "bass":  # a plucked note is loudest as it begins
            assert decibels(samples[start : start + 2]) > decibels(samples[start - 2 : start] if start else 0) + 2
        elif previous is not None and abs(pitch - previous) > 1:
            before, after = (spectrum(samples[at : at + 4])[1] for at in (start - 4, start + 1))
            at_pitch = np.abs(pitches - pitch).argmin()
            assert after[at_pitch] > 2 * before[at_pitch]
        previous = pitch


def test_the_cues_that_the_scripts_wait_for_keep_their_ticks():
    theme, bell = (describe_sound(GAME.read("sound", number)) for number in (THEME, BELL))
    assert (theme.cues, theme.ticks) == (((217, 1),), 415)
    assert (bell.cues, bell.ticks) == (((7, 1), (67, 2)), 157)


def heard_in(scene):
    """This function returns the sounds that a scene plays, in order."""
    engine = Engine.from_file(ASSETS / "scenes" / scene, GAME)
    numbers = []
    while not engine.finished:
        engine.tick()
        if (playing := engine.sound.now_playing()) and numbers[-1:] != [playing.number]:
            numbers.append(playing.number)
    return numbers


def test_the_walkthrough_hears_every_sound():
    assert set(heard_in("walkthrough.scene")) == set(GAME.numbers("sound"))


def test_the_story_has_music_in_each_room_and_ends_with_the_theme():
    assert [number for number in heard_in("story.scene") if number in TUNES] == [JIG, HORNPIPE, JIG, CLOCKWORK, THEME]


def test_a_room_s_music_loops():
    engine = Engine("(StartGame) (Wait 4000)", GAME).run()
    assert engine.sound.now_playing()[::2] == (WALTZ, -3, False)


def test_a_bar_of_the_wrong_length_is_refused():
    with pytest.raises(Sci0Error, match="line 3: a bar has 4 units, and should have 3"):
        build_sound("bar 3\npart flute\n| C4 D4:2 | E4:4 |", ["flute"])
