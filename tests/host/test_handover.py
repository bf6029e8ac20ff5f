"""SCI Companion's buttons open the tester, or hand over to the one that is open."""

import ctypes
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from sci0 import Game
from sci0.host import handover, window
from sci0.host.handover import Inbox, RoomRequest, _meeting_folder, hand_over
from tests.host.windows import unseen
from tests.processes import WINDOW_PYTHON, needs_windows, user_folders_in, wait_until
from tests.support import not_found
from tools.xvfb import until

REQUEST = RoomRequest(2, ["gScore=5"], "sierra")
# Another process begins with this, and meets the test in the folder that is its first argument.
PROLOGUE = """
import pathlib, sys
from sci0.host import handover
handover._meeting_folder = lambda: pathlib.Path(sys.argv[1])
"""


@pytest.fixture
def inbox(game):
    with closing(Inbox()) as made:
        made.open(game)
        yield made


@pytest.fixture
def tester_does(monkeypatch):
    """This fixture replaces the window with a function of the app, and of a way to let a request be answered."""

    def use(play):
        def run(app):
            def press(request):
                with ThreadPoolExecutor() as thread:
                    taken = thread.submit(hand_over, app._tester.room.game.path, request)
                    wait_until(app.answer_request)
                    assert taken.result()

            with unseen(app, monkeypatch) as advance:
                advance()
                play(app._tester, press)

        monkeypatch.setattr(window, "run", run)

    return use


def test_a_request_reaches_the_tester_of_its_own_game_once(game, inbox, tmp_path):
    assert not hand_over(tmp_path, REQUEST)
    with ThreadPoolExecutor() as thread:
        taken = thread.submit(hand_over, game / ".." / game.name, REQUEST)
        assert wait_until(inbox.take) == REQUEST
        assert taken.result()
    assert inbox.take() is None
    inbox.close()
    assert not hand_over(game, REQUEST)
    assert list(handover._meeting_folder().iterdir()) == []


def test_a_hung_tester_is_passed_over_and_does_not_act_later(game, inbox, monkeypatch):
    monkeypatch.setattr(handover, "_PATIENCE_SECONDS", 0.05)
    assert inbox.take() is None
    assert not hand_over(game, REQUEST)
    assert inbox.take() is None
    with closing(Inbox()) as successor, ThreadPoolExecutor() as thread:
        successor.open(game)
        taken = thread.submit(hand_over, game, REQUEST)
        with pytest.raises(TimeoutError):  # A tester that is still starting is waited for.
            taken.result(0.2)
        assert wait_until(successor.take) == REQUEST


def test_a_tester_that_was_killed_is_not_waited_for(game):
    folder = handover._meeting_folder()
    program = PROLOGUE + "inbox = handover.Inbox(); inbox.open(pathlib.Path(sys.argv[2])); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program, folder, game], **pipes) as tester:
        tester.stdout.readline()
        assert [handover._is_open(file) for file in folder.iterdir()] == [True]
        tester.kill()
    wait_until(lambda: not any(map(handover._is_open, folder.iterdir())))
    assert not hand_over(game, REQUEST)
    assert list(folder.iterdir()) == []


def test_the_second_process_imports_nothing_slow(game, inbox):
    program = (
        PROLOGUE
        + "from sci0.cli import run; print(run(sys.argv[2:]), {'numpy', 'pygame', 'construct'} & set(sys.modules))"
    )
    (game / "sdebug.txt").write_bytes(b"2\0")
    command = [sys.executable, "-c", program, handover._meeting_folder(), game, "--set", "gScore=5"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as second:
        assert wait_until(inbox.take) == REQUEST
        assert second.stdout.read() == "0 set()\n"


def test_the_tester_opens_at_the_room_in_the_debug_file_and_follows_later_requests(sci0, game, tester_does):
    def play(tester, press):
        room = tester.running_room
        assert (room.number, room.running.has_control) == (1, True)
        assert room.running.machine.disk.read("sdebug.txt") is None
        room.paused = True
        press(REQUEST)
        assert (room.number, room.paused, room.running.globals[room.running.globals.number("gScore")]) == (2, False, 5)
        press(RoomRequest(2, ["gNothing=1"], "sierra"))
        assert tester.message_is_error and "gNothing" in tester.message
        press(RoomRequest(0, [], "sierra"))
        assert room.timeline.start.room is None and "Script 0 is not a compiled room" in tester.message
        press(RoomRequest(None, [], "sierra"))
        assert not room.running.past_opening and tester.message == ""

    (game / "sdebug.txt").write_bytes(b"1\0")
    tester_does(play)
    assert sci0(game).code == 0


def test_the_games_start_is_its_title_and_later_rooms_use_the_start_scene(sci0, game, tester_does):
    def play(tester, press):
        room = tester.running_room
        assert room.timeline.start.scene_to_play is None and not room.running.past_opening
        tester.enter(2)
        assert (room.number, room.timeline.start.scene_to_play) == (2, game / "opening.scene")

    (game / "opening.scene").write_text("(StartGame) (EnterRoom 1)")
    (game / "sci0.toml").write_text('[room]\nstart = "opening.scene"')
    tester_does(play)
    assert sci0("room", game).code == 0


def test_a_folder_of_art_opens_its_first_picture_and_takes_no_requests(sci0, game, tmp_path, tester_does):
    def play(tester, press):
        assert tester.room.title == "pic.002"
        assert not hand_over(art, REQUEST)

    art = tmp_path / "art"
    art.mkdir()
    (art / "pic.002").write_bytes(b"\x81\0" + Game(game).read("pic", 2))
    tester_does(play)
    assert sci0("art").code == 0


def test_a_mistyped_command_is_not_taken_for_a_game(sci0, tmp_path):
    (tmp_path / "tests").mkdir()
    assert sci0("tests", "a.scene").refuses("did you mean test?")
    assert sci0("chekc").refuses("did you mean check?")
    assert sci0("mygame").refuses("no command or game folder named 'mygame'")
    assert sci0("games/mygame").refuses(not_found("games/mygame"))


@needs_windows
def test_debug_room_reaches_the_tester_by_the_system_calls_that_companion_makes(sci0, game, monkeypatch):
    def read_key(key):
        value = ctypes.create_string_buffer(500)
        ini = str(game / "game.ini").encode("mbcs")
        ctypes.windll.kernel32.GetPrivateProfileStringA(b"Game", key, b"", value, len(value), ini)
        return value.value.decode("mbcs")

    monkeypatch.setattr(handover, "_meeting_folder", _meeting_folder)  # The launcher will look in the real one.
    game = game.rename(game.with_name("My game"))
    (game / "game.ini").write_bytes(b"; Caf\xe9\r\n[GAME]\r\nexeprofile = DOSBox\r\n")
    assert sci0("companion", game).code == 0
    assert read_key(b"ExeProfile") == "Other"
    (game / "sdebug.txt").write_bytes(b"2\0")
    with closing(Inbox()) as inbox:
        inbox.open(game)
        os.startfile(read_key(b"Executable"), "open", read_key(b"ExeCmdLineParameters"), game)
        assert wait_until(inbox.take) == RoomRequest(2, [], "sierra")


def test_the_real_window_goes_to_the_room(launch, screen, game, tmp_path):
    with launch("room", game, 1) as tester:
        (game / "sdebug.txt").write_bytes(b"2\0")
        environment = screen.environment | user_folders_in(tmp_path)
        subprocess.run([*WINDOW_PYTHON, "-m", "sci0", "room", "."], cwd=game, env=environment, check=True, timeout=60)
        until(lambda: "room 2" in tester.title())
