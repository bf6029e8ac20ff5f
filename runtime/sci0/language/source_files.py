"""This module finds a game's source files, and tells their two syntaxes apart."""

import re
from functools import cached_property
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.files import read_text
from sci0.formats.game import Game
from sci0.formats.sco import script_of_sco

MAX_SOURCE_BYTES = 1 << 20  # The largest source in the fan games that we know has about 100 kB.

_SIERRA_MARK = re.compile(r"\s*;+ *Sierra Script")
_STUDIO_SIGN = re.compile(r"^[ \t]*(?:/[/*]|\(\s*script\s)", re.MULTILINE)
_SIERRA_SIGN = re.compile(r"^[ \t]*\(\s*script#", re.MULTILINE)
_SCRIPT_NUMBER = re.compile(r"^[ \t]*\(\s*script#?\s+([0-9]{1,4})\s*\)", re.MULTILINE)


def read_source(path: Path) -> str:
    """This function returns the text of a .sc or .sh file, with LF at the end of each line."""
    return read_text(path, MAX_SOURCE_BYTES)


def is_studio_syntax(text: str) -> bool:
    """This function tells whether a source is in SCI Studio's older syntax, which sci0 does not compile."""
    return not _SIERRA_MARK.match(text) and not _SIERRA_SIGN.search(text) and bool(_STUDIO_SIGN.search(text))


class SourceFiles:
    """These are the files in a folder of sources. As on Windows, the letter case of their names does not matter."""

    def __init__(self, game: Game, folder: Path | None = None) -> None:
        self.game = game
        self.folder = folder or (game.file_path("src") if game.has_file("src") else game.path)
        try:
            self.files = {path.name.lower(): path for path in sorted(self.folder.iterdir())}
        except OSError as error:
            raise Sci0Error(f"{self.folder}: {error.strerror}") from None

    def find(self, name: str) -> Path | None:
        """This method returns the file that has a name, such as `game.sh`, if there is one."""
        return self.files.get(name.lower())

    def with_suffix(self, suffix: str) -> list[Path]:
        return [path for name, path in self.files.items() if name.endswith(suffix)]

    def source_of(self, script: int) -> Path | None:
        """This method returns the .sc file of a script, if there is one.

        SCI Companion goes by the script's name in game.ini. Without such a name, this method looks for a .sco file
        of that script, and then for a source that states the script's number.
        """
        return self.find(f"{self.game.name('script', script)}.sc") or self._unlisted_sources.get(script)

    @cached_property
    def _unlisted_sources(self) -> dict[int, Path]:
        listed = {f"{self.game.name('script', script)}.sc".lower() for script in self.game.numbers("script")}
        sources: dict[int, Path] = {}
        for path in self.with_suffix(".sc"):
            if path.name.lower() not in listed and (script := self._script_of(path)) is not None:
                sources.setdefault(script, path)
        return sources

    def _script_of(self, source: Path) -> int | None:
        try:
            if sco := self.find(f"{source.stem}.sco"):
                return script_of_sco(sco.read_bytes())
            stated = _SCRIPT_NUMBER.search(read_source(source))
        except (Sci0Error, OSError):
            return None
        return int(stated[1]) if stated else None
