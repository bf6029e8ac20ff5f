"""These tests cover what an author, and a program, are told when a game crashes."""

import pickle
import shutil

import pytest

from sci0 import Engine, Game, Sci0Error
from sci0.formats.container import Key, build_patch
from sci0.kernel.faults import FaultKind
from sci0.kernel.memory import BlockUse, CloneBlock, ScriptBlock
from sci0.pmachine import machine
from sci0.pmachine.crash import Crash
from sci0.pmachine.names import Names
from sci0.pmachine.records import KnownSelector
from sci0.pmachine.usage import blocks
from tests.little_games import little_game

START = "(StartGame) (Wait 5)"
TOOLS = "(script# 7) (public Halve 0) (procedure (Halve n) (return (/ 2 n)))"


def report(game):
    with pytest.raises(Sci0Error) as raised:
        Engine(START, game).run()
    return raised.value.report().splitlines()


def test_the_sends_are_named_by_object_method_and_script(tmp_path):
    more = "(class Door of Object (method (doit) (Halve 0))) (instance gate of Door (method (doit) (super doit:)))"
    little_game(tmp_path, "(Wait 2) (gate doit:)", more, Tools=TOOLS)
    for source in (tmp_path / "src").glob("*.sc"):
        source.unlink()
    assert report(Game(tmp_path)) == [
        "sci0: tick 2: Attempt to divide by zero",
        "  (Halve 0) in script 7 (Tools)",
        "  (gate doit:) as Door in script 0 (Main)",
        "  (gate doit:) in script 0 (Main)",
        "  (game play:) in script 0 (Main)",
    ]


def test_without_names_numbers_serve(tmp_path):
    little_game(tmp_path, "(Halve 0)", Tools=TOOLS)
    (tmp_path / "game.ini").unlink()
    shutil.rmtree(tmp_path / "src")
    assert report(Game(tmp_path))[1] == "  (<export 0> 0) in script 7"


def test_a_full_heap_is_listed_largest_first(tmp_path):
    lines = report(little_game(tmp_path, "(repeat (Clone moth))", "(instance moth of Object)"))
    assert "no room for a copy of moth" in lines[0]
    listed = lines[[line.startswith("The heap has") for line in lines].index(True) + 1 :]
    sizes = [int(line.split()[0].replace(",", "")) for line in listed]
    assert "copies of moth" in listed[0]
    assert "the stack" in listed[1]
    assert sizes == sorted(sizes, reverse=True)
    assert 54_112 - 18 < sum(sizes) <= 54_112


@pytest.mark.parametrize(
    ("play", "more", "cause"),
    [
        ("(g0 doit:)", "", "$0 is null, but it is sent doit:"),
        ("(DisposeClone (= g0 (Clone game))) (g0 doit:)", "", "is the disposed copy of game"),
        ("(DrawPic 77)", "", "pic.077 not found"),
        ("(Down)", "(procedure (Down) (Down))", "Stack overflow"),
        ("(StrCpy $f000 {far})", "", "outside the heap"),
        ("(DisposeWindow 0)", "", "not an open window"),
    ],
)
def test_the_report_gives_the_reason(tmp_path, play, more, cause):
    assert cause in report(little_game(tmp_path, play, more))[0]


@pytest.mark.parametrize(
    ("play", "kind", "subject"),
    [
        ("(repeat (Clone game))", FaultKind.OUT_OF_HEAP, None),
        ("(repeat (Load rsMEMORY 60000))", FaultKind.OUT_OF_HUNK, None),
        ("(DrawPic 77)", FaultKind.RESOURCE_NOT_FOUND, Key("pic", 77)),
        ("(repeat)", FaultKind.ENDLESS_LOOP, None),
        ("(self cel:)", FaultKind.NOT_A_SELECTOR, KnownSelector.CEL),
        ("(g0 doit:)", FaultKind.NOT_AN_OBJECT, KnownSelector.DOIT),
        ("(ScriptID 0 9)", FaultKind.BAD_EXPORT, (0, 9)),
        ("(/ 1 g0)", FaultKind.DIVIDE_BY_ZERO, None),
        ("(StrCpy $f000 {far})", FaultKind.DAMAGED_MEMORY, None),
        ("(DisposeWindow 0)", FaultKind.KERNEL_CALL_FAILED, "DisposeWindow"),
    ],
)
def test_a_crash_has_its_cause_as_a_value_which_another_process_can_be_sent(tmp_path, play, kind, subject):
    running = machine.Machine(little_game(tmp_path, play))
    running.work_limit = 0
    with pytest.raises(Crash) as raised:
        running.tick()
    crash = pickle.loads(pickle.dumps(raised.value))
    assert (crash.kind, crash.subject) == (kind, subject)
    assert (crash.innermost.script, crash.innermost.receiver) == (0, "game")
    assert crash.stack[-1].routine == "play"


def test_each_heap_block_has_its_purpose_as_a_value(tmp_path):
    running = machine.Machine(little_game(tmp_path, "(Clone game) (NewList)"))
    running.tick()
    assert {block.purpose for block in blocks(Names(running.scripts))} == {
        *(BlockUse.INTERPRETER, BlockUse.CLASS_TABLE, BlockUse.STACK, BlockUse.LISTS, BlockUse.FREE),
        *(ScriptBlock(0), ScriptBlock(999), CloneBlock("game")),
    }


def test_endless_recursion_is_one_line_of_the_report(tmp_path):
    lines = report(little_game(tmp_path, "(deep doit:)", "(instance deep of Object (method (doit) (self doit:)))"))
    assert len(lines) <= 4
    assert "times over" in lines[1]


@pytest.mark.parametrize(
    "body", ["(++ g0)", "(Wait 0)", "(DrawPic 1)", "(ShakeScreen 1)", "(Animate 0)", "(RestartGame)"]
)
@pytest.mark.parametrize("paced", [False, True])
def test_an_endless_loop_ends(tmp_path, monkeypatch, body, paced):
    monkeypatch.setattr(machine, "WORK_A_TICK", 2 * machine.WORK_A_SLICE)
    with pytest.raises(Sci0Error, match="loops for ever"):
        Engine(START, little_game(tmp_path, f"(repeat {body})"), paced=paced).run()


def test_an_overrun_is_reported_when_it_happens_and_when_it_crashes_the_game(tmp_path, caplog):
    # The string lies in another script, because a script's own strings would be what follows its variables.
    other = f'(script# 1) (public long 0) (instance long of Object (properties name "{"x" * 400}"))'
    game = little_game(tmp_path, "(StrCpy @buffer ((ScriptID 1) name?)) (Clone Object)", Other=other)
    assert report(game)[-1] == "The heap is damaged: something wrote past the end of a block of script 0."
    assert "a string of 400 characters is too long for its buffer" in caplog.text
    assert "script 0" in caplog.text


def test_a_string_that_fits_is_no_overrun(tmp_path, caplog):
    Engine(START, little_game(tmp_path, f'(StrCpy @buffer "{"x" * 39}") (Format @buffer "%39d" 1)')).run()
    assert caplog.text == ""


def test_a_crash_exits_1_and_a_damaged_script_2(sci0, tmp_path):
    game = little_game(tmp_path / "game", "(Halve 0)", Tools=TOOLS)
    (tmp_path / "start.scene").write_text(START)
    assert sci0("play", "start.scene", "--headless").code == 1
    (game.path / "script.007").write_bytes(build_patch(game.read("script", 7)[:-9], "script"))
    outcome = sci0("play", "start.scene", "--headless")
    assert outcome.code == 2
    assert "script.007" in outcome.err.splitlines()[0]


def test_a_scene_may_not_draw_over_a_game(tmp_path):
    with pytest.raises(Sci0Error, match="DrawPic cannot follow StartGame"):
        Engine("(StartGame) (DrawPic 1)", little_game(tmp_path, "")).run()


def test_a_game_that_quits_cuts_no_assertion_short(tmp_path):
    game = little_game(tmp_path, "(Wait 2) (return)")
    assert Engine("(StartGame) (Log 1) (Wait 5) (Log 2)", game).run().log == [[1]]
    with pytest.raises(Sci0Error, match="the game has quit"):
        Engine("(StartGame) (Wait 5) (Assert (Global 0))", game).run()
