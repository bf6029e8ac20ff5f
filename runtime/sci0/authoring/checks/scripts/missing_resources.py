"""These rules find resources, exports and lines of text that a script names and the game lacks."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sci0.analysis.conventions import DRAWS_PICTURE
from sci0.analysis.effects import Site
from sci0.analysis.flow import Assignment, Certainty, Constant
from sci0.analysis.survey import Survey
from sci0.analysis.values import Condition, Operation, Property, Send, Value, numbers
from sci0.authoring.checks.findings import Severity
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.authoring.checks.scripts.missing_loops import CEL_CALLS
from sci0.authoring.checks.scripts.shown_text import shown_texts, text_lines
from sci0.authoring.checks.scripts.stale_scripts import classes_used
from sci0.errors import Sci0Error
from sci0.formats.container import KINDS, Key

_RULE = "missing-resource"
_KIND_BITS = 0x7F  # of Load's first argument. Constants such as rsVIEW also have the top bit set.
# This maps a call's name to the kind of resource that its first argument names.
_FIRST_ARGUMENTS = {
    **dict.fromkeys(DRAWS_PICTURE, "pic"),
    **dict.fromkeys(CEL_CALLS, "view"),
    **dict.fromkeys(("setCursor", "SetCursor"), "cursor"),
}


class _ResourceProperty(NamedTuple):
    """A resource property holds the number of a resource."""

    name: str
    kind: str
    companion: str  # a selector by which we tell the objects that use the property so from others that have one
    loaded_by: tuple[str, ...] = ()  # the messages that load the resource, unless it is always loaded


_PICTURE = _ResourceProperty("picture", "pic", "horizon")
_FONT = _ResourceProperty("font", "font", "font")
_VIEW = _ResourceProperty("view", "view", "cel", ("init", "addToPic"))
_SOUND = _ResourceProperty("number", "sound", "handle", ("init", "play"))
_RESOURCE_PROPERTIES = (_PICTURE, _FONT, _VIEW, _SOUND)

_Named = tuple[str, Constant]  # a kind of resource, and a number that a script gives for one
_Skipped = dict[str, set[object]]  # for each kind, the variables and properties that have been traced already


def missing_resources(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule finds resources that a script names and the game lacks.

    It gives an error if the number is written where it is used, and a warning if it comes from a variable.
    """
    skipped: _Skipped = defaultdict(lambda: {holder.name for holder in _RESOURCE_PROPERTIES})
    named = [*_named_in_calls(survey, skipped), *_named_in_properties(survey, skipped), *_named_scripts(survey)]
    for kind, (number, site, certainty, _) in named:
        means_none = number < 0 or (number == 0 and certainty is Certainty.POSSIBLE)
        if certainty is Certainty.GUESSED or means_none or survey.game.has(kind, number):
            continue
        key = Key(kind, number)
        severity: Severity = "error" if certainty is Certainty.CERTAIN else "warning"
        message = _message(key, certainty)
        if unset := _property_that_must_be_unset(survey, site):
            severity = "note"
            message += f" This happens only while the property {unset} is 0."
        yield ScriptFinding(site, _RULE, severity, message, missing=key)


def _message(key: Key, certainty: Certainty) -> str:
    resource = f"{'picture' if key.kind == 'pic' else key.kind} {key.number}"
    when = "here" if certainty is Certainty.CERTAIN else "if it ever loads it"
    return (
        f'The script uses {resource}, which the game lacks. The interpreter crashes {when}, with "{key} not found". '
        f"Add {resource}, or correct the number."
    )


def _property_that_must_be_unset(survey: Survey, site: Site) -> str:
    """This function returns a property that must be 0 for a site to run, and that another script sets; or else "".

    Such a site is a fallback. The templates' death scene has one, which uses a view that they do not include.
    """
    for step in site.history():
        match step:
            case Condition(
                Property(name) | Operation("ne?", Property(name), 0) | Operation("ne?", 0, Property(name)), False
            ):
                if any(assignment.site.script != site.script for assignment in survey.flow.assignments_to(name)):
                    return name
    return ""


def _named_in_calls(survey: Survey, skipped: _Skipped) -> Iterator[_Named]:
    arguments: list[tuple[str, Site, Value]] = []
    for site, call in survey.calls(*_FIRST_ARGUMENTS):
        arguments += [(_FIRST_ARGUMENTS[call.name], site, first) for first in call.arguments[:1]]
    for site, call in survey.calls("Load"):
        match call.arguments:
            case int(code), number if code & _KIND_BITS in KINDS:
                arguments.append((KINDS[code & _KIND_BITS], site, number))
    for shown in shown_texts(survey):
        arguments += [("font", shown.site, font) for font in shown.option("font")]
        arguments += [("view", shown.site, view) for view in shown.option("icon")[:1]]
    arguments += [("text", site, resource) for site, resource, _ in text_lines(survey) if isinstance(resource, int)]
    arguments += [("script", site, call.script) for site, call in survey.procedure_calls()]
    for kind, site, value in arguments:
        yield from ((kind, constant) for constant in survey.flow.constants(value, site, skipped[kind]))


def _named_scripts(survey: Survey) -> Iterator[_Named]:
    """This function yields each script that the game's code names.

    A script is named by a request for it, by an exit, and by any use of a class that it holds.
    """
    yield from (("script", request.script) for request in survey.script_requests)
    yield from (("script", Constant(way.to, way.site, way.certainty)) for way in survey.all_exits())
    class_table = survey.program.class_table
    for script in survey.program.scripts:
        for site, species in classes_used(survey.program, script):
            if species < len(class_table):
                yield "script", Constant(class_table[species], site, Certainty.CERTAIN)


def _named_in_properties(survey: Survey, skipped: _Skipped) -> Iterator[_Named]:
    """This function yields the missing resources whose numbers are assigned to properties, such as `view`.

    Resources that exist are left out, because judging how certain it is that one is loaded is slow.
    """
    for holder in _RESOURCE_PROPERTIES:
        for assignment in survey.flow.assignments_to(holder.name):
            if not _names_a_resource(survey, holder, assignment):
                continue
            for constant in survey.flow.constants(assignment.value, assignment.site, skipped[holder.kind]):
                means_no_picture = holder is _PICTURE and constant.number == 0
                if not means_no_picture and not survey.game.has(holder.kind, constant.number):
                    certainty = min(constant.certainty, _certainty_of_loading(survey, holder, assignment))
                    yield holder.kind, constant._replace(certainty=certainty)


def _names_a_resource(survey: Survey, holder: _ResourceProperty, assignment: Assignment) -> bool:
    """This function says whether the value that is assigned to a property is the number of a resource.

    Many classes have a property called `number`, so that one counts only if the object is known to be a sound.
    """
    receiver = assignment.receiver
    if not receiver and isinstance(assignment.site.step, Send):
        receiver = survey.flow.object_of(assignment.site.step.receiver, assignment.site.script)
    return receiver.responds_to(holder.companion) if receiver else holder is not _SOUND


def _certainty_of_loading(survey: Survey, holder: _ResourceProperty, assignment: Assignment) -> Certainty:
    """This function says how sure it is that the game loads the resource whose number is assigned to a property.

    An object's initial value may be replaced before it is used, and a sound may never be played.
    """
    site = assignment.site
    receiver = site.step.receiver if isinstance(site.step, Send) else assignment.receiver
    loads = [
        (load_site.within, call.at)
        for load_site, call in survey.calls(*holder.loaded_by)
        if isinstance(call, Send) and call.receiver == receiver
    ]
    if site.step:
        is_played = any(routine is site.within and at >= site.step.at for routine, at in loads)
        return Certainty.CERTAIN if is_played or holder is not _SOUND else Certainty.POSSIBLE
    # This is an initial value. A routine that both replaces it and loads the resource does not use it.
    others = survey.flow.assignments_to(holder.name, assignment.receiver)
    replacers = {other.site.within for other in others if other.receiver and other.site.step}
    if any(routine not in replacers for routine, _ in loads):
        return Certainty.POSSIBLE if replacers and holder is _SOUND else Certainty.CERTAIN
    if replacers:
        return Certainty.GUESSED
    return Certainty.POSSIBLE if holder.loaded_by else Certainty.CERTAIN


def missing_lines(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule finds lines that lie past the end of their text resource."""
    for site, resource, line in text_lines(survey):
        if not isinstance(resource, int):
            continue
        try:
            count = len(survey.game.text(resource))
        except Sci0Error:
            continue  # A text that is missing or damaged has a finding of its own.
        for number in numbers(line):
            if not 0 <= number < count:
                message = (
                    f"The script asks for line {number} of text {resource}, whose last line is {count - 1}. The "
                    "interpreter shows whatever follows in memory. Add the line, or correct the number."
                )
                yield ScriptFinding(site, _RULE, "error", message)


def missing_exports(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule finds a `ScriptID` or an exit that asks a script for an object which it does not make public."""
    program = survey.program
    for constant, export in survey.script_requests:
        for index in numbers(export):
            if constant.number in program.scripts and program.export_offset(constant.number, index) is None:
                yield _no_such_export(constant.site, constant.number, index)
    for way in survey.all_exits():
        if way.to in program.scripts and not program.exported(way.to):
            yield _no_such_export(way.site, way.to, 0)


def _no_such_export(site: Site, script: int, index: int) -> ScriptFinding:
    message = f"Script {script} is asked for export {index}, which it lacks. Add the object to its public block."
    return ScriptFinding(site, _RULE, "error", message)
