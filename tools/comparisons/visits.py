"""This tool sends a random player through a game's rooms on both interpreters, and reports where they differ."""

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

_ROOMS = range(1, 800)  # By custom, scripts from 800 up hold the system's classes.
_ARRIVAL_TICKS = 90  # The game gets this long to change rooms before the player starts.


@click.command(help=__doc__)
@click.argument("folder", metavar="GAME", type=options.FOLDER)
@click.argument("rooms", nargs=-1, type=int)
@base_option
@click.option("--opening", required=True, type=options.PATH, help="A scene that starts the game and passes its title.")
@click.option(
    "--globals",
    "room_globals",
    required=True,
    type=(int, int),
    help="The numbers of the globals that hold the current room and the next room.",
)
@click.option("--seeds", type=(int, int), default=(0, 1), help="The first seed, and the one after the last.")
@click.option("--activities", default=12, help="How many random activities each visit has.")
@click.option("--out", type=options.FOLDER, default="sci0-failures", help="The folder for the scenes that differ.")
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
    game = Game(folder)
    template = Base(base)
    current_room_global, next_room_global = room_globals
    sentences = SentenceGuesser(game)
    first_lines = read_text(opening).splitlines()
    rooms = rooms or tuple(number for number in game.numbers("script") if number in _ROOMS)
    visits = [(room, seed) for seed in range(*seeds) for room in rooms]
    matches = snapshots = crashes = 0
    for room, seed in visits:
        arrival = [*first_lines, f"(SetGlobal {next_room_global} {room}) (Wait {_ARRIVAL_TICKS})"]
        player = RandomPlayer(Random(f"{room} {seed}"), sentences, room)
        text = player.visit(arrival, activities, current_room_global)
        scene = out / f"room-{room:03}-{seed}.scene"
        theirs = play_sierras(Recorder(Source(str(scene), text), game, template))
        ours = play_ours(Engine(text, game, name=str(scene)))
        if differences := list(theirs.differences(ours)):
            write_bytes(scene, text.encode())
            click.echo(f"{scene}: {' '.join(differences)}")
        else:
            matches += 1
        snapshots += len(theirs.shown.snapshots)
        if theirs.crash:
            crashes += 1
    click.echo(f"{matches} of {len(visits)} visits match; {snapshots} snapshots; {crashes} crash the interpreter")
    sys.exit(1 if matches < len(visits) else 0)


if __name__ == "__main__":
    run(main)
