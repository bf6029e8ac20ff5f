"""From words to a tree of phrases: the first that fits, trying the grammar's rules in order, left to right."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from sci0.formats.vocab import Rule, Word


class Role(IntEnum):
    """What a phrase is to the one that holds it. The numbers are those of the grammar."""

    HEAD = 0x141  # in a sentence, the verb
    DIRECT_OBJECT = 0x142
    INDIRECT_OBJECT = 0x143
    MODIFIER = 0x144
    WORD_OF_CLASS = 0x146  # the rule takes one word, if it is of a class in the mask that follows
    OPTIONAL = 0x152  # only in specs
    ANY_WORD = 0x154  # the rule takes one word, whatever it is


class Phrase(NamedTuple):
    """Either one word's `group`, or `parts`."""

    role: int
    parts: tuple["Phrase", ...] = ()
    group: int | None = None

    def part(self, role: int) -> "Phrase | None":
        return next((part for part in self.parts if part.role == role), None)

    def direct_object(self) -> int | None:
        """The group of the direct object's main word, which is what `it` will mean."""
        phrase: Phrase | None = self
        while phrase and not phrase.part(Role.DIRECT_OBJECT):
            phrase = phrase.part(Role.HEAD)
        phrase = phrase and phrase.part(Role.DIRECT_OBJECT)
        while phrase and phrase.group is None:
            phrase = phrase.part(Role.HEAD)
        return phrase.group if phrase else None


# How each phrase was made, outermost and leftmost first: by a rule, or of a word.
Steps = list[Rule | Word]


class Syntax:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.sentence = tuple(symbol for rule in rules[:1] for _, symbol in rule.parts[:1])
        self.rules: dict[int, list[tuple[Rule, tuple[int, ...]]]] = {}
        for rule in rules:
            if rule.parts:
                self.rules.setdefault(rule.symbol, []).append((rule, tuple(symbol for _, symbol in rule.parts)))

    def read(self, words: Sequence[Word], depth: int) -> Phrase | None:
        """The sentence's first tree among those that take fewer than `depth` steps."""
        steps = self._derive(self.sentence, tuple(words), depth)
        return _phrase(Role.HEAD, iter(steps)) if steps else None

    def _derive(self, goals: tuple[int, ...], words: tuple[Word, ...], depth: int) -> Steps | None:
        """Make these phrases of exactly these words. Each phrase needs a word, and each word a step."""
        if not len(goals) <= len(words) < depth:
            return None
        if not goals:
            return None if words else []
        for rule, symbols in self.rules.get(goals[0], ()):
            role, classes = rule.parts[0]
            if role == Role.ANY_WORD or (role == Role.WORD_OF_CLASS and classes & words[0].classes):
                if (steps := self._derive(goals[1:], words[1:], depth - 1)) is not None:
                    return [words[0], *steps]
            elif (steps := self._derive(symbols + goals[1:], words, depth - 1)) is not None:
                return [rule, *steps]
        return None


def _phrase(role: int, steps: Iterator[Rule | Word]) -> Phrase:
    step = next(steps)
    if isinstance(step, Word):
        return Phrase(role, group=step.group)
    return Phrase(role, tuple(_phrase(part, steps) for part, _ in step.parts))
