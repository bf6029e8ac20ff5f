"""Clocks for functions and for whole processes."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np

from sci0.errors import Sci0Error

SCI0 = [sys.executable, "-m", "sci0"]
ROUNDS = 5
_SLOW = 3  # seconds


def cpu_ms(work: Callable[[], object], per: int = 1) -> float:
    """The median of several rounds, after one to warm up."""
    times = []
    for _ in range(ROUNDS + 1):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * median(times[1:]) / per


def resident_megabytes(process: int) -> float:
    """With its children's."""
    with suppress(OSError, IndexError):  # it has ended
        own = int(Path(f"/proc/{process}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024
        lists = Path(f"/proc/{process}/task").glob("*/children")
        return own + sum(resident_megabytes(int(child)) for each in lists for child in each.read_text().split())
    return 0


@dataclass
class Usage:
    seconds: float
    cpu_seconds: float
    resident: list[float]  # megabytes, at even intervals

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {max(self.resident, default=0):.0f} MB"


def run(
    command: Sequence[object],
    environment: Mapping[str, str] | None = None,
    cwd: str | None = None,
    timeout: float = 300,
) -> Usage:
    start = time.perf_counter()
    child = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment, cwd=cwd
    )
    ended, resident = threading.Event(), []

    def watch() -> None:
        while not ended.wait(0.02):
            resident.append(resident_megabytes(child.pid))
            if time.perf_counter() - start > timeout:
                child.kill()

    threading.Thread(target=watch, daemon=True).start()
    _, status, usage = os.wait4(child.pid, 0)
    ended.set()
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):  # 1 is a finding or a difference
        raise Sci0Error(f"{' '.join(map(str, command))} exited with {child.returncode}")
    return Usage(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, resident)


def typical(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Usage:
    """The median run. A slow command runs only once."""
    runs = [run(command, environment)]
    if runs[0].seconds < _SLOW:
        runs += [run(command, environment) for _ in range(ROUNDS - 1)]
    return sorted(runs, key=lambda usage: usage.seconds)[len(runs) // 2]


def spread(milliseconds: Sequence[float]) -> str:
    return f"median {median(milliseconds):.0f} ms, worst of {len(milliseconds)} {max(milliseconds):.0f} ms"


def growth(megabytes: Sequence[float]) -> str:
    """The peak of each quarter of the time."""
    return ", ".join(f"{max(quarter, default=0):.0f}" for quarter in np.array_split(megabytes, 4)) + " MB"


def row(work: str, result: str) -> None:
    print(f"| {work} | {result} |", flush=True)
