"""Whether a sentence's tree fits a spec's pattern. What the pattern does not ask about does not count."""

from collections.abc import Callable
from enum import IntEnum

from sci0.formats.said import ANY_WORD, NO_WORD
from sci0.kernel.parser.specs import Pattern
from sci0.kernel.parser.syntax import Phrase, Role


class Fit(IntEnum):
    """From the weakest answer to the strongest. Square brackets forgive ABSENT, and not DIFFERENT."""

    ABSENT = 0
    DIFFERENT = 1
    SAME = 2


_ABSENT, _DIFFERENT, _SAME = Fit  # an enum is slow to look its members up
_HEAD, _OPTIONAL = Role.HEAD, Role.OPTIONAL
_GROUPING = (_HEAD, _OPTIONAL)  # patterns that only hold others, and ask for no role themselves


def matches(sentence: Phrase, pattern: Pattern) -> bool:
    return _fit(sentence, pattern) is _SAME


def _fit(phrase: Phrase, pattern: Pattern) -> Fit:
    """How a pattern fits one phrase."""
    here = pattern.role in _GROUPING or pattern.role == phrase.role
    if not here and phrase.role != _HEAD:
        return _DIFFERENT
    if phrase.group is None:
        return _each(pattern, _fit_parts, phrase) if here and pattern.group is None else _fit_parts(phrase, pattern)
    if pattern.group is None:
        return _each(pattern, _fit, phrase) if here else _ABSENT
    same = pattern.group == phrase.group or ANY_WORD in (pattern.group, phrase.group)
    return _SAME if same and pattern.group != NO_WORD else _DIFFERENT


def _fit_parts(phrase: Phrase, pattern: Pattern) -> Fit:
    """The best fit among those parts of a phrase that have the pattern's role, or are its head."""
    if pattern.role in _GROUPING and pattern.group is None:
        return _each(pattern, _fit_parts, phrase)
    fits = [_fit(part, pattern) for part in phrase.parts if part.role in (pattern.role, _HEAD)]
    return max(fits, default=_ABSENT)


def _each(pattern: Pattern, fit: Callable[[Phrase, Pattern], Fit], phrase: Phrase) -> Fit:
    """The answer of the first part that settles the matter, or else of the last."""
    answer = _SAME
    for part in pattern.parts:
        answer = fit(phrase, part)
        if (answer is _SAME) == pattern.choice:
            break
    return _SAME if answer is _ABSENT and pattern.role == _OPTIONAL else answer
