"""A scene can include others from its own folder, and from no other place."""

from pathlib import Path

import pytest

from tests.support import logged, make_link, save


def test_includes_nest_repeat_and_keep_their_places(sci0, game):
    save("parts/Count.scene", "(local n) (procedure (Tell) (Log (++ n)))\n(Tell)")
    save("parts/twice.scene", '(include "count") (INCLUDE COUNT.SCENE)\n(Assert (== n 3))')
    outcome = sci0("play", save("a.scene", "(include parts\\twice)"), "--headless", "--game", game)
    assert outcome.out.split() == ["1", "2"] and f"{Path('parts/twice.scene')}:2:1: assertion failed" in outcome.err


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("../outside.scene", "lies outside the scene's folder"),
        ("/outside.scene", "lies outside the scene's folder"),
        ("link", "lies outside the scene's folder"),
        ("a", "a.scene includes itself"),
        ("openin", "did you mean opening.scene?"),
        ("sci.sh", "are built in"),
    ],
)
def test_a_bad_include_is_refused_with_its_place(sci0, game, name, message):
    save("outside.scene", "(Log 1)")
    save("tests/opening.scene", "")
    if name == "link":
        make_link("tests/link.scene", "../outside.scene")
    outcome = sci0("test", save("tests/a.scene", f'(include "{name}")'), "--game", game)
    assert outcome.code == 2 and "a.scene:1:1: " in outcome.err and message in outcome.err


def test_a_scene_may_have_its_own_procedure_named_include():
    assert logged("(procedure (include what) (Log what)) (include 3) (if 1 (include 4))") == [3, 4]
