"""The compiled loops run, and are never stale, whatever state their cache is in."""

import errno
import importlib.util
import os
import sys
from pathlib import Path

import numpy as np
import pytest

SOURCE = """
from sci0.jit import Loop, helper

@helper
def scaled(value):
    return value * FACTOR

@Loop
def pick(values, at):
    return scaled(values[at])
"""
VALUES = np.arange(5)


@pytest.fixture
def start(tmp_path, monkeypatch):
    """This fixture loads the same file afresh, as a new run would, with a constant that comes from elsewhere."""
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "loops.py").write_text(SOURCE)

    def load(factor=2):
        spec = importlib.util.spec_from_file_location("loops", tmp_path / "loops.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "loops", module)
        module.FACTOR = factor
        spec.loader.exec_module(module)
        return module.pick

    return load


def test_an_edited_constant_is_compiled_in_and_an_unchanged_one_is_cached(start, tmp_path):
    assert [start(factor)(VALUES, 3) for factor in (2, 5, 2)] == [6, 15, 6]
    assert len(list(tmp_path.rglob("*.nbc"))) == 2


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("length", [0, 60])
def test_a_cut_cache_file_is_rebuilt(start, tmp_path, pattern, length):
    start()(VALUES, 0)
    [file] = tmp_path.rglob(pattern)
    os.truncate(file, length)
    assert (start()(VALUES, 3), file.stat().st_size > length) == (6, True)


@pytest.mark.parametrize("damaged", [False, True])
def test_a_cache_that_cannot_be_written_costs_only_time(start, tmp_path, monkeypatch, damaged):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    if damaged:
        start()(VALUES, 0)
        os.truncate(next(tmp_path.rglob("*.nbi")), 0)
    monkeypatch.setattr(os, "replace", refuse)
    monkeypatch.setattr(Path, "unlink", refuse)
    assert start()(VALUES, 3) == 6


def test_a_loops_own_error_is_raised(start):
    with pytest.raises(IndexError):
        start()(VALUES, 5)
