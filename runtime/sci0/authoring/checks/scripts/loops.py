"""The rule for loops that a script names and their view lacks."""

from collections.abc import Iterator
from contextlib import suppress

from sci0.analysis.effects import Site
from sci0.analysis.flow import DataFlow
from sci0.analysis.survey import Survey
from sci0.analysis.values import Property, ScriptObject, Send, Value, choices, numbers
from sci0.authoring.checks.scripts.flaws import Flaw
from sci0.authoring.checks.scripts.messages import KEYWORDS, Arguments, Message
from sci0.errors import Sci0Error

CEL_CALLS = ("DrawCel", "CelWide", "CelHigh")  # whose arguments begin with a view and a loop


def missing_loops(survey: Survey, shown: list[Message]) -> Iterator[Flaw]:
    for site, call in survey.calls(*CEL_CALLS):
        yield from (Flaw(site, "missing-resource", "warning", it) for it in _lacking(survey, call.arguments))
    for message in shown:
        problems = _lacking(survey, message.option("icon"), is_icon=True)
        yield from (Flaw(message.site, "missing-resource", "warning", it) for it in problems)
    for site, view, loop in _given_to_objects(survey.flow):
        yield from (Flaw(site, "missing-resource", "warning", it) for it in _lacking(survey, (view, loop)))


def _lacking(survey: Survey, arguments: Arguments, is_icon: bool = False) -> Iterator[str]:
    view, loops, *_ = *arguments, None, None
    if not isinstance(view, int):
        return
    with suppress(Sci0Error):  # a view that is missing or damaged has a finding of its own
        last = len(survey.game.view(view).loops) - 1
        for loop in (loop for loop in numbers(loops) if loop > last):
            if is_icon and (keyword := survey.program.selector(loop)) in KEYWORDS:
                yield (
                    f"#icon {view} is given no loop and cel, so Print takes #{keyword} for the loop, and the dialog "
                    f"goes without its {keyword}. Write #icon {view} 0 0."
                )
            else:
                yield (
                    f"It names loop {loop} of view {view}, whose last is {last}. The interpreter shows that one "
                    "instead. Add the loop, or correct the number."
                )


def _given_to_objects(flow: DataFlow) -> Iterator[tuple[Site, Value, Value]]:
    """The loops whose view is certain: it comes in the same send, or the object never has another."""
    views = {(it.site.script, it.site.offset): it.value for it in flow.assignments_to("view", None) if it.site.step}
    loops = [given for name in ("loop", "setLoop") for given in flow.assignments_to(name, None)]
    changing, turning = _may_change_view(flow), {it.receiver for it in loops if it.site.step}
    for loop, site, receiver in loops:
        if isinstance(site.step, Send) and (site.script, site.offset) in views:
            yield site, views[site.script, site.offset], loop
        elif receiver and not receiver.is_class and changing.isdisjoint(receiver.lineage()):
            is_shown = site.step or receiver not in turning  # a declared loop may be replaced before it is
            yield site, receiver.properties.get("view"), loop if is_shown else None


def _may_change_view(flow: DataFlow) -> set[ScriptObject | None]:
    """Those that are sent one, that go by another name, or whose script has a Script that sets its client's."""
    changes = [given for given in flow.assignments_to("view", None) if given.site.step]
    stored = (choice for each in flow.assignments.values() for given in each for choice in choices(given.value))
    steps = {it.site.step: it.site.script for it in changes}
    scripts = {
        script for step, script in steps.items() if isinstance(step, Send) and step.receiver == Property("client")
    }
    return {
        *(given.receiver for given in changes),
        *(value for value in stored if isinstance(value, ScriptObject) and not value.is_class),
        *(thing for script in scripts for thing in flow.program.objects(script) if not thing.is_class),
    }
