"""This module makes a tree of phrases from a sentence's words, by the grammar in vocab.900.

It tries the grammar's rules in their order and works from left to right. The first tree that fits is the answer.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from sci0.formats.vocab import Rule, Word


class Role(IntEnum):
    """A role says what a phrase is to the phrase that holds it. The numbers are those of vocab.900."""

    HEAD = 0x141  # in a sentence, the verb
    DIRECT_OBJECT = 0x142
    INDIRECT_OBJECT = 0x143
    MODIFIER = 0x144
    WORD_OF_CLASS = 0x146  # the rule takes one word, if it is of a class in the mask that follows
    OPTIONAL = 0x152  # only in specs
    ANY_WORD = 0x154  # the rule takes one word, whatever it is


class Phrase(NamedTuple):
    """A phrase is either one word, of which it has the `group`, or smaller phrases, which are its `parts`."""

    role: int
    parts: tuple["Phrase", ...] = ()
    group: int | None = None

    def part(self, role: int) -> "Phrase | None":
        """This method returns the first part that has this role."""
        return next((part for part in self.parts if part.role == role), None)

    def direct_object(self) -> int | None:
        """This method returns the group of the direct object's main word, which is what "it" will mean next."""
        phrase: Phrase | None = self
        while phrase and not phrase.part(Role.DIRECT_OBJECT):
            phrase = phrase.part(Role.HEAD)
        if phrase:
            phrase = phrase.part(Role.DIRECT_OBJECT)
        while phrase and phrase.group is None:
            phrase = phrase.part(Role.HEAD)
        return phrase.group if phrase else None


# A derivation has a step for each phrase, outermost and leftmost first: the rule or the word that it was made of.
Derivation = list[Rule | Word]


class Syntax:
    """This class finds a sentence's phrases by the rules of a game's grammar."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        # The first part of the first rule names the symbol of a whole sentence.
        self.sentence = tuple(symbol for rule in rules[:1] for _, symbol in rule.parts[:1])
        # For each symbol, these are the rules that make it, each with the symbols of its parts.
        self.rules: dict[int, list[tuple[Rule, tuple[int, ...]]]] = {}
        for rule in rules:
            if rule.parts:
                self.rules.setdefault(rule.symbol, []).append((rule, tuple(symbol for _, symbol in rule.parts)))

    def read(self, words: Sequence[Word], depth: int) -> Phrase | None:
        """This method returns the sentence's first tree, among those that take fewer than `depth` steps."""
        steps = self._derive(self.sentence, tuple(words), depth)
        return _phrase(Role.HEAD, iter(steps)) if steps else None

    def _derive(self, goals: tuple[int, ...], words: tuple[Word, ...], depth: int) -> Derivation | None:
        """This method makes the phrases in `goals` of exactly these words, or returns None.

        Each phrase needs a word and each word needs a step, so it can give up early.
        """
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
    """This function builds a tree from the steps of a derivation."""
    step = next(steps)
    if isinstance(step, Word):
        return Phrase(role, group=step.group)
    return Phrase(role, tuple(_phrase(part, steps) for part, _ in step.parts))
