"""What `play` and `demo` share: options, output, and the choice between the window and a headless run."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sci0.cli import options
from sci0.errors import printable

if TYPE_CHECKING:
    from sci0.engine import Engine
    from sci0.formats.output import Output
    from sci0.host.playback import Playback
    from sci0.scene.snapshot import Snapshot


def playing_options(command: options.F) -> options.F:
    """Adds the fields of `Playing`."""
    for option in (
        options.force,
        options.window,
        options.no_limit,
        click.option("--record", type=options.PATH, metavar="FILE", help="Film to a .gif, or a .png (APNG)."),
        click.option("--snapshots", type=options.FOLDER, metavar="DIR", help="Write each Snapshot's four PNGs here."),
        click.option("--headless", is_flag=True, help="No window; run as fast as possible."),
        options.seed,
        options.rules,
    ):
        command = option(command)
    return command


@dataclass
class Playing:
    rules: str
    seed: int
    headless: bool
    snapshots: Path | None
    record: Path | None
    no_limit: bool
    scale: int | None
    aspect: bool
    fullscreen: bool
    force: bool

    @cached_property
    def output(self) -> "Output":
        from sci0.formats.output import Output

        return Output(self.force)

    def engine(self, scene: Path, game: Path | None) -> "Engine":
        from sci0.engine import Engine, game_beside
        from sci0.formats.game import Game

        scene.stat()  # a slip in its name comes before anything that is wrong with the game
        opened = Game(game) if game else game_beside(scene)
        self.output.protect([scene, *opened.files])
        labels: set[str] = set()
        return Engine.from_file(
            scene,
            opened,
            rules=self.rules,
            seed=self.seed,
            attended=not self.headless,
            limited=not self.no_limit,
            on_log=lambda values: click.echo(printable(" ".join(map(str, values)))),
            on_snapshot=lambda snapshot: self._save(snapshot, labels),
        )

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
        from sci0.host.player import Player
        from sci0.host.window import WindowOptions, run

        run(Player(name, playback, restart, changed, linger), WindowOptions(self.scale, self.aspect, self.fullscreen))
