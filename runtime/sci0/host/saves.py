"""Where a game that is played in the window keeps its files."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_data_path

from sci0.errors import Sci0Error
from sci0.files import file_name


def saves_folder(game: Path, chosen: Path | None = None) -> Path:
    """Games go by their whole path, since many a folder is just called "game"."""
    game = game.resolve()
    digest = hashlib.sha256(os.fsencode(os.path.normcase(game))).hexdigest()[:8]
    folder = chosen or user_data_path("sci0", appauthor=False) / "saves" / f"{file_name(game.name)}-{digest}"
    if any(above.exists() and above.samefile(game) for above in (folder.resolve(), *folder.resolve().parents)):
        raise Sci0Error(f"{folder}: sci0 never writes in a game's folder; give --saves a folder outside {game}")
    return folder
