"""A section of the report is made in a file of its own, from the parts that all sections share."""

import re
from collections.abc import Callable, Iterable, Mapping
from html import escape
from pathlib import Path
from typing import NamedTuple

from sci0.analysis.sources import sources_of
from sci0.analysis.survey import Survey
from sci0.authoring.checks.report_images import ReportImages
from sci0.formats.container import Key
from sci0.formats.game import ASSETS
from sci0.formats.output import Output

PAGE = "index.html"
_DEFAULT_NAME = re.compile(r"((n|rm)[0-9]+)?", re.IGNORECASE)  # what an editor calls a resource that nobody has named


class ReportParts:
    """This class has the names, images and sources of one page of the report."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.game = survey.game
        self.sources = sources_of(self.game)
        self.images = ReportImages(self.game)

    def _is_room(self, key: Key) -> bool:
        return key.kind == "script" and key.number in self.survey.rooms

    def picture_of(self, key: Key) -> int | None:
        """This method returns the picture that stands for a resource: a picture itself, or a room's first."""
        if self._is_room(key):
            return next(iter(self.survey.pictures(key.number)), None)
        return key.number if key.kind == "pic" else None

    def title(self, key: Key) -> str:
        """This method names a resource, such as "Room 12, Harbour". A room takes its picture's name if that has one."""
        names = [self.game.name(key.kind, key.number)]
        if self._is_room(key):
            noun = "Room"
            names.insert(0, self.game.name("pic", self.picture_of(key) or 0))
        else:
            noun = "Picture" if key.kind == "pic" else key.kind.title()
        name = next((name for name in names if not _DEFAULT_NAME.fullmatch(name)), "")
        return f"{noun} {key.number}, {name}" if name else f"{noun} {key.number}"


class ReportSection(NamedTuple):
    """A section is a part of the report that one command adds, after the errors and warnings."""

    anchor: str
    title: str
    link_text: str  # for the link at the top of the page, such as "42 of 50 points", or "" for no link
    html: Callable[[ReportParts], Iterable[str]]  # It yields all that goes under the title.
    pages: Mapping[str, Callable[[ReportParts], Iterable[str]]] = {}  # those that it links to, by their paths


def page_head(title: str) -> str:
    """This function returns the start of a page, by which `Output` also knows the file for a report."""
    style = (ASSETS / "report.css").read_text("utf-8")
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>sci0 {escape(title)}</title>'
        f'<meta name="viewport" content="width=device-width"><style>{style}</style>'
    )


def write_page(output: Output, path: Path, html: Iterable[str]) -> None:
    with output.open(path) as file:
        file.writelines(piece.encode(errors="replace") for piece in html)


def captioned(image: str, caption: str) -> str:
    return f"<figure>{image}<figcaption>{escape(caption)}</figcaption></figure>" if image else ""
