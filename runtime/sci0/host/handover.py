"""This module lets a second `sci0 room` hand its request over to the tester that is already open on the game.

The two processes meet in a folder of the user's own cache. So no firewall asks about them, and no other user can take
part. Each open tester keeps a file there locked. The system lifts a lock when its process ends, however that happens,
so a tester that crashed is never waited for.

A request is a file beside the tester's, which the tester looks for whenever its window wakes. If the tester is hung,
the second process takes the request back, and opens a window of its own. Each of them claims the request by removing
its name, so only one of them can act on it.

The second process should end within a moment, so this module imports nothing slow.
"""

import hashlib
import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sci0.errors import Sci0Error
from sci0.files import file_stamp, write_bytes

_PATIENCE_SECONDS = 3  # A tester that takes no request for so long counts as hung.
_PATIENCE_AT_START_SECONDS = 60  # A tester that has no window yet may be compiling, on a slow computer.
_POLL_SECONDS = 0.005
_TESTER_SUFFIX = ".tester"
_REQUEST_SUFFIX = ".request"
_ANY_PROCESS = -1  # Windows calls this ASFW_ANY.
_READY = b"ready"  # A tester writes this in its file once it looks for requests.


class RoomRequest(NamedTuple):
    """A request says how the game is to be started. It has the text of the command line's options."""

    room: int | None  # None stands for the game's own start.
    settings: list[str]
    rules: str


def hand_over(game: Path, request: RoomRequest) -> bool:
    """This function gives a request to the newest tester that is open on a game, and returns whether one took it."""
    with suppress(OSError, Sci0Error):  # Without a cache folder, each request gets a window of its own.
        files = sorted(_meeting_folder().glob(f"{_name_for(game)}-*{_TESTER_SUFFIX}"), reverse=True)
        if tester := next(filter(_is_open, files), None):
            _let_others_come_to_front()
            return _deliver(request, tester)
    return False


def _deliver(request: RoomRequest, tester: Path) -> bool:
    path = tester.with_suffix(_REQUEST_SUFFIX)
    write_bytes(path, json.dumps(request._asdict()).encode())
    began = last_seen_starting = time.monotonic()
    while path.exists() and _is_open(tester):
        now = time.monotonic()
        if (stamp := file_stamp(tester)) and not stamp.size:
            last_seen_starting = now
        if now > min(last_seen_starting + _PATIENCE_SECONDS, began + _PATIENCE_AT_START_SECONDS):
            break
        time.sleep(_POLL_SECONDS)
    try:
        path.unlink()
    except FileNotFoundError:
        return True
    return False


def _let_others_come_to_front() -> None:
    """Windows lets only a program that the user has just started come to the front, unless it passes that right on."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)


class Inbox:
    """An inbox is where one tester finds its requests. Others can find the tester while its inbox is open."""

    def __init__(self) -> None:
        self._tester_file: BinaryIO | None = None
        self._request_path = Path()

    def open(self, game: Path) -> None:
        """This method opens the inbox, if it is not open yet. Without a cache folder, it stays closed."""
        if self._tester_file:
            return
        with suppress(OSError):
            folder = _meeting_folder()
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path = folder / f"{_name_for(game)}-{time.time_ns()}-{os.getpid()}{_TESTER_SUFFIX}"
            self._request_path = path.with_suffix(_REQUEST_SUFFIX)
            self._tester_file = path.open("xb", buffering=0)
            _lock(self._tester_file)

    def close(self) -> None:
        if file := self._tester_file:
            self._tester_file = None
            file.close()
            with suppress(OSError):  # The next request removes a file that is left.
                Path(file.name).unlink()

    def take(self) -> RoomRequest | None:
        """This method returns the request that is waiting, if there is one."""
        if self._tester_file is None:
            return None
        with suppress(OSError, ValueError, TypeError):  # The request was taken back, or is from another release.
            if not self._tester_file.tell():
                self._tester_file.write(_READY)
            if self._request_path.exists():
                taken = self._request_path.replace(self._request_path.with_suffix(".taken"))
                data = taken.read_bytes()
                taken.unlink()
                return RoomRequest(**json.loads(data))
        return None


def _is_open(tester: Path) -> bool:
    """This function says whether the tester that made a file is still running. If it is not, the file is removed."""
    try:
        with tester.open("rb") as file:
            _lock(file)
        tester.unlink()
    except (BlockingIOError, PermissionError):
        return True
    except OSError:
        pass
    return False


def _lock(file: BinaryIO) -> None:
    """This function locks a file, or raises BlockingIOError. Windows needs no lock: it never removes an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _name_for(game: Path) -> str:
    """This function names a game's folder, however its path is spelled, on the desktop that this process shows on."""
    desktop = [os.environ.get(name, "") for name in ("DISPLAY", "WAYLAND_DISPLAY")]
    return hashlib.sha256(ascii([os.path.normcase(game.resolve()), *desktop]).encode()).hexdigest()[:16]


def _meeting_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("sci0") / "testers"
