"""This module compiles a Said spec to a pattern, and matches that against the tree of a sentence.

A spec has this grammar:

    spec       = [phrase] [object [object]] [">"]      with a phrase or an object
    object     = "/" [phrase]  |  "[" object "]"
    phrase     = choice [modifiers]  |  modifiers
    modifiers  = "<" choice [modifiers]  |  "[" modifiers "]"
    choice     = item {"," item}
    item       = word  |  "(" phrase ")"  |  "[" phrase "]"

The first reading that fits is final. sci0 differs from Sierra's interpreter in one case. There, `[/]` at the end of a
spec holds whatever an earlier spec left in memory, which may match, fail or crash. Here it asks for nothing.
"""

from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from sci0.analysis.spec_errors import explain_spec_error
from sci0.formats.said import ANY_WORD, FIRST_OPERATOR, NO_WORD, Operator, parse_spec
from sci0.kernel.parser.syntax import Phrase, Role

MAX_TOKENS = 49  # one more overruns a buffer on the interpreter's stack


class Pattern(NamedTuple):
    """A pattern is one word's `group`, or `parts` that must all match. In a `choice`, one of them is enough."""

    role: int
    parts: tuple["Pattern", ...] = ()
    group: int | None = None
    choice: bool = False


class CompiledSpec(NamedTuple):
    """A compiled spec has a pattern, or else the reason why Sierra's interpreter cannot read the spec."""

    pattern: Pattern
    claims: bool = True  # False if the spec ends with >
    refusal: str = ""  # why the spec crashes the interpreter, if it does


Parts = tuple[Pattern, ...]


@lru_cache(maxsize=4096)
def compile_spec(data: bytes) -> CompiledSpec:
    """This function compiles the bytes of a spec, as a script holds them."""
    tokens = parse_spec(data)
    if len(tokens) > MAX_TOKENS:
        return _refused(f"it has more than the {MAX_TOKENS} words and signs that the interpreter has room for")
    return _SpecReader(tuple(takewhile(bool, tokens))).spec()  # a word of group 0 reads as the end


def _refused(why: str) -> CompiledSpec:
    return CompiledSpec(Pattern(Role.HEAD), refusal=why)


class _SpecReader:
    """This class parses the tokens of a Said spec.

    Each method reads one line of the grammar at the top of this module. If the tokens do not fit, it takes none and
    returns nothing.
    """

    def __init__(self, tokens: tuple[int, ...]) -> None:
        self.tokens = tokens
        self.position = 0

    def spec(self) -> CompiledSpec:
        verb = _wrap(Role.HEAD, self.phrase())
        direct = self.object(Role.DIRECT_OBJECT)
        if not verb and direct is None:
            return self.refused()
        indirect = None if direct is None else self.object(Role.INDIRECT_OBJECT)
        claims = not self.take(Operator.NO_CLAIM)
        if self.position < len(self.tokens):
            return self.refused()
        return CompiledSpec(Pattern(Role.HEAD, verb + (direct or ()) + (indirect or ())), claims)

    def refused(self) -> CompiledSpec:
        error = explain_spec_error(self.tokens)
        return _refused(f"{error.problem}. {error.fix}")

    def object(self, role: Role) -> Parts | None:
        """This method reads a direct or an indirect object, which begins with a slash, or returns None if none comes.

        A slash alone asks for nothing, and so gives no parts.
        """
        start = self.position
        if self.take(Operator.OPEN_OPTIONAL):
            inner = self.object(role)
            if inner is not None and self.take(Operator.CLOSE_OPTIONAL):
                return _wrap(Role.OPTIONAL, inner)
            if self.take(Operator.SLASH):  # the interpreter forgets to go back: `look[/door//key` is `look//key`
                return ()
        elif self.take(Operator.SLASH):
            return _wrap(role, self.phrase())
        self.position = start
        return None

    def phrase(self) -> Parts:
        return self.choice(Role.HEAD) + self.modifiers()

    def modifiers(self) -> Parts:
        start = self.position
        if self.take(Operator.MODIFIER) and (choice := self.choice(Role.MODIFIER)):
            return choice + _wrap(Role.HEAD, self.modifiers())
        self.position = start
        return _wrap(Role.OPTIONAL, self.between(Operator.OPEN_OPTIONAL, self.modifiers, Operator.CLOSE_OPTIONAL))

    def choice(self, role: Role) -> Parts:
        items = self.item()
        end = self.position
        while items and self.take(Operator.OR) and (item := self.item()):
            items += item
            end = self.position
        self.position = end
        return (Pattern(role, items, choice=True),) if items else ()

    def item(self) -> Parts:
        if self.position < len(self.tokens) and self.tokens[self.position] < FIRST_OPERATOR:
            self.position += 1
            return (Pattern(Role.HEAD, group=self.tokens[self.position - 1]),)
        if optional := self.between(Operator.OPEN_OPTIONAL, self.phrase, Operator.CLOSE_OPTIONAL):
            return _wrap(Role.OPTIONAL, optional)
        return _wrap(Role.HEAD, self.between(Operator.OPEN, self.phrase, Operator.CLOSE))

    def between(self, opening: Operator, read: Callable[[], Parts], closing: Operator) -> Parts:
        """This method reads what `read` does, if that stands between these two brackets."""
        start = self.position
        if self.take(opening) and (parts := read()) and self.take(closing):
            return parts
        self.position = start
        return ()

    def take(self, operator: Operator) -> bool:
        """This method moves past the next token if it is this operator, and says whether it was."""
        found = self.tokens[self.position : self.position + 1] == (operator,)
        if found:
            self.position += 1
        return found


def _wrap(role: Role, parts: Parts) -> Parts:
    """This function makes one pattern of some parts, unless there are none."""
    return (Pattern(role, parts),) if parts else ()


# Matching. What a pattern does not ask about does not count.


class Fit(IntEnum):
    """A fit says how well a pattern matches a phrase. The values run from the weakest to the strongest.

    Square brackets in a spec forgive ABSENT, but not DIFFERENT.
    """

    ABSENT = 0
    DIFFERENT = 1
    SAME = 2


# Looking up a member of an enum is slow, and a room may try a hundred specs on one sentence.
_ABSENT, _DIFFERENT, _SAME = Fit
_HEAD = Role.HEAD
_OPTIONAL = Role.OPTIONAL
_GROUPING = (_HEAD, _OPTIONAL)  # patterns that only hold others, and ask for no role themselves


def matches(sentence: Phrase, pattern: Pattern) -> bool:
    """This function says whether a sentence matches a spec's pattern."""
    return _fit(sentence, pattern) is _SAME


def _fit(phrase: Phrase, pattern: Pattern) -> Fit:
    """This function says how a pattern fits one phrase."""
    same_role = pattern.role in _GROUPING or pattern.role == phrase.role
    if not same_role and phrase.role != _HEAD:
        return _DIFFERENT
    if phrase.group is None:
        if same_role and pattern.group is None:
            return _combine(pattern, _fit_parts, phrase)
        return _fit_parts(phrase, pattern)
    if pattern.group is None:
        return _combine(pattern, _fit, phrase) if same_role else _ABSENT
    same = pattern.group == phrase.group or ANY_WORD in (pattern.group, phrase.group)
    return _SAME if same and pattern.group != NO_WORD else _DIFFERENT


def _fit_parts(phrase: Phrase, pattern: Pattern) -> Fit:
    """This function returns the best fit among those parts of a phrase that have the pattern's role or are its head."""
    if pattern.role in _GROUPING and pattern.group is None:
        return _combine(pattern, _fit_parts, phrase)
    fits = [_fit(part, pattern) for part in phrase.parts if part.role in (pattern.role, _HEAD)]
    return max(fits, default=_ABSENT)


def _combine(pattern: Pattern, fit: Callable[[Phrase, Pattern], Fit], phrase: Phrase) -> Fit:
    """This function tries a pattern's parts in turn, until one fits in a choice, or one fails in any other pattern."""
    answer = _SAME
    for part in pattern.parts:
        answer = fit(phrase, part)
        settled = answer is _SAME if pattern.choice else answer is not _SAME
        if settled:
            break
    return _SAME if answer is _ABSENT and pattern.role == _OPTIONAL else answer
