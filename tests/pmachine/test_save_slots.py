"""No save is lost to another window, to a save from DOS with the same number, or to a disk that fails."""

import errno
import threading
from pathlib import Path

import pytest

from sci0 import files
from sci0.formats.game import Game, bundled_game
from sci0.formats.saved_game import CatalogueEntry, build_catalogue
from sci0.pmachine.disk import Disk
from sci0.pmachine.save_slots import MAX_LISTED, SaveSlots
from tests.pmachine.saving import contents


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "saves"


def window(folder, game=None):
    disk = Disk(game or bundled_game())
    disk.folder = folder
    return SaveSlots(disk)


def save_as_new(slots, description):
    """Sierra's dialog gives a new save the number of saves that it listed."""
    return slots.write("quest", len(slots.list_for_game("quest")), description, b"data of " + description)


def offered(slots):
    """This function returns each listed description with what restoring it would read."""
    return {slot.description: slots.read("quest", slot.number)[1] for slot in slots.list_for_game("quest")}


def whole(*descriptions):
    return {description: b"data of " + description for description in descriptions}


def test_two_windows_save_by_turns(folder):
    first, second = window(folder), window(folder)
    for slots, description in ((first, b"a"), (second, b"b"), (first, b"c")):
        assert save_as_new(slots, description)
    assert offered(first) == offered(second) == whole(b"a", b"b", b"c")


def test_two_open_dialogs_pick_the_same_free_slot(folder):
    first, second = window(folder), window(folder)
    assert first.list_for_game("quest") == second.list_for_game("quest") == []
    assert first.write("quest", 0, b"a", b"data of a") and second.write("quest", 0, b"b", b"data of b")
    assert save_as_new(first, b"c")
    assert offered(window(folder)) == whole(b"a", b"b", b"c")
    assert sorted(path.suffix for path in folder.iterdir()) == [".000", ".001", ".002", ".dir"]


def test_each_window_keeps_to_its_own_autosave(folder):
    first, second = window(folder), window(folder)
    for turn in range(3):
        assert len(first.list_for_game("quest")) == len(second.list_for_game("quest")) <= 2
        first.write("quest", 0, b"Autosave", b"first %d" % turn)
        second.write("quest", 0, b"Autosave", b"second %d" % turn)
    assert (first.read("quest", 0)[1], second.read("quest", 0)[1]) == (b"first 2", b"second 2")
    assert len(window(folder).list_for_game("quest")) == 2


def test_a_later_run_replaces_a_slot_as_under_dos(folder):
    for data in (b"old", b"new"):
        window(folder).write("quest", 3, b"Autosave", data)
    assert offered(window(folder)) == {b"Autosave": b"new"}


def test_windows_that_save_at_the_same_instant_take_turns(folder):
    descriptions = [b"%d" % number for number in range(8)]
    threads = [threading.Thread(target=save_as_new, args=(window(folder), text)) for text in descriptions]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert offered(window(folder)) == whole(*descriptions)


@pytest.mark.parametrize("operation", ["replace", "unlink", "open"])
def test_a_save_waits_for_a_program_that_is_reading_its_files(folder, monkeypatch, operation):
    """Windows refuses to replace or delete such a file, and to create one that is still being deleted."""
    slots = window(folder)
    assert save_as_new(slots, b"a")
    really_do = getattr(Path, operation)
    refused = set()

    def refuse_once(path, *arguments):
        if path not in refused and (operation != "open" or path.name == "sci0.lock"):
            refused.add(path)
            raise PermissionError(errno.EACCES, "Access is denied")
        return really_do(path, *arguments)

    with monkeypatch.context() as patched:
        patched.setattr(Path, operation, refuse_once)
        assert save_as_new(slots, b"b")
    assert refused
    assert offered(slots) == whole(b"a", b"b")
    assert sorted(path.suffix for path in folder.iterdir()) == [".000", ".001", ".dir"]


def test_no_save_is_replaced_after_the_list_could_not_be_read(folder, monkeypatch):
    def refuse(path):
        raise PermissionError(errno.EACCES, "Permission denied")

    slots = window(folder)
    assert save_as_new(slots, b"a")
    with monkeypatch.context() as patched:
        patched.setattr("sci0.pmachine.disk.read_bytes", refuse)
        assert slots.list_for_game("quest") == []
    assert slots.write("quest", 0, b"b", b"data of b")
    assert offered(slots) == whole(b"a", b"b")


def test_a_lock_that_a_killed_window_left_is_removed(folder, monkeypatch):
    monkeypatch.setattr(files, "_LOCK_SECONDS", 0.02)
    folder.mkdir()
    (folder / "sci0.lock").touch()
    assert save_as_new(window(folder), b"a")
    assert not (folder / "sci0.lock").exists()


def test_a_save_that_the_catalogue_has_lost_is_not_overwritten(folder):
    save_as_new(window(folder), b"a")
    (folder / "questsg.dir").unlink()
    slots = window(folder)
    assert save_as_new(slots, b"b") and save_as_new(slots, b"c")
    assert (folder / "questsg.000").read_bytes() == b"data of a"
    assert offered(slots) == whole(b"b", b"c")


def test_the_list_never_outgrows_the_dialogs_buffers(folder):
    slots = window(folder)
    for number in range(MAX_LISTED + 2):
        slots.write("quest", number, b"%d" % number, b"")
    assert len(slots.list_for_game("quest")) == MAX_LISTED


def test_a_description_of_the_full_length_does_not_garble_the_list(folder):
    slots = window(folder)
    for description in (b"first", b"x" * 35):
        save_as_new(slots, description)
    assert offered(slots) == whole(b"first", b"x" * 35)


def put_dos_saves(game, *descriptions):
    for number, description in enumerate(descriptions):
        (game / f"QUESTSG.{number:03}").write_bytes(b"data of " + description)
    (game / "QUESTSG.DIR").write_bytes(build_catalogue([CatalogueEntry(*entry) for entry in enumerate(descriptions)]))
    return Game(game)


def test_saves_from_dos_are_offered_beside_ours_of_the_same_numbers(game, folder):
    save_as_new(window(folder), b"ours")
    slots = window(folder, put_dos_saves(game, b"castle", b"cave"))
    before = contents(game)
    assert save_as_new(slots, b"later")
    assert offered(slots) == whole(b"ours", b"castle", b"cave", b"later")
    cave = next(slot for slot in slots.list_for_game("quest") if slot.description == b"cave")
    slots.write("quest", cave.number, b"cave", b"replaced")
    assert offered(slots) == whole(b"ours", b"castle", b"later") | {b"cave": b"replaced"}
    assert contents(game) == before


def test_a_gap_left_by_removed_dos_saves_costs_no_save(game, folder):
    save_as_new(window(folder, put_dos_saves(game, b"castle")), b"a")
    slots = window(folder)
    assert save_as_new(slots, b"b")
    assert offered(slots) == whole(b"a", b"b")


def test_saves_from_dos_in_the_saves_folder_keep_their_capitals(folder, game):
    folder.mkdir()
    put_dos_saves(game, b"castle")
    for path in game.glob("QUESTSG.*"):
        path.rename(folder / path.name)
    slots = window(folder)
    assert save_as_new(slots, b"a")
    assert offered(slots) == whole(b"castle", b"a")
    assert sorted(path.name for path in folder.iterdir()) == ["QUESTSG.000", "QUESTSG.DIR", "questsg.001"]


@pytest.mark.parametrize("failing", [".000", ".dir", ".lock"])
def test_a_disk_that_fails_spoils_no_save(folder, monkeypatch, caplog, failing):
    slots = window(folder)
    save_as_new(slots, b"a")
    before = contents(folder)
    real_open = Path.open

    def open_unless_full(path, mode="r", *arguments):
        if "x" in mode and path.suffix == failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_open(path, mode, *arguments)

    monkeypatch.setattr(Path, "open", open_unless_full)
    assert not slots.write("quest", 0, b"b", b"data of b")
    assert contents(folder) == before
    assert "cannot write: No space left on device" in caplog.text


def test_a_catalogue_that_cannot_be_read_is_not_replaced(folder, monkeypatch):
    slots = window(folder)
    save_as_new(slots, b"a")
    before = contents(folder)
    real_open = Path.open

    def open_unless_held(path, *arguments):
        if path.name == "questsg.dir":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real_open(path, *arguments)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "open", open_unless_held)
        assert not save_as_new(slots, b"b")
    assert contents(folder) == before
