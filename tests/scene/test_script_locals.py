"""Scenes and Python read and set the locals of a game's scripts by name."""

import pytest

from sci0 import Engine, Game, Sci0Error
from sci0.driver.actions import SetLocal
from sci0.driver.running_game import RunningGame
from sci0.errors import ActionFailed
from tests.little_games import little_game

START = "(StartGame) (Wait 2) "
SCRIPTS = {
    "Cellar": "(script# 5) (public Tally 0) (local count = 7 [keys 3] shared = 1) (procedure (Tally) (return count))",
    "Attic": "(script# 6) (public Dust 0) (local shared = 2) (procedure (Dust) (return shared))",
    "Garden": "(script# 7) (public Dig 0) (local weeds) (procedure (Dig) (return weeds))",
}


@pytest.fixture
def house(tmp_path):
    """The game loads scripts 5 and 6, and copies script 5's `count` to a global on every tick."""
    return little_game(tmp_path, "(Dust) (repeat (= g0 (Tally)) (Wait 1))", **SCRIPTS)


@pytest.mark.parametrize(
    ("lines", "logged"),
    [
        ("(Log count [Cellar count] [cellar count] [5 count] [5 local0])", [7, 7, 7, 7, 7]),
        ("(= [Cellar count] 9) (Wait 2) (Log g0)", [9]),
        ("(++ count) (+= [5 count] 2) (Wait 2) (Log g0)", [10]),
        ("(= [keys 2] 4) (= [5 keys 1] 3) (Log [5 local2] [5 local3] [Cellar keys 2])", [3, 4, 4]),
        ("(Log [5 shared] [Attic shared])", [1, 2]),
    ],
)
def test_a_scene_reads_and_sets_locals(house, lines, logged):
    assert Engine(START + lines, house).run().log == [logged]


@pytest.mark.parametrize("lines", ["(= count 1)", "(local count) (= count 1)", "(define count 1)", "(= COUNT 1)"])
def test_a_name_of_the_scene_hides_a_local(house, lines):
    assert Engine(f"{START} {lines} (Wait 2) (Log count g0 [5 count])", house).run().log == [[1, 7, 7]]


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ("(Log shared)", r"a local of scripts 5 and 6; name one, as in \[5 shared\]"),
        ("(Log weeds)", "weeds is in script 7, which the game does not have loaded now"),
        ("(Log [7 weeds])", r"script 7 \(Garden\), which the game does not have loaded now"),
        ("(Log [5 coumt])", "script 5 has no local called coumt; did you mean count"),
        ("(Log [55 count])", "the game has no script 55"),
        ("(Log [keys 3])", "keys has elements 0 to 2"),
        ("(Log [5 local5])", "has locals 0 to 4"),
        ("(Log nothing)", "unknown name nothing"),
    ],
)
def test_a_local_that_cannot_be_told_is_refused(house, lines, problem):
    with pytest.raises(Sci0Error, match=problem):
        Engine(START + lines, house).run()


def test_a_local_that_was_added_to_the_source_since_the_build_moves_no_name(house):
    (house.path / "src" / "Cellar.sc").write_text(SCRIPTS["Cellar"].replace("(local", "(local first"))
    assert Engine(START + "(Log count)", Game(house.path)).run().log == [[7]]


def test_python_reads_and_sets_locals(house):
    engine = Engine(START, house).run()
    engine.locals["count"] += 1
    engine.locals_of("Cellar")["keys[1]"] = 5
    engine.wait(2)
    assert engine.globals["g0"] == 8
    assert dict(engine.locals_of(5)) == {"count": 8, "keys[0]": 0, "keys[1]": 5, "keys[2]": 0, "shared": 1}
    assert "weeds" not in engine.locals
    with pytest.raises(ActionFailed, match="does not have loaded"):
        engine.locals_of(7)["weeds"]


def test_the_action_and_its_scene_line_do_the_same(house):
    engine = Engine(START, house).run()
    action = SetLocal(5, 2, 6)
    action.apply(engine.running)
    assert engine.locals["keys[1]"] == 6
    assert Engine(f"{START} {action.scene_line(engine.running)} (Log [keys 1])", house).run().log == [[6]]


def test_the_rooms_script_comes_first_and_a_hidden_local_is_warned_of(house, caplog, monkeypatch):
    monkeypatch.setattr(RunningGame, "_room_if_any", lambda running: 6)
    assert Engine(START + "(= [room shared] 3) (Log shared [5 shared])", house).run().log == [[3, 1]]
    assert Engine(START + "(local shared) (= shared 4) (Log [room shared])", house).run().log == [[2]]
    assert caplog.text == ""
    assert Engine(START + "(= shared 4) (Log shared [room shared])", house).run().log == [[4, 2]]
    assert "write (= [room shared] ...)" in caplog.text
