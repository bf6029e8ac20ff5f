"""These calls play a game's sounds in a scene that does not start the game."""

from sci0.scene.calls.registry import HEAVY, call
from sci0.scene.stage import Stage


@call("PlaySound", cost=HEAVY, overridable=True)
def play_sound(stage: Stage, number: int, loop: int = 1) -> None:
    """`loop` is what a Sound's property of that name is: how many times to play, or -1 to go on for ever."""
    player = stage.sound_player
    if stage.audible:
        player.sound.turn_on_output()
    player.play(number, loop)


@call("StopSound", overridable=True)
def stop_sound(stage: Stage) -> None:
    stage.sound_player.stop()


@call("SoundPlaying", overridable=True)
def sound_playing(stage: Stage) -> bool:
    return stage.sound_player.playing
