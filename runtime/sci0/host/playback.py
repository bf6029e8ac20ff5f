"""Playing scenes one after another, and filming them. It needs no window."""

from collections.abc import Callable

from sci0.engine import Engine
from sci0.formats.movies import Movie


class Playback:
    """`following` may give the engine to play when one finishes."""

    def __init__(
        self, engine: Engine, movie: Movie | None = None, following: Callable[[Engine], Engine | None] = lambda _: None
    ) -> None:
        self.engine, self.movie, self.following = engine, movie, following
        self.finished = False
        self._earlier = 0  # the ticks of earlier scenes
        self._end = 0  # of the film
        self._filmed: object = None

    def replace(self, engine: Engine) -> None:
        self._earlier = self._end
        engine.point(self.engine.stage.input.pointer)
        self.engine, self.finished, self._filmed = engine, False, None

    def tick(self) -> None:
        engine = self.engine
        engine.tick()
        if self.finished:
            return
        self._end = self._earlier + engine.ticks
        if self.movie and self._filmed != engine.version:
            self.movie.add(engine.frame(), self._end)
            self._filmed = engine.version
        if engine.finished:
            if following := self.following(engine):
                self.replace(following)
            else:
                self.finished = True

    def run(self) -> None:
        while not self.finished:
            self.tick()

    def finish_movie(self) -> None:
        if self.movie:
            self.movie.finish(self._end)
