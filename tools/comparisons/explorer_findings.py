"""This command plays scenes from `explore` on Sierra's interpreter too, and says whether the game ends up the same.

Sierra's interpreter knows nothing of EnterRoom or WalkTo. So each scene is first played on sci0, to see what its
actions come to: each tick's keys and clicks, and the bytes that were changed on the heap from outside the game.
"""

import logging
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from sci0 import Engine, Game, Sci0Error
from sci0.cli import options
from sci0.driver.running_game import RunningGame
from sci0.graphics.planes import PICTURE_TOP, VISUAL
from sci0.kernel.events import Event
from sci0.kernel.faults import FaultKind
from sci0.pmachine.crash import Crash
from sci0.pmachine.machine import Machine
from sci0.scene.language.machine import SceneFailed
from tools.recorder.base import Base
from tools.recorder.commands import base_option, run
from tools.recorder.interpreter import EventType, Interpreter
from tools.recorder.outcome import same_cause
from tools.recorder.recording import files_of
from tools.recorder.trace import TracedCall, trace


@dataclass
class TickInput:
    """A tick's input is all that was done to the game from outside, just before that tick."""

    changed_bytes: dict[int, int] = field(default_factory=dict)  # by address
    events: list[Event] = field(default_factory=list)
    previous_room: int | None = None  # what the next room is to be told of where the ego comes from


class InputRecorder:
    """This class notes the input of each tick. If the game is rewound, a tick is noted anew when it comes again."""

    def __init__(self, running: RunningGame) -> None:
        self.running = running
        self.inputs: dict[int, TickInput] = defaultdict(TickInput)
        self._after_tick: dict[int, tuple[bytes, int]] = {}  # the heap, and how many events were still queued
        recorder = self

        class RecordedMachine(Machine):
            """A subclass adds no attribute to the machine, so checkpoints work as before."""

            def tick(self) -> None:
                recorder.note_tick(super().tick)

        running.machine.__class__ = RecordedMachine

    def note_tick(self, tick: Callable[[], None]) -> None:
        running = self.running
        queue = running.events.queue
        is_new_tick = not running.mid_tick
        if is_new_tick:
            old_heap, old_events = self._after_tick[running.now]
            addresses = np.flatnonzero(np.frombuffer(old_heap, np.uint8) != running.heap.array).tolist()
            changed = {address: running.heap.bytes[address] for address in addresses}
            self.inputs[running.now + 1] = TickInput(changed, list(queue)[old_events:], running.pretended_previous_room)
        tick()
        if is_new_tick or not self._after_tick:
            self._after_tick[running.now] = bytes(running.heap.bytes), len(queue)


def replay(recorder: InputRecorder, sierra: Interpreter) -> None:
    """This function gives Sierra's interpreter the recorded input, tick by tick."""
    room_globals = recorder.running.room_globals
    current = TickInput()

    def set_previous_room(call: TracedCall) -> None:
        if call.name != "ScriptID" or current.previous_room is None or room_globals.previous is None:
            return
        if call.arguments[:1] == (sierra.word(sierra.global_address(room_globals.current)),):
            sierra.set_word(sierra.global_address(room_globals.previous), current.previous_room)

    trace(sierra, set_previous_room)
    sierra.start()
    for tick in range(1, recorder.running.now + 1):
        current = recorder.inputs[tick]
        for address, byte in current.changed_bytes.items():
            sierra.data[address] = byte
        for event in current.events:
            sierra.point(event.x, event.y - PICTURE_TOP)
            sierra.post(EventType(event.type), event.message, event.modifiers)
        sierra.tick()


class Confirmation(NamedTuple):
    """A confirmation says whether Sierra's interpreter agrees with a scene, and on what evidence."""

    agrees: bool
    evidence: str


def confirm(scene: Path, game: Game, base: Base) -> Confirmation:
    recorders: list[InputRecorder] = []
    error: Sci0Error | None = None
    try:
        Engine.from_file(scene, game, on_start=lambda running: recorders.append(InputRecorder(running))).run()
    except SceneFailed as failed:
        error = failed.original
    except Crash as crash:
        error = crash
    if isinstance(error, Crash) and error.kind is FaultKind.FORBIDDEN_UNSET_READ:
        return Confirmation(False, "only sci0 can tell that a temporary is unset")
    sierra = Interpreter(files_of(game), base)
    replay(recorders[0], sierra)
    if isinstance(error, Crash):
        agrees = bool(sierra.ending) and sierra.ticks == error.tick and same_cause(str(sierra.ending), error.reason)
        return Confirmation(agrees, f"tick {sierra.ticks}: {sierra.ending or 'it does not crash'}")
    return _compare_states(recorders[0].running, sierra)


def _has_same_words(running: RunningGame, sierra: Interpreter, address: int, count: int) -> bool:
    words = slice(address, address + 2 * count)
    return bytes(sierra.data[words]) == running.heap.bytes[words]


def _compare_states(running: RunningGame, sierra: Interpreter) -> Confirmation:
    ego = running.require_ego()
    user = running.user
    free = sum(sierra.free_blocks().values())
    agreements = {
        "the screen": np.array_equal(sierra.images()[0], running.kernel.graph.screen[VISUAL]),
        "the free heap": free == running.free_heap,
        "the ego": _has_same_words(running, sierra, ego.address, len(ego.properties)),
        "the player's control": not user or _has_same_words(running, sierra, user.address, len(user.properties)),
        "the globals": _has_same_words(running, sierra, running.globals.address(0), len(running.globals)),
        "whether the game goes on": not sierra.ending,
    }
    if differences := [what for what, agrees in agreements.items() if not agrees]:
        return Confirmation(False, f"it differs in {', '.join(differences)}")
    return Confirmation(True, f"the same screen, ego, control, globals and {free:,} free bytes")


@click.command(help=__doc__)
@click.argument("folder", metavar="GAME", type=options.FOLDER)
@click.argument("scenes", nargs=-1, required=True, type=options.PATH)
@base_option
def main(folder: Path, scenes: tuple[Path, ...], base: Path) -> None:
    logging.disable(logging.WARNING)
    game = Game(folder)
    interpreter_files = Base(base)
    confirmed = 0
    for scene in scenes:
        agrees, evidence = confirm(scene, game, interpreter_files)
        confirmed += agrees
        click.echo(f"{'confirmed' if agrees else 'NOT CONFIRMED'} {scene}: {evidence}")
    click.echo(f"{confirmed} of {len(scenes)} confirmed")
    sys.exit(confirmed < len(scenes))


if __name__ == "__main__":
    run(main)
