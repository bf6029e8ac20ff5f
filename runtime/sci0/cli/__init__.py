"""This is the `sci0` command. Each subcommand imports what it needs only when it runs, so that `--help` is quick."""

import gc
import logging
import os
import signal
import sys
import time
from pathlib import Path

import click

from sci0.cli import (
    build,
    check,
    companion,
    console,
    demo,
    diff,
    dump,
    explore,
    listing,
    palettes,
    play,
    render,
    room,
    running,
    test,
)
from sci0.errors import Sci0Error, printable, suggest

_COMMANDS = (build, check, companion, demo, diff, dump, explore, listing, palettes, play, render, room, running, test)
_KILLED_BY_SIGNAL = 128  # shells add the number of a signal to this for the exit code
_REPEATED_SIGNAL_SECONDS = 2  # shells and `timeout` send their signal twice, and the second must not spoil the clean-up


class _CommandsOrFolder(click.Group):
    """This group takes a game's folder in place of a command, as SCI Companion's plugin menu gives it."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word = args[0]
        if word in self.commands or word.startswith("-") or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        path = Path(word)
        is_game = path.is_dir() and any(file.name.lower() == "resource.map" for file in path.iterdir())
        if path.name == word and not is_game:  # Anything with a slash in it is meant as a path.
            suggestion = suggest(word, self.commands)
            if suggestion or not path.is_dir():  # A mistyped command may be a folder's name too, as `tests` is.
                ctx.fail(f"there is no command or game folder named {word[:80]!r}{suggestion}")
        return super().resolve_command(ctx, ["room", *args])


@click.group(
    cls=_CommandsOrFolder,
    commands=[module.command for module in _COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="sci0")
def sci0() -> None:
    """Play, test and inspect Sierra SCI0 games, exactly as the original interpreter runs them.

    \b
    Examples:
      sci0 demo
      sci0 run mygame
      sci0 room mygame 20
      sci0 mygame              (short for: sci0 room mygame)
      sci0 check mygame
    """


class _WarningPrinter(logging.Handler):
    """This handler prints each of the runtime's warnings once."""

    def __init__(self) -> None:
        super().__init__()
        self.printed: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self.printed:
            self.printed.add(message)
            click.echo(f"sci0: {printable(message)}", err=True)


def run(arguments: list[str] | None = None) -> int:
    """This runs a command line and returns its exit code: 1 for a failed test or check, 2 for bad input."""
    logger = logging.getLogger("sci0")
    printer = _WarningPrinter()
    logger.addHandler(printer)
    logger.setLevel(logging.INFO if sys.stderr.isatty() else logging.WARNING)  # progress is for people
    try:
        return int(sci0.main(arguments, prog_name="sci0", standalone_mode=False) or 0)
    except Sci0Error as error:
        click.echo(error.report(), err=True)
        return error.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 2
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "sci0"
        click.echo(f"sci0: {printable(' '.join(error.format_message().split()))} (see {path} --help)", err=True)
        return 2
    except (click.Abort, KeyboardInterrupt):
        return _KILLED_BY_SIGNAL + signal.SIGINT
    except OSError as error:
        click.echo(Sci0Error(f"{error.filename or 'output'}: {error.strerror}").report(), err=True)
        return 2
    finally:
        logger.removeHandler(printer)


def _exit_on_signals() -> None:
    """This lets `kill` and a closed terminal unwind the stack as Ctrl-C does, so that a film is finished."""
    ignore_until = 0.0

    def leave(number: int, frame: object) -> None:
        nonlocal ignore_until
        if time.monotonic() > ignore_until:
            ignore_until = time.monotonic() + _REPEATED_SIGNAL_SECONDS
            sys.exit(_KILLED_BY_SIGNAL + number)

    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK") and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, leave)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we use no linear algebra, and its threads slow the start
    os.environ.setdefault("PYTHONSAFEPATH", "1")  # or our workers could import a .py file from a game's folder
    console.prepare_output()
    console.repair_arguments()
    gc.set_threshold(50_000)  # importing makes many lasting objects, and searching them for cycles is wasted
    sys.setswitchinterval(0.0002)  # or other processes idle while the threads that feed them wait for their turn
    _exit_on_signals()
    code = run()
    gc.freeze()  # the last search for cycles, as Python exits, would be wasted too
    sys.exit(code)
