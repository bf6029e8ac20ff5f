"""This command builds tests/conformance/game from its sources, and records it on Sierra's interpreter."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

import click

from sci0.files import read_text, write_bytes
from sci0.formats.game import Game
from sci0.language.reader import Source
from tools.conformance import resource_sizes
from tools.conformance.game import CRASHES, FOLDER, crash_scenes, game_files
from tools.conformance.notes import NoteListener
from tools.recorder.base import Base
from tools.recorder.commands import base_option, keep, run
from tools.recorder.recording import Recorder
from tools.recorder.trace import trace

_HANG_SECONDS = 5  # after this long without a wait, the interpreter counts as hanging


def _record(scene: Path, game: Game, base: Base) -> None:
    recorder = Recorder(Source(str(scene), read_text(scene)), game, base)
    notes = NoteListener(recorder.interpreter.string)
    trace(recorder.interpreter, notes)
    keep(scene, recorder.play_without_crashing())
    write_bytes(scene.with_suffix("") / "notes.txt", "".join(f"{line}\n" for line in notes.lines).encode())


def _record_crashes(game: Game, base: Base) -> None:
    crashes = {}
    for name, scene in crash_scenes().items():
        recorder = Recorder(Source(name, scene), game, base, time_limit=_HANG_SECONDS)
        recorder.play()
        crashes[name] = [recorder.interpreter.ticks, recorder.interpreter.ending]
    _write_json(CRASHES, crashes)


def _record_resource_sizes(base: Base) -> None:
    logs = {}
    for case in resource_sizes.size_cases():
        with tempfile.TemporaryDirectory() as folder:
            recorder = Recorder(Source(case.name, case.scene), case.write(Path(folder)), base)
            [logs[case.name]] = recorder.play_without_crashing().expected.log
    _write_json(resource_sizes.RECORDING, logs)


def _write_json(path: Path, entries: Mapping[str, object]) -> None:
    """This function writes one entry on each line."""
    lines = [f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items()]
    write_bytes(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


@click.command(help=__doc__)
@base_option
def main(base: Path) -> None:
    for name, data in game_files().items():
        write_bytes(FOLDER / "game" / name, data)
    game = Game(FOLDER / "game")
    template = Base(base)
    for scene in sorted(FOLDER.glob("*.scene")):
        _record(scene, game, template)
    _record_crashes(game, template)
    _record_resource_sizes(template)


if __name__ == "__main__":
    run(main)
