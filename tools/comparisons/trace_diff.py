"""Play a scene on Sierra's interpreter and on ours, and print the first kernel call at which they part.

It also names the first call after which their pixels differ, and the first byte in which their heaps do. A plain scene
is compiled, and run as a game on both; its snapshots and log are then compared as `sci0 test` plays it.
"""

import logging
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, TypeVar
from zlib import crc32

import click

from sci0 import Engine, Game
from sci0.cli import options
from sci0.engine import game_beside
from sci0.files import read_text
from sci0.formats.expected import IMAGES
from sci0.graphics.planes import CONTROL, VISUAL
from sci0.language.reader import Source
from tools.recorder.__main__ import base_option, run
from tools.recorder.base import Base
from tools.recorder.heaps import HeapComparison
from tools.recorder.outcome import play_ours, play_sierras
from tools.recorder.plain import IDLE_CALL, game_for, request_in
from tools.recorder.recording import Recorder
from tools.recorder.trace import KernelCall, trace, trace_ours

T = TypeVar("T")

_DRAWING = {"DrawPic", "Animate", "AddToPic", "DrawCel", "Display", "Graph", "NewWindow", "DisposeWindow"}
_DRAWING |= {"DrawControl", "HiliteControl", "EditControl", "DrawMenuBar", "MenuSelect", "DrawStatus"}


class Step(NamedTuple):
    """A call's beginning or end."""

    call: KernelCall
    images: tuple[int, ...]  # checksums, only as a call that draws returns


def _draws(call: KernelCall) -> bool:
    return call.result is not None and call.name in _DRAWING


def _first_difference(theirs: list[Step], ours: list[Step], part: Callable[[Step], T]) -> int | None:
    return next((at for at, (a, b) in enumerate(zip(theirs, ours, strict=False)) if part(a) != part(b)), None)


class Parting:
    """`context` is how many calls to show before the one that matters."""

    def __init__(self, source: Source, game: Game, base: Base, context: int = 6) -> None:
        self.source, self.game, self.base, self.context = source, game, base, context
        self._recorder = Recorder(source, game, base)
        self._theirs: list[Step] = []
        self._ours: list[Step] = []
        self._heaps, self._heap_report = HeapComparison(), list[str]()

    def report(self) -> Iterator[str]:
        """Nothing, if they agree."""
        sierra, plain = self._recorder.interpreter, self._recorder.is_plain
        trace(sierra, self._note_theirs)
        recorded = play_sierras(self._recorder)
        with tempfile.TemporaryDirectory() as folder:
            engine = self._as_game(Path(folder), sierra.ticks) if plain else self._engine()
            trace_ours(engine, partial(self._note_ours, engine))
            outcome = play_ours(engine)
        yield from self._calls(self._theirs, self._ours)
        yield from self._heap_report
        yield from recorded.differences(play_ours(self._engine()) if plain else outcome)

    def _engine(self) -> Engine:
        return Engine(self.source.text, self.game, name=self.source.name)

    def _as_game(self, folder: Path, ticks: int) -> Engine:
        for name, data in game_for(self.source, self.game, self.base).items():
            (folder / name).write_bytes(data)
        return Engine("(StartGame)" + f" (Wait {ticks})" * bool(ticks), Game(folder))

    def _note_theirs(self, call: KernelCall) -> None:
        sierra = self._recorder.interpreter
        self._theirs.append(Step(call, tuple(map(crc32, sierra.images())) if _draws(call) else ()))
        self._heaps.note(sierra.data)

    def _note_ours(self, engine: Engine, call: KernelCall) -> None:
        machine = engine.stage.running.machine
        images = (machine.kernel.graph.screen[VISUAL], *machine.kernel.graph.memory[: CONTROL + 1])
        self._ours.append(Step(call, tuple(map(crc32, images)) if _draws(call) else ()))
        if not self._heap_report and (lines := self._heaps.check(machine, call)):
            self._heap_report = [f"The heaps first differ at {call}", *lines]
        if self._recorder.is_plain and call.name == IDLE_CALL and call.result is None:
            _pass_input(engine, *request_in(call.arguments, machine.heap.text))

    def _calls(self, theirs: list[Step], ours: list[Step]) -> Iterator[str]:
        at = _first_difference(theirs, ours, lambda step: step.call)
        if at is None and len(theirs) != len(ours):
            at = min(len(theirs), len(ours))
        if at is not None:
            yield "They part at a kernel call:"
            yield from self._lead_up(theirs, at)
            for name, steps in (("Sierra's", theirs), ("sci0", ours)):
                yield f"  {name:8}  {steps[at].call if at < len(steps) else 'makes no more calls'}"
        if (at := _first_difference(theirs[:at], ours, lambda step: step.images)) is not None:
            wrong = [name for name, a, b in zip_longest(IMAGES, theirs[at].images, ours[at].images) if a != b]
            yield f"The pixels first differ, on {', '.join(wrong)}, after the last of these calls:"
            yield from self._lead_up(theirs, at + 1)

    def _lead_up(self, steps: list[Step], end: int) -> list[str]:
        returns = [step.call for step in steps[:end] if step.call.result is not None]
        return [f"{'':12}{call}" for call in returns[-self.context :]]


def _pass_input(engine: Engine, request: str, values: list[int | str]) -> None:
    match request, values:
        case "press", [key]:
            engine.press(key)
        case "type", [str(text)]:
            for letter in text:
                engine.press(letter)
        case "click", [int(x), int(y)]:
            engine.click(x, y)


@click.command(help=__doc__)
@click.argument("scene", type=options.PATH)
@base_option
@options.game
@click.option("--context", default=6, type=click.IntRange(1), help="How many of the calls before to show.")
def main(scene: Path, base: Path, game: Path | None, context: int) -> None:
    logging.disable(logging.WARNING)
    source = Source(str(scene), read_text(scene))
    lines = list(Parting(source, Game(game) if game else game_beside(scene), Base(base), context).report())
    click.echo("\n".join(lines) or "They agree in every call and pixel, and in what scripts keep on the heap.")
    sys.exit(bool(lines))


if __name__ == "__main__":
    run(main)
