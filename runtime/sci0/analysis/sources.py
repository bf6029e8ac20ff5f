"""This module leads from a place in a compiled script to a file and line of the author's source.

A compiled script has no line numbers. So its source is compiled again in memory, which gives a line for each
instruction, and the result is compared with the game's own script, one routine at a time. Where the code is the same,
the lines are proven to apply. Where it is not, because the source was edited since or cannot be compiled, only the
routine's first line is given, with a `Doubt` that says why. Where not even the routine can be found, there is no line.
The invariant is that a line is never wrong.

Nothing is read or compiled until it is asked for, and then only that script. Callers that run in every game import this
module inside a function, so that a game that nobody is debugging pays nothing for it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from sci0.analysis.effects import Site
from sci0.analysis.locations import Doubt, Location
from sci0.analysis.program import CompiledScript, Program, Routine, read_sco
from sci0.analysis.source_matching import ScriptMatch, WrittenObject, WrittenRoutine
from sci0.analysis.source_outline import Declaration, DeclarationKind, outline
from sci0.analysis.values import ScriptObject, Send, Variable
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.opcodes import Scope
from sci0.language.output import DeclaredVariable, ScriptOutput, SourceLine
from sci0.language.source_files import SourceFiles, is_studio_syntax, read_source

if TYPE_CHECKING:
    from sci0.language.compiler import Compiler


@dataclass(frozen=True)
class RoutineSource:
    """This is what the source says of one of the game's routines. Unless its lines are proven, only names are known."""

    routine: Routine
    name: str
    owner: str  # the source's name for a method's object; a procedure has ""
    heading: Location  # It has a doubt unless the lines are proven.
    lines: dict[int, Location] = field(default_factory=dict)  # by the offset of each instruction, in order
    parameters: Sequence[DeclaredVariable] = ()  # The first has the number 1, because parameter 0 is argc.
    temporaries: Sequence[DeclaredVariable] = ()

    def __str__(self) -> str:
        return f"{self.owner}::{self.name}" if self.owner else self.name

    def variable_name(self, variable: Variable) -> str:
        """This method returns the name of one of the routine's parameters or temporaries, or else its numbered name."""
        declared = self.parameters if variable.scope is Scope.PARAMETER else self.temporaries
        return next((found.name for found in declared if found.number == variable.index), variable.numbered_name)

    def locate(self, offset: int) -> Location:
        """This method returns the line of the instruction that holds the byte at an offset, or else the heading."""
        if offset in self.lines:
            return self.lines[offset]
        start = max((start for start in self.lines if start < offset), default=None)
        return self.heading if start is None else self.lines[start]


class ScriptSource:
    """This class holds one script's source, as it was when it was first asked for, beside the game's script."""

    def __init__(self, sources: "Sources", script: CompiledScript, path: Path, text: str) -> None:
        self._sources = sources
        self.script = script
        self.path = path
        self.file = sources.name_of(path)
        self.text = text
        self._routines: dict[Routine, RoutineSource | None] = {}

    @cached_property
    def output(self) -> ScriptOutput | None:
        """This is what the source compiles to, or None if it cannot be compiled."""
        if is_studio_syntax(self.text):
            return None
        try:
            output = self._sources.compiler.compile(self.path, self.text)
        except Exception:  # Lines are only a help, so not even a fault of our compiler may stop what asked for them.
            return None
        return output if output.number == self.script.number else None

    @cached_property
    def doubt(self) -> Doubt:
        """This is the reason to give when an instruction's exact line in this source cannot be established."""
        if self.output:
            return Doubt.DIFFERS
        return Doubt.STUDIO_SYNTAX if is_studio_syntax(self.text) else Doubt.NOT_COMPILED

    @cached_property
    def match(self) -> ScriptMatch:
        program = self._sources.program
        if self.output:
            return ScriptMatch.of_output(program, self.script, self.output)
        return ScriptMatch.of_outline(program, self.script, self.path, self._declarations)

    @cached_property
    def _declarations(self) -> list[Declaration]:
        return outline(self.text)

    def location(self, line: SourceLine, doubt: Doubt | None = None) -> Location:
        """This method turns one of the compiler's lines into a location."""
        return Location(self._sources.name_of(line.file), line.line, doubt)

    # Code

    def routine(self, routine: Routine) -> RoutineSource | None:
        """This method returns the source of one of the script's routines, or None if it cannot be found."""
        if routine not in self._routines:
            written = self.match.routines.get(routine)
            self._routines[routine] = self._describe(routine, written) if written else None
        return self._routines[routine]

    def _describe(self, routine: Routine, written: WrittenRoutine) -> RoutineSource:
        owner = written.owner.name if written.owner else ""
        output = written.output
        if not output or not written.draft or not self.match.has_same_code(routine):
            return RoutineSource(routine, written.name, owner, self.location(written.line, self.doubt))
        locations = {entry.line: self.location(entry.line) for entry in output.lines}
        offsets = zip(routine.code, written.draft.code, strict=True)
        lines = {offset: locations[output.line_at(draft_offset)] for offset, draft_offset in offsets}
        heading = self.location(written.line)
        return RoutineSource(routine, written.name, owner, heading, lines, output.parameters, output.temporaries)

    @property
    def routines(self) -> list[RoutineSource]:
        """These are all the script's routines that can be found in the source, in the order of their offsets."""
        return list(filter(None, map(self.routine, self.script.routines.values())))

    def routine_at(self, offset: int) -> RoutineSource | None:
        """This method returns the source of the routine that holds the byte at an offset."""
        for start, routine in reversed(self.script.routines.items()):
            if start <= offset:
                return self.routine(routine) if offset < routine.code[max(routine.code)].end else None
        return None

    def offsets_of(self, line: int) -> list[int]:
        """This method returns the offsets of the instructions that are proven to come from a line of this file."""
        wanted = Location(self.file, line)
        return [offset for routine in self.routines for offset, location in routine.lines.items() if location == wanted]

    def locate(self, offset: int) -> Location | None:
        """This method returns the line of the object that starts at an offset, or of the instruction that holds it."""
        if found := self.script.object_at(offset):
            return self.locate_object(found)
        routine = self.routine_at(offset)
        return routine.locate(offset) if routine else None

    # Objects and variables

    def locate_object(self, found: ScriptObject, property_name: str = "") -> Location | None:
        """This method returns the line on which an object gives a property its value, or else its first line."""
        written = self.match.objects.get(found)
        if not written:
            return None
        heading = self.location(written.line)
        if not property_name:
            return heading
        value = found.properties.get(property_name)
        if not written.draft or not self.match.is_same(value, written.draft.properties.get(property_name)):
            return heading._replace(doubt=self.doubt)
        return self.property_line(written, property_name) or heading

    def property_line(self, written: WrittenObject, name: str) -> Location | None:
        """This method returns the line on which the source gives a property its value, whatever the game has."""
        for declaration in self._declarations if written.line.file == self.path else ():
            is_it = declaration.kind is DeclarationKind.OBJECT and declaration.name == written.name
            if is_it and (token := declaration.property_value(name)):
                return Location(self.file, token.line)
        return None

    @cached_property
    def declared_variables(self) -> Sequence[DeclaredVariable]:
        """These are the locals that the source declares.

        There are none unless the source compiles to the same code as the game's script, since an edit may move them.
        """
        if not self.output or sum(variable.size for variable in self.output.variables) != len(self.script.locals):
            return ()
        return self.output.variables if all(map(self.match.has_same_code, self.script.routines.values())) else ()

    def locate_variable(self, number: int) -> Location | None:
        """This method returns the line that declares one of the script's variables."""
        for variable in self.declared_variables:
            if variable.number <= number < variable.number + variable.size:
                return self.location(variable.line)
        return None


class Sources:
    """This class finds the sources of one game's scripts. A game without sources has no locations, and no errors."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.game = program.game
        self._scripts: dict[int, ScriptSource | None] = {}
        self._variable_names: dict[int, list[str]] = {}
        self._texts: dict[str, str | None] = {}
        self._names: dict[Path, str] = {}

    @cached_property
    def files(self) -> SourceFiles | None:
        with suppress(Sci0Error):
            return SourceFiles(self.game)
        return None

    @cached_property
    def compiler(self) -> "Compiler":
        from sci0.language.compiler import Compiler

        return Compiler(self.game)

    def script(self, number: int) -> ScriptSource | None:
        """This method returns a script's source, or None if the source or the script is missing or cannot be read."""
        if number not in self._scripts:
            script = self.program.script(number)
            path = self.files.source_of(number) if self.files and script else None
            text = self.text(self.name_of(path)) if path else None
            self._scripts[number] = ScriptSource(self, script, path, text) if script and path and text else None
        return self._scripts[number]

    def forget(self, script: int) -> None:
        """This method frees what was compiled of a script, for a caller that goes through a whole game once."""
        self._scripts.pop(script, None)

    def locate(self, script: int, offset: int) -> Location | None:
        """This method returns the line of the object that starts at an offset, or of the instruction that holds it."""
        source = self.script(script)
        return source.locate(offset) if source else None

    def locate_site(self, site: Site) -> Location | None:
        """This method returns the line of a step, a property's value, a variable, or the start of a routine or object.

        One send may have a message on each of several lines, so a message is found by the push of its selector.
        """
        source = self.script(site.script)
        if source is None:
            return None
        if site.step:
            return source.locate(site.step.selector_at if isinstance(site.step, Send) else site.step.at)
        if isinstance(site.within, Routine):
            routine = source.routine_at(site.within.offset)
            return routine.heading if routine else None
        if site.within and (found := source.script.object_at(site.within.offset)):
            return source.locate_object(found, site.property_name)
        return None if site.variable is None else source.locate_variable(site.variable)

    def routine_at(self, script: int, offset: int) -> RoutineSource | None:
        """This method returns the source of the routine that holds the byte at an offset."""
        source = self.script(script)
        return source.routine_at(offset) if source else None

    def variable_names(self, script: int) -> list[str]:
        """This method returns a name for each of a script's locals, or nothing if their names are not known.

        The elements of an array after its first have empty names. The names are the source's if that is as it was
        built, and otherwise those of the .sco file, which is written with each build.
        """
        if script not in self._variable_names:
            self._variable_names[script] = self._names_in_source(script) or self._names_in_sco(script)
        return self._variable_names[script]

    def variable_name(self, routine: Routine, variable: Variable) -> str:
        """This method returns the name by which a routine knows a variable of any scope, or else its numbered name."""
        if variable.scope in (Scope.GLOBAL, Scope.LOCAL):
            names = self.variable_names(routine.script if variable.scope is Scope.LOCAL else 0)
            return (names[variable.index] if variable.index < len(names) else "") or variable.numbered_name
        source = self.routine_at(routine.script, routine.offset)
        return source.variable_name(variable) if source else variable.numbered_name

    def has_variable(self, script: int, name: str) -> bool:
        """This method says whether a script has a local of some name. It compiles only a source that has the word."""
        source = self.script(script)
        could_have_it = (source and name in source.text) or name in self._names_in_sco(script)
        return bool(could_have_it) and name in self.variable_names(script)

    def _names_in_source(self, script: int) -> list[str]:
        source = self.script(script)
        declared = source.declared_variables if source else ()
        return [name for variable in declared for name in [variable.name] + [""] * (variable.size - 1)]

    def _names_in_sco(self, script: int) -> list[str]:
        built = self.program.script(script)
        sco = read_sco(self.game, script)
        return sco.variables if built and sco and len(sco.variables) == len(built.locals) else []

    # Files

    def name_of(self, path: Path) -> str:
        """This method returns a file's path from the game's folder, spelt as on disk, with / between its parts."""
        if path not in self._names:
            is_inside = path.is_relative_to(self.game.path)
            self._names[path] = (path.relative_to(self.game.path) if is_inside else path.absolute()).as_posix()
        return self._names[path]

    def text(self, file: str) -> str | None:
        """This method returns the text of a location's file, which is read once, or None if it cannot be read."""
        if file not in self._texts:
            self._texts[file] = None
            with suppress(Sci0Error):
                self._texts[file] = read_source(self.game.path / file)
        return self._texts[file]

    def lines(self, file: str) -> list[str]:
        """This method returns the lines of a location's file. Line 1 has the index 0."""
        text = self.text(file)
        return text.removesuffix("\n").split("\n") if text else []

    def quote(self, location: Location) -> str:
        """This method returns the text of one line, without its indentation."""
        return "".join(self.lines(location.file)[location.line - 1 : location.line]).strip()


@lru_cache(maxsize=2)
def sources_of(game: Game) -> Sources:
    """This function returns a game's sources, which all callers share. After an edit, make a new `Game`."""
    return Sources(Program(game))
