"""Games keep pictures and sounds that they no longer use. Some warnings about those are only worth a note.

These are the warnings about what happens when the game draws or plays the resource. A warning about the art itself,
such as a fill that leaks, stays a warning, since it is most useful before any room shows the picture.
"""

from collections.abc import Iterator
from dataclasses import replace

from sci0.analysis.conventions import DRAWS_PICTURE
from sci0.analysis.effects import Site
from sci0.analysis.survey import Survey
from sci0.analysis.values import Value
from sci0.authoring.checks.findings import Finding
from sci0.formats.container import Key

_RULES_ABOUT_USE = ("palette-bleed", "undefined-colour", "silent-sound")
_SOUND_MARK = "handle"  # Of the objects that have a `number`, only sounds have this property too.


def with_unused_as_notes(findings: list[Finding], survey: Survey) -> list[Finding]:
    """This function turns a warning into a note if no script uses its resource, or any of those that it spoils."""
    if not any(map(_depends_on_use, findings)):
        return findings
    used = {
        Key(kind, constant.number)
        for kind, value, site in _resource_numbers(survey)
        for constant in survey.flow.constants(value, site, set())
        if survey.is_live(constant.site)
    }
    return [_as_note_if_unused(finding, used) if _depends_on_use(finding) else finding for finding in findings]


def _depends_on_use(finding: Finding) -> bool:
    return finding.rule in _RULES_ABOUT_USE and finding.severity == "warning"


def _as_note_if_unused(finding: Finding, used: set[Key]) -> Finding:
    if finding.resource not in used:
        unused = "this sound" if finding.kind == "sound" else "this picture"
    elif finding.spoils and used.isdisjoint(finding.spoils):
        unused = "the pictures that would look different"
    else:
        return finding
    return replace(finding, severity="note", message=f"{finding.message} No script seems to use {unused} yet.")


def _resource_numbers(survey: Survey) -> Iterator[tuple[str, Value, Site]]:
    """This function yields each value that a script gives as the number of a picture or of a sound."""
    for site, call in survey.calls(*DRAWS_PICTURE):
        yield from (("pic", first, site) for first in call.arguments[:1])
    for assignment in survey.flow.assignments_to("picture"):
        yield "pic", assignment.value, assignment.site
    for assignment in survey.flow.assignments_to("number"):
        if assignment.receiver is None or assignment.receiver.responds_to(_SOUND_MARK):
            yield "sound", assignment.value, assignment.site
