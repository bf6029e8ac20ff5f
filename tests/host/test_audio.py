"""These tests cover the emulated chip and the stream of samples for the audio device, on a clock of their own."""

from unittest.mock import Mock

import numpy as np
import pytest

from sci0 import Game
from sci0.formats.audio_files import YM3812_SAMPLE_RATE
from sci0.host.audio import AudioStream, Speaker
from sci0.host.audio_device import BLOCK_SAMPLES, BLOCK_SECONDS, AudioDevice
from sci0.host.chip import AdLibChip, SoundTap
from sci0.kernel.sound.player import SoundPlayer
from tests.support import DEMO

# These writes make voice 0 a sine at 440 Hz, with the quickest attack and release. A plucked note dies away by itself.
ORGAN = [(0x23, 0x21), (0x63, 0xF0), (0x83, 0x0F), (0xA0, 0x44)]
PLUCKED = [*ORGAN, (0x23, 0x01), (0x63, 0xF8), (0x83, 0xF8)]
NOTE_ON = (0xB0, 0x32)
NOTE_OFF = (0xB0, 0x12)


def rendered(chip, seconds):
    samples = np.ones(round(seconds * YM3812_SAMPLE_RATE), np.int32)
    chip.render(samples)
    return samples


def pitch(samples):
    return np.abs(np.fft.rfft(samples - samples.mean())).argmax() * YM3812_SAMPLE_RATE / len(samples)


def block(stream, now):
    return np.frombuffer(stream.next_samples(now), np.int16)


def audible_stream():
    stream = AudioStream()
    stream.audible = True
    block(stream, -1)
    return stream


@pytest.fixture
def speaker(monkeypatch):
    """This fixture gives an audible speaker and its stream, from which the test takes samples in a device's place."""
    stream = AudioStream()
    monkeypatch.setattr("sci0.host.audio.AudioStream", lambda: stream)
    monkeypatch.setattr(AudioDevice, "open", Mock())
    speaker = Speaker()
    speaker.set_audible(True)
    return speaker, stream


def test_a_note_has_its_pitch():
    chip = AdLibChip()
    chip.write([*ORGAN, NOTE_ON])
    assert pitch(rendered(chip, 1)) == 440


def test_a_note_that_ends_and_starts_within_a_tick_is_struck_again():
    chip = AdLibChip()
    chip.write([*PLUCKED, NOTE_ON])
    first = rendered(chip, 1)
    chip.write([NOTE_OFF, NOTE_ON])
    assert not first[-1000:].any()
    assert rendered(chip, 0.1).max() == pytest.approx(first.max(), rel=0.05)


def test_the_chip_rests_only_when_its_notes_have_died_away():
    chip = AdLibChip()
    states = [chip.silent]
    for writes in ([*ORGAN, NOTE_ON], [NOTE_OFF], [], [NOTE_ON]):
        chip.write(writes)
        sounding = rendered(chip, 0.5)[-1000:].any()
        states.append((chip.silent, sounding))
    assert states == [True, (False, True), (False, False), (True, False), (False, True)]


@pytest.mark.parametrize("device_speed", [0.98, 1, 1.02])
def test_notes_keep_to_the_games_clock_on_a_device_that_is_fast_slow_or_irregular(device_speed):
    stream = audible_stream()
    stream.queue.append((0, ORGAN))
    starts = np.arange(1, 120, 7.01)
    for start in starts:
        stream.queue += [(start, [NOTE_ON]), (start + 0.1, [NOTE_OFF])]
    interval = BLOCK_SECONDS / device_speed
    times = np.arange(0, 121, interval)
    jitter = np.random.default_rng(0).uniform(0, 0.01, len(times))
    sounding = np.flatnonzero(np.concatenate([block(stream, now) for now in times + jitter]))
    onsets = sounding[np.diff(sounding, prepend=-YM3812_SAMPLE_RATE) > YM3812_SAMPLE_RATE]
    delays = onsets * interval / BLOCK_SAMPLES - starts
    assert delays.min() > 0 and delays.max() < 0.025 and np.ptp(delays) < 0.005


def test_a_stalled_game_leaves_no_gap_in_a_note():
    stream = audible_stream()
    stream.queue.append((-1, [*ORGAN, NOTE_ON]))
    chip = AdLibChip()
    chip.write([*ORGAN, NOTE_ON])
    heard = np.concatenate([block(stream, number * BLOCK_SECONDS) for number in range(50)])
    assert np.array_equal(heard, rendered(chip, 50 * BLOCK_SECONDS))


def test_the_ticks_of_a_doze_are_made_at_once_and_sound_the_same():
    notes = [(tick / 61, [NOTE_OFF, NOTE_ON] if tick % 7 else [NOTE_OFF]) for tick in range(0, 120, 5)]

    def listen(ticks_ahead):
        stream = audible_stream()
        stream.queue += [(-1, PLUCKED), *notes]
        chunks = []
        while (now := sum(map(len, chunks)) / YM3812_SAMPLE_RATE) < 2:
            stream.known_until = now + ticks_ahead / 60
            chunks.append(block(stream, now))
        return chunks

    awake, dozing = listen(0), listen(3)
    assert {len(chunk) // BLOCK_SAMPLES for chunk in dozing} == {3}
    assert np.concatenate(awake).any()
    assert np.array_equal(np.concatenate(dozing)[:90_000], np.concatenate(awake)[:90_000])


def test_no_sample_is_made_before_its_writes_are_known(speaker):
    speaker, stream = speaker
    block(stream, 0)
    speaker.play([], 1 + 2 / 60)
    seconds_made = len(block(stream, 1)) / YM3812_SAMPLE_RATE
    unknown_from = 1 + 3 / 60
    assert unknown_from - BLOCK_SECONDS < 1 - BLOCK_SECONDS + seconds_made <= unknown_from


def test_silencing_fades_and_a_note_that_ended_meanwhile_does_not_stick(speaker):
    speaker, stream = speaker
    speaker.play([*ORGAN, NOTE_ON], -1)
    loud = [block(stream, 0) for _ in range(2)][-1]
    speaker.set_audible(False)
    assert not stream.has_faded_out.is_set()
    fading = block(stream, 0)
    assert np.abs(fading[-20:]).max() < loud.max() / 20 < fading.max()
    assert stream.has_faded_out.is_set()
    assert not block(stream, 0).any()
    speaker.play([NOTE_OFF], -1)
    speaker.set_audible(True)
    speaker.play([], -1)
    assert not [block(stream, 0) for _ in range(3)][-1].any()
    AudioDevice.open.assert_called_once()


def test_the_tap_ends_the_notes_of_a_sound_that_it_leaves_and_takes_them_up_again():
    player = SoundPlayer(Game(DEMO))
    player.sound.turn_on_output()
    player.play(4)
    for _ in range(30):
        player.tick()
    tap = SoundTap()
    chip = AdLibChip()

    def voices_on_after_listening_to(sound):
        for writes in tap.take(sound):
            chip.write(writes)
            registers.update(writes)
        return [voice for voice in range(9) if registers[0xB0 + voice] & 0x20]

    registers = {}
    playing = voices_on_after_listening_to(player.sound)
    assert playing and not voices_on_after_listening_to(None)
    assert not rendered(chip, 10)[-1000:].any()
    assert voices_on_after_listening_to(player.sound) == playing
