"""These calls deal with time, random numbers, arithmetic and strings."""

import re
from collections.abc import Sequence

from sci0.errors import Sci0Error
from sci0.kernel.strings import format_field
from sci0.phrasing import counted
from sci0.scene.calls.registry import call
from sci0.scene.stage import Stage
from sci0.scene.values import Address, Value, Waiting, expect, magnitude

MAX_STRING = 32_767  # characters, so that StrLen fits in a word
_FIELD = re.compile(r"%(-?0?[0-9]{0,3})(.?)", re.DOTALL)


def take_text(stage: Stage, arguments: Sequence[Value], role: str) -> tuple[str, Sequence[Value]]:
    """This function takes a text from the start of some arguments, and returns it with the rest of them.

    A text is a string, or the number of a text resource followed by an index into that.
    """
    match arguments:
        case [str(text), *rest]:
            return text, rest
        case [Address() as variable, *rest]:
            return expect(variable.get() or "", str, f"{role}'s text"), rest
        case [int(number), int(index), *rest]:
            strings = stage.game.text(number)
            if not 0 <= index < len(strings):
                raise Sci0Error(f"text.{number:03} has {len(strings)} strings, so none is number {index}")
            return strings[index], rest
    raise Sci0Error(f"{role} needs a string, or a text resource's number and an index")


def count_of(count: int, what: str) -> int:
    """This function returns a count, or refuses it if it is negative."""
    if count < 0:
        raise Sci0Error(f"the number of {what} cannot be negative, and is {count}")
    return count


@call("Wait", wide=True, in_game=True)
def wait(stage: Stage, ticks: int) -> Waiting[None]:
    yield from stage.wait(count_of(ticks, "ticks"))


@call("GetTime", in_game=True)
def get_time(stage: Stage) -> int:
    return stage.now


@call("Random", in_game=True)
def random_(stage: Stage, low: int, high: int) -> int:
    if low > high:
        raise Sci0Error(f"Random's low end, {low}, is above its high end, {high}")
    return low + stage.random.between(0, high - low)


@call("Abs", in_game=True)
def abs_(stage: Stage, number: int) -> int:
    return abs(number)


@call("Min", in_game=True)
def min_(stage: Stage, number: int, *others: int) -> int:
    return min((number, *others), key=magnitude)


@call("Max", in_game=True)
def max_(stage: Stage, number: int, *others: int) -> int:
    return max((number, *others), key=magnitude)


@call("StrLen", in_game=True)
def str_len(stage: Stage, text: str) -> int:
    return len(text)


@call("StrCmp", in_game=True)
def str_cmp(stage: Stage, first: str, second: str) -> int:
    if first == second:
        return 0
    return 1 if first > second else -1


@call("Format", cost=50, in_game=True)
def format_(stage: Stage, pattern: Value, *values: Value) -> str:
    target = pattern if isinstance(pattern, Address) else None
    text, rest = take_text(stage, values if target else (pattern, *values), "Format")
    unused = list(rest)

    def field(match: re.Match[str]) -> str:
        width, kind = match.groups()
        if kind == "%":
            return "%"
        if not kind or kind not in "duxcs":
            raise Sci0Error(f"Format knows %d, %u, %x, %c, %s and %%, not {match[0]!r}")
        if not unused:
            raise Sci0Error(f"Format has no value left for {match[0]}")
        value = unused.pop(0)
        role = f"the value for {match[0]}"
        return format_field(width + kind, expect(value, str, role) if kind == "s" else expect(value, int, role))

    result = _FIELD.sub(field, text)
    if unused:
        raise Sci0Error(f"Format has {counted(len(unused), 'value')} more than its text has fields")
    if len(result) > MAX_STRING:
        raise Sci0Error(f"a string of {len(result):,} characters is over the limit of {MAX_STRING:,}")
    if target:
        target.set(result)
    return result
