"""Build tests/conformance/game from its sources, and record it on Sierra's interpreter."""

import json
from pathlib import Path

import click

from sci0.files import read_text, write_bytes
from sci0.formats.game import Game
from sci0.language.reader import Source
from tools.conformance.deaths import death_scenes
from tools.conformance.game import FOLDER, game_files
from tools.conformance.notes import Notes
from tools.recorder.__main__ import base_option, keep, run
from tools.recorder.base import Base
from tools.recorder.recording import Recorder
from tools.recorder.trace import trace


def _record(scene: Path, game: Game, base: Base) -> None:
    recorder = Recorder(Source(str(scene), read_text(scene)), game, base)
    notes = Notes(recorder.interpreter.string)
    trace(recorder.interpreter, notes)
    keep(scene, recorder.survive())
    write_bytes(scene.with_suffix("") / "notes.txt", "".join(f"{line}\n" for line in notes.lines).encode())


def _record_deaths(game: Game, base: Base) -> None:
    lines = []
    for name, scene in death_scenes().items():
        recorder = Recorder(Source(name, scene), game, base, time_limit=5)
        recorder.play()
        lines.append(f'  "{name}": {json.dumps([recorder.interpreter.ticks, recorder.interpreter.ending])}')
    write_bytes(FOLDER / "deaths.json", ("{\n" + ",\n".join(lines) + "\n}\n").encode())


@click.command(help=__doc__)
@base_option
def main(base: Path) -> None:
    for name, data in game_files().items():
        write_bytes(FOLDER / "game" / name, data)
    game, template = Game(FOLDER / "game"), Base(base)
    for scene in sorted(FOLDER.glob("*.scene")):
        _record(scene, game, template)
    _record_deaths(game, template)


if __name__ == "__main__":
    run(main)
