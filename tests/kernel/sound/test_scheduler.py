"""These tests cover sound as scripts see it: cues, loops, priorities, fades and ends."""

import copy
import json

import pytest

from sci0.formats.sound import CUE_STATUS, END
from sci0.kernel.sound.nodes import SoundState
from sci0.pmachine.calls.sound import SoundRequest
from sci0.pmachine.saves import Restart, restart, restore, save
from tests.kernel.sound.support import sound
from tools.comparisons.sound import TIMING_RECORDING, OurSoundScript, game_with
from tools.generators.sounds import UNLOAD, WAIT

TUNE, JINGLE, LONG, REFUSED, CUT_SHORT = range(100, 105)
SOUNDS = [
    sound((50, CUE_STATUS, 1), (10, CUE_STATUS, 127), (10, CUE_STATUS, 2), (10, END)),
    sound((0, CUE_STATUS, 9), (3, END)),
    sound((0, CUE_STATUS, 0), (250, CUE_STATUS, 3), (1000, END)),
    b"\1" + sound((0, END))[1:],
    sound((0, CUE_STATUS, 4), (2, CUE_STATUS, 5), (0, END))[:-3],
]


class Script:
    """This script has two Sounds, numbered 0 and 1."""

    def __init__(self, stand_in):
        self.stand_in = stand_in

    def do(self, request, which=0, value=0, priority=0, loop=1):
        return self.stand_in.step(request, which, value, priority, loop)

    def play(self, number, which=0, **properties):
        self.do(SoundRequest.INIT, which, number, **properties)
        self.do(SoundRequest.PLAY, which)

    def hear(self, ticks):
        """This method returns the tick, counted from now, and the value of each signal."""
        return [(tick, signal) for tick, signals in self.do(WAIT, value=ticks) for signal in signals if signal]

    @property
    def states(self):
        return self.stand_in.states()[:2]


@pytest.fixture
def script(tmp_path):
    return Script(OurSoundScript(game_with([data.hex() for data in SOUNDS], tmp_path)))


def test_scripts_see_what_they_saw_on_sierra_s_interpreter(tmp_path):
    recorded = [json.loads(line) for line in TIMING_RECORDING.read_text().splitlines()]
    assert recorded
    for sounds, steps, answer in recorded:
        assert OurSoundScript(game_with(sounds, tmp_path)).answer(steps) == answer


def test_the_first_delay_is_skipped_and_later_passes_begin_at_the_loop_point(script):
    script.play(TUNE, loop=2)
    assert script.hear(100) == [(1, 1), (21, 2), (41, 2), (51, -1)]


def test_an_overflow_takes_a_tick_too_many(script):
    script.play(LONG)
    assert script.hear(300) == [(252, 3)]


def test_a_blocked_sound_repeats_its_last_cue_and_loses_the_rest_of_its_delay(script):
    script.play(TUNE)
    script.hear(2)
    script.play(JINGLE, 1, priority=1)
    assert script.states == [SoundState.BLOCKED, SoundState.ACTIVE]
    assert script.hear(20) == [(1, 9), (4, 1), (4, -1), (14, 2)]


@pytest.mark.parametrize(("volume", "end"), [(0, 1), (1, 20), (9, 180)])
def test_a_fade_takes_twenty_ticks_for_each_level_of_volume(script, volume, end):
    script.do(SoundRequest.VOLUME, value=volume)
    script.play(LONG, loop=-1)
    script.hear(300)
    script.do(SoundRequest.FADE)
    assert script.hear(300) == [(end, -1)]


def test_a_blocked_sound_that_was_unloaded_waits_for_the_script(script):
    script.play(JINGLE, 1)
    script.play(TUNE)
    script.do(UNLOAD, value=TUNE)
    script.hear(10)
    assert script.states == [SoundState.BLOCKED, SoundState.STOPPED]
    script.do(SoundRequest.HAND_OVER)
    assert script.hear(1) == [(1, 1)]


def test_a_sound_that_the_driver_refuses_never_ends(script):
    script.play(REFUSED)
    assert (script.hear(100), script.states[0]) == ([], SoundState.ACTIVE)


def test_a_sound_that_is_cut_short_ends_there(script):
    script.play(CUT_SHORT)
    assert script.hear(10) == [(1, 4), (3, -1)]


def test_a_restored_game_is_silent_until_it_takes_its_sounds_up(script):
    machine = script.stand_in.machine
    script.play(TUNE)
    script.hear(15)
    assert save(machine, "game", 1, b"", "")
    script.hear(100)
    with pytest.raises(Restart):
        restore(machine, "game", 1, "")
    assert script.hear(50) == []
    script.do(SoundRequest.RESTORE)
    assert script.hear(20) == [(1, 2), (11, -1)]


def test_a_failed_restore_and_a_restart_dispose_of_every_sound_but_keep_the_volume(script):
    machine = script.stand_in.machine
    free = machine.heap.free_blocks()
    script.do(SoundRequest.VOLUME, value=3)
    script.play(TUNE)
    script.play(JINGLE, 1)
    restore(machine, "game", 1, "")
    assert (script.states, machine.heap.free_blocks()) == ([SoundState.STOPPED] * 2, free)
    script.play(TUNE)
    with pytest.raises(Restart):
        restart(machine)
    assert (list(machine.sound.nodes.each()), machine.sound.settings.volume) == ([], 3)


def test_the_heap_and_a_copy_of_the_settings_are_the_whole_state(script):
    machine = script.stand_in.machine
    script.play(TUNE, loop=3)
    script.hear(15)
    heap = bytes(machine.heap.bytes)
    settings = copy.deepcopy(machine.sound.settings)
    first = script.hear(100)
    machine.heap.bytes[:] = heap
    machine.sound.settings = settings
    assert script.hear(100) == first != []
