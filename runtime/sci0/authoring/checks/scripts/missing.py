"""The rule for resources that a script names and the game lacks."""

from collections.abc import Iterator
from contextlib import suppress

from sci0.analysis.conventions import DRAWS_PICTURE as DRAWS
from sci0.analysis.effects import Site
from sci0.analysis.flow import Assignment, Certainty, Constant
from sci0.analysis.survey import Survey
from sci0.analysis.values import Condition, Operation, ProcedureCall, Property, Send, Value, numbers
from sci0.authoring.checks.findings import Severity
from sci0.authoring.checks.scripts.flaws import Flaw
from sci0.authoring.checks.scripts.loops import CEL_CALLS
from sci0.authoring.checks.scripts.messages import Message, far_texts
from sci0.authoring.checks.scripts.tables import classes_used
from sci0.errors import Sci0Error
from sci0.formats.container import KINDS, Key

_RULE = "missing-resource"
# The kind of resource that a call's first argument names.
_FIRST_ARGUMENTS = (
    dict.fromkeys(DRAWS, "pic") | dict.fromkeys(CEL_CALLS, "view") | {"setCursor": "cursor", "SetCursor": "cursor"}
)
# The kind that a property names, a selector that only objects with such a property know, and those that load it.
_PROPERTIES = {
    "picture": ("pic", "horizon", ()),
    "font": ("font", "font", ()),
    "view": ("view", "cel", ("init", "addToPic")),
    "number": ("sound", "handle", ("init", "play")),
}


def missing_resources(survey: Survey, shown: list[Message]) -> Iterator[Flaw]:
    for kind, (number, site, trust, _) in _named(survey, shown):
        means_none = number < 0 or (number == 0 and trust is Certainty.POSSIBLE)
        if trust > Certainty.GUESSED and not means_none and not survey.game.has(kind, number):
            severity: Severity = "error" if trust is Certainty.CERTAIN else "warning"
            if unset := _fallback_for(survey, site):
                yield Flaw(site, _RULE, "note", f"{_lacks(kind, number, trust)} That is only while {unset} is 0.")
            else:
                yield Flaw(site, _RULE, severity, _lacks(kind, number, trust))
    for site, (resource, line) in far_texts(survey, shown):
        yield from _missing_line(survey, site, resource, line)


def _lacks(kind: str, number: int, trust: Certainty) -> str:
    what = f"{'picture' if kind == 'pic' else kind} {number}"
    when = "there" if trust is Certainty.CERTAIN else "if it comes to load it"
    return (
        f'It names {what}, which the game lacks. The interpreter ends {when} with "{Key(kind, number)} not found". '
        f"Add {what}, or correct the number."
    )


def _fallback_for(survey: Survey, site: Site) -> str:
    """The property that must be unset for this step to be taken, if another script sets it. The templates' scene of
    death falls back so on a view that they do not have.
    """
    for step in site.history():
        match step:
            case Condition(Property(name), False) | Condition(
                Operation("ne?", Property(name), 0) | Operation("ne?", 0, Property(name)), False
            ) if any(given.site.script != site.script for given in survey.flow.assignments_to(name, None)):
                return name
    return ""


def _named(survey: Survey, shown: list[Message]) -> Iterator[tuple[str, Constant]]:
    named: list[tuple[str, Site, Value]] = []
    for site, call in survey.calls(*_FIRST_ARGUMENTS):
        named += [(_FIRST_ARGUMENTS[call.name], site, first) for first in call.arguments[:1]]
    for site, call in survey.calls("Load"):
        match call.arguments:
            case int(code), number if code & 0x7F in KINDS:
                named.append((KINDS[code & 0x7F], site, number))
    for message in shown:
        named += [("font", message.site, font) for font in message.option("font")]
        named += [("view", message.site, view) for view in message.option("icon")[:1]]
    named += [("text", site, resource) for site, (resource, _) in far_texts(survey, shown) if isinstance(resource, int)]
    named += [("script", site, it.script) for site, it in survey.calls("") if isinstance(it, ProcedureCall)]
    seen: dict[str, set[object]] = {kind: {*_PROPERTIES} for kind in KINDS.values()}
    for kind, site, value in named:
        yield from ((kind, source) for source in survey.flow.constants(value, site, seen[kind]))
    yield from _in_properties(survey, seen)
    yield from (("script", source) for source, _ in survey.script_requests)
    homes = survey.program.class_table
    for script in survey.program.scripts:
        for site, species in classes_used(survey.program, script):
            yield from (("script", Constant(home, site, Certainty.CERTAIN)) for home in homes[species : species + 1])
        yield from (("script", Constant(way.to, way.site, way.certainty)) for way in survey.exits(script))


def _in_properties(survey: Survey, seen: dict[str, set[object]]) -> Iterator[tuple[str, Constant]]:
    for name, (kind, mark, loaders) in _PROPERTIES.items():
        for given in survey.flow.assignments_to(name, None):
            receiver, step = given.receiver, given.site.step
            if isinstance(step, Send) and not receiver:
                receiver = survey.flow.object_of(step.receiver, given.site.script)
            if receiver.responds_to(mark) if receiver else name != "number":
                for source in survey.flow.constants(given.value, given.site, seen[kind]):
                    # Picture 0 is a room without one.
                    if not survey.game.has(kind, source.number) and (source.number or name != "picture"):
                        yield (
                            kind,
                            source._replace(certainty=min(_trust(survey, given, name, loaders), source.certainty)),
                        )


def _trust(survey: Survey, given: Assignment, name: str, loaders: tuple[str, ...]) -> Certainty:
    """A value that an object is declared with may be replaced before use, and a sound may never be played."""
    site, step = given.site, given.site.step
    receiver = step.receiver if isinstance(step, Send) else given.receiver
    sends = ((where, it) for where, it in survey.calls(*loaders) if isinstance(it, Send) and it.receiver == receiver)
    if step:
        played = any(where.within is site.within and it.at >= step.at for where, it in sends)
        return Certainty.CERTAIN if played or name != "number" else Certainty.POSSIBLE
    changers = {
        it.site.within for it in survey.flow.assignments_to(name, given.receiver) if it.receiver and it.site.step
    }
    if any(where.within not in changers for where, _ in sends):
        return Certainty.POSSIBLE if changers and name == "number" else Certainty.CERTAIN
    return Certainty.GUESSED if changers else Certainty.POSSIBLE if loaders else Certainty.CERTAIN


def _missing_line(survey: Survey, site: Site, resource: Value, line: Value) -> Iterator[Flaw]:
    with suppress(Sci0Error):
        if isinstance(resource, int):
            count = len(survey.game.text(resource))
            for number in (number for number in numbers(line) if not 0 <= number < count):
                yield Flaw(
                    site, _RULE, "error",
                    f"It asks for line {number} of text {resource}, whose last is {count - 1}. The interpreter shows "
                    "whatever follows in memory. Add the line, or correct the number.",
                )  # fmt: skip
