"""Running the script rules. A fault in code that play never comes to is only a note."""

from collections.abc import Callable, Iterator
from itertools import chain

from sci0.analysis.effects import Site
from sci0.analysis.survey import Survey
from sci0.arrays import Pixels
from sci0.authoring.checks.findings import SEVERITIES, Finding
from sci0.authoring.checks.scripts.controls import absent_controls
from sci0.authoring.checks.scripts.flaws import Flaw
from sci0.authoring.checks.scripts.lettering import lettering
from sci0.authoring.checks.scripts.loops import missing_loops
from sci0.authoring.checks.scripts.messages import messages
from sci0.authoring.checks.scripts.missing import missing_resources
from sci0.authoring.checks.scripts.said import bad_said
from sci0.authoring.checks.scripts.tables import stale_scripts, unknown_selectors
from sci0.formats.view import ViewResource


def check_scripts(survey: Survey, control_of: Callable[[int], Pixels], hero: ViewResource) -> list[Finding]:
    """By script. Of findings that say the same of one script, the gravest stands for all."""
    shown, stale = list(messages(survey)), list(stale_scripts(survey))
    flaws = chain(
        stale,
        unknown_selectors(survey, {flaw.site.script for flaw in stale if flaw.rule == "stale-script"}),
        missing_resources(survey, shown),
        missing_loops(survey, shown),
        bad_said(survey),
        absent_controls(survey, control_of, hero),
        lettering(survey, shown),
        _unused_rooms(survey),
    )
    found = [(_finding(survey, flaw), flaw.message) for flaw in flaws]
    found.sort(key=lambda it: (it[0].number, SEVERITIES.index(it[0].severity), it[0].offset or 0))
    distinct: dict[tuple[int, str], Finding] = {}
    for finding, message in found:
        distinct.setdefault((finding.number, message), finding)
    return list(distinct.values())


def _unused_rooms(survey: Survey) -> Iterator[Flaw]:
    for room in survey.rooms:
        if not survey.is_live(Site(room)):
            yield Flaw(Site(room), "unused-room", "note", f"Nothing leads to room {room}, so its faults are notes.")


def _finding(survey: Survey, flaw: Flaw) -> Finding:
    site, rule, severity, message, pixel = flaw
    if severity != "note" and not survey.is_live(site):
        unused = "Nothing uses this" if survey.is_live(Site(site.script)) or site.script not in survey.rooms else ""
        severity, message = "note", f"{message} {unused or 'Nothing leads to this room'}, so no player meets it yet."
    within = str(site.within or "")
    return Finding("script", site.script, rule, severity, message, offset=site.offset, pixel=pixel, within=within)
