"""This command records scenes on Sierra's interpreter, into the folder beside each one that `sci0 test` reads."""

import sys
from pathlib import Path

import click

from sci0.authoring.runner.discovery import find_scenes
from sci0.cli import options
from sci0.engine import game_beside
from sci0.files import read_text
from sci0.formats.game import Game
from sci0.language.reader import Source
from tools.recorder.base import Base
from tools.recorder.commands import base_option, keep, run
from tools.recorder.recording import record


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, required=True, type=options.PATH)
@base_option
@options.game
@click.option("--pictures/--no-pictures", default=True, help="Whether to write each snapshot as LABEL.png too.")
@click.option(
    "--shown",
    is_flag=True,
    help="Also write shown.json, the rectangles that were copied to the screen. One that exists is always rewritten.",
)
def main(paths: tuple[Path, ...], base: Path, game: Path | None, pictures: bool, shown: bool) -> None:
    template = Base(base)

    def record_one(scene: Path) -> None:
        source = Source(str(scene), read_text(scene))
        keep(scene, record(source, Game(game) if game else game_beside(scene), template), pictures, shown)

    sys.exit(options.each(find_scenes(paths), "Recording", record_one))


if __name__ == "__main__":
    run(main)
