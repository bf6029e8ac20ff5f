"""A game under the explorer's hands: steps are played on it, and it is put back."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sci0.analysis.survey import Survey
from sci0.authoring.explorer.steps import Step
from sci0.driver.coverage import UnsetRead, Watcher
from sci0.driver.running_game import GameCheckpoint, RunningGame
from sci0.engine import Engine
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.settings import settings_of
from sci0.language.reader import UNSEEN
from sci0.scene.language.includes import flattened
from sci0.scene.language.machine import SceneFailed

_PATIENCE = 6_000_000  # work in one tick, after which a loop is suspected. The failure's scene then gets all of it.


class Opening(NamedTuple):
    """The lines of a scene that start a game and get past its title."""

    text: str = "(StartGame)\n(SkipOpening)"
    file: Path | None = None

    def engine(self, game: Game, rest: str = "", watched: bool = False) -> Engine:
        engine = Engine(f"{self.text}\n{rest}", game, name=str(self.file or UNSEEN), limited=False)
        if watched:
            engine.stage.on_start = Watcher.of
        return engine


class Bench:
    def __init__(self, game: Game, opening: Opening) -> None:
        self.game, self.opening = game, opening
        self.engine = opening.engine(game, watched=True).run()
        self.live: RunningGame = self.engine.stage.running
        self.live.machine.patience = _PATIENCE
        self.watcher = Watcher.of(self.live)
        self.watcher.on_unset = self._read_unset
        self.unset_reads: dict[UnsetRead, None] = {}  # since it last went back, in order
        self.instead: dict[UnsetRead, int] = {}  # the values that some of them are given
        self.opening_coverage = self.watcher.take()
        if not (start := self.live.checkpoint()):
            raise Sci0Error(f"{opening.file or game.path}: the opening ends in a menu or inside the cast's own dialog")
        self.start: GameCheckpoint = start

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.game)

    def _read_unset(self, read: UnsetRead) -> int | None:
        self.unset_reads[read] = None
        return self.instead.get(read)

    def go_back(self, moment: GameCheckpoint) -> None:
        self.live.rewind(moment)
        self.watcher.forget()
        self.unset_reads = {}

    def play(self, step: Step | str) -> None:
        """Raises `Crash`, or `ActionFailed` if the game will not go along."""
        try:
            self.engine.perform(str(step))
        except Sci0Error as error:
            raise (error.original if isinstance(error, SceneFailed) else error) from None

    def own_scripts(self) -> list[int]:
        """The loaded scripts that are about this game and not its class library, the room's first."""
        room, things = self.live.room_number, self.survey.program.things
        loaded = [number for number, _ in self.live.machine.scripts.loaded()]
        own = [it for it in loaded if it in (0, room) or not any(thing.is_class for thing in things(it))]
        return sorted(own, key=lambda number: (number != room, number == 0, number))


def opening_of(game: Game) -> Opening:
    """The start scene of `sci0.toml`, if there is one. Each failure's scene has a copy, so as to stand alone."""
    file = settings_of(game).start
    if file is None:
        return Opening()
    if not Engine.from_file(file, game).run().stage.live:  # which also reports its errors in their places
        raise Sci0Error(f"{file}: this scene has no (StartGame), so there is no game to explore")
    return Opening(f"{flattened(file).strip()}\n(SkipOpening)", file)
