"""This module measures the time and memory of functions and of whole processes, and prints the table's rows."""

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
ROUNDS = 5  # A figure is the median of this many runs.
_SLOW_SECONDS = 3  # A command that takes longer is run only once.
_SAMPLE_SECONDS = 0.02  # A process's memory is read this often.
_NORMAL_EXIT_CODES = (0, 1)  # sci0 exits with 1 for a finding or a difference.


def cpu_ms(work: Callable[[], object], per: int = 1) -> float:
    """This function returns the milliseconds of CPU that `work` takes, divided by `per`, after a run to warm up."""
    times = []
    for _ in range(ROUNDS + 1):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * median(times[1:]) / per


def resident_megabytes(process: int) -> float:
    """This function returns the memory of a process and its children, or 0 if the process has ended."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{process}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024
        child_lists = Path(f"/proc/{process}/task").glob("*/children")
        children = [int(child) for path in child_lists for child in path.read_text().split()]
        return own + sum(map(resident_megabytes, children))
    return 0


@dataclass
class Usage:
    """A Usage is the time and the memory that one run of a command took."""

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
    """This function runs a command once and measures it. A command that fails or times out raises Sci0Error."""
    start = time.perf_counter()
    child = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment, cwd=cwd
    )
    ended = threading.Event()
    resident: list[float] = []

    def watch() -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            resident.append(resident_megabytes(child.pid))
            if time.perf_counter() - start > timeout:
                child.kill()

    threading.Thread(target=watch, daemon=True).start()
    _, status, usage = os.wait4(child.pid, 0)
    ended.set()
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in _NORMAL_EXIT_CODES:
        raise Sci0Error(f"{' '.join(map(str, command))} exited with {child.returncode}")
    return Usage(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, resident)


def typical(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Usage:
    """This function runs a command several times, and returns the median run. A slow command runs only once."""
    runs = [run(command, environment)]
    if runs[0].seconds < _SLOW_SECONDS:
        runs += [run(command, environment) for _ in range(ROUNDS - 1)]
    return sorted(runs, key=lambda usage: usage.seconds)[len(runs) // 2]


def spread(milliseconds: Sequence[float]) -> str:
    """This function describes a list of times by its median and its worst."""
    return f"median {median(milliseconds):.0f} ms, worst of {len(milliseconds)} {max(milliseconds):.0f} ms"


def growth(megabytes: Sequence[float]) -> str:
    """This function describes the peak memory in each quarter of a run, so that a leak shows as a rising series."""
    return ", ".join(f"{max(quarter, default=0):.0f}" for quarter in np.array_split(megabytes, 4)) + " MB"


def row(work: str, result: str) -> None:
    """This function prints one row of the benchmark's Markdown table."""
    print(f"| {work} | {result} |", flush=True)
