"""This command measures how many real bugs sci0 finds. Each bug is a pair of builds: before its fix, and after.

SOURCE is a folder with NAME/buggy and NAME/fixed for each bug. Or it is a game's folder in a git repository that holds
the compiled game, and each NAME is a commit that fixes a bug.

`check` and `explore` look at the resources and rooms that the fix has changed. A bug counts if the buggy build has an
error or a warning there that the fixed one lacks. For `against`, any difference between the two counts. The findings
are printed, since only a reader can tell whether one is about the bug.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import click

from sci0.analysis.effects import Site
from sci0.analysis.survey import Survey
from sci0.authoring.comparison.revisions import old_build
from sci0.authoring.comparison.rooms import RoomChooser
from sci0.cli import options
from sci0.errors import Sci0Error
from sci0.formats.container import Key
from sci0.formats.game import Game
from tools.recorder.commands import run

Report = dict[str, Any]  # one finding, as `--json` prints it

_TURNS_A_ROOM = 180  # These take about 15 seconds on two cores.
_CHECKED_KINDS = ("script", "pic")


@dataclass(frozen=True)
class Pair:
    """A pair is a build that has a bug, and the build that fixes it."""

    buggy: Game
    fixed: Game

    @cached_property
    def changed(self) -> list[Key]:
        """These are the scripts and the pictures that differ."""
        keys = (key for key in self.buggy.resources if key.kind in _CHECKED_KINDS and self.fixed.has(*key))
        return sorted(key for key in keys if self.buggy.read(*key) != self.fixed.read(*key))

    @cached_property
    def rooms(self) -> list[int]:
        """These are the rooms that differ, and for any other script one room that runs it."""
        survey = Survey(self.buggy)
        chooser = RoomChooser(survey, set(survey.rooms) & set(Survey(self.fixed).rooms))
        numbers = (key.number for key in self.changed if key.kind == "script" or key.number in survey.rooms)
        return sorted({room for number in numbers for room in chooser.for_sites([Site(number)])[:1]})


@contextmanager
def open_pair(source: Path, name: str) -> Iterator[Pair]:
    if (source / name / "buggy").is_dir():
        yield Pair(Game(source / name / "buggy"), Game(source / name / "fixed"))
    else:
        with old_build(f"{name}^", source) as buggy, old_build(name, source) as fixed:
            yield Pair(buggy, fixed)


def _reports(*arguments: object) -> list[Report]:
    """This function runs sci0 as a user would, and returns its errors and warnings."""
    command = [sys.executable, "-m", "sci0", *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1) or not done.stdout:
        raise Sci0Error(f"sci0 {arguments[0]} has failed: {done.stderr.strip()}")
    return [report for report in json.loads(done.stdout) if report["severity"] != "note"]


def _explore(game: Game, *arguments: object) -> list[Report]:
    with tempfile.TemporaryDirectory() as folder:
        return _reports("explore", game.path, *arguments, "--out", folder)


def _subject(report: Report) -> tuple[object, ...]:
    """A report's subject is its resource and its rule. Its message, line and offset all move with an edit."""
    return next(iter(report.items())), report["rule"]


def cured(pair: Pair, find: Callable[[Game], list[Report]]) -> list[Report]:
    """This function returns the buggy build's reports on each subject on which the fixed build has fewer."""
    before = find(pair.buggy)
    after = find(pair.fixed) if before else []
    fewer = Counter(map(_subject, before)) - Counter(map(_subject, after))
    unchanged = [report["message"] for report in after]
    reports = [report for report in before if _subject(report) in fewer]
    return [report for report in reports if report["message"] not in unchanged] or reports


def by_check(pair: Pair, jobs: list[object]) -> list[Report]:
    numbers = sorted({key.number for key in pair.changed})
    return cured(pair, lambda game: _reports("check", game.path, *numbers)) if numbers else []


def by_explore(pair: Pair, jobs: list[object]) -> list[Report]:
    turns = _TURNS_A_ROOM * len(pair.rooms)
    return cured(pair, lambda game: _explore(game, *pair.rooms, "--turns", turns, *jobs)) if turns else []


def by_against(pair: Pair, jobs: list[object]) -> list[Report]:
    return _explore(pair.fixed, "--against", pair.buggy.path, *jobs)


METHODS = {"check": by_check, "explore": by_explore, "against": by_against}


@click.command(help=__doc__)
@click.argument("source", type=options.FOLDER)
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--with", "methods", type=click.Choice(list(METHODS)), multiple=True, help="Default: all three.")
@click.option("--jobs", "-j", type=click.IntRange(1), metavar="N", help="How many cores to explore on. Default: all.")
def main(source: Path, names: tuple[str, ...], methods: tuple[str, ...], jobs: int | None) -> None:
    names = names or tuple(sorted(path.parent.name for path in source.glob("*/buggy")))
    if not names:
        raise Sci0Error(f"{source} holds no NAME/buggy; if it is in a git repository, name the commits that fix bugs")
    found: dict[str, list[str]] = {method: [] for method in methods or METHODS}
    for name in names:
        with open_pair(source, name) as pair:
            click.echo(f"{name}: rooms {' '.join(map(str, pair.rooms)) or 'none'}")
            for method in found:
                reports = METHODS[method](pair, ["--jobs", jobs] if jobs else [])
                found[method] += [name] if reports else []
                for report in reports:
                    kind, number = next(iter(report.items()))
                    click.echo(f"  {method}: {kind}.{number:03}: {report['rule']}: {report['message']}")
    if "check" in found and "explore" in found:
        found["check or explore"] = [*found["check"], *found["explore"]]
    for method, hits in found.items():
        misses = [name for name in names if name not in hits]
        click.echo(f"{method}: {len(names) - len(misses)} of {len(names)}; missed: {' '.join(misses) or 'none'}")


if __name__ == "__main__":
    run(main)
