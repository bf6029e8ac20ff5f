"""The launcher is what `play`, `run` and `demo` share: their options, the files that they write, and the window."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from sci0.cli import options
from sci0.errors import Sci0Error, printable

if TYPE_CHECKING:
    from sci0.engine import Engine
    from sci0.formats.game import Game
    from sci0.formats.movies import Movie
    from sci0.formats.output import Output
    from sci0.host.playback import NextEngine, Playback
    from sci0.host.soundtrack import Soundtrack
    from sci0.host.watch import SaveEvent
    from sci0.scene.stage import Snapshot

Recording = TypeVar("Recording", "Movie", "Soundtrack")

_FILM_SCALE = 3  # This gives 960 by 600 pixels. A web page or a slide would blur a film that it had to enlarge.


def game_options(command: options.F) -> options.F:
    """This decorator adds an option for each field of `Launcher` that a game without a scene needs."""
    for option in (
        options.force,
        options.mute,
        options.window,
        click.option("--saves", type=options.FOLDER, metavar="DIR", help="Keep a game's saves and files here."),
        click.option("--audio", type=options.PATH, metavar="FILE", help="Keep the sound as a .wav or a .vgm."),
        click.option("--record", type=options.PATH, metavar="FILE", help="Film to a .gif or an animated .png."),
        click.option("--headless", is_flag=True, help="Open no window, and run as fast as possible."),
        options.seed,
        options.rules,
    ):
        command = option(command)
    return command


def scene_options(command: options.F) -> options.F:
    """This decorator adds an option for every field of `Launcher`."""
    snapshots = click.option(
        "--snapshots", type=options.FOLDER, metavar="DIR", help="Write each Snapshot's four images here."
    )
    return game_options(snapshots(options.no_limit(command)))


@dataclass
class Launcher:
    """A launcher holds the command line's options, and makes and plays engines as they ask."""

    rules: str
    seed: int
    headless: bool
    record: Path | None
    audio: Path | None
    saves: Path | None
    scale: int | None
    aspect: bool
    fullscreen: bool
    mute: bool
    force: bool
    snapshots: Path | None = None
    no_limit: bool = False

    def __post_init__(self) -> None:
        if not self.headless:
            options.without_collections()  # nearly all that is made before the window opens is kept
            options.compile_in_a_window()

    @cached_property
    def output(self) -> "Output":
        from sci0.formats.output import Output

        return Output(self.force)

    def scene_engine(self, scene: Path, game: Path | None) -> "Engine":
        """This method reads a scene and its game afresh. Without `game`, it looks for one near the scene."""
        from sci0.engine import Engine, game_beside
        from sci0.formats.game import Game
        from sci0.scene.language.includes import SCENE_SUFFIX

        scene.stat()  # A mistyped name is reported before anything that is wrong with the game.
        if scene.suffix.lower() != SCENE_SUFFIX:
            from sci0.formats.saved_game import is_saved_game

            if scene.is_file() and is_saved_game(scene):
                raise Sci0Error(f"{scene} is a saved game, and not a scene; open it with sci0 room GAME SAVE")
        opened = Game(game) if game else game_beside(scene)
        self.output.protect([scene])
        return Engine.from_file(scene, opened, **self._engine_options(opened))

    def game_engine(self, game: Path) -> "Engine":
        """This method returns an engine that runs a game without a scene."""
        from sci0.engine import Engine
        from sci0.formats.game import Game

        opened = Game(game)
        return Engine(None, opened, **self._engine_options(opened))

    def _engine_options(self, game: "Game") -> dict[str, Any]:
        self.output.protect(game.files)
        saves = None
        if game.has("script", 0) and (self.saves or not self.headless):
            from sci0.host.saves import saves_folder

            saves = saves_folder(game, self.saves)
        return {
            "rules": self.rules,
            "seed": self.seed,
            "attended": not self.headless,
            "limited": not self.no_limit,
            "paced": bool(self.record) or not self.headless,
            "audible": bool(self.audio) or not self.headless,
            "saves": saves,
            "on_log": lambda values: click.echo(printable(" ".join(map(str, values)))),
            "on_snapshot": partial(self._write_snapshot, labels_so_far=set()),
        }

    def _write_snapshot(self, snapshot: "Snapshot", labels_so_far: set[str]) -> None:
        if self.snapshots is None:
            return
        from sci0.files import file_name
        from sci0.formats.images import Frame, png
        from sci0.graphics.planes import EGA, PLANE_NAMES

        label = snapshot.label.casefold()  # Windows and macOS do not tell letter case apart in file names.
        if label in labels_so_far:
            logging.getLogger("sci0").warning("snapshot %r is taken more than once; the last is kept", snapshot.label)
        labels_so_far.add(label)
        frames = {"screen": snapshot.displayed} | {name: Frame(getattr(snapshot, name), EGA) for name in PLANE_NAMES}
        for name, frame in frames.items():
            self.output.write(self.snapshots / f"{file_name(snapshot.label)}.{name}.png", png(frame))

    @contextmanager
    def playback(
        self, engine: "Engine", following: "NextEngine | None" = None, last_tick: int | None = None
    ) -> "Iterator[Playback]":
        """This context gives a playback that keeps the film and the sound that the options ask for."""
        from sci0.formats.movies import open_movie
        from sci0.host.playback import Playback

        playback = Playback(engine, following, last_tick)
        with ExitStack() as files:
            if self.record:
                movie = open_movie(self.record, self.output, self.scale or _FILM_SCALE)
                playback.movie = files.enter_context(_always_finished(movie, lambda: playback.shown_ticks))
            if self.audio:
                from sci0.host.soundtrack import open_soundtrack

                soundtrack = open_soundtrack(self.audio, self.output)
                playback.soundtrack = files.enter_context(_always_finished(soundtrack, lambda: playback.sound_ticks))
            yield playback

    def play(
        self,
        name: str,
        playback: "Playback",
        restart: "Callable[[], Engine]",
        changed: "SaveEvent | None" = None,
        linger: bool = True,
    ) -> None:
        """This method plays to the end, headless or in the window. `PlayApp` explains the other arguments."""
        if self.headless:
            playback.run()
            return
        from sci0.host import window
        from sci0.host.app import WindowOptions
        from sci0.host.play import PlayApp

        game = playback.engine.game
        screenshots = options.outside(game.path) if game.has("script", 0) else Path()
        window_options = WindowOptions(self.scale, self.aspect, self.fullscreen, screenshots, self.mute)
        app = PlayApp(name, playback, window_options, restart, changed, linger)
        window.run(app)
        if app.error and not changed:
            raise app.error


@contextmanager
def _always_finished(opening: AbstractContextManager[Recording], last_tick: Callable[[], int]) -> Iterator[Recording]:
    """This context finishes and keeps a film or a soundtrack even after an error, a signal or a closed pipe.

    One that has not started is dropped instead, so that a mistake does not replace an earlier file with an empty one.
    """
    ending: BaseException | None = None
    with opening as recording:
        try:
            yield recording
        except BaseException as error:
            if not recording.started:
                raise
            ending = error
        recording.finish(last_tick())
    if ending:
        raise ending
