"""Noticing saves."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sci0.formats.container import TYPES

_GAME_FILE = re.compile(
    rf"resource\.(map|\d+)|({'|'.join(TYPES)})\.\d+|game\.ini|patches|.*\.(pal|haz|pcx)", re.IGNORECASE
)


@contextmanager
def watching(game: Path, scene: Path | None = None) -> Iterator[threading.Event]:
    """An event that is set whenever the game's files or the scene change. The caller clears it."""
    import watchfiles

    changed, stop = threading.Event(), threading.Event()
    own = scene and scene.resolve()

    def folders() -> set[Path]:
        patches = (folder for folder in game.iterdir() if folder.name.lower() == "patches")
        return {folder.resolve() for folder in (game, *patches, *([own.parent] if own else []))}

    def matters(_: object, path: str) -> bool:
        return bool(_GAME_FILE.fullmatch(Path(path).name)) or (own is not None and Path(path).name == own.name)

    def listen() -> None:
        while not stop.is_set():
            try:
                watched = folders()
                for _ in watchfiles.watch(
                    *watched, watch_filter=matters, debounce=30, step=10, stop_event=stop, recursive=False
                ):
                    changed.set()
                    if folders() != watched:
                        break
            except OSError:  # the folder itself is being replaced
                stop.wait(0.05)
                changed.set()

    thread = threading.Thread(target=listen, daemon=True)
    thread.start()
    try:
        yield changed
    finally:
        stop.set()
        thread.join()


def take(changed: threading.Event | None) -> bool:
    """Whether anything was saved since the last call."""
    if changed is None or not changed.is_set():
        return False
    changed.clear()
    return True
