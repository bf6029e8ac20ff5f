"""A listing is a script as the source view shows it: either its source, or its disassembly.

A place in a script is shown in the source only where `analysis.sources` has proven its line. Everywhere else it is
shown in the disassembly, which is always right.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sci0.analysis.disassembly import Disassembler
from sci0.analysis.program import Routine
from sci0.analysis.sources import RoutineSource, sources_of
from sci0.analysis.values import Spec
from sci0.formats.game import Game
from sci0.formats.opcodes import Instruction
from sci0.pmachine.names import Names

_MOST_QUOTED_LINES = 4
_TAB_COLUMNS = 4  # as in SCI Companion's editor


class CodePlace(NamedTuple):
    """A place is a byte of a script, which stays the same wherever the script is loaded."""

    script: int
    offset: int


def place_at(names: Names, address: int) -> CodePlace | None:
    """This function returns an address's place, or None in no script or in an older one from a saved game."""
    found = names.script_at(address)
    return CodePlace(*found) if found and names.is_current(found[0]) else None


@dataclass(eq=False)
class Listing:
    """A listing has a label and a text for each line. The labels are line numbers, or else offsets."""

    script: int
    title: str  # such as "rm066.sc" or "script.066"
    is_source: bool
    labels: Sequence[str]
    texts: Sequence[str]
    # For each line that has code, these are the offsets at which the line begins. Two routines may share a line.
    starts: dict[int, list[int]] = field(default_factory=dict)


class CodeLine(NamedTuple):
    """A code line is one line of a listing. As text it is "rm066.sc:303" or "script.066, offset 1204"."""

    listing: Listing
    row: int  # the first line has the row 0

    def __str__(self) -> str:
        separator = ":" if self.listing.is_source else ", offset "
        return f"{self.listing.title}{separator}{self.listing.labels[self.row]}"

    @property
    def text(self) -> str:
        """The text is the line on its own, with the next few lines if its expression goes on over them."""
        text = ""
        for line in self.listing.texts[self.row : self.row + _MOST_QUOTED_LINES]:
            text += f" {line}"
            if text.count("(") <= text.count(")"):
                break
        return " ".join(text.split())

    @property
    def places(self) -> list[CodePlace]:
        """These are the instructions with which the line begins. A line without code has none."""
        return [CodePlace(self.listing.script, offset) for offset in self.listing.starts.get(self.row, ())]


class CodeBrowser:
    """The browser makes the listings of one game's scripts, each when it is first asked for."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.sources = sources_of(game)
        self.prefers_disassembly = False
        self._source_listings: dict[int, Listing | None] = {}
        self._disassemblies: dict[int, tuple[Listing, dict[int, int]]] = {}  # with the row of each offset

    def title(self, script: int) -> str:
        """This method returns the name of a script's source file, or else of its resource. It compiles nothing."""
        path = self.sources.files.source_of(script) if self.sources.files else None
        return path.name if path else f"script.{script:03}"

    def routine_at(self, place: CodePlace) -> Routine | None:
        for start, routine in reversed(self.sources.program.routines(place.script).items()):
            if start <= place.offset:
                return routine if place.offset < routine.code[max(routine.code)].end else None
        return None

    def instruction_at(self, place: CodePlace) -> tuple[int, Instruction] | None:
        """This method returns the offset and the instruction that holds the byte at a place."""
        routine = self.routine_at(place)
        return next((entry for entry in routine.code.items() if place.offset < entry[1].end), None) if routine else None

    def proven_source(self, place: CodePlace) -> RoutineSource | None:
        """This method returns the source of the routine at a place, if that is what the game's code was made from."""
        source = self.sources.routine_at(*place)
        return source if source and source.lines else None

    def line_at(self, place: CodePlace | None) -> CodeLine | None:
        """This method returns the line of the instruction at a place, or None if no instruction is there."""
        if place is None:
            return None
        if not self.prefers_disassembly and (line := self._source_line_at(place)):
            return line
        found = self.instruction_at(place)
        if found is None:
            return None
        listing, rows = self._disassembly(place.script)
        return CodeLine(listing, rows[found[0]])

    def describe(self, place: CodePlace | None) -> str:
        """This method names a place's line. If that is not proven, it names the routine's first line and says so."""
        routine = self.sources.routine_at(*place) if place and not self.prefers_disassembly else None
        if routine and routine.heading.doubt:
            return f"{routine.heading.file.rpartition('/')[2]}:{routine.heading.line} (first line only)"
        return str(self.line_at(place) or "no line")

    def _source_line_at(self, place: CodePlace) -> CodeLine | None:
        routine = self.proven_source(place)
        if routine is None:
            return None
        location = routine.locate(place.offset)
        return self.source_line(place.script, location.line) if location.file == routine.heading.file else None

    def line_of_spec(self, spec: CodePlace | None, call: CodePlace | None) -> CodeLine | None:
        """This method returns the line that has a Said spec, if that is not the line of the call that tried it.

        Such a spec is the property of an object, or was passed to a procedure or to the menu bar.
        """
        source = self.sources.script(spec.script) if spec else None
        if not spec or not source or (call and self._mentions(self.routine_at(call), spec)):
            return None
        for owner in source.script.objects:
            for name, value in owner.properties.items():
                if isinstance(value, Spec) and value.offset == spec.offset:
                    location = source.locate_object(owner, name)
                    return self.source_line(spec.script, location.line) if location and not location.doubt else None
        mentions = [at for routine in source.script.routines.values() for at in self._mentions(routine, spec)]
        return self._source_line_at(CodePlace(spec.script, mentions[0])) if len(mentions) == 1 else None

    def _mentions(self, routine: Routine | None, place: CodePlace) -> list[int]:
        """This method returns the offsets of a routine's instructions that take the address of a place."""
        code = routine.code if routine and routine.script == place.script else {}
        return [
            at
            for at, instruction in code.items()
            if instruction.opcode.name in ("lofsa", "lofss")
            and instruction.end + instruction.operands[0] & 0xFFFF == place.offset
        ]

    def source_line(self, script: int, number: int) -> CodeLine | None:
        """This method returns a line of a script's source by its number, which counts from 1."""
        listing = self.source_listing(script)
        return CodeLine(listing, number - 1) if listing and 0 < number <= len(listing.texts) else None

    def listing(self, script: int) -> Listing:
        """This method returns a script's source, unless that has no line that is proven, and else its disassembly."""
        source = None if self.prefers_disassembly else self.source_listing(script)
        return source if source and source.starts else self.disassembly(script)

    def source_listing(self, script: int) -> Listing | None:
        if script not in self._source_listings:
            self._source_listings[script] = self._make_source_listing(script)
        return self._source_listings[script]

    def _make_source_listing(self, script: int) -> Listing | None:
        source = self.sources.script(script)
        if source is None:
            return None
        texts = [text.expandtabs(_TAB_COLUMNS) for text in self.sources.lines(source.file)]
        starts = defaultdict(list)
        for routine in source.routines:
            first_offsets = {location: offset for offset, location in reversed(routine.lines.items())}
            if routine.lines:  # A breakpoint on a heading is at the routine's first instruction.
                first_offsets[routine.heading] = routine.routine.offset
            for location, offset in first_offsets.items():
                if location.file == source.file:
                    starts[location.line - 1].append(offset)
        labels = [str(row + 1) for row in range(len(texts))]
        return Listing(script, source.path.name, True, labels, texts, dict(starts))

    def disassembly(self, script: int) -> Listing:
        return self._disassembly(script)[0]

    @cached_property
    def _disassembler(self) -> Disassembler:
        return Disassembler(self.game, sources=self.sources)

    def _disassembly(self, script: int) -> tuple[Listing, dict[int, int]]:
        if script not in self._disassemblies:
            labels: list[str] = []
            texts: list[str] = []
            rows = {}
            for routine in self.sources.program.routines(script).values():
                labels += ["", ""]
                texts += ["", f"; {self.routine_name(routine)}"]
                for offset, text in self._disassembler.instructions(routine):
                    rows[offset] = len(texts)
                    labels.append(str(offset))
                    texts.append(f"    {text}")
            starts = {row: [offset] for offset, row in rows.items()}
            listing = Listing(script, f"script.{script:03}", False, labels, texts, starts)
            self._disassemblies[script] = listing, rows
        return self._disassemblies[script]

    def routine_name(self, routine: Routine) -> str:
        """This method names a routine, from the source if it can, since only that names a local procedure."""
        return str(self.sources.routine_at(routine.script, routine.offset) or routine)

    def why_disassembly(self, script: int, place: CodePlace | None = None) -> str:
        """This method says why a script, or the routine at a place in it, is not shown as source."""
        source = self.sources.script(script)
        if source is None:
            return "The game has no source for this script."
        if self.prefers_disassembly:
            return ""
        routine = self.sources.routine_at(*place) if place else None
        where = f"{source.path.name}:{routine.heading.line}" if routine else source.path.name
        return f"{where} is not shown, as {source.doubt.value}."
