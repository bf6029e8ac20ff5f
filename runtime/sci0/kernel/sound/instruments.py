"""This module turns a game's patch.003 into the values that ADL.DRV writes to the card for each program number."""

import logging
from typing import NamedTuple

from sci0.formats.game import Game
from sci0.formats.instruments import (
    ADLIB_PATCH,
    INSTRUMENT,
    INSTRUMENTS_IN_A_HALF,
    LARGE_BANK_BYTES,
    SECOND_HALF_MARK,
    SMALL_BANK_BYTES,
    FmOperator,
    Instrument,
    parse_instruments,
)

MAX_LEVEL = 63  # of an operator's output, whose register holds the attenuation: 63 less the level
_VOLUMES = 16
_FULL_VOLUME = 12  # volumes 13 to 15 are no louder

# The driver has room for 96 instruments and does not check a program number, so programs 96 to 127, which General
# MIDI files often use, take their settings from the memory that follows. Each row is what one of them comes to: the
# fields of `OperatorRegisters` for the modulator and for the carrier, and then the feedback and connection.
_PROGRAMS_PAST_THE_BANK = (
    "f50203552702 f20155255c02 04",
    "f902348b0e03 fa032efdeb03 0c",
    "bb0010e75702 f802740c6000 0a",
    "d70300083302 7e0200071600 0e",
    "9302859e9601 750246060502 0e",
    "f0002e605002 ce03c6506e02 0d",
    "7e010105e901 f10000ef6100 02",
    "700000e07002 e1009c071201 00",
    "f0020de66000 f0002e605002 00",
    "b50229160503 74010105ef01 0c",
    "30000005e002 f801e20f0702 00",
    "f6010005e600 f00200e66000 00",
    "f20333ee9000 fc020c56fa00 0e",
    "b00185be2803 7a0236bea502 0c",
    "bc01066eea02 c702c6600e02 0e",
    "3f020006e402 b3000e2e1900 00",
    "72007fe07003 f3017fb0eb01 01",
    "d30283640f00 d70210600b02 0c",
    "fe0398030801 f7032eea9001 08",
    "720099a84602 fe00ea06c800 0c",
    "b902068e5703 f60212a30d03 01",
    "fd010036ea00 de0003e29f03 02",
    "d30283640100 d70210600b02 0c",
    "fe030c030801 f6028aa20600 08",
    "fa0275606002 fe020016ec02 0c",
    "f9025beb8000 960226ee0a02 00",
    "f6002409e001 f60000ceeb03 08",
    "ff0003518b01 e00080c60e02 0a",
    "94003e9eb001 e8028030be02 06",
    "bd003ebe0001 e8028000be03 00",
    "f300f0b04c00 f60152bd0002 00",
    "f00100aee903 fe02fcd62001 0c",
)


class OperatorRegisters(NamedTuple):
    """These are the settings of one operator, packed as the card takes them."""

    mode: int  # tremolo, vibrato, sustain, key scale rate and the multiplier
    key_scale_level: int
    attenuation: int  # all eight bits of the patch's byte, since the driver's volume arithmetic uses them all
    attack_decay: int
    sustain_release: int
    waveform: int

    @classmethod
    def of(cls, operator: FmOperator, waveform: int) -> "OperatorRegisters":
        switches = (operator.key_scale_rate, operator.sustains, operator.vibrato, operator.tremolo)
        return cls(
            sum(0x10 << bit for bit, switch in enumerate(switches) if switch) | operator.multiplier & 0x0F,
            operator.key_scale_level & 3,
            operator.attenuation,
            _nibbles(operator.attack, operator.decay),
            _nibbles(operator.sustain_level, operator.release),
            waveform & 3,
        )


class VoiceRegisters(NamedTuple):
    """These are the settings that a program change gives to a voice."""

    modulator: OperatorRegisters
    carrier: OperatorRegisters
    feedback_connection: int  # bit 0 is set if both operators are heard

    @classmethod
    def of(cls, instrument: Instrument) -> "VoiceRegisters":
        modulator = instrument.modulator
        return cls(
            OperatorRegisters.of(modulator, instrument.modulator_waveform),
            OperatorRegisters.of(instrument.carrier, instrument.carrier_waveform),
            (modulator.feedback & 7) << 1 | (0 if modulator.modulates else 1),
        )

    @classmethod
    def from_hex(cls, row: str) -> "VoiceRegisters":
        modulator, carrier, feedback_connection = map(bytes.fromhex, row.split())
        return cls(OperatorRegisters(*modulator), OperatorRegisters(*carrier), feedback_connection[0])


class InstrumentTables:
    """These are the driver's tables of instruments and of levels, once it has read patch.003.

    An instrument that the patch lacks is all zeros, which is silent.
    """

    def __init__(self, patch: bytes = b"") -> None:
        self.patch = patch
        instruments = parse_instruments(patch.ljust(LARGE_BANK_BYTES, b"\0")).instruments
        instruments += [Instrument()] * (2 * INSTRUMENTS_IN_A_HALF - len(instruments))
        self._programs = [*map(VoiceRegisters.of, instruments), *map(VoiceRegisters.from_hex, _PROGRAMS_PAST_THE_BANK)]
        # The instruments lie straight after the table of levels, and a level or volume out of range reads into them.
        levels = (_scaled_level(level, volume) for volume in range(_VOLUMES) for level in range(MAX_LEVEL + 1))
        self._levels = bytes(levels) + b"".join(map(INSTRUMENT.build, instruments))

    @classmethod
    def of(cls, game: Game) -> "InstrumentTables":
        """This method reads a game's patch.003, and warns if it is missing or cut short.

        Sierra's interpreter does not start with ADL.DRV if the patch is missing. Such a game still runs with another
        driver, so here it runs too. If the patch is short, the driver takes whatever follows it in memory.
        """
        if not game.has("patch", ADLIB_PATCH):
            if not game.numbers("sound"):
                return cls()
            logging.getLogger("sci0").warning(
                "%s has no patch.003, which holds the AdLib instruments, so its sounds are silent; "
                "copy that resource from SCI Companion's template game",
                game.path,
            )
            return cls()
        patch = game.read("patch", ADLIB_PATCH)
        needed = LARGE_BANK_BYTES if patch.startswith(SECOND_HALF_MARK, SMALL_BANK_BYTES) else SMALL_BANK_BYTES
        if len(patch) < needed:
            logging.getLogger("sci0").warning(
                "%s: patch.003 has %d bytes and needs %d, so the AdLib instruments that it lacks are silent",
                game.path,
                len(patch),
                needed,
            )
        return cls(patch)

    def program(self, number: int) -> VoiceRegisters:
        """This method returns a program's settings. A number above 127, which is not valid MIDI, is silent."""
        return self._programs[number] if number < len(self._programs) else VoiceRegisters.of(Instrument())

    def attenuation(self, level: int, volume: int) -> int:
        """This method returns how far an operator is turned down, to play at a level when the game has this volume."""
        index = volume * (MAX_LEVEL + 1) + level
        scaled = self._levels[index] if 0 <= index < len(self._levels) else 0
        return (MAX_LEVEL - scaled) & 0xFF


def _nibbles(high: int, low: int) -> int:
    return (high & 0x0F) << 4 | low & 0x0F


def _scaled_level(level: int, volume: int) -> int:
    """This function scales an operator's level by the game's volume.

    Volumes 1 to 12 scale a level by 4/15 to 15/15. Adding 6 before dividing rounds as the driver's table does.
    """
    return (level * (min(volume, _FULL_VOLUME) + 3) + 6) // 15 if volume else 0
