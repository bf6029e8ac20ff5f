"""These tests cover what the commands print, write and refuse."""

import gc
import os
import signal
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

from sci0 import Engine, Game, draw_pic
from sci0.cli import sci0 as group
from sci0.graphics.planes import EGA
from tests.processes import needs_signals
from tests.support import DEMO, PROBE, ROOM, ROOT, not_found, patch_file, read_png, save_picture

COMMAND = [sys.executable, "-m", "sci0"]
SCENE = ROOM + '(Log 1 -2) (Snapshot "x")'


def scene(text=SCENE, name="a.scene"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def test_play_prints_logs_and_writes_indexed_snapshots(sci0):
    outcome = sci0("play", scene(), "--game", PROBE, "--headless", "--snapshots", "out")
    assert (outcome.code, outcome.out, outcome.err) == (0, "1 -2\n", "")
    assert sorted(path.name for path in Path("out").iterdir()) == [
        f"x.{name}.png" for name in ("control", "priority", "screen", "visual")
    ]
    assert np.array_equal(read_png("out/x.screen.png")[10:], draw_pic(Game(PROBE).read("pic", 1)).visual)


@pytest.mark.parametrize("text", [b"\xef\xbb\xbf; a\r\n\r\n(LOG 1)\r\n", b"; a\r(log 1)"])
def test_scenes_as_people_save_them(sci0, text):
    assert sci0("play", scene(text), "--headless").out == "1\n"


def test_a_failed_assert_exits_1_and_a_bad_scene_2(sci0):
    assert [sci0("play", scene(text), "--headless").code for text in ("(Assert 0)", "(Asert 0)")] == [1, 2]


@pytest.mark.parametrize("label", ["../up", "/abs", "a\\\\b", "..", "con", "x:y", "a\\nb"])
def test_labels_cannot_leave_the_output_folder(sci0, tmp_path, label):
    assert sci0("play", scene(f'(Snapshot "{label}")'), "--headless", "--snapshots", "deep/out").code == 0
    assert [path.parent for path in tmp_path.rglob("*.png")] == [tmp_path / "deep" / "out"] * 4


def test_test_updates_passes_fails_and_marks_the_difference(sci0, game):
    arguments = ("test", scene(), "--game", game)
    assert "--update writes it" in sci0(*arguments).out
    assert (sci0(*arguments, "--update").code, sci0(*arguments).code) == (0, 0)
    scene(SCENE.replace("(Log 1 -2)", "(Graph grFILL_BOX 0 0 5 5 CONTROL 0 0 9) (Log 1 3)"))
    outcome = sci0(*arguments, "--junit", "results.xml")
    assert outcome.code == 1
    assert "snapshot 'x' differs on control" in outcome.out
    assert "Log line 1 is [1, 3], and should be [1, -2]" in outcome.out
    assert (read_png("sci0-failures/a.x.diff.png", "RGB") == (255, 0, 255)).all(axis=2).sum() == 25
    assert "differs on control" in ElementTree.parse("results.xml").find(".//failure").get("message")


def test_test_goes_on_after_a_broken_scene_and_never_updates_from_a_failed_one(sci0):
    scene("(Oops)", "a.scene"), scene("(Assert TRUE)", "b.scene"), scene('(Log 1) (Assert FALSE "no")', "c.scene")
    outcome = sci0("test", ".", "--update")
    assert (outcome.code, outcome.out.splitlines()[-1], Path("c").exists()) == (2, "1 passed, 2 failed", False)


def test_a_damaged_expected_json_is_named(sci0):
    Path("a").mkdir()
    Path("a/expected.json").write_text('{"snapshots": ')
    assert sci0("test", scene("(Log 1)")).refuses("expected.json:1:15")


def test_render(sci0):
    assert sci0("render", DEMO, 1, "--out", "out", "--plane", "all", "--palette", 1, "--scale", 2).code == 0
    drawn = draw_pic(Game(DEMO).read("pic", 1), palette=1)
    assert all(np.array_equal(read_png(f"out/001.{name}.png")[::2, ::2], plane) for name, plane in vars(drawn).items())
    patch_file("pic", 3, ".")
    assert sci0("render", "pic.003", "--out", "out").code == 0
    assert read_png("out/003.visual.png").shape == (190, 320)
    assert sci0("render", DEMO, 77, 2, "--out", "out").refuses("no pic.077")
    assert Path("out/002.visual.png").exists()


def test_list(sci0, game):
    (game / "game.ini").write_text("[Pic]\nn002=Cottage\n")
    rows = [line.split() for line in sci0("list", game).out.splitlines()]
    assert ["pic.002", "Cottage", str(len(Game(game).read("pic", 2))), "resource.001"] in rows


def test_dump_and_build_round_trip_and_overwrite_only_when_asked(sci0):
    assert (sci0("dump", DEMO, "--out", "art").code, sci0("build", "art", "--out", "built").code) == (0, 0)
    assert {path.name: path.read_bytes() for path in Path("built").iterdir()} == {
        f"{kind}.{number:03}": patch_file(kind, number)
        for kind, number in (("pic", 1), ("pic", 2), ("pic", 3), ("window", 1))
    }
    Path("built/pic.002").write_bytes(b"mine")
    assert sci0("build", "art/pic.002.txt", "--out", "built").refuses("--force")
    Path("art/pic.001.txt").write_text("mine")
    assert sci0("dump", DEMO, 1, "--out", "art").refuses("--force")
    assert Path("built/pic.002").read_bytes() == b"mine"
    assert sci0("build", "art/pic.002.txt", "--out", "built", "--force").code == 0
    assert sci0("dump", "built/pic.002").out == Path("art/pic.002.txt").read_text()


@pytest.mark.parametrize("save", ["saves/gullpoin.001", "dos-saves/GULLPOIN.000"])
def test_dump_lists_a_saved_game(sci0, save):
    stored = ROOT / "tests" / "stored" / "gull-point-0.2.1"
    listing = sci0("dump", stored / save, "--game", stored / "game").out
    assert "gScore" in listing
    assert sci0("dump", stored / save, "--game", stored / "game", "--out", "out").code == 0
    assert Path("out", f"{Path(save).name}.txt").read_text("utf-8") == listing
    assert sci0("dump", stored / save).refuses("is a saved game", "--game")
    assert sci0("dump", stored / "game", 1, "--game", stored / "game").refuses("--game goes with a saved game")


def test_diff(sci0, tmp_path):
    for name, line in (("old", "line 0,0 9,0"), ("new", "line 0,0 4,0")):
        (tmp_path / name).mkdir()
        save_picture(tmp_path / name, 1, "colour 0", line, "priority 2")
    save_picture(tmp_path / "new", 2)
    outcome = sci0("diff", "old", "new")
    assert outcome.code == 1
    assert outcome.out.splitlines()[1:] == [
        "-    1 line 0,0 9,0",
        "+    1 line 0,0 4,0",
        "pic.002: added",
        "2 of 2 pictures differ",
    ]
    assert "5 visual, 0 priority, 0 control" in outcome.out
    assert (read_png("sci0-diff/001.diff.png", "RGB") == (255, 0, 255)).all(axis=2).sum() == 5
    assert sci0("diff", "new/pic.001", "new").code == 0


@pytest.mark.parametrize("name", ["film.gif", "film.png"])
def test_recordings_have_true_timing_and_colours(sci0, name):
    text = ROOM + '(Snapshot "a") (Wait 30) (DrawCel 0 0 0 9 9) (Wait 6000) (TimeOfDay night) (Snapshot "b") (Wait 90)'
    assert sci0("play", scene(text), "--game", DEMO, "--headless", "--record", name, "--snapshots", ".").code == 0
    with Image.open(name) as film:
        frames = [(np.array(frame.convert("RGB")), frame.info["duration"]) for frame in ImageSequence.Iterator(film)]
    assert [round(duration) for _, duration in frames] == [500, 100_000, 1500]
    first, _, last = (frame[::3, ::3] for frame, _ in frames)  # A film is three times the size of the screen.
    assert np.array_equal(first, EGA[read_png("a.screen.png")])
    assert np.array_equal(last, read_png("b.screen.png", "RGB"))


def test_a_gif_keeps_time_through_frames_too_short_for_it(sci0):
    sci0(
        "play",
        scene("(DrawPic 1 dpOPEN_CHECKBOARD) (Animate) (Wait 28)"),
        "--game",
        DEMO,
        "--headless",
        "--record",
        "f.gif",
    )
    with Image.open("f.gif") as film:
        delays = [frame.info["duration"] for frame in ImageSequence.Iterator(film)]
    assert (sum(delays), min(delays)) == (1000, 20)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["play", "absent.scene"], not_found("absent.scene")),
        (["render", "absent", "--out", "x"], not_found("absent")),
        (["render", DEMO], "--out"),
        (["render", DEMO, "--out", "x", "--rules", "documented", "--palette", "4"], "0 to 3"),
        (["room", DEMO, "1", "--at", "400,1"], "X,Y"),
        (["room", "absent", "1"], not_found("absent")),
        (["demo", "--headless", "--record", "a.mp4"], ".gif"),
        (["demo", "--headless", "--audio", "a.mp3"], ".wav"),
        (["dump", DEMO], "4 resources"),
    ],
)
def test_a_mistake_gets_one_line(sci0, arguments, words):
    assert sci0(*arguments).refuses(words)


@pytest.mark.parametrize(
    "command",
    [
        *(
            "run GAME",
            "list GAME",
            "check GAME",
            "explore GAME --out out",
            "room GAME 1",
            "palettes GAME 1 --out a.png",
        ),
        *("render GAME --out out", "dump GAME", "diff GAME GAME", "palettes GAME 1"),
        *("play a.scene --game GAME", "test a.scene --game GAME", "room a.scene --game GAME"),
    ],
)
def test_every_command_says_to_unpack_a_zip(sci0, command):
    scene()
    zipfile.ZipFile("game.zip", "w").close()
    assert sci0(*command.replace("GAME", "game.zip").split()).refuses("game.zip", "unpack it")


@pytest.mark.parametrize("name", group.commands)
def test_each_help_has_an_example(sci0, name):
    assert f"  sci0 {name}" in sci0(name, "--help").out.partition("Example")[2]


def test_version_and_completion(sci0):
    assert sci0("--version").out.startswith("sci0, version ")
    asking = {"_SCI0_COMPLETE": "bash_complete", "COMP_WORDS": "sci0 demo ni", "COMP_CWORD": "2"}
    assert (
        subprocess.run(COMMAND, env=os.environ | asking, capture_output=True, text=True).stdout == "plain,nightfall\n"
    )


@pytest.mark.parametrize(
    "arguments",
    [["--help"], ["list", DEMO], ["dump", DEMO, "2"], ["build", DEMO.parent / "source" / "pic.002.txt", "-o", "."]],
)
def test_light_commands_import_neither_numba_nor_pygame(arguments, tmp_path):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "click" in imported, imported & {"numba", "pygame"}) == (0, True, set())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_names_headless():
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    }
    done = subprocess.run([*COMMAND, "demo"], env=bare, capture_output=True, text=True, timeout=60)
    assert (done.returncode, len(done.stderr.splitlines()), "--headless" in done.stderr) == (2, 1, True)


@pytest.mark.parametrize(
    "interrupt",
    [
        pytest.param(lambda child: child.send_signal(signal.SIGINT), id="Ctrl-C", marks=needs_signals),
        pytest.param(lambda child: child.stdout.close(), id="closed pipe"),
    ],
)
def test_ctrl_c_and_a_closed_pipe_are_quiet(tmp_path, interrupt):
    (tmp_path / "a.scene").write_text("(repeat (Log 1) (Wait 1))")
    command = [*COMMAND, "play", tmp_path / "a.scene", "--headless", "--no-limit"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        interrupt(child)
        errors = child.stderr.read() if child.stdout.closed else child.communicate(timeout=30)[1]
    assert (errors.strip(), child.returncode != 0) == (b"", True)


def test_diff_lists_just_the_edits_among_many_like_commands(sci0, tmp_path):
    lines = [f"colour {number % 7}" for number in range(20_000)]
    save_picture(tmp_path, 1, *lines)
    lines[::10] = ["priority 1"] * 2000
    save_picture(tmp_path, 2, *lines)
    listed = sci0("diff", "pic.001", "pic.002").out.splitlines()[1:-1]
    assert (len(listed), listed[2:4]) == (4000, ["-   10 colour 3", "+   10 priority 1"])


def test_drawing_a_picture_leaves_no_copy_of_it_for_the_collector():
    Engine("(DrawPic 1 100)", Game(DEMO)).run()
    engine = Engine("(DrawPic 1 100)" * 200, Game(DEMO))
    gc.disable()
    tracemalloc.start()
    try:
        engine.run()
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held / 200 < len(Game(DEMO).read("pic", 1)) / 4
