"""These tests run the script rules on the mistakes that `tools.comparisons.script_rules` plays, and on near misses."""

import pytest

from sci0 import Game
from sci0.authoring.checks.checker import Checker
from sci0.formats.container import build_patch
from tests.support import DEMO, shared
from tools.comparisons.script_mistakes import MISTAKES, SCUMMVM_MISTAKES, TOWER, Mistake, build, cutscene
from tools.compiler import compile_folders

ALL = MISTAKES | SCUMMVM_MISTAKES
RING = "(if (Said 'ring/bell') {})".format
START = RING("(self setScript: ringing)")
WALK = "(gEgo illegalBits: 0 setMotion: MoveTo 190 160 self)"
TELEPORT = "(if (== (event message?) $1400) (self newRoom: COTTAGE))"

# Each has the body of the room's handleEvent, and other definitions.
HARMLESS = {
    "a temporary that both branches set": ("(Count)", "(procedure (Count &tmp n) (if gScore (= n 1) else (= n 2)) n)"),
    "a temporary that is set and read under one test": (
        "(Count)",
        "(procedure (Count &tmp n) (if gScore (= n 1)) (Wait 0) (if gScore (Wait n)))",
    ),
    "an array that the kernel fills": (
        "(Count)",
        '(procedure (Count &tmp [box 4]) (TextSize @box "So" 0 0) (Wait [box 2]))',
    ),
    "an optional parameter": ("(Count) (Count 1)", "(procedure (Count n) (if (not argc) (= n 2)) (Wait 0) (Wait n))"),
    "a spec that is hidden only some of the time": (
        "(if (Said 'ring>') (if (and gScore (Said '/bell')) (Wait 1))) " + RING("(Wait 2)"),
        "",
    ),
    "the same test after a change": ("(if (== rang 1) (= rang 2)) (= rang gScore) (if (== rang 1) (Wait 1))", ""),
    "a global that is set through its address": ("(StrCpy @gRung {a}) (if gRung (Wait 1))", ""),
    "points for an item that is never taken away": (
        RING("(if (not (gEgo has: iKey)) (gEgo get: iKey) (+= gScore 1))"),
        "",
    ),
    "control that the starter takes": (RING("(HandsOff) (self setScript: ringing)"), cutscene(WALK, "(HandsOn)")),
    "control that an earlier state takes": (START, cutscene("(HandsOff) (= cycles 1)", WALK, "(HandsOn)")),
    "a walk that keeps to the walls": (START, cutscene("(gEgo setMotion: MoveTo 190 160 self)", "(Wait 1)")),
    "a debug key that is switched off": (f"(if rang {TELEPORT})", ""),
}


def findings(game, rule=None):
    found = Checker(Game(game), shows_notes=True).check_scripts([0, TOWER, 994])
    return [finding for finding in found if finding.rule == rule or not rule]


@pytest.mark.parametrize("mistake", ALL.values(), ids=ALL)
def test_a_mistake_is_found_at_its_line_and_the_advice_silences_it(tmp_path, mistake):
    [found] = findings(build(mistake, tmp_path / "wrong"))
    assert (found.rule, found.severity) == (mistake.rule, "warning" if mistake.words else "note")
    assert mistake.words in found.message
    line = (tmp_path / "wrong" / found.location.file).read_text().splitlines()[found.location.line - 1]
    assert mistake.handler in line or line == mistake.definitions
    assert findings(build(mistake, tmp_path / "right", is_fixed=True)) == []


@pytest.mark.parametrize(("handler", "definitions"), HARMLESS.values(), ids=HARMLESS)
def test_what_only_looks_like_a_mistake_is_not_reported(tmp_path, handler, definitions):
    assert findings(build(Mistake("", "", handler, "", "", definitions), tmp_path)) == []


def test_an_unset_last_argument_of_a_kernel_call_may_be_left_out(tmp_path):
    volume = "(procedure (Volume &tmp level) (DoSound sndVOLUME level))"
    [found] = findings(build(Mistake("", "", "(Volume)", "", "", volume), tmp_path))
    assert "If DoSound is only meant to give an answer here, delete that argument." in found.message


@pytest.mark.parametrize(("switch", "rules"), [("(HandsOn)", ["missing-hands-off"]), ("", [])])
def test_a_cutscene_that_a_room_begins_with_counts_only_if_the_room_gives_control(tmp_path, switch, rules):
    opening = Mistake("", "", "", "init:) (HandsOn)", f"init:) {switch} (self setScript: ringing)", cutscene(WALK, ""))
    assert [found.rule for found in findings(build(opening, tmp_path, is_fixed=True))] == rules


def test_a_debug_key_under_a_switch_names_the_switch(tmp_path):
    [found] = findings(build(Mistake("", "", f"(= rang TRUE) (if rang {TELEPORT})", "", ""), tmp_path))
    assert found.message.endswith("keep rang FALSE.")


@pytest.mark.parametrize(
    ("script", "name", "severity", "words"),
    [(0, b"sci-fanmade", "note", "refuses to start"), (994, b"Rm\0", "warning", 'Give Xm the property name "Rm"')],
)
def test_scummvm_needs_two_names(game, script, name, severity, words):
    (game / f"script.{script:03}").write_bytes(
        b"\x82\0" + Game(DEMO).read("script", script).replace(name, b"X" + name[1:])
    )
    [found] = findings(game, "scummvm")
    assert (found.number, found.severity, words in found.message) == (script, severity, True)


@pytest.mark.parametrize(
    ("folder", "rule"),
    [("synonym-hides-said", "bad-said"), ("unpassed-parameter", "missing-tmp"), ("unset-to-kernel", "unset-variable")],
)
def test_the_small_games_with_one_fault(game, folder, rule):
    for key, data in compile_folders(DEMO / "src", shared("faults", folder)).resources.items():
        (game / str(key)).write_bytes(build_patch(data, key.kind))
    assert [(found.rule, found.severity) for found in findings(game) if found.number == TOWER] == [(rule, "warning")]
