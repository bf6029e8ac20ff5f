"""What no player could notice makes no finding, and what was never reached is said."""

import shutil

import pytest

from tests.authoring.comparison.support import compare, edit
from tests.authoring.explorer.support import FIRE, PET, SEARCH


def test_renumbered_variables_are_no_edit(sci0, game):
    edit(game, ("Main.sc", "    gDeeds\n    gSounds\n", "    [padding 50] gSounds gDeeds\n"))
    for file in (game / "src").glob("*.sco"):
        file.unlink()
    outcome, findings = compare(sci0, game)
    assert (outcome.code, findings) == (0, [])
    assert "The two builds have the same code" in outcome.err


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("Cottage.sc", FIRE, f"(Random 1 6) {FIRE}"),
        ("Cottage.sc", "cycleSpeed 1 signal", "cycleSpeed 3 signal"),
        ("Cottage.sc", PET, f"(if (< (Random 1 6) 9) {PET})"),
        ("Tower.sc", "cel: 0 cycleSpeed: 2", "cel: 0 cycleSpeed: 5"),
    ],
)
def test_an_edit_that_only_changes_luck_or_timing_is_silent(sci0, game, file, old, new):
    edit(game, (file, old, new))
    outcome, findings = compare(sci0, game, turns=10)
    assert (outcome.code, findings) == (0, [])
    assert "1 ran with no difference" in outcome.err


def test_an_extra_call_of_random_does_not_shift_the_others(sci0, game, tmp_path):
    lucky = '(Print (if (< (Random 0 99) 50) "Heads." else "Tails.") #at (Random 10 90) 20)'
    edit(game, ("Cottage.sc", PET, lucky))
    old = shutil.copytree(game, tmp_path / "old")
    edit(
        game,
        ("Cottage.sc", lucky, f"(Random 0 99) {lucky}"),
        ("Main.sc", "(MenuBar init:)", "(Random 1 2) (MenuBar init:)"),
    )
    outcome, findings = compare(sci0, game, 2, old=old, turns=8)
    assert findings == [] and "2 ran with no difference" in outcome.err


def test_an_edit_to_a_room_that_opens_with_a_cutscene_is_known_to_have_run(sci0, game, tmp_path):
    edit(game, ("Cottage.sc", FIRE, f"{FIRE} (User canControl: 0)"))
    old = shutil.copytree(game, tmp_path / "old")
    edit(game, ("Cottage.sc", FIRE, f"(Random 1 6) {FIRE}"))
    outcome, findings = compare(sci0, game, old=old, turns=2)
    assert findings == [] and "1 ran with no difference" in outcome.err


def test_an_actor_that_only_sets_off_later_is_silent(sci0, game, tmp_path):
    walk = "(fire view: 0 setMotion: MoveTo 200 150)"
    edit(game, ("Cottage.sc", FIRE, f"(fire init:) {walk}"), ("Cottage.sc", "fire of Prop", "fire of Actor"))
    old = shutil.copytree(game, tmp_path / "old")
    later = f"(super doit:) (if (== (++ waited) 4) {walk})"
    edit(
        game,
        ("Cottage.sc", walk, "(fire view: 0)"),
        ("Cottage.sc", "(super doit:)", later),
        ("Cottage.sc", "(public", "(local waited) (public"),
    )
    outcome, findings = compare(sci0, game, old=old, turns=2)
    assert findings == [] and "ran with no difference" in outcome.err


def test_code_that_never_runs_is_listed(sci0, game):
    unused = "(instance unused of Script (properties) (method (doit) (Print {Never.})))"
    edit(game, ("Cottage.sc", SEARCH, f"{unused}\n{SEARCH}"))
    outcome, findings = compare(sci0, game, turns=2)
    assert (outcome.code, findings) == (0, [])
    assert "never reached (script.002, unused::doit)" in outcome.err


def test_a_room_that_was_not_touched_is_silent_beside_one_that_was(sci0, game):
    edit(game, ("Cottage.sc", FIRE, f"{FIRE} (Print {{Welcome.}})"))
    outcome, findings = compare(sci0, game, 1, 3)
    assert (outcome.code, findings) == (0, [])
    assert "1 in other rooms" in outcome.err


def test_sci0_toml_silences_the_rule(sci0, game):
    edit(game, ("Cottage.sc", FIRE, f"{FIRE} (Print {{Welcome.}})"))
    (game / "sci0.toml").write_text("[ignore]\nchanged = [2]\n")
    outcome, findings = compare(sci0, game)
    assert (outcome.code, findings) == (0, []) and "1 silenced" in outcome.err
