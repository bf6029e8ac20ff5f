"""This module compiles the sources that the author saves, in memory, so that the tester can run them at once.

A source is unbuilt from when it is saved until its script is compiled into the game, by SCI Companion or `sci0 build`.
Nothing is ever written. Only a save counts: a source that already differed from its script when the tester opened is
left alone, since the author may have meant never to build it.

A compiled script holds the numbers of the constants, globals, exports and properties that it uses. When a save changes
any of those, every source that mentions the name is compiled as well, since the game would otherwise run with numbers
that do not agree. One save is taken whole or not at all.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sci0.analysis.program import read_sco
from sci0.analysis.source_outline import tokens_of
from sci0.errors import Sci0Error
from sci0.files import FileStamp, file_stamp
from sci0.formats.container import Key
from sci0.formats.game import Game
from sci0.formats.sco import ScriptNames
from sci0.language.output import ScriptOutput
from sci0.language.source_files import SourceFiles, is_studio_syntax, read_source

if TYPE_CHECKING:
    from sci0.language.compiler import Compiler

SOURCE_SUFFIX = ".sc"
HEADER_SUFFIX = ".sh"


def _compiler(game: Game) -> "Compiler":
    from sci0.language.compiler import Compiler  # Opening a room does not need the compiler.

    return Compiler(game)


class UnbuiltSources:
    """This class follows one game's sources from the time that the tester opens."""

    def __init__(self, built: Game) -> None:
        self.error: Sci0Error | None = None  # why the sources in `_failed` cannot be run
        self.left_out = ""  # says which source of the last save was not compiled, and why
        self._stamps = _stamps_of(built)
        self._header_texts = {path: _text_of(path) for path in self._stamps if _is_header(path)}
        self._outputs: dict[Path, ScriptOutput] = {}
        self._resources: dict[Key, bytes] = {}  # those of the outputs that differ from the game's own
        self._failed: set[Path] = set()
        self._is_warm = False

    @property
    def files(self) -> list[str]:
        """These are the names of the sources that are running, and that differ from what is built."""
        outputs = self._outputs.items()
        return sorted(path.name for path, output in outputs if not self._resources.keys().isdisjoint(output.resources))

    def warm_up(self, built: Game, script: int) -> None:
        """This method compiles one script and drops the result, because the first compilation is much the slowest."""
        if self._is_warm:
            return
        self._is_warm = True
        with suppress(Exception):  # Whatever goes wrong is reported when the author saves that source.
            if self._stamps and (path := SourceFiles(built).source_of(script)):
                _compiler(built).compile(path)

    def apply_to(self, built: Game, rebuilt: Collection[Key]) -> Game:
        """This method compiles what has been saved, and returns the game with all the unbuilt sources in it.

        `rebuilt` are the resources that have changed in the game's own files since the last call.
        """
        self.left_out = ""
        stamps = _stamps_of(built)
        saved = {path for path, stamp in stamps.items() if stamp != self._stamps.get(path)}
        for path in filter(Path.is_file, saved):
            path.open("rb").close()  # If another program still has the file locked, the caller must try again.
        wanted = {path for path in saved if not _is_header(path)}
        for header in filter(_is_header, saved):
            wanted |= _sources_mentioning(SourceFiles(self._applied(built)), self._changed_defines(built, header))
        self._stamps = stamps
        wanted = self._without_studio_syntax(wanted)

        deleted = {*self._outputs, *self._failed} - stamps.keys()
        finished = _built_since_saved(built, stamps, rebuilt) | deleted
        wanted -= finished
        self._failed -= finished
        must_redo = not finished.isdisjoint(self._outputs) or any(key.kind == "vocab" for key in rebuilt)
        if must_redo:  # the other sources were compiled against tables or names that have been replaced
            wanted |= self._outputs.keys() - finished
            self._outputs = {}
            self._resources = {}
        if wanted or (self._failed and (saved or rebuilt)):
            self._compile_save(built, wanted)
        if not self._failed:
            self.error = None
        return self._applied(built)

    def _applied(self, built: Game) -> Game:
        names = [output.names for output in self._outputs.values()]
        return built.with_unbuilt(self._resources, names) if names else built

    def _changed_defines(self, built: Game, header: Path) -> set[str]:
        old_text = self._header_texts.get(header, "")
        new_text = self._header_texts[header] = _text_of(header)
        compiler = _compiler(built)
        new = compiler.defines(header, new_text)
        return {name for name, value in compiler.defines(header, old_text).items() if new.get(name) != value}

    def _without_studio_syntax(self, paths: set[Path]) -> set[Path]:
        in_studio_syntax = {path for path in paths if is_studio_syntax(_text_of(path))}
        if in_studio_syntax:
            self.left_out = f"{min(in_studio_syntax).name} is in SCI Studio's syntax, so compile it in SCI Companion."
        return paths - in_studio_syntax

    def _compile_save(self, built: Game, wanted: set[Path]) -> None:
        """This method compiles a save with the sources that failed earlier, which it may fix, or else without them."""
        try:
            self._compile(built, wanted | self._failed)
            self._failed = set()
        except Sci0Error as error:
            self.error = error
            try:
                if wanted and self._failed - wanted:
                    self._compile(built, wanted)
                    self._failed -= wanted
                else:
                    self._failed |= wanted
            except Sci0Error as own_error:
                self.error = own_error
                self._failed |= wanted

    def _compile(self, built: Game, paths: set[Path]) -> None:
        """This method compiles some sources and all that depend on them. If any has an error, it changes nothing."""
        game = self._applied(built)
        compiler = _compiler(game)
        while True:
            try:
                build = compiler.compile_all(sorted(paths))
            except Sci0Error:
                raise
            except Exception as error:  # Even a bug in the compiler must not close the window, with the play in it.
                raise Sci0Error(f"sci0's compiler has failed on the saved source: {error!r}") from error
            own_sources = {output.file: compiler.files.source_of(output.number) for output in build.scripts}
            if copies := {path: own for path, own in own_sources.items() if own not in (None, path)}:
                copy = min(copies)
                self.left_out = f"{copy.name} is not run, because the game has another source for its script."
                paths = paths - copies.keys()
                continue
            renumbered = (_renumbered(read_sco(game, output.number), output.names) for output in build.scripts)
            dependents = _sources_mentioning(compiler.files, set().union(*renumbered)) - paths
            if not dependents:
                break
            paths = paths | dependents
        compiled = dict(build.tables)
        for output in build.scripts:
            if earlier := self._outputs.get(output.file):
                self._resources = {key: data for key, data in self._resources.items() if key not in earlier.resources}
            self._outputs[output.file] = output
            compiled |= output.resources
        self._resources |= {key: data for key, data in compiled.items() if not _has_the_same(built, key, data)}


def _is_header(path: Path) -> bool:
    return path.suffix.lower() == HEADER_SUFFIX


def _stamps_of(game: Game) -> dict[Path, FileStamp]:
    files = SourceFiles(game)
    paths = (*files.with_suffix(SOURCE_SUFFIX), *files.with_suffix(HEADER_SUFFIX))
    return {path: stamp for path in paths if (stamp := file_stamp(path))}


def _text_of(path: Path) -> str:
    """This function returns a source's text, or "" if it cannot be read. The compiler reports that when it must."""
    with suppress(Sci0Error):
        return read_source(path)
    return ""


def _has_the_same(built: Game, key: Key, data: bytes) -> bool:
    with suppress(Sci0Error):
        return built.read(*key) == data
    return False


def _built_since_saved(built: Game, stamps: dict[Path, FileStamp], rebuilt: Iterable[Key]) -> set[Path]:
    """This function returns the sources whose scripts have just been compiled into the game, after their last save."""
    files = SourceFiles(built)
    resources = built.resources
    sources = {key: files.source_of(key.number) for key in rebuilt if key.kind == "script" and key in resources}
    return {
        path
        for key, path in sources.items()
        if path and path in stamps and stamps[path].modified <= resources[key].file.modified
    }


def _renumbered(old: ScriptNames | None, new: ScriptNames) -> set[str]:
    """This function returns the names in a script's .sco file that other scripts can no longer use as they did."""
    if old is None:
        return set()
    names = {name for number, name in old.exports if (number, name) not in new.exports}
    layouts = {known.name: (known.species, known.properties) for known in new.classes}
    names |= {known.name for known in old.classes if layouts.get(known.name) != (known.species, known.properties)}
    if new.number == 0:
        moved = set(enumerate(old.variables)) - set(enumerate(new.variables))
        names |= {name for _, name in moved if name}
    return names


def _sources_mentioning(files: SourceFiles, names: set[str]) -> set[Path]:
    """This function returns the sources of the game's scripts that use any of some names, other than in a comment."""
    found = set()
    for path in filter(None, map(files.source_of, files.game.numbers("script"))) if names else ():
        text = _text_of(path)
        words = (token.text.strip("@[]") for token in tokens_of(text))
        if any(name in text for name in names) and not names.isdisjoint(words):
            found.add(path)
    return found
