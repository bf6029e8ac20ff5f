"""This module builds a game's scripts, along with any other sources, into patch files and .sco files.

A build is planned whole before anything is written, so one that fails, or that would replace somebody's work, leaves
every file as it was. The .sco files always go where the scripts go. They describe the compiled scripts to the next
compilation, so a game's own must not change unless its scripts do.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sci0.errors import Sci0Error, printable
from sci0.files import read_bytes
from sci0.formats import vocab
from sci0.formats.container import Key, build_patch, parse_patch
from sci0.formats.game import Game
from sci0.formats.output import Output, files_by_name
from sci0.formats.sco import SCO, SCO_MARK, ScriptNames, parse_sco
from sci0.formats.vocab import Vocab
from sci0.language.compiler import BuildOutput, Compiler
from sci0.language.declarations import HIGHEST_RESOURCE_NUMBER, STUDIO_ADVICE
from sci0.language.errors import warning_report
from sci0.language.output import ScriptOutput
from sci0.language.source_files import is_studio_syntax, read_source

_WORDS = Key("vocab", Vocab.WORDS)
_TABLES: dict[Key, Callable[[bytes], Sequence[object]]] = {
    Key("vocab", Vocab.CLASSES): vocab.parse_classes,
    Key("vocab", Vocab.SELECTORS): vocab.parse_selectors,
}
_NAMES_SHOWN = 3  # files that a message names before it only counts them


class BuiltResource(NamedTuple):
    """This is a resource, and the file that it was built from. A table of selectors or classes has no such file."""

    data: bytes
    source: Path | None


class PlannedFile(NamedTuple):
    """This is a file that a build writes. One that `holds_no_work` may replace its namesake without --force."""

    path: Path
    data: bytes
    source: Path | None
    holds_no_work: bool


@dataclass
class BuildPlan:
    """A plan has the files to write, and what the author should be told."""

    patches: list[PlannedFile] = field(default_factory=list)
    sco_files: list[PlannedFile] = field(default_factory=list)
    unchanged: int = 0  # resources that the output folder has already
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def write(self, output: Output) -> None:
        """This method writes all the files, or refuses before the first. The tables come first, as they only grow."""
        files = [*self.patches, *self.sco_files]
        for file in files:
            if file.path.is_dir():
                raise Sci0Error(f"{file.path} is a folder, so the file of that name cannot be written")
            if not file.holds_no_work:
                output.check(file.path)
        unchecked = Output(force=True)
        for file in files:
            (unchecked if file.holds_no_work else output).write(file.path, file.data)


def game_of(folder: Path) -> Game:
    """This function returns the game of a folder of sources: the folder above it, unless it is a game itself."""
    holds_a_game = {"resource.map", "vocab.997"} & files_by_name(folder).keys()
    above = folder.resolve().parent if folder.name in ("", "..") else folder.parent
    game = Game(folder if holds_a_game and folder.name.lower() != "src" else above, allow_empty=True)
    if not game.resources:
        raise Sci0Error(f"there is no game in {game.path}, the folder above the sources; name the game with --game")
    return game


def hiding_note(names: list[str]) -> str:
    """This function returns what an author must know of some patch files that were written into a game."""
    return (
        "A patch file hides its namesake in the game's volume, and whatever SCI Companion saves there later. "
        f"That goes for {_some(names)}. Unless SCI Companion manages this game's resources as patch files too, "
        "import or compile these there and delete the files, before you edit them in it."
    )


def packed_copy(game: Game, key: Key) -> bytes | None:
    """This function returns a resource as a game's volume has it, or None if the volume has none that can be read."""
    with suppress(Sci0Error):
        return game.packed_resources[key].read() if key in game.packed_resources else None
    return None


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more


def _contents(path: Path | None) -> bytes:
    with suppress(Sci0Error):
        return read_bytes(path) if path and path.is_file() else b""
    return b""


class ScriptBuild:
    """A script build plans the compilation of some sources, which all lie in `folder`, into the folder `out`."""

    def __init__(self, game: Game, folder: Path, out: Path) -> None:
        self.game = game
        self.compiler = Compiler(game, folder)
        self.out = out
        self.plan = BuildPlan()
        self._existing = files_by_name(out)
        is_patch_folder = out.name.lower() == "patches" and out.resolve().parent == game.path.resolve()
        self._into_game = is_patch_folder or out.resolve() == game.path.resolve()
        self._earlier_tables = self._tables_of_earlier_builds()
        numbers = range(HIGHEST_RESOURCE_NUMBER + 1)
        self._listed = {number: name for number in numbers if (name := game.name("script", number))}

    def all_sources(self) -> list[Path]:
        """This method returns the folder's .sc files, but for leftovers that game.ini does not list."""
        listed = {name.lower() for name in self._listed.values()}
        sources = []
        for path in self.compiler.files.with_suffix(".sc"):
            reason = "" if path.stem.lower() in listed or not listed else self._why_leftover(path)
            if reason:
                self.plan.notes.append(f"{path} is left out, because game.ini does not list it and {reason}.")
            else:
                sources.append(path)
        return sources

    def _why_leftover(self, path: Path) -> str:
        with suppress(Sci0Error):  # The compiler will say why the file cannot be read.
            text = read_source(path)
            if is_studio_syntax(text):
                return "it is in SCI Studio's syntax"
            number = self.compiler.number_of(path, text)
            if number is not None and (owner := self._other_source(number, path)):
                return f"script {number} is {owner.name}"
        return ""

    def _other_source(self, number: int, path: Path) -> Path | None:
        """This method returns the source that game.ini gives a script, if that is not the file at a path."""
        owner = self.compiler.files.find(f"{self._listed[number]}.sc") if number in self._listed else None
        return owner if owner and owner.name.lower() != path.name.lower() else None

    def make_plan(self, sources: list[Path], others: Mapping[Key, BuiltResource], force: bool) -> BuildPlan:
        """This method compiles the sources. `others` are the resources that the same command built of other files."""
        self._refuse_studio_sources(sources)
        newer = dict(self._earlier_tables)
        if _WORDS in others:
            newer[_WORDS] = others[_WORDS].data
        built = self.compiler.compile_all(sources, newer)
        self.plan.warnings += map(warning_report, built.warnings)
        for script in built.scripts:
            if not force and (owner := self._other_source(script.number, script.file)):
                raise Sci0Error(
                    f"{script.file} is script {script.number}, which game.ini says is {owner.name}; "
                    "change the number in (script# ...), or give --force to replace that script"
                )
        self._plan_patches(self._resources(built, others))
        self._plan_sco_files(built.scripts)
        self.plan.warnings += self._stale_script_warnings(built.scripts)
        if _WORDS in others and (problem := _word_warning(self._in_game(_WORDS), others[_WORDS].data)):
            self.plan.warnings.append(_warning(others[_WORDS].source, problem))
        self.plan.notes += self._advice(built.scripts)
        return self.plan

    @staticmethod
    def _refuse_studio_sources(sources: list[Path]) -> None:
        """This method gives one error for several sources in SCI Studio's syntax.

        The compiler would give each of them an error of its own, and all would say the same.
        """
        names = [path.name for path in sources if _is_studio_source(path)]
        if len(names) > 1:
            raise Sci0Error(
                f"{sources[0].parent}: {_some(names)} are {STUDIO_ADVICE}. "
                "Meanwhile you can build a source in Sierra's syntax by naming its file"
            )

    def _tables_of_earlier_builds(self) -> dict[Key, bytes]:
        """This method returns the output folder's tables, where they extend the game's.

        Scripts that are built one by one into a folder outside the game must still agree on their new numbers.
        """
        tables = {}
        for key, parse in _TABLES.items():
            with suppress(Sci0Error):
                data = parse_patch(_contents(self._existing.get(str(key))), key.kind)
                in_game = parse(self.game.read(*key))
                if not self._into_game and parse(data)[: len(in_game)] == in_game:
                    tables[key] = data
        return tables

    @staticmethod
    def _resources(built: BuildOutput, others: Mapping[Key, BuiltResource]) -> dict[Key, BuiltResource]:
        resources = {key: BuiltResource(data, None) for key, data in built.tables.items()} | dict(others)
        for script in built.scripts:
            for key, data in script.resources.items():
                if key in resources:
                    raise Sci0Error(f"{script.file} and {resources[key].source} both make {key}; renumber one of them")
                resources[key] = BuiltResource(data, script.file)
        return resources

    def _plan_patches(self, resources: Mapping[Key, BuiltResource]) -> None:
        """This method plans the patch files.

        A resource that the game has already gets no patch file there, which would only hide the editor's saves.
        """
        for key, (data, source) in resources.items():
            path = self._existing.get(str(key), self.out / str(key))
            patch = build_patch(data, key.kind)
            if _contents(path) == patch or (self._into_game and not path.exists() and self._in_game(key) == data):
                self.plan.unchanged += 1
            else:
                only_grows = key in _TABLES and (self._into_game or key in self._earlier_tables)
                self.plan.patches.append(PlannedFile(path, patch, source, holds_no_work=only_grows))

    def _in_game(self, key: Key) -> bytes | None:
        with suppress(Sci0Error):
            return self.game.read(*key)
        return None

    def _plan_sco_files(self, scripts: list[ScriptOutput]) -> None:
        """This method plans the .sco files that have changed.

        A .sco file holds nothing that its source does not, whichever compiler wrote it.
        """
        folder = self.compiler.files.folder
        if not self._into_game:
            folder = self._existing.get("src", self.out / "src")
        existing = files_by_name(folder)
        for script in scripts:
            name = f"{script.file.stem}.sco"
            name = (self.compiler.files.find(name) or Path(name)).name  # The game's own spelling is kept.
            path = existing.get(name.lower(), folder / name)
            data = SCO.build(script.names)
            if (before := _contents(path)) != data:
                self.plan.sco_files.append(PlannedFile(path, data, script.file, before.startswith(SCO_MARK)))

    def _stale_script_warnings(self, scripts: list[ScriptOutput]) -> Iterator[str]:
        """This method warns of changes that affect scripts outside this build.

        Compiled scripts hold the numbers of globals, exports and properties, and so may need building too.
        """
        if set(self.game.numbers("script")) - {script.number for script in scripts}:
            for script in scripts:
                if change := _breaking_change(self._earlier_names(script), script.names):
                    yield _warning(script.file, f"{change}, so build every script that uses this one, too")

    def _earlier_names(self, script: ScriptOutput) -> ScriptNames | None:
        with suppress(Sci0Error):
            return parse_sco(_contents(self.compiler.files.find(f"{script.file.stem}.sco")))
        return None

    def _advice(self, scripts: list[ScriptOutput]) -> Iterator[str]:
        for script in scripts:
            if self._listed and script.number not in self._listed and not self.game.has("script", script.number):
                line = f"n{script.number:03}={script.file.stem}"
                yield f"For SCI Companion to list {script.file.name}, add the line {line} under [Script] in game.ini."
        packed = {str(key) for key in self.game.packed_resources}
        hiding = [file.path.name for file in self.plan.patches if file.path.name.lower() in packed]
        if hiding and self._into_game:
            yield hiding_note(hiding)
        if self.plan.patches and not self._into_game:
            yield f"The game itself is unchanged. To play what was built, copy all that is in {self.out} into it."


def _is_studio_source(path: Path) -> bool:
    with suppress(Sci0Error):
        return is_studio_syntax(read_source(path))
    return False


def _breaking_change(before: ScriptNames | None, after: ScriptNames) -> str:
    """This function names a change that makes the compiled scripts which use a script wrong, if there is one."""
    if before is None:
        return ""
    if after.number == 0:
        for number, name in enumerate(before.variables):
            if name and name in after.variables and after.variables[number : number + 1] != [name]:
                return f"the global {name} has moved"
    exports = {name for _, name in after.exports}
    for number, name in before.exports:
        if name in exports and (number, name) not in after.exports:
            return f"the export {name} has another number"
    classes = {described.name: described for described in after.classes}
    for described in before.classes:
        if described.name in classes and classes[described.name].properties != described.properties:
            return f"the properties of {described.name} have changed"
    return ""


def _word_warning(before: bytes | None, after: bytes) -> str:
    """This function says how a new vocab.000 could break the scripts that were compiled with the old one."""
    old_words = []
    with suppress(Sci0Error):
        old_words = vocab.parse_words(before or b"")
    groups = {word.text: word.group for word in vocab.parse_words(after)}
    if lost := [repr(word.text) for word in old_words if word.text not in groups]:
        return f"this lacks {_some(lost)}, which the game had; if that is not meant, add them and build again"
    if moved := [repr(word.text) for word in old_words if groups[word.text] != word.group]:
        return f"the group of {_some(moved)} has changed, so build every script with that word in a Said spec"
    return ""


def _warning(path: Path | None, problem: str) -> str:
    return f"sci0: {printable(f'{path}: warning: {problem}')}"
