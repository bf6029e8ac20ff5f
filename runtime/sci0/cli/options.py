"""This module holds the options that several commands share, and the helpers that go with them."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import click

from sci0.errors import Sci0Error

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


class _GameFolder(click.Path):
    """This type is a game's folder. It lets a file through, because `Game` can say what to do about a .zip."""

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
        return FOLDER.shell_complete(ctx, param, incomplete)


PATH = click.Path(path_type=Path, readable=False)
FOLDER = click.Path(path_type=Path, file_okay=False, readable=False)
GAME = _GameFolder(path_type=Path, readable=False)
FILE_OR_FOLDER = click.Path(readable=False)  # The value stays a string, because a Path drops a final slash.
NUMBER = click.IntRange(0, 9999)
SCALE = click.IntRange(1, 16)

numbers = click.argument("numbers", metavar="[NUMBER]...", nargs=-1, type=NUMBER)
rules = click.option(
    "--rules",
    type=click.Choice(["sierra", "documented"], case_sensitive=False),
    default="sierra",
    help="Choose colours as Sierra's interpreter does (the default), or as the published notes say.",
)
palette = click.option(
    "--palette", type=click.IntRange(0, 255), default=0, metavar="N", help="Draw with this palette, as DrawPic would."
)
seed = click.option("--seed", default=0, metavar="N", help="Seed Random, and the colours that a picture never loads.")
game = click.option(
    "--game", type=GAME, metavar="DIR", help="The game's folder. Default: the scene's folder, or a game/ near it."
)
no_limit = click.option("--no-limit", is_flag=True, help="Let a headless scene run on, however long it takes.")
force = click.option("--force", "-f", is_flag=True, help="Replace files that sci0 did not write, or that were edited.")
mute = click.option("--mute", is_flag=True, help="Start with the sound off. Ctrl+Shift+M turns it on and off.")


def window(command: F) -> F:
    """This decorator adds the options `scale`, `aspect` and `fullscreen`."""
    command = click.option("--fullscreen", is_flag=True, help="Start in full screen.")(command)
    command = click.option("--aspect", is_flag=True, help="Stretch the picture as a 4:3 monitor did.")(command)
    return click.option("--scale", type=SCALE, metavar="N", help="Make each pixel N times as large.")(command)


def progress(items: Sequence[T], description: str) -> Iterator[T]:
    """This generator yields the items, and shows a progress bar if standard error is a terminal."""
    if not sys.stderr.isatty() or len(items) < 2:
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    # Output that is going to a file must not be drawn above the bar instead.
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(items, description=description)


def each(items: Sequence[T], description: str, work: Callable[[T], object]) -> int:
    """This function does the work for every item, reports those that fail, and returns the exit code."""
    code = 0
    for item in progress(items, description):
        try:
            work(item)
        except Sci0Error as error:
            print(error.report(), file=sys.stderr)
            code = Sci0Error.exit_code
    return code


def names_a_file(out: str) -> bool:
    """This function says whether an --out means a file. A new folder is told by a final slash, or by no suffix."""
    path = Path(out)
    if out.endswith(("/", os.sep)):
        return False
    return not path.is_dir() if path.exists() else bool(path.suffix)


def _is_current_folder_in(game: Path) -> bool:
    return Path.cwd().is_relative_to(game.resolve())


def lasting(game: Path) -> Path:
    """This function returns a game's path, made absolute if the current folder is inside the game.

    The result still leads to the game after its folder is replaced, as "." would not.
    """
    return game.resolve() if _is_current_folder_in(game) else game


def outside(*games: Path) -> Path:
    """This function returns the default folder for output: the current one or, inside a game, the temporary one."""
    if any(map(_is_current_folder_in, games)):
        import tempfile

        return Path(tempfile.gettempdir())
    return Path()


def tests_beside(game: Path) -> Path:
    """This function returns the default folder for tests: `tests` here or, inside the game, `tests` beside the game."""
    return game.resolve().parent / "tests" if _is_current_folder_in(game) else Path("tests")


def compile_in_a_window() -> None:
    """A command that will open a window calls this first. Until it ends, any wait for the compiler then shows a bar."""
    from sci0 import jit

    import_module("sci0.host.repaint")  # Its loop is then compiled along with the others, and not in a second wait.

    def showing_progress() -> AbstractContextManager[jit.ShowProgress]:
        from sci0.host import progress

        return progress.showing_progress()

    click.get_current_context().call_on_close(partial(setattr, jit, "showing_progress", jit.showing_progress))
    jit.showing_progress = showing_progress


def without_collections() -> None:
    """This function turns the garbage collector off until the command ends, or until its window opens."""

    def collect_again() -> None:
        gc.freeze()  # Otherwise the first collection would go through all that was made meanwhile.
        gc.enable()

    gc.disable()
    click.get_current_context().call_on_close(collect_again)
