"""How many planted floods `check` finds in a game's pictures, and how often it warns of the pictures as they are.

A mistake moves the first or last point of a line by up to three pixels each way. It is kept if over 5,000 priority or
control pixels change, and found if `check` then has a warning or an error for a command that had none of that rule.
"""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import numpy as np

from sci0 import Game, Sci0Error, draw_pic
from sci0.authoring.checks.checker import Checker
from sci0.authoring.checks.findings import Finding
from sci0.formats.pic import Picture, parse_picture
from sci0.formats.pic_grammar import Command, Op, build_command
from sci0.formats.pic_operands import ABSOLUTE
from sci0.formats.pic_steps import COMMAND, OP, X, Y
from sci0.graphics.planes import PICTURE_RECT
from sci0.graphics.raster import LINES
from sci0.phrasing import counted

MOVE, FLOOD = 3, 5000  # pixels


class Mistake(NamedTuple):
    description: str
    data: bytes


def mistakes(picture: Picture, random: Random, tries: int, most: int) -> Iterator[Mistake]:
    """Up to `most` floods, no two from the same end of a line."""
    clean, steps = draw_pic(picture.data), picture.steps
    lines = np.unique(steps[np.isin(steps[:, OP], LINES), COMMAND]).tolist()
    spent: set[tuple[int, int]] = set()
    for _ in range(tries if lines else 0):
        command, end = random.choice(lines), random.choice((0, -1))
        points = steps[steps[:, COMMAND] == command][:, [X, Y]].tolist()
        old, points[end] = points[end], [value + random.randint(-MOVE, MOVE) for value in points[end]]
        if (command, end) in spent or not all(PICTURE_RECT.contains(*point) for point in points):
            continue
        line = build_command(Command(Op.LINE, tuple((ABSOLUTE, tuple(point)) for point in points)))
        data = picture.data[: picture.offsets[command]] + line + picture.data[picture.offsets[command + 1] :]
        drawn = draw_pic(data)
        if ((drawn.priority != clean.priority) | (drawn.control != clean.control)).sum() > FLOOD:
            spent.add((command, end))
            yield Mistake("command {}: {},{} to {},{}".format(command, *old, *points[end]), data)
            if len(spent) == most:
                return


def _places(findings: list[Finding]) -> set[tuple[str, int | None]]:
    return {(finding.rule, finding.command) for finding in findings if finding.severity != "note"}


@click.command(help=__doc__)
@click.argument("path", metavar="GAME", type=click.Path(exists=True, path_type=Path))
@click.option("--seed", default=0)
@click.option("--tries", default=3000, help="Mistakes to try in each picture.")
@click.option("--most", default=10, help="Floods to keep from each picture.")
@click.option("--verbose", is_flag=True, help="List the misses, and the warnings of the pictures as they are.")
def main(path: Path, seed: int, tries: int, most: int, verbose: bool) -> None:
    game, random = Game(path), Random(seed)
    checker = Checker(game)
    pictures = warnings = planted = found = 0
    for number in game.numbers("pic"):
        try:
            picture = game.picture(number)
        except Sci0Error:
            continue
        before = checker.check_picture(number)
        noise = [each for each in before if each.severity == "warning"]
        pictures, warnings = pictures + 1, warnings + len(noise)
        for finding in noise if verbose else ():
            click.echo(finding)
        for mistake in mistakes(picture, random, tries, most):
            is_found = bool(_places(checker.check_draft(number, parse_picture(mistake.data))) - _places(before))
            planted, found = planted + 1, found + is_found
            if verbose and not is_found:
                click.echo(f"pic.{number:03}: missed: {mistake.description}")
    click.echo(f"{found} of {planted} floods found ({found / max(planted, 1):.1%})")
    click.echo(f"{counted(warnings, 'warning')} on {counted(pictures, 'unchanged picture')}")


if __name__ == "__main__":
    main()
