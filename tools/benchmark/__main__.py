"""This tool times sci0 and its peers on GAME and on generated inputs, and prints a Markdown table.

A row is left out if an option that it needs is not given.
"""

import gc
import logging
import os
import tempfile
from pathlib import Path
from typing import Any

import click

from sci0.cli import options
from sci0.formats.game import Game
from sci0.jit import compile_imported_loops
from sci0.pmachine.heap_calls import run_heap_call
from sci0.pmachine.watching import run_watched
from tools.benchmark import building, commands, sound, tester, visits, window
from tools.benchmark.bench import Bench
from tools.benchmark.measure import SCI0, row, run
from tools.recorder.base import Base
from tools.recorder.commands import run as run_tool

# The parts run in this order. `hour` comes first, because it measures the memory of this very process.
_ALL_PARTS = (
    tester.hour,
    tester.source,
    visits.visits,
    window.standing,
    window.start,
    window.first,
    window.button,
    window.saving,
    window.memory,
    sound.sound,
    commands.checking,
    building.building,
    commands.drawing,
    commands.explore,
    commands.python,
    commands.commands,
    commands.scale,
)
PARTS = {part.__name__: part for part in _ALL_PARTS}


@click.command(help=__doc__, epilog="\b\n" + "\n".join(f"{name:10}{part.__doc__}" for name, part in PARTS.items()))
@click.argument("game", type=options.GAME)
@click.argument("parts", metavar="[PART]...", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--room", default=20, show_default=True, help="A colourful room, whose picture has the same number.")
@click.option("--keys", default="", help="xdotool's names of the keys that lead from the title into a room.")
@click.option("--visits", type=options.FOLDER, help="Recorded scenes that play the game.")
@click.option("--opening", type=options.PATH, help="Or a scene that passes the title, to make up visits from.")
@click.option("--original", type=options.PATH, help="A script that plays SCENE GAME OUT --base BASE on SCIV.EXE.")
@click.option("--base", type=options.FOLDER, help="The recorder's base.")
@click.option("--npm", type=options.FOLDER, help="Where @4bitlabs/sci0 and @4bitlabs/sci0-renderer are installed.")
@click.option("--earlier", type=options.PATH, help="A Python in which an earlier release of sci0 is installed.")
@click.option("--minutes", default=10.0, show_default=True, help="How long to explore, and to listen to each window.")
@options.seed
def main(game: Path, parts: tuple[str, ...], base: Path | None, **settings: Any) -> None:
    logging.disable(logging.WARNING)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its byte code.
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = os.environ["XDG_DATA_HOME"] = scratch  # The user's own stay out of it.
        bench = Bench(Game(game), Base(base) if base else None, Path(scratch), **settings)
        run([*SCI0, "check", game])  # This fills the caches of byte code and of sources.
        compile_imported_loops(run_watched, run_heap_call)
        gc.set_threshold(50_000)  # The `sci0` command does the same.
        print("| Work | Result |\n|---|---|")
        for part in sorted(parts or PARTS, key=list(PARTS).index):
            PARTS[part](bench)
        row("Load average over the last 1, 5 and 15 minutes", ", ".join(f"{load:.1f}" for load in os.getloadavg()))


run_tool(main)
