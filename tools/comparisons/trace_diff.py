"""This command plays a scene on Sierra's interpreter and on ours, and prints the first kernel call that differs.

It also names the first call after which their pixels differ, and the first byte in which their heaps do. A scene that
starts no game is compiled, and run as a game on both; its snapshots and log are then compared as `sci0 test` plays it.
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
from tools.recorder.base import Base
from tools.recorder.commands import base_option, run
from tools.recorder.heaps import HeapComparison
from tools.recorder.outcome import play_ours, play_sierras
from tools.recorder.plain import IDLE_CALL, game_for, request_in
from tools.recorder.recording import Recorder
from tools.recorder.trace import TracedCall, trace, trace_ours

T = TypeVar("T")

_CONTEXT = 6  # calls that are shown before the one that differs
_DRAWING = {"DrawPic", "Animate", "AddToPic", "DrawCel", "Display", "Graph", "NewWindow", "DisposeWindow"}
_DRAWING |= {"DrawControl", "HiliteControl", "EditControl", "DrawMenuBar", "MenuSelect", "DrawStatus"}


class TraceStep(NamedTuple):
    """A step of a trace is the start or the end of a kernel call."""

    call: TracedCall
    images: tuple[int, ...]  # checksums, only as a call that draws returns


def _draws(call: TracedCall) -> bool:
    return call.result is not None and call.name in _DRAWING


def _first_difference(theirs: list[TraceStep], ours: list[TraceStep], part: Callable[[TraceStep], T]) -> int | None:
    """This function returns the index of the first step in which this part differs between the two traces."""
    pairs = enumerate(zip(theirs, ours, strict=False))
    return next((index for index, (their_step, our_step) in pairs if part(their_step) != part(our_step)), None)


class TraceDiff:
    """This class compares one scene's two runs. `context` is how many calls to show before the one that differs."""

    def __init__(self, source: Source, game: Game, base: Base, context: int = _CONTEXT) -> None:
        self.source = source
        self.game = game
        self.base = base
        self.context = context
        self._recorder = Recorder(source, game, base)
        self._theirs: list[TraceStep] = []
        self._ours: list[TraceStep] = []
        self._heaps = HeapComparison()
        self._heap_report: list[str] = []

    def report(self) -> Iterator[str]:
        """This method yields the lines of the report, or nothing if the two runs agree."""
        sierra = self._recorder.interpreter
        plain = self._recorder.is_plain
        trace(sierra, self._note_theirs)
        recorded = play_sierras(self._recorder)
        with tempfile.TemporaryDirectory() as folder:
            engine = self._as_game(Path(folder), sierra.ticks) if plain else self._engine()
            trace_ours(engine, partial(self._note_ours, engine))
            outcome = play_ours(engine)
        yield from self._compare_calls(self._theirs, self._ours)
        yield from self._heap_report
        yield from recorded.differences(play_ours(self._engine()) if plain else outcome)

    def _engine(self) -> Engine:
        return Engine(self.source.text, self.game, name=self.source.name)

    def _as_game(self, folder: Path, ticks: int) -> Engine:
        """This method compiles a scene that starts no game into a game, and returns an engine that runs that game."""
        for name, data in game_for(self.source, self.game, self.base).items():
            (folder / name).write_bytes(data)
        return Engine(f"(StartGame) (Wait {ticks})" if ticks else "(StartGame)", Game(folder))

    def _note_theirs(self, call: TracedCall) -> None:
        sierra = self._recorder.interpreter
        self._theirs.append(TraceStep(call, tuple(map(crc32, sierra.images())) if _draws(call) else ()))
        self._heaps.note(sierra.data)

    def _note_ours(self, engine: Engine, call: TracedCall) -> None:
        running = engine.running
        assert running, "only a running game makes kernel calls"
        graph = running.kernel.graph
        images = (graph.screen[VISUAL], *graph.memory[: CONTROL + 1])
        self._ours.append(TraceStep(call, tuple(map(crc32, images)) if _draws(call) else ()))
        if not self._heap_report and (lines := self._heaps.check(running.machine, call)):
            self._heap_report = [f"The heaps first differ at {call}", *lines]
        if self._recorder.is_plain and call.name == IDLE_CALL and call.result is None:
            _pass_input(engine, *request_in(call.arguments, running.heap.text))

    def _compare_calls(self, theirs: list[TraceStep], ours: list[TraceStep]) -> Iterator[str]:
        index = _first_difference(theirs, ours, lambda step: step.call)
        if index is None and len(theirs) != len(ours):
            index = min(len(theirs), len(ours))
        if index is not None:
            yield "The first kernel call that differs:"
            yield from self._lead_up(theirs, index)
            for name, steps in (("Sierra's", theirs), ("sci0", ours)):
                yield f"  {name:8}  {steps[index].call if index < len(steps) else 'makes no more calls'}"
        if (index := _first_difference(theirs[:index], ours, lambda step: step.images)) is not None:
            images = zip_longest(IMAGES, theirs[index].images, ours[index].images)
            wrong = [name for name, their_sum, our_sum in images if their_sum != our_sum]
            yield f"The pixels first differ, on {', '.join(wrong)}, after the last of these calls:"
            yield from self._lead_up(theirs, index + 1)

    def _lead_up(self, steps: list[TraceStep], end: int) -> list[str]:
        """This method returns lines for the last calls that returned before step number `end`."""
        returns = [step.call for step in steps[:end] if step.call.result is not None]
        return [f"{'':12}{call}" for call in returns[-self.context :]]


def _pass_input(engine: Engine, request: str, values: list[int | str]) -> None:
    """This function gives our engine the input that a compiled scene asks the recorder for."""
    match request, values:
        case "press", [key]:
            engine.press(key)
        case "type", [str(text)]:
            for character in text:
                engine.press(character)
        case "click", [int(x), int(y)]:
            engine.click(x, y)


@click.command(help=__doc__)
@click.argument("scene", type=options.PATH)
@base_option
@options.game
@click.option("--context", default=_CONTEXT, type=click.IntRange(1), help="How many of the calls before to show.")
def main(scene: Path, base: Path, game: Path | None, context: int) -> None:
    logging.disable(logging.WARNING)
    source = Source(str(scene), read_text(scene))
    lines = list(TraceDiff(source, Game(game) if game else game_beside(scene), Base(base), context).report())
    click.echo("\n".join(lines) or "They agree in every call and pixel, and in what scripts keep on the heap.")
    sys.exit(bool(lines))


if __name__ == "__main__":
    run(main)
