"""Each oracle finds a fault that is planted in Gull Point, and lets correct scripts pass."""

import re
import shutil
from pathlib import Path

import pytest

from sci0.authoring.checks.findings import PLAY_RULES
from sci0.authoring.explorer.oracles import ORACLES
from tests.authoring.explorer.support import FIRE, PET, SEARCH, explore
from tests.support import recompile, shared

OTHER_EVENTS = "((!= (event type?) evSAID))"


def test_every_rule_has_an_oracle():
    assert tuple(ORACLES) == PLAY_RULES


@pytest.mark.parametrize(
    ("old", "new", "rule", "said", "replayed"),
    [
        (PET, "(cat posn: 1 2)", "crash", "'posn' is not a selector for cat", "'posn' is not a selector for cat"),
        (PET, "(while (not gQuit))", "endless-loop", "loops for ever", "loops for ever"),
        (PET, "(HandsOff)", "no-control", "loses control", "never gets control back"),
        ("posn: 76 142", "posn: 290 112", "in-a-wall", "at 290,112, inside a wall", "assertion failed"),
        (FIRE, f"{FIRE} (fire new:)", "heap-leak", "in copies of fire", "assertion failed"),
        (PET, "(while (u> (MemoryInfo 1) 900) (fire new:))", "low-heap", "The free heap falls to", "assertion failed"),
        (
            SEARCH,
            "(procedure (SearchCoat &tmp n) (if (== n 1) (return))",
            "unset-temporary",
            "changes what",
            "setting it",
        ),
    ],
)
def test_a_planted_fault_is_found_and_its_scene_replays_it(sci0, game, old, new, rule, said, replayed):
    recompile(game, "Cottage.sc", old, new)
    outcome, findings = explore(sci0, game, 2)
    [found] = [finding for finding in findings if finding["rule"] == rule]
    assert outcome.code == 1 and found["script"] == 2 and said in found["message"]
    assert rule == "heap-leak" or len(re.findall(r"^\(", Path(found["scene"]).read_text(), re.MULTILINE)) <= 7
    replay = sci0("play", found["scene"], "--game", game, "--headless")
    assert replay.code == 1 and replayed in replay.err


def on_key(key, condition, response):
    test = f"(== (event type?) evKEYBOARD) (== (event message?) {key}) {condition}"
    return f"((and {test}) (event claimed: TRUE) {response}) {OTHER_EVENTS}"


@pytest.mark.parametrize(
    ("handler", "rules"),
    [
        pytest.param(on_key("KEY_TAB", "", '(Print "Nothing.")'), ["no-control"], id="a dialog as at any time"),
        pytest.param(on_key("KEY_SPACE", "", "(HandsOn)"), [], id="a key gives control back"),
        pytest.param(
            on_key("KEY_SPACE", "(not (User canInput?))", '(Print "Hold still.")'), [], id="a puzzle's dialog"
        ),
        pytest.param(on_key("KEY_SPACE", "", "(++ strokes)"), [], id="a key changes the room's variables"),
    ],
)
def test_what_counts_as_a_way_on_without_control(sci0, game, handler, rules):
    recompile(game, "Cottage.sc", "(public cottage 0)", "(public cottage 0) (local strokes)")
    recompile(game, "Cottage.sc", OTHER_EVENTS, handler)
    recompile(game, "Cottage.sc", PET, "(HandsOff)")
    _, findings = explore(sci0, game, 2, turns=16)
    assert [finding["rule"] for finding in findings] == rules


def test_the_games_inventory_is_no_way_on_in_a_room_that_begins_without_control(sci0, game):
    recompile(game, "Cottage.sc", FIRE, f"{FIRE} (HandsOff)")
    _, findings = explore(sci0, game, 2, turns=1)
    assert [finding["rule"] for finding in findings] == ["no-control"]


def test_an_unset_temporary_that_changes_nothing_is_no_failure(sci0, game):
    recompile(game, "Cottage.sc", SEARCH, "(procedure (SearchCoat &tmp unset copy) (= copy unset)")
    assert explore(sci0, game, 2)[1] == []


@pytest.mark.parametrize(
    ("fault", "room", "rule", "said", "line"),
    [
        ("menu-item", 1, "crash", "pic.077 not found", '(ChooseMenuItem "Notes")'),
        ("hands-off-with-tab", 3, "no-control", "loses control", '(Say "read")'),
    ],
)
def test_the_shared_faults_are_found(sci0, game, fault, room, rule, said, line):
    for source in shared("faults", fault).iterdir():
        shutil.copyfile(source, game / "src" / source.name)
    recompile(game, "Cottage.sc", FIRE, FIRE)
    _, findings = explore(sci0, game, turns=25)
    [found] = [finding for finding in findings if said in finding["message"]]
    assert (found["script"], found["rule"], found["severity"]) == (room, rule, "error")
    assert line in Path(found["scene"]).read_text()
