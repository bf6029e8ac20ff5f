"""Which sentences a Said spec can match, going by the game's words and grammar."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from sci0.formats.said import ANY_NUMBER, ANY_WORD, NO_WORD
from sci0.formats.vocab import Rule, Suffix, Word, WordClass
from sci0.kernel.parser.parser import NOTHING
from sci0.kernel.parser.specs import Pattern
from sci0.kernel.parser.syntax import Phrase, Role

PLACES = (Role.HEAD, Role.DIRECT_OBJECT, Role.INDIRECT_OBJECT)  # the first is the verb
_ALL_CLASSES = 0xFFF


class Language:
    """`words` are those that can be typed, and `synonyms` the pairs of groups that any script swaps."""

    def __init__(
        self, words: Iterable[Word], suffixes: list[Suffix], rules: list[Rule], synonyms: Iterable[tuple[int, int]]
    ) -> None:
        self.classes: dict[int, int] = defaultdict(
            int, {ANY_WORD: _ALL_CLASSES, ANY_NUMBER: WordClass.NOUN}
        )  # by group
        for word in words:
            self.classes[word.group] |= word.classes
        for group, classes in self.classes.items():
            for suffix in suffixes:
                self.classes[group] |= suffix.classes if classes & suffix.root_classes else 0
        for typed, meant in synonyms:
            self.classes[meant] |= self.classes[typed]
        self._fitting = {role: _classes_heading(rules, role) for role in PLACES} | {Role.MODIFIER: _ALL_CLASSES}

    def misfits(self, pattern: Pattern, role: Role = Role.HEAD) -> list[tuple[int, Role]]:
        """The groups that a pattern needs in places where the grammar never puts them. With any, nothing matches."""
        if pattern.group is not None:
            return [] if self.classes[pattern.group] & self._fitting[role] else [(pattern.group, role)]
        if pattern.role == Role.OPTIONAL:
            return []
        inner = role if role is Role.MODIFIER or pattern.role == Role.HEAD else Role(pattern.role)
        found = [self.misfits(part, inner) for part in pattern.parts]
        return [] if pattern.choice and not all(found) else [misfit for each in found for misfit in each]


def _classes_heading(rules: list[Rule], role: Role) -> int:
    """The classes of the words that can be the main word of the sentence, or of a phrase in that role."""
    given = rules[:1] if role == Role.HEAD else rules
    classes, symbols = 0, list({symbol for rule in given for part, symbol in rule.parts if part == role})
    for wanted in symbols:
        for part, symbol in (part for rule in rules if rule.symbol == wanted for part in rule.parts):
            if part == Role.HEAD and symbol not in symbols:
                symbols.append(symbol)
            classes |= symbol if part == Role.WORD_OF_CLASS else _ALL_CLASSES if part == Role.ANY_WORD else 0
    return classes


def groups_in(pattern: Pattern, place: int = Role.HEAD, modifies: bool = False) -> Iterator[tuple[int, bool, int]]:
    """Each word's place, whether it is a modifier there, and its group."""
    if pattern.group is not None:
        yield place, modifies, pattern.group
    place = pattern.role if pattern.role in PLACES[1:] else place
    for part in pattern.parts:
        yield from groups_in(part, place, modifies or pattern.role == Role.MODIFIER)


def shapes(patterns: Iterable[Pattern]) -> Iterator[Phrase]:
    """Sentences that stand for all that these patterns can tell apart: each place has one of their words for it,
    some other word, or none, and likewise a modifier.
    """
    named: dict[tuple[int, bool], dict[int | None, None]] = {key: {} for key in product(PLACES, (False, True))}
    for place, modifies, group in (found for pattern in patterns for found in groups_in(pattern)):
        if group not in (ANY_WORD, NO_WORD):
            named[place, modifies][group] = None
    phrases = [
        [
            _phrase(place, word, modifier)
            for word in (*named[place, False], NOTHING)
            for modifier in (*named[place, True], None, NOTHING)
        ]
        + [None]
        for place in PLACES
    ]
    return (Phrase(Role.HEAD, tuple(filter(None, parts))) for parts in product(*phrases) if any(parts))


def _phrase(role: Role, word: int | None, modifier: int | None) -> Phrase:
    modifiers = () if modifier is None else (Phrase(Role.MODIFIER, group=modifier),)
    return Phrase(role, (Phrase(Role.HEAD, group=word), *modifiers))
