"""A game's files and saves: where they go, and which are refused."""

import shutil

import pytest

from sci0 import Engine, Game
from sci0.formats.game import ASSETS
from sci0.formats.saved_game import build_saved_game, parse_saved_game
from tests.little_games import little_game
from tests.support import ROOT
from tools.recorder.trace import trace_ours

# Global 0 chooses: 1 saves, with 7 in global 1; 2 restores. A restored game sets global 2 to 99.
PLAY = """(Wait 1)
    (if (== g0 1) (= g1 7) (= g2 (SaveGame {quest} 3 {by the sea} {1.0})))
    (if (== g0 2) (= g2 (CheckSaveGame {quest} 3 {1.0})) (RestoreGame {quest} 3 {1.0}))"""
SAVED, RESTORED, REFUSED = [7, 1], [7, 99], [0, 0]


def choose(game, choice, saves):
    scene = f"(StartGame) (SetGlobal 0 {choice}) (Wait 2) (Log (Global 1) (Global 2))"
    return Engine(scene, game, saves=saves).run().log[0]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def quest(tmp_path):
    return little_game(tmp_path / "game", PLAY)


def test_a_save_outlives_the_run_only_in_a_folder(quest, tmp_path):
    before = contents(tmp_path)
    assert (choose(quest, 1, None), choose(quest, 2, None)) == (SAVED, REFUSED)
    assert contents(tmp_path) == before
    assert (choose(quest, 1, tmp_path / "saves"), choose(quest, 2, tmp_path / "saves")) == (SAVED, RESTORED)
    assert {path.name for path in contents(tmp_path).keys() - before.keys()} == {"questsg.003", "questsg.dir"}


def test_a_save_from_before_a_script_changed_is_refused_by_name(quest, tmp_path, caplog):
    choose(quest, 1, tmp_path / "saves")
    assert choose(little_game(quest.path, PLAY + "(= t0 1)"), 2, tmp_path / "saves") == REFUSED
    assert "questsg.003: this game was saved before script.000 changed" in caplog.text


@pytest.mark.parametrize(
    ("damage", "why"),
    [
        (lambda data: data[:-20], "damaged"),
        (lambda data: data[:60] + b"?" + data[61:], "damaged"),
        (lambda data: data[:16] + b"\x02" + data[17:], "needs a later sci0"),
        (lambda data: b"\x4e\0" + data, "not saved by sci0"),
    ],
)
def test_other_saves_are_refused(quest, tmp_path, caplog, damage, why):
    choose(quest, 1, tmp_path / "saves")
    file = tmp_path / "saves" / "questsg.003"
    file.write_bytes(damage(file.read_bytes()))
    assert choose(quest, 2, tmp_path / "saves") == REFUSED
    assert why in caplog.text


def test_a_save_of_format_1_is_restored(tmp_path):
    stored = shutil.copytree(ROOT / "tests" / "stored" / "saved-game-1", tmp_path / "stored")
    assert choose(Game(stored / "game"), 2, stored / "saves") == RESTORED
    saved = parse_saved_game((stored / "saves" / "questsg.003").read_bytes())
    assert parse_saved_game(build_saved_game(saved)) == saved


@pytest.mark.parametrize("name", ["../out.txt", "..\\\\out.txt", "/out.txt", "c:out.txt", "a/../../OUT.TXT"])
def test_no_name_leads_out_of_the_folder(tmp_path, name):
    game = little_game(tmp_path / "game", f'(FPuts (FOpen "{name}" 2) "written")')
    before = contents(tmp_path)
    choose(game, 0, tmp_path / "saves")
    assert contents(tmp_path) == before | {tmp_path / "saves" / "out.txt": b"written"}


def test_a_link_is_neither_read_nor_written(tmp_path):
    game = little_game(tmp_path / "game", "(= g1 (FOpen {notes.txt} 1)) (= g2 (FOpen {notes.txt} 2))")
    (tmp_path / "saves").mkdir()
    (tmp_path / "mine.txt").write_text("mine")
    (tmp_path / "saves" / "notes.txt").symlink_to(tmp_path / "mine.txt")
    assert choose(game, 0, tmp_path / "saves") == [-1, -1]
    assert (tmp_path / "mine.txt").read_text() == "mine"


def test_a_games_own_file_is_changed_in_a_copy(tmp_path):
    little_game(tmp_path / "game", "(FPuts (FOpen {score.txt} 0) {+1})")
    (tmp_path / "game" / "SCORE.TXT").write_text("10")
    for _ in range(2):
        choose(Game(tmp_path / "game"), 0, tmp_path / "saves")
    assert (tmp_path / "game" / "SCORE.TXT").read_text() == "10"
    assert (tmp_path / "saves" / "score.txt").read_text() == "10+1+1"


def test_a_restored_game_begins_with_the_accumulator_that_it_was_saved_with():
    engine, calls = Engine.from_file(ASSETS / "scenes" / "walkthrough.scene"), []
    trace_ours(engine, calls.append)
    engine.run()
    saving, restoring = (
        next(at for at, call in enumerate(calls) if call.name == name) for name in ("SaveGame", "RestoreGame")
    )
    first = next(call for call in calls[restoring:] if call.result is not None)
    assert (first.name, first.result) == ("DisposeScript", calls[saving].arguments[2])  # which sets no result
