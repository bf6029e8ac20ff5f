"""Time every command and the Python interface on GAME and on generated inputs. Prints a Markdown table."""

import logging
import os
import shutil
import tempfile
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from statistics import median

import click

import sci0
from sci0.cli import options
from sci0.formats.compression import HUFFMAN, LZW
from sci0.formats.game import ASSETS, Game, bundled_game
from sci0.rooms.history import pixel_history
from tools.benchmark import inputs, peers, tester, window
from tools.benchmark.measure import SCI0, cpu_ms, row, run, typical
from tools.recorder.base import Base
from tools.xvfb import virtual_screen

RECORDINGS = Path(__file__).parents[2] / "tests" / "recordings" / "probe"


def _draw_all(pictures: dict[int, bytes]) -> None:
    for data in pictures.values():
        sci0.draw_pic(data)


@dataclass
class Bench:
    game: Game
    room: int
    base: Base | None
    npm: Path | None
    seed: int
    scratch: Path

    @cached_property
    def pictures(self) -> dict[int, bytes]:
        return {number: self.game.read("pic", number) for number in self.game.numbers("pic")}

    def command(self, work: str, *arguments: object) -> float:
        usage = typical([*SCI0, *arguments])
        row(work, f"{usage.seconds:.2f} s, {usage.megabytes:.0f} MB")
        return usage.seconds

    def scene(self, name: str, text: str) -> list[object]:
        (self.scratch / name).write_text(text)
        return ["play", self.scratch / name, "--game", ASSETS / "game", "--headless"]

    def drawing(self) -> None:
        sets = {
            "the game's pictures": self.pictures,
            "brush-heavy pictures": dict(enumerate(inputs.brush_heavy(self.seed))),
        }
        for index, (name, pictures) in enumerate(sets.items()):
            ours = cpu_ms(partial(_draw_all, pictures), len(pictures))
            loose, results = inputs.write_loose(self.scratch / f"loose{index}", pictures), [f"{ours:.2f} ms"]
            if self.base and peers.SCUMMVM:
                results.append(
                    f"ScummVM {(theirs := peers.scummvm_draw_ms(Game(loose), self.base)):.2f} ms ({theirs / ours:.1f}x)"
                )
            if self.npm:
                results.append(f"npm {(theirs := peers.npm_draw_ms(self.npm, loose)):.2f} ms ({theirs / ours:.1f}x)")
            row(f"`draw_pic`, {name}", "; ".join(results))
        largest = inputs.largest_picture(self.seed)
        row("`draw_pic`, a 64 KB picture", f"{cpu_ms(lambda: sci0.draw_pic(largest)):.2f} ms")

    def python(self) -> None:
        row("`Game()`", f"{cpu_ms(lambda: Game(self.game.path)):.1f} ms")
        row(
            "One cycle, 20 actors under a window",
            f"{cpu_ms(lambda: sci0.Engine(inputs.crowd(500), bundled_game()).run(), 500):.2f} ms",
        )
        picture = self.game.picture(self.room)
        row("Room tester: a pixel's history", f"{cpu_ms(lambda: pixel_history(picture, 160, 95)):.1f} ms")

    def tester(self) -> None:
        if self.game.has("script", self.room):
            tester.rewinds(self.game, self.room, self.seed)
            tester.saves(self.game, self.room, self.scratch)

    def commands(self) -> None:
        game, out = self.game.path, self.scratch / "out"
        self.command("`--help`", "--help")
        self.command("`list`", "list", game)
        self.command("`render`, one picture", "render", game, self.room, "--out", out)
        ours = self.command("`render`", "render", game, "--out", out)
        if self.npm:
            theirs = peers.npm_render_seconds(self.npm, inputs.write_loose(self.scratch / "loose", self.pictures), out)
            row("npm, writing the same PNGs", f"{theirs:.2f} s ({theirs / ours:.1f}x)")
        row("`check` against `render`", f"{self.command('`check`', 'check', game) / ours:.1f} times as long")
        self.command("`check --report`", "check", game, "--report", out)
        self.command("`dump`, one picture", "dump", game, self.room)
        self.command("`dump`", "dump", game, "--out", out / "text", "--force")
        self.command("`build`", "build", out / "text", "--out", out / "built", "--force")
        shifted = inputs.write_loose(
            self.scratch / "shifted", dict(zip(self.pictures, reversed(self.pictures.values()), strict=True))
        )
        self.command("`diff`, one picture wholly changed", "diff", game, shifted, self.room, "--out", out)
        self.command("`palettes --out`", "palettes", game, self.room, "--out", out / "sheet.png")
        self.command("`test`, the probe scenes", "test", RECORDINGS)
        self.command("`demo story --headless --record`", "demo", "story", "--headless", "--record", out / "story.gif")
        cold = run(
            [*SCI0, "demo", "story", "--headless"], os.environ | {"NUMBA_CACHE_DIR": str(self.scratch / "cache")}
        )
        row("`demo story --headless`, first run, which compiles", f"{cold.seconds:.1f} s")

    def scale(self) -> None:
        pictures, out = list(self.pictures.values()), self.scratch / "out"
        for name, method in (("LZW", LZW), ("Huffman", HUFFMAN)):
            self.command(
                f"`render`, {name} volume",
                "render",
                inputs.write_volume(self.scratch / name, pictures, method),
                "--out",
                out,
            )
        for count in (100, 1000):
            game = inputs.write_volume(self.scratch / str(count), (pictures * count)[:count])
            self.command(f"`render`, {count:,} pictures", "render", game, "--out", out)
            self.command(f"`check`, {count:,} pictures", "check", game)
        for count in (10_000, 100_000):
            self.command(f"`play`, {count:,} statements", *self.scene("long.scene", inputs.long_scene(count)))
        for count in (10_000, 100_000):
            self.command(f"`play`, {count:,} cycles of 2 actors", *self.scene("crowd.scene", inputs.crowd(count, 2)))

    def windows(self) -> None:
        scene, game = self.scratch / "room.scene", self.game.path
        scene.write_text(f"(DrawPic {self.room} 100 1 0) (Animate) (Wait 1) (Animate) (Wait 600)")
        with virtual_screen() as screen:
            commands = {"`play`": [*SCI0, "play", scene, "--game", game], "`room`": [*SCI0, "room", game, self.room]}
            for name, command in commands.items():
                row(f"{name}, start to first frame", f"{window.first_picture_seconds(screen, command):.2f} s")
                row(f"{name}, idle", f"{window.idle_percent(screen, command):.1f}% of a core")
            if self.base and peers.SCUMMVM:
                (self.scratch / "scummvm").mkdir()
                theirs = peers.scummvm_command(self.scratch / "scummvm", scene.read_text(), self.game, self.base)
                for name, extra in (("its default renderer", []), ("software rendering", ["--gfx-mode=surface"])):
                    row(
                        f"ScummVM with {name}, start to first picture",
                        f"{window.first_picture_seconds(screen, theirs + extra):.2f} s",
                    )
            copy = shutil.copytree(game, self.scratch / "saved", copy_function=shutil.copyfile)
            copy.chmod(0o755)
            times = window.reload_ms(screen, copy, self.room)
            row(
                "`room`, save to new frame", f"median {median(times):.0f} ms, worst of {len(times)} {max(times):.0f} ms"
            )


PARTS = ("drawing", "python", "commands", "scale", "tester", "windows")


@click.command(help=__doc__)
@click.argument("game", type=options.FOLDER)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--room", default=20, show_default=True, help="A colourful picture of the game.")
@click.option("--base", type=options.FOLDER, help="The recorder's base, without which ScummVM is left out.")
@click.option("--npm", type=options.FOLDER, help="Where @4bitlabs/sci0 and @4bitlabs/sci0-renderer are installed.")
@options.seed
def main(game: Path, parts: tuple[str, ...], room: int, base: Path | None, npm: Path | None, seed: int) -> None:
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Game(game), room, Base(base) if base else None, npm, seed, Path(scratch))
        run([*SCI0, "check", ASSETS / "game"])  # compile, so that no later row does
        print("| Work | Result |\n|---|---|")
        for part in parts or PARTS:
            getattr(bench, part)()


main()
