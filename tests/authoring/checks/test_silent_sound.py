"""These tests cover the rule `silent-sound`."""

import pytest

from sci0 import Game
from sci0.authoring.checks.checker import Checker
from sci0.formats.container import build_patch
from sci0.formats.sound import SOUND, Channel, Device, Sample, Sound, parse_sound
from tests.support import DEMO, patch_file

NOTE = "00 91 3C 40  10 81 3C 40"  # middle C on the second channel
CUE = "3C CF 05"
TWO_VOICES = "00 B1 4B 02"  # controller 75


def sound(channel, events):
    header = bytes([0, 0, 0, *channel]).ljust(33, b"\0")
    return header + bytes.fromhex(f"{events} 00 FC")


def findings(folder, data, number=77):
    (folder / f"sound.{number:03}").write_bytes(build_patch(data, "sound"))
    return Checker(Game(folder)).check_sound(number)


@pytest.mark.parametrize(
    ("channel", "events", "cause"),
    [
        (Channel(1, Device.MT32), NOTE, "no channel with notes is marked"),
        (Channel(0, 0xFF), NOTE, "ask for 0 voices"),
        (Channel(1, Device.ADLIB), f"00 B1 4B 00 {NOTE}", "none of its notes has a voice"),
    ],
)
def test_a_sound_with_nothing_for_the_adlib_is_told_why(tmp_path, channel, events, cause):
    (finding,) = findings(tmp_path, sound(channel, events))
    assert (finding.resource, finding.rule, finding.severity) == (("sound", 77), "silent-sound", "warning")
    assert cause in finding.message
    assert "Its notes are on channel 2." in finding.message


@pytest.mark.parametrize(
    "data",
    [
        sound(Channel(1, Device.MT32 | Device.ADLIB), NOTE),
        sound(Channel(0, 0xFF), f"{TWO_VOICES} {NOTE}"),
        sound(Channel(0, 0), CUE),
        sound(Channel(0, 0), ""),
    ],
    ids=["turned on for the AdLib", "given voices by controller 75", "a timer", "a placeholder"],
)
def test_a_sound_that_is_heard_or_is_meant_to_be_silent_has_no_finding(tmp_path, data):
    assert findings(tmp_path, data) == []


def test_a_digital_sample_alone_is_a_note(tmp_path):
    end = parse_sound(sound(Channel(0, 0), "")).events
    data = SOUND.build(Sound([Channel(0, 0)] * 15, end, Sample(11025, bytes(range(100)))))
    assert [finding.severity for finding in findings(tmp_path, data)] == ["note"]


def test_a_silent_sound_that_no_script_plays_is_a_note(sci0, game):
    for number in (1, 77):
        findings(game, sound(Channel(0, 0xFF), NOTE), number)
    printed = sci0("check", game, "--notes").out
    assert "sound.001: warning: silent-sound" in printed
    assert "sound.077: note: silent-sound" in printed


def test_the_command_checks_sounds_and_can_be_told_not_to(sci0, tmp_path):
    patch_file("pic", 1, tmp_path)
    findings(tmp_path, sound(Channel(0, 0xFF), NOTE))
    assert "sound.077: warning: silent-sound: " in sci0("check", tmp_path).out
    assert "0 warnings" in sci0("check", tmp_path, "--ignore", "silent-sound:77").out


def test_gull_point_has_no_silent_sound():
    checker = Checker(Game(DEMO))
    assert [finding for number in checker.game.numbers("sound") for finding in checker.check_sound(number)] == []
