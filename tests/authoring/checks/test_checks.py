"""The check rules. tools/confirm_claims.py and recordings/checks hold the interpreter's side."""

import json
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

from sci0 import Game
from sci0.authoring.checks import Checker
from sci0.authoring.checks.findings import ART_RULES
from sci0.authoring.tester.walk import RoomWalk
from sci0.cli.selection import compile_source
from sci0.formats.container import build_patch
from sci0.formats.view import Cel, ViewResource
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import SierraRules
from tests.support import CHECKS, DEMO, palette, save_picture, save_view, source_lines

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
    assert {rule for _, rule, _, _ in FAILING} | {"wide-cel"} == set(ART_RULES)


@pytest.mark.parametrize(("number", "rule", "severity", "pixel"), FAILING)
def test_failing_picture(number, rule, severity, pixel):
    found = findings(CHECKS, number)
    assert {(each.rule, each.severity) for each in found} == {(rule, severity)}
    assert found[0].pixel == pixel
    assert Game(CHECKS).picture(number).offsets[found[0].command] == found[0].offset


@pytest.mark.parametrize("number", [1, 16, 23, 24])
def test_clean_picture(number):
    assert findings(CHECKS, number) == []


def test_wide_cel():
    checker = Checker(Game(CHECKS))
    assert list(checker.check_view(1)) == []
    assert [(each.as_json()["view"], each.rule) for each in checker.check_view(2)] == [(2, "wide-cel")]


@pytest.mark.parametrize(
    ("runs", "mirrored", "broken"),
    [
        ([[(280, 1)], [(280, 2)]], False, None),
        ([[(280, 1)], [(24, 1), (256, 2)], [(280, 3)]], False, "row 1"),
        ([[(24, 1), (256, 2)]] * 2, False, "rows 0 and 1"),
        ([[(280, 1)], [(24, 1), (256, 0)]], False, None),
        ([[(256, 1), (24, 2)]], False, None),
        ([[(256, 1), (24, 2)]], True, "row 0"),
        ([[(100, 1), (156, 2)]], False, None),
    ],
    ids=["whole", "one row", "two rows", "nothing left to draw", "unmirrored", "mirrored", "256 wide"],
)
def test_a_wide_cel_breaks_only_where_a_run_ends_256_short(tmp_path, runs, mirrored, broken):
    cel = Cel(np.array([[colour for count, colour in row for _ in range(count)] for row in runs], np.uint8), 0)
    save_view(tmp_path, 1, ViewResource([[cel.mirrored() if mirrored else cel]], mirrors=int(mirrored)))
    found = Checker(Game(tmp_path)).check_view(1)
    assert [f"ends {broken} early" in each.message for each in found] == ([True] if broken else [])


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
def test_only_what_harms_the_interpreter_is_an_error(tmp_path, lines, severity, words):
    save_picture(tmp_path, 1, palette(0, "00"), "entries 4=44", *lines)
    assert [(each.severity, words in each.message) for each in findings(tmp_path, 1)] == [(severity, True)]


def test_a_fill_out_of_stack_is_no_error_if_the_rest_is_painted_later(tmp_path):
    cover = [f"line 0,{y} 319,{y}" for y in range(190)]
    save_picture(tmp_path, 1, *source_lines(CHECKS, 14), *cover)
    assert [(each.rule, each.severity) for each in findings(tmp_path, 1)] == [("fill-stack", "warning")]


def test_an_sci01_game_may_use_its_commands_and_our_errors_are_in_doubt(tmp_path):
    (tmp_path / "vocab.902").write_bytes(build_patch(b"", "vocab"))
    save_picture(tmp_path, 1, *source_lines(CHECKS, 19))
    save_picture(tmp_path, 2, *source_lines(CHECKS, 10))
    assert findings(tmp_path, 1) == []
    assert [(each.severity, "is for SCI01" in each.message) for each in findings(tmp_path, 2)] == [("warning", True)]


def test_a_placeholder_is_not_taken_for_the_hero(tmp_path):
    def hero_named():
        return re.search(r"taken to be (.*);", findings(tmp_path, 1)[0].message)[1]

    save_picture(tmp_path, 1, *source_lines(CHECKS, 22))
    save_view(tmp_path, 0, ViewResource([[Cel(np.ones((3, 5), np.uint8), 0)]]))
    save_view(tmp_path, 1, ViewResource([[Cel(np.ones((30, 20), np.uint8), 0)]]))
    assert hero_named() == str(RoomWalk(tmp_path, 1).chosen) == "sci0's own"
    save_view(tmp_path, 2, Game(DEMO).view(0))
    assert hero_named() == str(RoomWalk(tmp_path, 1).chosen) == "view 2"
    assert Checker(Game(tmp_path), 0).hero.number == RoomWalk(tmp_path, 1, ego=0).chosen.number == 0


def test_dead_fills_say_why():
    reasons = ["command 4 had already painted", "is white", "all three planes are off"]
    assert all(reason in each.message for reason, each in zip(reasons, findings(CHECKS, 27), strict=True))


def test_writing_a_table_entry_its_own_value_is_no_bleed(tmp_path):
    save_picture(tmp_path, 1, "entries 44=44 85=55")
    assert findings(tmp_path, 1) == []


def test_a_small_leak_counts_only_if_it_takes_another_fills_area(tmp_path):
    tiles = [
        palette(0, "00"),
        "entries 1=11 2=22",
        "colour 0",
        "line 9,9 51,9 51,31 9,31 9,9",
        "line 30,9 30,19",
        "line 30,21 30,31",
    ]
    save_picture(tmp_path, 1, *tiles, "colour 1", "fill 15,15")
    save_picture(tmp_path, 2, *tiles, "colour 1", "fill 15,15", "colour 2", "fill 45,15")
    assert [[each.rule for each in findings(tmp_path, number)] for number in (1, 2)] == [[], ["fill-leak", "dead-fill"]]


@pytest.mark.parametrize(
    ("lines", "rules"),
    [
        (["line 100,0 150,94", "line 152,100 200,189"], ["wall-gap"]),
        (["line 160,0 160,185"], ["wall-gap"]),
        (["line 0,90 160,90", "line 158,96 319,96"], []),
        (["line 160,0 160,99", "line 160,104 160,189", "control 2", "line 160,100 160,103"], []),
    ],
    ids=["slanting", "short of the edge", "between obstacles", "marked"],
)
def test_which_squeezes_are_breaks(tmp_path, lines, rules):
    save_picture(tmp_path, 1, "colour-off", "control 15", *lines)
    assert [each.rule for each in findings(tmp_path, 1)] == rules


def test_a_truncated_picture_is_a_finding(tmp_path):
    (tmp_path / "pic.001").write_bytes(b"\x81\x00\xf0\x01\xf6\x00")
    assert [(each.rule, each.command, each.offset) for each in findings(tmp_path, 1)] == [("malformed", 1, 2)]


def test_the_demo_game_is_clean(sci0):
    assert "0 errors, 0 warnings" in sci0("check", DEMO).out


def test_the_real_game(sci0, betrayed_alliance):
    outcome = sci0("check", betrayed_alliance, "--json")
    serious = {
        (each.get("pic") or each["view"], each["rule"])
        for each in json.loads(outcome.out)
        if each["severity"] != "note"
    }
    assert outcome.code == 1
    assert serious == {
        *((203, "palette-overrun"), (62, "palette-bleed"), (141, "palette-bleed"), (801, "undefined-colour")),
    }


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


def test_notes_are_counted_and_listed_on_request(sci0):
    assert sci0("check", CHECKS, 27).out == "1 picture: 0 errors, 0 warnings, 3 notes (--notes lists them)\n"
    assert sci0("check", CHECKS, 27, "--notes").out.count("dead-fill") == 3


def test_only_errors_exit_1(sci0):
    assert [sci0("check", CHECKS, number).code for number in (10, 11, 27, 999)] == [1, 0, 0, 2]


def test_rules_can_be_silenced_by_picture(sci0, game):
    for number in (7, 8):
        save_picture(game, number, "entries 100=00")
    assert sci0("check", game, "--ignore", "palette-overrun:7").out.count("error:") == 1
    (game / "sci0.toml").write_text("[ignore]\npalette-overrun = [7, 8]\n")
    assert sci0("check", game).code == 0
    (game / "sci0.toml").write_text('[ignore]\npalette-overrun = "All"\n')
    assert sci0("check", game).code == 0
    assert sci0("check", game, "--ignore", "fill-leek").refuses("did you mean fill-leak")
    (game / "sci0.toml").write_text("[ignore\n")
    assert sci0("check", game).refuses("sci0.toml", "line 1")


def test_the_report_is_self_contained_and_names_stay_text(sci0, game):
    (game / "game.ini").write_text("[Pic]\nn001=<script>alert(1)</script>\n")
    save_picture(game, 9, "colour 0", "line 300,50 340,60")
    sci0("check", game, "--report", "report")
    page = Path("report/index.html").read_text()
    assert ("<script>" in page, "&lt;script&gt;" in page, "http" in page.replace("base64", "").split("data:")[0]) == (
        False,
        True,
        False,
    )
    assert page.count("data:image/png") == 4 * 3
    assert page.count('class="card warning"') == 1


def test_a_checker_that_is_sent_to_another_process_finds_the_same():
    checker = Checker(Game(CHECKS))
    found = checker.check_picture(11)
    assert found and pickle.loads(pickle.dumps(checker)).check_picture(11) == found
