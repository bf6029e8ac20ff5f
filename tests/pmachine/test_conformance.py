"""These tests hold the machine to what Sierra's interpreter made of the game in tests/conformance."""

import json
import re

import pytest

from sci0 import Engine, Game
from sci0.authoring.runner.scene_test import SceneTest
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.opcodes import OPCODES
from sci0.pmachine.machine import Machine
from tests.support import ROOT
from tools.conformance.game import CRASHES, FOLDER, crash_scenes, game_files
from tools.conformance.notes import NoteListener
from tools.conformance.resource_sizes import RECORDING, size_cases
from tools.recorder.outcome import play_ours, same_cause
from tools.recorder.trace import trace_ours

GAME = FOLDER / "game"
SCENES = sorted(FOLDER.glob("*.scene"))
RECORDED_CRASHES = json.loads(CRASHES.read_text())
RECORDED_SIZES = json.loads(RECORDING.read_text())
DEBUGGING = "(StartGame) (SetGlobal 0 15) (Wait 1)"  # not recorded: there, each of these calls waits for a key
for_each_scene = pytest.mark.parametrize("scene", SCENES, ids=lambda path: path.stem)


def test_the_game_is_built_from_its_sources():
    assert {file.name: file.read_bytes() for file in GAME.iterdir()} == game_files(), "run python -m tools.conformance"


@for_each_scene
def test_snapshots_and_log_match(scene, tmp_path):
    assert SceneTest(scene).run(tmp_path) == []


@for_each_scene
def test_notes_match(scene):
    engine = Engine.from_file(scene)
    notes = NoteListener(lambda address: engine.running.heap.text(address))
    trace_ours(engine, notes)
    engine.run()
    assert notes.lines == (scene.with_suffix("") / "notes.txt").read_text().splitlines()


@pytest.mark.parametrize(("name", "scene"), crash_scenes().items(), ids=crash_scenes())
def test_a_crash_comes_on_the_same_tick_for_the_same_cause(name, scene):
    tick, cause = RECORDED_CRASHES[name]
    outcome = play_ours(Engine(scene, Game(GAME)))
    assert outcome.tick == tick
    assert same_cause(cause, outcome.crash), outcome.crash


def test_a_resource_takes_as_much_heap_and_hunk_as_on_sierras_interpreter(tmp_path):
    logs = {}
    for number, case in enumerate(size_cases()):
        [logs[case.name]] = Engine(case.scene, case.write(tmp_path / str(number))).run().log
    assert logs == RECORDED_SIZES


def test_every_note_that_a_comment_cites_exists():
    notes = {"crashes": RECORDED_CRASHES, "resource_sizes": RECORDED_SIZES}
    for file in FOLDER.glob("*/notes.txt"):
        notes[file.parent.name] = re.findall(r"^\d+ +(.*?):", file.read_text(), re.MULTILINE)
    source = "".join(file.read_text("utf-8") for file in (ROOT / "runtime" / "sci0").rglob("*.py"))
    citations = re.findall(r"\[conformance (\w+): ([^]\n]*)]", source)
    assert len(citations) == source.count("[conformance") > 0
    assert [(scene, label) for scene, label in citations if label not in notes.get(scene, ())] == []


def test_the_debuggers_calls_report_and_let_the_game_go_on(caplog):
    Engine(DEBUGGING, Game(GAME)).run()
    reports = dict(message.split(": ", 1) for message in caplog.messages)
    assert list(reports) == ["SetDebug", "InspectObj", "ShowSends", "ShowObjs", "ShowFree", "Profiler"]
    assert "priority 5" in reports["InspectObj"]
    assert "(debugging doit:)" in reports["ShowSends"]


def test_every_kernel_call_is_run():
    called = set()
    for text in (*(scene.read_text("utf-8") for scene in SCENES), DEBUGGING):
        engine = Engine(text, Game(GAME))
        trace_ours(engine, lambda call: called.add(call.name))
        engine.run()
    assert set(KERNEL_CALLS) - called == set()


def test_every_instruction_is_run_in_each_of_its_forms():
    machine = Machine(Game(GAME))
    machine.hooks.record_coverage()
    machine.tick()
    for script in (1, 2):  # Opcodes.sc, and the script of variables that tools/conformance writes
        machine.heap.set_word(machine.scripts.global_address(0), script)
        machine.tick()
    run = set(machine.heap.array[machine.hooks.take_executed().nonzero()].tolist())
    forms = {
        (opcode.name, short): 2 * opcode.number + short
        for opcode in OPCODES
        for short in ((0, 1) if opcode.operands.strip("b") else (0,))
        if opcode.valid
    }
    assert [form for form, byte in forms.items() if byte not in run] == []
