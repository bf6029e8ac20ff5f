"""These tests cover `--audio`, and what `render`, `dump` and `diff` make of sounds."""

import struct
import subprocess
import sys
import tracemalloc
import wave
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from sci0 import Engine, Game
from sci0.formats.container import build_patch
from sci0.host import soundtrack
from tests.support import DEMO, patch_file

ADLIB = 4
MT32 = 1
RATE = 49_716
TICK = 735  # This is the length of a tick in a .vgm.
# Each event follows its delay in ticks. This is the A at 440 Hz for a second, with a loop point and a cue on the way.
ONE_NOTE = "00 c0 00  00 90 45 7f  0a cf 7f  14 cf 05  1e 80 45 00  00 fc"


def save_sound(folder, number, events=ONE_NOTE, devices=ADLIB, voices=1):
    Path(folder).mkdir(exist_ok=True)
    data = bytes([0, voices, devices]) + bytes(30) + bytes.fromhex(events)
    Path(folder, f"sound.{number:03}").write_bytes(build_patch(data, "sound"))


def read_wav(path):
    with wave.open(str(path)) as wav:
        assert wav.getparams()[:3] == (1, 2, RATE)
        return np.frombuffer(wav.readframes(wav.getnframes()), "<i2")


def read_vgm(path):
    """This function reads a .vgm by the format's published offsets. It returns (tick, register, value)s, and ticks."""
    data = Path(path).read_bytes()
    end, version, samples, start, clock = (struct.unpack_from("<I", data, at)[0] for at in (4, 8, 0x18, 0x34, 0x50))
    assert (data[:4], end + 4, version, clock, data[-1]) == (b"Vgm ", len(data), 0x151, 3_579_545, 0x66)
    writes = []
    tick = 0
    commands = iter(data[0x34 + start : -1])
    for command in commands:
        if command == 0x5A:
            writes.append((tick, next(commands), next(commands)))
        else:
            assert command == 0x62
            tick += 1
    assert samples == tick * TICK
    return writes, tick


def key_ons(writes):
    return [tick for tick, register, value in writes if 0xB0 <= register <= 0xB8 and value & 0x20]


def play(sci0, text, *options, game=DEMO):
    Path("a.scene").write_text(text)
    return sci0("play", "a.scene", "--game", game, "--headless", *options)


def test_a_vgm_holds_each_ticks_writes_from_tick_0(sci0):
    assert sci0("run", DEMO, "--headless", "--seconds", 3, "--audio", "a.vgm").code == 0
    engine = Engine(None, Game(DEMO), audible=True)
    expected = []
    for tick in range(181):
        engine.tick()
        expected += [(tick, *write) for writes in engine.sound.take_writes() for write in writes]
    assert read_vgm("a.vgm") == (expected, 180)
    assert key_ons(expected)


def test_a_wav_has_a_scenes_sound_at_its_time(sci0, game):
    save_sound(game, 50)
    assert play(sci0, "(Wait 59) (PlaySound 50) (Wait 121)", "--audio", "a.wav", game=game).err == ""
    samples = read_wav("a.wav")
    assert len(samples) == 3 * RATE
    assert RATE <= np.flatnonzero(samples)[0] < RATE + RATE // 120


def test_ticks_inside_a_call_count_without_a_film_and_not_with_one(sci0):
    text = "(Wait 30) (StartGame) (EnterRoom 1) (Wait 60) (EnterRoom 2) (Wait 60)"
    play(sci0, text, "--audio", "alone.vgm")
    writes, ticks = read_vgm("alone.vgm")
    assert ticks == 30 + Engine(text, Game(DEMO)).run().now > 150
    assert min(tick for tick, _, _ in writes) == 30

    play(sci0, text, "--audio", "filmed.vgm", "--record", "a.png")
    with Image.open("a.png") as film:
        milliseconds = sum(frame.info["duration"] for frame in ImageSequence.Iterator(film))
    filmed_ticks = read_vgm("filmed.vgm")[1]
    assert round(milliseconds * 60 / 1000) - filmed_ticks in (0, 1)  # A frame of the very last tick still gets one.
    assert filmed_ticks != ticks


def test_the_sound_is_kept_after_a_failure_but_a_mistake_replaces_nothing(sci0):
    assert play(sci0, "(PlaySound 3) (Wait 20) (Assert FALSE)", "--audio", "a.vgm").code == 1
    writes, ticks = read_vgm("a.vgm")
    assert (key_ons(writes)[0], ticks) == (1, 20)
    assert play(sci0, "(PlaySound 77)", "--audio", "a.vgm").code == 2
    assert read_vgm("a.vgm") == (writes, ticks)


def test_a_long_wav_takes_little_memory_and_stops_at_the_limit(sci0, monkeypatch):
    monkeypatch.setattr(soundtrack, "_LAST_TICK", 200 * 60)
    play(sci0, "(PlaySound 3)", "--audio", "a.wav")
    tracemalloc.start()
    try:
        outcome = play(sci0, "(PlaySound 3) (Wait 13000)", "--audio", "a.wav")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (len(read_wav("a.wav")), "the rest is left out" in outcome.err) == (200 * RATE, True)
    assert peak < Path("a.wav").stat().st_size / 4


def test_a_headless_run_without_audio_imports_nothing_for_it():
    command = [sys.executable, "-X", "importtime", "-m", "sci0", "run", DEMO, "--headless", "--seconds", "1"]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.split("\n")
    }
    assert "sci0.engine" in imported
    assert not imported & {"ymfm", "pygame", "sci0.host.chip", "sci0.host.soundtrack", "sci0.formats.audio_files"}


def test_render_plays_a_looping_sound_once_at_its_pitch_and_lets_it_die_away(sci0, game):
    save_sound(game, 50)
    assert sci0("render", game, 50, "--kind", "sound", "--out", "out").err == ""
    samples = read_wav("out/sound.050.wav")
    spectrum = np.abs(np.fft.rfft(samples[:RATE] - samples[:RATE].mean()))
    harmonic = spectrum.argmax() / 440
    assert harmonic == pytest.approx(round(harmonic), rel=0.01)
    assert RATE < len(samples) < 7 * RATE and samples.max() > 500 and np.abs(samples[-100:]).max() < 50


def test_render_takes_a_sounds_own_file_if_the_instruments_lie_beside_it(sci0):
    Path("tune 7.snd").write_bytes(patch_file("sound", 3))
    assert sci0("render", "tune 7.snd", "--out", "out").refuses("patch.003")
    patch_file("patch", 3, ".")
    sci0("render", "tune 7.snd", "--out", "out")
    sci0("render", DEMO, 3, "--kind", "sound", "--out", "out")
    assert np.array_equal(read_wav("out/sound.007.wav"), read_wav("out/sound.003.wav"))


@pytest.mark.parametrize(("events", "words"), [("00 90 45", "truncated"), ("00 c0 00" + "f8" * 1000 + "fc", "limit")])
def test_render_refuses_a_bad_sound_and_goes_on(sci0, game, events, words):
    save_sound(game, 2, events)
    assert sci0("render", game, 2, 3, "--kind", "sound", "--out", "out").refuses("sound.002", words)
    assert [path.name for path in Path("out").iterdir()] == ["sound.003.wav"]


@pytest.mark.parametrize(("settings", "reason"), [({"devices": MT32}, "is marked for"), ({"voices": 0}, "0 voices")])
def test_render_and_dump_say_why_a_sound_is_silent(sci0, game, settings, reason):
    save_sound(game, 50, **settings)
    assert reason in sci0("render", game, 50, "--kind", "sound", "--out", "out").err
    assert reason in sci0("dump", game / "sound.050").out
    assert not read_wav("out/sound.050.wav").any()


def test_dump_lists_a_sound(sci0):
    save_sound("old", 5, devices=ADLIB | MT32)
    assert sci0("dump", "old", "--kind", "sound").out.splitlines() == [
        "; sound.005",
        "length: 61 ticks (0:01.02)",
        "loop point: tick 11 (0:00.18)",
        "channel 1: MT-32, AdLib; 1 voice, 1 note, program 0",
        "cue 5: tick 31 (0:00.52)",
    ]


def test_diff_says_which_parts_of_a_sound_changed(sci0):
    save_sound("old", 5)
    save_sound("new", 5, ONE_NOTE.replace("14 cf 05", "15 cf 05"))
    assert sci0("diff", "old", "new").out.splitlines()[:-1] == [
        "sound.005: changed its length, cues",
        "- length: 61 ticks (0:01.02)",
        "+ length: 62 ticks (0:01.03)",
        "- cue 5: tick 31 (0:00.52)",
        "+ cue 5: tick 32 (0:00.53)",
    ]
    save_sound("new", 5, ONE_NOTE.replace("45", "47"))
    assert "its notes or settings changed" in sci0("diff", "old", "new").out
