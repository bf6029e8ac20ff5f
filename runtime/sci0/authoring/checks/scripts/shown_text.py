"""This module finds the texts that scripts show with `Print` and `Display`, and the options that they are given."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from sci0.analysis.conventions import PRINT_KEYWORDS
from sci0.analysis.effects import Site
from sci0.analysis.program import Routine
from sci0.analysis.survey import Survey
from sci0.analysis.values import KernelCall, Value, numbers
from sci0.kernel.display import Option
from sci0.kernel.strings import FIRST_STRING

Arguments = tuple[Value, ...]


class ShownText(NamedTuple):
    """A shown text is one call of `Print` or `Display`."""

    site: Site
    text: Arguments  # a string, or else a text resource and a line
    options: Mapping[str, list[Arguments]]  # the values that follow a keyword of Print, each time that it is given
    options_are_known: bool  # False if the call may have other options than those
    print_procedure: Routine | None  # None for Display

    def option(self, keyword: str) -> Arguments:
        """This method returns the values that follow the last use of a keyword. There are none if it is not used."""
        return self.options.get(keyword, [()])[-1]


class TextLine(NamedTuple):
    """A TextLine is a place where a script asks for a line of a text resource."""

    site: Site
    resource: Value
    line: Value


@lru_cache(maxsize=1)  # Several rules ask, one after the other.
def shown_texts(survey: Survey) -> list[ShownText]:
    shown = []
    is_print = cache(survey.conventions.is_print)
    for site, call in survey.procedure_calls():
        procedure = survey.effects.callee(call)
        if procedure and call.arguments and is_print(procedure):
            text, rest = split_text(call.arguments)
            shown.append(ShownText(site, text, *_print_options(survey, rest), procedure))
    for site, display in survey.calls("Display"):
        text, rest = split_text(display.arguments)
        shown.append(ShownText(site, text, _display_options(rest), options_are_known=False, print_procedure=None))
    return shown


def split_text(arguments: Arguments) -> tuple[Arguments, Arguments]:
    """This function splits a text from the arguments after it. A small number is a text resource, and has a line."""
    is_resource = bool(arguments) and any(0 <= number < FIRST_STRING for number in numbers(arguments[0]))
    length = 2 if is_resource else 1
    return arguments[:length], arguments[length:]


def _print_options(survey: Survey, arguments: Arguments) -> tuple[dict[str, list[Arguments]], bool]:
    """This function returns the options that Print takes from the arguments, and whether all were understood."""
    options: dict[str, list[Arguments]] = {}
    while arguments and isinstance(arguments[0], int):
        keyword = survey.program.selector(arguments[0])
        if keyword not in PRINT_KEYWORDS:
            break
        is_icon_object = keyword == "icon" and len(arguments) > 1 and not isinstance(arguments[1], int)
        count = 1 if is_icon_object else PRINT_KEYWORDS[keyword]
        options.setdefault(keyword, []).append(arguments[1 : 1 + count])
        arguments = arguments[1 + count :]
    return options, not arguments


def _display_options(arguments: Arguments) -> dict[str, list[Arguments]]:
    """This function returns the font option among Display's arguments, if any. The rules need no other option."""
    while arguments and isinstance(arguments[0], int) and arguments[0] in set(Option):
        if arguments[0] == Option.dsFONT:
            return {"font": [arguments[1:2]]}
        arguments = arguments[1 + Option(arguments[0]).values :]
    return {}


@lru_cache(maxsize=1)
def text_lines(survey: Survey) -> list[TextLine]:
    """This function returns each line of a text resource that a script shows, formats or fetches."""
    texts = [(shown.site, shown.text) for shown in shown_texts(survey)]
    for site, call in survey.calls("GetFarText", "Format"):
        if isinstance(call, KernelCall):
            arguments = call.arguments[1:] if call.name == "Format" else call.arguments  # Format takes a buffer first.
            texts.append((site, split_text(arguments)[0]))
    return [TextLine(site, *text) for site, text in texts if len(text) == 2]
