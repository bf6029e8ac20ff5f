"""Building the conformance game."""

import tempfile
from pathlib import Path

from sci0.formats.container import Key, build_volume
from sci0.formats.game import Game, bundled_game
from sci0.formats.sound import END, SOUND, Channel, MidiEvent, MidiMessage, Sound
from tools.compiler import compile_folders
from tools.conformance.variables import variables_source

TESTS = Path(__file__).parents[2] / "tests"
FOLDER = TESTS / "conformance"
_PROBE_ART = {"pic": (1, 41), "view": (0, 1), "font": (0, 1)}
_TEXTS = ("The first string.", "far", "%d %s", "")
_INSTRUMENTS = bytes(48 * 28)  # without which the AdLib driver does not start
_ADLIB, _CUES = 0x04, 15  # its bit among the devices, and the channel that scripts listen to
_LOOP_POINT, _NEXT_CUE = 127, 0x60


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


def game_files() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as generated:
        Path(generated, "Variables.sc").write_text(variables_source())
        compiled = compile_folders(FOLDER / "source", Path(generated))
    probe = Game(TESTS / "recordings" / "probe" / "game")
    resources = compiled.resources | _sounds()
    resources |= {Key(kind, n): probe.read(kind, n) for kind, numbers in _PROBE_ART.items() for n in numbers}
    resources[Key("cursor", 999)] = bundled_game().read("cursor", 999)
    resources[Key("text", 4)] = "".join(f"{text}\0" for text in _TEXTS).encode()
    resources[Key("script", 16)] = resources[Key("script", 15)]  # see Lost.sc
    resources[Key("patch", 3)] = _INSTRUMENTS
    table, volume = build_volume(dict(sorted(resources.items())))
    return {"resource.map": table, "resource.001": volume}
