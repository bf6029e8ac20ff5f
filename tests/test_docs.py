"""The manual's examples run, its links lead somewhere, and it names everything that users can call."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from sci0.authoring.checks.findings import RULES
from sci0.cli import sci0 as group
from sci0.formats.pic_source import NAMES
from sci0.host import window
from sci0.scene.calls import LIBRARY
from sci0.scene.classes import CLASSES, GLOBALS
from sci0.scene.classes.dialog import OPTIONS
from sci0.scene.game_api import GameApi
from tests.host.windows import unseen
from tests.support import ROOT, play

IN_CODE = r"`\(?{}"  # the name begins a span of code
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = {page.stem: page.read_text("utf-8") for page in PAGES}


@pytest.mark.parametrize("page", [name for name, text in MANUAL.items() if "```" in text])
def test_examples(page, sci0, game, monkeypatch):
    def glance(app):
        with unseen(app, monkeypatch) as advance:
            advance(60)

    monkeypatch.setattr(window, "run", glance)
    shutil.copytree(game, "assets/game")  # as in a clone
    for language, file, body in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", MANUAL[page], re.MULTILINE | re.DOTALL):
        if file:
            Path(file).parent.mkdir(exist_ok=True)
            Path(file).write_text(body)
        if language == "lisp":
            assert play(body, game).finished
        elif language == "python":
            exec(body, {})
        for line in re.findall(r"^(?:\$ (?:uv run )?| +- run: )sci0 (.*)", body, re.MULTILINE):
            outcome = sci0(*shlex.split(line, comments=True))
            assert outcome.code == 0, (line, outcome)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", MANUAL[page.stem]):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def undocumented(names, text, pattern):
    """This returns the names for which the text has no match. A longer name, such as WalkTo for Walk, is no match."""
    return [name for name in names if not re.search(pattern.format(rf"(?<!\w){re.escape(name)}(?![\w-])"), text)]


def test_a_longer_name_or_plain_prose_documents_nothing():
    assert undocumented(["Walk", "WalkTo", "To"], "Walk with `(WalkTo x y)`.", IN_CODE) == ["Walk", "To"]


def test_everything_is_documented():
    library = MANUAL["scene-library"] + MANUAL["lighting"]
    assert undocumented([call.name for call in LIBRARY.values()], library, r"\({}") == []
    assert undocumented(OPTIONS, library, "#{}") == []
    assert undocumented([*CLASSES, *GLOBALS], library, IN_CODE) == []
    assert undocumented(RULES, MANUAL["checks"] + MANUAL["explore"], "`{}`") == []
    assert undocumented(group.commands, MANUAL["commands"], r"\| `{} ") == []
    assert undocumented(NAMES.values(), MANUAL["formats"], "`{}`") == []
    assert undocumented([name for name in vars(GameApi) if name[0] != "_"], MANUAL["python"], IN_CODE) == []
