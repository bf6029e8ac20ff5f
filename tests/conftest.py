"""This module has the fixtures and the settings that all tests share."""

import os
import shutil
import sys
from dataclasses import dataclass
from functools import partial
from importlib import import_module

import pytest
from hypothesis import HealthCheck, settings

from sci0 import cache_files
from sci0.cli import run
from sci0.formats import output
from sci0.host import handover
from sci0.jit import compile_imported_loops
from tests.host.windows import launched
from tests.processes import user_folders_in
from tests.support import DEMO, NO_SHARED_FOLDER, NOT_WINDOWS, ROOT, shared
from tools.xvfb import virtual_screen

_LENIENT = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=150, derandomize=True, **_LENIENT)
settings.register_profile("long", max_examples=5000, **_LENIENT)
settings.load_profile(os.environ.get("SCI0_FUZZ", "quick"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has all that the tests need, but Windows and perhaps ../shared. Any other skip would hide a test, so fails."""
    report = yield
    if report.skipped and os.environ.get("CI") and sys.platform == "linux":
        reason = report.longrepr[-1]
        allowed = (NOT_WINDOWS,) if (ROOT.parent / "shared").exists() else (NOT_WINDOWS, NO_SHARED_FOLDER)
        if not reason.endswith(allowed):
            report.outcome = "failed"
            report.longrepr = f"CI does not allow this skip. {reason}"
    return report


def pytest_itemcollected(item):
    if "screen" in item.fixturenames:
        item.add_marker(pytest.mark.real_window)


@pytest.fixture(autouse=True)
def data_folder(monkeypatch, tmp_path_factory):
    """This fixture keeps saved games, and what other processes cache, out of the user's own folders."""
    for name, value in user_folders_in(tmp_path_factory.getbasetemp()).items():
        monkeypatch.setenv(name, value)


@pytest.fixture(autouse=True)
def receipts(monkeypatch, tmp_path_factory):
    """This fixture keeps the records of written files and open testers out of the user's own cache folder."""
    folder = tmp_path_factory.getbasetemp() / "receipts"
    monkeypatch.setattr(output, "_receipts", lambda: folder)
    monkeypatch.setattr(cache_files, "_folder", lambda: folder)
    monkeypatch.setattr(handover, "_meeting_folder", lambda: folder / "testers")


@dataclass
class Outcome:
    """An Outcome is a command's exit code, and what it printed."""

    code: int
    out: str
    err: str

    def refuses(self, *words):
        """This method says whether the command exited with 2, and printed one line that has all these words."""
        return self.code == 2 and len(self.err.splitlines()) == 1 and all(word in self.err for word in words)


@pytest.fixture
def sci0(capsys, tmp_path, monkeypatch):
    """This fixture runs the command line, in an empty folder and without a display."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return invoke


@pytest.fixture
def game(tmp_path):
    """This fixture gives a copy of Gull Point that the test may change."""
    return shutil.copytree(DEMO, tmp_path / "mygame")


@pytest.fixture(scope="session")
def screen():
    """This fixture gives a virtual X screen, which all window tests share."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    import_module("sci0.authoring.tester.state")
    import_module("sci0.host.repaint")
    compile_imported_loops()  # or else the first window would be the one with the progress bar
    with virtual_screen() as made:
        yield made


@pytest.fixture
def launch(screen, tmp_path):
    """This fixture runs a command in a real window, and in the end quits it."""
    return partial(launched, screen, tmp_path)


@pytest.fixture(scope="session")
def betrayed_alliance():
    """This fixture gives Betrayed Alliance's art alone."""
    return shared("sierra", "betrayed-alliance", "game")


@pytest.fixture(scope="session")
def whole_game():
    """This fixture gives Betrayed Alliance with its scripts."""
    return shared("original", "betrayed-alliance", "game")
