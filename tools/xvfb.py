"""A virtual X screen whose pixels can be read, for the benchmark and the window tests."""

import os
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from sci0.arrays import Pixels

T = TypeVar("T")
WIDTH, HEIGHT = 1600, 900


@dataclass
class Screen:
    environment: dict[str, str]
    pixels: Pixels  # live rows of red, green and blue

    def xdotool(self, *arguments: object) -> str:
        done = subprocess.run(["xdotool", *map(str, arguments)], env=self.environment, capture_output=True, text=True)
        return done.stdout.strip()


@contextmanager
def virtual_screen() -> Iterator[Screen]:
    with tempfile.TemporaryDirectory() as folder:
        command = [
            "Xvfb",
            "-displayfd",
            "1",
            "-noreset",
            "-nocursor",
            "-screen",
            "0",
            f"{WIDTH}x{HEIGHT}x24",
            "-fbdir",
            folder,
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                assert server.stdout
                display = f":{server.stdout.readline().strip()}"
                memory = np.memmap(Path(folder, "Xvfb_screen0"), np.uint8, "r")  # an XWD file
                header, colours = struct.unpack_from(">I72xI", memory[:80].tobytes())
                pixels = memory[header + 12 * colours :][: WIDTH * HEIGHT * 4].reshape(HEIGHT, WIDTH, 4)[..., 2::-1]
                environment = {
                    name: value for name, value in os.environ.items() if not name.startswith(("SDL_", "WAYLAND"))
                }
                yield Screen(
                    environment | {"DISPLAY": display, "XDG_RUNTIME_DIR": folder, "SDL_AUDIODRIVER": "dummy"}, pixels
                )
            finally:
                server.terminate()


def until(condition: Callable[[], T], timeout: float = 60, pause: float = 0.01) -> T:
    """Poll until the condition gives something true."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(pause)
    return result
