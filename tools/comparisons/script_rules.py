"""This tool confirms that the mistakes in `script_mistakes.py` change a game, and that the rules' advice fixes them.

Each is played on Sierra's interpreter, before and after its fix. Those of the rule `scummvm` are played in ScummVM.
"""

import sys
import tempfile
from pathlib import Path

import click

from sci0 import Game
from sci0.language.reader import Source
from tools.comparisons.script_mistakes import MISTAKES, SCUMMVM_MISTAKES, TOWER, Mistake, build
from tools.comparisons.scummvm import running_scummvm
from tools.recorder.base import Base
from tools.recorder.commands import base_option
from tools.recorder.recording import InterpreterStopped, record


def _scene(mistake: Mistake) -> Source:
    return Source("<case>", f"(StartGame) (Wait 60) {mistake.actions} (Log (Global 11) (Global 14))")


def _plays_on_sierras(mistake: Mistake, game: Path, base: Base) -> bool:
    try:
        return record(_scene(mistake), Game(game), base).log == [[TOWER, 1]]
    except InterpreterStopped:
        return False


def _plays_in_scummvm(mistake: Mistake, game: Path) -> bool:
    with running_scummvm(game) as scummvm:
        scummvm.play(_scene(mistake))
        return not scummvm.failure


def _is_confirmed(mistake: Mistake, base: Base) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        wrong = build(mistake, Path(folder, "wrong"))
        right = build(mistake, Path(folder, "right"), is_fixed=True)
        if mistake.rule == "scummvm":
            both_play = all(_plays_on_sierras(mistake, game, base) for game in (wrong, right))
            return both_play and not _plays_in_scummvm(mistake, wrong) and _plays_in_scummvm(mistake, right)
        is_harmless = not mistake.words
        return _plays_on_sierras(mistake, right, base) and _plays_on_sierras(mistake, wrong, base) == is_harmless


@click.command(help=__doc__)
@base_option
@click.option("--scummvm", is_flag=True, help="Play ScummVM's mistakes in the place of the others.")
def main(base: Path, scummvm: bool) -> None:
    sierra = Base(base)
    mistakes = SCUMMVM_MISTAKES if scummvm else MISTAKES
    refuted = [name for name, mistake in mistakes.items() if not _is_confirmed(mistake, sierra)]
    for name in refuted:
        click.echo(f"{name}: check and the interpreter disagree")
    click.echo(f"{len(mistakes) - len(refuted)} of {len(mistakes)} confirmed")
    sys.exit(1 if refuted else 0)


if __name__ == "__main__":
    main()
