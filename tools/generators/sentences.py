"""This module makes random sentences and Said specs, and a small language of our own to try them in."""

from collections.abc import Sequence
from random import Random

from sci0.formats.said import ANY_NUMBER, ANY_WORD, NO_WORD, Operator
from sci0.formats.vocab import GRAMMAR, SUFFIXES, WORDS, Rule, Suffix, Table, Word, WordClass, parse_grammar
from sci0.kernel.parser.parser import MAX_WORDS, Parser, Vocabulary
from sci0.kernel.parser.syntax import Role

_NOUN = WordClass.NOUN
_VERB = WordClass.IMPERATIVE_VERB
_ADJECTIVE = WordClass.ADJECTIVE
_FIRST_GROUP = 250  # so that the groups' numbers run across the end of a byte
_FIRST_SYMBOL = 0x120  # of the grammar's phrases
_MAX_PHRASE_DEPTH = 8
_MAX_BRACKET_DEPTH = 2
_STRAY_GROUPS = (0, 0x8000, 0xFA00)  # words that no vocabulary has, for damaged specs

# The chance of each choice that the generator makes.
_GRAMMATICAL = 0.85  # a sentence follows the grammar
_PLAIN_WORD = 0.88  # a word is typed just as the vocabulary has it
_VERB_PART = 0.8  # a spec has something before its first slash
_WORD_AFTER_SLASH = 0.85
_NO_CLAIM = 0.2  # a spec ends with >
_HEAD_WORD = 0.9  # a part of a spec has a word before its modifiers
_ANOTHER_MODIFIER = 0.25
_NESTED = 0.15  # a word of a spec is replaced by a whole part in brackets
_ALTERNATIVE = 0.3
_OPTIONAL = 0.35

# The words of our language, by their classes. Words that are joined by = are synonyms.
_GROUPS = {
    _VERB: "look=examine=x give carry put",
    _NOUN: "door=gate key berry wolf 0=1=2=3=4=5=6=8=9 7=seven",
    _NOUN | _VERB: "lock",
    _NOUN | _ADJECTIVE: "gold",
    _ADJECTIVE: "red big",
    WordClass.ADVERB: "softly",
    WordClass.ARTICLE: "the=a",
    WordClass.PREPOSITION: "in to=at",
    WordClass.PRONOUN | _NOUN: "it",
}
_SUFFIXES = [
    Suffix("*s", _NOUN, "*", _NOUN),
    Suffix("*ies", _NOUN, "*y", _NOUN),
    Suffix("*ves", _NOUN, "*f", _NOUN),
    Suffix("*ed", _ADJECTIVE, "*", _VERB),
    Suffix("un*", _VERB, "*", _VERB),
]


def own_vocabulary() -> Vocabulary:
    """This function builds our language.

    It has every digit, as real vocabularies do. Without them, looking up a number runs off the end of the word list.
    """
    groups = [(classes, group) for classes, text in _GROUPS.items() for group in text.split()]
    words = [
        Word(text, classes, number)
        for number, (classes, group) in enumerate(groups, _FIRST_GROUP)
        for text in group.split("=")
    ]
    words.append(Word("thing", _NOUN, ANY_WORD))
    start, order, action, noun_phrase, place, *kinds = range(_FIRST_SYMBOL, _FIRST_SYMBOL + 11)
    verb, noun, adjective, adverb, article, preposition = kinds
    head, direct, indirect, modifier, silent = range(Role.HEAD, Role.HEAD + 5)
    phrases = {
        start: [[(head, order)]],
        order: [
            [(head, action)],
            [(head, action), (direct, noun_phrase)],
            [(head, action), (direct, noun_phrase), (indirect, place)],
            [(head, action), (indirect, noun_phrase), (direct, noun_phrase)],
            [(direct, noun_phrase)],
            [(modifier, adverb), (head, order)],
        ],
        action: [[(head, verb)], [(head, verb), (modifier, preposition)], [(head, action), (modifier, adverb)]],
        noun_phrase: [
            [(head, noun)],
            [(silent, article), (head, noun_phrase)],
            [(modifier, adjective), (head, noun_phrase)],
        ],
        place: [[(modifier, preposition), (head, noun_phrase)]],
    }
    masks = (_VERB, _NOUN, _ADJECTIVE, WordClass.ADVERB, WordClass.ARTICLE, WordClass.PREPOSITION)
    rules = [Rule(symbol, tuple(parts)) for symbol, choices in phrases.items() for parts in choices]
    rules += [Rule(kind, ((Role.WORD_OF_CLASS, mask),)) for kind, mask in zip(kinds, masks, strict=True)]
    return Vocabulary(
        WORDS.build(sorted(words)), SUFFIXES.build(Table(_SUFFIXES, b"\0")), GRAMMAR.build(Table(rules, bytes(20)))
    )


class SentenceGenerator:
    """This class makes sentences and specs out of one small handful of words, so that they often match."""

    def __init__(self, random: Random, vocabulary: Vocabulary, wanted: Sequence[int] = ()) -> None:
        """The handful has a word of each class, and words of each `wanted` group."""
        self.random = random
        self.rules = parse_grammar(vocabulary.grammar)
        self.lexicon = Parser(vocabulary).lexicon
        known = [word for word in self.lexicon.words.values() if word.text.isalnum()]
        choices = [[word for word in known if word.classes & kind] for kind in WordClass]
        choices += [[word for word in known if word.group == group] for group in wanted] * 3
        self.words = [random.choice(words) for words in choices if words]

    def sentence(self) -> str:
        random = self.random
        words = self._phrase(self.rules[0].symbol, 0) if random.random() < _GRAMMATICAL else []
        if not words:
            words = random.choices(self.words, k=random.randint(0, MAX_WORDS + 1))
        return " ".join(self._typed(word.text) for word in words[: MAX_WORDS + 1])

    def _phrase(self, symbol: int, depth: int) -> list[Word]:
        """This method returns the words of a random phrase that the grammar makes of this symbol."""
        parts = self.random.choice([rule for rule in self.rules if rule.symbol == symbol]).parts
        if parts[0][0] == Role.WORD_OF_CLASS:
            return [self.random.choice([word for word in self.words if word.classes & parts[0][1]] or self.words)]
        return [word for _, part in parts if depth < _MAX_PHRASE_DEPTH for word in self._phrase(part, depth + 1)]

    def _typed(self, text: str) -> str:
        """This method returns a word as a player might type it: now and then with a suffix, a slip or in capitals."""
        random = self.random
        if random.random() < _PLAIN_WORD:
            return text
        suffix = random.choice(self.lexicon.suffixes)
        cut = random.randint(0, len(text))
        derived = suffix.pattern.replace("*", text.removesuffix(suffix.root.partition("*")[2]))
        punctuated = text[:cut] + random.choice(",.'-!*é") + text[cut:]
        return random.choice([derived, derived, punctuated, text.upper(), text[:cut], f"\t{text} ", str(cut * 37), "?"])

    def spec(self, groups: Sequence[int]) -> list[int]:
        """This method returns the tokens of a well-formed spec, whose words are mostly of these groups."""
        random = self.random
        groups = [*groups, *groups, random.choice(self.words).group, ANY_WORD, random.choice([NO_WORD, ANY_NUMBER])]
        tokens = self._part(groups, 0) if random.random() < _VERB_PART else []
        for _ in range(random.randint(0 if tokens else 1, 2)):
            part = [Operator.SLASH, *self._part(groups, 0)]
            tokens += self._perhaps_optional(part) if random.random() < _WORD_AFTER_SLASH else [Operator.SLASH]
        if random.random() < _NO_CLAIM:
            tokens.append(Operator.NO_CLAIM)
        return tokens

    def _part(self, groups: Sequence[int], depth: int) -> list[int]:
        """This method returns what may stand between two slashes."""
        random = self.random
        tokens = self._choice(groups, depth) if random.random() < _HEAD_WORD else []
        while not tokens or random.random() < _ANOTHER_MODIFIER:
            tokens += self._perhaps_optional([Operator.MODIFIER, *self._choice(groups, depth)])
            if tokens[-1] == Operator.CLOSE_OPTIONAL:
                break
        return tokens

    def _choice(self, groups: Sequence[int], depth: int) -> list[int]:
        """This method returns one or more alternatives, with commas between them."""
        random = self.random
        tokens = [random.choice(groups)]
        if depth < _MAX_BRACKET_DEPTH and random.random() < _NESTED:
            brackets = [Operator.OPEN, Operator.CLOSE], [Operator.OPEN_OPTIONAL, Operator.CLOSE_OPTIONAL]
            opening, closing = random.choice(brackets)
            tokens = [opening, *self._part(groups, depth + 1), closing]
        return [*tokens, Operator.OR, *self._choice(groups, depth)] if random.random() < _ALTERNATIVE else tokens

    def _perhaps_optional(self, tokens: list[int]) -> list[int]:
        return (
            [Operator.OPEN_OPTIONAL, *tokens, Operator.CLOSE_OPTIONAL] if self.random.random() < _OPTIONAL else tokens
        )

    def damaged(self, tokens: Sequence[int]) -> list[int]:
        """This method returns a spec with a token or two dropped, added or changed."""
        random = self.random
        tokens = list(tokens)
        for _ in range(random.randint(1, 2)):
            index = random.randint(0, len(tokens))
            strays = [*Operator, Operator.SLASH, random.choice(self.words).group, random.choice(_STRAY_GROUPS)]
            tokens[index : index + random.randint(0, 1)] = random.choices(strays, k=random.randint(0, 1))
        return tokens
