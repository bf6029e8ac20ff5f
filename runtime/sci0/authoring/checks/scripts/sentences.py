"""This module works out which sentences a Said spec can match, going by the game's words and grammar."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from sci0.formats.said import ANY_NUMBER, ANY_WORD, NO_WORD
from sci0.formats.vocab import Rule, Suffix, Word, WordClass
from sci0.kernel.parser.parser import NOTHING
from sci0.kernel.parser.specs import Pattern
from sci0.kernel.parser.syntax import Phrase, Role

PLACES = (Role.HEAD, Role.DIRECT_OBJECT, Role.INDIRECT_OBJECT)  # the three parts of verb/noun/noun
_ALL_CLASSES = 0xFFF


class PlacedWord(NamedTuple):
    """A placed word is a word group, with the part of the sentence in which a spec asks for it."""

    group: int
    place: int  # one of PLACES
    is_modifier: bool  # whether it follows a < sign


class WordRoles:
    """This class knows the roles that each word group can have in a sentence.

    `words` are those that can be typed, and `synonyms` are the pairs of groups that any script swaps.
    """

    def __init__(
        self, words: Iterable[Word], suffixes: list[Suffix], rules: list[Rule], synonyms: Iterable[tuple[int, int]]
    ) -> None:
        self.classes: dict[int, int] = defaultdict(int)  # the WordClass bits that each group can have
        self.classes[ANY_WORD] = _ALL_CLASSES
        self.classes[ANY_NUMBER] = WordClass.NOUN
        for word in words:
            self.classes[word.group] |= word.classes
        for group, classes in self.classes.items():
            for suffix in suffixes:
                if classes & suffix.root_classes:
                    self.classes[group] |= suffix.classes
        for typed, meant in synonyms:
            self.classes[meant] |= self.classes[typed]
        self._classes_for = {place: _classes_of_main_word(rules, place) for place in PLACES}
        self._classes_for[Role.MODIFIER] = _ALL_CLASSES

    def can_be(self, group: int, role: Role) -> bool:
        return bool(self.classes[group] & self._classes_for[role])

    def is_pronoun(self, group: int) -> bool:
        """The parser replaces a pronoun by the last sentence's noun, which is often the one that was meant."""
        return bool(self.classes[group] & WordClass.PRONOUN)

    def misplaced(self, pattern: Pattern, role: Role = Role.HEAD) -> list[tuple[int, Role]]:
        """This method returns the groups that a pattern needs in roles that they cannot have.

        If there are any, no sentence matches the pattern.
        """
        if pattern.group is not None:
            return [] if self.can_be(pattern.group, role) else [(pattern.group, role)]
        if pattern.role == Role.OPTIONAL:
            return []
        inner_role = role if role is Role.MODIFIER or pattern.role == Role.HEAD else Role(pattern.role)
        by_part = [self.misplaced(part, inner_role) for part in pattern.parts]
        if pattern.choice and not all(by_part):
            return []
        return [word for words in by_part for word in words]


def _classes_of_main_word(rules: list[Rule], role: Role) -> int:
    """This function returns the classes that the grammar allows for the main word of a phrase in some role."""
    starting_rules = rules[:1] if role == Role.HEAD else rules  # The first rule says what a whole sentence is.
    symbols = list({symbol for rule in starting_rules for part, symbol in rule.parts if part == role})
    classes = 0
    for wanted in symbols:  # The list grows as the rules are followed down.
        for part, symbol in (part for rule in rules if rule.symbol == wanted for part in rule.parts):
            if part == Role.HEAD and symbol not in symbols:
                symbols.append(symbol)
            elif part == Role.WORD_OF_CLASS:
                classes |= symbol
            elif part == Role.ANY_WORD:
                classes |= _ALL_CLASSES
    return classes


def placed_words(pattern: Pattern, place: int = Role.HEAD, is_modifier: bool = False) -> Iterator[PlacedWord]:
    if pattern.group is not None:
        yield PlacedWord(pattern.group, place, is_modifier)
    if pattern.role in (Role.DIRECT_OBJECT, Role.INDIRECT_OBJECT):
        place = pattern.role
    for part in pattern.parts:
        yield from placed_words(part, place, is_modifier or pattern.role == Role.MODIFIER)


def needed_words(pattern: Pattern) -> list[frozenset[int]]:
    """This function returns sets of word groups, such that a sentence which matches has a word from each of them."""
    if pattern.group is not None:
        return [] if pattern.group == ANY_WORD else [frozenset([pattern.group])]
    by_part = [] if pattern.role == Role.OPTIONAL else [needed_words(part) for part in pattern.parts]
    if not pattern.choice:
        return [groups for needed in by_part for groups in needed]
    return [frozenset().union(*(needed[0] for needed in by_part))] if by_part and all(by_part) else []


def sample_sentences(patterns: Iterable[Pattern]) -> Iterator[Phrase]:
    """This function yields one sentence of each sort that these patterns can tell apart.

    Each place has one of the patterns' words for it, or some other word, or is left out. So has its modifier.
    """
    words = [word for pattern in patterns for word in placed_words(pattern) if word.group not in (ANY_WORD, NO_WORD)]
    for phrases in product(*(_sample_phrases(place, words) for place in PLACES)):
        if any(phrases):
            yield Phrase(Role.HEAD, tuple(filter(None, phrases)))


def _sample_phrases(place: Role, words: list[PlacedWord]) -> list[Phrase | None]:
    """This function returns one phrase of each sort for a part of a sentence, made from the patterns' words.

    NOTHING stands for a word that no pattern names, and None for one that is left out.
    """
    heads = dict.fromkeys(word.group for word in words if word.place == place and not word.is_modifier)
    modifiers = dict.fromkeys(word.group for word in words if word.place == place and word.is_modifier)
    phrases = [_phrase(place, head, modifier) for head in (*heads, NOTHING) for modifier in (*modifiers, None, NOTHING)]
    return [*phrases, None]


def _phrase(role: Role, head: int, modifier: int | None) -> Phrase:
    modifiers = () if modifier is None else (Phrase(Role.MODIFIER, group=modifier),)
    return Phrase(role, (Phrase(Role.HEAD, group=head), *modifiers))
