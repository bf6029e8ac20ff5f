"""This tool plays sounds on Sierra's interpreter and on ours, and reports where the two differ.

It compares what scripts see, and every write to the AdLib's registers, in order and on its tick.
"""

import hashlib
import json
import shutil
import struct
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import IntEnum
from itertools import zip_longest
from pathlib import Path
from random import Random
from typing import NamedTuple

import click

from sci0 import Engine
from sci0.authoring.runner.discovery import find_scenes
from sci0.cli import options
from sci0.files import read_text, write_bytes
from sci0.formats.container import build_patch
from sci0.formats.game import Game
from sci0.formats.instruments import ADLIB_PATCH
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.kernel.faults import Fault
from sci0.kernel.sound.description import describe_sound
from sci0.kernel.sound.nodes import SoundState
from sci0.kernel.sound.scheduler import SoundScheduler
from sci0.language.reader import Source
from sci0.pmachine import registers
from sci0.pmachine.calls import CALLS
from sci0.pmachine.calls.sound import SoundRequest
from sci0.pmachine.machine import Machine
from sci0.pmachine.records import KnownSelector
from tools.conformance.game import FOLDER
from tools.generators.sounds import FIRST_NUMBER, OBJECTS, UNLOAD, WAIT, SoundCase, music_case, real_case, timing_case
from tools.recorder.addresses import CodeAddress, DataAddress
from tools.recorder.base import Base
from tools.recorder.commands import base_option, run
from tools.recorder.interpreter import Interpreter
from tools.recorder.outcome import play_ours
from tools.recorder.processor import Halted
from tools.recorder.recording import Recorder, files_of

TIMING_RECORDING = FOLDER.parent / "recordings" / "sound.jsonl"
ADLIB_RECORDING = FOLDER.parent / "recordings" / "adlib.jsonl"

_SOUND_RESOURCE = 0x84  # as a script names that type
_ROUTINES = {"DoSound": CodeAddress.DO_SOUND, "UnLoad": CodeAddress.UNLOAD}
# The stand-in for a script keeps these far up in the free heap.
_ARGUMENTS = 0xE000
_SELECTORS = 0xE010
_OBJECTS = range(0xE040, 0xE040 + 0x20 * OBJECTS, 0x20)
_PROPERTY_COUNT = 10
_TICKS_OF_A_SECOND_PASS = 300  # enough to see that a sound loops rightly

TimedWrite = tuple[int, int, int]  # a tick, a register and its new value


class SoundProperty(IntEnum):
    """These are the offsets of a Sound's properties."""

    STATE = 8
    NUMBER = 10
    PRIORITY = 12
    LOOP = 14
    HANDLE = 16
    SIGNAL = 18


class SoundScript(ABC):
    """This class stands in for a script that has some Sound objects, in a game that is otherwise idle."""

    def __init__(self, memory: memoryview | bytearray) -> None:
        self.memory = memory
        self._put(_SELECTORS, *[0] * 7, KnownSelector.LOOP, KnownSelector.HANDLE, KnownSelector.SIGNAL)
        for sound in _OBJECTS:
            self._put(sound - 2, _PROPERTY_COUNT, _SELECTORS, *[0] * (_PROPERTY_COUNT - 1))

    @abstractmethod
    def call(self, name: str) -> int:
        """This method makes a kernel call, with 0 in the accumulator and the arguments in their place."""

    @abstractmethod
    def tick(self) -> None: ...

    @abstractmethod
    def writes(self) -> list[TimedWrite]:
        """This method takes the writes to the AdLib since the interpreter started. It is called once, at the end."""

    def answer(self, steps: list[list[int]]) -> list[str]:
        """This method takes each step, and returns what a script would see after each."""
        seen = []
        try:
            for step in steps:
                seen.append(f"{self.step(*step)} {self.states()} {self._all(SoundProperty.LOOP)}".replace(", ", " "))
        except (Fault, Halted):
            seen.append("the end")
        return seen

    def states(self) -> list[int]:
        return self._all(SoundProperty.STATE)

    def step(self, request: int, which: int, value: int, priority: int, loop: int) -> object:
        sound = _OBJECTS[which]
        if request == WAIT:
            return [(tick, signals) for tick in range(1, value + 1) if any(signals := self._listen())]
        if request == UNLOAD:  # but not from under the driver, which would then play other memory
            playing = (SoundState.ACTIVE, value) in zip(self.states(), self._all(SoundProperty.NUMBER), strict=True)
            return True if playing else self._call("UnLoad", _SOUND_RESOURCE, value)
        if request == SoundRequest.INIT:
            self._put(sound + SoundProperty.NUMBER, value)
        if request in (SoundRequest.INIT, SoundRequest.UPDATE):
            self._put(sound + SoundProperty.PRIORITY, priority, loop)
        if request in (SoundRequest.INIT, SoundRequest.UPDATE, SoundRequest.PLAY):
            value = sound
        elif request in (SoundRequest.STOP, SoundRequest.FADE, SoundRequest.DISPOSE):
            value = self._get(sound + SoundProperty.HANDLE)
        if request == SoundRequest.DISPOSE:
            self._put(sound + SoundProperty.HANDLE, 0)
        return self._call("DoSound", request, value), self._get(sound + SoundProperty.HANDLE)

    def _listen(self) -> list[int]:
        self.tick()
        signals = self._all(SoundProperty.SIGNAL)
        for sound in _OBJECTS:
            self._put(sound + SoundProperty.SIGNAL, 0)
        return signals

    def _call(self, name: str, *arguments: int) -> int:
        self._put(_ARGUMENTS, len(arguments), *arguments)
        return self.call(name)

    def _all(self, offset: SoundProperty) -> list[int]:
        return [self._get(sound + offset) for sound in _OBJECTS]

    def _get(self, address: int) -> int:
        return int(struct.unpack_from("<h", self.memory, address)[0])

    def _put(self, address: int, *words: int) -> None:
        struct.pack_into(f"<{len(words)}H", self.memory, address, *(value & 0xFFFF for value in words))


class OurSoundScript(SoundScript):
    """This script runs on sci0, with the AdLib's output on if it is `heard`."""

    def __init__(self, game: Game, heard: bool = False) -> None:
        self.machine = Machine(game)
        if heard:
            self.machine.sound.turn_on_output()
        self.machine.tick()
        super().__init__(self.machine.heap.bytes)

    def call(self, name: str) -> int:
        machine = self.machine
        call = CALLS[KERNEL_CALLS.index(name)]
        frame = machine.frame
        machine.registers[registers.SP] = _ARGUMENTS
        result = call.function(machine, *call.arguments(machine.heap.bytes, _ARGUMENTS))
        machine.registers[registers.SP] = frame
        return int(result or 0)

    def tick(self) -> None:
        self.machine.tick()

    def writes(self) -> list[TimedWrite]:
        return _timed_writes(self.machine.sound)


class SierraSoundScript(SoundScript):
    """This script runs on Sierra's interpreter."""

    def __init__(self, game: Game, base: Base) -> None:
        self.sierra = Interpreter(files_of(game), base)
        self.sierra.start()
        super().__init__(self.sierra.data)

    def call(self, name: str) -> int:
        self.sierra.set_word(DataAddress.ACCUMULATOR, 0)
        self.sierra.call(_ROUTINES[name], _ARGUMENTS)
        return self.sierra.word(DataAddress.ACCUMULATOR)

    def tick(self) -> None:
        self.sierra.tick_timer()

    def writes(self) -> list[TimedWrite]:
        return self.sierra.computer.adlib.writes


class SoundComparison(NamedTuple):
    """This is the result of playing one case or scene on both interpreters."""

    name: str
    writes: list[TimedWrite]  # Sierra's
    difference: str | None


def game_with(sounds: list[str], folder: Path, patch: str = "") -> Game:
    """This function copies the conformance game, and gives it these sounds from number 100 on, and this patch.003."""
    shutil.copytree(FOLDER / "game", folder, dirs_exist_ok=True)
    for number, sound in enumerate(sounds, FIRST_NUMBER):
        write_bytes(folder / f"sound.{number}", build_patch(bytes.fromhex(sound), "sound"))
    if patch:
        write_bytes(folder / "patch.003", build_patch(bytes.fromhex(patch), "patch"))
    return Game(folder)


def digest_of(writes: list[TimedWrite]) -> str:
    """This function returns what a recording keeps of a case's writes."""
    return f"{len(writes)} writes, {hashlib.sha256(json.dumps(writes).encode()).hexdigest()[:16]}"


def _timed_writes(sound: SoundScheduler) -> list[TimedWrite]:
    return [(tick, *write) for tick, writes in enumerate(sound.take_writes()) for write in writes]


def _first_difference(what: str, sierras: Iterable[object], ours: Iterable[object]) -> str | None:
    for number, (expected, actual) in enumerate(zip_longest(sierras, ours)):
        if expected != actual:
            return f"{what} {number} is {expected} on Sierra's interpreter, and {actual} on sci0"
    return None


def _compare_case(name: str, case: SoundCase, base: Base) -> tuple[SoundComparison, list[str]]:
    """This function also returns what the script saw on Sierra's interpreter."""
    with tempfile.TemporaryDirectory() as folder:
        game = game_with(case.sounds, Path(folder), case.patch)
        sierras = SierraSoundScript(game, base)
        ours = OurSoundScript(game, heard=True)
        seen = sierras.answer(case.steps)
        difference = _first_difference("step", seen, ours.answer(case.steps))
    writes = sierras.writes()
    return SoundComparison(name, writes, difference or _first_difference("write", writes, ours.writes())), seen


def _compare_scene(scene: Path, game: Game, base: Base) -> SoundComparison:
    text = read_text(scene)
    recorder = Recorder(Source(str(scene), text), game, base)
    recorder.play()
    writes = recorder.interpreter.computer.adlib.writes
    engine = Engine(text, game, name=str(scene), audible=True)
    play_ours(engine)
    ours = _timed_writes(engine.sound)
    return SoundComparison(str(scene), writes, _first_difference("write", writes, ours))


def _report(comparisons: Iterable[SoundComparison]) -> None:
    total = matching = writes = 0
    for comparison in comparisons:
        total += 1
        writes += len(comparison.writes)
        if comparison.difference:
            click.echo(f"{comparison.name}: {comparison.difference}")
        else:
            matching += 1
    click.echo(f"{matching} of {total} match, with {writes:,} writes to the AdLib")
    if matching < total:
        sys.exit(1)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command(help="Make random DoSound calls on random sounds and instruments, or on those of a GAME.")
@click.argument("folder", metavar="[GAME]", required=False, type=options.FOLDER)
@base_option
@click.option("--seeds", type=(int, int), default=(0, 100), help="The first seed, and the one after the last.")
@click.option("--timing", is_flag=True, help="Use short sounds that are dense in cues, in place of music.")
@click.option("--record", is_flag=True, help="Keep the cases and Sierra's answers for the tests.")
def calls(folder: Path | None, base: Path, seeds: tuple[int, int], timing: bool, record: bool) -> None:
    if folder and record:
        raise click.UsageError("the tests keep only random sounds, so --record takes no GAME")
    template = Base(base)
    game = Game(folder) if folder else None
    comparisons = []
    lines = []
    for seed in range(*seeds):
        random = Random(seed)
        if game:
            sounds = [game.read("sound", number) for number in game.numbers("sound")]
            case = real_case(random, sounds, game.read("patch", ADLIB_PATCH))
        else:
            case = timing_case(random) if timing else music_case(random)
        comparison, seen = _compare_case(f"seed {seed}", case, template)
        comparisons.append(comparison)
        kept = [case.sounds, case.steps, seen] if timing else [*case, seen, digest_of(comparison.writes)]
        lines.append(json.dumps(kept, separators=(",", ":")) + "\n")
    if record:
        write_bytes(TIMING_RECORDING if timing else ADLIB_RECORDING, "".join(lines).encode())
    _report(comparisons)


@main.command(help="Play each sound of a GAME to its end, and on into a second pass.")
@click.argument("folder", metavar="GAME", type=options.FOLDER)
@base_option
def sounds(folder: Path, base: Path) -> None:
    game = Game(folder)
    template = Base(base)

    def compare(number: int) -> SoundComparison:
        data = game.read("sound", number)
        ticks = describe_sound(data).ticks + _TICKS_OF_A_SECOND_PASS
        requests = [(SoundRequest.INIT, FIRST_NUMBER), (SoundRequest.PLAY, 0), (WAIT, ticks), (SoundRequest.STOP, 0)]
        steps = [[request, 0, value, 0, 2] for request, value in requests]
        case = SoundCase([data.hex()], steps, game.read("patch", ADLIB_PATCH).hex())
        return _compare_case(f"sound {number}", case, template)[0]

    _report(map(compare, game.numbers("sound")))


@main.command(help="Play scenes that start a GAME.")
@click.argument("folder", metavar="GAME", type=options.FOLDER)
@click.argument("paths", nargs=-1, required=True, type=options.PATH)
@base_option
def scenes(folder: Path, paths: tuple[Path, ...], base: Path) -> None:
    game = Game(folder)
    template = Base(base)
    _report(_compare_scene(scene, game, template) for scene in find_scenes(paths))


if __name__ == "__main__":
    run(main)
