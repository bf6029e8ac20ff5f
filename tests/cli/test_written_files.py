"""These tests check that no command loses anybody's work."""

import io
import os
import signal
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from sci0 import Game
from sci0.cli.selection import number_in
from sci0.files import file_name, replacing
from sci0.formats.images import Frame, to_image
from sci0.formats.movies import open_movie
from sci0.formats.output import Output
from sci0.graphics.planes import EGA
from tests.support import DEMO, ROOM, patch_file, save_picture

PLAY = ["play", "title.scene", "--game", "mygame", "--headless"]
WRITERS = {
    "results.xml": ["test", "title.scene", "--game", "mygame", "--update", "--junit", "results.xml"],
    "title/card.png": ["test", "title.scene", "--game", "mygame", "--update"],
    "title/expected.json": ["test", "title.scene", "--game", "mygame", "--update"],
    "docs/index.html": ["check", "mygame", "3", "--report", "docs"],
    "art.png": [*PLAY, "--record", "art.png"],
    "art.gif": [*PLAY, "--record", "art.gif"],
    "shots/card.screen.png": [*PLAY, "--snapshots", "shots"],
    "out/003.visual.png": ["render", "mygame", "3", "--out", "out"],
    "sheet.png": ["palettes", "mygame", "3", "--out", "sheet.png"],
    "sci0-diff/003.diff.png": ["diff", "mygame/pic.002", "mygame/pic.003"],
    "film.gif": ["run", "mygame", "--headless", "--seconds", "1", "--record", "film.gif"],
    "tune.wav": ["run", "mygame", "--headless", "--seconds", "1", "--audio", "tune.wav"],
    "tune.vgm": [*PLAY, "--audio", "tune.vgm"],
    "out/sound.003.wav": ["render", "mygame", "3", "--kind", "sound", "--out", "out"],
    "out/view.000.png": ["render", "mygame", "0", "--kind", "view", "--out", "out"],
    "art/script.000.txt": ["dump", "mygame", "0", "--kind", "script", "--out", "art"],
    "art/pic.003.txt": ["dump", "mygame", "3", "--out", "art"],
    "built/pic.007": ["build", "pic.007.txt", "--out", "built"],
}


@pytest.fixture
def project(sci0, game):
    for key in (("pic", 1), ("pic", 2), ("pic", 3), ("view", 0)):
        patch_file(*key, game)
    Path("title.scene").write_text(ROOM + '(Snapshot "card")')
    Path("pic.007.txt").write_text("sci0 picture 1\ncolour 4\n")


def artwork(**options):
    file = io.BytesIO()
    to_image(Frame(np.zeros((190, 320), np.uint8), EGA)).save(file, "PNG", **options)
    return file.getvalue()


@pytest.mark.parametrize("name", WRITERS)
def test_others_files_are_replaced_only_by_force_and_our_own_freely(sci0, project, name):
    path = Path(name)
    command = WRITERS[name]
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(artwork())
    outcome = sci0(*command)
    assert (outcome.code, f"{path} exists" in outcome.err, "--force" in outcome.err) == (2, True, True)
    assert (path.read_bytes(), list(path.parent.glob("*.new-*"))) == (artwork(), [])
    assert sci0(*command, "--force").err == ""
    assert path.read_bytes() != artwork()
    Path("pic.007.txt").write_text("sci0 picture 1\ncolour 5\n")
    save_picture(Path("mygame"), 3, "colour 1", "fill 0,0")
    assert sci0(*command).err == ""


def test_output_that_was_edited_is_the_users(sci0, project):
    for name in ("out/003.visual.png", "art/pic.003.txt"):
        sci0(*WRITERS[name])
    with Image.open("out/003.visual.png") as image:
        image.rotate(180).save("out/003.visual.png")
    with Path("art/pic.003.txt").open("a") as source:
        source.write("; mine\n")
    assert all(sci0(*WRITERS[name]).refuses("--force") for name in ("out/003.visual.png", "art/pic.003.txt"))


@pytest.mark.parametrize(
    "command",
    [
        ["build", "pic.007.txt", "--out", "pic.007.txt"],
        ["build", "pic.007.txt", "--out", "link.png"],
        ["dump", "mygame", "3", "--out", "mygame/pic.001"],
        ["dump", "pic.007.txt", "--out", "./pic.007.txt"],
        ["dump", "mygame", "0", "--kind", "script", "--out", "mygame/src/Main.sco"],
        ["test", "title.scene", "--game", "mygame", "--junit", "mygame/view.000"],
        ["test", "title.scene", "--game", "mygame", "--junit", "title/expected.json"],
    ],
)
def test_not_even_force_replaces_an_input(sci0, project, command):
    sci0(*WRITERS["title/card.png"])
    os.link("pic.007.txt", "link.png")
    before = Path(command[-1]).read_bytes()
    assert sci0(*command, "--force").refuses("is an input")
    assert Path(command[-1]).read_bytes() == before


def test_junit_without_its_file_name_spares_the_first_scene(sci0):
    for name in ("a.scene", "b.scene"):
        Path(name).write_text("(Assert TRUE)")
    assert sci0("test", "--force", "--junit", "a.scene", "b.scene").refuses("a.scene is a scene")
    assert Path("a.scene").read_text() == "(Assert TRUE)"


@pytest.mark.parametrize(
    ("name", "number"),
    [
        *(("pic.001.v2.txt", 1), ("pic.001-2026-10-05.txt", 1), ("2026 PIC.020.txt", 20), ("window.3 (2).txt", 3)),
        *(("room12.txt", 12), ("room12.v2.txt", None), ("epic.3.v2.txt", None), ("pic.12345.txt", None)),
    ],
)
def test_the_number_is_the_one_after_the_kind(name, number):
    assert number_in(Path(name)) == number


def test_build_says_what_it_wrote_and_takes_a_final_slash_for_a_folder(sci0):
    Path("pic.001.v2.txt").write_text("sci0 picture 1\n")
    assert f"wrote {Path('build.v2/pic.001')} (3 bytes)" in sci0("build", "pic.001.v2.txt", "--out", "build.v2/").out
    assert Game("build.v2").read("pic", 1) == b"\xff"


def test_build_replaces_a_patch_file_in_any_letter_case(sci0, project):
    Path("mygame/Pic.007").write_bytes(b"mine")
    assert sci0("build", "pic.007.txt", "--out", "mygame").refuses("Pic.007", "--force")


def test_build_refuses_a_picture_that_could_not_be_drawn(sci0):
    Path("pic.001.txt").write_text("sci0 picture 1\n" + ("fill" + " 1,1" * 1000 + "\n") * 90)
    assert sci0("build", "pic.001.txt").refuses("pic.001.txt", "over the limit")
    assert not Path("pic.001").exists()


def test_a_file_is_written_whole_or_not_at_all(tmp_path):
    (tmp_path / "kept").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "kept") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept": "old"}


def test_a_film_that_cannot_take_its_name_is_kept_under_another(sci0, project, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", refuse)
    outcome = sci0(*WRITERS["art.gif"])
    [kept] = Path().glob("art.*.gif")
    assert outcome.refuses("Access is denied", f"kept as {kept}")
    with Image.open(kept) as film:
        assert film.size == (960, 600)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(("name", "film"), [("SIGTERM", "f.gif"), ("SIGHUP", "f.png")])
def test_a_signal_finishes_the_film_and_the_sound(tmp_path, name, film):
    (tmp_path / "a.scene").write_text(ROOM + "(Wait 9) (DrawCel 0 0 0 9 9) (Wait 9) (Log 1) (repeat (Wait 1))")
    command = [sys.executable, "-m", "sci0", "play", "a.scene", "--game", DEMO, "--headless", "--no-limit"]
    with subprocess.Popen(
        [*command, "--record", film, "--audio", "a.wav"],
        cwd=tmp_path,
        env=os.environ | {"XDG_CACHE_HOME": str(tmp_path.parent / "cache")},
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # the tests may run under nohup
    ) as child:
        child.stdout.readline()
        child.send_signal(signal.Signals[name])
    assert child.returncode == 128 + signal.Signals[name]
    assert {path.name for path in tmp_path.iterdir()} == {"a.scene", "a.wav", film}
    with wave.open(str(tmp_path / "a.wav")) as wav:
        assert 44 + 2 * wav.getnframes() == (tmp_path / "a.wav").stat().st_size > 44
    with Image.open(tmp_path / film) as image:
        assert image.n_frames == 2


@pytest.mark.parametrize("name", ["f.gif", "f.png"])
def test_a_frame_that_a_signal_cut_short_is_left_out(tmp_path, name):
    with open_movie(tmp_path / name, Output()) as movie:
        for colour in range(3):
            movie.add(Frame(np.full((4, 4), colour, np.uint8), EGA), 10 * colour)
        movie.file.write(b"half a frame")
        movie.finish(30)
    with Image.open(tmp_path / name) as film:
        colours = [frame.convert("RGB").getpixel((0, 0)) for frame in ImageSequence.Iterator(film)]
    assert np.array_equal(colours, EGA[:3])


def test_a_label_is_a_file_name_in_any_locale_and_at_any_length(monkeypatch):
    names = {file_name("日" * 79 + last) for last in "ab"}
    assert (len(names), max(len(name.encode()) for name in names) <= 200, file_name("café")) == (2, True, "café")
    monkeypatch.setattr(sys, "getfilesystemencoding", lambda: "ascii")
    assert file_name("café") == "caf%C3%A9"


def test_a_labels_limit_counts_characters(sci0):
    for count, code in ((80, 0), (81, 2)):
        Path("a.scene").write_text(f'(Snapshot "{"日" * count}")', "utf-8")
        assert sci0("play", "a.scene", "--headless", "--snapshots", "out").code == code


def test_a_file_that_exists_needs_no_suffix(sci0, project):
    Path("scratch").touch()
    assert sci0("dump", "mygame", "3", "--out", "scratch").code == 0
    assert Path("scratch").read_text().startswith("sci0 picture 1")
