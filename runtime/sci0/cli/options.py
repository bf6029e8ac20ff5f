"""Options and habits that several commands share."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from sci0.errors import Sci0Error

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)
FOLDER = click.Path(path_type=Path, file_okay=False, readable=False)
FILE_OR_FOLDER = click.Path(readable=False)  # as typed, since a Path forgets its final slash
NUMBER = click.IntRange(0, 9999)

numbers = click.argument("numbers", metavar="[NUMBER]...", nargs=-1, type=NUMBER)
rules = click.option(
    "--rules",
    type=click.Choice(["sierra", "documented"], case_sensitive=False),
    default="sierra",
    help="Sierra's interpreter as recorded (the default), or the published notes.",
)
palette = click.option("--palette", type=click.IntRange(0, 255), default=0, metavar="N", help="DrawPic's palette.")
seed = click.option("--seed", default=0, metavar="N", help="For Random and for colours that were never loaded.")
game = click.option("--game", type=FOLDER, metavar="DIR", help="Default: the scene's folder, or a game/ near it.")
no_limit = click.option("--no-limit", is_flag=True, help="Never stop a headless scene that does not end.")
force = click.option("--force", "-f", is_flag=True, help="Replace files that sci0 did not write, or that were edited.")


def window(command: F) -> F:
    """Adds `scale`, `aspect` and `fullscreen`."""
    command = click.option("--fullscreen", is_flag=True, help="Start in full screen.")(command)
    command = click.option("--aspect", is_flag=True, help="Stretch to a 4:3 monitor's tall pixels.")(command)
    return click.option("--scale", type=click.IntRange(1, 16), metavar="N", help="Size of a pixel.")(command)


def progress(items: Sequence[T], doing: str) -> Iterator[T]:
    """With a bar, if a person is watching."""
    if not sys.stderr.isatty() or len(items) < 2:
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    # Output that is going to a file must not be drawn above the bar instead.
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(items, description=doing)


def each(items: Sequence[T], doing: str, work: Callable[[T], object]) -> int:
    """Do the work for every item, reporting those that fail. Returns the exit code."""
    code = 0
    for item in progress(items, doing):
        try:
            work(item)
        except Sci0Error as error:
            print(error.report(), file=sys.stderr)
            code = 2
    return code


def names_a_file(out: str) -> bool:
    """For an --out that may be a file or a folder. A new folder has a final slash, or no suffix."""
    path = Path(out)
    return not out.endswith(("/", os.sep)) and (not path.is_dir() if path.exists() else bool(path.suffix))


def lasting(game: Path) -> Path:
    """A name that still leads to the game when its folder has been replaced, as "." would not."""
    return game.resolve() if Path.cwd().is_relative_to(game.resolve()) else game


def outside(*games: Path) -> Path:
    """The folder for output that nobody placed: the current one, unless that is in a game."""
    if any(Path.cwd().is_relative_to(game.resolve()) for game in games):
        import tempfile

        return Path(tempfile.gettempdir())
    return Path()


def tests_beside(game: Path) -> Path:
    """The folder for tests that nobody placed: `tests` here, unless that is in the game, and then beside it."""
    return game.resolve().parent / "tests" if Path.cwd().is_relative_to(game.resolve()) else Path("tests")


def without_collections() -> None:
    """Stop looking for garbage in cycles, until the command ends or starts that again."""

    def collect_again() -> None:
        gc.freeze()  # or the first search would go through all that has been made meanwhile
        gc.enable()

    gc.disable()
    click.get_current_context().call_on_close(collect_again)
