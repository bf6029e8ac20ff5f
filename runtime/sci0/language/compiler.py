"""This module compiles a game's .sc files, in SCI Companion's Sierra syntax, to the bytes that SCI Companion makes.

A source goes through these steps:

1. `reader` turns its text into forms, and `declarations` sorts those into defines, variables, procedures and objects.
2. `symbols` adds its new selectors and classes to the game's `tables`, and finds the names that it takes from others.
3. `routines`, `expressions` and `operands` emit each routine's instructions to the `assembler`.
4. `linker` puts the blocks together, and describes the result with the types of `output`.

The first two steps are done for all the sources of a run before the third begins, so the sources may refer to each
other in any order. Nothing here writes a file.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.files import read_bytes
from sci0.formats.container import Key
from sci0.formats.game import Game
from sci0.formats.sco import ScriptNames, parse_sco, script_of_sco
from sci0.formats.vocab import Vocab
from sci0.language.constants import Defines
from sci0.language.declarations import Declarations, Headers
from sci0.language.errors import CompileErrors, in_order
from sci0.language.linker import Linker
from sci0.language.output import ScriptOutput
from sci0.language.reader import VERBATIM_SCRIPT, Form, Source, SourceError, read
from sci0.language.releases import has_pasted_punctuation, release_of
from sci0.language.source_files import SourceFiles, read_source
from sci0.language.symbols import PublicNames, ScriptSymbols
from sci0.language.tables import GameTables


@dataclass(frozen=True)
class BuildOutput:
    """This is what one run of the compiler made. `tables` are vocab.996 and vocab.997, if they were added to."""

    scripts: list[ScriptOutput]
    tables: dict[Key, bytes]
    warnings: list[SourceError]


class Compiler:
    """A compiler compiles sources for one game. `folder` holds the sources, and is the game's `src` by default."""

    def __init__(self, game: Game, folder: Path | None = None) -> None:
        self.game = game
        self.files = SourceFiles(game, folder)
        self._headers = Headers(self.files.files)

    def compile(self, path: Path, text: str | None = None) -> ScriptOutput:
        """This method compiles one source, against the other scripts as they were last compiled.

        `text` may stand in for the file's own. The method raises CompileErrors if the source has mistakes.
        """
        compilation = self._begin()
        compilation.add(Source(str(path), read_source(path) if text is None else text))
        output = compilation.finish()
        [script] = output.scripts
        return replace(script, resources=script.resources | output.tables, warnings=output.warnings)

    def compile_all(self, paths: Iterable[Path], newer: Mapping[Key, bytes] | None = None) -> BuildOutput:
        """This method compiles some sources together. `newer` has vocab resources to use in place of the game's."""
        compilation = self._begin(newer)
        for path in paths:
            compilation.add_file(path)
        return compilation.finish()

    def number_of(self, path: Path, text: str) -> int | None:
        """This method returns the script number that a source states, unless a mistake hides it."""
        return Declarations(Source(str(path), text), self._headers).number

    def defines(self, path: Path, text: str) -> Defines:
        """This method returns what a header would define if it had some text. A mistake in it is passed over."""
        return Headers(self.files.files).read(Source(str(path), text)).defines

    def _begin(self, newer: Mapping[Key, bytes] | None = None) -> "Compilation":
        def read_vocab(number: int) -> bytes | None:
            if newer and Key("vocab", number) in newer:
                return newer[Key("vocab", number)]
            is_needed = number in (Vocab.CLASSES, Vocab.SELECTORS)
            return self.game.read("vocab", number) if is_needed or self.game.has("vocab", number) else None

        compilation = Compilation(GameTables(read_vocab), self._headers, self._compiled_script)
        compilation.unbuilt_names = self.game.unbuilt_names
        return compilation

    def _compiled_script(self, number: int) -> bytes:
        with suppress(Sci0Error):
            return self.game.read("script", number)
        return b""


class Compilation:
    """A compilation is one run of the compiler: sources are added to it, and `finish` compiles them all.

    It also answers each source's questions about the other scripts. Those that are not added are known by the .sco
    files among `headers.files`, or by their sources where a .sco file is missing. `compiled_script` returns the
    game's copy of a script, or nothing, by which the compiler tells which release of SCI Companion to follow.
    """

    def __init__(
        self, tables: GameTables, headers: Headers, compiled_script: Callable[[int], bytes] = lambda number: b""
    ) -> None:
        self.tables = tables
        self.planned_species: Mapping[str, int] = {}  # for the classes of a script that has no .sco file
        self.unbuilt_names: Mapping[int, ScriptNames] = {}  # These stand in for the .sco files of some scripts.
        self._headers = headers
        self._files = headers.files
        self._compiled_script = compiled_script
        self._added: list[Declarations] = []
        self._consulted: list[Declarations] = []  # These are read only because their .sco files are missing.
        self._scripts: dict[int, ScriptSymbols] = {}
        self._by_name: dict[str, PublicNames | None] = {}  # The names are in lower case.
        self._sco_names: dict[int, str] | None = None
        self._newest_names: dict[str, set[str]] = {}  # for each script, those that its .sco file lacks
        self._errors: list[SourceError] = []

    def add_file(self, path: Path) -> None:
        try:
            self.add(Source(str(path), read_source(path)))
        except Sci0Error as error:
            problem = str(error).removeprefix(f"{path}: ")
            self._errors.append(SourceError(problem, Source(str(path), ""), 0))

    def add(self, source: Source, forms: list[Form] | None = None, predefined: Defines | None = None) -> Declarations:
        """This method adds a source. `forms` may stand in for its own, and `predefined` for a header."""
        declared = Declarations(source, self._headers, forms, predefined)
        if forms is None and self._keeps_pasted_punctuation(declared):
            source = Source(source.name, source.text)
            declared = Declarations(source, self._headers, read(source, 0, VERBATIM_SCRIPT), predefined)
        self._added.append(declared)
        return declared

    def _keeps_pasted_punctuation(self, declared: Declarations) -> bool:
        """This method tells whether a source's curly quotes stay, which they do if the game's copy has them too."""
        if declared.number is None or declared.source.text.isascii():
            return False
        return has_pasted_punctuation(self._compiled_script(declared.number))

    def finish(self, everything_visible: Iterable[PublicNames] | None = None) -> BuildOutput:
        """This method compiles the sources, or raises CompileErrors with the mistakes of all of them.

        With `everything_visible`, `use` is not needed: each source sees all the others, and these scripts too.
        """
        for declared in sorted(self._added, key=lambda declared: declared.number or 0):
            if declared.is_whole and declared.number is not None:
                self._register(declared, declared.number)
        if everything_visible is not None:
            visible = [*(symbols.public for symbols in self._scripts.values()), *everything_visible]
            for symbols in self._scripts.values():
                symbols.see(visible)
        outputs = [output for symbols in self._scripts.values() if (output := self._link(symbols))]
        logs = [declared.log for declared in self._added]
        errors = [error for declared in (*self._added, *self._consulted) for error in declared.log.errors]
        errors += self._errors
        if errors or len(outputs) < len(self._added):
            raise CompileErrors([*errors, *self._headers.errors])
        warnings = in_order(warning for log in logs for warning in log.warnings)
        return BuildOutput(outputs, self.tables.changed_resources(), warnings)

    def _register(self, declared: Declarations, number: int) -> None:
        if number in self._scripts:
            other = Path(self._scripts[number].declared.source.name).name
            problem = f"{other} is script {number} too; give one of them another number"
            self._errors.append(declared.log.error(problem, declared.number_form))
            return
        earlier = None
        with suppress(Sci0Error):  # A damaged .sco file is about to be replaced.
            earlier = self._read_sco(declared.name.lower())
        earlier_species = earlier.species if earlier and earlier.number == number else self.planned_species
        self._scripts[number] = ScriptSymbols(declared, number, self.tables, self, earlier_species)
        self._by_name[declared.name.lower()] = self._scripts[number].public

    def _link(self, symbols: ScriptSymbols) -> ScriptOutput | None:
        with symbols.log.up_to_the_limit():
            if symbols.finds_all_used():
                return self._link_as_before(symbols)
        return None

    def _link_as_before(self, symbols: ScriptSymbols) -> ScriptOutput | None:
        """This method links a script as the release of SCI Companion that compiled the game's copy would."""
        compiled = self._compiled_script(symbols.number)
        release = release_of(compiled, self._compiled_script(0))
        linker = Linker(symbols, release)
        output = linker.link()
        if output and output.data != compiled and release.drops_empty_clauses and linker.avoided_faults:
            faulty = Linker(symbols, release._replace(has_earliest_faults=True)).link()
            if faulty and faulty.data == compiled:
                for problem, form in linker.avoided_faults:
                    advice = "sci0 does the same until you change this script, and then compiles it as it is written"
                    symbols.log.warn(f"the SCI Companion that built this script {problem}; {advice}", form)
                return faulty
        return output

    def named(self, name: str) -> PublicNames | None:
        name = name.lower()
        if name not in self._by_name:
            self._by_name[name] = self._read_sco(name) or self._read_declarations(name)
        return self._by_name[name]

    def numbered(self, number: int) -> PublicNames | None:
        if number in self._scripts:
            return self._scripts[number].public
        if self._sco_names is None:
            self._sco_names = {}
            for name, path in self._files.items():
                if name.endswith(".sco"):
                    with suppress(Sci0Error):
                        self._sco_names[script_of_sco(read_bytes(path))] = name.removesuffix(".sco")
        with suppress(Sci0Error):
            return self.named(self._sco_names[number]) if number in self._sco_names else None
        return None

    def every_script(self) -> list[PublicNames]:
        for name in self._files:
            if name.endswith(".sco"):
                with suppress(Sci0Error):
                    self.named(name.removesuffix(".sco"))
        return [script for script in self._by_name.values() if script]

    def source_declares(self, script: PublicNames, name: str) -> bool:
        if script.name not in self._newest_names:
            self._newest_names[script.name] = self._names_in_source(script) - {
                *script.variables,
                *script.species,
                *script.exports,
            }
        return name in self._newest_names[script.name]

    def _names_in_source(self, script: PublicNames) -> set[str]:
        path = self._files.get(f"{script.name.lower()}.sc")
        if path is None or script.number in self._scripts:
            return set()
        try:
            declared = Declarations(Source(str(path), read_source(path)), self._headers)
        except Sci0Error:
            return set()
        names = {name for name, declaration in declared.objects.items() if declaration.is_class}
        names |= {name.text for name in declared.exports.values()}
        return names | set(declared.variables) if script.number == 0 else names

    def script_names(self) -> set[str]:
        return {path.stem for name, path in self._files.items() if name.endswith((".sc", ".sco"))}

    def _read_sco(self, name: str) -> PublicNames | None:
        path = self._files.get(f"{name}.sco")
        if path is None:
            return None
        data = read_bytes(path)
        try:
            names = parse_sco(data)
        except Sci0Error as error:
            raise Sci0Error(f"{path.name}: {error}; build {path.stem}.sc to make it anew") from None
        return PublicNames.of_sco(self._files.get(f"{name}.sc", path).stem, self.unbuilt_names.get(names.number, names))

    def _read_declarations(self, name: str) -> PublicNames | None:
        """This method reads a script's public names from its source.

        A script that has no .sco file, as after a checkout that leaves them out, is known by its source.
        """
        path = self._files.get(f"{name}.sc")
        if path is None:
            return None
        declared = Declarations(Source(str(path), read_source(path)), self._headers)
        if not declared.is_whole or declared.number is None:
            raise Sci0Error(f"there is no {path.stem}.sco, and {path.name} does not compile; build that one first")
        self._consulted.append(declared)
        return ScriptSymbols(declared, declared.number, self.tables, self, {}).public
