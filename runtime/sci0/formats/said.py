"""This module converts a Said spec between a script's bytes, tokens, and text such as `look/door[<red]>`.

A token is a word's group, or an operator's byte times 256.
"""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cache

from construct import Byte, Const, ExprValidator, FocusedSeq, GreedyRange, Int16ub, Select

from sci0.errors import Sci0Error, suggest
from sci0.formats.grammar import adapt, parse
from sci0.formats.vocab import Word

ANY_WORD = 0xFFF  # the word group of `*`
NO_WORD = 0xFFE  # the word group of `!*`
ANY_NUMBER = 0xFFD  # the word group of a typed number that is not in the vocabulary
FIRST_OPERATOR = 0x8000
END = b"\xff"


class Operator(IntEnum):
    """These are the tokens of the signs in a spec."""

    OR = 0xF000
    AND = 0xF100  # which the interpreter refuses
    SLASH = 0xF200
    OPEN = 0xF300
    CLOSE = 0xF400
    OPEN_OPTIONAL = 0xF500
    CLOSE_OPTIONAL = 0xF600
    HASH = 0xF700  # likewise
    MODIFIER = 0xF800
    NO_CLAIM = 0xF900


SIGNS: dict[int, str] = dict(zip(Operator, ",&/()[]#<>", strict=True))
_OPERATORS: dict[str, int] = {sign: operator for operator, sign in SIGNS.items()}
_WILDCARDS = {"*": ANY_WORD, "!*": NO_WORD}
_SIGN = re.escape("".join(_OPERATORS))
_PIECE = re.compile(rf"[{_SIGN}]|[^\s{_SIGN}]+")

_OPERATOR = adapt(
    ExprValidator(Byte, lambda byte, _: FIRST_OPERATOR >> 8 <= byte < END[0]),
    lambda byte: byte << 8,
    lambda token: token >> 8,
)
_GROUP = ExprValidator(Int16ub, lambda group, _: group < FIRST_OPERATOR)
SPEC = FocusedSeq("tokens", "tokens" / GreedyRange(Select(_GROUP, _OPERATOR)), Const(END))
SPEC_EXTENT = re.compile(rb"(?:[\x00-\x7f].|[\x80-\xfe])*\xff", re.DOTALL)  # to cut one out of a script, quickly


def parse_spec(data: bytes) -> tuple[int, ...]:
    """This function returns the tokens of the spec that `data` begins with, whether or not they make sense."""
    return tuple(parse(SPEC, data, "Said spec"))


def build_spec(tokens: Iterable[int]) -> bytes:
    """This function returns a spec's bytes, with the end mark."""
    return b"".join(map(_token_bytes, tokens)) + END


@cache
def _token_bytes(token: int) -> bytes:
    return SPEC.build([token]).removesuffix(END)


def could_be_compiled(tokens: Iterable[int]) -> bool:
    """This function says whether every token is a word or an operator, as it is in a real spec.

    Other bytes, such as a string's, can be read as tokens too, but some of those tokens are then neither.
    """
    return all(token <= ANY_WORD or token in SIGNS for token in tokens)


def group_names(words: Iterable[Word]) -> dict[int, str]:
    """This function picks a word to stand for each group: its first, passing over abbreviations such as `x`."""
    names = {ANY_WORD: "*", NO_WORD: "!*"}
    for word in sorted(words, key=lambda word: len(word.text) < 3):
        names.setdefault(word.group, word.text)
    return names


def spec_text(tokens: Iterable[int], names: Mapping[int, str]) -> str:
    """This function returns a spec as text. A token that has no name is shown as its number in braces."""
    text = ""
    for token in tokens:
        if token not in SIGNS and text and text[-1] not in _OPERATORS:
            text += " "
        text += SIGNS.get(token) or names.get(token) or f"{{{token}}}"
    return text


def spec_tokens(text: str, groups: Mapping[str, int]) -> tuple[int, ...]:
    """This function turns the text of a spec into tokens. `groups` gives the group of each word of the vocabulary."""
    return tuple(_token(piece, groups) for piece in _PIECE.findall(text.lower()))


def _token(piece: str, groups: Mapping[str, int]) -> int:
    for known in (_OPERATORS, groups, _WILDCARDS):
        if piece in known:
            return known[piece]
    if (number := re.fullmatch(r"\{([0-9]{1,5})\}", piece)) and int(number[1]) < FIRST_OPERATOR:
        return int(number[1])
    raise Sci0Error(f"the vocabulary has no word {piece!r}{suggest(piece, groups)}")
