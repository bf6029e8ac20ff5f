import time
from pathlib import Path

import click

from sci0.cli import options
from sci0.errors import Sci0Error, printable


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
    help="For images of differences.",
)
@options.rules
@options.seed
@options.no_limit
def command(
    paths: tuple[Path, ...],
    game: Path | None,
    update: bool,
    junit: Path | None,
    out: Path,
    rules: str,
    seed: int,
    no_limit: bool,
) -> int:
    """Play scenes and compare them with what is expected. A failure exits 1.

    NAME.scene is compared with NAME/expected.json. A folder stands for every scene under it.

    \b
    Examples:
      sci0 test tests --game mygame --update
      sci0 test tests --game mygame --junit results.xml
    """
    from sci0.files import write_bytes
    from sci0.formats.game import Game
    from sci0.testing.junit import Result, junit_xml
    from sci0.testing.regression import SceneTest, find_scenes

    shared, results = Game(game) if game else None, []
    for scene in find_scenes(paths):
        test, result, start = (
            SceneTest(scene, shared, rules, seed, not no_limit),
            Result(scene, 0, []),
            time.monotonic(),
        )
        try:
            result.failures = test.update() if update else test.run(out)
        except Sci0Error as error:
            result.error = str(error)
            click.echo(error.report(), err=True)
        result.seconds = time.monotonic() - start
        results.append(result)
        verdict = "ERROR" if result.error else "FAIL" if result.failures else "updated" if update else "ok"
        click.echo("\n    ".join(map(printable, [f"{verdict} {scene}", *result.failures])))
    if junit:
        write_bytes(junit, junit_xml(results))
    failed = sum(bool(result.failures or result.error) for result in results)
    click.echo(f"{len(results) - failed} passed, {failed} failed")
    return 2 if any(result.error for result in results) else int(failed > 0)
