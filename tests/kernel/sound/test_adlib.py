"""These tests cover the writes to the AdLib's registers, while a game is running."""

import json
import shutil
from itertools import chain

import pytest

from sci0 import Engine, Game
from sci0.driver.running_game import RunningGame
from sci0.formats.container import build_patch
from sci0.kernel.sound.adlib import REGISTERS
from tests.kernel.sound.support import voices_on
from tests.support import DEMO
from tools.comparisons.sound import ADLIB_RECORDING, OurSoundScript, digest_of, game_with

RECORDED = [json.loads(line) for line in ADLIB_RECORDING.read_text().splitlines()]
TITLE_MUSIC = 4
OTHER_MUSIC = 5


def start(game=None, heard=True):
    running = RunningGame(game or Game(DEMO))
    if heard:
        running.sound.turn_on_output()
    running.tick()
    return running


def play(running, ticks):
    """This function lets ticks pass, and returns the writes of each."""
    running.sound.take_writes()
    for _ in range(ticks):
        running.tick()
    return running.sound.take_writes()[1:]


@pytest.fixture
def edited(tmp_path):
    """This is Gull Point, with another tune saved in place of the title's."""
    folder = shutil.copytree(DEMO, tmp_path / "game")
    (folder / f"sound.{TITLE_MUSIC:03}").write_bytes(build_patch(Game(DEMO).read("sound", OTHER_MUSIC), "sound"))
    return Game(folder)


def key_writes(ticks):
    """Which voices were sounding before makes no difference to these writes."""
    return [[write for write in writes if 0xA0 <= write[0] <= 0xB8] for writes in ticks]


@pytest.mark.parametrize("case", range(len(RECORDED)))
def test_every_write_is_that_of_sierra_s_driver(tmp_path, case):
    sounds, steps, patch, seen, digest = RECORDED[case]
    script = OurSoundScript(game_with(sounds, tmp_path, patch), heard=True)
    assert script.answer(steps) == seen
    assert digest_of(script.writes()) == digest


def test_a_run_that_nobody_hears_has_no_adlib_and_the_same_heap():
    heard, unheard = start(), start(heard=False)
    assert any(play(heard, 200))
    assert play(unheard, 200) == []
    assert unheard.sound.settings.driver.adlib is None
    assert bytes(unheard.heap.bytes) == bytes(heard.heap.bytes)
    assert unheard.sound.now_playing() == heard.sound.now_playing()


def test_output_that_is_turned_on_late_plays_the_same():
    early, late = start(), start(heard=False)
    play(early, 200)
    play(late, 200)
    heap = bytes(late.heap.bytes)
    late.sound.turn_on_output()
    assert bytes(late.heap.bytes) == heap
    play(early, 300)
    play(late, 300)
    instruments = slice(0x60, 0xA0)  # the envelopes, which only a program change writes
    assert late.sound.registers[instruments] == early.sound.registers[instruments]
    assert play(late, 300) == play(early, 300)


def test_after_a_rewind_the_writes_put_a_chip_right_and_then_repeat():
    running = start()
    play(running, 100)
    checkpoint = running.checkpoint()
    registers = running.sound.registers
    first = play(running, 200)
    chip = bytearray(running.sound.registers)
    assert chip != registers
    running.rewind(checkpoint)
    for register, value in chain.from_iterable(running.sound.take_writes()):
        chip[register] = value
    assert chip == registers == running.sound.registers
    assert play(running, 200) == first


def test_a_rewind_over_writes_that_nobody_took_leaves_no_trace():
    rewound, straight = start(), start()
    for _ in range(100):
        rewound.tick()
        straight.tick()
    checkpoint = rewound.checkpoint()
    for _ in range(50):
        rewound.tick()
    rewound.rewind(checkpoint)
    assert rewound.sound.take_writes() == straight.sound.take_writes()


def test_a_sound_that_changes_in_a_reload_starts_again(edited):
    running = start()
    play(running, 100)
    assert voices_on(running.sound.registers)
    running.machine.use_game(edited)
    assert voices_on(running.sound.registers) == []
    assert key_writes(play(running, 100)) == key_writes(play(start(edited), 100))


def test_a_rewind_to_before_a_reload_starts_the_changed_sound_again(edited):
    running = start()
    play(running, 100)
    checkpoint = running.checkpoint()
    running.machine.use_game(edited)
    running.rewind(checkpoint)
    assert key_writes(play(running, 100))[1:] == key_writes(play(start(edited), 100))[1:]


def test_a_reload_leaves_an_unchanged_sound_alone():
    reloaded, untouched = start(), start()
    play(reloaded, 100)
    play(untouched, 100)
    reloaded.machine.use_game(Game(DEMO))
    assert reloaded.sound.take_writes() == [[]]
    assert play(reloaded, 100) == play(untouched, 100)


@pytest.mark.parametrize(
    "ending",
    ['(Press "Escape") (Wait 5)', '(Press "F10") (Wait 10) (Press "Enter") (WaitForQuit)'],
    ids=["menu", "quit"],
)
def test_an_open_menu_and_quitting_leave_no_note_on(ending):
    opening = '(StartGame) (Press "Enter") (Wait 130) (Press "Enter") (Wait 10)'
    assert voices_on(Engine(opening, Game(DEMO), audible=True).run().sound.registers)
    assert voices_on(Engine(opening + ending, Game(DEMO), audible=True).run().sound.registers) == []


def test_the_registers_are_zeros_while_the_output_is_off():
    assert start(heard=False).sound.registers == bytes(REGISTERS)
