"""No note sounds on after the game has left the moment at which it was struck.

The only note of these tests is in room 1, and it never ends by itself. They listen to the samples that the chip makes.
"""

import shutil

import numpy as np
import pytest

from sci0 import Engine, Game
from sci0.formats.audio_files import YM3812_SAMPLE_RATE
from sci0.formats.container import build_patch
from sci0.host.chip import AdLibChip, SoundTap
from tests.cli.test_sound import save_sound
from tests.support import DEMO

LONG_WAIT = " f8" * 100  # Each of these bytes waits for 240 ticks.
ENDLESS_NOTE = f"00 c0 00  00 90 45 7f {LONG_WAIT} 00 fc"
NO_NOTE = f"00 c0 00 {LONG_WAIT} 00 fc"
ORGAN_OPERATOR = bytes([0, 1, 0, 15, 15, 1, 0, 15, 0, 0, 0, 0, 0])  # It holds its level, and stops at once.
TITLE_MUSIC = 4
ROOM_1_MUSIC = 5
ROOM_2_MUSIC = 6
SAVE = '(Press "F5") (Wait 20) (Type "here") (Press "Enter") (Wait 20)'
RESTORE = '(Press "F7") (Wait 20) (Press "Enter") (Wait 60)'
RESTART = '(Press "F9") (Wait 20) (Press "Enter") (Wait 60)'


class Listener:
    """A listener has a chip that is given all of an engine's writes, as the window's is."""

    def __init__(self, engine):
        self.engine = engine
        self.chip = AdLibChip()
        self.tap = SoundTap()

    def hears_a_note_after(self, lines):
        self.engine.perform(lines)
        for writes in self.tap.take(self.engine.sound):
            self.chip.write(writes)
        samples = np.empty(YM3812_SAMPLE_RATE // 2, np.int32)
        self.chip.render(samples)
        return samples[len(samples) // 2 :].std() > 100


@pytest.fixture
def listener(tmp_path):
    game = shutil.copytree(DEMO, tmp_path / "game")
    for number, events in ((TITLE_MUSIC, NO_NOTE), (ROOM_1_MUSIC, ENDLESS_NOTE), (ROOM_2_MUSIC, NO_NOTE)):
        save_sound(game, number, events)
    organ = 2 * ORGAN_OPERATOR + bytes(2)
    (game / "patch.003").write_bytes(build_patch(48 * organ, "patch"))
    return Listener(Engine("(StartGame) (EnterRoom 2)", Game(game), audible=True).run())


@pytest.mark.parametrize("leaving", [RESTORE, RESTART], ids=["restore", "restart"])
def test_a_restore_and_a_restart_end_the_note(listener, leaving):
    assert not listener.hears_a_note_after(SAVE)
    assert listener.hears_a_note_after("(EnterRoom 1) (Wait 30)")
    assert not listener.hears_a_note_after(leaving)


def test_a_rewind_ends_the_note_and_going_forward_brings_it_back(listener):
    running = listener.engine.running
    assert not listener.hears_a_note_after("(Wait 10)")
    in_silence = running.checkpoint()
    assert listener.hears_a_note_after("(EnterRoom 1) (Wait 30)")
    in_the_note = running.checkpoint()
    running.rewind(in_silence)
    assert not listener.hears_a_note_after("(Wait 1)")
    running.rewind(in_the_note)
    assert listener.hears_a_note_after("(Wait 1)")
