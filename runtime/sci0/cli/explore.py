"""`sci0 explore` runs a campaign until its time or its turns are used up, or until it is interrupted."""

import json
import logging
import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

import click

from sci0.cli import options
from sci0.errors import printable
from sci0.phrasing import counted

if TYPE_CHECKING:
    from sci0.authoring.checks.findings import Finding
    from sci0.authoring.explorer.campaign import Campaign
    from sci0.authoring.explorer.harness import Opening
    from sci0.authoring.explorer.output import SceneFolder
    from sci0.formats.game import Game
    from sci0.formats.output import Output

_DEFAULT_SECONDS = 60
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # Each system has only some of these.
_ECHO_SECONDS = 2  # A signal that comes this soon after the first is the same one: shells and `timeout` send it twice.
_KILLED_BY_SIGNAL = 128  # The exit code is this plus the signal's number.


@click.command("explore")
@click.argument("path", metavar="GAME", type=options.GAME)
@click.argument("rooms", metavar="[ROOM]...", nargs=-1, type=options.NUMBER)
@click.option("--out", type=options.FOLDER, required=True, metavar="DIR", help="Where the scenes and the report go.")
@click.option("--against", metavar="OLD", help="Show what changed since OLD: a folder, or a git revision of GAME.")
@click.option("--points", is_flag=True, help="Only play from the start of the game, for the best score.")
@click.option(
    "--seconds", type=click.FloatRange(0, 1e7), metavar="N", help=f"How long to play. Default: {_DEFAULT_SECONDS}."
)
@click.option("--turns", type=click.IntRange(1), metavar="N", help="Stop after N turns, to repeat a run exactly.")
@click.option("--seed", default=0, metavar="N", help="Another number tries other things. Default: 0.")
@click.option("--json", "as_json", is_flag=True, help="Print every failure, notes too, as a JSON list.")
@click.option("--notes", is_flag=True, help="Also list the failures in rooms that nothing leads to.")
@click.option("--jobs", "-j", type=click.IntRange(1), metavar="N", help="How many cores to use. Default: all.")
@options.force
def command(
    path: Path,
    rooms: tuple[int, ...],
    out: Path,
    against: str | None,
    points: bool,
    seconds: float | None,
    turns: int | None,
    seed: int,
    as_json: bool,
    notes: bool,
    jobs: int | None,
    force: bool,
) -> int:
    """Play every room automatically, in search of crashes and other failures.

    Each failure is saved in DIR as a short scene that replays it, and DIR/index.html shows them all. Ctrl-C stops
    early and keeps what was found. The exit code is 1 if there is a failure in a room that the player can reach.

    Unless rooms are named, it also plays from the start for points, and saves its best play as DIR/best-score.scene.

    With --against, both builds are played alike, wherever they differ, for up to 15 seconds a room. Each difference
    that a player could notice is reported, and gives exit code 1.

    \b
    Examples:
      sci0 explore mygame --out found
      sci0 explore mygame 20 21 --seconds 300 --seed 2 --out found
      sci0 explore mygame --points --seconds 240 --out found
      sci0 explore mygame --against HEAD --out changes
    """
    from sci0.analysis.sources import sources_of
    from sci0.analysis.survey import Survey
    from sci0.authoring.checks.figures import reached, room_figures
    from sci0.authoring.checks.line_coverage import line_coverage
    from sci0.authoring.checks.report import Report
    from sci0.authoring.checks.silence import silence_of
    from sci0.authoring.comparison.revisions import old_build
    from sci0.authoring.explorer.campaign import Campaign, JobRunner, plan_campaign, plan_for_points
    from sci0.authoring.explorer.harness import Opening
    from sci0.authoring.explorer.output import SceneFolder
    from sci0.authoring.explorer.proofreading.pages import proofreading_section
    from sci0.authoring.explorer.results import Results
    from sci0.authoring.explorer.shrinking import crash_of_opening
    from sci0.authoring.explorer.winning.scorecard import Scorecard
    from sci0.authoring.explorer.winning.walkthrough import BEST_SCORE_FILE
    from sci0.authoring.pool import cores
    from sci0.driver.rooms import expect_room
    from sci0.driver.running_game import conventions_of
    from sci0.formats.game import Game
    from sci0.formats.output import Output
    from sci0.pmachine.state import require_runnable

    if seconds is not None and math.isnan(seconds):
        raise click.BadParameter("nan is not a number", param_hint="'--seconds'")
    if points and (rooms or against is not None):
        raise click.UsageError("--points plays the whole of one build, so it cannot go with a ROOM or with --against")
    if seconds is None and turns is None and against is None:
        seconds = _DEFAULT_SECONDS
    game = Game(path)
    require_runnable(game)
    conventions = conventions_of(game)
    for room in rooms:
        expect_room(conventions, room)
    chosen_rooms = list(dict.fromkeys(rooms)) or list(conventions.rooms)
    opening = Opening.of(game)
    output = Output(force, game.files)
    if opening.file:
        output.protect([opening.file])
    if against is not None:
        with old_build(against, path) as old:
            require_runnable(old)
            output.protect(old.files)
            folder = SceneFolder(out, output, path, opening, silence_of(game, ()))
            return _compare(
                old, game, opening, rooms, seed, jobs or cores(), _Limits(seconds, turns), folder, output, out, as_json
            )
    folder = SceneFolder(out, output, path, opening, silence_of(game, ()))

    with _stop_requests() as stop, _without_warnings():
        if crash := crash_of_opening(game, opening):
            results = Results(confirmed={crash.failure.key: crash})
            survey = Survey(game)
        else:
            plans = plan_for_points() if points else plan_campaign(chosen_rooms, from_the_start=not rooms)
            runner = JobRunner(game, opening, plans, seed)
            with Campaign(runner, jobs or cores(), turns) as campaign:
                _run(campaign, folder, _Limits(seconds, turns), stop)
            results = campaign.results
            survey = campaign.survey
        folder.update(results)
        findings = folder.findings(results)
        figures = room_figures(survey, results.coverage, chosen_rooms)
        scripts = chosen_rooms if rooms else list(survey.program.scripts)
        covered = line_coverage(sources_of(game), results.coverage, scripts) if results.turns else []
        scorecard = Scorecard(survey, results) if results.turns and not rooms else None
        sections = [*([scorecard.section] if scorecard else []), *proofreading_section(survey, results)]
        page = Report("explore", survey, findings, figures=figures, covered=covered, sections=sections).write(
            output, out
        )

    _print_findings(findings, path, out, as_json, notes)
    for line in scorecard.lines(out / BEST_SCORE_FILE) if scorecard else ():
        click.echo(printable(line), err=as_json)
    summary = _summary(findings, len(chosen_rooms), folder.silenced, notes_are_listed=notes or as_json)
    click.echo(printable(f"{summary}; see {page}"), err=as_json)
    if results.turns:
        share = reached(survey, results.coverage, scripts)
        repeat = f"--seed {seed} --turns {results.turns} repeats this run"
        click.echo(f"{counted(results.cases, 'test case')} reached {share}; {repeat}", err=as_json)
    return _exit_code(findings, stop)


def _compare(
    old: "Game",
    new: "Game",
    opening: "Opening",
    rooms: tuple[int, ...],
    seed: int,
    processes: int,
    limits: "_Limits",
    folder: "SceneFolder",
    output: "Output",
    out: Path,
    as_json: bool,
) -> int:
    """This function does the work of `--against`."""
    from sci0.authoring.checks.report import Report
    from sci0.authoring.comparison.campaign import Comparison
    from sci0.authoring.comparison.outcomes import Outcomes

    with _stop_requests() as stop, _without_warnings():
        with Comparison(old, new, opening, rooms, seed, processes, limits.turns) as comparison:
            if comparison.plans:
                has_limit = limits.seconds is not None or limits.turns is not None
                _run(comparison, folder, limits if has_limit else _Limits(None, comparison.usual_turns), stop)
        comparison.conclude()
        results = comparison.results
        folder.update(results)
        findings = folder.findings(results)
        outcomes = Outcomes(comparison)
        page = Report("explore --against", comparison.survey, findings, sections=[outcomes.section]).write(output, out)

    _print_findings(findings, new.path, out, as_json, notes=True)
    silenced = f", and {folder.silenced} silenced" if folder.silenced else ""
    summary = (
        f"{counted(len(findings), 'difference')} in {counted(len(comparison.rooms), 'room')}{silenced}; see {page}"
    )
    repeat = [f"--seed {seed} --turns {results.turns} repeats this run"] if limits.seconds and results.turns else []
    for line in (*outcomes.lines(), summary, *repeat):
        click.echo(printable(line), err=as_json)
    return _exit_code(findings, stop)


def _print_findings(findings: "list[Finding]", game: Path, out: Path, as_json: bool, notes: bool) -> None:
    from sci0.authoring.checks.annotations import annotations

    listed = [finding for finding in findings if notes or finding.severity != "note"]
    if as_json:
        listing = [finding.as_json() | {"scene": str(out / finding.scene)} for finding in findings]
        click.echo(json.dumps(listing, indent=1))
    else:
        for finding in listed:
            click.echo(printable(_line_of(finding, out / finding.scene)))
    for annotation in annotations(listed, game):
        click.echo(annotation, err=as_json)


def _exit_code(findings: "list[Finding]", stop: "_StopRequest") -> int:
    if stop.signal:
        click.echo("The run was interrupted, so these are the failures that it had found by then.", err=True)
        return _KILLED_BY_SIGNAL + stop.signal
    return int(any(finding.severity != "note" for finding in findings))


def _line_of(finding: "Finding", scene: Path) -> str:
    """This function returns what is printed for a failure. It begins with the source's line, or else with the scene."""
    if finding.location is None:
        return f"{scene}: {finding.severity}: {finding.rule}: {finding.message}"
    place = "; ".join(filter(None, (str(scene), finding.location.caveat)))
    return f"{finding.location}: {finding.severity}: {finding.rule} ({place}): {finding.message}"


def _summary(findings: "list[Finding]", rooms: int, silenced: int, notes_are_listed: bool) -> str:
    notes = sum(finding.severity == "note" for finding in findings)
    summary = f"{counted(len(findings) - notes, 'failure')} in {counted(rooms, 'room')}"
    if notes:
        summary += f", and {counted(notes, 'note')} about rooms that nothing leads to"
        if not notes_are_listed:
            summary += " (--notes lists them)"
    if silenced:
        summary += f", and {silenced} silenced"
    return summary


@dataclass(frozen=True)
class _Limits:
    """These are the most seconds and turns that a run may take. It ends at whichever comes first."""

    seconds: float | None
    turns: int | None

    def share_used(self, seconds: float, turns: int) -> float:
        shares = [0.0]
        if self.turns is not None:
            shares.append(turns / self.turns)
        if self.seconds is not None:
            shares.append(seconds / self.seconds if self.seconds else 1)
        return max(shares)


@dataclass
class _StopRequest:
    """This class notes the first signal, so that the run can stop between two turns and still write its report."""

    signal: int = 0
    time: float = 0


def _run(campaign: "Campaign", folder: "SceneFolder", limits: _Limits, stop: _StopRequest) -> None:
    """This function plays turns, and after each round shrinks and writes the new failures. Only play counts as time."""
    results = campaign.results

    def shrink_and_write() -> None:
        for _ in campaign.shrink_new_failures():
            folder.update(results)
            if stop.signal:
                return

    played = 0.0  # seconds
    with _progress_bar() as show:
        while not stop.signal:
            rounds = campaign.rounds
            start = time.monotonic()
            campaign.advance()
            played += time.monotonic() - start
            share = limits.share_used(played, results.turns)
            show(share, f"{results.cases:,} tries, {counted(len(results.confirmed), 'failure')}")
            # However short the time, every strategy has its first turn.
            if results.turns == limits.turns or campaign.is_finished or (share >= 1 and campaign.rounds):
                campaign.stop_fuzzing()
                shrink_and_write()
                break
            if campaign.rounds > rounds:
                shrink_and_write()
    campaign.confirm_new_failures()


@contextmanager
def _stop_requests() -> Iterator[_StopRequest]:
    """While this is open, Ctrl-C and `kill` only ask the run to stop. A later one has its usual effect."""
    request = _StopRequest()
    usual_handlers: dict[int, Any] = {}

    def note(number: int, frame: FrameType | None) -> None:
        if not request.signal:
            request.signal = number
            request.time = time.monotonic()
        elif time.monotonic() > request.time + _ECHO_SECONDS:
            signal.signal(number, usual_handlers[number])
            signal.raise_signal(number)

    if threading.current_thread() is threading.main_thread():
        for number in signal.Signals:
            if number.name in _STOP_SIGNALS and signal.getsignal(number) != signal.SIG_IGN:
                usual_handlers[int(number)] = signal.signal(number, note)
    try:
        yield request
    finally:
        for handled, handler in usual_handlers.items():
            signal.signal(handled, handler)


@contextmanager
def _progress_bar() -> Iterator[Callable[[float, str], None]]:
    """This context gives a function that shows the share that is done and a text, if a person is watching."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    columns = ("Exploring", BarColumn(), TaskProgressColumn(), "{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, text: bar.update(task, completed=min(share, 1), description=text)


@contextmanager
def _without_warnings() -> Iterator[None]:
    """This context hides the runtime's warnings, since thousands of random tries would bury the failures in them."""

    def is_no_warning(record: logging.LogRecord) -> bool:
        return record.levelno != logging.WARNING

    logging.getLogger("sci0").addFilter(is_no_warning)
    try:
        yield
    finally:
        logging.getLogger("sci0").removeFilter(is_no_warning)
