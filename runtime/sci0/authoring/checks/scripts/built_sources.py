"""`check` remembers which sources are as they were built, because compiling a whole game takes longer than all else.

The user's cache folder keeps a digest of each source that had no `unbuilt-source` finding. The digest covers all that
the verdict depends on: the source, its headers, the .sco files that it uses, the game's tables, the compiled script and
our own compiler. It covers no path and no date, so a copy of a game is known too. A cache that is missing, damaged or
read-only only makes `check` slower.
"""

import hashlib
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.files import file_stamp, read_bytes, write_bytes
from sci0.formats.game import Game
from sci0.formats.vocab import Vocab
from sci0.language.source_files import SourceFiles

_MOST_KEPT = 4000  # digests. The oldest go first, and a large game has under 200 sources.
_USE = re.compile(rb"\(\s*use\s+\"?([^\s\")]+)")
_HEADER_SUFFIXES = (".sh", ".shp", ".shm")
_DECIDING_PACKAGES = ("language", "analysis", "authoring/checks/scripts")  # A new release of these may judge otherwise.


class BuiltSources:
    """One run of `check` asks this class which sources to compile, and then tells it which had a finding."""

    def __init__(self, game: Game, files: SourceFiles | None) -> None:
        self._game = game
        self._files = files
        self._unknown: dict[int, str] = {}  # the digests of the sources that this run compiles, by script

    def unknown(self, scripts: Iterable[int]) -> list[int]:
        """This method returns those of some scripts whose sources must be compiled to tell."""
        digests = self._digests(scripts)
        known = set(_read_cache()) if digests else set()
        self._unknown = {script: digest for script, digest in digests.items() if digest not in known}
        return list(self._unknown)

    def remember_all_but(self, unbuilt: Collection[int]) -> None:
        """This method notes the other sources that were compiled, unless they have been saved again meanwhile."""
        digests = self._digests(script for script in self._unknown if script not in unbuilt)
        if built := [digest for script, digest in digests.items() if self._unknown[script] == digest]:
            with suppress(Sci0Error):
                write_bytes(_cache_file(), "\n".join([*_read_cache(), *built][-_MOST_KEPT:]).encode())

    def _digests(self, scripts: Iterable[int]) -> dict[int, str]:
        files = self._files
        paths = {script: path for script in scripts if files and (path := files.source_of(script))}
        if not files or not paths:
            return {}

        @cache
        def digest_of_names(script_name: str) -> bytes:
            """A script that has no .sco file is known to the compiler by its source."""
            return _digest(_contents(files.find(f"{script_name}.sco") or files.find(f"{script_name}.sc")))

        common = _digest(
            _version_of_our_code(),
            *(
                name.encode(errors="replace") + _contents(path)
                for name, path in files.files.items()
                if name.endswith(_HEADER_SUFFIXES)
            ),
            *(self._resource("vocab", table) for table in (Vocab.WORDS, Vocab.CLASSES, Vocab.SELECTORS)),
        )
        digests = {}
        for script, path in paths.items():
            source = _contents(path)
            used = [digest_of_names(name.decode(errors="replace")) for name in _USE.findall(source)]
            compiled = [self._resource(kind, script) for kind in ("script", "text")]
            digests[script] = _digest(common, source, *used, *compiled).hex()
        return digests

    def _resource(self, kind: str, number: int) -> bytes:
        with suppress(Sci0Error):
            return self._game.read(kind, number)
        return b""


def _version_of_our_code() -> bytes:
    package = Path(__file__).parents[3]
    modules = (path for part in _DECIDING_PACKAGES for path in sorted((package / part).glob("*.py")))
    return repr([file_stamp(path) for path in modules]).encode()


def _digest(*parts: bytes) -> bytes:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()


def _contents(path: Path | None) -> bytes:
    with suppress(Sci0Error):
        return read_bytes(path) if path else b""
    return b""


def _read_cache() -> list[str]:
    return _contents(_cache_file()).decode("ascii", "replace").split()


def _cache_file() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("sci0") / "built-sources"
