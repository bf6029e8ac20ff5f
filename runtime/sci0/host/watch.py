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
    folders = {game.resolve(), *([scene.resolve().parent] if scene else [])}
    folders |= {folder.resolve() for folder in game.iterdir() if folder.name.lower() == "patches"}

    def matters(_: object, path: str) -> bool:
        return bool(_GAME_FILE.fullmatch(Path(path).name)) or (
            scene is not None and Path(path).name == scene.resolve().name
        )

    def listen() -> None:
        for _ in watchfiles.watch(
            *folders, watch_filter=matters, debounce=30, step=10, stop_event=stop, recursive=False
        ):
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
