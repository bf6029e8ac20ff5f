"""From a Said spec's tokens to a pattern.

    spec       = [phrase] [object [object]] [">"]      with a phrase or an object
    object     = "/" [phrase]  |  "[" object "]"
    phrase     = choice [modifiers]  |  modifiers
    modifiers  = "<" choice [modifiers]  |  "[" modifiers "]"
    choice     = item {"," item}
    item       = word  |  "(" phrase ")"  |  "[" phrase "]"

The first reading that fits is final. One thing is not the interpreter's: there, `[/]` at the end of a spec holds
whatever an earlier spec left in memory, which may match, fail or crash. Here it asks for nothing.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from sci0.formats.said import FIRST_OPERATOR, SIGNS, Operator, parse_spec
from sci0.kernel.parser.syntax import Role

MAX_TOKENS = 49  # one more overruns a buffer on the interpreter's stack


class Pattern(NamedTuple):
    """Either one word's `group`, or `parts` that must all match, or of which one must if it is a `choice`."""

    role: int
    parts: tuple["Pattern", ...] = ()
    group: int | None = None
    choice: bool = False


class CompiledSpec(NamedTuple):
    pattern: Pattern
    claims: bool = True
    refusal: str = ""  # why the interpreter ends on it, if it does


Parts = tuple[Pattern, ...]


@lru_cache(maxsize=4096)
def compile_spec(data: bytes) -> CompiledSpec:
    tokens = parse_spec(data)
    if len(tokens) > MAX_TOKENS:
        return _refused(f"it has more than the {MAX_TOKENS} words and signs that the interpreter has room for")
    return _Reader(tuple(takewhile(bool, tokens))).spec()  # a word of group 0 reads as the end


def _refused(why: str) -> CompiledSpec:
    return CompiledSpec(Pattern(Role.HEAD), refusal=why)


class _Reader:
    """Each method reads one line of the grammar above. Where that is not there, it reads and returns nothing."""

    def __init__(self, tokens: tuple[int, ...]) -> None:
        self.tokens, self.at = tokens, 0

    def spec(self) -> CompiledSpec:
        verb = _wrap(Role.HEAD, self.phrase())
        direct = self.object(Role.DIRECT_OBJECT)
        if not verb and direct is None:
            return self.refused()
        indirect = None if direct is None else self.object(Role.INDIRECT_OBJECT)
        claims = not self.take(Operator.NO_CLAIM)
        if self.at < len(self.tokens):
            return self.refused()
        return CompiledSpec(Pattern(Role.HEAD, verb + (direct or ()) + (indirect or ())), claims)

    def refused(self) -> CompiledSpec:
        if not self.tokens:
            return _refused("it is empty")
        sign = SIGNS.get(self.tokens[self.at])
        what = f"the '{sign}'" if sign else "the word"
        return _refused(f"the interpreter cannot read it from {what} on, which is word or sign number {self.at + 1}")

    def object(self, role: Role) -> Parts | None:
        """A slash alone asks for nothing, and so is no part. No slash at all is None."""
        start = self.at
        if self.take(Operator.OPEN_OPTIONAL):
            inner = self.object(role)
            if inner is not None and self.take(Operator.CLOSE_OPTIONAL):
                return _wrap(Role.OPTIONAL, inner)
            if self.take(Operator.SLASH):  # the interpreter forgets to go back: `look[/door//key` is `look//key`
                return ()
        elif self.take(Operator.SLASH):
            return _wrap(role, self.phrase())
        self.at = start
        return None

    def phrase(self) -> Parts:
        return self.choice(Role.HEAD) + self.modifiers()

    def modifiers(self) -> Parts:
        start = self.at
        if self.take(Operator.MODIFIER) and (choice := self.choice(Role.MODIFIER)):
            return choice + _wrap(Role.HEAD, self.modifiers())
        self.at = start
        return _wrap(Role.OPTIONAL, self.between(Operator.OPEN_OPTIONAL, self.modifiers, Operator.CLOSE_OPTIONAL))

    def choice(self, role: Role) -> Parts:
        items, end = self.item(), self.at
        while items and self.take(Operator.OR) and (item := self.item()):
            items, end = items + item, self.at
        self.at = end
        return (Pattern(role, items, choice=True),) if items else ()

    def item(self) -> Parts:
        if self.at < len(self.tokens) and self.tokens[self.at] < FIRST_OPERATOR:
            self.at += 1
            return (Pattern(Role.HEAD, group=self.tokens[self.at - 1]),)
        optional = self.between(Operator.OPEN_OPTIONAL, self.phrase, Operator.CLOSE_OPTIONAL)
        return _wrap(Role.OPTIONAL, optional) or _wrap(
            Role.HEAD, self.between(Operator.OPEN, self.phrase, Operator.CLOSE)
        )

    def between(self, opening: Operator, read: Callable[[], Parts], closing: Operator) -> Parts:
        start = self.at
        if self.take(opening) and (parts := read()) and self.take(closing):
            return parts
        self.at = start
        return ()

    def take(self, operator: Operator) -> bool:
        found = self.tokens[self.at : self.at + 1] == (operator,)
        self.at += found
        return found


def _wrap(role: Role, parts: Parts) -> Parts:
    return (Pattern(role, parts),) if parts else ()
