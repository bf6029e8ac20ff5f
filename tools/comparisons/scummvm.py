"""This tool plays a scene's keys and clicks in ScummVM, and saves its snapshots as PNG files.

ScummVM runs in real time on a virtual screen, so its frames are not the scene's own, and are there to be looked at.
The tool fails if ScummVM stops before the scene's end.
"""

import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from PIL import Image

from sci0.arrays import Pixels
from sci0.files import read_text
from sci0.graphics.planes import HEIGHT, PICTURE_TOP, WIDTH
from sci0.language.reader import Group, Source, read
from sci0.scene.language.declarations import SceneDeclarations
from tools.benchmark.peers import scummvm_command_for_folder
from tools.xvfb import Screen, until, virtual_screen

_SECONDS_A_TICK = 1.5 / 60  # half as long again as a tick, so that a busy computer still ends each walk in time
_SECONDS_TO_START = 2  # from ScummVM's window to the game's first cycle
_X_KEY_NAMES = {"Enter": "Return", "Space": "space"}  # The other keys have the same names in scenes and in X.
_FAILURE = re.compile(r"ERROR:.*?(?=Debugger started)|[^\n]*failed to instantiate[^\n]*", re.DOTALL)  # in its output


class ScummVM:
    """This class drives a running ScummVM, and keeps the frames that a scene asks for."""

    def __init__(self, process: "subprocess.Popen[bytes]", screen: Screen, log: Path) -> None:
        self._process = process
        self._screen = screen
        self._log = log
        self.frames: dict[str, Pixels] = {}

    @property
    def failure(self) -> str:
        """This is why ScummVM has stopped playing the game, in its own words. It is empty while all is well."""
        if self._process.poll() == -signal.SIGSEGV:
            return "Segmentation fault"
        found = _FAILURE.search(self._log.read_text(errors="replace"))
        return " ".join(found[0].split()) if found else ""

    def play(self, scene: Source) -> None:
        """This method follows a scene's Wait, Press, Type, Click and Snapshot, and passes over its other calls."""
        forms = read(scene)
        names = SceneDeclarations(scene, forms)
        for form in forms:
            if isinstance(form, Group) and not self.failure:
                self._call(form.head, [names.constant(item) for item in form.items[1:]])

    def _call(self, name: str, arguments: list[int | str | None]) -> None:
        match name, arguments:
            case "startgame", []:
                until(lambda: self.failure or self._screen.pixels.any(), pause=0.2)
                self._wait(_SECONDS_TO_START)
                self._screen.xdotool("search", "--class", "scummvm", "windowmove", 0, 0, "windowfocus")
            case "wait", [int(ticks)]:
                self._wait(ticks * _SECONDS_A_TICK)
            case "press", [str(key)]:
                self._screen.xdotool("key", _X_KEY_NAMES.get(key, key))
            case "type", [str(text)]:
                self._screen.xdotool("type", "--delay", 40, text)
            case "click", [int(x), int(y)]:
                self._screen.xdotool("mousemove", x, y + PICTURE_TOP, "click", 1)
            case "snapshot", [str(label)]:
                self.frames[label] = self._screen.pixels[:HEIGHT, :WIDTH].copy()

    def _wait(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        until(lambda: self.failure or time.monotonic() > end, timeout=seconds + 1, pause=0.05)


@contextmanager
def running_scummvm(game: Path) -> Iterator[ScummVM]:
    """This context manager starts ScummVM on a game's folder as it is, and stops it at the end."""
    with tempfile.TemporaryDirectory() as folder, virtual_screen() as screen:
        log = Path(folder, "output.txt")
        command = ["stdbuf", "-oL", *map(str, scummvm_command_for_folder(game, Path(folder), scale=1))]
        with log.open("wb") as output:
            process = subprocess.Popen(command, env=screen.environment, stdout=output, stderr=subprocess.STDOUT)
        try:
            yield ScummVM(process, screen, log)
        finally:
            process.kill()  # While it shows an error, ScummVM takes no notice of a gentler signal.
            process.wait()


@click.command(help=__doc__)
@click.argument("game", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("scene", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def main(game: Path, scene: Path, out: Path) -> None:
    with running_scummvm(game) as scummvm:
        scummvm.play(Source(str(scene), read_text(scene)))
        failure = scummvm.failure
    out.mkdir(parents=True, exist_ok=True)
    for number, (label, frame) in enumerate(scummvm.frames.items(), 1):
        Image.fromarray(frame).save(out / f"{number:02} {label}.png")
    if failure:
        raise click.ClickException(f"ScummVM stopped: {failure}")


if __name__ == "__main__":
    main()
