"""The machine against what Sierra's interpreter made of tests/conformance."""

import json

import pytest

from sci0 import Engine, Game
from sci0.authoring.runner.regression import SceneTest
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.opcodes import OPCODES
from sci0.pmachine import machine, registers
from tools.conformance.deaths import death_scenes
from tools.conformance.game import FOLDER, game_files
from tools.conformance.notes import Notes
from tools.recorder.outcome import play_ours, same_cause
from tools.recorder.trace import trace_ours

GAME = FOLDER / "game"
SCENES = sorted(FOLDER.glob("*.scene"))
DEATHS = json.loads((FOLDER / "deaths.json").read_text())
DEBUGGING = "(StartGame) (SetGlobal 0 15) (Wait 1)"  # not recorded: there, each of these calls waits for a key
each_scene = pytest.mark.parametrize("scene", SCENES, ids=lambda path: path.stem)


def test_the_game_is_built_from_its_sources():
    assert {file.name: file.read_bytes() for file in GAME.iterdir()} == game_files(), "run python -m tools.conformance"


@each_scene
def test_snapshots_and_log(scene, tmp_path):
    assert SceneTest(scene).run(tmp_path) == []


@each_scene
def test_notes(scene):
    engine = Engine.from_file(scene)
    notes = Notes(lambda address: engine.stage.machine.heap.text(address))
    trace_ours(engine, notes)
    engine.run()
    assert notes.lines == (scene.with_suffix("") / "notes.txt").read_text().splitlines()


@pytest.mark.parametrize(("name", "scene"), death_scenes().items(), ids=death_scenes())
def test_death(name, scene):
    tick, cause = DEATHS[name]
    outcome = play_ours(Engine(scene, Game(GAME)))
    assert outcome.tick == tick
    assert same_cause(cause, outcome.death), outcome.death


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


def test_every_instruction_is_run_in_each_of_its_forms(monkeypatch):
    run, attend = set(), machine.Machine._handle_stop

    def spy(self, stop):
        if stop == registers.OUT_OF_FUEL:
            run.add(self.heap.bytes[self.registers[registers.PC]])
        return attend(self, stop)

    monkeypatch.setattr(machine, "WORK_A_SLICE", 1)  # so that it stops before each instruction
    monkeypatch.setattr(machine.Machine, "_handle_stop", spy)
    for name in ("opcodes", "variables"):
        Engine.from_file(FOLDER / f"{name}.scene").run()
    forms = {
        (opcode.name, short): 2 * opcode.number + short
        for opcode in OPCODES
        for short in ((0, 1) if opcode.operands.strip("b") else (0,))
        if opcode.valid
    }
    assert [form for form, byte in forms.items() if byte not in run] == []
