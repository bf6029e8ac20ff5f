"""A damaged script, vocabulary or save may end in a one-line message, and never in a traceback."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sci0 import Engine, Game, Sci0Error
from sci0.authoring.inspect.saved_game_listing import saved_game_listing
from sci0.driver.actions import Wait
from sci0.driver.running_game import RunningGame
from sci0.driver.saved_games import restore_saved_game
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.opcodes import encode
from sci0.formats.saved_game import build_saved_game, parse_saved_game
from sci0.formats.script import Code, parse_script
from sci0.formats.words import word
from sci0.pmachine import machine
from sci0.pmachine.crash import Crash
from tests.little_games import CONFORMANCE
from tests.pmachine.saving import STORED

SCENES = sorted(path.read_text() for path in CONFORMANCE.glob("*.scene") if path.stem != "numbers")
GAME = Game(CONFORMANCE / "game")
KEYS = sorted(key for key in GAME.resources if key.kind in ("script", "vocab", "sound"))
GULL_POINT = Game(STORED / "gull-point-0.2.1" / "game")
DOS_SAVE = (STORED / "gull-point-0.2.1" / "dos-saves" / "GULLPOIN.000").read_bytes()
INTERPRETER_BYTES = 0x160  # the interpreter's own records lie within this much of the heap's start
AN_ADDRESS_ON_THE_HEAP = 0x2900


@pytest.fixture(autouse=True)
def _short_work_limit(monkeypatch):
    monkeypatch.setattr(machine, "WORK_A_TICK", 2 * machine.WORK_A_SLICE)


class AlteredGame(Game):
    """This is the conformance game with other bytes for one resource."""

    def __init__(self, key, data):
        super().__init__(GAME.path)
        self.key = key
        self.data = data

    def read(self, kind, number):
        return self.data if (kind, number) == self.key else GAME.read(kind, number)


def ends_well(scene, game):
    try:
        return Engine(scene, game).run().finished
    except Sci0Error as error:
        return "\n" not in error.report().removesuffix(error.excerpt).strip()


def damaged(data, generator):
    data = bytearray(data)
    for _ in range(generator.choice([1, 3, 10, 30])):
        data[generator.randrange(len(data))] = generator.randrange(256)
    return bytes(data)


@given(st.integers())
def test_damaged_resources(seed):
    generator = random.Random(seed)
    key = generator.choice(KEYS)
    assert ends_well(generator.choice(SCENES), AlteredGame(key, damaged(GAME.read(*key), generator)))


def random_kernel_call(generator):
    choices = [0, 1, 2, 4, 100, -1, AN_ADDRESS_ON_THE_HEAP]
    arguments = [generator.choice([*choices, generator.randrange(0x10000)]) for _ in range(generator.randrange(7))]
    pushes = b"".join(encode("pushi", word(value), wide=True) for value in [len(arguments), *arguments])
    return pushes + encode("callk", generator.randrange(len(KERNEL_CALLS) + 1), 2 * len(arguments))


@given(st.integers())
def test_any_kernel_call_with_any_arguments(seed):
    generator = random.Random(seed)
    data = bytearray(GAME.read("script", 0))
    for block in parse_script(bytes(data)).all(Code):
        code = b""
        while len(code) < len(block.code):
            code += random_kernel_call(generator)
        data[block.start : block.start + len(block.code)] = code[: len(block.code)]
    assert ends_well("(StartGame) (Wait 30)", AlteredGame(("script", 0), bytes(data)))


def damaged_save(generator):
    """A save from DOS has no checksum, so damage to it reaches the code that reads the heap."""
    saved = parse_saved_game(DOS_SAVE)
    records = damaged(saved.heap[:INTERPRETER_BYTES], generator) + saved.heap[INTERPRETER_BYTES:]
    changes = [{"variables": damaged(saved.variables, generator)}, {"heap": damaged(saved.heap, generator)}]
    versions = [build_saved_game(replace(saved, **change)) for change in [*changes, {"heap": records}]]
    return generator.choice([*versions, damaged(DOS_SAVE, generator)])


@given(st.integers())
def test_a_damaged_save_is_refused_and_the_game_goes_on_or_else_it_is_restored(tmp_path_factory, seed):
    file = tmp_path_factory.getbasetemp() / "gullpoin.000"
    file.write_bytes(damaged_save(random.Random(seed)))
    with suppress(Sci0Error):
        saved_game_listing(file, GULL_POINT)
    running = RunningGame.start(GULL_POINT)
    before = bytes(running.heap.bytes)
    try:
        restore_saved_game(running, file)
        Wait(10).perform(running)
    except Crash as crash:  # the damage was to a script or an object, and cannot be told from a recompile
        assert crash.reason
    except Sci0Error as error:
        assert str(error).startswith(str(file)) and "\n" not in error.report()
        assert running.heap.bytes == before
