"""What `play`, `run` and `demo` share: options, output, and the choice between the window and a headless run."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sci0.cli import options
from sci0.errors import printable

if TYPE_CHECKING:
    from sci0.engine import Engine
    from sci0.formats.game import Game
    from sci0.formats.output import Output
    from sci0.host.playback import Playback
    from sci0.scene.stage import Snapshot


def game_options(command: options.F) -> options.F:
    """Adds those fields of `Playing` that a game needs."""
    for option in (
        options.force,
        options.window,
        click.option("--saves", type=options.FOLDER, metavar="DIR", help="Keep a game's saves and files here."),
        click.option("--record", type=options.PATH, metavar="FILE", help="Film to a .gif, or a .png (APNG)."),
        click.option("--headless", is_flag=True, help="No window; run as fast as possible."),
        options.seed,
        options.rules,
    ):
        command = option(command)
    return command


def playing_options(command: options.F) -> options.F:
    """Adds all the fields of `Playing`."""
    snapshots = click.option(
        "--snapshots", type=options.FOLDER, metavar="DIR", help="Write each Snapshot's four PNGs here."
    )
    return game_options(snapshots(options.no_limit(command)))


@dataclass
class Playing:
    rules: str
    seed: int
    headless: bool
    record: Path | None
    saves: Path | None
    scale: int | None
    aspect: bool
    fullscreen: bool
    force: bool
    snapshots: Path | None = None
    no_limit: bool = False

    @cached_property
    def output(self) -> "Output":
        from sci0.formats.output import Output

        return Output(self.force)

    def engine(self, scene: Path, game: Path | None) -> "Engine":
        from sci0.engine import Engine, game_beside
        from sci0.formats.game import Game

        scene.stat()  # a slip in its name comes before anything that is wrong with the game
        opened = Game(game) if game else game_beside(scene)
        self.output.protect([scene])
        return Engine.from_file(scene, opened, **self._settings(opened))

    def game_engine(self, game: Path, seconds: int = 0) -> "Engine":
        """It plays the game for as long as the window is open, or headless for so many seconds."""
        from sci0.engine import Engine
        from sci0.formats.game import Game
        from sci0.kernel.clock import TICKS_A_SECOND
        from sci0.language.reader import UNSEEN
        from sci0.pmachine.machine import require_runnable

        opened = Game(game)
        require_runnable(opened)
        wait = f"(for ((= left {seconds})) left ((-- left)) (Wait {TICKS_A_SECOND}))" if self.headless else ""
        return Engine(f"(StartGame) {wait}", opened, name=UNSEEN, **self._settings(opened))

    def run_game(self, game: Path, seconds: int) -> None:
        with self.playback(self.game_engine(game, seconds)) as playback:
            self.show(game.resolve().name, playback, lambda: self.game_engine(game), linger=False)

    def _settings(self, game: "Game") -> dict[str, Any]:
        from sci0.host.saves import saves_folder

        self.output.protect(game.files)
        labels: set[str] = set()
        keeps_files = game.has("script", 0) and (self.saves or not self.headless)
        return {
            "rules": self.rules,
            "seed": self.seed,
            "attended": not self.headless,
            "limited": not self.no_limit,
            "paced": bool(self.record) or not self.headless,
            "saves": saves_folder(game.path, self.saves) if keeps_files else None,
            "on_log": lambda values: click.echo(printable(" ".join(map(str, values)))),
            "on_snapshot": lambda snapshot: self._save(snapshot, labels),
        }

    def _save(self, snapshot: "Snapshot", labels: set[str]) -> None:
        if self.snapshots is None:
            return
        from sci0.files import file_name
        from sci0.formats.images import Frame, png
        from sci0.graphics.planes import EGA, PLANE_NAMES

        if snapshot.label.casefold() in labels:  # Windows and macOS keep one file for both
            logging.getLogger("sci0").warning("snapshot %r is taken more than once; the last is kept", snapshot.label)
        labels.add(snapshot.label.casefold())
        frames = {"screen": snapshot.displayed} | {name: Frame(getattr(snapshot, name), EGA) for name in PLANE_NAMES}
        for name, frame in frames.items():
            self.output.write(self.snapshots / f"{file_name(snapshot.label)}.{name}.png", png(frame))

    @contextmanager
    def playback(
        self, first: "Engine", following: "Callable[[Engine], Engine | None]" = lambda _: None
    ) -> "Iterator[Playback]":
        """The film is kept however the scene ends: by an error, a signal or a closed pipe."""
        from sci0.formats.movies import open_movie
        from sci0.host.playback import Playback

        ending: BaseException | None = None
        with ExitStack() as stack:
            movie = stack.enter_context(open_movie(self.record, self.output, self.scale or 1)) if self.record else None
            playback = Playback(first, movie, following)
            try:
                yield playback
            except BaseException as error:
                if not (movie and movie.started):
                    raise
                ending = error
            playback.finish_movie()
        if ending:
            raise ending

    def show(
        self,
        name: str,
        playback: "Playback",
        restart: "Callable[[], Engine]",
        changed: threading.Event | None = None,
        linger: bool = True,
    ) -> None:
        if self.headless:
            playback.run()
            return
        from sci0.host.app import WindowOptions
        from sci0.host.play import PlayApp
        from sci0.host.window import run

        game = playback.engine.stage.game
        screenshots = options.outside(game.path) if game.has("script", 0) else Path()
        window = WindowOptions(self.scale, self.aspect, self.fullscreen, screenshots)
        run(app := PlayApp(name, playback, window, restart, changed, linger))
        if app.error and not changed:
            raise app.error
