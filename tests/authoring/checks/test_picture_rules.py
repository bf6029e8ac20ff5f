"""These tests cover the picture rules. tools/comparisons/check_rules.py confirms them on Sierra's interpreter."""

import numpy as np
import pytest

from sci0 import Game
from sci0.authoring.checks.checker import Checker
from sci0.authoring.checks.findings import RESOURCE_RULES
from sci0.cli.selection import compile_source
from sci0.formats.container import build_patch
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import SierraRules
from tests.support import CHECKS, palette, save_picture, source_lines

FAILING = [
    (10, "palette-overrun", "error", None),
    (11, "palette-bleed", "warning", None),
    (12, "undefined-colour", "warning", (101, 60)),
    (13, "undefined-colour", "warning", (101, 60)),
    (14, "fill-stack", "error", (12, 21)),
    (15, "fill-stack", "warning", (12, 21)),
    (17, "off-picture", "warning", (340, 60)),
    (18, "off-picture", "error", (-50, 60)),
    (19, "malformed", "error", None),
    (20, "fill-leak", "warning", (149, 59)),
    (21, "fill-leak", "warning", (103, 60)),
    (22, "wall-gap", "warning", (160, 142)),
    (25, "rules-differ", "note", (0, 0)),
    (26, "rules-differ", "note", (150, 90)),
    (27, "dead-fill", "note", (160, 90)),
]


def findings(game, number):
    return Checker(Game(game)).check_picture(number)


def test_the_pictures_match_their_sources_and_cover_the_rules():
    for source in (CHECKS.parent / "source").iterdir():
        assert compile_source(source)[1] == (CHECKS / source.stem).read_bytes()[2:]
    assert {rule for _, rule, _, _ in FAILING} | {"wide-cel", "silent-sound"} == set(RESOURCE_RULES)


@pytest.mark.parametrize(("number", "rule", "severity", "pixel"), FAILING)
def test_a_picture_with_one_fault_gets_one_rule(number, rule, severity, pixel):
    found = findings(CHECKS, number)
    assert {(finding.rule, finding.severity) for finding in found} == {(rule, severity)}
    assert found[0].pixel == pixel
    assert Game(CHECKS).picture(number).offsets[found[0].command] == found[0].offset


@pytest.mark.parametrize("number", [1, 16, 23, 24])
def test_a_clean_picture_has_no_findings(number):
    assert findings(CHECKS, number) == []


@pytest.mark.parametrize(
    ("lines", "severity", "words"),
    [
        (["colour 4", "line 0,189 320,189"], "note", "no harm"),
        (["colour 4", "line 10,180 10,190"], "note", "no harm"),
        (["colour 4", "line-medium 10,5 +3,-9"], "warning", "status line"),
        (["colour 4", "line 10,180 20,230"], "error", "another plane"),
        (["colour 0", "line-medium 10,50 -60,+10"], "warning", "other memory"),
        (["colour-off", "control 4", "line-medium 10,50 -60,+10"], "warning", "other memory"),
        (["colour 0", "line-medium 10,50 -20,+0"], "error", "not drawn"),
        (["colour 4", "line 0,193 100,193"], "error", "wrong rows"),
        (["entries 104=00"], "warning", "working variables"),
        (["entries 99=00"], "error", "place in the picture"),
        (["entries 104=00 222=00"], "error", "round pens"),
    ],
)
def test_only_what_breaks_the_interpreter_is_an_error(tmp_path, lines, severity, words):
    save_picture(tmp_path, 1, palette(0, "00"), "entries 4=44", *lines)
    assert [(finding.severity, words in finding.message) for finding in findings(tmp_path, 1)] == [(severity, True)]


def test_a_fill_out_of_stack_is_no_error_if_the_rest_is_painted_later(tmp_path):
    cover = [f"line 0,{y} 319,{y}" for y in range(190)]
    save_picture(tmp_path, 1, *source_lines(CHECKS, 14), *cover)
    assert [(finding.rule, finding.severity) for finding in findings(tmp_path, 1)] == [("fill-stack", "warning")]


def test_an_sci01_game_may_use_its_commands_and_our_errors_are_in_doubt(tmp_path):
    (tmp_path / "vocab.902").write_bytes(build_patch(b"", "vocab"))
    save_picture(tmp_path, 1, *source_lines(CHECKS, 19))
    save_picture(tmp_path, 2, *source_lines(CHECKS, 10))
    assert findings(tmp_path, 1) == []
    assert [(finding.severity, "is for SCI01" in finding.message) for finding in findings(tmp_path, 2)] == [
        ("warning", True)
    ]


def test_dead_fills_say_why():
    reasons = ["command 4 had already painted", "is white", "all three planes are off"]
    assert all(reason in finding.message for reason, finding in zip(reasons, findings(CHECKS, 27), strict=True))


def test_writing_a_table_entry_its_own_value_is_no_bleed(tmp_path):
    save_picture(tmp_path, 1, "entries 44=44 85=55")
    assert findings(tmp_path, 1) == []


def test_a_truncated_picture_is_a_finding(tmp_path):
    (tmp_path / "pic.001").write_bytes(b"\x81\x00\xf0\x01\xf6\x00")
    assert [(finding.rule, finding.command, finding.offset) for finding in findings(tmp_path, 1)] == [
        ("malformed", 1, 2)
    ]


@pytest.mark.parametrize("bleeder", [62, 141])
def test_a_bleed_names_exactly_the_pictures_that_change(betrayed_alliance, bleeder):
    game = Game(betrayed_alliance)

    def drawn(number, after):
        rules = SierraRules()
        Drawing(game.picture(after), rules).run()
        rules.carried = 0
        return Drawing(game.picture(number), rules).run().planes

    changed = [n for n in game.numbers("pic") if n != bleeder and not np.array_equal(drawn(n, bleeder), drawn(n, 1))]
    assert f"different: {', '.join(map(str, changed))}." in findings(betrayed_alliance, bleeder)[0].message


def test_a_bleed_that_no_other_picture_shows_is_only_a_note(tmp_path):
    save_picture(tmp_path, 1, "entries 44=EE")
    assert [(finding.rule, finding.severity) for finding in findings(tmp_path, 1)] == [("palette-bleed", "note")]
    save_picture(tmp_path, 2, "colour 4", "line 0,0 9,9")
    assert [(finding.rule, finding.severity) for finding in findings(tmp_path, 1)] == [("palette-bleed", "warning")]
