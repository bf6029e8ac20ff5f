"""These calls play a game's sounds in a scene that does not start the game."""

from sci0.scene.calls.registry import HEAVY, call
from sci0.scene.stage import Stage


@call("PlaySound", cost=HEAVY, overridable=True)
def play_sound(stage: Stage, number: int, loop: int = 1) -> None:
    """This call starts a sound. As in Sierra's Sound class, `loop` is how many times to play it, or -1 for ever."""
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
