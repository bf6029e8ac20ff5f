"""One self-contained page: what to mend first, the rooms, and the notes folded away."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from sci0.analysis.effects import Site
from sci0.analysis.survey import Survey
from sci0.authoring.checks.findings import SEVERITIES, Finding, gravest_first
from sci0.authoring.checks.report_images import Images, data_url, room_map
from sci0.authoring.checks.room_map import COLUMNS, lay_out
from sci0.formats.container import Key
from sci0.formats.game import ASSETS
from sci0.formats.output import Output
from sci0.graphics.planes import PLANE_NAMES
from sci0.phrasing import counted
from sci0.pmachine.usage import LITTLE_FREE

PAGE = "index.html"
_OPEN_CARDS = 10
_NO_NAME = re.compile(r"((n|rm)[0-9]+)?", re.IGNORECASE)  # as editors make them up
_ON_THE_CONTROL_PLANE = ("wall-gap", "absent-control", "in-a-wall")


class Share(NamedTuple):
    reached: int
    total: int

    @property
    def percent(self) -> str:
        return f"{100 * self.reached // self.total}%" if self.total else "-"


class RoomFigures(NamedTuple):
    """What playing a room showed."""

    lowest_heap: int | None  # bytes free
    code: Share  # instructions
    specs: Share


def summary(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(counted(counts[severity], severity) for severity in SEVERITIES)


class Report:
    """Findings of one severity stay in the order given. `pictures` are shown even if they have none."""

    def __init__(
        self,
        command: str,
        survey: Survey,
        findings: Iterable[Finding],
        pictures: Sequence[int] = (),
        figures: Mapping[int, RoomFigures] | None = None,
    ) -> None:
        self.command, self.survey, self.game, self.figures = command, survey, survey.game, figures or {}
        self.findings = gravest_first(findings)
        self.notes: dict[Key, list[Finding]] = {Key("pic", number): [] for number in pictures}
        cards: dict[object, list[Finding]] = {}  # a resource's findings share one, unless they have their own frames
        for index, finding in enumerate(self.findings):
            key = Key(finding.kind, finding.number)
            if finding.severity == "note":
                self.notes.setdefault(key, []).append(finding)
            else:
                cards.setdefault(index if finding.frame else (key, finding.severity), []).append(finding)
        self.cards = dict(enumerate(cards.values(), 1))
        self.images = Images(self.game)

    def write(self, output: Output, folder: Path) -> Path:
        with output.open(folder / PAGE) as file:
            file.writelines(piece.encode(errors="replace") for piece in self._page())
        return folder / PAGE

    def _page(self) -> Iterator[str]:
        name, style = escape(self.game.path.resolve().name), (ASSETS / "report.css").read_text("utf-8")
        yield f'<!doctype html><html lang="en"><meta charset="utf-8"><title>sci0 {self.command}: {name}</title>'
        yield f'<meta name="viewport" content="width=device-width"><style>{style}</style>'
        yield f"<header><h1>{name} <small>sci0 {self.command}</small></h1><nav>"
        counts = Counter(finding.severity for finding in self.findings)
        for severity in SEVERITIES:
            link, tint = "notes" if severity == "note" else "mend", severity if counts[severity] else "clean"
            yield f'<a class="{tint}" href="#{link}">{counted(counts[severity], severity)}</a>'
        if self.survey.rooms:
            yield f'<a class="clean" href="#rooms">{counted(len(self.survey.rooms), "room")}</a>'
        yield '</nav></header><h2 id="mend">Mend first</h2>'
        yield from self._cards()
        if self.survey.rooms:
            yield from self._map()
        if self.figures:
            yield from self._table()
        if self.notes:
            yield from self._notes()
        yield from self.images.definitions()

    def _picture(self, kind: str, number: int) -> int | None:
        if kind == "script" and number in self.survey.rooms:
            return next(iter(self.survey.pictures(number)), None)
        return number if kind == "pic" else None

    def _title(self, kind: str, number: int) -> str:
        is_room = kind == "script" and number in self.survey.rooms
        name = self.game.name("pic", self._picture(kind, number) or 0) if is_room else ""
        name = next((it for it in (name, self.game.name(kind, number)) if not _NO_NAME.fullmatch(it)), "")
        what = f"{'Room' if is_room else 'Picture' if kind == 'pic' else kind.title()} {number}"
        return f"{what}, {name}" if name else what

    def _cards(self) -> Iterator[str]:
        """After the first few, warnings are folded, so that the map is not far down."""
        cards = self.cards.items()
        folded = {rank: each for rank, each in cards if rank > _OPEN_CARDS and each[0].severity == "warning"}
        yield from (self._card(rank, each) for rank, each in cards if rank not in folded)
        if folded:
            count = counted(sum(map(len, folded.values())), "more warning")
            yield f'<details class="warning"><summary class="more">{count}</summary>'
            yield from (*map(self._card, folded, folded.values()), "</details>")
        if not cards:
            yield '<p class="good">Nothing to mend: there are no errors or warnings.</p>'

    def _card(self, rank: int, findings: list[Finding]) -> str:
        first = findings[0]
        if first.frame:
            images = _frame(first)
        elif first.kind == "view":
            images = self.images.widest_cel(first.number)
        else:
            planes = dict.fromkeys(["visual", *(name for finding in findings for name in _planes_of(finding))])
            picture = self._picture(first.kind, first.number)
            images = "".join(self.images.plane(picture, plane, findings) for plane in planes)
        title = escape(self._title(first.kind, first.number))
        return (
            f'<article class="card {first.severity}" id="finding{rank}"><div><h3>{rank}. {title}</h3>'
            f"{''.join(map(_statement, findings))}</div><figure>{images}</figure></article>\n"
        )

    def _tile(self, room: int) -> str:
        picture = self._picture("script", room)
        keys = (("script", room), ("pic", picture))
        own = ((rank, it) for rank, [it, *_] in self.cards.items() if (it.kind, it.number) in keys)
        style, link = next(((it.severity, f"finding{rank}") for rank, it in own), ("clean", f"pic{picture}"))
        link = f"room{room}" if style == "clean" and room in self.figures else link
        return self.images.tile(room, picture, self._title("script", room), style, link)

    def _map(self) -> Iterator[str]:
        survey = self.survey
        live = [room for room in survey.rooms if survey.is_live(Site(room))]
        ways: dict[int, dict[int, str]] = {room: {} for room in live}
        for room in live:
            for way in survey.exits(room):
                if way.to in ways and way.to != room:
                    ways[room][way.to] = way.edge or ways[room].get(way.to, "")
        tiles = {room: self._tile(room) for room in survey.rooms}
        yield '<h2 id="rooms">Rooms</h2><p class="hint">Arrows are the exits in a room\'s own script. Point at a room'
        yield " to see where it leads. A coloured frame is something to mend.</p>"
        yield from room_map(lay_out(ways), tiles, ways) if live else ()
        if unused := [room for room in survey.rooms if room not in ways]:
            cells = {room: (index % COLUMNS, index // COLUMNS) for index, room in enumerate(unused)}
            yield f'<div class="unused"><h3>Nothing leads to {counted(len(unused), "room")}</h3>'
            yield from room_map(cells, tiles, {room: {} for room in unused})
            yield "</div>"

    def _table(self) -> Iterator[str]:
        yield '<h2>What was reached</h2><table><tr><th colspan="2">Room<th>Lowest free heap<th>Code<th>Said specs'
        for room, (heap, code, specs) in sorted(self.figures.items()):
            image, title = self.images.plane(self._picture("script", room)), escape(self._title("script", room))
            free = "<td>" if heap is None else f'<td class="{"low" * (heap < LITTLE_FREE)}">{heap:,} bytes'
            yield f'<tr id="room{room}"><td>{image}<td>{title}{free}<td>{_meter(code)}<td>{_meter(specs)}\n'
        yield "</table>"

    def _notes(self) -> Iterator[str]:
        count = sum(map(len, self.notes.values()))
        gallery = ", and the planes of each picture" * any(kind == "pic" for kind, _ in self.notes)
        yield f'<h2 id="notes">Notes</h2><details><summary>{counted(count, "note")}{gallery}</summary>'
        for (kind, number), notes in sorted(self.notes.items(), key=lambda item: (item[0].kind == "pic", item[0])):
            rules = ", ".join(f"{rule} {times}" for rule, times in Counter(note.rule for note in notes).items())
            yield f"<details><summary>{escape(self._title(kind, number))} <small>{escape(rules)}</small></summary>"
            planes = (self.images.plane(number, plane, notes) for plane in PLANE_NAMES if kind == "pic")
            yield f'<figure id="{kind}{number}">{"".join(planes)}</figure>'
            yield from (f'<div class="note">{_statement(note)}{_frame(note)}</div>' for note in notes)
            yield "</details>\n"
        yield "</details>"


def _planes_of(finding: Finding) -> list[str]:
    """Those beside the visual one on which it can be seen."""
    if finding.rule in _ON_THE_CONTROL_PLANE:
        return ["control"]
    return [name for name in PLANE_NAMES[1:] if name in finding.message and finding.pixel]


def _frame(finding: Finding) -> str:
    return f'<img class="plane" alt="The screen then" src="{data_url(finding.frame)}">' if finding.frame else ""


def _statement(finding: Finding) -> str:
    label = f"<b>{finding.severity}: {escape(finding.rule)}</b> <small>{escape(finding.place)}</small>"
    link = f'<a href="./{quote(finding.scene)}">{escape(finding.scene)}</a>'
    replay = f'<p class="hint"><code>sci0 play</code> replays it from {link}.</p>' if finding.scene else ""
    return f'<p class="label">{label}</p><p>{escape(finding.message)}</p>{replay}'


def _meter(share: Share) -> str:
    if not share.total:
        return "<small>none</small>"
    reached, total = share
    return f'<meter value="{reached}" max="{total}"></meter> {share.percent} <small>of {total:,}</small>'
