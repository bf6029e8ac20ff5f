"""This module decides what the tester's speaker plays: the running game, or a sound that the author has picked."""

from sci0.authoring.tester.room import RoomUnderTest
from sci0.authoring.tester.running_room import RunningRoom
from sci0.kernel.sound.player import SoundPlayer
from sci0.kernel.sound.scheduler import NowPlaying, SoundScheduler


class SoundSource:
    """This class chooses what the tester's speaker plays: the running game, or a preview.

    A preview is one of the game's sounds, played apart from the game. While it plays, the game is not heard.
    """

    def __init__(self, room: RoomUnderTest) -> None:
        self._room = room
        self._running_room = room if isinstance(room, RunningRoom) else None
        self._preview: SoundPlayer | None = None

    @property
    def preview(self) -> NowPlaying | None:
        return self._preview.sound.now_playing() if self._preview else None

    def toggle_preview(self, number: int) -> None:
        """This method plays a sound once, or stops it if it is the one that is playing."""
        if self.preview and self.preview.number == number:
            self.stop_preview()
            return
        player = SoundPlayer(self._room.game)
        player.sound.turn_on_output()
        player.play(number)
        self._preview = player

    def stop_preview(self) -> None:
        self._preview = None

    def reload(self) -> None:
        """This method starts the preview again if its sound has been saved."""
        if self._preview:
            self._preview.use_game(self._room.game)

    def tick(self) -> None:
        if self._preview:
            self._preview.tick()
            if not self._preview.playing:
                self.stop_preview()

    @property
    def is_audible(self) -> bool:
        """The speaker is on during a preview, and while the game runs at its normal speed.

        A game that is paused or has crashed would hold its notes, and a fast one would only make a noise.
        """
        if self._preview:
            return True
        return self._running_room is not None and self._running_room.runs_at_normal_speed

    @property
    def scheduler(self) -> SoundScheduler | None:
        """This is the scheduler whose writes to the AdLib are to be heard."""
        if self._preview:
            return self._preview.sound
        return self._running_room.running.sound if self._running_room else None
