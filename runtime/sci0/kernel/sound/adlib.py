"""This module is the half of ADL.DRV that turns MIDI messages into writes to the AdLib card's OPL2 chip.

The chip has nine voices, and each voice has two operators: a modulator and a carrier. A sound's header says how many
voices each MIDI channel gets, and controller 4Bh changes that as it plays. A note takes a free voice of its channel,
or else the channel's voices in turn. The driver knows nothing of channel volume, pan, modulation or percussion.

The writes are the real driver's, in the same order, so its oddities are kept: each has a comment where it arises. The
witness for all of them is tests/recordings/adlib.jsonl. Scripts can notice nothing here, so a run that nobody listens
to has no `AdLib` at all.
"""

from dataclasses import dataclass

from sci0.formats.instruments import FmOperator, Instrument
from sci0.formats.sound import CHANNELS, Channel, Controller, Device, MidiMessage
from sci0.kernel.sound.instruments import MAX_LEVEL, InstrumentTables, OperatorRegisters, VoiceRegisters
from sci0.kernel.sound.track import ChannelMessage, Track

RegisterWrite = tuple[int, int]  # a register and its new value

VOICES = 9
REGISTERS = 256

# These registers concern the whole chip.
_WAVEFORM_ENABLE = 0x01
_NOTE_SELECT = 0x08
_RHYTHM = 0xBD
# An operator's offset is added to these.
_MODE = 0x20
_LEVEL = 0x40
_ATTACK_DECAY = 0x60
_SUSTAIN_RELEASE = 0x80
_WAVEFORM = 0xE0
# A voice's number is added to these.
FREQUENCY_LOW = 0xA0
KEY_AND_OCTAVE = 0xB0  # bit 5 is the key, bits 2 to 4 the octave, and bits 0 and 1 the top of the frequency
_FEEDBACK_CONNECTION = 0xC0

KEY_ON = 0x20
_ALL_WAVEFORMS = 0x20  # without this in _WAVEFORM_ENABLE, every operator is a sine
_MODULATOR_OFFSETS = (0, 1, 2, 8, 9, 10, 16, 17, 18)  # by voice
_CARRIER = 3  # a carrier's offset is this much above its modulator's
_OPERATOR_OFFSETS = sorted([*_MODULATOR_OFFSETS, *(offset + _CARRIER for offset in _MODULATOR_OFFSETS)])

_PLAYABLE_NOTES = range(12, 108)
STEPS_IN_A_SEMITONE = 4  # a pitch is counted in these steps from MIDI note 0
_HIGHEST_PITCH = 127 * STEPS_IN_A_SEMITONE
BEND_CENTRE = 0x2000
BEND_IN_A_STEP = 171  # so that the pitch wheel reaches a step short of an octave each way
# The chip's frequency numbers for the steps of an octave, from C.
_FREQUENCIES = (
    *(343, 348, 353, 358, 363, 369, 374, 379, 385, 390, 396, 402, 408, 414, 420, 426),
    *(432, 438, 445, 451, 458, 464, 471, 478, 485, 492, 499, 506, 514, 521, 529, 536),
    *(544, 552, 560, 568, 577, 585, 594, 602, 611, 620, 629, 638, 647, 656, 666, 676),
)

_NO_CHANNEL = 0xFF
_FIRST_PROGRAM = 13  # of a channel that has had no program change
_START_UP_INSTRUMENT = Instrument(
    FmOperator(1, 1, feedback=3, attack=15, sustain_level=5, decay=1, release=3, attenuation=15, modulates=1),
    FmOperator(0, 1, attack=15, sustain_level=7, decay=2, release=4, key_scale_rate=1),
)


@dataclass(slots=True)
class OperatorLevel:
    """The driver keeps these two settings of an operator, to work out its level register when the volume changes."""

    key_scale_level: int = 0
    level: int = 0

    @classmethod
    def of(cls, operator: OperatorRegisters) -> "OperatorLevel":
        return cls(operator.key_scale_level, (MAX_LEVEL - operator.attenuation) & 0xFF)


@dataclass(slots=True)
class Voice:
    """This is what the driver remembers about one of the chip's voices."""

    number: int
    modulator: OperatorLevel
    carrier: OperatorLevel
    channel: int = _NO_CHANNEL
    note: int = 0
    key_on: bool = False
    held: bool = False  # the note has ended, but the sustain pedal keeps it on
    velocity: int = 0  # 0 unless its channel uses velocities
    bend: int = 0  # in steps
    modulated: bool = False  # once this is set, the volume leaves the modulator alone until the next sound starts


@dataclass(slots=True)
class ChannelState:
    """This is what the driver remembers about one MIDI channel."""

    voice_count: int = 0
    program: int = _FIRST_PROGRAM
    next_voice: int = 0  # where the search for a voice to take over begins
    pedal_down: bool = False
    uses_velocity: bool = False


class AdLib:
    """This class holds the chip's registers, and collects the writes to them until they are taken.

    The caller sets `volume` and `fade_volume` before each call, because the real driver reads them afresh each time.
    """

    def __init__(self, tables: InstrumentTables) -> None:
        self.tables = tables
        self.registers = bytearray(REGISTERS)
        self.volume = 0  # of the sound that is playing
        self.fade_volume = 0  # which takes the place of `volume` in levels, unless it is 0
        self._writes: list[list[RegisterWrite]] = [[]]  # a list for each tick
        self._registers_when_taken = bytes(REGISTERS)
        self._voices = [Voice(number, OperatorLevel(), OperatorLevel()) for number in range(VOICES)]
        self._channels = [ChannelState() for _ in range(CHANNELS)]
        self._start_up()

    def begin_tick(self) -> None:
        self._writes.append([])

    def take_writes(self, chip_differs: bool = False) -> list[list[RegisterWrite]]:
        """This method returns the writes since it was last called. Each tick since then has begun a new list.

        If the listener's chip is not as the last call left it, the first list begins with writes that make it so.
        """
        writes = self._writes
        if chip_differs:
            writes[0][:0] = writes_to_reach(self._registers_when_taken)
        self._writes = [[]]
        self._registers_when_taken = bytes(self.registers)
        return writes

    def begin_sound(self, header: list[Channel]) -> None:
        """This method gives out the voices as a sound's header asks. It writes nothing, so the old instruments stay."""
        owners, self._channels = _allot_voices(header)
        self._voices = [
            Voice(old.number, OperatorLevel(0, old.modulator.level), OperatorLevel(0, old.carrier.level), channel)
            for old, channel in zip(self._voices, owners, strict=True)
        ]

    def play(self, messages: tuple[ChannelMessage, ...], track: Track, skip_notes: bool) -> None:
        for kind, channel, first, second in messages:
            if kind == MidiMessage.CONTROL:
                self._control(channel, first, second, track)
            elif kind == MidiMessage.PROGRAM:
                self._change_program(channel, first)
            elif kind == MidiMessage.PITCH_BEND:
                self._bend(channel, second << 7 | first)
            elif skip_notes:
                continue
            elif kind == MidiMessage.NOTE_OFF:
                self._note_off(channel, first)
            elif kind == MidiMessage.NOTE_ON and first in _PLAYABLE_NOTES:
                self._note_on(channel, first, second)

    def release_all(self) -> None:
        for voice in self._voices:
            self._set_key(voice, False)

    def shut_down(self) -> None:
        """This method releases every note, even at volume 0."""
        for voice in self._voices:
            voice.key_on = False
            self._write_key(voice)

    def apply_volume(self) -> None:
        for voice in self._voices:
            self._write_levels(voice)

    # Messages

    def _note_on(self, channel: int, note: int, velocity: int) -> None:
        if not velocity:
            self._note_off(channel, note)
            return
        state = self._channels[channel]
        voice = self._voice_for_a_note(channel)
        if voice is None:
            return
        if voice.key_on:
            self._set_key(voice, False)
        voice.velocity = velocity if state.uses_velocity else 0
        if voice.velocity:
            self._write_level(_MODULATOR_OFFSETS[voice.number] + _CARRIER, voice.carrier, voice.velocity)
        voice.note = note
        voice.held = False
        self._set_key(voice, True)
        state.next_voice = (voice.number + 1) % VOICES

    def _voice_for_a_note(self, channel: int) -> Voice | None:
        """This method returns the channel's first free voice, or else the one whose turn it is to be cut off."""
        voices = self._voices_of(channel)
        free = [voice for voice in voices if not voice.key_on]
        due = [voice for voice in voices if voice.number >= self._channels[channel].next_voice]
        return next(iter(free or due or voices), None)

    def _note_off(self, channel: int, note: int) -> None:
        """This method ends a note on a channel, or leaves it held if the channel's pedal is down.

        The first voice that last had this note is released, even if it is silent and a later one is playing it.
        """
        for voice in self._voices:
            if voice.note == note and voice.channel == channel:
                voice.held = self._channels[channel].pedal_down
                if not voice.held:
                    self._set_key(voice, False)
                return

    def _change_program(self, channel: int, program: int) -> None:
        self._channels[channel].program = program
        for voice in self._voices_of(channel):
            self._load_program(voice, program)

    def _bend(self, channel: int, wheel: int) -> None:
        steps = abs(wheel - BEND_CENTRE) // BEND_IN_A_STEP
        for voice in self._voices_of(channel):
            voice.bend = steps if wheel > BEND_CENTRE else -steps
            if voice.key_on:
                self._set_key(voice, True)

    def _control(self, channel: int, controller: int, value: int, track: Track) -> None:
        if controller == Controller.SUSTAIN_PEDAL:
            self._set_pedal(channel, bool(value))
        elif controller == Controller.USE_VELOCITY:
            self._use_velocity(channel, bool(value))
        elif controller == Controller.VOICES and track.devices(channel) & Device.ADLIB:
            self._set_voice_count(channel, value)

    def _set_pedal(self, channel: int, down: bool) -> None:
        self._channels[channel].pedal_down = down
        if down:
            return
        for voice in self._voices_of(channel):
            if voice.held:
                voice.held = False
                self._set_key(voice, False)

    def _use_velocity(self, channel: int, used: bool) -> None:
        """This method sets whether the velocities of a channel's notes decide how loud they are.

        Turning velocities off for one channel makes the driver forget those of every voice.
        """
        self._channels[channel].uses_velocity = used
        if not used:
            for voice in self._voices:
                voice.velocity = 0

    def _set_voice_count(self, channel: int, count: int) -> None:
        """This method gives a channel more voices or takes some away, so that it has `count`.

        A channel gets only voices that are free now. It does not get the rest when they become free.
        """
        state = self._channels[channel]
        wanted = _signed_byte(count) - _signed_byte(state.voice_count)
        if wanted > 0:
            for voice in self._voices_of(_NO_CHANNEL)[:wanted]:
                if others := self._voices_of(channel):
                    voice.bend = others[0].bend
                voice.channel = channel
                state.voice_count += 1
                self._set_key(voice, False)
                self._load_program(voice, state.program)
        else:
            for voice in self._voices_of(channel)[:-wanted]:
                voice.channel = _NO_CHANNEL
                voice.bend = 0
                state.voice_count -= 1
                self._set_key(voice, False)

    def _voices_of(self, channel: int) -> list[Voice]:
        return [voice for voice in self._voices if voice.channel == channel]

    # Registers

    def _start_up(self) -> None:
        settings = VoiceRegisters.of(_START_UP_INSTRUMENT)
        self._write(_WAVEFORM_ENABLE, 0)
        for offset in _OPERATOR_OFFSETS:
            self._write_operator(offset, settings)
        for register in (_RHYTHM, _RHYTHM, _NOTE_SELECT):
            self._write(register, 0)
        for voice in range(VOICES):
            self._write(FREQUENCY_LOW + voice, 0)
            self._write(KEY_AND_OCTAVE + voice, 0)
        for offset in _OPERATOR_OFFSETS:
            self._write(_WAVEFORM + offset, 0)
        self._write(_WAVEFORM_ENABLE, _ALL_WAVEFORMS)

    def _load_program(self, voice: Voice, program: int) -> None:
        settings = self.tables.program(program)
        if settings.feedback_connection & 1:
            voice.modulator = OperatorLevel.of(settings.modulator)
        else:
            voice.modulated = True
        voice.carrier = OperatorLevel.of(settings.carrier)
        offset = _MODULATOR_OFFSETS[voice.number]
        self._write_operator(offset, settings)
        self._write(_WAVEFORM + offset, settings.modulator.waveform)
        self._write_operator(offset + _CARRIER, settings)
        self._write(_WAVEFORM + offset + _CARRIER, settings.carrier.waveform)
        self._write_levels(voice)

    def _write_operator(self, offset: int, settings: VoiceRegisters) -> None:
        """This method sets all of an operator but its waveform. The driver clears two chip-wide registers each time."""
        is_modulator = offset in _MODULATOR_OFFSETS
        operator = settings.modulator if is_modulator else settings.carrier
        self._write(_RHYTHM, 0)
        self._write(_NOTE_SELECT, 0)
        self._write(_LEVEL + offset, operator.key_scale_level << 6 | operator.attenuation & MAX_LEVEL)
        if is_modulator:
            self._write(_FEEDBACK_CONNECTION + _MODULATOR_OFFSETS.index(offset), settings.feedback_connection)
        self._write(_ATTACK_DECAY + offset, operator.attack_decay)
        self._write(_SUSTAIN_RELEASE + offset, operator.sustain_release)
        self._write(_MODE + offset, operator.mode)

    def _write_levels(self, voice: Voice) -> None:
        offset = _MODULATOR_OFFSETS[voice.number]
        if not voice.modulated:
            self._write_level(offset, voice.modulator, voice.velocity)
        self._write_level(offset + _CARRIER, voice.carrier, voice.velocity)

    def _write_level(self, offset: int, operator: OperatorLevel, velocity: int) -> None:
        """This method writes an operator's loudness to the chip.

        A velocity replaces the instrument's level, and does not scale it.
        """
        level = velocity // 2 if velocity else operator.level
        attenuation = self.tables.attenuation(level, self.fade_volume or self.volume)
        self._write(_LEVEL + offset, operator.key_scale_level << 6 | attenuation)

    def _set_key(self, voice: Voice, on: bool) -> None:
        """This method starts or releases a voice's note.

        At volume 0 the chip is told nothing, so a note that is on stays on, turned all the way down.
        """
        voice.key_on = on
        if self.volume:
            self._write_key(voice)

    def _write_key(self, voice: Voice) -> None:
        """This method writes a voice's pitch to the chip, with the key bit that says whether its note is on.

        A pitch that is bent out of range is not written. One above the chip's top octave spills into the key bit.
        """
        pitch = voice.note * STEPS_IN_A_SEMITONE + voice.bend
        if not 0 <= pitch <= _HIGHEST_PITCH:
            return
        midi_octave, step = divmod(pitch, len(_FREQUENCIES))
        octave = max(midi_octave - 1, 0)
        frequency = _FREQUENCIES[step]
        self._write(FREQUENCY_LOW + voice.number, frequency & 0xFF)
        self._write(KEY_AND_OCTAVE + voice.number, (KEY_ON if voice.key_on else 0) | octave << 2 | frequency >> 8)

    def _write(self, register: int, value: int) -> None:
        self.registers[register] = value
        self._writes[-1].append((register, value))


def writes_to_reach(registers: bytes | bytearray) -> list[RegisterWrite]:
    """This function returns writes that take a chip in any state to these registers, striking its notes afresh."""
    keys = range(KEY_AND_OCTAVE, KEY_AND_OCTAVE + VOICES)
    settings = [_WAVEFORM_ENABLE, _NOTE_SELECT, *range(_MODE, keys.start), *range(keys.stop, REGISTERS)]
    releases = [(key, registers[key] & ~KEY_ON) for key in keys]
    return releases + [(register, registers[register]) for register in (*settings, *keys)]


def _allot_voices(header: list[Channel]) -> tuple[list[int], list[ChannelState]]:
    """This function returns the channel of each voice, and the state of each channel, as a sound starts.

    The driver does not stop at the ninth voice. Its table of voices is followed by the channels' voice counts and then
    their programs, so a header that asks for more voices overwrites those. Real games have such sounds. Beyond 41
    voices the driver overwrites more of its memory, and we do not follow it there.
    """
    counts_start = VOICES
    programs_start = VOICES + CHANNELS
    memory = [_NO_CHANNEL] * VOICES + [0] * CHANNELS + [_FIRST_PROGRAM] * CHANNELS
    owners = [number for number, channel in enumerate(header) for _ in range(channel.adlib_voices)]
    for voice, channel in enumerate(owners[: len(memory)]):
        memory[voice] = channel
        memory[counts_start + channel] += 1
    return memory[:VOICES], list(map(ChannelState, memory[counts_start:programs_start], memory[programs_start:]))


def _signed_byte(value: int) -> int:
    return (value + 0x80) % 0x100 - 0x80
