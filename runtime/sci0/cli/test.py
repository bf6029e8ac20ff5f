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
    from sci0.formats.game import Game
    from sci0.formats.output import Output
    from sci0.testing.junit import Result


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
    help="For images of failures.",
)
@click.option("--jobs", "-j", type=click.IntRange(1), metavar="N", help="Scenes at a time. Default: one for each core.")
@options.rules
@options.seed
@options.no_limit
@options.force
def command(paths: tuple[Path, ...], junit: Path | None, jobs: int | None, force: bool, **settings: Any) -> int:
    """Play scenes and compare them with what is expected. A failure exits 1.

    NAME.scene is compared with NAME/expected.json. A folder stands for every scene under it.

    \b
    Examples:
      sci0 test tests --game mygame --update
      sci0 test tests --game mygame --junit results.xml
    """
    from sci0.formats.output import Output
    from sci0.host.workers import cores, in_order
    from sci0.scene.language.includes import SCENE_SUFFIX
    from sci0.testing.discovery import expected_file, find_scenes, places
    from sci0.testing.junit import junit_xml

    if junit and junit.suffix.lower() == SCENE_SUFFIX:
        raise click.UsageError(f"--junit takes the name of the XML file to write, and {junit} is a scene")
    scenes = find_scenes(paths)
    inputs = _inputs(scenes, settings["game"])
    report = Output(force, [*inputs, *map(expected_file, scenes)])
    if junit:
        report.check(junit)
    run, results = _Run(Output(force, inputs), dict(zip(scenes, places(scenes), strict=True)), **settings), []
    for result in in_order(run.play, scenes, jobs or cores()):
        results.append(result)
        if result.error:
            click.echo(result.error, err=True)
        verdict = "ERROR" if result.error else "FAIL" if result.failures else "updated" if run.update else "ok"
        details = [line for failure in result.failures for line in failure.split("\n")]
        click.echo("\n    ".join(map(printable, [f"{verdict} {result.scene}", *details])))
    failed = sum(bool(result.failures or result.error) for result in results)
    click.echo(f"{len(results) - failed} passed, {failed} failed")
    if junit:
        report.write(junit, junit_xml(results))
    return 2 if any(result.error for result in results) else int(failed > 0)


def _inputs(scenes: list[Path], game: Path | None) -> set[Path]:
    from sci0.engine import game_beside
    from sci0.formats.game import Game

    files = {*scenes, *(Game(game).files if game else ())}
    for scene in () if game else {scene.parent: scene for scene in scenes}.values():
        with suppress(Sci0Error):  # playing the scene reports it
            files |= game_beside(scene).files
    return files


@dataclass
class _Run:
    """What each process needs to play its share of the scenes."""

    output: "Output"
    places: dict[Path, Path]  # where in `out` each scene's images go
    game: Path | None
    update: bool
    out: Path
    rules: str
    seed: int
    no_limit: bool

    def play(self, scene: Path) -> "Result":
        from sci0.testing.junit import Result
        from sci0.testing.regression import SceneTest

        result, start = Result(scene), time.monotonic()
        try:
            test = SceneTest(scene, self._opened, self.rules, self.seed, not self.no_limit, self.output)
            result.failures = (test.update if self.update else test.run)(self.out / self.places[scene])
        except Sci0Error as error:
            result.error = error.report()
        result.seconds = time.monotonic() - start
        return result

    @cached_property
    def _opened(self) -> "Game | None":
        """Shared by a process's scenes, so that each resource is parsed once."""
        from sci0.formats.game import Game

        return Game(self.game) if self.game else None
