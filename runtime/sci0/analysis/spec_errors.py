"""This module says in plain words what is wrong with a Said spec that the interpreter refuses, and how to fix it.

The interpreter itself says only "Bad Said Spec", and SCI Companion compiles any row of words and signs.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sci0.formats.said import FIRST_OPERATOR, SIGNS, Operator

_CLOSERS: dict[int, int] = {Operator.OPEN: Operator.CLOSE, Operator.OPEN_OPTIONAL: Operator.CLOSE_OPTIONAL}
_MOST_SLASHES = 2  # one before the direct object, and one before the indirect object

Tokens = tuple[int, ...]


class SpecError(NamedTuple):
    """A spec error has a problem, which is a clause in lower case, and a fix, which is a sentence."""

    problem: str
    fix: str
    corrected: Tokens | None = None  # the spec with that one mistake fixed, if there is little doubt how


def explain_spec_error(spec: Sequence[int]) -> SpecError:
    """This function returns the first mistake that it recognises in the tokens of a refused spec."""
    tokens = tuple(spec)
    if not tokens:
        return SpecError("it is empty", "Put a word in it, or delete the call.")
    return (
        _unknown_sign(tokens)
        or _unpaired_bracket(tokens)
        or _bad_neighbours(tokens)
        or _misplaced_slash(tokens)
        or SpecError(
            "its words and signs are not in an order that the interpreter accepts",
            "A spec has the form verb/noun/noun, and each of those three may be followed by <word.",
        )
    )


def _unknown_sign(tokens: Tokens) -> SpecError | None:
    for sign in (Operator.AND, Operator.HASH):
        if sign in tokens:
            return SpecError(
                f"the interpreter does not accept the sign {SIGNS[sign]}",
                "Put a comma between words that are alternatives, a slash before a noun, and < before a modifier.",
            )
    return None


def _unpaired_bracket(tokens: Tokens) -> SpecError | None:
    opened = []
    for token in tokens:
        if token in _CLOSERS:
            opened.append(token)
        elif token in _CLOSERS.values() and (not opened or _CLOSERS[opened.pop()] != token):
            return SpecError(f"a {SIGNS[token]} closes a bracket that is not open", "Make the brackets pair up.")
    if opened:
        return SpecError(f"a {SIGNS[opened[-1]]} is never closed", f"Add the {SIGNS[_CLOSERS[opened[-1]]]}.")
    return None


def _bad_neighbours(tokens: Tokens) -> SpecError | None:
    """This function returns the error for the first two tokens of a spec that may not stand side by side, or None.

    Within such a pair, None stands for the start or the end of the spec.
    """
    for at, (before, after) in enumerate(pairwise((None, *tokens, None))):
        ends_item = _is_word(before) or before in _CLOSERS.values()
        starts_item = _is_word(after) or after in _CLOSERS
        if before == Operator.NO_CLAIM and after is not None:
            moved = (*(token for token in tokens if token != Operator.NO_CLAIM), Operator.NO_CLAIM)
            return SpecError("the sign > stands in the middle", "Move it to the very end.", moved)
        if ends_item and _is_word(after):
            return SpecError(
                "a word has no sign before it",
                "Put a slash before a noun, < before a modifier, or a comma before an alternative.",
            )
        if before in (Operator.OR, Operator.MODIFIER) and not starts_item:
            problem = f"no word follows a {SIGNS[before]} sign"
            return SpecError(problem, "Add the word, or delete the sign.", tokens[: at - 1] + tokens[at:])
        if after == Operator.OR and not ends_item:
            return SpecError("a comma has no word before it", "Delete the comma.", tokens[:at] + tokens[at + 1 :])
        if before in _CLOSERS and after in _CLOSERS.values():
            return SpecError("a pair of brackets is empty", "Delete them.", tokens[: at - 1] + tokens[at + 1 :])
    return None


def _misplaced_slash(tokens: Tokens) -> SpecError | None:
    if tokens.count(Operator.SLASH) > _MOST_SLASHES:
        return SpecError("it has more than two slashes", "A sentence has at most a verb and two nouns, so delete one.")
    for at in range(len(tokens)):
        if tokens[at : at + 3] == (Operator.OPEN_OPTIONAL, Operator.SLASH, Operator.SLASH):
            return SpecError(
                "one pair of square brackets holds two slashes",
                "Move the first slash in front of the brackets.",
                (*tokens[:at], Operator.SLASH, Operator.OPEN_OPTIONAL, *tokens[at + 2 :]),
            )
    depth = 0
    for token in tokens:
        depth += (token == Operator.OPEN) - (token == Operator.CLOSE)
        if token == Operator.SLASH and depth:
            return SpecError("a slash stands inside round brackets", "Move it outside them, or use two Said calls.")
    return None


def _is_word(token: int | None) -> bool:
    return token is not None and token < FIRST_OPERATOR
