"""These tests check that code which no player can come to is run, but that what goes wrong there is not reported."""

from pathlib import Path

import pytest

from tests.authoring.explorer.support import PET, SEARCH, explore
from tests.support import recompile

SETS_IT = """(Print "He becomes, without moving, about three times as heavy.")"""


@pytest.mark.parametrize(
    ("store", "rules"),
    [
        ("(if (== (Random 1 9999) 7) (= gFlag 5))", ["crash"]),
        ("(if (== (Random 1 9999) 7) (= gFlag 4))", []),
        ("(if (== (Random 1 9999) 7) (= gFlag 5) (= gSaved (gEgo x?)))", []),
    ],
)
def test_a_crash_is_reported_only_in_a_state_that_the_scripts_make(sci0, game, store, rules):
    recompile(game, "Main.sc", "    gDeeds\n", "    gDeeds gFlag gSaved\n")
    recompile(game, "Cottage.sc", SETS_IT, f"{SETS_IT} {store}")
    recompile(game, "Cottage.sc", PET, '(if (== gFlag 5) (Print "The flag is up.") (/ 1 gSaved) else (Print "No."))')
    _, findings = explore(sci0, game, 2, turns=8)
    assert [finding["rule"] for finding in findings] == rules
    assert "The flag is up." in Path("found/proofread/room-002.html").read_text()


def test_a_branch_in_a_state_that_was_started_by_force_is_forced_too(sci0, game):
    state = '(if (gEgo has: iFish) (Print "The fish is seen.") (DrawPic 77))'
    script = f"(instance scene of Script (method (changeState next) (switch (= state next) (5 {state}))))"
    recompile(game, "Cottage.sc", SEARCH, f"{script}\n{SEARCH}")
    recompile(game, "Cottage.sc", PET, f"{PET} (if (== (Random 1 9999) 7) (scene changeState: 5))")
    _, findings = explore(sci0, game, 2, turns=8)
    assert findings == []
    assert "The fish is seen." in Path("found/proofread/room-002.html").read_text()
