"""These tests cover the rule `cannot-start`. tools/comparisons/check_rules.py confirms it on Sierra's interpreter."""

import json

import pytest

from sci0 import Game
from sci0.authoring.checks.checker import Checker
from sci0.formats.container import Key, build_patch, build_volume
from tests.little_games import little_game
from tests.support import CHECKS, DEMO, patch_file, recompile

EGO_VIEW = Key("view", 5)


def gull_point_without(folder, *keys):
    game = Game(DEMO)
    table, volume = build_volume({key: game.read(*key) for key in game.packed_resources if key not in keys})
    (folder / "resource.map").write_bytes(table)
    (folder / "resource.001").write_bytes(volume)
    return folder


def serious(outcome):
    return [finding for finding in json.loads(outcome.out) if finding["severity"] != "note"]


@pytest.mark.parametrize(
    "key",
    [
        *(Key("vocab", number) for number in (0, 900, 901, 994, 996)),
        *(Key("font", 0), Key("script", 0), EGO_VIEW, Key("pic", 1)),
    ],
    ids=str,
)
def test_a_game_cannot_start_without(tmp_path, key):
    (finding,) = Checker(Game(gull_point_without(tmp_path, key))).check_start()
    assert (finding.resource, finding.rule, finding.severity) == (key, "cannot-start", "error")
    assert finding.message.startswith(f"The game lacks {key}, and cannot start.")


@pytest.mark.parametrize(
    ("key", "rules"),
    [
        (Key("vocab", 900), ["cannot-start"]),
        (EGO_VIEW, ["cannot-start"]),
        (Key("pic", 1), ["missing-resource"] * 2),  # the title and the first room both show it
    ],
    ids=str,
)
def test_the_command_fails_and_only_one_rule_reports_the_cause(sci0, tmp_path, key, rules):
    outcome = sci0("check", gull_point_without(tmp_path, key), "--json")
    found = [finding for finding in serious(outcome) if str(key) in finding["message"]]
    assert outcome.code == 1
    assert [(finding["rule"], finding["severity"]) for finding in found] == [(rule, "error") for rule in rules]
    assert "cannot start" in found[0]["message"]


def test_silencing_the_other_rule_does_not_let_the_game_pass(sci0, tmp_path):
    outcome = sci0("check", gull_point_without(tmp_path, Key("pic", 1)), "--json", "--ignore", "missing-resource")
    assert [finding["rule"] for finding in serious(outcome)] == ["cannot-start"]


def test_a_game_without_the_adlibs_instruments_gets_a_warning(tmp_path):
    (finding,) = Checker(Game(gull_point_without(tmp_path, Key("patch", 3)))).check_start()
    assert (finding.resource, finding.severity) == (("patch", 3), "warning")


@pytest.mark.parametrize(
    ("play", "words"),
    [
        ("(= g0 (/ 1 g1))", "(game play:) in script 0"),
        ("(Wait 60) (= g0 (/ 1 g1))", "divide by zero"),
        ("(repeat (++ g0))", "loops for ever"),
        ("(return)", "ends as soon as it starts"),
    ],
)
def test_any_other_crash_is_an_error_that_names_the_cause(tmp_path, play, words):
    (finding,) = Checker(little_game(tmp_path, play)).check_start()
    assert (finding.resource, finding.severity) == (("script", 0), "error")
    assert words in finding.message


def test_a_crash_that_a_script_rule_foresees_is_reported_once(sci0, game):
    recompile(game, "Main.sc", "(MenuBar init:)", "(MenuBar init:) (self canBeHere:)")
    (finding,) = serious(sci0("check", game, "--json"))
    assert finding["rule"] == "unknown-selector"
    assert finding["message"].endswith("The game cannot start until this is fixed.")


@pytest.mark.parametrize(("kind", "number"), [("pic", 1), ("script", 0), ("vocab", 994)])
def test_a_damaged_resource_is_reported_once(sci0, game, kind, number):
    (game / f"{kind}.{number:03}").write_bytes(build_patch(Game(DEMO).read(kind, number)[:9], kind))
    rules = [finding["rule"] for finding in serious(sci0("check", game, "--json"))]
    assert (rules.count("malformed"), rules.count("cannot-start")) == (1, 0)


def test_games_that_start_have_no_finding(tmp_path):
    assert Checker(Game(DEMO)).check_start() == []
    assert Checker(little_game(tmp_path, "")).check_start() == []


def test_the_selectors_names_are_not_needed_to_start(tmp_path):
    assert Checker(Game(gull_point_without(tmp_path, Key("vocab", 997)))).check_start() == []


def test_betrayed_alliance_starts(betrayed_alliance):
    assert Checker(Game(betrayed_alliance)).check_start() == []


def test_art_alone_and_a_few_patch_files_are_not_started(tmp_path):
    patch_file("script", 1, tmp_path)
    patch_file("pic", 1, tmp_path)
    assert Checker(Game(CHECKS)).check_start() == Checker(Game(tmp_path)).check_start() == []


def test_a_game_for_another_interpreter_is_not_started(tmp_path):
    gull_point_without(tmp_path, Key("vocab", 0))
    (tmp_path / "vocab.902").write_bytes(build_patch(b"", "vocab"))
    assert Checker(Game(tmp_path)).check_start() == []


def test_checking_by_number_does_not_start_the_game(sci0, tmp_path):
    assert sci0("check", gull_point_without(tmp_path, Key("font", 0)), 1, "--ignore", "missing-resource").code == 0
