"""A playback ticks one scene after another, and keeps their film and their sound. It needs no window."""

from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from sci0.engine import Engine
from sci0.formats.movies import Movie

if TYPE_CHECKING:
    from sci0.host.chip import SoundTap
    from sci0.host.soundtrack import Soundtrack
    from sci0.kernel.sound.adlib import RegisterWrite

NextEngine = Callable[[Engine], Engine | None]


class Playback:
    """A playback ticks one engine after another, and gives their frames and sound to a film and a soundtrack.

    When an engine finishes, `following` may give the next one. With `last_tick`, a game stops at that game time. There
    are two ways to count ticks. `shown_ticks` counts those that a viewer sees: it includes a game's transitions, and
    leaves out what passes inside a call such as `EnterRoom`. Game time does the opposite. A film, and sound that goes
    with a film or a window, keep the first. Sound on its own keeps the second.
    """

    def __init__(self, engine: Engine, following: NextEngine | None = None, last_tick: int | None = None) -> None:
        self.engine = engine
        self.finished = False
        self.movie: Movie | None = None
        self.soundtrack: Soundtrack | None = None
        self.on_sound: Callable[[list[RegisterWrite]], None] | None = None  # A window sets this, to get the writes.
        self.shown_ticks = 0
        self.sound_ticks = 0  # The soundtrack has reached this tick.
        self._following = following
        self._last_tick = last_tick
        self._begin_engine()

    def _begin_engine(self) -> None:
        self._earlier_shown_ticks = self.shown_ticks
        self._earlier_sound_ticks = self.sound_ticks
        self._game_started_at: int | None = None  # A game's clock starts from 0 at this tick of the scene.
        self._filmed_version: int | None = None

    def replace(self, engine: Engine) -> None:
        """This method goes on with another engine, on the same film."""
        engine.point(self.engine.pointer)
        self.engine = engine
        self.finished = False
        self._begin_engine()

    def run(self) -> None:
        """This method ticks to the end, as fast as possible."""
        while not self.finished:
            self.tick()

    def tick(self) -> None:
        """This method ticks the engine, records its frame and its sound, and goes on to the next engine when it ends.

        Once the playback has finished, a sound that the scene began is still heard, but no longer kept.
        """
        engine = self.engine
        try:
            engine.tick()
        finally:
            if self.soundtrack or self.on_sound:
                self._pass_sound_on()
        if self.finished:
            return
        self.shown_ticks = self._earlier_shown_ticks + engine.ticks
        if self.movie and self._filmed_version != engine.version:
            self.movie.add(engine.frame(), self.shown_ticks)
            self._filmed_version = engine.version
        if engine.finished and self._following and (following := self._following(engine)):
            self.replace(following)
        else:
            self.finished = engine.finished or self._is_out_of_time()

    def _is_out_of_time(self) -> bool:
        if self._last_tick is None or self.engine.now < self._last_tick:
            return False
        running = self.engine.running
        return not (running and running.mid_tick)

    @cached_property
    def _tap(self) -> "SoundTap":
        from sci0.host.chip import SoundTap  # A run that nobody hears does not pay for this import.

        return SoundTap()

    def _pass_sound_on(self) -> None:
        writes_by_tick = self._tap.take(self.engine.sound)
        if self.on_sound:
            self.on_sound(list(chain.from_iterable(writes_by_tick)))
        if self.soundtrack is None or self.finished:
            return
        if self.movie or self.on_sound:
            self.sound_ticks = self._earlier_shown_ticks + self.engine.ticks
            self.soundtrack.add(list(chain.from_iterable(writes_by_tick)), self.sound_ticks)
            return
        first_tick = self._earlier_sound_ticks + self._game_time() - len(writes_by_tick) + 1
        for tick, writes in enumerate(writes_by_tick, first_tick):
            self.sound_ticks = max(self.sound_ticks, tick)
            self.soundtrack.add(writes, self.sound_ticks)

    def _game_time(self) -> int:
        """This method counts the ticks since the present scene began, including those that were never shown."""
        if self.engine.running and self._game_started_at is None:
            self._game_started_at = self.engine.ticks
        return (self._game_started_at or 0) + self.engine.now
