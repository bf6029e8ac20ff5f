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

SCI0 = [sys.executable, "-m", "sci0"]
ROUNDS = 5


def cpu_ms(work: Callable[[], object], per: int = 1) -> float:
    """The median of several rounds, after one to warm up."""
    times = []
    for _ in range(ROUNDS + 1):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * median(times[1:]) / per


@dataclass
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float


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
    ended, peak = threading.Event(), [0]

    def watch() -> None:
        """The peak that wait4 reports starts from this process's own, so read the child's."""
        while not ended.wait(0.02):
            with suppress(OSError, IndexError):
                peak[0] = int(Path(f"/proc/{child.pid}/status").read_text().split("VmHWM:")[1].split()[0])
            if time.perf_counter() - start > timeout:
                child.kill()

    threading.Thread(target=watch, daemon=True).start()
    _, status, usage = os.wait4(child.pid, 0)
    ended.set()
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):  # 1 is a finding or a difference
        raise RuntimeError(f"{command} exited with {child.returncode}")
    return Usage(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak[0] / 1024)


def typical(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Usage:
    """The median run. A slow command runs only once."""
    runs = [run(command, environment)]
    if runs[0].seconds < 5:
        runs += [run(command, environment) for _ in range(ROUNDS - 1)]
    return sorted(runs, key=lambda usage: usage.seconds)[len(runs) // 2]


def row(work: str, result: str) -> None:
    print(f"| {work} | {result} |", flush=True)
