import json
import logging
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sci0.cli import options
from sci0.errors import printable

if TYPE_CHECKING:
    from sci0.authoring.checks.findings import Finding
    from sci0.authoring.crews import Crews
    from sci0.authoring.explorer.expedition import Crew, Harvest
    from sci0.authoring.explorer.shrinking import Replayed

_SECONDS = 60


@click.command("explore")
@click.argument("path", metavar="GAME", type=options.FOLDER)
@click.argument("rooms", metavar="[ROOM]...", nargs=-1, type=options.NUMBER)
@click.option("--out", type=options.FOLDER, required=True, metavar="DIR", help="For the scenes and the report.")
@click.option("--seconds", type=click.FloatRange(0, 1e7), metavar="N", help=f"How long to play. Default: {_SECONDS}.")
@click.option("--turns", type=click.IntRange(1), metavar="N", help="How much to play, to repeat a run exactly.")
@click.option("--seed", default=0, metavar="N", help="For what is tried.")
@click.option("--json", "as_json", is_flag=True, help="Print the failures as a JSON list.")
@click.option("--jobs", "-j", type=click.IntRange(1), metavar="N", help="Processes. Default: one for each core.")
@options.force
def command(
    path: Path,
    rooms: tuple[int, ...],
    out: Path,
    seconds: float | None,
    turns: int | None,
    seed: int,
    as_json: bool,
    jobs: int | None,
    force: bool,
) -> int:
    """Play every room, in search of crashes and other failures. Any failure exits 1.

    Each failure becomes a short scene in DIR that replays it, and DIR/index.html shows them all.

    \b
    Examples:
      sci0 explore mygame --out found
      sci0 explore mygame 20 21 --seconds 300 --seed 2 --out found
    """
    from sci0.analysis.outline import Outline
    from sci0.analysis.survey import Survey
    from sci0.authoring.checks.figures import reached, room_figures
    from sci0.authoring.checks.report import PAGE, Report
    from sci0.authoring.checks.silence import silence_of
    from sci0.authoring.crews import Crews
    from sci0.authoring.explorer.bench import opening_of
    from sci0.authoring.explorer.expedition import Crew, Harvest, lanes_for
    from sci0.authoring.explorer.results import findings_of
    from sci0.authoring.explorer.shrinking import crash_of_opening
    from sci0.authoring.workers import cores
    from sci0.driver.entering import expect_room
    from sci0.formats.game import Game
    from sci0.formats.output import Output
    from sci0.phrasing import counted
    from sci0.pmachine.machine import require_runnable

    if seconds is not None and math.isnan(seconds):
        raise click.BadParameter("nan is not a number", param_hint="'--seconds'")
    game = Game(path)
    require_runnable(game)
    outline, opening, silence = Outline(game), opening_of(game), silence_of(game, ())
    for room in rooms:
        expect_room(outline, room)
    output = Output(force, [*game.files, *filter(None, [opening.file])])
    output.check(out / PAGE)
    chosen = list(dict.fromkeys(rooms)) or outline.rooms
    crew = Crew(path, opening, lanes_for(chosen, roaming=not rooms), seed)
    with Crews(crew, min(jobs or cores(), len(crew.lanes))) as crews, _quietly():
        if stillborn := crash_of_opening(game, opening):
            harvest, replayed, survey = Harvest(set()), [stillborn], Survey(game)
        else:
            harvest = _explore(crews, crew, _SECONDS if seconds is None and not turns else seconds, turns)
            replayed, survey = _shrink(crews, harvest), crew.bench.survey
    found = dict(findings_of(replayed, harvest.dead_rooms, opening, str(path)))
    findings = [finding for finding in found if not silence.covers(finding)]
    for finding in findings:
        output.check(out / finding.scene)
    for finding in findings:
        output.write(out / finding.scene, found[finding].encode())
    figures = room_figures(survey, harvest.coverage, chosen)
    page = Report("explore", survey, findings, figures=figures).write(output, out)
    _list(findings, out, as_json)
    silenced = f", and {len(found) - len(findings)} silenced" if len(findings) < len(found) else ""
    closing = f"{counted(len(findings), 'failure')} in {counted(len(chosen), 'room')}{silenced}; see {page}"
    click.echo(printable(closing), err=as_json)
    if harvest.turns:
        share = reached(survey, harvest.coverage, chosen if rooms else survey.program.units)
        again = f"--seed {seed} --turns {harvest.turns} repeats this run"
        click.echo(f"{harvest.tries:,} tries reached {share}; {again}", err=as_json)
    return int(bool(findings))


def _list(findings: "list[Finding]", out: Path, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps([it.as_json() | {"scene": str(out / it.scene)} for it in findings], indent=1))
        return
    for finding in findings:
        click.echo(printable(f"{out / finding.scene}: {finding.severity}: {finding.rule}: {finding.message}"))


def _explore(crews: "Crews", crew: "Crew", seconds: float | None, turns: int | None) -> "Harvest":
    """However short the time, every walker has its first turn."""
    from sci0.authoring.explorer.expedition import Harvest

    lanes, start = len(crew.lanes), time.monotonic()
    order = ((turn % lanes, turn % lanes) for turn in islice(count(), turns))
    harvest = Harvest(set())
    with closing(crews.in_order("take_turn", order, ahead=2 * lanes)) as taken, _bar("Exploring") as show:
        for turn in taken:
            harvest.dead_rooms = crew.dead_rooms  # not before now, so that the other processes have been set going
            harvest.add(turn)
            spent = time.monotonic() - start
            done = max(
                harvest.turns / turns if turns else 0, 0 if seconds is None else spent / seconds if seconds else 1
            )
            show(done, f"{harvest.tries:,} tries, {len(harvest.failures)} failures")
            if done >= 1 and harvest.turns >= lanes:
                break
    harvest.coverage.add(crew.bench.opening_coverage)
    return harvest


def _shrink(crews: "Crews", harvest: "Harvest") -> "list[Replayed]":
    jobs, replayed = harvest.jobs(), []
    with _bar("Shrinking") as show:
        for index, each in enumerate(crews.in_order("shrink", enumerate(jobs), ahead=len(jobs) + 1), 1):
            replayed += [each] if each else []
            show(index / len(jobs), f"{index} of {len(jobs)}")
    return replayed


@contextmanager
def _bar(doing: str) -> Iterator[Callable[[float, str], None]]:
    """If a person is watching."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    columns = (doing, BarColumn(), TaskProgressColumn(), "{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, text: bar.update(task, completed=min(share, 1), description=text)


@contextmanager
def _quietly() -> Iterator[None]:
    """What the runtime warns of in thousands of random tries is not what was asked."""

    def is_no_warning(record: logging.LogRecord) -> bool:
        return record.levelno != logging.WARNING

    logging.getLogger("sci0").addFilter(is_no_warning)
    try:
        yield
    finally:
        logging.getLogger("sci0").removeFilter(is_no_warning)
