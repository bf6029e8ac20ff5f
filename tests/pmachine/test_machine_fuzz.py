"""Damaged scripts, vocabularies and saves end in a message, if in anything."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sci0 import Engine, Game, Sci0Error
from sci0.formats.saved_game import parse_saved_game
from sci0.formats.script import Code, parse_script
from sci0.pmachine import machine
from tests.little_games import CONFORMANCE
from tests.support import ROOT

SCENES = sorted(path.read_text() for path in CONFORMANCE.glob("*.scene") if path.stem != "numbers")
GAME = Game(CONFORMANCE / "game")
KEYS = sorted(key for key in GAME.resources if key.kind in ("script", "vocab", "sound"))
SAVE = (ROOT / "tests" / "stored" / "saved-game-1" / "saves" / "questsg.003").read_bytes()


@pytest.fixture(autouse=True)
def _short_patience(monkeypatch):
    monkeypatch.setattr(machine, "WORK_A_TICK", 2 * machine.WORK_A_SLICE)


class Altered(Game):
    def __init__(self, key, data):
        super().__init__(GAME.path)
        self.key, self.data = key, data

    def read(self, kind, number):
        return self.data if (kind, number) == self.key else GAME.read(kind, number)


def ends_well(scene, game):
    try:
        return Engine(scene, game).run().finished
    except Sci0Error as error:
        return "\n" not in error.report().removesuffix(error.excerpt).strip()


def damaged(data, dice):
    data = bytearray(data)
    for _ in range(dice.choice([1, 3, 10, 30])):
        data[dice.randrange(len(data))] = dice.randrange(256)
    return bytes(data)


@given(st.integers())
def test_damaged_resources(seed):
    dice = random.Random(seed)
    key = dice.choice(KEYS)
    assert ends_well(dice.choice(SCENES), Altered(key, damaged(GAME.read(*key), dice)))


@given(st.integers())
def test_any_kernel_call_with_any_arguments(seed):
    dice, data = random.Random(seed), bytearray(GAME.read("script", 0))
    for block in parse_script(bytes(data)).all(Code):
        code = b""
        while len(code) < len(block.code):
            words = [
                dice.choice([0, 1, 2, 4, 100, -1, 0x2900, dice.randrange(0x10000)]) for _ in range(dice.randrange(7))
            ]
            code += b"".join(b"\x38" + (word & 0xFFFF).to_bytes(2, "little") for word in [len(words), *words])
            code += bytes([0x43, dice.randrange(114), 2 * len(words)])
        data[block.start : block.start + len(block.code)] = code[: len(block.code)]
    assert ends_well("(StartGame) (Wait 30)", Altered(("script", 0), bytes(data)))


@given(st.integers())
def test_a_damaged_save_is_refused_or_whole(seed):
    try:
        saved = parse_saved_game(damaged(SAVE, random.Random(seed)))
    except Sci0Error as error:
        assert "save" in str(error)
    else:
        assert saved == parse_saved_game(SAVE)
