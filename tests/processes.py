"""These helpers are for tests that start other processes, or run the `sci0` command as one."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support import NOT_WINDOWS, ROOT

needs_signals = pytest.mark.skipif(os.name != "posix", reason="needs process groups and signals")
needs_windows = pytest.mark.skipif(sys.platform != "win32", reason=NOT_WINDOWS)

# The tests of the real windows start this Python. `.ci/wine` has them start the one for Windows.
WINDOW_PYTHON = [ROOT / ".ci" / "wine", "python"] if os.environ.get("SCI0_TEST_WINE") else [sys.executable]

_GIVE_UP_AFTER = 300  # seconds; only a hung test waits this long


def user_folders_in(folder):
    """This function returns the environment variables that move a process's data and cache into a folder."""
    drive = "" if sys.platform == "win32" else "Z:"  # Wine has Linux's files there.
    return {
        "XDG_DATA_HOME": str(folder / "data"),
        "XDG_CACHE_HOME": str(folder / "cache"),
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": f"{drive}{folder / 'data'}",
    }


def wait_until(condition):
    """This function returns the condition's first true value."""
    deadline = time.monotonic() + _GIVE_UP_AFTER
    while not (value := condition()):
        assert time.monotonic() < deadline, "what the test waited for never happened"
        time.sleep(0.02)
    return value


@contextmanager
def command(*arguments, cwd, prologue=""):
    """This function runs `prologue` and then `sci0`, in a process group that is killed at the end of the block."""
    process = subprocess.Popen(
        [sys.executable, "-c", f"{prologue}\nimport sci0.cli\nsci0.cli.main()", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"XDG_CACHE_HOME": str(Path(cwd, "cache"))},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job would ignore Ctrl-C.
    )
    with process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def output_of(process):
    """This function returns stdout and stderr. Workers inherit both, so it returns only once they have ended too."""
    return process.communicate(timeout=_GIVE_UP_AFTER)
