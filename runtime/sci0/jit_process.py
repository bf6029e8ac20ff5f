"""This module runs the compiler in a process of its own, so that several can work at once and a window stays alive."""

import atexit
import sys
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from threading import Thread

_BRIEF_SECONDS = 0.03  # a progress bar is drawn this often
# numba makes many lasting objects, so searching them for cycles and taking them apart at the end would both be wasted.
_PROGRAM = "import gc, os; gc.disable(); import sci0.jit; sci0.jit.compile_named_loops(); os._exit(0)"


class CompilerProcess:
    """This process puts some loops into the cache, and prints the name of each function that numba has translated.

    It is killed when sci0 ends. If sci0 is itself killed, the process ends as soon as it next prints. Either way the
    cache stays sound, because each of its files is written whole or not at all.
    """

    def __init__(self, loops: list[str]) -> None:
        command = [sys.executable, "-P", "-c", _PROGRAM, *loops]
        self._process = Popen(command, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL, text=True)
        self._translated: set[str] = set()
        Thread(target=self._listen, daemon=True).start()
        atexit.register(self._kill)

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def has_translated(self, function: str) -> bool:
        return function in self._translated

    def wait_briefly(self) -> None:
        with suppress(TimeoutExpired):
            self._process.wait(_BRIEF_SECONDS)

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                self._translated.add(line.strip())

    def _kill(self) -> None:
        self._process.kill()
        self._process.wait()
