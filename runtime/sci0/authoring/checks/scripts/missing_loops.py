"""These rules find loops that a script names and their view lacks, and `#icon` options that have no loop at all."""

from collections.abc import Iterator
from contextlib import suppress

from sci0.analysis.conventions import PRINT_KEYWORDS
from sci0.analysis.effects import Site
from sci0.analysis.flow import DataFlow
from sci0.analysis.survey import Survey
from sci0.analysis.values import Property, ScriptObject, Send, Value, numbers
from sci0.authoring.checks.findings import Severity
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.authoring.checks.scripts.shown_text import ShownText, shown_texts
from sci0.errors import Sci0Error
from sci0.formats.view import ViewResource

CEL_CALLS = ("DrawCel", "CelWide", "CelHigh")  # the kernel calls whose arguments begin with a view and a loop
_DIRECTIONS = 4  # The first four loops of an actor's view face right, left, down and up.

_LoopUse = tuple[Site, Value, Value]  # a place where a view and a loop are named, and those two


def missing_loops(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule finds a loop that its view lacks, wherever the view is certain."""
    for site, number, loops in (*_loops_in_calls(survey), *_loops_of_objects(survey.flow)):
        if not isinstance(number, int) or not (view := _view(survey, number)):
            continue
        last = len(view.loops) - 1
        for loop in numbers(loops):
            if loop > last:
                # A view with one loop is meant to look the same in every direction.
                severity: Severity = "note" if last == 0 and loop < _DIRECTIONS else "warning"
                message = (
                    f"The script uses loop {loop} of view {number}, whose last loop is {last}. The interpreter shows "
                    f"loop {last} instead. Add the loop, or correct the number."
                )
                yield ScriptFinding(site, "missing-resource", severity, message)


def bad_icons(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule finds `#icon 5 #title "Key"`, in which Print takes the next option for the loop and the cel."""
    for shown in shown_texts(survey):
        if keyword := _keyword_taken_for_loop(survey, shown):
            [number] = numbers(shown.option("icon")[0])
            message = (
                f"#icon {number} has no loop and cel after it, so Print takes #{keyword} for the loop, and the dialog "
                f"loses that option. Write #icon {number} 0 0 for the view's first cel."
            )
            if (view := _view(survey, number)) and len(view.loops) > 1:
                message += f" The icon that is shown now comes from loop {len(view.loops) - 1}."
            yield ScriptFinding(shown.site, "bad-icon", "warning", message)


def _keyword_taken_for_loop(survey: Survey, shown: ShownText) -> str:
    """This function returns the Print keyword that stands where an `#icon` needs its loop, or else "".

    A keyword is only a number, so one counts as a mistake if the icon's view has no loop of that number.
    """
    match shown.option("icon"):
        case (number, int(loop), *_) if (view := _view(survey, number)) and loop >= len(view.loops):
            keyword = survey.program.selector(loop)
            return keyword if keyword in PRINT_KEYWORDS else ""
    return ""


def _view(survey: Survey, number: Value) -> ViewResource | None:
    if isinstance(number, int):
        with suppress(Sci0Error):  # A view that is missing or damaged has a finding of its own.
            return survey.game.view(number)
    return None


def _loops_in_calls(survey: Survey) -> Iterator[_LoopUse]:
    for site, call in survey.calls(*CEL_CALLS):
        if len(call.arguments) >= 2:
            yield site, call.arguments[0], call.arguments[1]
    for shown in shown_texts(survey):
        icon = shown.option("icon")
        if len(icon) >= 2 and not _keyword_taken_for_loop(survey, shown):
            yield shown.site, icon[0], icon[1]


def _loops_of_objects(flow: DataFlow) -> Iterator[_LoopUse]:
    """This function yields each loop that is given to an object whose view is certain, with the site and the view.

    An object's view is certain if it is set in the same send as the loop, or if the object never has another.
    """
    views_sent = {(site.script, site.offset): view for view, site, _ in flow.assignments_to("view") if site.step}
    loops = [*flow.assignments_to("loop"), *flow.assignments_to("setLoop")]
    change_view = _objects_that_may_change_view(flow)
    change_loop = {receiver for _, site, receiver in loops if site.step}
    for loop, site, receiver in loops:
        if isinstance(site.step, Send) and (site.script, site.offset) in views_sent:
            yield site, views_sent[site.script, site.offset], loop
        elif receiver and not receiver.is_class and change_view.isdisjoint(receiver.lineage()):
            may_be_replaced_first = not site.step and receiver in change_loop
            if not may_be_replaced_first:
                yield site, receiver.properties.get("view"), loop


def _objects_that_may_change_view(flow: DataFlow) -> set[ScriptObject | None]:
    """This function returns the objects that may be given another view while the game runs.

    An object may be sent a view by its own name, through a variable that holds it, or as a Script's `client`.
    """
    objects: set[ScriptObject | None] = set()
    for _, site, receiver in flow.assignments_to("view"):
        if site.step:
            objects.add(receiver)
        if isinstance(site.step, Send) and site.step.receiver == Property("client"):
            objects.update(found for found in flow.program.objects(site.script) if not found.is_class)
    objects.update(value for value, _ in flow.stored(ScriptObject) if not value.is_class)
    return objects
