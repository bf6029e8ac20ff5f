"""A command's arguments, output and errors arrive on Windows too, and even without a console."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from sci0.cli.console import split_command_line
from tests.processes import WINDOW_PYTHON, needs_windows
from tests.support import DEMO, ROOM
from tools.xvfb import until

# This program runs sci0w, and prints what its window would show.
WITHOUT_A_WINDOW = """
import os
from sci0.cli import no_console, room
from sci0.host import desktop
desktop.show_message = lambda text, is_error: print("error:" if is_error else "note:", text)
"""


def run_without_console(*arguments, prologue=""):
    program = f"{WITHOUT_A_WINDOW}{prologue}\nno_console.main()"
    environment = os.environ | {"PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    command = [sys.executable, "-c", program, *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert done.stderr == ""
    return done.returncode, done.stdout


def test_a_command_works_without_any_streams_as_under_pythonw(tmp_path):
    program = "import sys, sci0.cli; sys.stdin = sys.stdout = sys.stderr = None; sci0.cli.main()"
    done = subprocess.run([sys.executable, "-c", program, "dump", DEMO, "2", "-o", tmp_path], timeout=60)
    assert (done.returncode, (tmp_path / "pic.002.txt").exists()) == (0, True)


@needs_windows
@pytest.mark.parametrize(("chosen", "encoding"), [("", "utf-8"), ("cp866", "cp866")])
def test_redirected_output_holds_any_letter(tmp_path, chosen, encoding):
    environment = os.environ | {"PYTHONIOENCODING": chosen}
    command = [sys.executable, "-m", "sci0", "list", "Игра"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
    assert done.stderr.decode(encoding).startswith("sci0: Игра: ")


@needs_windows
def test_a_quoted_folder_may_end_in_a_backslash(game, tmp_path):
    game.rename(tmp_path / "My game")
    line = f'"{sys.executable}" -m sci0 dump ".\\My game\\" 2 -o "My texts\\"'
    assert subprocess.run(line, cwd=tmp_path).returncode == 0
    assert (tmp_path / "My texts" / "pic.002.txt").exists()


def test_a_backslash_escapes_nothing_when_a_line_is_read_again():
    line = r'"C:\My tools\sci0.exe"  room "My game\" --tests="a b\"	"" last'
    assert split_command_line(line) == [r"C:\My tools\sci0.exe", "room", "My game\\", "--tests=a b\\", "", "last"]


@pytest.mark.parametrize("label", ["nul .x", "CON", "com1 "])
def test_a_snapshot_that_is_named_like_a_device_is_written(sci0, label):
    Path("a.scene").write_text(f'{ROOM} (Snapshot "{label}")')
    assert sci0("play", "a.scene", "--game", DEMO, "--headless", "--snapshots", "out").code == 0
    assert [path.name[0] for path in Path("out").iterdir()] == ["%"] * 4


def test_the_launcher_shows_an_error_and_keeps_its_exit_code(tmp_path):
    code, shown = run_without_console("list", tmp_path)
    assert (code, shown.startswith("error: sci0: "), "no SCI0 game" in shown) == (2, True, True)


def test_the_launcher_shows_both_ends_of_a_long_traceback():
    fault = r"room.command.callback = lambda **_: exec('raise ValueError(\'line\\n\' * 99 + \'the end\')')"
    code, shown = run_without_console(DEMO, prologue=fault)
    lines = shown.splitlines()
    assert (code, lines[0].startswith("error: Traceback"), lines[-1], len(lines) < 40) == (1, True, "the end", True)


def test_the_launcher_enters_a_plugins_folder_and_shows_no_warning_if_all_goes_well():
    check = "lambda path, **_: print(os.path.samefile('.', path)) or print('a warning', file=os.sys.stderr)"
    assert run_without_console(DEMO, prologue=f"room.command.callback = {check}") == (0, "note: True\n")


def test_the_launchers_error_waits_in_a_real_window(screen, tmp_path):
    def press_return():
        for y, x in np.argwhere(screen.pixels[..., 0])[:1]:  # X cannot find this window by its name or its process.
            window = screen.xdotool("mousemove", x, y, "getmouselocation").rpartition("window:")[2]
            screen.xdotool("windowfocus", window, "key", "Return")
        return child.poll()

    command = [*WINDOW_PYTHON, "-m", "sci0.cli.no_console", "list", tmp_path]
    with subprocess.Popen(command, env=screen.environment) as child:
        try:
            until(screen.pixels.any, pause=0.1)
            assert child.poll() is None
            assert until(press_return, pause=0.2) == 2
        finally:
            child.kill()
