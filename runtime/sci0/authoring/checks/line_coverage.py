"""Line coverage says which lines of a game's sources have run, for the report's page and for an LCOV file.

A line has run if any instruction that it compiles to has. A routine whose lines are not proven, as when its source has
been edited since the build, counts with its first line alone, which has run if the routine was called.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sci0.analysis.locations import Location
from sci0.analysis.sources import RoutineSource, Sources
from sci0.authoring.checks.figures import Share
from sci0.driver.coverage import Coverage
from sci0.errors import printable

LCOV_FILE = "lcov.info"  # beside a report's page
_ENDS_OF_CLAUSES = ("jmp", "toss", "ret")


class RoutineCoverage(NamedTuple):
    """This says whether a method or a procedure was called."""

    name: str
    heading: Location
    was_called: bool


@dataclass
class FileCoverage:
    """This is the coverage of one source file."""

    file: str  # as in a location
    lines: dict[int, bool] = field(default_factory=dict)  # whether it ran, for each line that has code
    partly_run: set[int] = field(default_factory=set)  # lines such as `(if test action)` of which only the test ran
    routines: list[RoutineCoverage] = field(default_factory=list)

    @property
    def share(self) -> Share:
        return Share(sum(self.lines.values()), len(self.lines))


def line_coverage(sources: Sources, coverage: Coverage, scripts: Iterable[int]) -> list[FileCoverage]:
    """This function returns the coverage of those of some scripts that have sources, in the order of their names."""
    files: dict[str, FileCoverage] = {}

    def of_file(location: Location) -> FileCoverage:
        return files.setdefault(location.file, FileCoverage(location.file))

    for source in filter(None, map(sources.script, scripts)):
        for routine in source.routines:
            was_called = coverage.has_run(source.script.number, routine.routine.offset)
            of_file(routine.heading).routines.append(RoutineCoverage(str(routine), routine.heading, was_called))
            for location, has_run in [(routine.heading, was_called), *_instructions(routine, coverage)]:
                lines = of_file(location).lines
                lines[location.line] = has_run or lines.get(location.line, False)
            for location in _lines_with_skipped_code(routine, coverage):
                of_file(location).partly_run.add(location.line)
    for covered in files.values():
        covered.partly_run = {line for line in covered.partly_run if covered.lines[line]}
    return sorted(files.values(), key=lambda covered: covered.file.lower())


def _instructions(source: RoutineSource, coverage: Coverage) -> Iterator[tuple[Location, bool]]:
    return ((location, coverage.has_run(source.routine.script, offset)) for offset, location in source.lines.items())


def _lines_with_skipped_code(source: RoutineSource, coverage: Coverage) -> Iterator[Location]:
    """This function yields the lines of the instructions that never ran, apart from those that only end a clause."""
    routine = source.routine
    for offset, location in source.lines.items():
        if not coverage.has_run(routine.script, offset) and routine.code[offset].opcode.name not in _ENDS_OF_CLAUSES:
            yield location


def lcov(files: Iterable[FileCoverage], game_folder: Path) -> bytes:
    """This function writes an LCOV tracefile. Its paths are absolute, so that genhtml finds them from any folder.

    The machine notes only whether an instruction ran, so every count is 0 or 1.
    """
    lines = ["TN:sci0"]
    for covered in files:
        # LCOV tells functions apart by name, and a comma ends a field.
        routines = {printable(routine.name).replace(",", " "): routine for routine in covered.routines}
        lines.append(f"SF:{game_folder.resolve() / covered.file}")
        lines += [f"FN:{routine.heading.line},{name}" for name, routine in routines.items()]
        lines += [f"FNDA:{int(routine.was_called)},{name}" for name, routine in routines.items()]
        lines += [f"FNF:{len(routines)}", f"FNH:{sum(routine.was_called for routine in routines.values())}"]
        lines += [f"DA:{line},{int(has_run)}" for line, has_run in sorted(covered.lines.items())]
        lines += [f"LF:{covered.share.total}", f"LH:{covered.share.reached}", "end_of_record"]
    return os.fsencode("".join(f"{line}\n" for line in lines))
