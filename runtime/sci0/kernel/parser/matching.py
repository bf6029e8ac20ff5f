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


_GROUPING = (Role.HEAD, Role.OPTIONAL)  # patterns that only hold others, and ask for no role themselves


def matches(sentence: Phrase, pattern: Pattern) -> bool:
    return _fit(sentence, pattern) is Fit.SAME


def _fit(phrase: Phrase, pattern: Pattern) -> Fit:
    """How a pattern fits one phrase."""
    here = pattern.role in _GROUPING or pattern.role == phrase.role
    if not here and phrase.role != Role.HEAD:
        return Fit.DIFFERENT
    if phrase.group is None:
        return _each(pattern, _fit_parts, phrase) if here and pattern.group is None else _fit_parts(phrase, pattern)
    if pattern.group is None:
        return _each(pattern, _fit, phrase) if here else Fit.ABSENT
    same = pattern.group == phrase.group or ANY_WORD in (pattern.group, phrase.group)
    return Fit.SAME if same and pattern.group != NO_WORD else Fit.DIFFERENT


def _fit_parts(phrase: Phrase, pattern: Pattern) -> Fit:
    """The best fit among those parts of a phrase that have the pattern's role, or are its head."""
    if pattern.role in _GROUPING and pattern.group is None:
        return _each(pattern, _fit_parts, phrase)
    fits = [_fit(part, pattern) for part in phrase.parts if part.role in (pattern.role, Role.HEAD)]
    return max(fits, default=Fit.ABSENT)


def _each(pattern: Pattern, fit: Callable[[Phrase, Pattern], Fit], phrase: Phrase) -> Fit:
    """The answer of the first part that settles the matter, or else of the last."""
    answer = Fit.SAME
    for part in pattern.parts:
        answer = fit(phrase, part)
        if (answer is Fit.SAME) == pattern.choice:
            break
    return Fit.SAME if answer is Fit.ABSENT and pattern.role == Role.OPTIONAL else answer
