"""This tool confirms on Sierra's interpreter that `check` gives an error exactly where something goes wrong.

For a picture or a view, going wrong means that the interpreter crashes, or that its planes are not as the author drew
them. For `cannot-start`, each resource in turn is taken out of Gull Point, and going wrong means a crash before the
ego is in play. A recording cannot hold a crash, so these cases are played afresh each time.
"""

import logging
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import numpy as np

from sci0 import Engine, Game, Sci0Error
from sci0.authoring.checks.checker import Checker
from sci0.authoring.checks.pictures.commands import LineEffect, line_effects
from sci0.authoring.checks.pictures.traced import TracedPicture
from sci0.formats.container import Key, build_patch, build_volume
from sci0.formats.game import bundled_game
from sci0.formats.pic_source import compile_picture
from sci0.formats.view import VIEW, Cel, ViewResource
from sci0.graphics.planes import PICTURE_TOP
from sci0.language.reader import Source
from tools.recorder.base import Base
from tools.recorder.commands import base_option
from tools.recorder.recording import InterpreterStopped, record


class ArtCase(NamedTuple):
    """An ArtCase is a picture or a view to try, as resource number 1."""

    name: str
    kind: str
    data: bytes


_TIME_LIMIT = 0.5  # seconds, after which the interpreter is taken to have hung on a picture
_SCENES = {
    "pic": Source("<case>", '(DrawPic 1) (DrawPic 1) (Snapshot "end")'),
    "view": Source("<case>", '(DrawCel 1 0 0 0 20 -1) (DrawCel 1 1 0 0 40 -1) (Snapshot "end")'),
}
_OPENING = Source("<case>", '(StartGame) (Wait 15) (Press "Enter") (Wait 120)')  # of Gull Point
_INKS = ("colour 4", "colour 0", "colour 18", "colour-off\npriority 4", "colour-off\ncontrol 4", "colour 1\ncontrol 15")
_NEAR_THE_EDGES = [(5, 90), (315, 90), (160, 3), (160, 186), (5, 186), (315, 186), (5, 3)]
# After a palette overrun, this picture uses every entry of the interpreter's jump table.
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


def _picture(name: str, text: str) -> ArtCase:
    return ArtCase(name, "pic", compile_picture(f"sci0 picture 1\n{text}"))


def _fixed_cases() -> Iterator[ArtCase]:
    for line in ("0,189 320,189", "10,180 10,190", "10,180 20,230", "0,190 100,190", "300,50 340,60"):
        yield _picture(f"line {line}", f"colour 4\nline {line}")
    yield _picture("a priority table", "bands 42 53 64 74 85 95 106 116 127 138 148 159 169 180")
    yield ArtCase("an embedded cel", "pic", bytes.fromhex("FE07 000A0A 0900 01000100000000 00 14 FF"))
    yield ArtCase("no end marker", "pic", bytes.fromhex("F004 F6 001010 002020"))
    yield ArtCase("an unknown opcode", "pic", bytes.fromhex("FE09 FF"))


def _overruns() -> Iterator[ArtCase]:
    """This function yields a picture for each palette index past the tables, which then uses every command and pen."""
    palettes = "".join(f"{kind} 0 {'11 22 33 44 ' * 10}\n" for kind in ("palette", "mono-palette"))
    pens = "".join(f"pen {size}\nplot {20 + 30 * size},150\n" for size in range(8))
    for index in range(96, 240):
        yield _picture(f"entries {index}", f"entries {index}=C1\npen 0\n{palettes}{_EVERY_COMMAND}{pens}")


def _random_line(random: Random) -> ArtCase:
    x, y = random.choice(_NEAR_THE_EDGES)
    dx, dy = (random.choice([0, random.randint(-9, 9), random.randint(-60, 60)]) for _ in "xy")
    text = f"{random.choice(_INKS)}\nline-medium {x},{y} {dx:+},{dy:+}"
    return _picture(text.replace("\n", "; "), text)


def _random_cel(random: Random) -> ArtCase:
    """This function makes a wide cel of stripes, in a view whose second loop mirrors the first."""
    width = random.randint(250, 320)
    rows = [np.repeat(random.sample(range(1, 16), 15) * 22, random.choices(range(1, 30), k=330)) for _ in range(3)]
    cel = Cel(np.array([row[:width] for row in rows], np.uint8), 0)
    return ArtCase(f"a cel {width} wide", "view", VIEW.build(ViewResource([[cel], [cel.mirrored()]], mirrors=2)))


def _is_drawn_wrongly(game: Game, kind: str, base: Base) -> bool:
    try:
        theirs = record(_SCENES[kind], game, base, _TIME_LIMIT).frames["end"][1:]
        ours = Engine(_SCENES[kind].text, game).run().snapshots["end"]
    except InterpreterStopped:
        return True
    except Sci0Error:  # the interpreter survived what sci0 refuses to draw
        return False
    differences = theirs != np.stack([ours.visual, ours.priority, ours.control])
    return bool(differences[:, PICTURE_TOP:].any() or differences[0].any())


def _art_agrees(case: ArtCase, base: Base) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, str(Key(case.kind, 1))).write_bytes(build_patch(case.data, case.kind))
        game = Game(folder)
        findings = Checker(game).check_picture(1) if case.kind == "pic" else Checker(game).check_view(1)
        is_error = any(finding.severity == "error" for finding in findings)
        if case.kind == "pic" and not is_error:
            effects = line_effects(TracedPicture(1, game.picture(1)))
            if any(effect is LineEffect.OTHER_MEMORY for effect, _ in effects):
                return True  # the warning says that the game may crash, so either outcome agrees with it
        return is_error == _is_drawn_wrongly(game, case.kind, base)


def _start_agrees(left_out: Key, base: Base) -> bool:
    whole = bundled_game()
    table, volume = build_volume({key: whole.read(*key) for key in whole.packed_resources if key != left_out})
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "resource.map").write_bytes(table)
        Path(folder, "resource.001").write_bytes(volume)
        game = Game(folder)
        is_reported = bool(Checker(game).check_start())
        try:
            record(_OPENING, game, base)
        except InterpreterStopped:
            return is_reported
        return not is_reported


@click.command(help=__doc__)
@base_option
@click.option("--random", "count", default=200, help="How many random lines to try, and how many random cels.")
def main(base: Path, count: int) -> None:
    logging.disable(logging.WARNING)
    random = Random(0)
    sierra = Base(base)
    cases = [*_fixed_cases(), *_overruns()]
    cases += [make(random) for make in (_random_line, _random_cel) for _ in range(count)]
    keys = sorted(bundled_game().packed_resources)
    refuted = [case.name for case in cases if not _art_agrees(case, sierra)]
    refuted += [f"Gull Point without {key}" for key in keys if not _start_agrees(key, sierra)]
    for name in refuted:
        click.echo(f"{name}: check and the interpreter disagree")
    total = len(cases) + len(keys)
    click.echo(f"{total - len(refuted)} of {total} confirmed")
    sys.exit(1 if refuted else 0)


if __name__ == "__main__":
    main()
