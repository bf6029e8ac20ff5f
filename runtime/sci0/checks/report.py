"""The findings as one self-contained HTML page."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from html import escape

from sci0.checks.findings import SEVERITIES, Finding, counted
from sci0.errors import Sci0Error
from sci0.formats.game import ASSETS, Game
from sci0.formats.images import Frame, png
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import SierraRules
from sci0.graphics.planes import EGA, PICTURE_HEIGHT, PLANE_NAMES, WIDTH


def summary(findings: list[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(counted(counts[severity], severity) for severity in SEVERITIES)


def report_html(game: Game, pictures: list[int], findings: list[Finding]) -> Iterator[str]:
    """The page, a piece at a time."""
    groups: dict[tuple[str, int], list[Finding]] = {("pic", number): [] for number in pictures}
    for finding in findings:
        groups.setdefault((finding.kind, finding.number), []).append(finding)
    style = (ASSETS / "report.css").read_text("utf-8")
    title = escape(f"sci0 check: {game.path.resolve().name}")
    yield f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><style>{style}</style>'
    yield f"<h1>{title}</h1><p>{counted(len(pictures), 'picture')}: {summary(findings)}.</p><nav>"
    for (kind, number), group in groups.items():
        worst = next((finding.severity for finding in group if finding.severity != "note"), "clean")
        yield f'<a class="{worst}" href="#{kind}{number}">{"" if kind == "pic" else f"{kind} "}{number}</a>'
    yield "</nav>"
    for (kind, number), group in groups.items():
        serious = [finding for finding in group if finding.severity != "note"]
        notes = [finding for finding in group if finding.severity == "note"]
        name = escape(game.name(kind, number))
        yield f'<section id="{kind}{number}"><h2>{kind}.{number:03} <small>{name}</small></h2>'
        if kind == "pic":
            yield _figure(game, number, serious, notes)
        yield f'<div class="findings">{_items(serious) if serious else "<p>No errors or warnings.</p>"}'
        if notes:
            yield f"<details><summary>{counted(len(notes), 'note')}</summary>{_items(notes)}</details>"
        yield "</div></section>\n"


def _items(findings: list[Finding]) -> str:
    items = (
        f'<li class="{each.severity}"><b>{each.severity}: {each.rule}</b> <span class="place">{each.place}</span>'
        f"<br>{escape(each.message)}"
        for each in findings
    )
    return f"<ol>{''.join(items)}</ol>"


def _figure(game: Game, number: int, serious: list[Finding], notes: list[Finding]) -> str:
    try:
        planes = Drawing(game.picture(number), SierraRules()).run().planes
    except Sci0Error:
        return ""
    marks = "".join(_mark(finding, f"<b>{index}</b>") for index, finding in enumerate(serious, 1))
    images = []
    for name, plane in zip(PLANE_NAMES, planes, strict=True):
        data = b64encode(png(Frame(plane, EGA))).decode()
        dots = "".join(_mark(finding, "") for finding in notes) if name == "visual" else ""
        image = f'<img alt="{name}" title="{name}" src="data:image/png;base64,{data}">'
        images.append(f'<div class="{name}">{image}{marks}{dots}</div>')
    return f"<figure>{''.join(images)}</figure>"


def _mark(finding: Finding, label: str) -> str:
    if finding.pixel is None:
        return ""
    left, top = (
        min(max(at + 0.5, 0), size) / size for at, size in zip(finding.pixel, (WIDTH, PICTURE_HEIGHT), strict=True)
    )
    place = f"left:{left:.2%};top:{top:.2%}"
    return f'<span class="mark {finding.severity}" style="{place}" title="{finding.rule}">{label}</span>'
