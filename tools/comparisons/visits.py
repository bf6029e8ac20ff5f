"""Send a random player through a game's rooms on both interpreters, and report where the two differ."""

import logging
import sys
from pathlib import Path
from random import Random

import click

from sci0 import Engine, Game
from sci0.cli import options
from sci0.files import read_text, write_bytes
from sci0.language.reader import Source
from tools.generators.visits import RandomPlayer, SentenceGuesser
from tools.recorder.base import Base
from tools.recorder.commands import base_option, run
from tools.recorder.outcome import play_ours, play_sierras
from tools.recorder.recording import Recorder

_ROOMS = range(1, 800)  # the scripts from here on are, by custom, the system's


@click.command(help=__doc__)
@click.argument("folder", metavar="GAME", type=options.FOLDER)
@click.argument("rooms", nargs=-1, type=int)
@base_option
@click.option("--opening", required=True, type=options.PATH, help="A scene that starts the game and passes its title.")
@click.option("--globals", "room_globals", required=True, type=(int, int), help="Those of the current and next room.")
@click.option("--seeds", type=(int, int), default=(0, 1), help="The first seed, and the one after the last.")
@click.option("--activities", default=12, help="How many things the player does in each visit.")
@click.option("--out", type=options.FOLDER, default="sci0-failures", help="For the scenes that differ.")
def main(
    folder: Path,
    rooms: tuple[int, ...],
    base: Path,
    opening: Path,
    room_globals: tuple[int, int],
    seeds: tuple[int, int],
    activities: int,
    out: Path,
) -> None:
    logging.disable(logging.WARNING)
    game, template, (current, following) = Game(folder), Base(base), room_globals
    sentences, first_lines = SentenceGuesser(game), read_text(opening).splitlines()
    rooms = rooms or tuple(number for number in game.numbers("script") if number in _ROOMS)
    visits = [(room, seed) for seed in range(*seeds) for room in rooms]
    matches = snapshots = crashes = 0
    for room, seed in visits:
        arrival = [*first_lines, f"(SetGlobal {following} {room}) (Wait 90)"]
        text = RandomPlayer(Random(f"{room} {seed}"), sentences, room).visit(arrival, activities, current)
        scene = out / f"room-{room:03}-{seed}.scene"
        theirs = play_sierras(Recorder(Source(str(scene), text), game, template))
        if differences := list(theirs.differences(play_ours(Engine(text, game, name=str(scene))))):
            write_bytes(scene, text.encode())
            click.echo(f"{scene}: {' '.join(differences)}")
        matches += not differences
        snapshots += len(theirs.shown.snapshots)
        crashes += bool(theirs.crash)
    click.echo(f"{matches} of {len(visits)} visits match; {snapshots} snapshots; {crashes} end the interpreter")
    sys.exit(matches < len(visits))


if __name__ == "__main__":
    run(main)
