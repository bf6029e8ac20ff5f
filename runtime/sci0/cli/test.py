"""This is the command `sci0 test`."""

import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sci0.cli import options
from sci0.errors import Sci0Error, printable

if TYPE_CHECKING:
    from sci0.authoring.runner.results import SceneResult
    from sci0.formats.game import Game
    from sci0.formats.output import Output

_DEFAULT_LCOV = Path("sci0-coverage.info")


@click.command("test")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=options.PATH)
@options.game
@click.option("--update", is_flag=True, help="Keep what the scenes draw now as what is expected.")
@click.option("--junit", type=options.PATH, metavar="FILE", help="Also write the results as JUnit XML.")
@click.option(
    "--out",
    type=options.FOLDER,
    default="sci0-failures",
    metavar="DIR",
    show_default=True,
    help="Put pictures of failures here.",
)
@click.option("--coverage", is_flag=True, help="Say how much of the code and the Said specs the scenes reach.")
@click.option(
    "--lcov",
    type=options.PATH,
    metavar="FILE",
    help=f"Write the lines that ran to FILE. Default: DIR/lcov.info with --report, or else {_DEFAULT_LCOV}.",
)
@click.option("--report", "page", type=options.FOLDER, metavar="DIR", help="Write the coverage to DIR/index.html.")
@click.option("--jobs", "-j", type=click.IntRange(1), metavar="N", help="Play N scenes at once (default: one a core).")
@options.rules
@options.seed
@options.no_limit
@options.force
def command(
    paths: tuple[Path, ...],
    junit: Path | None,
    page: Path | None,
    lcov: Path | None,
    jobs: int | None,
    force: bool,
    **settings: Any,
) -> int:
    """Play scenes and compare them with what is expected. A failure exits 1.

    NAME.scene is compared with NAME/expected.json. A folder stands for every scene under it.

    \b
    Examples:
      sci0 test tests --game mygame --update
      sci0 test tests --game mygame --junit results.xml
      sci0 test tests --game mygame --coverage --report coverage
    """
    from sci0.authoring.pool import cores, map_in_order
    from sci0.authoring.runner.discovery import expected_file, find_scenes, relative_folders
    from sci0.authoring.runner.results import junit_xml
    from sci0.formats.output import Output
    from sci0.scene.language.includes import SCENE_SUFFIX

    if junit and junit.suffix.lower() == SCENE_SUFFIX:
        raise click.UsageError(f"--junit takes the name of the XML file to write, and {junit} is a scene")
    scenes = find_scenes(paths)
    inputs = _inputs(scenes, settings["game"])
    report = Output(force, [*inputs, *map(expected_file, scenes)])
    if junit:
        report.check(junit)
    if page:
        from sci0.authoring.checks.line_coverage import LCOV_FILE
        from sci0.authoring.checks.report_parts import PAGE

        report.check(page / PAGE)
        report.check(page / LCOV_FILE)
        settings["coverage"] = True
    if lcov:
        report.check(lcov)
        settings["coverage"] = True
    run = _TestRun(Output(force, inputs), dict(zip(scenes, relative_folders(scenes), strict=True)), **settings)
    results = []
    for result in map_in_order(run.play, scenes, jobs or cores()):
        results.append(result)
        _print_result(result, run.update)
    failed = sum(bool(result.failures or result.error) for result in results)
    click.echo(f"{len(results) - failed} passed, {failed} failed")
    if junit:
        report.write(junit, junit_xml(results))
    if run.coverage:
        _print_coverage(results, report, page, lcov)
    return 2 if any(result.error for result in results) else int(failed > 0)


def _print_result(result: "SceneResult", updating: bool) -> None:
    verdict = "updated" if updating else "ok"
    if result.error:
        verdict = "ERROR"
        click.echo(result.error, err=True)
    elif result.failures:
        verdict = "FAIL"
    details = [line for failure in result.failures for line in failure.split("\n")]
    click.echo("\n    ".join(map(printable, [f"{verdict} {result.scene}", *details])))


def _print_coverage(results: "list[SceneResult]", output: "Output", page: Path | None, lcov_file: Path | None) -> None:
    from sci0.analysis.sources import sources_of
    from sci0.analysis.survey import Survey
    from sci0.authoring.checks.figures import reached, room_figures, table
    from sci0.authoring.checks.line_coverage import LCOV_FILE, lcov, line_coverage
    from sci0.authoring.checks.report import Report
    from sci0.driver.coverage import Coverage
    from sci0.formats.game import Game

    games: dict[Path, Coverage] = {}
    for result in results:
        for path, coverage in result.coverage.items():
            games.setdefault(path, Coverage()).add(coverage)
    if not games:
        click.echo("There is no coverage to report, because no scene ran (StartGame)")
    tracefiles = []
    for path, coverage in games.items():
        survey = Survey(Game(path))
        figures = room_figures(survey, coverage, survey.rooms)
        entered = f"{len(coverage.lowest_heap.keys() & figures)} of {len(figures)} rooms"
        closing = f"{path.name}: the scenes reached {entered}, {reached(survey, coverage, survey.program.scripts)}"
        click.echo("\n".join(["", *table(figures), printable(closing)]))
        if page and len(games) > 1:
            raise Sci0Error(f"--report shows one game, and these scenes play {len(games)}; choose one with --game")
        covered = line_coverage(sources_of(survey.game), coverage, survey.program.scripts)
        if covered:
            tracefiles.append(lcov(covered, path))
        if page:
            written = Report("test", survey, [], figures=figures, covered=covered).write(output, page)
            beside = f", and the lines that ran are in {page / LCOV_FILE}" if covered else ""
            click.echo(printable(f"The report is in {written}{beside}"))
    if games and not tracefiles:
        click.echo("There is no LCOV file, because the game has no sources")
    elif tracefiles and (lcov_file or not page):
        _write_lcov(b"".join(tracefiles), output, lcov_file)


def _write_lcov(data: bytes, output: "Output", file: Path | None) -> None:
    """This function writes the LCOV file. Only a file that the author named is worth failing the run for."""
    try:
        output.write(file or _DEFAULT_LCOV, data)
    except Sci0Error as error:
        if file:
            raise
        click.echo(f"{error.report()}; --lcov names another file", err=True)
    else:
        click.echo(printable(f"The lines that ran are in {file or _DEFAULT_LCOV}"))


def _inputs(scenes: list[Path], game: Path | None) -> set[Path]:
    """This returns the files of the scenes and their games, which the command must never overwrite."""
    from sci0.engine import game_beside
    from sci0.formats.game import Game

    if game:
        return {*scenes, *Game(game).files}
    files = set(scenes)
    one_scene_in_each_folder = {scene.parent: scene for scene in scenes}
    for scene in one_scene_in_each_folder.values():
        with suppress(Sci0Error):  # playing the scene reports it
            files |= game_beside(scene).files
    return files


@dataclass
class _TestRun:
    """This holds the settings that each process needs in order to play its share of the scenes."""

    output: "Output"
    image_folders: dict[Path, Path]  # where in `out` each scene's images go
    game: Path | None
    update: bool
    out: Path
    rules: str
    seed: int
    no_limit: bool
    coverage: bool

    def play(self, scene: Path) -> "SceneResult":
        from sci0.authoring.runner.results import SceneResult
        from sci0.authoring.runner.scene_test import SceneTest

        result = SceneResult(scene)
        start = time.monotonic()
        recorders = []
        try:
            test = SceneTest(scene, self._opened, self.rules, self.seed, not self.no_limit, self.output)
            if self.coverage:
                from sci0.driver.coverage import CoverageRecorder

                test.on_start = lambda running: recorders.append(CoverageRecorder(running))
            result.failures = (test.update if self.update else test.run)(self.out / self.image_folders[scene])
        except Sci0Error as error:
            result.error = error.report()
        with suppress(Sci0Error):  # the game may have damaged its heap
            result.coverage = {recorder.running.game.path.resolve(): recorder.take() for recorder in recorders}
        result.seconds = time.monotonic() - start
        return result

    @cached_property
    def _opened(self) -> "Game | None":
        """This is the game that --game names, if any. A process opens it once, so that each resource is parsed once."""
        from sci0.formats.game import Game

        return Game(self.game) if self.game else None
