"""These tests run `sci0 check` as an author would."""

import json
import pickle
import re
from pathlib import Path

import pytest

from sci0 import Game
from sci0.authoring.checks.checker import Checker
from tests.support import CHECKS, DEMO, save_picture


def test_the_demo_game_is_clean(sci0):
    assert "0 errors, 0 warnings" in sci0("check", DEMO).out


def test_what_is_found_in_the_pictures_of_betrayed_alliance(sci0, betrayed_alliance):
    outcome = sci0("check", betrayed_alliance, "--json")
    serious = {
        (finding.get("pic") or finding["view"], finding["rule"])
        for finding in json.loads(outcome.out)
        if finding["severity"] != "note"
    }
    assert outcome.code == 1
    assert serious == {
        *((203, "palette-overrun"), (62, "palette-bleed"), (141, "palette-bleed"), (801, "undefined-colour")),
    }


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


def test_the_command_says_where_it_wrote_the_report(sci0):
    said = f"The report is in {Path('report', 'index.html')}\n"
    assert sci0("check", CHECKS, 27, "--report", "report").out.endswith(said)
    as_json = sci0("check", CHECKS, 27, "--report", "report", "--json")
    assert (as_json.err, len(json.loads(as_json.out))) == (said, 3)


@pytest.mark.parametrize(("number", "plane"), [(20, "Visual"), (22, "Control")])
def test_the_report_shows_what_a_suggested_line_would_change(sci0, number, plane):
    sci0("check", CHECKS, number, "--report", "report")
    *_, now, with_the_line = re.findall("<figcaption>(.*?)<", Path("report/index.html").read_text())
    assert now == plane
    assert with_the_line.startswith("With the") and "hatched" in with_the_line
