"""Sierra's script language to SCI0 resources, for our own game and tests. docs/gull-point.md describes the language."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sci0.formats.container import Key
from sci0.formats.sco import SCO
from tools.compiler.declarations import Unit
from tools.compiler.program import Program
from tools.compiler.scripts import compile_unit, names_of
from tools.compiler.tables import Tables
from tools.compiler.vocabulary import parser_vocabularies


@dataclass
class Compiled:
    resources: dict[Key, bytes]  # scripts and vocabularies
    sco_files: dict[str, bytes]  # by file name
    script_names: dict[int, str]  # for game.ini


def compile_folders(*folders: Path) -> Compiled:
    """Every `.sc` file, with `words.txt`, `suffixes.txt` and `grammar.txt` where they exist.

    The folders count as one, and a file in a later one replaces its namesake.
    """
    files = {file.name: file for folder in folders for file in sorted(folder.iterdir())}
    vocabularies = parser_vocabularies(files)
    units = [Unit.from_file(file, files) for file in files.values() if file.suffix == ".sc"]
    compiled = compile_units(units, Tables.fresh(vocabularies))
    compiled.resources |= vocabularies
    return compiled


def compile_units(units: Iterable[Unit], tables: Tables) -> Compiled:
    """The scripts, and the vocabularies that they run with. `tables` may be those of a game that they are to join."""
    program = Program(units, tables)
    scripts = {Key("script", unit.number): compile_unit(program, unit) for unit in program.units}
    return Compiled(
        scripts | tables.vocabularies(),
        {f"{unit.name}.sco": SCO.build(names_of(program, unit)) for unit in program.units},
        {unit.number: unit.name for unit in program.units},
    )
