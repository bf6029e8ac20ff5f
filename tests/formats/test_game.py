"""A game is read from its folder, however untidy the folder is, and whatever an editor does to it."""

import os
import pickle
import shutil
from pathlib import Path

import pytest

from sci0 import Game, Sci0Error
from sci0.formats import game as game_module
from sci0.formats.compression import HUFFMAN, LZW
from sci0.formats.container import Key, build_patch, build_volume
from tests.support import DEMO, picture, save_picture
from tools.benchmark.inputs import write_volume

RED, GREEN, BLUE = (picture(f"colour {colour}", "fill 0,0") for colour in (4, 2, 1))


def test_loose_files_beat_the_patches_folder_which_beats_the_map(tmp_path):
    write_volume(tmp_path, [RED] * 3)
    (tmp_path / "Patches").mkdir()
    for name, data in (
        ("Patches/PIC.001", GREEN),
        ("Patches/pic.002", GREEN),
        ("Pic.002", BLUE),
        ("pic.000.bak", BLUE),
    ):
        (tmp_path / name).write_bytes(build_patch(data, "pic"))
    assert [Game(tmp_path).read("pic", number) for number in range(3)] == [RED, GREEN, BLUE]


def test_a_name_that_the_interpreter_would_not_find_comes_last(sci0, tmp_path):
    write_volume(tmp_path, [RED])
    for name, data in {"pic.0": BLUE, "pic.001": GREEN, "pic.1": BLUE, "pic.2": BLUE}.items():
        (tmp_path / name).write_bytes(build_patch(data, "pic"))
    assert [Game(tmp_path).read("pic", number) for number in range(3)] == [RED, GREEN, BLUE]
    assert sci0("list", ".").err == "sci0: .: Sierra's interpreter will not find pic.2; name it pic.002\n"


@pytest.mark.parametrize(("patch", "age", "warns"), [(GREEN, 60, True), (RED, 60, False), (GREEN, -60, False)])
def test_a_patch_file_that_hides_a_newer_different_copy_is_named(sci0, tmp_path, patch, age, warns):
    write_volume(tmp_path, [RED])
    (tmp_path / "pic.000").write_bytes(build_patch(patch, "pic"))
    os.utime("pic.000", (0, (tmp_path / "resource.001").stat().st_mtime - age))
    outcome = sci0("render", ".", "--out", "out")
    assert (outcome.code, "pic.000 hides a different pic.000 in resource.001" in outcome.err) == (0, warns)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["Café", "é", "¿Qué?", "ÄÖÜäöüß", "½ £"])
def test_text_files_in_any_usual_encoding(sci0, game, encoding, word):
    (game / "game.ini").write_bytes(f"[Pic]\r\nn001={word}\r\n".encode(encoding))
    (game / "a.scene").write_bytes(f'; “{word}”\r\n(Log "{word}")'.encode(encoding))
    assert (Game(game).name("pic", 1), sci0("play", game / "a.scene", "--headless").out) == (word, f"{word}\n")


def test_what_is_not_text_is_refused(sci0, tmp_path):
    (tmp_path / "a.scene").write_bytes("(Log 1)".encode("utf-16-le"))
    assert sci0("play", "a.scene", "--headless").refuses("a.scene", "byte-order mark")


@pytest.mark.parametrize("method", [LZW, HUFFMAN])
def test_built_volumes_read_back(tmp_path, method):
    data = Game(DEMO).read("pic", 1)
    assert Game(write_volume(tmp_path, [data], method)).read("pic", 0) == data


@pytest.mark.parametrize(
    "ini",
    [
        b"[Pic]\nn001=Quay 100%\n",
        b'\xef\xbb\xbf; note\r\n\r\n[PIC]\r\n  N001 = "Quay 100%"\r\n',
        b"[Game]\nName=Caf\xe9\nstray\n[pic]\nn1=old\n[pic]\nn001=Quay 100%",
    ],
)
def test_names_come_from_game_ini(game, ini):
    (game / "game.ini").rename(game / "GAME.INI").write_bytes(ini)
    assert Game(game).name("pic", 1) == "Quay 100%"


def test_a_broken_game_ini_costs_only_the_names(sci0, game):
    (game / "game.ini").write_text("n001=Quay")
    outcome = sci0("list", game)
    assert (outcome.code, "pic.001" in outcome.out, "line 1" in outcome.err) == (0, True, True)


def test_a_missing_font_or_cursor_is_ours(tmp_path):
    save_picture(tmp_path, 1)
    game = Game(tmp_path)
    assert (game.font(0).height, game.font(4).height, game.cursor().white.any()) == (8, 10, True)


def point_at_another(folder):
    table = bytearray((folder / "resource.map").read_bytes())
    table[8:12] = table[2:6]
    (folder / "resource.map").write_bytes(table)


def name_a_missing_volume(folder):
    table = (folder / "resource.map").read_bytes()
    (folder / "resource.map").write_bytes(build_volume({Key("pic", 1): RED}, volume=7)[0][:6] + table)


def cut_the_volume(folder):
    (folder / "resource.001").write_bytes((folder / "resource.001").read_bytes()[:-2])


def use_a_later_method(folder):
    volume = bytearray((folder / "resource.001").read_bytes())
    volume[8 + len(RED) + 6] = 18
    (folder / "resource.001").write_bytes(volume)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (point_at_another, "another resource (pic.000)"),
        (name_a_missing_volume, "missing"),
        (cut_the_volume, "truncated"),
        (use_a_later_method, "later SCI version"),
        (lambda folder: (folder / "pic.001").write_bytes(b"\x81\x00\x26\x00" + bytes(50)), "VGA picture"),
        (lambda folder: (folder / "pic.001").write_bytes(b"\x80\x00\xff"), "begins with 81"),
        (lambda folder: (folder / "pic.001").write_bytes(b""), "truncated"),
    ],
)
def test_one_damaged_resource_leaves_the_rest_usable(sci0, tmp_path, damage, words):
    damage(write_volume(tmp_path / "game", [RED, GREEN]))
    assert sci0("render", "game", "--out", "out").refuses("pic.001", words)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["000.visual.png"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"notes.txt": b""}, "no SCI0 game"),
        ({"RESMAP.000": b""}, "later SCI version"),
        ({"resource.map": bytes.fromhex("80 0600 ff 0c00 0100 0000 0000")}, "later SCI version"),
        ({"resource.map": bytes(12)}, "truncated"),
        ({"resource.001": b""}, "resource.map is missing"),
    ],
)
def test_folders_that_are_no_sci0_game(sci0, tmp_path, files, words):
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert sci0("list", ".").refuses(words)


def test_a_vga_view_is_named(sci0, game):
    (game / "view.007").write_bytes(b"\x80\x00\x04\x80" + bytes(60))
    (game / "a.scene").write_text("(DrawCel 7 0 0 0 0)")
    outcome = sci0("play", game / "a.scene", "--headless")
    assert (outcome.code, "view.007: this is a VGA view" in outcome.err) == (2, True)


def test_check_refuses_volumes_without_their_map(sci0, game):
    (game / "resource.map").unlink()
    (game / "window.001").unlink()
    assert sci0("check", game).refuses("resource.map is missing")


def test_check_refuses_a_folder_with_nothing_to_check(sci0, tmp_path):
    (tmp_path / "text.001").write_bytes(build_patch(b"Hello", "text"))
    assert sci0("check", ".").refuses("nothing to check")


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("font.004", build_patch(Game(DEMO).read("font", 0), "font")[:-3], "truncated font"),
        ("cursor.001", build_patch(bytes(9), "cursor"), "truncated cursor"),
        ("script.900", build_patch(b"\x02\x00\x40\x00\x48", "script"), "script"),
        ("sound.105", b"MThd\0\0\0\x06\0\x01", "standard MIDI file"),
    ],
    ids=["font", "cursor", "script", "midi"],
)
def test_check_reads_every_resource(sci0, tmp_path, name, data, words):
    save_picture(tmp_path, 1)
    (tmp_path / name).write_bytes(data)
    outcome = sci0("check", ".", "--report", "report")
    assert (outcome.code, f"{name}: error: malformed" in outcome.out, words in outcome.out) == (1, True, True)


def test_check_finds_a_script_whose_map_entry_points_at_another_resource(sci0, tmp_path):
    table, volume = build_volume({Key("pic", 1): RED, Key("script", 1): bytes(2)})
    (tmp_path / "resource.map").write_bytes(table)
    (tmp_path / "resource.001").write_bytes(volume)
    point_at_another(tmp_path)
    outcome = sci0("check", ".")
    assert (outcome.code, "script.001: error" in outcome.out, "another resource" in outcome.out) == (1, True, True)


def test_check_does_not_call_another_versions_scripts_malformed(sci0, tmp_path):
    save_picture(tmp_path, 1)
    (tmp_path / "script.000").write_bytes(build_patch(b"\x09\x00" + b"\x02\x00\x06\x00\x48\x00" + bytes(2), "script"))
    assert "malformed" not in sci0("check", ".").out


def test_a_game_keeps_what_it_read_when_the_editor_replaces_or_deletes_its_files(tmp_path):
    folder = write_volume(tmp_path / "game", [RED, GREEN])
    (folder / "pic.002").write_bytes(build_patch(BLUE, "pic"))
    game = Game(folder)
    write_volume(folder, [BLUE + bytes(9), RED])
    (folder / "pic.002").write_bytes(build_patch(RED, "pic"))
    assert game.read("pic", 1) == GREEN
    shutil.rmtree(folder)
    assert [game.read("pic", number) for number in range(3)] == [RED, GREEN, BLUE]
    assert game.map_size == 18


def test_each_file_is_opened_once_and_closed_at_once(tmp_path, monkeypatch):
    write_volume(tmp_path, [RED] * 50)
    (tmp_path / "pic.060").write_bytes(build_patch(BLUE, "pic"))
    opened = []
    real_open = Path.open

    def noting_open(path, *arguments):
        opened.append(real_open(path, *arguments))
        return opened[-1]

    monkeypatch.setattr(Path, "open", noting_open)
    game = Game(tmp_path)
    assert all(file.closed for file in opened)
    for resource in game.resources.values():
        assert resource.size() == len(resource.read())
    assert sorted(Path(file.name).name for file in opened) == ["pic.060", "resource.001", "resource.map"]


@pytest.mark.parametrize("step", ["volume deleted", "volume replaced", "map deleted", "map half written"])
def test_a_folder_caught_halfway_through_a_save_is_read_again(tmp_path, monkeypatch, step):
    folder = write_volume(tmp_path / "game", [RED, GREEN])
    saved = write_volume(tmp_path / "saved", [BLUE + bytes(9), RED])
    (folder / "resource.001").unlink()
    if step != "volume deleted":
        shutil.copy(saved / "resource.001", folder)
    if step == "map deleted":
        (folder / "resource.map").unlink()
    if step == "map half written":
        (folder / "resource.map").write_bytes((saved / "resource.map").read_bytes()[:6])
    monkeypatch.setattr(game_module, "changed_recently", lambda _: True)
    monkeypatch.setattr(game_module, "wait_for_writer", lambda: shutil.copytree(saved, folder, dirs_exist_ok=True))
    assert Game(folder).read("pic", 1) == RED


def test_a_volume_is_read_only_as_far_as_the_map_points(tmp_path, monkeypatch):
    write_volume(tmp_path, [RED])
    os.truncate(tmp_path / "resource.001", 2 << 20)
    monkeypatch.setattr(game_module, "MAX_GAME_BYTES", 1 << 20)
    assert Game(tmp_path).read("pic", 0) == RED


def test_a_game_over_the_limit_is_refused(tmp_path, monkeypatch):
    for number in range(3):
        (tmp_path / f"text.00{number}").write_bytes(build_patch(bytes(400), "text"))
    monkeypatch.setattr(game_module, "MAX_GAME_BYTES", 1000)
    with pytest.raises(Sci0Error, match="over the limit of 1,000 bytes"):
        Game(tmp_path)


def test_an_archive_is_to_be_unpacked(tmp_path):
    (tmp_path / "Quest.ZIP").write_bytes(b"PK")
    with pytest.raises(Sci0Error, match="unpack it"):
        Game(tmp_path / "Quest.ZIP")


def test_a_pickled_game_is_the_same_snapshot(tmp_path):
    folder = write_volume(tmp_path / "game", [RED, GREEN])
    game = Game(folder)
    shutil.rmtree(folder)
    assert pickle.loads(pickle.dumps(game)).read("pic", 1) == GREEN


def test_checksums_tell_resources_apart_wherever_they_lie(tmp_path):
    write_volume(tmp_path, [RED, GREEN])
    (tmp_path / "pic.002").write_bytes(build_patch(RED, "pic"))
    first, second, third = (Game(tmp_path).resource("pic", number).checksum() for number in range(3))
    assert first == third != second


def test_a_file_that_the_system_refuses_fails_only_when_it_is_needed_and_keeps_the_cause(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    save_picture(tmp_path, 1)
    monkeypatch.setattr(Path, "open", refuse)
    game = Game(tmp_path)
    with pytest.raises(Sci0Error, match="Permission denied") as caught:
        game.read("pic", 1)
    assert isinstance(caught.value.__cause__, PermissionError)
