"""This module finds the folder in which a game that is played in the window keeps its saves.

A game has no identity of its own: two games that were made from one template have the same name, and nearly the same
resources. So each saves folder has an owner's record, which says where its game was last run and what it was like. A
game is matched with a saves folder on the best of this evidence:

1. The game's folder is the very one in the record, though it may have been renamed or moved.
2. The game lies at the recorded path and resembles the record, as after it was unpacked there again.
3. The recorded game has gone from its path, and this one has exactly the same resources, as after a move to another
   drive. Or the folder is from release 0.2, has no record, and holds a save of exactly these scripts.

The third kind of evidence could mislead, so the game then gets a copy of the saves, and the old folder is left alone.
"""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from sci0.errors import Sci0Error
from sci0.files import file_name, file_stamp, read_bytes, write_bytes
from sci0.formats.game import Game
from sci0.formats.saved_game import is_saved_game, read_saved_game
from sci0.pmachine.scripts import script_digest

_DIGEST_CHARACTERS = 8  # of the path's digest, in a saves folder's name
_RESEMBLANCE = 0.25  # two builds of one game share at least this much of the smaller one's resources
_SIGHTINGS_KEPT = 4  # in a record: the owner, and the games that lay at its path before it


@dataclass(frozen=True)
class GameSighting:
    """A sighting is what was seen of a game's folder when the game was run."""

    path: str
    inode: int  # the folder keeps this number when it is renamed, but a deleted folder's number may be used again
    file_marks: list[str]  # the inode and change time of the folder and its files, which no copy of them has
    checksums: list[int]  # of the resources, in order of their names

    @classmethod
    def of(cls, game: Game) -> "GameSighting":
        path = game.path.resolve()
        checksums = []
        for key in sorted(game.resources):
            with suppress(Sci0Error):
                checksums.append(game.resources[key].checksum())
        return cls(str(path), _inode(path) or 0, _file_marks(path), checksums)

    @classmethod
    def from_json(cls, entry: dict[str, Any]) -> "GameSighting":
        marks = list(map(str, entry["file_marks"]))
        return cls(str(entry["path"]), int(entry["inode"]), marks, list(map(int, entry["checksums"])))

    def is_folder(self, path: Path) -> bool:
        """This method tells whether a path leads to the very folder that was seen."""
        return _inode(path) == self.inode and not set(self.file_marks).isdisjoint(_file_marks(path))

    def resembles(self, other: "GameSighting") -> bool:
        shared = set(self.checksums) & set(other.checksums)
        return len(shared) >= _RESEMBLANCE * min(len(set(self.checksums)), len(set(other.checksums)))

    def was_renamed(self) -> bool:
        """This method says whether the game's folder is still in the same parent folder, but under another name."""
        old = Path(self.path)
        with suppress(OSError):
            return any(self.is_folder(path) for path in old.parent.iterdir() if path != old)
        return False


def _inode(path: Path) -> int | None:
    """This function returns the number by which the file system knows a folder, or None if there is no such folder."""
    stamp = file_stamp(path)
    return stamp.inode if stamp else None


def _file_marks(folder: Path) -> list[str]:
    marks = []
    with suppress(OSError):
        for path in (folder, *sorted(folder.iterdir())):
            status = path.lstat()
            marks.append(f"{status.st_ino}:{status.st_ctime_ns}")
    return marks


def saves_folder(game: Game, chosen: Path | None = None) -> Path:
    """This function returns `chosen`, or else the game's own saves folder in the user's data folder."""
    folder = chosen or _SavesFolderSearch(game).find()
    inside = folder.resolve()
    if any(above.exists() and above.samefile(game.path) for above in (inside, *inside.parents)):
        raise Sci0Error(f"{folder}: sci0 never writes in a game's folder; give --saves a folder outside {game.path}")
    return folder


def _name_for(game: Path) -> str:
    """This function returns the name for a game's saves folder: the game folder's name, and a digest of its whole path.

    The path is the one at which the game was first run. It is needed because many a game's folder is just "game".
    """
    digest = hashlib.sha256(os.fsencode(os.path.normcase(game))).hexdigest()[:_DIGEST_CHARACTERS]
    return f"{file_name(game.name)}-{digest}"


class _SavesFolderSearch:
    """This class searches the user's saves folders for those of one game. It knows a folder by its name."""

    def __init__(self, game: Game) -> None:
        data = user_data_path("sci0", appauthor=False)
        self.saves = data / "saves"
        self.records = data / "save-owners"
        self.game = game
        self.path = game.path.resolve()

    @cached_property
    def now(self) -> GameSighting:
        """This is a sighting of the game as it is now.

        It sums every resource, so it is made only for a game that is new, or has moved or changed.
        """
        return GameSighting.of(self.game)

    def find(self) -> Path:
        """This method returns the game's saves folder, records the game as its owner, and tells the player of it."""
        name = self._certain_folder() or self._likely_folder() or self._unused_name()
        self._note_owner(name)
        folder = self.saves / name
        if name not in self._folders():
            self._name_related_folders()
        level = logging.WARNING if folder.is_dir() else logging.INFO
        logging.getLogger("sci0").log(level, "this game's saves are kept in %s", folder)
        return folder

    def _certain_folder(self) -> str | None:
        """This method returns the saves folder whose record names this very game folder as its owner, or None.

        A saves folder without a record counts if it has the name for the game's path, as in release 0.2.
        """
        for path in sorted(self.records.glob("*.json")):
            if any(owner.is_folder(self.path) for owner in self._record(path.stem)[:1]):
                return path.stem
        usual = _name_for(self.path)
        return usual if (self.saves / usual).is_dir() and not self._record(usual) else None

    def _likely_folder(self) -> str | None:
        """This method returns a saves folder that is probably this game's, or a copy of one, or None.

        It goes by the second and third kinds of evidence at the top of this module. Of several folders, the last one
        saved to is taken.
        """
        for name in self._folders():
            record = self._record(name)
            if not record:
                if self._gone(name) and self._fit(name) == 1:
                    return self._copy(name)
                continue
            owner, *earlier_owners = record
            if owner.path == self.now.path and owner.resembles(self.now) and not owner.was_renamed():
                return name
            has_moved = self._gone(name) and owner.checksums == self.now.checksums
            if has_moved or any(earlier.is_folder(self.path) for earlier in earlier_owners):
                return self._copy(name)
        return None

    def _name_related_folders(self) -> None:
        """The player is told of these at every start until the game has a save, since one line is easily missed."""
        for other in self._related_folders():
            message = "if the saves in %s are this game's, give that folder to --saves"
            logging.getLogger("sci0").warning(message, self.saves / other)

    def _unused_name(self) -> str:
        """This method returns a name for a new saves folder.

        It adds a number if need be, since the usual name may belong to a game that once lay at this path.
        """
        usual = _name_for(self.path)
        names = (usual if number == 1 else f"{usual}-{number}" for number in count(1))
        return next(name for name in names if not self._is_in_use(name))

    def _is_in_use(self, name: str) -> bool:
        """This method says whether a saves folder of this name exists, or belongs to a game that was renamed.

        A game that was renamed may be running, and about to make its first save under its old name.
        """
        return (self.saves / name).is_dir() or any(owner.was_renamed() for owner in self._record(name)[:1])

    def _record(self, name: str) -> list[GameSighting]:
        """This method returns the games that have owned a saves folder, the present owner first.

        The list is empty if the folder's record is missing or damaged.
        """
        try:
            return [GameSighting.from_json(entry) for entry in json.loads(read_bytes(self.records / f"{name}.json"))]
        except (Sci0Error, ValueError, TypeError, KeyError):
            return []

    def _note_owner(self, name: str) -> None:
        """This method records this game as the owner of a saves folder.

        Earlier owners are kept only while there are saves that may be theirs.
        """
        old = self._record(name)
        if old and (old[0].path, old[0].file_marks) == (str(self.path), _file_marks(self.path)):
            return
        earlier = [sighting for sighting in old if sighting.inode != self.now.inode]
        record = [self.now, *earlier][:_SIGHTINGS_KEPT] if (self.saves / name).is_dir() else [self.now]
        with suppress(Sci0Error):  # if the data folder cannot be written, the first save will say so
            write_bytes(self.records / f"{name}.json", json.dumps(list(map(vars, record))).encode())

    def _folders(self) -> list[str]:
        """This method lists the folders that hold saves, the one that was saved to last first."""
        newest: dict[str, float] = {}
        for path in self.saves.glob("*/*.[0-9][0-9][0-9]"):
            with suppress(OSError):
                newest[path.parent.name] = max(newest.get(path.parent.name, 0), path.stat().st_mtime_ns)
        return sorted(newest, key=newest.__getitem__, reverse=True)

    def _gone(self, name: str) -> bool:
        """This method tells whether a folder's game has gone from where it was, as far as that can be known."""
        if record := self._record(name):
            return _inode(Path(record[0].path)) is None
        beside = self.path.parent / name.rpartition("-")[0]  # release 0.2 kept no path, but this is the likeliest
        return _name_for(beside) != name or _inode(beside) is None

    def _related_folders(self) -> Iterator[str]:
        """This method yields the saves folders whose game has gone, and resembled this one.

        Only the player can tell whose they are.
        """
        for name in filter(self._gone, self._folders()):
            record = self._record(name)
            if record[0].resembles(self.now) if record else self._fit(name) >= _RESEMBLANCE:
                yield name

    def _fit(self, name: str) -> float:
        """This method returns the share of scripts that the game has in common with a folder's best-fitting save.

        Only a save of release 0.2 counts, because only such a save names every script of its game.
        """
        own = set()
        for number in self.game.numbers("script"):
            with suppress(Sci0Error):
                own.add((number, script_digest(self.game.read("script", number))))
        best = 0.0
        for path in filter(is_saved_game, (self.saves / name).glob("*.[0-9][0-9][0-9]")):
            with suppress(Sci0Error):
                saved = read_saved_game(path)
                if saved.format_1 and saved.build and own:
                    theirs = set(saved.build.script_digests.items())
                    best = max(best, len(own & theirs) / len(own | theirs))
        return best

    def _copy(self, source: str) -> str:
        """This method copies a saves folder for this game, and returns the copy's name."""
        log = logging.getLogger("sci0")
        name = self._unused_name()
        try:
            shutil.copytree(self.saves / source, self.saves / name, symlinks=True)
        except OSError:
            log.warning("this game's saves could not be copied from %s; give that to --saves", self.saves / source)
        else:
            log.warning("this game seems to have moved, so its saves have been copied from %s", self.saves / source)
        return name
