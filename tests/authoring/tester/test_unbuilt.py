"""The tester compiles a saved source in memory and runs it."""

import errno
import os
from pathlib import Path

from sci0.authoring.tester import view
from tests.authoring.tester.author import BY_THE_CAN, Author
from tests.support import recompile, save_picture

OLD = "Everyone who lives here"
NEW = "Nobody who lives here"


def answer_to_a_knock(author):
    text = author.say("knock").running.transcript.modal.text
    author.press("enter")
    return text


def mark(author):
    return view.unbuilt_mark(author.tester).text


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".sc"}


def test_a_saved_source_runs_at_once_is_marked_and_writes_nothing(author, game):
    before = contents(game)
    author.walk(*BY_THE_CAN).say("take can").press("enter").save("Outside.sc", OLD, NEW)
    assert answer_to_a_knock(author).startswith(NEW)
    assert (author.position, author.running.globals["gScore"]) == (BY_THE_CAN, 5)
    assert mark(author) == "Running unbuilt source: Outside.sc"
    assert author.line_of("Outside.sc", NEW) in author.use("Said").click_row("Nobody").summary()
    assert contents(game) == before


def test_an_error_is_shown_and_keeps_the_room_until_it_is_fixed(author, game):
    timeline = author.save("Outside.sc", OLD, NEW).timeline
    author.save("Outside.sc", "(gEgo init:)", "(gEggo init:)")
    assert author.message.startswith(author.line_of("Outside.sc", "gEggo"))
    assert "did you mean gEgo" in author.summary("Room")
    save_picture(game, 1, "colour 5", "fill 0,0")
    assert author.reload().wait(10).screen()[15, 5] == 5
    assert author.timeline is timeline
    assert "has errors" in mark(author)
    assert answer_to_a_knock(author).startswith(NEW)
    assert mark(author.save("Outside.sc", "gEggo", "gEgo")) == "Running unbuilt source: Outside.sc"


def test_a_source_with_an_error_does_not_hold_up_another(author):
    author.save("Tower.sc", "(super init:)", "(super init:").save("Outside.sc", OLD, NEW)
    assert "Tower.sc" in author.message
    assert answer_to_a_knock(author).startswith(NEW)


def test_compiling_the_same_source_takes_the_mark_off_and_keeps_the_time_line(author, game):
    timeline = author.save("Outside.sc", OLD, NEW).timeline
    recompile(game, "Outside.sc", NEW, NEW)
    assert (mark(author.reload()), author.timeline) == ("", timeline)
    assert answer_to_a_knock(author).startswith(NEW)


def test_a_script_that_is_compiled_later_wins_over_the_unbuilt_source(author, game):
    author.save("Outside.sc", OLD, NEW)
    source = game / "src" / "Outside.sc"
    text, status = source.read_text(), source.stat()
    recompile(game, "Outside.sc", NEW, "Somebody who lives here")
    source.write_text(text)
    os.utime(source, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert answer_to_a_knock(author.reload()).startswith("Somebody")
    assert mark(author) == ""


def test_undoing_an_edit_runs_the_built_script_again(author):
    assert mark(author.save("Outside.sc", OLD, NEW).save("Outside.sc", NEW, OLD)) == ""
    assert answer_to_a_knock(author).startswith(OLD)


def test_a_source_that_already_differed_runs_only_once_it_is_saved(game):
    source = game / "src" / "Outside.sc"
    source.write_text(source.read_text().replace(OLD, NEW))
    author = Author(game, 1).save("Tower.sc", "(super init:)", "(super init:) (= gScore 0)")
    assert answer_to_a_knock(author).startswith(OLD)
    assert answer_to_a_knock(author.save("Outside.sc", NEW, f"{NEW} ")).startswith(NEW)


def test_a_saved_header_recompiles_the_sources_that_use_what_changed(game):
    header = game / "src" / "game.sh"
    header.write_text(f"{header.read_text()}\n(define KNOCK_POINTS 3)\n")
    recompile(game, "Outside.sc", '(Print "Everyone', '(= gScore KNOCK_POINTS) (Print "Everyone')
    author = Author(game, 1).save("game.sh", "KNOCK_POINTS 3", "KNOCK_POINTS 4")
    assert author.say("knock").running.globals["gScore"] == 4
    assert mark(author) == "Running unbuilt source: Outside.sc"


def test_a_new_global_that_renumbers_the_others_recompiles_their_users_and_keeps_their_values(author):
    author.walk(*BY_THE_CAN).say("take can").press("enter").save("Main.sc", "(local", "(local gNewest = 9")
    assert (author.running.globals["gNewest"], author.running.globals["gScore"]) == (9, 5)
    assert "Outside.sc" in author.tester.running_room.unbuilt.files
    author.save("Outside.sc", '(Print "Everyone', '(= gScore gNewest) (Print "Everyone')
    assert author.say("knock").running.globals["gScore"] == 9


def test_a_new_selector_and_a_new_class_work_unbuilt(author):
    author.save("Outside.sc", '(Print "Everyone', '(Knocker rapTwice:) (Print "Everyone')
    new_class = "(class Knocker of Obj (properties) (method (rapTwice) (= gScore 2)))\n(instance smoke"
    assert author.save("Outside.sc", "(instance smoke", new_class).say("knock").running.globals["gScore"] == 2


def test_a_copy_of_a_source_is_not_run(author, game):
    text = (game / "src" / "Outside.sc").read_text()
    (game / "src" / "Outside - Copy.sc").write_text(text.replace(OLD, NEW))
    assert "Outside - Copy.sc is not run" in author.reload().message
    assert answer_to_a_knock(author).startswith(OLD)


def test_a_test_that_is_kept_on_unbuilt_source_says_so_and_passes_once_that_is_compiled(sci0, author, game):
    author.save("Outside.sc", OLD, NEW).say("knock").use("Keep as test")
    assert "Compile Outside.sc before you run sci0 test" in author.message
    assert sci0("test", "tests", "--game", game).code == 1
    recompile(game, "Outside.sc", NEW, NEW)
    assert sci0("test", "tests", "--game", game).code == 0


def test_a_source_that_is_still_locked_is_run_once_it_can_be_read(author, game, monkeypatch):
    source = game / "src" / "Outside.sc"
    source.write_text(source.read_text().replace(OLD, NEW))
    real_open = Path.open

    def open_unless_locked(path, *arguments, **options):
        if path == source:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return real_open(path, *arguments, **options)

    with monkeypatch.context() as patches:
        patches.setattr(Path, "open", open_unless_locked)
        assert isinstance(author.reload().tester.reload_error, PermissionError)
    assert answer_to_a_knock(author.reload()).startswith(NEW)
