"""The scenes in which the conformance game dies."""

from tools.compiler.declarations import Unit
from tools.conformance.game import FOLDER


def death_scenes() -> dict[str, str]:
    """By the name of the export that each one runs."""
    unit = Unit.from_file(FOLDER / "source" / "Deaths.sc", {})
    return {
        name.text: f"(StartGame) (SetGlobal 1 {export}) (SetGlobal 0 {unit.number}) (Wait 60)"
        for export, name in unit.public.items()
    }
