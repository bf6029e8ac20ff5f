"""Building a game round a scene, running it under DOSBox, and decoding what our video driver wrote."""

import os
import shutil
import struct
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.formats.container import Key, build_volume
from sci0.formats.expected import IMAGES, Expected, digest
from sci0.formats.game import Game
from sci0.graphics.planes import HEIGHT, WIDTH
from sci0.scene.reader import Source
from tools.recorder.base import PROGRAM_FILES, Base
from tools.recorder.compiler import FRAME, LOG, Compiler

HEADLESS = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
_CONFIGURATION = """[dosbox]
machine=vgaonly
[cpu]
core=normal
cycles=max
[mixer]
nosound=true
[autoexec]
mount c .
c:
sciv.exe
exit
"""
_AREA = WIDTH * HEIGHT
_NOTE = struct.Struct("<5h")  # a kind, then a rectangle or a request


class InterpreterStopped(Sci0Error):
    """It died, or waited on a dialog: a modal Print, a missing resource, or "Out of heap space"."""


@dataclass
class Recording:
    frames: dict[str, Pixels] = field(default_factory=dict)  # the four images, by label
    log: list[list[int | str]] = field(default_factory=list)
    shown: dict[str, list[list[int]]] = field(default_factory=dict)  # the rectangles since the label before

    @property
    def expected(self) -> Expected:
        digests = {label: dict(zip(IMAGES, map(digest, frame), strict=True)) for label, frame in self.frames.items()}
        return Expected(digests, self.log)


def write_game(folder: Path, source: Source, game: Game, base: Base) -> Compiler:
    """Lay out an SCI0 game that plays the scene."""
    compiler = Compiler(base, source)
    art = {key: each.read() for key, each in game.resources.items() if key.kind in ("view", "pic", "text", "font")}
    table, volume = build_volume(base.resources | art | {Key("script", 0): compiler.compile()})
    (folder / "resource.map").write_bytes(table)
    (folder / "resource.001").write_bytes(volume)
    return compiler


def record(source: Source, game: Game, base: Base, timeout: float = 120) -> Recording:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compiler = write_game(folder, source, game, base)
        for file in PROGRAM_FILES:
            shutil.copy(Game(base.path).file_path(file), folder / file)
        subprocess.run(["nasm", "-o", folder / "REC.DRV", Path(__file__).with_name("driver.asm")], check=True)
        (folder / "RESOURCE.CFG").write_bytes(b"videoDrv=REC.DRV\r\nsoundDrv=STD.DRV\r\nkbdDrv=IBMKBD.DRV\r\n")
        (folder / "dosbox.conf").write_text(_CONFIGURATION)
        try:
            subprocess.run(
                ["dosbox", "-conf", "dosbox.conf"], cwd=folder, env=HEADLESS, timeout=timeout, capture_output=True
            )
        except subprocess.TimeoutExpired:
            raise InterpreterStopped(f"{source.name}: the interpreter did not end within {timeout} seconds") from None
        return _decode((folder / "REC.BIN").read_bytes(), compiler, source.name)


def _decode(data: bytes, compiler: Compiler, name: str) -> Recording:
    frames: list[Pixels] = []
    values: list[int] = []
    shown: list[list[list[int]]] = [[]]
    at = 0
    while at + _NOTE.size <= len(data):
        kind, *rect = _NOTE.unpack_from(data, at)
        at += _NOTE.size
        if kind != ord("C"):
            shown[-1].append(rect)
        elif rect[3] == LOG:
            values.append(rect[2])
        elif rect[3] == FRAME:  # the screen at a byte a pixel, then the planes at two pixels a byte
            raw = np.frombuffer(data, np.uint8, _AREA * 5 // 2, at)
            planes = np.stack([raw[_AREA:] >> 4, raw[_AREA:] & 15], axis=1).ravel()
            frames.append(np.concatenate([raw[:_AREA], planes]).reshape(4, HEIGHT, WIDTH))
            shown.append([])
            at += len(raw)
    if len(frames) != len(compiler.labels) or len(values) != sum(compiler.log_lengths):
        raise InterpreterStopped(f"{name}: the interpreter stopped after {len(frames)} snapshots")
    remaining = iter(values)
    log: list[list[int | str]] = [[next(remaining) for _ in range(count)] for count in compiler.log_lengths]
    return Recording(
        dict(zip(compiler.labels, frames, strict=True)), log, dict(zip(compiler.labels, shown, strict=False))
    )
