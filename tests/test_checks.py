"""The check rules. tools/confirm_claims.py and recordings/checks hold the interpreter's side."""

import json
from pathlib import Path

import numpy as np
import pytest

from sci0 import Game
from sci0.checks import Checker
from sci0.checks.findings import RULES
from sci0.formats.selection import compile_source
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import SierraRules
from tests.support import CHECKS, DEMO, palette, save_picture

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
    assert {rule for _, rule, _, _ in FAILING} | {"wide-cel"} == set(RULES)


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
        *((504, "wide-cel"), (512, "wide-cel")),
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
    assert page.count('class="mark warning"') == 3
