"""This module notices when the author saves a game or a scene.

A background thread listens for the operating system's notifications, which are quick but can be lost. So the thread
also compares the sizes and dates of the files four times a second, which is sure.

The watcher never opens a file of the game. SCI Companion saves by deleting `resource.001` and putting a new file in its
place, and on Windows that fails while any program has the file open. Listing a folder gives all that we need.
"""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.formats.game import GAME_FILE
from sci0.scene.language.includes import included_files

_POLL_SECONDS = 0.25
_LONGEST_RETRY_SECONDS = 2.0  # The wait before another try doubles up to this.
_QUIET_MILLISECONDS = 10  # A save is taken to be over when no file has changed for so long,
_LONGEST_SAVE_MILLISECONDS = 30  # or so long after it began.


class SaveEvent(threading.Event):
    """This event is set when the watched files should be read again: after a save, or to retry a failed read."""

    def __init__(self) -> None:
        super().__init__()
        self._retry_at: float | None = None
        self._retry_seconds = _POLL_SECONDS
        self._last_report = ""  # This was printed since the last save.

    def take(self) -> bool:
        """This method returns whether the event is set, and clears it."""
        if not self.is_set():
            return False
        self.clear()
        return True

    def report(self, error: Sci0Error) -> None:
        """This method prints an error from reading the files, and retries. A retry that fails alike prints nothing."""
        if error.report() != self._last_report:
            self._last_report = error.report()
            print(self._last_report, file=sys.stderr)
        self.retry_after(error)

    def retry_after(self, error: BaseException) -> None:
        """This method has the event set again soon, if the error came from a file that could not be read.

        A virus scanner may hold a new file for a moment, and no notification says when it lets go. Any other error
        lasts until the next save, which sets the event anyway.
        """
        if _is_failed_read(error):
            self._retry_at = time.monotonic() + self._retry_seconds
            self._retry_seconds = min(2 * self._retry_seconds, _LONGEST_RETRY_SECONDS)

    @property
    def retry_is_due(self) -> bool:
        retry_at = self._retry_at
        return retry_at is not None and time.monotonic() >= retry_at

    def announce(self, saved: bool) -> None:
        """This method sets the event. The watcher calls it for a save, or for a retry that is due."""
        self._retry_at = None
        if saved:
            self._retry_seconds = _POLL_SECONDS
            self._last_report = ""
        self.set()


def _is_failed_read(error: BaseException | None) -> bool:
    """This function says whether an error was raised because the system refused a file that exists."""
    while error is not None and not isinstance(error, OSError):
        error = error.__cause__ or error.__context__
    return error is not None and not isinstance(error, FileNotFoundError)


class _Watcher:
    """The watcher sets `changed` when a file of the game, the scene, or a scene that it includes is saved."""

    def __init__(self, game: Path, scene: Path | None, sources: bool) -> None:
        self._folder_names = ("patches", "src") if sources else ("patches",)
        self._source_suffixes = (".sc", ".sh") if sources else ()
        self.game = game.absolute()
        self.scene = scene.resolve() if scene else None
        self.changed = SaveEvent()
        self.stop = threading.Event()
        self._scenes: set[Path] = set()
        self._find_included_scenes()
        self._last_stamps = self._stamps()

    def run(self) -> None:
        can_listen = True
        while not self.stop.is_set():
            try:
                if can_listen and (folders := self._folders()):
                    self._listen(folders)
                    continue
            except FileNotFoundError:
                pass  # A folder was removed just now.
            except Exception as error:  # The library has no one class for all that a system may refuse.
                logging.getLogger("sci0").warning(
                    "the system cannot report saves (%s), so sci0 looks for them four times a second", error
                )
                can_listen = False
            self.stop.wait(_POLL_SECONDS)
            self._poll()

    def _listen(self, folders: set[Path]) -> None:
        """This method listens until it misses a save or the folders change. Both mean that a folder was replaced."""
        import watchfiles

        for notifications in watchfiles.watch(
            *folders,
            watch_filter=lambda _, path: self._is_watched(Path(path).name),
            debounce=_LONGEST_SAVE_MILLISECONDS,
            step=_QUIET_MILLISECONDS,
            stop_event=self.stop,
            rust_timeout=int(1000 * _POLL_SECONDS),
            yield_on_timeout=True,
            recursive=False,
        ):
            if notifications:
                self._announce(saved=True)
                if not _entries(self.game):  # Windows may not finish deleting a folder while it is listened to.
                    return
            elif self._poll():
                return
            if self._folders() != folders:
                return

    def _poll(self) -> bool:
        """This method announces a save or a retry, if there is one. It returns whether there was a save."""
        saved = self._stamps() != self._last_stamps
        if saved or self.changed.retry_is_due:
            self._announce(saved)
        return saved

    def _announce(self, saved: bool) -> None:
        self._find_included_scenes()
        self._last_stamps = self._stamps()
        self.changed.announce(saved)

    def _find_included_scenes(self) -> None:
        """This method only ever adds scenes, because a syntax error in one scene hides those that it includes."""
        if self.scene:
            self._scenes = self._scenes | {self.scene, *included_files(self.scene)}

    def _folders(self) -> set[Path]:
        folders = [self.game, *(scene.parent for scene in self._scenes)]
        folders += [Path(entry) for entry in _entries(self.game) if entry.name.lower() in self._folder_names]
        return set(filter(os.path.isdir, folders))

    def _is_watched(self, name: str) -> bool:
        is_source = name.lower().endswith(self._source_suffixes)
        return is_source or bool(GAME_FILE.fullmatch(name)) or any(name == scene.name for scene in self._scenes)

    def _stamps(self) -> dict[str, tuple[int, ...]]:
        """This method returns the size, dates and identity of each watched file."""
        stamps: dict[str, tuple[int, ...]] = {}
        for folder in self._folders():
            for entry in _entries(folder):
                if self._is_watched(entry.name):
                    with suppress(OSError):  # The file is being replaced, or is a link to nowhere.
                        status = entry.stat()
                        stamps[entry.path] = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
        return stamps


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    """This function lists a folder. A folder that is being replaced counts as empty."""
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return []


@contextmanager
def watching(game: Path, scene: Path | None = None, *, sources: bool = False) -> Iterator[SaveEvent]:
    """This context gives an event that is set whenever the game, the scene or a scene that it includes is saved.

    With `sources`, the game's .sc and .sh files count too.
    """
    watcher = _Watcher(game, scene, sources)
    thread = threading.Thread(target=watcher.run, daemon=True)
    thread.start()
    try:
        yield watcher.changed
    finally:
        watcher.stop.set()
        thread.join()
