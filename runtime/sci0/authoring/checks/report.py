"""The report is one HTML page that needs no other file, though a section may link to pages of its own.

It shows, from the top: a card for each resource's errors or warnings, the sections that a command adds, a map of the
rooms, a table of what playing reached if anything was played, the sources with the lines that never ran, and the notes.
The last two are folded away. Its style is in assets/report.css.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from sci0.analysis.effects import Site
from sci0.analysis.survey import Survey
from sci0.authoring.checks.figures import RoomFigures, Share
from sci0.authoring.checks.findings import SEVERITIES, Finding, gravest_first
from sci0.authoring.checks.line_coverage import LCOV_FILE, FileCoverage, lcov
from sci0.authoring.checks.report_images import preview_image, screen_image, side_by_side
from sci0.authoring.checks.report_parts import PAGE, ReportParts, ReportSection, captioned, page_head, write_page
from sci0.authoring.checks.report_sources import covered_source, excerpt
from sci0.authoring.checks.room_map import in_rows, lay_out, map_svg, tile_svg
from sci0.formats.container import Key
from sci0.formats.output import Output
from sci0.graphics.planes import CONTROL, PLANE_NAMES, PRIORITY, VISUAL
from sci0.phrasing import counted
from sci0.pmachine.usage import LITTLE_FREE

_OPEN_CARDS = 10  # Warnings after this many cards are folded, so that the map is not far down.
_RULES_ABOUT_CONTROL = ("absent-control", "in-a-wall")  # Their findings are in scripts, but show on the control plane.


class Report:
    """A report shows findings, and keeps those of one severity in the order given.

    `command` is the sci0 command that made them. The planes of `pictures` are shown even if they have no findings.
    """

    def __init__(
        self,
        command: str,
        survey: Survey,
        findings: Iterable[Finding],
        pictures: Sequence[int] = (),
        figures: Mapping[int, RoomFigures] | None = None,
        covered: Sequence[FileCoverage] = (),
        sections: Sequence[ReportSection] = (),
    ) -> None:
        self.command = command
        self.survey = survey
        self.game = survey.game
        self.figures = figures or {}
        self.covered = covered
        self.sections = sections
        self.parts = ReportParts(survey)
        self.findings = gravest_first(findings)
        self.notes: dict[Key, list[Finding]] = {Key("pic", number): [] for number in pictures}
        # A resource's findings of one severity share a card, except those that bring a screen of their own.
        cards: dict[object, list[Finding]] = {}
        for index, finding in enumerate(self.findings):
            if finding.severity == "note":
                self.notes.setdefault(finding.resource, []).append(finding)
            else:
                cards.setdefault(index if finding.frame else (finding.resource, finding.severity), []).append(finding)
        self.cards = dict(enumerate(cards.values(), 1))

    def write(self, output: Output, folder: Path) -> Path:
        """This method writes the page into a folder, with any line coverage as LCOV, and returns the page's path."""
        write_page(output, folder / PAGE, self._page())
        for section in self.sections:
            for name, html in section.pages.items():
                write_page(output, folder / name, html(ReportParts(self.survey)))
        if self.covered:
            output.write(folder / LCOV_FILE, lcov(self.covered, self.game.path))
        return folder / PAGE

    def _page(self) -> Iterator[str]:
        name = escape(self.game.path.resolve().name)
        yield page_head(f"{self.command}: {self.game.path.resolve().name}")
        yield f"<header><h1>{name} <small>sci0 {self.command}</small></h1><nav>"
        counts = Counter(finding.severity for finding in self.findings)
        for severity in SEVERITIES:
            anchor = "notes" if severity == "note" else "findings"
            tint = severity if counts[severity] else "clean"
            yield f'<a class="{tint}" href="#{anchor}">{counted(counts[severity], severity)}</a>'
        for section in self.sections:
            if section.link_text:
                yield f'<a class="clean" href="#{section.anchor}">{escape(section.link_text)}</a>'
        if self.survey.rooms:
            yield f'<a class="clean" href="#rooms">{counted(len(self.survey.rooms), "room")}</a>'
        if self.covered:
            shares = [covered.share for covered in self.covered]
            lines = Share(sum(share.reached for share in shares), sum(share.total for share in shares))
            yield f'<a class="clean" href="#lines">{lines.percent} of {counted(lines.total, "line")} ran</a>'
        yield '</nav></header><h2 id="findings">Errors and warnings</h2>'
        yield from self._cards()
        for section in self.sections:
            yield f'<h2 id="{section.anchor}">{escape(section.title)}</h2>'
            yield from section.html(self.parts)
        if self.survey.rooms:
            yield from self._map()
        if self.figures:
            yield from self._table()
        if self.covered:
            yield from self._line_coverage()
        if self.notes:
            yield from self._notes()
        yield from self.parts.images.definitions()

    # Errors and warnings

    def _cards(self) -> Iterator[str]:
        if not self.cards:
            yield '<p class="good">There are no errors or warnings.</p>'
        folded = [rank for rank, card in self.cards.items() if rank > _OPEN_CARDS and card[0].severity == "warning"]
        yield from (self._card(rank) for rank in self.cards if rank not in folded)
        if folded:
            count = counted(sum(len(self.cards[rank]) for rank in folded), "more warning")
            yield f'<details class="warning"><summary class="more">{count}</summary>'
            yield from map(self._card, folded)
            yield "</details>"

    def _card(self, rank: int) -> str:
        findings = self.cards[rank]
        first = findings[0]
        statements = "".join(map(self._statement, findings))
        images = (
            side_by_side(first.sides)
            if first.sides
            else f'<div class="images">{"".join(self._card_images(findings))}</div>'
        )
        return (
            f'<article class="card {first.severity}" id="finding{rank}">'
            f"<div><h3>{rank}. {escape(self.parts.title(first.resource))}</h3>{statements}</div>"
            f"{images}</article>\n"
        )

    def _statement(self, finding: Finding) -> str:
        location = finding.location
        place = ", ".join(filter(None, (location.with_caveat if location else "", finding.place)))
        label = f"<b>{finding.severity}: {escape(finding.rule)}</b> <small>{escape(place)}</small>"
        statement = f'<p class="label">{label}</p><p>{escape(finding.message)}</p>'
        if location:
            statement += excerpt(self.parts.sources, location)
        if finding.scene:
            link = f'<a href="./{quote(finding.scene)}">{escape(finding.scene)}</a>'
            statement += f'<p class="hint"><code>sci0 play</code> replays it from {link}.</p>'
        return statement

    def _card_images(self, findings: list[Finding]) -> Iterator[str]:
        first = findings[0]
        if first.frame:
            yield screen_image(first)
        elif first.kind == "view":
            yield self.parts.images.widest_cel(first.number)
        else:
            picture = self.parts.picture_of(first.resource)
            for plane in sorted({VISUAL, *map(_plane_of, findings)}):
                yield captioned(self.parts.images.plane(picture, plane, findings), PLANE_NAMES[plane].title())
            for finding in findings:
                if finding.preview:
                    yield captioned(preview_image(finding, finding.preview), finding.preview.caption)

    # Rooms

    def _map(self) -> Iterator[str]:
        survey = self.survey
        exits: dict[int, dict[int, str]] = {room: {} for room in survey.rooms if survey.is_live(Site(room))}
        for room, destinations in exits.items():
            for way_out in survey.exits(room):
                if way_out.to in exits and way_out.to != room and survey.is_open(way_out):
                    destinations[way_out.to] = way_out.edge or destinations.get(way_out.to, "")
        tiles = {room: self._tile(room) for room in survey.rooms}
        yield (
            '<h2 id="rooms">Rooms</h2><p class="hint">Arrows are the exits in a room\'s own script. Point at a room '
            "to see where it leads. A room with a coloured frame has an error or a warning.</p>"
        )
        if exits:
            yield from map_svg(lay_out(exits), tiles, exits)
        if unused := [room for room in survey.rooms if room not in exits]:
            yield f'<div class="unused"><h3>Nothing leads to {counted(len(unused), "room")}</h3>'
            yield from map_svg(in_rows(unused), tiles, {})
            yield "</div>"

    def _tile(self, room: int) -> str:
        """This method returns the SVG of a room's tile on the map.

        A room's tile links to its gravest card, or else to its row of the table, or else to its picture's planes.
        """
        key = Key("script", room)
        picture = self.parts.picture_of(key)
        style = "clean"
        link = f"room{room}" if room in self.figures else f"pic{picture}"
        for rank, card in self.cards.items():
            if card[0].resource in (key, ("pic", picture)):
                style = card[0].severity
                link = f"finding{rank}"
                break
        return tile_svg(room, self.parts.images.reference(picture), self.parts.title(key), style, link)

    def _table(self) -> Iterator[str]:
        yield '<h2>What was reached</h2><table><tr><th colspan="2">Room<th>Lowest free heap<th>Code<th>Said specs'
        for room, (lowest_heap, code, specs) in sorted(self.figures.items()):
            key = Key("script", room)
            image = self.parts.images.plane(self.parts.picture_of(key))
            yield f'<tr id="room{room}"><td>{image}<td>{escape(self.parts.title(key))}'
            if lowest_heap is None:
                yield "<td>"
            else:
                yield f'<td class="{"low" if lowest_heap < LITTLE_FREE else ""}">{lowest_heap:,} bytes'
            yield f"<td>{_meter(code)}<td>{_meter(specs)}\n"
        yield "</table>"

    def _line_coverage(self) -> Iterator[str]:
        yield (
            '<h2 id="lines">Lines that ran</h2><p class="hint">Open a file to see it. Red lines never ran. Of a yellow '
            "line only a part ran, such as the test of an <code>if</code>.</p>"
        )
        for covered in self.covered:
            yield f'<details class="file"><summary><b>{escape(covered.file)}</b> {_meter(covered.share)}</summary>'
            yield from covered_source(self.parts.sources, covered)
            yield "</details>\n"

    # Notes

    def _notes(self) -> Iterator[str]:
        heading = counted(sum(map(len, self.notes.values())), "note")
        if any(key.kind == "pic" for key in self.notes):
            heading += ", and the planes of each picture"
        yield f'<h2 id="notes">Notes</h2><details><summary>{heading}</summary>'
        for key in sorted(self.notes, key=lambda key: (key.kind == "pic", key)):
            notes = self.notes[key]
            rules = ", ".join(f"{rule} {times}" for rule, times in Counter(note.rule for note in notes).items())
            yield f"<details><summary>{escape(self.parts.title(key))} <small>{escape(rules)}</small></summary>"
            yield f'<div class="images" id="{key.kind}{key.number}">'
            if key.kind == "pic":
                yield from (self.parts.images.plane(key.number, plane, notes) for plane in (VISUAL, PRIORITY, CONTROL))
            yield "</div>"
            yield from (f'<div class="note">{self._statement(note)}{screen_image(note)}</div>' for note in notes)
            yield "</details>\n"
        yield "</details>"


def _plane_of(finding: Finding) -> int:
    """This function returns the plane on which a finding is best seen."""
    if finding.plane is not None:
        return finding.plane
    return CONTROL if finding.rule in _RULES_ABOUT_CONTROL else VISUAL


def _meter(share: Share) -> str:
    if not share.total:
        return "<small>none</small>"
    meter = f'<meter value="{share.reached}" max="{share.total}"></meter>'
    return f"{meter} {share.percent} <small>of {share.total:,}</small>"
