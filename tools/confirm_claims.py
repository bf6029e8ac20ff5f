"""Confirm on Sierra's interpreter the check rules' claims that no recording can hold: deaths and damaged memory."""

import sys
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np

from sci0 import Engine, Game
from sci0.formats.expected import IMAGES
from sci0.scene.reader import Source
from tools.record import base_option
from tools.recorder.base import Base
from tools.recorder.recording import InterpreterStopped, record

GAME = Path(__file__).parent.parent / "tests" / "recordings" / "checks" / "game"
_PATIENCE = 15  # seconds; a sound run takes two


def _outcome(scene: str, base: Base) -> str:
    """ "dies", "same", or the planes on which the interpreter's last frame is not ours."""
    text = f'{scene} (Snapshot "end")'
    try:
        theirs = record(Source("<claim>", text), Game(GAME), base, _PATIENCE).frames["end"]
    except InterpreterStopped:
        return "dies"
    ours = Engine(text, Game(GAME)).run().snapshots["end"]
    planes = zip(IMAGES[1:], theirs[1:], strict=True)
    return " ".join(name for name, plane in planes if not np.array_equal(plane, getattr(ours, name))) or "same"


CLAIMS: list[tuple[str, str, Callable[[str], bool]]] = [
    ("a clean picture is harmless", "(DrawPic 1) (DrawPic 1)", lambda outcome: outcome == "same"),
    ("palette-overrun kills it", "(DrawPic 10) (DrawPic 1)", lambda outcome: outcome == "dies"),
    ("an SCI01 command kills it", "(DrawPic 19) (DrawPic 1)", lambda outcome: outcome == "dies"),
    ("colour 110 is its own memory", "(DrawPic 13)", lambda outcome: outcome == "visual"),
    ("a line to negative x spoils another plane", "(DrawPic 18)", lambda outcome: "priority" in outcome),
    ("a cel 280 wide is scrambled", "(DrawPic 1) (DrawCel 2 0 0 10 10 -1)", lambda outcome: outcome != "same"),
]


@click.command(help=__doc__)
@base_option
def main(base: Path) -> None:
    verdicts = []
    for claim, scene, holds in CLAIMS:
        outcome = _outcome(scene, Base(base))
        verdicts.append(holds(outcome))
        click.echo(f"{'confirmed' if verdicts[-1] else 'REFUTED'}: {claim} ({outcome})")
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
