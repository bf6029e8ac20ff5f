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
from tests.host.windows import unseen
from tests.support import ROOT, play

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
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


def test_everything_is_documented():
    library = MANUAL["scene-library"] + MANUAL["lighting"]
    wanted = [f"({call.name}" for call in LIBRARY.values()] + [f"#{name}" for name in OPTIONS] + [*CLASSES, *GLOBALS]
    assert [name for name in wanted if name not in library] == []
    assert [name for name in RULES if f"`{name}`" not in MANUAL["checks"] + MANUAL["explore"]] == []
    assert [name for name in group.commands if f"| `{name} " not in MANUAL["commands"]] == []
    assert [name for name in NAMES.values() if f"`{name}`" not in MANUAL["formats"]] == []
