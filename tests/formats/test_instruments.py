"""These tests cover the grammar of patch.003."""

from random import Random

import pytest

from sci0 import Game
from sci0.errors import Sci0Error
from sci0.formats.instruments import INSTRUMENT_BANK, parse_instruments
from tests.support import shared

HALF = Random(0).randbytes(1344)


@pytest.mark.parametrize(
    ("data", "count", "rest"),
    [(HALF, 48, 0), (HALF + b"\xab\xcd" + HALF, 96, 0), (HALF + bytes(4038), 48, 4038)],
    ids=["1344", "2690", "5382"],
)
def test_each_size_round_trips(data, count, rest):
    bank = parse_instruments(data)
    assert (len(bank.instruments), len(bank.rest)) == (count, rest)
    assert INSTRUMENT_BANK.build(bank) == data


def test_an_instrument_is_two_operators_and_then_their_waveforms():
    instrument = parse_instruments(bytes(range(28)) * 48).instruments[47]
    assert (instrument.modulator.attack, instrument.modulator.modulates, instrument.carrier.attenuation) == (3, 12, 21)
    assert (instrument.modulator_waveform, instrument.carrier_waveform) == (26, 27)


@pytest.mark.parametrize("data", [b"", HALF[:-1], HALF + b"\xab\xcd" + HALF[:-1]], ids=len)
def test_a_short_bank_is_refused(data):
    with pytest.raises(Sci0Error, match="truncated bank of AdLib instruments"):
        parse_instruments(data)


def test_a_real_game_s_bank_round_trips():
    data = Game(shared("original", "betrayed-alliance", "game")).read("patch", 3)
    bank = parse_instruments(data)
    assert (len(bank.instruments), INSTRUMENT_BANK.build(bank)) == (96, data)
