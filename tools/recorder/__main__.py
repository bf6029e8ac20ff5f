"""Record scenes on Sierra's interpreter, into the folder beside each that `sci0 test` reads."""

import json
import sys
from pathlib import Path

import click

from sci0.authoring.runner.discovery import find_scenes
from sci0.authoring.runner.regression import stacked_png, store
from sci0.cli import options
from sci0.engine import game_beside
from sci0.errors import Sci0Error
from sci0.files import read_text, write_bytes
from sci0.formats.game import Game
from sci0.language.reader import Source
from tools.recorder.base import Base
from tools.recorder.recording import Recording, record

base_option = click.option(
    "--base", required=True, type=options.FOLDER, help="SCIV.EXE 0.000.685 and its template game."
)


def run(command: click.Command) -> None:
    """Bad input gets one line, as it does from `sci0`."""
    try:
        command()
    except Sci0Error as error:
        click.echo(error.report(), err=True)
        sys.exit(error.exit_code)


def _shown_json(shown: dict[str, list[list[int]]]) -> str:
    """A line for each snapshot but the first, whose rectangles are those of the interpreter's start."""
    lines = [f"{json.dumps(label)}: {json.dumps(rects, separators=(',', ':'))}" for label, rects in shown.items()]
    return "{\n" + ",\n".join(lines[1:]) + "\n}\n"


def keep(scene: Path, recording: Recording, pictures: bool = True, shown: bool = False) -> None:
    folder = scene.with_suffix("")
    images = {label: stacked_png(list(frame)) for label, frame in recording.frames.items() if pictures}
    store(folder, recording.expected, images)
    if shown or (folder / "shown.json").exists():
        write_bytes(folder / "shown.json", _shown_json(recording.shown).encode())
    if recording.shakes:
        write_bytes(folder / "shakes.json", f"{json.dumps(recording.shakes)}\n".encode())
    click.echo(f"recorded {scene}")


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, required=True, type=options.PATH)
@base_option
@options.game
@click.option("--pictures/--no-pictures", default=True, help="Whether to write LABEL.png too.")
@click.option("--shown", is_flag=True, help="Also write shown.json. One that exists is always rewritten.")
def main(paths: tuple[Path, ...], base: Path, game: Path | None, pictures: bool, shown: bool) -> None:
    template = Base(base)

    def record_one(scene: Path) -> None:
        source = Source(str(scene), read_text(scene))
        keep(scene, record(source, Game(game) if game else game_beside(scene), template), pictures, shown)

    sys.exit(options.each(find_scenes(paths), "Recording", record_one))


if __name__ == "__main__":
    run(main)
