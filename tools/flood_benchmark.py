"""This tool plants leaking fills in a game's pictures, and counts how many of them `check` finds.

A mistake moves the first or last point of a line by up to three pixels each way. It is kept if over 5,000 priority or
control pixels change. It is found if `check` then has a warning or an error for a command that had none of that rule.
The tool also counts the warnings that the pictures get as they are.
"""

import logging
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import numpy as np

from sci0 import Game, Sci0Error, draw_pic
from sci0.authoring.checks.checker import Checker
from sci0.authoring.checks.findings import Finding, point_text
from sci0.formats.pic import Picture, parse_picture
from sci0.formats.pic_grammar import Command, Op, build_command
from sci0.formats.pic_operands import ABSOLUTE
from sci0.formats.pic_steps import COMMAND, OP, X, Y
from sci0.graphics.planes import PICTURE_RECT
from sci0.graphics.raster import LINES
from sci0.phrasing import counted

_FARTHEST_SLIP = 3  # pixels, in x and in y
_SMALLEST_LEAK = 5000  # pixels of priority or control that must change
_FIRST_AND_LAST = (0, -1)  # the points of a line that may be moved


class MovedLineEnd(NamedTuple):
    """A mistake is a picture in which one end of one line has been moved."""

    description: str
    data: bytes


def mistakes(picture: Picture, random: Random, tries: int, most: int) -> Iterator[MovedLineEnd]:
    """This function yields up to `most` mistakes that make a fill leak, no two of them at the same end of a line."""
    clean = draw_pic(picture.data)
    steps = picture.steps
    lines = np.unique(steps[np.isin(steps[:, OP], LINES), COMMAND]).tolist()
    used_ends: set[tuple[int, int]] = set()
    for _ in range(tries if lines else 0):
        command = random.choice(lines)
        end = random.choice(_FIRST_AND_LAST)
        points = steps[steps[:, COMMAND] == command][:, [X, Y]].tolist()
        original = points[end]
        points[end] = [value + random.randint(-_FARTHEST_SLIP, _FARTHEST_SLIP) for value in original]
        if (command, end) in used_ends or not all(PICTURE_RECT.contains(*point) for point in points):
            continue
        line = build_command(Command(Op.LINE, tuple((ABSOLUTE, tuple(point)) for point in points)))
        data = picture.data[: picture.offsets[command]] + line + picture.data[picture.offsets[command + 1] :]
        drawn = draw_pic(data)
        if ((drawn.priority != clean.priority) | (drawn.control != clean.control)).sum() > _SMALLEST_LEAK:
            used_ends.add((command, end))
            yield MovedLineEnd(f"command {command}: {point_text(original)} to {point_text(points[end])}", data)
            if len(used_ends) == most:
                return


def _reported_commands(findings: list[Finding]) -> set[tuple[str, int | None]]:
    return {(finding.rule, finding.command) for finding in findings if finding.severity != "note"}


@click.command(help=__doc__)
@click.argument("path", metavar="GAME", type=click.Path(exists=True, path_type=Path))
@click.option("--seed", default=0, help="The seed of the random mistakes.")
@click.option("--tries", default=3000, help="How many mistakes to try in each picture.")
@click.option("--most", default=10, help="How many leaks to keep from each picture.")
@click.option("--verbose", is_flag=True, help="List the misses, and the warnings of the pictures as they are.")
def main(path: Path, seed: int, tries: int, most: int, verbose: bool) -> None:
    logging.disable(logging.WARNING)  # or a picture with a palette overrun would be warned of at every try
    click.get_current_context().call_on_close(lambda: logging.disable(logging.NOTSET))
    game = Game(path)
    checker = Checker(game)
    random = Random(seed)
    pictures = warnings = planted = found = 0
    for number in game.numbers("pic"):
        try:
            picture = game.picture(number)
        except Sci0Error:
            continue
        pictures += 1
        before = checker.check_picture(number)
        for finding in before:
            if finding.severity == "warning":
                warnings += 1
                if verbose:
                    click.echo(finding)
        for mistake in mistakes(picture, random, tries, most):
            planted += 1
            after = checker.check_draft(number, parse_picture(mistake.data))
            if _reported_commands(after) - _reported_commands(before):
                found += 1
            elif verbose:
                click.echo(f"pic.{number:03}: missed: {mistake.description}")
    click.echo(f"{found} of {planted} leaks found ({found / max(planted, 1):.1%})")
    click.echo(f"{counted(warnings, 'warning')} on {counted(pictures, 'unchanged picture')}")


if __name__ == "__main__":
    main()
