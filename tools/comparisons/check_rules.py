"""Confirm on Sierra's interpreter that what `check` calls an error does harm, and that milder findings do none.

Harm is the interpreter's death, or planes that are not as the author drew them. No recording can hold that.
"""

import logging
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

import click
import numpy as np

from sci0 import Engine, Game, Sci0Error
from sci0.authoring.checks.checker import Checker
from sci0.formats.container import build_patch
from sci0.formats.pic_source import compile_picture
from sci0.formats.view import VIEW, Cel, ViewResource
from sci0.graphics.planes import PICTURE_TOP
from sci0.language.reader import Source
from tools.recorder.__main__ import base_option
from tools.recorder.base import Base
from tools.recorder.recording import InterpreterStopped, record

Case = tuple[str, str, bytes]  # its name, the kind of resource, and resource 1 of that kind

_PATIENCE = 0.5  # seconds, after which it has hung
_SCENES = {
    "pic": Source("<claim>", '(DrawPic 1) (DrawPic 1) (Snapshot "end")'),
    "view": Source("<claim>", '(DrawCel 1 0 0 0 20 -1) (DrawCel 1 1 0 0 40 -1) (Snapshot "end")'),
}
_INKS = ("colour 4", "colour 0", "colour 18", "colour-off\npriority 4", "colour-off\ncontrol 4", "colour 1\ncontrol 15")
_EVERY_COMMAND = """entries 1=22
colour 4
line 1,1 50,50 50,9 9,9
line-short 80,80 +1,+1
line-medium 80,90 +9,+9
priority 3
control 2
plot-short 110,110 +1,+1
plot-medium 120,120 +9,+9
priority-off
control-off
colour-off
mono-entry 0
mono-entry-off
mono-colour 0
mono-colour-off
colour 3
fill 200,100
colour 1
"""


def _picture(name: str, text: str) -> Case:
    return name, "pic", compile_picture(f"sci0 picture 1\n{text}")


def _fixed_cases() -> Iterator[Case]:
    for line in ("0,189 320,189", "10,180 10,190", "10,180 20,230", "0,190 100,190", "300,50 340,60"):
        yield _picture(f"line {line}", f"colour 4\nline {line}")
    yield _picture("a priority table", "bands 42 53 64 74 85 95 106 116 127 138 148 159 169 180")
    yield "an embedded cel", "pic", bytes.fromhex("FE07 000A0A 0900 01000100000000 00 14 FF")
    yield "no end marker", "pic", bytes.fromhex("F004 F6 001010 002020")
    yield "an unknown opcode", "pic", bytes.fromhex("FE09 FF")


def _overruns() -> Iterator[Case]:
    palettes = "".join(f"{kind} 0 {'11 22 33 44 ' * 10}\n" for kind in ("palette", "mono-palette"))
    pens = "".join(f"pen {size}\nplot {20 + 30 * size},150\n" for size in range(8))
    for index in range(96, 240):
        yield _picture(f"entries {index}", f"entries {index}=C1\npen 0\n{palettes}{_EVERY_COMMAND}{pens}")


def _random_line(random: Random) -> Case:
    x, y = random.choice([(5, 90), (315, 90), (160, 3), (160, 186), (5, 186), (315, 186), (5, 3)])
    dx, dy = (random.choice([0, random.randint(-9, 9), random.randint(-60, 60)]) for _ in "xy")
    text = f"{random.choice(_INKS)}\nline-medium {x},{y} {dx:+},{dy:+}"
    return _picture(text.replace("\n", "; "), text)


def _random_cel(random: Random) -> Case:
    """Stripes, with the second loop a mirror of the first."""
    width = random.randint(250, 320)
    rows = [np.repeat(random.sample(range(1, 16), 15) * 22, random.choices(range(1, 30), k=330)) for _ in range(3)]
    cel = Cel(np.array([row[:width] for row in rows], np.uint8), 0)
    return f"a cel {width} wide", "view", VIEW.build(ViewResource([[cel], [cel.mirrored()]], mirrors=2))


def _harms(game: Game, kind: str, base: Base) -> bool:
    try:
        theirs = record(_SCENES[kind], game, base, _PATIENCE).frames["end"][1:]
        ours = Engine(_SCENES[kind].text, game).run().snapshots["end"]
    except InterpreterStopped:
        return True
    except Sci0Error:  # it lived through what we cannot draw
        return False
    differences = theirs != np.stack([ours.visual, ours.priority, ours.control])
    return bool(differences[:, PICTURE_TOP:].any() or differences[0].any())


def _refutation(kind: str, data: bytes, base: Base) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"{kind}.001").write_bytes(build_patch(data, kind))
        game = Game(folder)
        findings = Checker(game).check_picture(1) if kind == "pic" else Checker(game).check_view(1)
        is_error = any(finding.severity == "error" for finding in findings)
        is_risk = not is_error and any("may crash" in finding.message for finding in findings)
        if is_risk or is_error == _harms(game, kind, base):
            return ""
        return "an error that does no harm" if is_error else "harm that is no error"


@click.command(help=__doc__)
@base_option
@click.option("--random", "count", default=200, help="How many random lines, and how many random cels.")
def main(base: Path, count: int) -> None:
    logging.disable(logging.WARNING)
    random, sierra, refuted = Random(0), Base(base), 0
    cases = [
        *_fixed_cases(),
        *_overruns(),
        *(make(random) for make in (_random_line, _random_cel) for _ in range(count)),
    ]
    for name, kind, data in cases:
        if refutation := _refutation(kind, data, sierra):
            click.echo(f"{name}: {refutation}")
            refuted += 1
    click.echo(f"{len(cases) - refuted} of {len(cases)} confirmed")
    sys.exit(bool(refuted))


if __name__ == "__main__":
    main()
