import os
import shutil
from dataclasses import dataclass
from functools import partial

import pytest
from hypothesis import HealthCheck, settings

from sci0.cli import run
from sci0.formats import output
from tests.host.windows import launched
from tests.support import DEMO, SHARED, require
from tools.xvfb import virtual_screen

_LENIENT = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=150, derandomize=True, **_LENIENT)
settings.register_profile("long", max_examples=5000, **_LENIENT)
settings.load_profile(os.environ.get("SCI0_FUZZ", "quick"))


@pytest.fixture(autouse=True)
def receipts(monkeypatch, tmp_path_factory):
    """Notes of what commands wrote stay out of the user's cache."""
    folder = tmp_path_factory.getbasetemp() / "receipts"
    monkeypatch.setattr(output, "_receipts", lambda: folder)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    def refuses(self, *words):
        """Exit code 2 and one line with all these words."""
        return self.code == 2 and len(self.err.splitlines()) == 1 and all(word in self.err for word in words)


@pytest.fixture
def sci0(capsys, tmp_path, monkeypatch):
    """The command line, in an empty folder and without a display."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return invoke


@pytest.fixture
def game(tmp_path):
    """A copy of the demo game to alter."""
    return shutil.copytree(DEMO, tmp_path / "mygame")


@pytest.fixture(scope="session")
def screen():
    require(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb and xdotool")
    with virtual_screen() as made:
        yield made


@pytest.fixture
def launch(screen, tmp_path):
    """Runs a command in a real window, and in the end quits it."""
    return partial(launched, screen, tmp_path)


@pytest.fixture(scope="session")
def betrayed_alliance():
    require(SHARED.is_dir(), "../shared")
    return SHARED / "betrayed-alliance" / "game"


@pytest.fixture(scope="session")
def whole_game():
    """Betrayed Alliance with its scripts."""
    require(SHARED.is_dir(), "../shared")
    return SHARED.parent / "original" / "betrayed-alliance" / "game"
