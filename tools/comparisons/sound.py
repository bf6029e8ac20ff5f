"""Make random DoSound calls on random sounds, on Sierra's interpreter and on ours, and report where they differ.

With a GAME, the calls are made on its sounds.
"""

import json
import shutil
import struct
import sys
import tempfile
from abc import ABC, abstractmethod
from enum import IntEnum
from pathlib import Path
from random import Random

import click

from sci0.cli import options
from sci0.formats.container import build_patch
from sci0.formats.game import Game
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.kernel.faults import Fault
from sci0.kernel.sound.nodes import SoundState
from sci0.pmachine import registers
from sci0.pmachine.calls import CALLS
from sci0.pmachine.calls.sound import Request
from sci0.pmachine.machine import Machine
from sci0.pmachine.records import KnownSelector
from tools.conformance.game import FOLDER
from tools.generators.sounds import FIRST_NUMBER, OBJECTS, UNLOAD, WAIT, random_case
from tools.recorder.__main__ import base_option
from tools.recorder.addresses import Data
from tools.recorder.base import Base
from tools.recorder.interpreter import Interpreter
from tools.recorder.processor import Halted
from tools.recorder.recording import files_of

RECORDING = FOLDER.parent / "recordings" / "sound.jsonl"
_SOUND_RESOURCE = 0x84
_ARGUMENTS, _SELECTORS, _OBJECTS = (
    0xE000,
    0xE010,
    range(0xE040, 0xE040 + 0x20 * OBJECTS, 0x20),
)  # far up in the free heap
_ROUTINES = {"DoSound": 0xA267, "UnLoad": 0x4B64}


class Property(IntEnum):
    STATE, NUMBER, PRIORITY, LOOP, HANDLE, SIGNAL = range(8, 20, 2)


class Side(ABC):
    """An interpreter whose game is idle."""

    def __init__(self, memory: memoryview | bytearray) -> None:
        self.memory = memory
        self._put(_SELECTORS, *[0] * 7, KnownSelector.LOOP, KnownSelector.HANDLE, KnownSelector.SIGNAL)
        for sound in _OBJECTS:
            self._put(sound - 2, 10, _SELECTORS, *[0] * 9)

    @abstractmethod
    def call(self, name: str) -> int:
        """Make a kernel call, with 0 in the accumulator and the arguments in their place."""

    @abstractmethod
    def tick(self) -> None: ...

    def answer(self, steps: list[list[int]]) -> list[str]:
        """What a script would see after each step."""
        seen = []
        try:
            for step in steps:
                seen.append(f"{self.step(*step)} {self.states()} {self._all(Property.LOOP)}".replace(", ", " "))
        except (Fault, Halted):
            seen.append("the end")
        return seen

    def states(self) -> list[int]:
        return self._all(Property.STATE)

    def step(self, request: int, which: int, value: int, priority: int, loop: int) -> object:
        sound = _OBJECTS[which]
        if request == WAIT:
            return [(tick, signals) for tick in range(1, value + 1) if any(signals := self._listen())]
        if request == UNLOAD:  # not from under the driver, which would then play other memory
            playing = (SoundState.ACTIVE, value) in zip(self.states(), self._all(Property.NUMBER), strict=True)
            return playing or self._call("UnLoad", _SOUND_RESOURCE, value)
        if request == Request.INIT:
            self._put(sound + Property.NUMBER, value)
        if request in (Request.INIT, Request.UPDATE):
            self._put(sound + Property.PRIORITY, priority, loop)
        if request in (Request.INIT, Request.UPDATE, Request.PLAY):
            value = sound
        elif request in (Request.STOP, Request.FADE, Request.DISPOSE):
            value = self._get(sound + Property.HANDLE)
        if request == Request.DISPOSE:
            self._put(sound + Property.HANDLE, 0)
        return self._call("DoSound", request, value), self._get(sound + Property.HANDLE)

    def _listen(self) -> list[int]:
        self.tick()
        signals = self._all(Property.SIGNAL)
        for sound in _OBJECTS:
            self._put(sound + Property.SIGNAL, 0)
        return signals

    def _call(self, name: str, *arguments: int) -> int:
        self._put(_ARGUMENTS, len(arguments), *arguments)
        return self.call(name)

    def _all(self, offset: Property) -> list[int]:
        return [self._get(sound + offset) for sound in _OBJECTS]

    def _get(self, at: int) -> int:
        return int(struct.unpack_from("<h", self.memory, at)[0])

    def _put(self, at: int, *words: int) -> None:
        struct.pack_into(f"<{len(words)}H", self.memory, at, *(value & 0xFFFF for value in words))


class Ours(Side):
    def __init__(self, game: Game) -> None:
        self.machine = Machine(game)
        self.machine.tick()
        super().__init__(self.machine.heap.bytes)

    def call(self, name: str) -> int:
        machine, call = self.machine, CALLS[KERNEL_CALLS.index(name)]
        before, machine.registers[registers.SP] = machine.frame, _ARGUMENTS
        result = call.function(machine, *call.arguments(machine.heap.bytes, _ARGUMENTS))
        machine.registers[registers.SP] = before
        return int(result or 0)

    def tick(self) -> None:
        self.machine.tick()


class Original(Side):
    def __init__(self, game: Game, base: Base) -> None:
        self.it = Interpreter(files_of(game), base)
        self.it.start()
        super().__init__(self.it.data)

    def call(self, name: str) -> int:
        self.it.set_word(Data.ACCUMULATOR, 0)
        self.it.call(_ROUTINES[name], _ARGUMENTS)
        return self.it.word(Data.ACCUMULATOR)

    def tick(self) -> None:
        self.it.tick()


def game_with(sounds: list[str], folder: Path) -> Game:
    """The conformance game, with these sounds from number 100 on."""
    shutil.copytree(FOLDER / "game", folder, dirs_exist_ok=True)
    for number, sound in enumerate(sounds, FIRST_NUMBER):
        (folder / f"sound.{number}").write_bytes(build_patch(bytes.fromhex(sound), "sound"))
    return Game(folder)


@click.command(help=__doc__)
@click.argument("game", required=False, type=options.FOLDER)
@base_option
@click.option("--cases", default=100, show_default=True)
@click.option("--record", is_flag=True, help="Keep the cases and Sierra's answers for the tests.")
def main(game: Path | None, base: Path, cases: int, record: bool) -> None:
    real = [Game(game).read("sound", number) for number in Game(game).numbers("sound")] if game else []
    template, lines, differing = Base(base), [], 0
    for seed in range(cases):
        case = random_case(Random(seed), real)
        with tempfile.TemporaryDirectory() as folder:
            played = game_with(case.sounds, Path(folder))
            expected, ours = Original(played, template).answer(case.steps), Ours(played).answer(case.steps)
        lines.append(json.dumps([*case, expected], separators=(",", ":")) + "\n")
        if expected != ours:
            differing += 1
            at = next(at for at, pair in enumerate(zip(expected, ours, strict=False)) if pair[0] != pair[1])
            click.echo(f"case {seed}, step {at} {case.steps[at]}: Sierra's gives {expected[at]}, ours {ours[at]}")
    if record:
        RECORDING.write_bytes("".join(lines).encode())
    click.echo(f"{cases - differing} of {cases} cases match")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
