"""The texts that scripts show, through `Print` and `Display`, and how they show them."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from sci0.analysis.effects import Site
from sci0.analysis.program import Routine
from sci0.analysis.survey import Survey
from sci0.analysis.values import Condition, KernelCall, Operation, ProcedureCall, ScriptObject, Send, Value, choices
from sci0.kernel.display import Option
from sci0.kernel.strings import FIRST_STRING

# The keywords of Print, and how many values follow each.
KEYWORDS = {"at": 2, "button": 2, "edit": 2, "icon": 3, "dispose": 0, "draw": 0, "first": 0}
KEYWORDS |= dict.fromkeys(("font", "mode", "time", "title", "width", "window"), 1)

Arguments = tuple[Value, ...]


class Message(NamedTuple):
    site: Site
    text: Arguments  # a string, or a text resource and a line
    options: Mapping[str, list[Arguments]]  # by Print's keyword, each time that it is given
    complete: bool  # whether those are all its options
    printer: Routine | None  # None for Display

    def option(self, name: str) -> Arguments:
        return self.options.get(name, [()])[-1]


def messages(survey: Survey) -> Iterator[Message]:
    is_printer = cache(lambda routine: _is_printer(survey, routine))
    for site, call in survey.calls(""):
        routine = survey.effects.callee(call) if isinstance(call, ProcedureCall) else None
        if routine and call.arguments and is_printer(routine):
            text, rest = split_text(call.arguments)
            yield Message(site, text, *_print_options(survey, rest), routine)
    for site, call in survey.calls("Display"):
        text, rest = split_text(call.arguments)
        yield Message(site, text, _display_options(rest), False, None)


def split_text(arguments: Arguments) -> tuple[Arguments, Arguments]:
    far = any(isinstance(it, int) and 0 <= it < FIRST_STRING for first in arguments[:1] for it in choices(first))
    return arguments[: 1 + far], arguments[1 + far :]


def _is_printer(survey: Survey, routine: Routine) -> bool:
    """Every game's Print looks for the same keywords among its arguments, whatever it is called."""
    tests = (step.value for step in routine.steps if isinstance(step, Condition))
    constants = {test.right for test in tests if isinstance(test, Operation) and isinstance(test.right, int)}
    return {"at", "title", "icon"} <= set(map(survey.program.selector, constants))


def _print_options(survey: Survey, rest: Arguments) -> tuple[dict[str, list[Arguments]], bool]:
    options: dict[str, list[Arguments]] = {}
    while rest and isinstance(rest[0], int) and (name := survey.program.selector(rest[0])) in KEYWORDS:
        count = 1 if name == "icon" and rest[1:] and not isinstance(rest[1], int) else KEYWORDS[name]
        options.setdefault(name, []).append(rest[1 : 1 + count])
        rest = rest[1 + count :]
    return options, not rest


def _display_options(rest: Arguments) -> dict[str, list[Arguments]]:
    while rest and isinstance(rest[0], int) and rest[0] in set(Option):
        if rest[0] == Option.dsFONT:
            return {"font": [rest[1:2]]}
        rest = rest[1 + Option(rest[0]).values :]
    return {}


def far_texts(survey: Survey, shown: list[Message]) -> Iterator[tuple[Site, Arguments]]:
    """Each text resource and line that a script asks for."""
    texts = [(message.site, message.text) for message in shown]
    for site, call in survey.calls("GetFarText", "Format"):
        if isinstance(call, KernelCall):
            texts.append((site, split_text(call.arguments[call.name == "Format" :])[0]))
    return ((site, text) for site, text in texts if len(text) == 2)


def usual_fonts(survey: Survey, printer: Routine) -> set[int]:
    """Those that a Print may use if it is given none: what it sets for itself, or else what its classes have."""
    sends = [step for step in printer.steps if isinstance(step, Send) and step.name == "font" and step.arguments]
    if sends:
        sources = survey.flow.constants(sends[0].arguments[0], Site(printer.script, printer), set())
        return {source.number for source in sources}
    things: list[ScriptObject] = survey.program.objects(printer.script)
    return {font for thing in things if isinstance(font := thing.properties.get("font"), int)}
