"""This module is the grammar of patch.003, which holds the instruments that the AdLib card plays sounds with.

The resource has 48 instruments in 1,344 bytes, or 96 in 2,690 bytes, with a two-byte mark between the halves.
"""

from typing import NamedTuple

from construct import Array, Byte, Bytes, Const, GreedyBytes, If, Peek, Sequence, Struct, this

from sci0.formats.grammar import adapt, parse

ADLIB_PATCH = 3  # the number of the patch resource that ADL.DRV asks for
INSTRUMENTS_IN_A_HALF = 48
INSTRUMENT_BYTES = 28
SECOND_HALF_MARK = b"\xab\xcd"
SMALL_BANK_BYTES = INSTRUMENTS_IN_A_HALF * INSTRUMENT_BYTES
LARGE_BANK_BYTES = 2 * SMALL_BANK_BYTES + len(SECOND_HALF_MARK)


class FmOperator(NamedTuple):
    """An operator is one of the two oscillators of an instrument, with its envelope. Each field is one byte."""

    key_scale_level: int = 0  # 0 to 3: how much quieter high notes are
    multiplier: int = 0  # 0 to 15: the ratio of its frequency to the note's, where 0 stands for a half
    feedback: int = 0  # 0 to 7, and used only in a modulator
    attack: int = 0  # 0 to 15, where 15 is the fastest, as for decay and release
    sustain_level: int = 0  # 0 to 15, in steps of 3 dB below the peak
    sustains: int = 0  # whether the note stays at the sustain level until it is released
    decay: int = 0
    release: int = 0
    attenuation: int = 0  # 0 to 63, in steps of 0.75 dB
    tremolo: int = 0
    vibrato: int = 0
    key_scale_rate: int = 0  # whether high notes have a faster envelope
    modulates: int = 0  # used only in a modulator: whether it modulates the carrier, or else is heard beside it


class Instrument(NamedTuple):
    """An instrument is what a program change in a sound selects."""

    modulator: FmOperator = FmOperator()
    carrier: FmOperator = FmOperator()
    modulator_waveform: int = 0  # 0 to 3
    carrier_waveform: int = 0


class InstrumentBank(NamedTuple):
    """A bank is the whole of patch.003."""

    instruments: list[Instrument]  # 48 or 96
    rest: bytes = b""  # which the driver never reads, as in the larger banks of later interpreters


OPERATOR = adapt(Bytes(len(FmOperator._fields)), FmOperator._make, bytes)
INSTRUMENT = adapt(Sequence(OPERATOR, OPERATOR, Byte, Byte), Instrument._make, list)
_HALF = Array(INSTRUMENTS_IN_A_HALF, INSTRUMENT)
INSTRUMENT_BANK = adapt(
    Struct(
        "first_half" / _HALF,
        "mark" / Peek(Const(SECOND_HALF_MARK)),
        "second" / If(this.mark, Struct(Const(SECOND_HALF_MARK), "half" / _HALF)),
        "rest" / GreedyBytes,
    ),
    lambda bank: InstrumentBank([*bank.first_half, *(bank.second.half if bank.second else [])], bank.rest),
    lambda bank: {
        "first_half": bank.instruments[:INSTRUMENTS_IN_A_HALF],
        "mark": len(bank.instruments) > INSTRUMENTS_IN_A_HALF,
        "second": {"half": bank.instruments[INSTRUMENTS_IN_A_HALF:]},
        "rest": bank.rest,
    },
)


def parse_instruments(data: bytes) -> InstrumentBank:
    bank: InstrumentBank = parse(INSTRUMENT_BANK, data, "bank of AdLib instruments")
    return bank
