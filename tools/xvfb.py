"""This module runs a virtual X screen whose pixels can be read, for the benchmark and the window tests."""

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
WIDTH = 1600  # pixels
HEIGHT = 900  # pixels

# Xvfb keeps its screen in an XWD file: a header, a table of colours, and then the pixels.
_XWD_SIZES = struct.Struct(">I72xI")  # These fields are the header's length and the number of colours.
_XWD_COLOUR_BYTES = 12
_PIXEL_BYTES = 4  # blue, green, red and one unused


@dataclass
class Screen:
    """A Screen is a running Xvfb. A program that is started with `environment` opens its windows there."""

    environment: dict[str, str]
    pixels: Pixels  # These rows of red, green and blue change as programs draw.

    def xdotool(self, *arguments: object) -> str:
        """This method runs xdotool on the screen, and returns what it prints."""
        done = subprocess.run(["xdotool", *map(str, arguments)], env=self.environment, capture_output=True, text=True)
        return done.stdout.strip()


@contextmanager
def virtual_screen() -> Iterator[Screen]:
    """This context manager starts Xvfb on a free display, and stops it at the end."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["Xvfb", "-displayfd", "1", "-noreset", "-nocursor"]
        command += ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                assert server.stdout
                display = server.stdout.readline().strip()  # Xvfb prints its display's number once it is ready.
                yield Screen(_environment(display, folder), _map_pixels(Path(folder, "Xvfb_screen0")))
            finally:
                server.terminate()


def _environment(display: str, folder: str) -> dict[str, str]:
    """This function returns our environment, changed so that SDL uses the virtual screen and plays no sound."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("SDL_", "WAYLAND"))}
    return inherited | {"DISPLAY": f":{display}", "XDG_RUNTIME_DIR": folder, "SDL_AUDIODRIVER": "dummy"}


def _map_pixels(xwd_file: Path) -> Pixels:
    memory = np.memmap(xwd_file, np.uint8, "r")
    header_bytes, colours = _XWD_SIZES.unpack(memory[: _XWD_SIZES.size].tobytes())
    start = header_bytes + _XWD_COLOUR_BYTES * colours
    rows = memory[start : start + WIDTH * HEIGHT * _PIXEL_BYTES].reshape(HEIGHT, WIDTH, _PIXEL_BYTES)
    return rows[..., 2::-1]


def until(condition: Callable[[], T], timeout: float = 60, pause: float = 0.01) -> T:
    """This function calls `condition` every `pause` seconds until it gives a true value, which it returns."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(pause)
    return result
