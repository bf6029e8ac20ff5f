"""Games are saved and restored, and the saves of DOS and of earlier releases open."""

import json
import shutil
from dataclasses import replace

import pytest

from sci0 import Engine, Game, Sci0Error
from sci0.authoring.runner.scene_test import digests_of
from sci0.driver.actions import Wait
from sci0.driver.running_game import RunningGame
from sci0.driver.saved_games import restore_saved_game
from sci0.formats.game import ASSETS
from sci0.formats.saved_game import build_saved_game, read_saved_game
from sci0.pmachine import saves
from sci0.pmachine.memory import HEAP_START, MENU_BAR
from sci0.pmachine.saved_heap import SavedHeap
from tests.little_games import little_game
from tests.pmachine.saving import NOT_SAVED, PLAY, REFUSED, RESTORE, RESTORED, SAVE, SAVED, STORED, choose, contents
from tools.recorder.trace import trace_ours

GULL_POINT = STORED / "gull-point-0.2.1"
DOS_SAVE = GULL_POINT / "dos-saves" / "GULLPOIN.000"


@pytest.fixture
def quest(tmp_path):
    return little_game(tmp_path / "game", PLAY)


def test_a_save_outlives_the_run_only_in_a_folder(quest, tmp_path):
    before = contents(tmp_path)
    assert (choose(quest, SAVE, None), choose(quest, RESTORE, None)) == (SAVED, REFUSED)
    assert contents(tmp_path) == before
    assert (choose(quest, SAVE, tmp_path / "saves"), choose(quest, RESTORE, tmp_path / "saves")) == (SAVED, RESTORED)
    assert {path.name for path in contents(tmp_path).keys() - before.keys()} == {"questsg.003", "questsg.dir"}


def test_a_rewind_takes_back_a_save_in_memory(quest):
    running = RunningGame.start(quest)
    before = running.checkpoint()
    for choice, outcome in ((SAVE, SAVED), (RESTORE, REFUSED)):
        running.rewind(before)
        running.globals[0] = choice
        Wait(2).perform(running)
        assert [running.globals[1], running.globals[2]] == outcome


@pytest.mark.parametrize("name", ["script.777", "vocab.997"])
def test_an_unreadable_resource_does_not_stop_a_save(quest, tmp_path, name):
    (quest.path / name).touch()
    game = Game(quest.path)
    assert (choose(game, SAVE, tmp_path / "saves"), choose(game, RESTORE, tmp_path / "saves")) == (SAVED, RESTORED)


def test_a_game_saves_after_its_folder_has_been_rebuilt_or_deleted(quest, tmp_path):
    little_game(quest.path, "(= t0 1)" + PLAY)
    assert choose(quest, SAVE, tmp_path / "saves") == SAVED
    shutil.rmtree(quest.path)
    assert (choose(quest, SAVE, tmp_path / "saves"), choose(quest, RESTORE, tmp_path / "saves")) == (SAVED, RESTORED)


def test_a_game_that_has_spoiled_its_own_menus_can_still_be_restored(quest, tmp_path):
    running = RunningGame.start(quest, saves=tmp_path / "saves")
    running.heap.set_word(MENU_BAR, 3)
    running.globals[0] = SAVE
    Wait(2).perform(running)
    assert choose(quest, RESTORE, tmp_path / "saves") == RESTORED


def test_a_game_goes_on_when_its_save_cannot_be_written(quest, tmp_path, caplog):
    (tmp_path / "file").touch()
    assert choose(quest, SAVE, tmp_path / "file" / "saves") == NOT_SAVED
    assert "cannot write" in caplog.text


@pytest.mark.parametrize(
    ("damage", "why"),
    [
        (lambda data: data[:-20], "truncated"),
        (lambda data: data[:200], "truncated"),
        (lambda data: b"", "truncated"),
        (lambda data: data[:60] + b"?" + data[61:], "damaged"),
        (lambda data: b"sci0 saved game\n\x03\0", "needs a later sci0"),
        (lambda data: b"\x4e\0" + data, "not a saved game of sci0 or of Sierra's interpreter 0.000.685"),
        (lambda data: (GULL_POINT / "saves" / "gullpoin.000").read_bytes(), "from another game, GullPoint"),
        (lambda data: DOS_SAVE.read_bytes(), "from another game, GullPoint"),
    ],
)
def test_a_damaged_or_foreign_save_gets_one_line_and_the_game_goes_on(quest, tmp_path, caplog, damage, why):
    choose(quest, SAVE, tmp_path / "saves")
    file = tmp_path / "saves" / "questsg.003"
    file.write_bytes(damage(file.read_bytes()))
    caplog.clear()
    assert choose(quest, RESTORE, tmp_path / "saves") == REFUSED
    [message] = set(caplog.messages)
    assert message.startswith(str(file)) and why in message


def test_a_save_from_dos_with_a_wiped_stretch_is_refused(tmp_path):
    saved = read_saved_game(DOS_SAVE)
    room = next(script for script in SavedHeap(saved).scripts if script.number == 2)
    start = room.base - HEAP_START
    wiped = replace(saved, heap=saved.heap[:start] + bytes(512) + saved.heap[start + 512 :])
    (tmp_path / "save").write_bytes(build_saved_game(wiped))
    with pytest.raises(Sci0Error, match="damaged saved game: its copy of script 2"):
        restore_saved_game(RunningGame(Game(GULL_POINT / "game")), tmp_path / "save")


@pytest.mark.parametrize("folder", ["saves", "dos-saves"])
def test_a_little_games_save_of_format_1_or_from_dos_is_restored(folder, caplog):
    stored = STORED / "saved-game-1"
    assert choose(Game(stored / "game"), RESTORE, stored / folder) == RESTORED
    assert not caplog.messages


def test_a_window_in_a_save_of_format_1_stays_open_through_a_new_save(tmp_path):
    stored = STORED / "open-window-0.2.1"
    running = RunningGame(Game(stored / "game"), saves=tmp_path)
    restore_saved_game(running, stored / "saves" / "questsg.003")
    assert saves.save(running.machine, "quest", 0, b"again", "1.0")
    [window] = SavedHeap(read_saved_game(tmp_path / "questsg.000")).records.windows
    assert (window.address, window.left, window.top, window.rect.width) == (running.globals[1], 20, 30, 100)


def shown(engine):
    return {"snapshots": {label: digests_of(shot) for label, shot in engine.run().snapshots.items()}, "log": engine.log}


def expected(name):
    return json.loads((GULL_POINT / name / "expected.json").read_text())


@pytest.mark.parametrize("name", ["restore-0", "restore-1", "restore-2"])
def test_a_save_of_release_0_2_1_shows_what_that_release_showed(name):
    engine = Engine.from_file(GULL_POINT / f"{name}.scene", GULL_POINT / "game", saves=GULL_POINT / "saves")
    assert shown(engine) == expected(name)


@pytest.mark.parametrize("place", ["game", "saves"])
def test_a_save_from_dos_shows_what_sierras_interpreter_showed(tmp_path, caplog, place):
    shutil.copytree(GULL_POINT / "game", tmp_path / "game")
    shutil.copytree(GULL_POINT / "dos-saves", tmp_path / place, dirs_exist_ok=True)
    engine = Engine.from_file(GULL_POINT / "restore-dos.scene", tmp_path / "game", saves=tmp_path / "saves")
    assert shown(engine) == expected("restore-dos")
    assert not caplog.messages


def test_sci0_saves_the_records_that_sierras_interpreter_saves(tmp_path):
    walkthrough = (GULL_POINT / "make-dos-save.scene").read_text()
    Engine(walkthrough, GULL_POINT / "game", saves=tmp_path).run()
    ours, theirs = (SavedHeap(read_saved_game(path)) for path in (tmp_path / "gullpoin.000", DOS_SAVE))
    assert ours.purposes == theirs.purposes
    assert ours.heap.free_blocks() == theirs.heap.free_blocks()
    assert [member._replace(underbits=0) for member in theirs.records.last_cast] == ours.records.last_cast != []
    assert (tmp_path / "gullpoin.dir").read_bytes() == DOS_SAVE.with_suffix(".DIR").read_bytes()


@pytest.mark.parametrize("started", [False, True])
def test_a_game_is_brought_to_a_saves_file(started):
    running = RunningGame(Game(GULL_POINT / "game"))
    if started:
        running.tick()
        running.press("Enter")
        Wait(120).perform(running)
        assert running.busy
    restore_saved_game(running, DOS_SAVE)
    Wait(30).perform(running)
    room, score, *_ = expected("restore-dos")["log"][0]
    assert (running.room_number, running.globals["gScore"], running.busy, running.has_control) == (room, score, 0, 1)
    assert running.free_heap == expected("restore-dos")["log"][0][2] & 0xFFFF


def test_a_refused_file_leaves_the_game_as_it_was(quest):
    running = RunningGame.start(quest)
    before = bytes(running.heap.bytes)
    with pytest.raises(Sci0Error, match=r"GULLPOIN\.000: this save is from another game"):
        restore_saved_game(running, DOS_SAVE)
    assert running.heap.bytes == before


def test_a_restored_game_begins_with_the_accumulator_that_it_was_saved_with():
    engine = Engine.from_file(ASSETS / "scenes" / "walkthrough.scene")
    calls = []
    trace_ours(engine, calls.append)
    engine.run()
    saving, restoring = (
        next(at for at, call in enumerate(calls) if call.name == name) for name in ("SaveGame", "RestoreGame")
    )
    first = next(call for call in calls[restoring:] if call.result is not None)
    assert (first.name, first.result) == ("DisposeScript", calls[saving].arguments[2])  # which sets no result
