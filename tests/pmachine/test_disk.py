"""What a game writes goes to its saves folder or stays in memory, and never anywhere else."""

import pytest

from sci0 import Game
from sci0.pmachine.disk import Disk, OpenMode
from tests.little_games import little_game
from tests.pmachine.saving import choose, contents
from tests.support import make_link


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
    make_link(tmp_path / "saves" / "notes.txt", tmp_path / "mine.txt")
    assert choose(game, 0, tmp_path / "saves") == [-1, -1]
    assert (tmp_path / "mine.txt").read_text() == "mine"


def test_a_games_own_file_is_changed_in_a_copy(tmp_path):
    little_game(tmp_path / "game", "(FPuts (FOpen {score.txt} 0) {+1})")
    (tmp_path / "game" / "SCORE.TXT").write_text("10")
    for _ in range(2):
        choose(Game(tmp_path / "game"), 0, tmp_path / "saves")
    assert (tmp_path / "game" / "SCORE.TXT").read_text() == "10"
    assert (tmp_path / "saves" / "score.txt").read_text() == "10+1+1"


def test_two_windows_append_to_one_file(game, tmp_path):
    disks = [Disk(Game(game)), Disk(Game(game))]
    for turn in range(4):
        disk = disks[turn % 2]
        disk.folder = disk.folder or tmp_path / "saves"
        disk.put(disk.open("scores.txt", OpenMode.APPEND), b"%d" % turn)
    assert (tmp_path / "saves" / "scores.txt").read_bytes() == b"0123"


def test_a_file_in_the_games_folder_stays_the_same_for_a_replay(game):
    (game / "hints.txt").write_bytes(b"first")
    disk = Disk(Game(game))
    assert disk.read("hints.txt") == b"first"
    (game / "hints.txt").write_bytes(b"second")
    assert disk.read("hints.txt") == b"first"
