"""`check` remembers what it has learnt by compiling sources, because compiling a whole game takes longer than all else.

The cache is one file in the user's cache folder. For each source it has the answers to the questions that were asked of
it: whether it is as it was built, and on which line a finding lies. A source is known by a digest of all that those
answers depend on: its name and text, its headers, the .sco files that it uses, the game's tables, the compiled script
and our own code. The digest covers no date and not the game's folder, so a copy of a game is known too.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from sci0.analysis.sources import Sources
from sci0.cache_files import digest_of, read_cache, version_of_our_code, write_cache
from sci0.errors import Sci0Error
from sci0.files import read_bytes
from sci0.formats.vocab import Vocab

_CACHE = "sources"
_MOST_KEPT = 2000  # sources. The oldest go first, and a large game has under 200.
_USE = re.compile(rb"\(\s*use\s+\"?([^\s\")]+)")
_HEADER_SUFFIXES = (".sh", ".shp", ".shm")
_DECIDING_PACKAGES = ("language", "analysis", "authoring/checks/scripts")  # A new release of these may judge otherwise.


class SourceCache:
    """The cache holds answers about the sources of some of a game's scripts. Questions and answers are plain text."""

    def __init__(self, sources: Sources, scripts: Iterable[int]) -> None:
        self._sources = sources
        self._game = sources.game
        self._digests = self._digests_of(scripts)
        self._new: dict[int, dict[str, str]] = {}

    @property
    def scripts(self) -> list[int]:
        """These are the scripts that have a source."""
        return list(self._digests)

    @cached_property
    def _known(self) -> dict[str, dict[str, str]]:
        return read_cache(_CACHE)

    def size_of(self, script: int) -> int:
        """This method returns the size of the compiled script, which says how long its source takes to compile."""
        return len(self._resource("script", script))

    def get(self, script: int, question: str) -> str | None:
        return self._known.get(self._digests[script], {}).get(question) if script in self._digests else None

    def put(self, script: int, question: str, answer: str) -> None:
        if script in self._digests:
            self._new.setdefault(script, {})[question] = answer

    def save(self) -> None:
        """This method writes the new answers, except those about a source that has been saved again meanwhile."""
        if not self._new:
            return
        entries = read_cache(_CACHE)
        for script, digest in self._digests_of(self._new).items():
            if digest == self._digests[script]:
                entries[digest] = entries.pop(digest, {}) | self._new[script]
        write_cache(_CACHE, entries, _MOST_KEPT)

    def _digests_of(self, scripts: Iterable[int]) -> dict[int, str]:
        files = self._sources.files if self._game.sources else None
        paths = {script: path for script in scripts if files and (path := files.source_of(script))}
        if not files or not paths:
            return {}

        @cache
        def digest_of_names(script_name: str) -> bytes:
            """A script that has no .sco file is known to the compiler by its source."""
            return digest_of(_contents(files.find(f"{script_name}.sco") or files.find(f"{script_name}.sc")))

        common = digest_of(
            version_of_our_code(_DECIDING_PACKAGES),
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
            name = os.fsencode(self._sources.name_of(path))
            digests[script] = digest_of(common, name, source, *used, *compiled).hex()
        return digests

    def _resource(self, kind: str, number: int) -> bytes:
        with suppress(Sci0Error):
            return self._game.read(kind, number)
        return b""


def _contents(path: Path | None) -> bytes:
    with suppress(Sci0Error):
        return read_bytes(path) if path else b""
    return b""
