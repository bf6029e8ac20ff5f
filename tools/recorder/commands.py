"""This module holds what the commands that use Sierra's interpreter have in common."""

import json
import sys
from pathlib import Path

import click

from sci0.authoring.runner.scene_test import stacked_png, store
from sci0.cli import options
from sci0.errors import Sci0Error
from sci0.files import write_bytes
from tools.recorder.recording import Recording

base_option = click.option(
    "--base", required=True, type=options.FOLDER, help="A folder with SCIV.EXE 0.000.685 and its template game."
)


def run(command: click.Command) -> None:
    """This function runs a command, and reports bad input in one line, as `sci0` does."""
    try:
        command()
    except Sci0Error as error:
        click.echo(error.report(), err=True)
        sys.exit(error.exit_code)


def keep(scene: Path, recording: Recording, pictures: bool = True, shown: bool = False) -> None:
    """This function writes a recording into the folder beside its scene."""
    folder = scene.with_suffix("")
    images = {label: stacked_png(list(frame)) for label, frame in recording.frames.items()} if pictures else {}
    store(folder, recording.expected, images)
    if shown or (folder / "shown.json").exists():
        write_bytes(folder / "shown.json", _shown_json(recording.shown).encode())
    if recording.shakes:
        write_bytes(folder / "shakes.json", f"{json.dumps(recording.shakes)}\n".encode())
    click.echo(f"recorded {scene}")


def _shown_json(shown: dict[str, list[list[int]]]) -> str:
    """The file has a line for each snapshot but the first, whose rectangles are those of the interpreter's start."""
    lines = [f"{json.dumps(label)}: {json.dumps(rects, separators=(',', ':'))}" for label, rects in shown.items()]
    return "{\n" + ",\n".join(lines[1:]) + "\n}\n"
