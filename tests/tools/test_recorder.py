"""These tests cover the parts of the recorder that work without Sierra's interpreter."""

from random import Random

import pytest

from sci0 import Engine, Game
from sci0.errors import Sci0Error
from sci0.formats.expected import Expected
from tools.conformance.game import FOLDER
from tools.generators.scenes import TOPICS
from tools.generators.visits import RandomPlayer, SentenceGuesser
from tools.recorder.base import Base
from tools.recorder.dos import Dos, DosError
from tools.recorder.heaps import HeapComparison
from tools.recorder.outcome import SceneOutcome
from tools.recorder.processor import CARRY, Halted, Processor
from tools.recorder.trace import TracedCall

GAME = Game(FOLDER / "game")


def test_another_interpreter_is_refused(tmp_path):
    (tmp_path / "sciv.exe").write_bytes(b"MZ")
    with pytest.raises(Sci0Error, match=r"not the unpacked 0\.000\.685"):
        _ = Base(tmp_path).program


def test_a_program_that_never_waits_is_stopped():
    cpu = Processor()
    cpu.write(0x1000, bytes([0xEB, 0xFE]))  # a jump to itself
    with pytest.raises(Halted, match="hang"):
        cpu.run(0x100, 0, time_limit=0.05)


def test_dos_keeps_files_in_memory_under_short_names():
    cpu = Processor()
    dos = Dos(cpu, {}, lambda: 0)

    def call(function, data, count=0):
        cpu.write(0x1000, data)
        cpu.ah, cpu.ds, cpu.dx, cpu.cx = function, 0x100, 0, count
        dos.serve()
        return cpu.ax, bool(cpu.eflags & CARRY)

    assert call(0x3D, b"lighthouse.text\0") == (DosError.NO_FILE, True)
    cpu.bx, _ = call(0x3C, b"c:\\game\\lighthouse.text\0")
    assert call(0x40, b"lamp", 4) == (4, False)
    cpu.bx, _ = call(0x3D, b"LIGHTHOU.TEX\0")
    assert call(0x3F, b"......", 9) == (4, False)
    assert cpu.read(0x1000, 6) == b"lamp.."


@pytest.mark.parametrize(
    ("ours", "words"),
    [
        (SceneOutcome(Expected({"a": {"screen": "2"}}, [[1]]), "Stack overflow: too deep", 9), "'a' differs on screen"),
        (SceneOutcome(Expected({"a": {"screen": "1"}}, []), "Stack overflow: too deep", 9), "Log line 1"),
        (SceneOutcome(Expected({"a": {"screen": "1"}}, [[1]]), "Stack overflow: too deep", 8), "crashes at tick 8"),
        (SceneOutcome(Expected({"a": {"screen": "1"}}, [[1]]), "Out of heap space", 9), "Out of heap space"),
        (SceneOutcome(Expected({"a": {"screen": "1"}}, [[1]])), "sci0 does not crash"),
    ],
)
def test_outcomes_differ_in_pixels_log_tick_or_cause(ours, words):
    [difference] = SceneOutcome(Expected({"a": {"screen": "1"}}, [[1]]), "Oops: Stack overflow.", 9).differences(ours)
    assert words in difference


def test_the_first_wrong_heap_byte_is_named_with_its_block():
    machine = Engine.start_game(GAME).running.machine
    heaps = HeapComparison()
    theirs = bytearray(machine.heap.bytes)
    at = machine.scripts.global_address(3)
    heaps.note(memoryview(theirs))
    theirs[at + 1] = theirs[at + 9] = 7
    heaps.note(memoryview(theirs))
    assert heaps.check(machine, TracedCall(0, "Abs", (1,))) == []
    place, sierras, ours = heaps.check(machine, TracedCall(0, "Abs", (1,), 1))
    assert f"${at + 1:04X}" in place
    assert place.endswith("script 0")
    assert (sierras.split()[1], ours.split()[1]) == ("07", "00")


def test_a_random_visit_speaks_the_rooms_words_and_plays():
    text = RandomPlayer(Random(1), SentenceGuesser(GAME), 11).visit(["(StartGame)"], 30, 0)
    assert any(f'(Type "{verb} ' in text for verb in ("look", "examine", "take", "get", "give"))
    assert len(Engine(text, GAME).run().snapshots) == len(text.splitlines())


@pytest.mark.parametrize("topic", sorted(set(TOPICS) - {"pictures"}))
def test_a_random_scene_plays(topic):
    assert Engine("\n".join(TOPICS[topic](Random(0))), Game(FOLDER.parent / "recordings/probe/game")).run().snapshots
