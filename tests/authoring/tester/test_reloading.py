"""These tests save files of a game while the tester has it open."""

import errno
import shutil
from pathlib import Path

import numpy as np
import pytest

from sci0 import Game
from sci0.authoring.tester import view
from sci0.formats.container import build_patch
from sci0.graphics.planes import CONTROL, PRIORITY, VISUAL
from tests.authoring.tester.author import BY_THE_CAN, CRASH, Author, on_knock
from tests.support import recompile, save_picture, source_lines


def test_a_saved_picture_shows_at_once_even_under_a_dialog(author, game):
    author.say("look sea").use("Pause")
    before = author.screen()
    dialog = author.window_pixels()
    free = author.running.free_heap
    save_picture(game, 1, "colour 5", "fill 0,0")
    assert author.reload().screen()[20, 5] == 5
    assert np.array_equal(author.screen()[dialog], before[dialog])
    assert author.running.free_heap == free
    assert author.press("enter").screen()[90, 160] == 5
    author.timeline.go_to(0)
    assert author.screen()[20, 5] == 5


def test_what_scripts_drew_stays_on_a_saved_picture(game):
    drawing = """(Display "Gone" dsCOORD 5 60 dsBACKGROUND 0) (DrawCel 1 0 0 100 20 15)
        (Graph grFILL_BOX 20 20 30 30 5 0 0 4) (Graph grDRAW_LINE 40 0 40 50 12 -1 -1)
        (= gScore (Display "Brief" dsCOORD 200 20 dsBACKGROUND 2 dsSAVEPIXELS))"""
    on_knock(game, drawing)
    save_picture(game, 1, "colour 0", "fill 0,0")
    author = Author(game, 1).say("knock").press("enter")
    kernel = author.running.kernel
    top_of_picture = kernel.graph.memory[:, 10:90]
    before = top_of_picture.copy()
    for colour in (12, 5):  # the first is the colour of the line, which must outlast that too
        save_picture(game, 1, f"colour {colour}", "fill 0,0")
        author.reload()
    shown = author.screen()[10:]
    drawn = before[VISUAL] > 0
    assert (shown[60, 5], shown[25, 25], shown[40, 25], shown[10, 60]) == (0, 0, 12, 5)
    assert drawn[20:50, 100:130].any()
    assert np.array_equal(top_of_picture[VISUAL][drawn], before[VISUAL][drawn])
    assert np.array_equal(top_of_picture[[PRIORITY, CONTROL]], before[[PRIORITY, CONTROL]])
    assert before[CONTROL, 25, 25] == 4
    kernel.graph.restore(kernel.hunk.find(author.running.globals["gScore"]))
    assert kernel.graph.memory[VISUAL, 30, 200] == 5


def test_what_a_script_drew_and_erased_does_not_come_back(game):
    on_knock(
        game,
        """(= gScore (Graph grSAVE_BOX 30 0 50 60 1)) (Graph grDRAW_LINE 40 0 40 50 12 -1 -1)
        (Graph grRESTORE_BOX gScore)""",
    )
    save_picture(game, 1, "colour 0", "fill 0,0")
    author = Author(game, 1).say("knock").press("enter")
    for colour in (12, 5):
        save_picture(game, 1, f"colour {colour}", "fill 0,0")
        assert author.reload().screen()[50, 25] == colour


def test_what_a_script_drew_is_kept_after_going_back_from_another_room(game):
    on_knock(game, "(Graph grDRAW_LINE 40 0 40 50 13 -1 -1)")
    author = Author(game, 1).say("knock").press("enter", 700)
    position = author.timeline.position
    line = author.running.kernel.graph.memory[VISUAL, 50, :50].copy()
    assert author.use("Move").drag(author.position, (56, 160)).press("up", 200).running.room_number == 2
    author.timeline.go_to(position)
    save_picture(game, 1, "colour 5", "fill 0,0")
    assert np.array_equal(author.reload().screen()[50, :50], line)
    assert author.screen()[51, 25] == 5


def test_painting_the_same_picture_again_changes_nothing(author, game):
    before = author.walk(*BY_THE_CAN).say("look sea").screen()
    save_picture(game, 1, *source_lines(game, 1), "colour 1")
    assert author.reload().message == "pic.001 changed."
    assert np.array_equal(author.screen(), before)


@pytest.mark.parametrize(("kind", "other"), [("view", 2), ("font", 0)])
def test_a_saved_view_or_font_shows_at_once(author, game, kind, other):
    number = author.running.ego["view"] if kind == "view" else 1
    before = author.say("look sea").use("Pause").screen()
    (game / f"{kind}.{number:03}").write_bytes(build_patch(Game(game).read(kind, other), kind))
    assert not np.array_equal(author.reload().screen(), before)
    assert author.running.transcript.last_print.startswith("Calm")


def test_a_saved_text_shows_in_the_open_dialog(whole_game, tmp_path):
    game = shutil.copytree(whole_game, tmp_path / "game", copy_function=shutil.copyfile)
    game.chmod(0o755)
    author = Author(game, 22).say("look at the sign")
    (game / "text.022").write_bytes(build_patch(Game(game).read("text", 22).replace(b"lightning", b"door"), "text"))
    assert "door bolt" in author.reload().running.transcript.modal.text


def test_half_a_save_is_waited_out(author, game):
    before = author.use("Pause").screen()
    (game / "pic.001").write_bytes(b"\x81\x00\xf0")
    assert author.reload().tester.reload_error
    assert "truncated" in author.message
    assert np.array_equal(author.screen(), before)


def test_a_new_file_that_is_damaged_holds_up_no_other_save(author, game):
    (game / "script.777").write_bytes(b"")
    save_picture(game, 1, "colour 5", "fill 0,0")
    assert author.reload().screen()[20, 5] == 5


def test_a_recompile_or_a_fixed_crash_keeps_position_globals_and_inventory(author, game):
    author.walk(*BY_THE_CAN).say("take can").press("enter")
    on_knock(game, CRASH)
    author.reload().say("knock")
    assert author.timeline.crash.reason in author.first_paragraph()
    recompile(game, "Outside.sc", f'{CRASH} (Print "Everyone who', '(Print "Nobody who')
    author.reload()
    assert (author.position, author.running.globals["gScore"]) == (BY_THE_CAN, 5)
    assert author.rows("Room")["Carries"] == "Oil can"
    assert author.say("knock").running.transcript.last_print.startswith("Nobody who")


def _lock(monkeypatch, locked):
    """The system now refuses to open or describe a file, as Windows does while a virus scanner holds it."""

    def refusing(method):
        def refuse(path, *arguments, **options):
            if path == locked:
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return method(path, *arguments, **options)

        return refuse

    monkeypatch.setattr(Path, "open", refusing(Path.open))
    monkeypatch.setattr(Path, "stat", refusing(Path.stat))


@pytest.mark.parametrize("name", ["resource.map", "resource.001", ""], ids=["map", "volume", "folder"])
@pytest.mark.parametrize("fault", ["absent", "locked"])
def test_every_control_works_while_a_file_cannot_be_read(sci0, author, game, tmp_path, monkeypatch, name, fault):
    author.say("look sea").press("enter")
    with monkeypatch.context() as patches:
        if fault == "absent":
            (game / name).rename(tmp_path / "away")
        elif name:
            _lock(patches, game / name)
        else:
            _lock(patches, game / "resource.map")
            _lock(patches, game / "resource.001")
        assert author.reload().tester.reload_error
        for command in author.commands.values():
            assert not command.is_available() or author.tester.attempt(command.run), author.message
            author.wait(2).page()
            view.status_line(author.tester)
    if fault == "absent":
        (tmp_path / "away").rename(game / name)
    assert not author.reload().tester.reload_error
    assert sci0("test", "tests", "--game", game).code == 0
