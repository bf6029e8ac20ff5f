"""The compiled loops run, and are never stale, whatever state their cache is in."""

import errno
import os
import runpy
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import pytest

from sci0 import jit
from sci0.arrays import Ints, Pixels, TwoD

SOURCE = """
from sci0.arrays import Ints
from sci0.jit import Loop, helper

@helper
def scaled(value):
    return value * FACTOR

@Loop
def pick(values: Ints, at: int) -> int:
    return scaled(values[at])
"""
VALUES = np.arange(5, dtype=np.int32)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """This fixture gives each test an empty cache, and no loops but its own."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(jit, "_loops", [])
    return tmp_path / "cache" / "sci0"


@pytest.fixture
def start(tmp_path, monkeypatch):
    """This fixture loads the same file afresh, as a new run would, with a constant that comes from elsewhere.

    No other process can be started, so each loop is compiled in this one.
    """
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    (tmp_path / "loops.py").write_text(SOURCE)
    return lambda factor=2: runpy.run_path(str(tmp_path / "loops.py"), {"FACTOR": factor})["pick"]


def test_an_edited_constant_is_compiled_in_and_an_unchanged_one_is_cached(start, cache):
    assert [start(factor)(VALUES, 3) for factor in (2, 5, 2)] == [6, 15, 6]
    assert len(list(cache.glob("pick_*"))) == 2


@pytest.mark.parametrize("length", [0, 600])
def test_a_cut_cache_file_is_rebuilt(start, cache, length):
    start()(VALUES, 0)
    [file] = cache.glob("pick_*")
    os.truncate(file, length)
    assert (start()(VALUES, 3), file.stat().st_size > length) == (6, True)


def test_a_cache_that_cannot_be_written_costs_only_time(start, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("pathlib.Path.mkdir", refuse)
    assert start()(VALUES, 3) == 6


def test_a_loop_refuses_what_would_make_it_read_the_wrong_memory(start):
    pick = start()
    for error, arguments in [
        (IndexError, (VALUES, 5)),
        (TypeError, (VALUES,)),
        (TypeError, (VALUES, "1")),
        (TypeError, (None, 1)),
        (TypeError, (VALUES.astype(np.uint8), 1)),
        (TypeError, (VALUES.reshape(1, 5), 0)),
        (ValueError, (VALUES[::2], 1)),
    ]:
        with pytest.raises(error):
            pick(*arguments)


class Pair(NamedTuple):
    grid: TwoD[Pixels]
    row: Ints


def test_a_loop_takes_and_returns_tuples(start):
    def look(pair: Pair, at: tuple[int, int]) -> tuple[int, bool]:
        return pair.grid[at] + pair.row[-1], at[0] == at[1]

    grid = np.arange(6, dtype=np.uint8).reshape(2, 3)
    assert jit.Loop(look)(Pair(grid, VALUES), (1, np.int16(2))) == (9, False)


def test_other_processes_compile_all_imported_loops_while_progress_is_shown(tmp_path, monkeypatch, cache):
    reports = []

    @contextmanager
    def showing_progress():
        yield reports.append

    (tmp_path / "two_loops.py").write_text(f"FACTOR = 2\n{SOURCE}\nsame = Loop(pick.plain)\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(jit, "showing_progress", showing_progress)
    monkeypatch.setattr(jit.Loop, "compile", None)
    assert (__import__("two_loops").pick(VALUES, 4), reports[0]) == (8, 0)


def test_a_cached_loop_runs_without_numba(monkeypatch):
    monkeypatch.undo()
    program = "import sys, sci0; sci0.draw_pic(b'\\xff'); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
