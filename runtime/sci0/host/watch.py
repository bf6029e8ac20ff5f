"""Noticing saves. The system's notifications make it quick, and looking at the files makes it sure."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sci0.formats.game import GAME_FILE
from sci0.scene.language.includes import included_files

_LOOK_EVERY = 0.25  # seconds


class _Watcher:
    def __init__(self, game: Path, scene: Path | None) -> None:
        self.game, self.scene = game.absolute(), scene and scene.resolve()
        self.changed, self.stop = threading.Event(), threading.Event()
        self._scenes: set[Path] = set()
        self._note_scenes()
        self._seen = self._stamps()

    def _note_scenes(self) -> None:
        """None is forgotten, as a slip in one of them hides those that it includes."""
        if self.scene:
            self._scenes = self._scenes | {self.scene, *included_files(self.scene)}

    def _folders(self) -> set[Path]:
        folders = [self.game, *(scene.parent for scene in self._scenes)]
        with suppress(OSError):
            folders += [Path(entry) for entry in os.scandir(self.game) if entry.name.lower() == "patches"]
        return set(filter(os.path.isdir, folders))

    def _matters(self, name: str) -> bool:
        return bool(GAME_FILE.fullmatch(name)) or any(name == scene.name for scene in self._scenes)

    def _stamps(self) -> dict[str, tuple[int, ...]]:
        stamps: dict[str, tuple[int, ...]] = {}
        for folder in self._folders():
            with suppress(OSError):  # the folder is being replaced
                for entry in [entry for entry in os.scandir(folder) if self._matters(entry.name)]:
                    with suppress(OSError):  # the file is, or this is a link to nowhere
                        status = entry.stat()
                        stamps[entry.path] = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
        return stamps

    def _look(self, notified: bool = False) -> bool:
        """Set `changed` if there was a save. Returns whether there was one that nothing told us of."""
        before, self._seen = self._seen, self._stamps()
        if notified or self._seen != before:
            self._note_scenes()
            self._seen = self._stamps()
            self.changed.set()
        return self._seen != before and not notified

    def _listen(self, folders: set[Path]) -> None:
        """Until the notifications prove to be for folders that have been replaced."""
        import watchfiles

        for events in watchfiles.watch(
            *folders,
            watch_filter=lambda _, path: self._matters(Path(path).name),
            debounce=30,
            step=10,
            stop_event=self.stop,
            rust_timeout=int(1000 * _LOOK_EVERY),
            yield_on_timeout=True,
            recursive=False,
        ):
            if self._look(notified=bool(events)) or self._folders() != folders:
                return

    def run(self) -> None:
        notifying = True
        while not self.stop.is_set():
            try:
                if notifying and (folders := self._folders()):
                    self._listen(folders)
                    continue
            except FileNotFoundError:
                pass  # a folder went just now
            except Exception as error:  # the library has no one class for what each system may refuse
                logging.getLogger("sci0").warning("cannot be told of saves (%s); looking for them instead", error)
                notifying = False
            self.stop.wait(_LOOK_EVERY)
            self._look()


@contextmanager
def watching(game: Path, scene: Path | None = None) -> Iterator[threading.Event]:
    """An event that is set whenever the game, the scene or one that it includes is saved. The caller clears it."""
    watcher = _Watcher(game, scene)
    thread = threading.Thread(target=watcher.run, daemon=True)
    thread.start()
    try:
        yield watcher.changed
    finally:
        watcher.stop.set()
        thread.join()


def take(changed: threading.Event | None) -> bool:
    """Whether anything was saved since the last call."""
    if changed is None or not changed.is_set():
        return False
    changed.clear()
    return True
