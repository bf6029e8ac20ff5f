"""This module builds the conformance game from its sources, and lists the scenes in which that game crashes."""

import tempfile
from itertools import product
from pathlib import Path

from sci0.formats.container import Key, build_volume
from sci0.formats.game import Game, bundled_game
from sci0.formats.opcodes import FIRST_VARIABLE, OPCODES, Scope
from sci0.formats.sound import END, SOUND, Channel, MidiEvent, MidiMessage, Sound
from sci0.language.declarations import Declarations, Headers
from sci0.language.reader import Source
from sci0.language.source_files import read_source
from tools.compiler import compile_folders

TESTS = Path(__file__).parents[2] / "tests"
FOLDER = TESTS / "conformance"
CRASHES = FOLDER / "crashes.json"

_PROBE_ART = {"pic": (1, 41), "view": (0, 1), "font": (0, 1)}  # what is borrowed from the game in tests/recordings
_TEXTS = ("The first string.", "far", "%d %s", "")  # the lines of text.004
_INSTRUMENTS = bytes(48 * 28)  # a silent patch.003, without which the AdLib driver does not start
_ADLIB = 0x04  # its bit among a channel's devices
_CUES = 15  # the channel that scripts listen to
_LOOP_POINT = 127  # a program change to this number, on that channel, marks where a sound loops to
_NEXT_CUE = 0x60  # the controller that adds to the cue's number
# The array that Variables.sc uses for each kind of variable.
_ARRAYS = {Scope.GLOBAL: "gWords", Scope.LOCAL: "locals", Scope.TEMPORARY: "temporaries", Scope.PARAMETER: "first"}


def _sound(*events: tuple[int, int, list[int]]) -> bytes:
    """Each event is a delay, a status and its data."""
    channels = [Channel(1, _ADLIB), *[Channel(0, 0)] * 15]
    return SOUND.build(Sound(channels, [MidiEvent(0, delay, status, bytes(data)) for delay, status, data in events]))


def _sounds() -> dict[Key, bytes]:
    tune = _sound(
        (0, MidiMessage.NOTE_ON, [60, 64]),
        (4, MidiMessage.PROGRAM | _CUES, [10]),
        (3, MidiMessage.PROGRAM | _CUES, [_LOOP_POINT]),
        (5, MidiMessage.CONTROL | _CUES, [_NEXT_CUE, 1]),
        (9, MidiMessage.CONTROL | _CUES, [_NEXT_CUE, 2]),
        (6, END, []),
    )
    drone = _sound((0, MidiMessage.NOTE_ON, [40, 64]), *[(200, MidiMessage.NOTE_ON, [41, 0])] * 3, (0, END, []))
    return {Key("sound", 1): tune, Key("sound", 2): drone}


def _variable_trial(instruction: str, array: str, wide: bool) -> str:
    """This function returns source that runs one instruction, and then notes all that it could have changed."""
    prefix = "wide " if wide else ""
    label = f"{instruction}, wide" if wide else instruction
    return f"""
    (= {array} 100) (= [{array} 1] 200)
    (asm (pushi 7) (pushi 8) (pushi 9) (ldi 1) ({prefix}{instruction} {array}) (sal result) (ssl top) (ssl under))
    (Note "{label}" result {array} [{array} 1] top under)"""


def _variables_source() -> str:
    """This function returns a script that runs each of the 64 instructions for variables, in both its forms."""
    trials = [
        _variable_trial(opcode.name, _ARRAYS[Scope(opcode.number % len(Scope))], wide)
        for opcode, wide in product(OPCODES[FIRST_VARIABLE:], (False, True))
    ]
    return f"""
(script# 2)
(public variables 0)
(local [locals 2] result top under)
(procedure (Try first second &tmp [temporaries 2]) {"".join(trials)})
(instance variables of Object (method (doit) (Try 0 0)))
"""


def crash_scenes() -> dict[str, str]:
    """This function returns a scene for each export of Crashes.sc, by the export's name."""
    crashes = Declarations(Source("Crashes.sc", read_source(FOLDER / "source" / "Crashes.sc")), Headers({}))
    return {
        name.text: f"(StartGame) (SetGlobal 1 {export}) (SetGlobal 0 {crashes.number}) (Wait 60)"
        for export, name in crashes.exports.items()
    }


def game_files() -> dict[str, bytes]:
    """This function compiles the game, and returns its map and its volume by their file names."""
    with tempfile.TemporaryDirectory() as generated:
        Path(generated, "Variables.sc").write_text(_variables_source())
        compiled = compile_folders(FOLDER / "source", Path(generated))
    probe = Game(TESTS / "recordings" / "probe" / "game")
    art = [Key(kind, number) for kind, numbers in _PROBE_ART.items() for number in numbers]
    resources = compiled.resources | _sounds()
    resources |= {key: probe.read(*key) for key in art}
    resources[Key("cursor", 999)] = bundled_game().read("cursor", 999)
    resources[Key("text", 4)] = "".join(f"{text}\0" for text in _TEXTS).encode()
    resources[Key("script", 16)] = resources[Key("script", 15)]  # see Lost.sc
    resources[Key("patch", 3)] = _INSTRUMENTS
    table, volume = build_volume(dict(sorted(resources.items())))
    return {"resource.map": table, "resource.001": volume}
