"""This command saves a game at random moments on both interpreters, and restores every save on both.

Each trial plays some random activities in a room. Then it saves, on Sierra's interpreter and on sci0, by calling
SaveGame from outside, so a save may catch an open window, a menu or a sound. Each of the two saves is put in a copy of
the game's folder and restored through the game's own dialog, again on both, and more random activities follow. The
screen, the planes and the free heap must agree after every one.
"""

import logging
import shutil
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

from sci0 import Engine, Game
from sci0.analysis.conventions import Conventions
from sci0.cli import options
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.files import read_text, write_bytes
from sci0.formats.saved_game import CatalogueEntry, build_catalogue, parse_saved_game
from sci0.language.reader import Source
from sci0.pmachine import saves
from sci0.pmachine.crash import Crash
from sci0.pmachine.disk import dos_name
from sci0.pmachine.memory import SAVE_FOLDER_END
from sci0.pmachine.save_compatibility import SaveComparison
from sci0.pmachine.saved_heap import SavedHeap
from tools.generators.visits import RandomPlayer, SentenceGuesser
from tools.recorder.base import Base
from tools.recorder.commands import base_option, run
from tools.recorder.outcome import play_ours, play_sierras
from tools.recorder.recording import Recorder

_SAVE_GAME = 0xAB4C  # the address of the kernel call's routine in SCIV.EXE
_ARGUMENTS = SAVE_FOLDER_END - 10  # five words at the unused end of the buffer that holds the save folder's path
_SLOT = 9  # no game saves in this slot by itself
_DESCRIPTION = b"a trial"
_SAVE_BY_DIALOG = '(Press "F5") (Wait 30) (Type "x") (Press "Enter") (Wait 30)'
_TICKS_TO_OPEN_A_WINDOW = 15
_LAST_KEYS = ("", "", "", "Escape", "Tab", "Space")  # most of these keys leave a window or a menu open


@dataclass(frozen=True)
class SaveArguments:
    """These are what a game gives to SaveGame. The addresses lie in script 0, so they are the same in every run."""

    name: str
    version: str
    name_address: int
    version_address: int
    automatic_saves: int  # how many saves the game makes by itself in its opening

    @classmethod
    def find(cls, game: Game, opening: str) -> "SaveArguments":
        """This method watches the game save through its own dialog."""
        calls: list[list[int]] = []
        engine = Engine(
            f"{opening} {_SAVE_BY_DIALOG}", game, on_start=lambda running: _watch(running, "SaveGame", calls)
        )
        running = engine.run().running
        if not (calls and running):
            raise Sci0Error("F5 does not save the game after this opening")
        name, _, _, version = calls[-1]
        slots = {number for _, number, _, _ in calls}
        return cls(running.heap.text(name), running.heap.text(version), name, version, len(slots) - 1)

    def file_name(self, extension: str) -> str:
        return dos_name(f"{self.name}sg.{extension}")


def _watch(running: RunningGame, call: str, calls: list[list[int]]) -> None:
    running.hooks.before_call(call, calls.append)


class SaveTrials:
    """This class runs the trials of one game, and counts what they covered."""

    def __init__(self, game: Game, base: Base, opening: str, scratch: Path, out: Path) -> None:
        self.game = game
        self.base = base
        self.opening = opening
        self.out = out
        self.arguments = SaveArguments.find(game, opening)
        self.sentences = SentenceGuesser(game)
        self.copy = Path(shutil.copytree(game.path, scratch / "game"))
        self.conventions = Conventions(game)
        self.counts: Counter[str] = Counter()

    def run(self, room: int, seed: int, activities: int) -> None:
        if not (room_globals := self.conventions.room_globals):
            raise Sci0Error(f"{self.game.path}: the game's room globals cannot be found")
        random = Random(f"{room} {seed}")
        player = RandomPlayer(random, self.sentences, room)
        arrival = [self.opening, f"(SetGlobal {room_globals.next} {room}) (Wait 90)"]
        before = player.visit(arrival, random.randint(0, activities), room_globals.current)
        if key := random.choice(_LAST_KEYS):
            before += f'(Press "{key}") (Wait {_TICKS_TO_OPEN_A_WINDOW})'
        keys = '(Press "Down") (Wait 10) ' * self.arguments.automatic_saves
        restore = [self.opening, f'(Press "F7") (Wait 30) {keys}', '(Press "Enter") (Wait 2)', "(Wait 30)"]
        after = player.visit(restore, activities, room_globals.current)
        for maker, data in (("DOS", self._save_on_sierras(before)), ("sci0", self._save_on_ours(before))):
            if data:
                self._restore_on_both(data, after, f"room-{room:03}-{seed}-{maker}", maker)
            else:
                self.counts["not saved, as the game ended first"] += 1

    def _save_on_sierras(self, scene: str) -> bytes | None:
        recorder = Recorder(Source("before", scene), self.game, self.base)
        recorder.play()
        sierra = recorder.interpreter
        if sierra.ending:
            return None
        name = self.arguments.name_address
        for index, value in enumerate((4, name, _SLOT, name, self.arguments.version_address)):
            sierra.set_word(_ARGUMENTS + 2 * index, value)
        sierra.call(_SAVE_GAME, _ARGUMENTS)
        return sierra.computer.dos.files[self.arguments.file_name(f"{_SLOT:03}").upper()].getvalue()

    def _save_on_ours(self, scene: str) -> bytes | None:
        with suppress(Crash):
            running = Engine(scene, self.game).run().running
            if running and not running.has_quit:
                saves.save(running.machine, self.arguments.name, _SLOT, _DESCRIPTION, self.arguments.version)
                return running.machine.disk.read(self.arguments.file_name(f"{_SLOT:03}"))
        return None

    def _restore_on_both(self, data: bytes, scene: str, label: str, maker: str) -> None:
        files = {
            self.arguments.file_name(f"{_SLOT:03}"): data,
            self.arguments.file_name("dir"): build_catalogue([CatalogueEntry(_SLOT, _DESCRIPTION)]),
        }
        for name, contents in files.items():
            write_bytes(self.copy / name, contents)
        game = Game(self.copy)
        restores: list[list[int]] = []
        theirs = play_sierras(Recorder(Source(label, scene), game, self.base))
        ours = play_ours(Engine(scene, game, on_start=lambda running: _watch(running, "RestoreGame", restores)))
        problems = [*theirs.differences(ours), *self._inspect(data)]
        if not any(number == _SLOT for _, number, _ in restores):
            problems.append("The game did not restore the save.")
        self.counts[f"saves by {maker}"] += 1
        self.counts["snapshots"] += len(theirs.shown.snapshots)
        if problems:
            self.counts["DIFFER"] += 1
            click.echo(f"{self.out / label}: {' '.join(problems)}")
            for name, contents in {**files, "restore.scene": scene.encode()}.items():
                write_bytes(self.out / label / name, contents)

    def _inspect(self, data: bytes) -> list[str]:
        """This method counts what a save holds. The save is of this very game, so no script may seem to differ."""
        try:
            saved = SavedHeap(parse_saved_game(data))
        except Sci0Error as error:
            return [f"{error}."]
        self.counts["with a window open"] += bool(saved.records.windows)
        self.counts["with a sound"] += bool(saved.sounds)
        older = SaveComparison(saved, self.game).older_scripts
        return [f"Script {script.number} is taken to be older than the game's." for script in older]


@click.command(help=__doc__)
@click.argument("folder", metavar="GAME", type=options.FOLDER)
@click.argument("rooms", nargs=-1, type=int)
@base_option
@click.option("--opening", required=True, type=options.PATH, help="A scene that plays until F5 and F7 work.")
@click.option("--seeds", type=(int, int), default=(0, 1), help="The first seed, and the one after the last.")
@click.option("--activities", default=4, help="How much the player does after a restore, and at most before a save.")
@click.option("--out", type=options.FOLDER, default="sci0-failures", help="For the saves and scenes that differ.")
def main(
    folder: Path, rooms: tuple[int, ...], base: Path, opening: Path, seeds: tuple[int, int], activities: int, out: Path
) -> None:
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as scratch:
        trials = SaveTrials(Game(folder), Base(base), read_text(opening) + "\n", Path(scratch), out)
        for seed in range(*seeds):
            for room in rooms or trials.conventions.rooms:
                trials.run(room, seed, activities)
    differing = trials.counts.pop("DIFFER", 0)
    click.echo(f"{differing} differ; " + "; ".join(f"{count} {what}" for what, count in trials.counts.items()))
    sys.exit(differing > 0)


if __name__ == "__main__":
    run(main)
