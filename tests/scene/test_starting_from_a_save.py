"""A scene or a Python test can start from a saved game, so that a bug report becomes a test."""

import shutil

import pytest

from sci0 import Engine, Sci0Error
from tests.support import ROOT

STORED = ROOT / "tests" / "stored" / "gull-point-0.2.1"
GAME = STORED / "game"
SAVES = [STORED / "saves" / "gullpoin.001", STORED / "dos-saves" / "GULLPOIN.000"]


@pytest.mark.parametrize("save", SAVES, ids=["0.2.1", "DOS"])
def test_a_scene_and_python_give_the_same_game(save, tmp_path):
    (tmp_path / "saves").mkdir()
    shutil.copy(save, tmp_path / "saves" / "Bug.000")
    scene = tmp_path / "bug.scene"
    scene.write_text('(StartGame "saves/bug.000") (Log (CurrentRoom) gScore (GetTime) (gEgo x?))')
    game = Engine.start_game(GAME, save=save)
    assert Engine.from_file(scene, GAME).run().log == [[2, 30, game.now, game.hero.x]]
    assert "One room" in game.say("look")


@pytest.mark.parametrize(
    ("name", "words"), [("../bug.000", "outside"), ("bug.001", "did you mean bug.000"), ("bug.000", "bug.000: ")]
)
def test_a_bad_save_is_refused_with_its_place(tmp_path, name, words):
    (tmp_path / "bug.000").write_bytes(SAVES[1].read_bytes()[:500])
    scene = tmp_path / "bug.scene"
    scene.write_text(f'(StartGame "{name}")')
    with pytest.raises(Sci0Error, match=f"bug.scene:1:1: .*{words}") as caught:
        Engine.from_file(scene, GAME).run()
    assert caught.value.exit_code == 2
