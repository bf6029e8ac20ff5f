"""These tests open the real mixer, with SDL's disk driver in place of a sound card."""

from types import SimpleNamespace

import numpy as np
import pytest

from sci0.host import audio_device
from sci0.host.audio import Speaker
from sci0.host.audio_device import BLOCK_SAMPLES, AudioDevice
from tools.xvfb import until


def test_chunks_of_any_number_of_blocks_are_played_unchanged_and_without_a_gap(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "heard"))
    monkeypatch.setattr(audio_device, "_any_device_is_listed", lambda: True)
    random = np.random.default_rng(0)
    given = []

    def next_samples():
        given.append(random.integers(-0x8000, 0x8000, BLOCK_SAMPLES * random.integers(1, 6), np.int16) | 1)
        return given[-1].tobytes()

    device = AudioDevice.open(next_samples)
    until(lambda: len(given) > 12)
    device.close()
    heard = np.trim_zeros(np.fromfile(tmp_path / "heard", np.int16))
    wanted = np.concatenate(given[:10])
    assert np.array_equal(heard[: len(wanted)], wanted)
    assert len(heard) % BLOCK_SAMPLES == BLOCK_SAMPLES - 1  # Each chunk was asked for in the block that begins it.


def test_on_windows_no_device_is_opened_unless_one_is_listed(monkeypatch, caplog):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(audio_device, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("pygame._sdl2.audio.get_audio_device_names", lambda _: [])
    monkeypatch.setattr("pygame.mixer.init", lambda *_, **__: pytest.fail("this would block for eight seconds"))
    speaker = Speaker()
    speaker.set_audible(True)
    assert not speaker.audible
    assert "there is no audio device" in caplog.text
