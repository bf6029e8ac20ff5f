"""Play a scene on Sierra's interpreter and on ours, and print the first kernel call at which they part.

It also names the first call after which their pixels differ, and the first byte in which their heaps do. A plain scene
is compiled, and run as a game on both; its snapshots and log are then compared as `sci0 test` plays it.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, TypeVar
from zlib import crc32

import click
import numpy as np

from sci0 import Engine, Game
from sci0.cli import options
from sci0.engine import game_beside
from sci0.files import read_text
from sci0.formats.expected import IMAGES
from sci0.graphics.planes import CONTROL, VISUAL
from sci0.kernel.keys import key_code
from sci0.pmachine.memory import HEAP_END, HEAP_START
from sci0.pmachine.names import Names
from sci0.pmachine.usage import blocks
from sci0.scene.calls.game import running
from sci0.scene.reader import Source
from tools.record import base_option
from tools.recorder.base import Base
from tools.recorder.outcome import Outcome, play_ours, play_sierras
from tools.recorder.plain import IDLE_CALL, game_for, request_in
from tools.recorder.recording import Recorder
from tools.recorder.trace import KernelCall, trace, trace_ours

T = TypeVar("T")

_DRAWING = {"DrawPic", "Animate", "AddToPic", "DrawCel", "Display", "Graph", "NewWindow", "DisposeWindow"}
_DRAWING |= {"DrawControl", "HiliteControl", "EditControl", "DrawMenuBar", "MenuSelect", "DrawStatus"}
_HEAP = slice(HEAP_START, HEAP_END)


class Step(NamedTuple):
    """A call's beginning or end, with checksums of what it leaves."""

    call: KernelCall
    heap: int
    images: tuple[int, ...]  # only as a call that draws returns


def _draws(call: KernelCall) -> bool:
    return call.result is not None and call.name in _DRAWING


def _first_difference(theirs: list[Step], ours: list[Step], part: Callable[[Step], T]) -> int | None:
    return next((at for at, (a, b) in enumerate(zip(theirs, ours, strict=False)) if part(a) != part(b)), None)


@dataclass
class Parting:
    source: Source
    game: Game
    base: Base
    context: int = 6  # calls

    def report(self) -> Iterator[str]:
        """Nothing, if they agree."""
        theirs: list[Step] = []
        recorder = self._recorder()
        sierra = recorder.interpreter

        def step(call: KernelCall) -> None:
            images = tuple(map(crc32, sierra.images())) if _draws(call) else ()
            theirs.append(Step(call, crc32(sierra.data[_HEAP]), images))

        trace(sierra, step)
        recorded = play_sierras(recorder)
        with tempfile.TemporaryDirectory() as folder:
            engine = self._as_game(Path(folder), sierra.ticks) if recorder.is_plain else self._engine()
            ours, outcome, heap = self._follow(engine, theirs, recorder.is_plain)
        yield from self._calls(theirs, ours)
        yield from heap
        yield from recorded.differences(play_ours(self._engine()) if recorder.is_plain else outcome)

    def _recorder(self) -> Recorder:
        return Recorder(self.source, self.game, self.base)

    def _engine(self) -> Engine:
        return Engine(self.source.text, self.game, name=self.source.name)

    def _as_game(self, folder: Path, ticks: int) -> Engine:
        for name, data in game_for(self.source, self.game, self.base).items():
            (folder / name).write_bytes(data)
        return Engine("(StartGame)" + f" (Wait {ticks})" * bool(ticks), Game(folder))

    def _follow(self, engine: Engine, theirs: list[Step], plain: bool) -> tuple[list[Step], Outcome, list[str]]:
        """Our steps and outcome, and the report on the heap, which needs ours as it stands at that step."""
        ours: list[Step] = []
        heap_report: list[str] = []

        def step(call: KernelCall) -> None:
            machine = running(engine.stage)
            graph, at = machine.kernel.graph, len(ours)
            images = (*map(crc32, (graph.screen[VISUAL], *graph.memory[: CONTROL + 1])),) if _draws(call) else ()
            ours.append(Step(call, crc32(machine.heap.bytes[_HEAP]), images))
            if not heap_report and at < len(theirs) and theirs[at].heap != ours[at].heap:
                heap_report.extend(self._heap(Names(machine.scripts), at, call))
            if plain and call.name == IDLE_CALL and call.result is None:
                _pass_input(engine, *request_in(call.arguments, machine.heap.text))

        trace_ours(engine, step)
        return ours, play_ours(engine), heap_report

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

    def _heap(self, names: Names, at: int, call: KernelCall) -> Iterator[str]:
        theirs, ours = self._their_heap(at), names.heap.array[_HEAP]
        places = np.flatnonzero(np.frombuffer(theirs, np.uint8) != ours)
        first = int(places[0])
        block = [block for block in blocks(names) if block.address - 2 <= HEAP_START + first][-1]
        yield f"The heaps first differ, in {len(places)} bytes, at {call}"
        yield f"  ${HEAP_START + first:04X} is byte {HEAP_START + first - block.address} of a block of: {block.purpose}"
        for name, heap in (("Sierra's", theirs), ("sci0", ours.tobytes())):
            yield f"  {name:8}  {heap[first : first + 16].hex(' ')}"

    def _their_heap(self, at: int) -> bytes:
        """Playing again costs less than keeping every step's."""
        recorder, heaps = self._recorder(), list[bytes]()
        sierra = recorder.interpreter

        def step(_: KernelCall) -> None:
            heaps.append(sierra.data[_HEAP].tobytes() if len(heaps) == at else b"")

        trace(sierra, step)
        recorder.play()
        return heaps[at]


def _pass_input(engine: Engine, request: str, values: list[int | str]) -> None:
    match request, values:
        case "press", [key]:
            engine.press(key_code(key))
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
    source = Source(str(scene), read_text(scene))
    lines = list(Parting(source, Game(game) if game else game_beside(scene), Base(base), context).report())
    click.echo("\n".join(lines) or "They agree in every call, pixel and heap byte.")
    sys.exit(bool(lines))


if __name__ == "__main__":
    main()
