"""The real window under Xvfb, timed by watching the screen's pixels."""

import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np

from sci0.files import write_bytes
from sci0.formats.container import build_patch
from sci0.formats.game import Game
from tools.benchmark.measure import ROUNDS, SCI0
from tools.xvfb import Screen, until

_POLL = 0.002


def _sample(screen: Screen) -> bytes:
    return screen.pixels[250:550:8, 500:1000:8].tobytes()


def _shows_picture(screen: Screen) -> bool:
    """Whether the middle of the screen has saturated colours, as a blank window has not."""
    sample = np.frombuffer(_sample(screen), np.uint8).reshape(-1, 3)
    return bool((np.ptp(sample, axis=1) > 150).mean() > 0.05)


@contextmanager
def _running(screen: Screen, command: Sequence[object]) -> Iterator[tuple[int, float]]:
    """The process's id, and the seconds to its first picture."""
    until(lambda: not _shows_picture(screen))
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), env=screen.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as child:
        try:
            until(lambda: _shows_picture(screen), pause=_POLL)
            yield child.pid, time.perf_counter() - start
        finally:
            child.kill()


def first_picture_seconds(screen: Screen, command: Sequence[object]) -> float:
    times = []
    for _ in range(ROUNDS):
        with _running(screen, command) as (_, seconds):
            times.append(seconds)
    return median(times)


def idle_percent(screen: Screen, command: Sequence[object]) -> float:
    def cpu_seconds(process: int) -> float:
        return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{process}/task").glob("*/schedstat")) / 1e9

    with _running(screen, command) as (process, _):
        time.sleep(1)
        before = cpu_seconds(process)
        time.sleep(3)
        return (cpu_seconds(process) - before) / 3 * 100


def reload_ms(screen: Screen, game: Path, number: int) -> list[float]:
    """From the write of a patch file to the change on the screen, for twenty saves. `game` must be a scratch copy."""
    original, times = Game(game).read("pic", number), []
    others = [Game(game).read("pic", other) for other in Game(game).numbers("pic") if other != number]
    with _running(screen, [*SCI0, "room", game, number]):
        for turn in range(20):
            time.sleep(0.3)
            before = _sample(screen)
            write_bytes(
                game / f"pic.{number:03}", build_patch(original if turn % 2 else others[turn % len(others)], "pic")
            )
            start = time.perf_counter()
            until(lambda before=before: _sample(screen) != before, pause=_POLL)  # type: ignore[misc]
            times.append(1000 * (time.perf_counter() - start))
    return times
