"""Play scenes that explore wrote on Sierra's interpreter too, and say whether the game ends up the same.

That interpreter knows nothing of EnterRoom or WalkTo. It gets what they came to: each tick's keys and clicks, and the
words that were changed on the heap from outside.
"""

import logging
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from sci0 import Engine, Game, Sci0Error
from sci0.authoring.explorer.shrinking import FORBIDDEN
from sci0.cli import options
from sci0.driver.running_game import RunningGame
from sci0.graphics.planes import PICTURE_TOP
from sci0.kernel.events import Event
from sci0.pmachine.crash import Crash
from sci0.pmachine.machine import Machine
from tools.recorder.__main__ import base_option, run
from tools.recorder.base import Base
from tools.recorder.interpreter import EventType, Interpreter
from tools.recorder.outcome import same_cause
from tools.recorder.recording import files_of
from tools.recorder.trace import KernelCall, trace


class Meddling(NamedTuple):
    """What was done from outside before a tick."""

    changed: dict[int, int]  # bytes, by address
    events: list[Event]
    previous: int | None  # what a room is to be told of where the hero comes from


class Diary:
    """A tick that the game goes back on is noted anew when it comes again."""

    def __init__(self, live: RunningGame) -> None:
        self.live, self._tick = live, live.machine.tick
        self.before: dict[int, Meddling] = defaultdict(lambda: Meddling({}, [], None))
        self._after: dict[int, tuple[bytes, int]] = {}  # the heap, and how many events were waiting
        live.machine.__class__ = type("Noted", (Machine,), {"tick": lambda _: self.tick()})  # no state, to checkpoints

    def tick(self) -> None:
        live, machine = self.live, self.live.machine
        queue, is_whole = machine.kernel.events.queue, not machine.mid_tick
        if is_whole:
            heap, waiting = self._after[live.now]
            places = np.flatnonzero(np.frombuffer(heap, np.uint8) != machine.heap.array).tolist()
            changed = {at: machine.heap.bytes[at] for at in places}
            self.before[live.now + 1] = Meddling(changed, list(queue)[waiting:], live.pretended_previous_room)
        self._tick()
        if is_whole or not self._after:
            self._after[live.now] = bytes(machine.heap.bytes), len(queue)


def replay(diary: Diary, sierra: Interpreter) -> None:
    found, meddling = diary.live.room_globals, diary.before[0]

    def tell_previous(call: KernelCall) -> None:
        is_room = call.name == "ScriptID" and call.arguments[:1] == (sierra.word(sierra.global_address(found.current)),)
        if is_room and meddling.previous is not None and found.previous is not None:
            sierra.set_word(sierra.global_address(found.previous), meddling.previous)

    trace(sierra, tell_previous)
    sierra.start()
    for tick in range(1, diary.live.now + 1):
        meddling = diary.before[tick]
        for at, byte in meddling.changed.items():
            sierra.data[at] = byte
        for event in meddling.events:
            sierra.point(event.x, event.y - PICTURE_TOP)
            sierra.post(EventType(event.type), event.message, event.modifiers)
        sierra.tick()


def confirm(scene: Path, game: Game, base: Base) -> tuple[bool, str]:
    engine, diaries, crash = Engine.from_file(scene, game), [], None
    engine.stage.on_start = lambda live: diaries.append(Diary(live))
    try:
        engine.run()
    except Sci0Error as error:
        crash = getattr(error, "original", error)
    live, sierra = diaries[0].live, Interpreter(files_of(game), base)
    replay(diaries[0], sierra)
    if isinstance(crash, Crash) and FORBIDDEN in crash.cause:
        return False, "only sci0 can tell an unset temporary"
    if isinstance(crash, Crash):
        alike = bool(sierra.ending) and sierra.ticks == crash.tick and same_cause(sierra.ending, crash.cause)
        return alike, f"tick {sierra.ticks}: {sierra.ending or 'it lives'}"
    hero, free = live.require_ego(), sum(sierra.free_blocks().values())
    properties = slice(hero.address, hero.address + 2 * len(hero.properties))
    likeness = {
        "screen": np.array_equal(sierra.images()[0], engine.screen),
        "free heap": free == live.free_heap,
        "hero": bytes(sierra.data[properties]) == live.machine.heap.bytes[properties],
        "life": not sierra.ending,
    }
    unlike = [name for name, alike in likeness.items() if not alike]
    return not unlike, f"differs in {', '.join(unlike)}" if unlike else f"the same screen, hero and {free:,} free bytes"


@click.command(help=__doc__)
@click.argument("folder", metavar="GAME", type=options.FOLDER)
@click.argument("scenes", nargs=-1, required=True, type=options.PATH)
@base_option
def main(folder: Path, scenes: tuple[Path, ...], base: Path) -> None:
    logging.disable(logging.WARNING)
    game, template, confirmed = Game(folder), Base(base), 0
    for scene in scenes:
        alike, how = confirm(scene, game, template)
        confirmed += alike
        click.echo(f"{'confirmed' if alike else 'NOT CONFIRMED'} {scene}: {how}")
    click.echo(f"{confirmed} of {len(scenes)} confirmed")
    sys.exit(confirmed < len(scenes))


if __name__ == "__main__":
    run(main)
