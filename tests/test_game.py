"""Game folders, tidy and not."""

import pytest

from sci0 import Game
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
