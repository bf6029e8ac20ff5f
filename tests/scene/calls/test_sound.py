"""A scene that starts no game can play a sound."""

import pytest

from sci0 import Game, Sci0Error
from sci0.kernel.sound.description import describe_sound
from tests.support import DEMO, logged, play


def test_a_sound_plays_for_its_length():
    (ticks,) = logged("(PlaySound 2) (while (SoundPlaying) (Wait 1)) (Log (GetTime))", DEMO)
    assert ticks == describe_sound(Game(DEMO).read("sound", 2)).ticks


def test_a_looping_sound_plays_until_it_is_stopped():
    assert logged("(PlaySound 2 -1) (Wait 5000) (Log (SoundPlaying)) (StopSound) (Log (SoundPlaying))", DEMO) == [1, 0]


@pytest.mark.parametrize("audible", [False, True])
def test_only_an_audible_scene_writes_to_the_chip(audible):
    assert any(play("(PlaySound 2) (Wait 30)", DEMO, audible=audible).sound.take_writes()) == audible


def test_a_missing_sound_is_named():
    with pytest.raises(Sci0Error, match=r"1:1: .*sound\.077"):
        play("(PlaySound 77)", DEMO)


def test_a_procedure_of_the_same_name_keeps_its_place():
    assert logged("(procedure (playSound n) (Log n)) (PlaySound 77)", DEMO) == [77]
