"""This module runs the script rules. A mistake in code that play never comes to is only a note."""

import json
from collections.abc import Callable, Container, Iterator
from dataclasses import replace

from sci0.analysis.effects import Site
from sci0.analysis.locations import Doubt, Location
from sci0.analysis.program import Routine
from sci0.analysis.sources import Sources
from sci0.analysis.values import Send
from sci0.authoring.checks.findings import SEVERITIES, Finding
from sci0.authoring.checks.scripts.conditions import constant_conditions, unset_flags
from sci0.authoring.checks.scripts.controls import absent_controls
from sci0.authoring.checks.scripts.debug_keys import debug_keys
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.authoring.checks.scripts.floorplan import FloorSurvey
from sci0.authoring.checks.scripts.hands_off import missing_hands_off
from sci0.authoring.checks.scripts.missing_loops import bad_icons, missing_loops
from sci0.authoring.checks.scripts.missing_resources import missing_exports, missing_lines, missing_resources
from sci0.authoring.checks.scripts.missing_tmps import missing_tmps
from sci0.authoring.checks.scripts.repeatable_points import repeatable_points
from sci0.authoring.checks.scripts.said import bad_said
from sci0.authoring.checks.scripts.scummvm import scummvm_failures
from sci0.authoring.checks.scripts.source_cache import SourceCache
from sci0.authoring.checks.scripts.stale_scripts import stale_scripts_and_unknown_selectors
from sci0.authoring.checks.scripts.text_fit import missing_characters, oversized_dialogs
from sci0.authoring.checks.scripts.unset_variables import unset_variables
from sci0.phrasing import listed

# Each finding of these rules needs a fix of its own, even if another in the same script has the same words.
_RULES_FOR_EACH_PLACE = (
    "unset-variable",
    "missing-tmp",
    "constant-condition",
    "repeatable-points",
    "missing-hands-off",
    "scummvm",
)


def unused_rooms(survey: FloorSurvey) -> Iterator[ScriptFinding]:
    """This rule notes each room that the player cannot get to."""
    for room in survey.rooms:
        if survey.is_live(Site(room)):
            continue
        closed = sorted({way.site.script for way in survey.closed_exits if way.to == room and survey.is_live(way.site)})
        reason = f"Nothing leads to room {room}"
        if closed:
            reason = f"The ego cannot get to the exit that leads from {listed('room', closed)} to room {room}"
        yield ScriptFinding(Site(room), "unused-room", "note", f"{reason}, so the findings in it are only notes.")


RULE_FUNCTIONS: tuple[Callable[[FloorSurvey], Iterator[ScriptFinding]], ...] = (
    stale_scripts_and_unknown_selectors,
    missing_exports,
    missing_resources,
    missing_lines,
    missing_loops,
    bad_icons,
    bad_said,
    absent_controls,
    missing_characters,
    oversized_dialogs,
    unset_variables,
    missing_tmps,
    constant_conditions,
    unset_flags,
    missing_hands_off,
    repeatable_points,
    debug_keys,
    scummvm_failures,
    unused_rooms,
)


def check_scripts(
    survey: FloorSurvey, sources: Sources, only: Container[int] | None, locate_notes: bool
) -> list[Finding]:
    """This function returns the findings of the scripts in `only`, or of all, by script.

    Where several say the same of one script, most rules keep only the gravest. Finding a line compiles a source, so a
    note gets its line only with `locate_notes`.
    """
    pairs = [(_with_final_severity(survey, found), found) for rule in RULE_FUNCTIONS for found in rule(survey)]
    pairs.sort(key=lambda pair: _order(pair[0]))
    distinct: dict[object, tuple[Finding, ScriptFinding]] = {}
    for finding, found in pairs:
        if only is None or finding.number in only:
            place = found.site.offset if finding.rule in _RULES_FOR_EACH_PLACE else None
            distinct.setdefault((finding.number, found.message, place), (finding, found))
    wanted = {finding.number for finding, _ in distinct.values() if locate_notes or finding.severity != "note"}
    cache = SourceCache(sources, sorted(wanted))
    findings = [
        _with_source(survey, sources, cache, finding, found) if locate_notes or finding.severity != "note" else finding
        for finding, found in distinct.values()
    ]
    cache.save()
    return findings


def _with_source(
    survey: FloorSurvey, sources: Sources, cache: SourceCache, finding: Finding, found: ScriptFinding
) -> Finding:
    """This function gives a finding its line, and the names that the source has for its procedure and its variable.

    A whole room has the line of its object.
    """
    site = found.site
    if site == Site(site.script):
        site = Site(site.script, survey.rooms.get(site.script))
    selector_at = site.step.selector_at if isinstance(site.step, Send) else None
    numbered = found.variable.numbered_name if found.variable else ""
    question = json.dumps([site.offset, bool(site.step), selector_at, site.property_name, site.variable, numbered])
    location: Location | None
    if answer := cache.get(site.script, question):
        file, line, doubt, within, name = json.loads(answer)
        location = Location(file, line, Doubt[doubt] if doubt else None)
    else:
        within, name = finding.within, numbered
        if isinstance(site.within, Routine):
            if not site.within.owner:
                within = str(sources.routine_at(site.script, site.within.offset) or within)
            if found.variable:
                name = sources.variable_name(site.within, found.variable)
        if location := sources.locate_site(site):
            doubt = location.doubt.name if location.doubt else ""
            cache.put(site.script, question, json.dumps([location.file, location.line, doubt, within, name]))
    return replace(finding, location=location, within=within, message=finding.message.replace(numbered, name))


def _order(finding: Finding) -> tuple[int, int, int]:
    return finding.number, SEVERITIES.index(finding.severity), finding.offset or 0


def _with_final_severity(survey: FloorSurvey, found: ScriptFinding) -> Finding:
    site, rule, severity, message, pixel, missing, _ = found
    if severity != "note" and not survey.is_live(site):
        in_unused_room = site.script in survey.rooms and not survey.is_live(Site(site.script))
        reason = "Nothing leads to this room" if in_unused_room else "Nothing uses this"
        severity = "note"
        message = f"{message} {reason}, so no player meets it yet."
    within = str(site.within or "")
    return Finding(
        "script", site.script, rule, severity, message, offset=site.offset, pixel=pixel, within=within, missing=missing
    )
