"""This part of the benchmark listens to the real window, through SDL's disk driver.

That driver writes each block of samples to a file in place of a sound card. Here the file is a pipe, and we note when
each piece of it arrives. The driver keeps time by sleeping, so like a real device it is a little off its nominal rate.
The C library holds two blocks back, 41 ms, which stands in for the buffers of a real device. Run this part on an idle
computer: when the system keeps the window or this listener waiting for a core, that counts as an underrun too.
"""

import os
import subprocess
import threading
import time
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from sci0.errors import Sci0Error
from sci0.files import write_bytes
from sci0.formats.audio_files import YM3812_SAMPLE_RATE
from sci0.formats.container import build_patch
from sci0.formats.game import ASSETS
from sci0.host.audio_device import BLOCK_SECONDS
from sci0.kernel.clock import TICKS_A_SECOND
from tools.benchmark.bench import Bench
from tools.benchmark.measure import SCI0, row, spread
from tools.xvfb import until, virtual_screen

_CHIME = 3  # This sound of Gull Point's starts at once, and soon dies away.
_TICKS_BETWEEN_CHIMES = 241  # This is a prime, so that the chimes fall on every tick of a doze in turn.
_SECONDS_BETWEEN_LOADS = 5  # The window starts to doze in between.
_LARGEST_READ = 1 << 16


class AudioArrival(NamedTuple):
    """An arrival is one piece of the device's output."""

    time: float
    first_sound: int | None  # This is the index of its first sample that is not zero.


def sound(bench: Bench) -> None:
    """This part times a sound from its start to the speaker, and counts underruns while the game keeps Python busy."""
    seconds = 60 * bench.minutes
    _measure_latency(bench, seconds)
    _measure_room_loads(bench, seconds)
    _measure_running_ahead(bench, seconds)
    _measure_reloads(bench, seconds / 5)


def _measure_latency(bench: Bench, seconds: float) -> None:
    """A scene logs a line just before each chime. If the two clocks drifted, the latency would grow or shrink."""
    chimes = max(round(seconds * TICKS_A_SECOND / _TICKS_BETWEEN_CHIMES), 4)
    wait = f"(Wait {_TICKS_BETWEEN_CHIMES})"
    scene = bench.scratch / "chimes.scene"
    scene.write_text(f"(DrawPic 1 100) (Animate) (repeat {wait} (Log 1) (PlaySound {_CHIME}))")
    with _listening(bench, ["play", scene, "--game", ASSETS / "game"]) as (child, arrivals):
        assert child.stdout
        starts = [time.monotonic() for _ in range(chimes) if child.stdout.readline()]
        time.sleep(1)
    latencies = [1000 * (_next_onset(arrivals, start) - start) for start in starts]
    quarter = len(latencies) // 4
    drift = f"{median(latencies[:quarter]):.0f} ms in the first quarter, {median(latencies[-quarter:]):.0f} in the last"
    row("From the start of a sound to the speaker, in a dozing window", f"{spread(latencies)}; {drift}")
    row("Underruns meanwhile", _underruns(arrivals))


def _measure_room_loads(bench: Bench, seconds: float) -> None:
    scene = bench.scratch / "rooms.scene"
    wait = f"(Wait {_SECONDS_BETWEEN_LOADS * TICKS_A_SECOND})"
    scene.write_text(f"(StartGame) (repeat (EnterRoom {bench.room}) (Log 1) {wait})")
    command = ["play", scene, "--game", bench.game.path, "--saves", bench.scratch / "saves"]
    with _listening(bench, command) as (_, arrivals):
        time.sleep(seconds)
    row(f"Underruns in `play`, which loads a room every {_SECONDS_BETWEEN_LOADS} s", _underruns(arrivals))


def _measure_running_ahead(bench: Bench, seconds: float) -> None:
    with _listening(bench, ["run", bench.game.path, "--saves", bench.scratch / "saves"]) as (_, arrivals):
        time.sleep(seconds)
    row("Underruns in an untouched `run`, whose game runs ahead", _underruns(arrivals))


def _measure_reloads(bench: Bench, seconds: float) -> None:
    script = bench.copy_of_game("reloads") / f"script.{bench.room:03}"
    patch = build_patch(bench.game.read("script", bench.room), "script")
    with _listening(bench, ["room", script.parent, bench.room]) as (_, arrivals):
        for save in range(max(round(seconds / _SECONDS_BETWEEN_LOADS), 1)):
            write_bytes(script, patch + bytes(2 * (save % 2)))  # The tester ignores a save that changes nothing.
            time.sleep(_SECONDS_BETWEEN_LOADS)
    row(f"Underruns in `room`, whose script is saved every {_SECONDS_BETWEEN_LOADS} s", _underruns(arrivals))


@contextmanager
def _listening(
    bench: Bench, arguments: Sequence[object]
) -> Iterator[tuple[subprocess.Popen[bytes], list[AudioArrival]]]:
    """This context runs a command in a window. It gives the process, and a list that grows as its sound arrives."""
    pipe = bench.scratch / "speaker"
    pipe.unlink(missing_ok=True)
    os.mkfifo(pipe)
    arrivals: list[AudioArrival] = []
    threading.Thread(target=_listen, args=(pipe, arrivals), daemon=True).start()
    command = list(map(str, [*SCI0, *arguments]))
    with virtual_screen() as screen:
        environment = screen.environment | {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(pipe)}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            try:
                until(lambda: arrivals or child.poll() is not None)
                yield child, arrivals
                if child.poll() is not None:
                    raise Sci0Error(f"{' '.join(command)} exited with {child.returncode}")
            finally:
                child.kill()


def _listen(pipe: Path, arrivals: list[AudioArrival]) -> None:
    with pipe.open("rb", buffering=0) as file:
        while data := file.read(_LARGEST_READ):
            now = time.monotonic()
            sounding = np.flatnonzero(np.frombuffer(data, np.int16))
            arrivals.append(AudioArrival(now, int(sounding[0]) if len(sounding) else None))


def _next_onset(arrivals: list[AudioArrival], start: float) -> float:
    """This function returns when the first sample after a time is heard, if each piece is played as it arrives."""
    for arrival in arrivals[bisect(arrivals, start, key=lambda arrival: arrival.time) :]:
        if arrival.first_sound is not None:
            return arrival.time + arrival.first_sound / YM3812_SAMPLE_RATE
    raise Sci0Error("a sound was never heard")


def _underruns(arrivals: list[AudioArrival]) -> str:
    """A device plays one block while it waits for the next. So it runs dry if a block is a whole block late.

    That cannot be heard in silence, so only the pieces that have sound are counted.
    """
    gaps = np.diff([arrival.time for arrival in arrivals])
    sounding = np.array([arrival.first_sound is not None for arrival in arrivals[1:]])
    lateness = (gaps - np.median(gaps))[sounding]
    count = f"{(lateness > BLOCK_SECONDS).sum()} in {gaps.sum() / 60:.1f} minutes, {sounding.mean():.0%} with sound"
    worst = f"{1000 * lateness.max(initial=0):.0f} ms"
    return f"{count}; the latest block was {worst} late, and {1000 * BLOCK_SECONDS:.0f} would be an underrun"
