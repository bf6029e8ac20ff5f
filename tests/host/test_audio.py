"""These tests cover the emulated chip and the stream of samples for the audio device, on a clock of their own."""

from types import SimpleNamespace

import numpy as np
import pytest

from sci0 import Game
from sci0.formats.audio_files import YM3812_SAMPLE_RATE
from sci0.host import audio
from sci0.host.audio import BLOCK_SAMPLES, BLOCK_SECONDS, AudioStream, Speaker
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
    samples = stream.next_block(BLOCK_SAMPLES, now)
    return np.zeros(BLOCK_SAMPLES, np.int32) if samples is None else samples.copy()


def audible_stream():
    stream = AudioStream()
    stream.audible = True
    block(stream, -1)
    return stream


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


def test_silencing_fades_at_once_and_a_note_that_ended_meanwhile_does_not_stick(monkeypatch):
    streams = []
    monkeypatch.setattr(audio, "_open_device", lambda stream: streams.append(stream) or True)
    speaker = Speaker()
    speaker.set_audible(True)
    speaker.play([*ORGAN, NOTE_ON], -1)
    [stream] = streams
    loud = [block(stream, 0) for _ in range(2)][-1]
    speaker.set_audible(False)
    fading = block(stream, 0)
    assert np.abs(fading[-20:]).max() < loud.max() / 20 < fading.max()
    assert stream.next_block(BLOCK_SAMPLES, 0) is None
    speaker.play([NOTE_OFF], -1)
    speaker.set_audible(True)
    speaker.play([], -1)
    assert not [block(stream, 0) for _ in range(3)][-1].any()
    assert len(streams) == 1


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


def test_on_windows_no_device_is_opened_unless_one_is_listed(monkeypatch, caplog):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(audio, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("pygame._sdl2.audio.get_audio_device_names", lambda _: [])
    monkeypatch.setattr("pygame.mixer.init", lambda *_, **__: pytest.fail("this would block for eight seconds"))
    speaker = Speaker()
    speaker.set_audible(True)
    assert not speaker.audible
    assert "there is no audio device" in caplog.text
