"""Random sentences and Said specs, and a small language of our own to try them in."""

from collections.abc import Sequence
from random import Random

from sci0.formats.said import ANY_NUMBER, ANY_WORD, NO_WORD, Operator
from sci0.formats.vocab import GRAMMAR, SUFFIXES, WORDS, Rule, Suffix, Table, Word, WordClass, parse_grammar
from sci0.kernel.parser.parser import MAX_WORDS, Parser, Vocabulary
from sci0.kernel.parser.syntax import Role

_NOUN, _VERB, _ADJECTIVE = WordClass.NOUN, WordClass.IMPERATIVE_VERB, WordClass.ADJECTIVE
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
    """It has every digit, as real ones do: without, looking up a number runs off the end of the list."""
    groups = [(classes, group) for classes, text in _GROUPS.items() for group in text.split()]
    words = [Word(text, classes, at) for at, (classes, group) in enumerate(groups, 250) for text in group.split("=")]
    words.append(Word("thing", _NOUN, ANY_WORD))
    start, order, action, thing, place, *kinds = range(0x120, 0x12B)
    verb, noun, adjective, adverb, article, preposition = kinds
    head, direct, indirect, modifier, silent = range(Role.HEAD, Role.HEAD + 5)
    phrases = {
        start: [[(head, order)]],
        order: [
            [(head, action)],
            [(head, action), (direct, thing)],
            [(head, action), (direct, thing), (indirect, place)],
            [(head, action), (indirect, thing), (direct, thing)],
            [(direct, thing)],
            [(modifier, adverb), (head, order)],
        ],
        action: [[(head, verb)], [(head, verb), (modifier, preposition)], [(head, action), (modifier, adverb)]],
        thing: [[(head, noun)], [(silent, article), (head, thing)], [(modifier, adjective), (head, thing)]],
        place: [[(modifier, preposition), (head, thing)]],
    }
    masks = (_VERB, _NOUN, _ADJECTIVE, WordClass.ADVERB, WordClass.ARTICLE, WordClass.PREPOSITION)
    rules = [Rule(symbol, tuple(parts)) for symbol, choices in phrases.items() for parts in choices]
    rules += [Rule(kind, ((Role.WORD_OF_CLASS, mask),)) for kind, mask in zip(kinds, masks, strict=True)]
    return Vocabulary(
        WORDS.build(sorted(words)), SUFFIXES.build(Table(_SUFFIXES, b"\0")), GRAMMAR.build(Table(rules, bytes(20)))
    )


class Writer:
    """Makes sentences and specs out of one small handful of words, so that they often match."""

    def __init__(self, random: Random, vocabulary: Vocabulary, wanted: Sequence[int] = ()) -> None:
        """The handful has a word of each class, and of each `wanted` group."""
        self.random, self.rules = random, parse_grammar(vocabulary.grammar)
        self.lexicon = Parser(vocabulary).lexicon
        known = [word for word in self.lexicon.words.values() if word.text.isalnum()]
        choices = [[word for word in known if word.classes & kind] for kind in WordClass]
        choices += [[word for word in known if word.group == group] for group in wanted] * 3
        self.words = [random.choice(words) for words in choices if words]

    def sentence(self) -> str:
        random = self.random
        words = self._phrase(self.rules[0].symbol, 0) if random.random() < 0.85 else []
        words = words or random.choices(self.words, k=random.randint(0, MAX_WORDS + 1))
        return " ".join(self._typed(word.text) for word in words[: MAX_WORDS + 1])

    def _phrase(self, symbol: int, depth: int) -> list[Word]:
        parts = self.random.choice([rule for rule in self.rules if rule.symbol == symbol]).parts
        if parts[0][0] == Role.WORD_OF_CLASS:
            return [self.random.choice([word for word in self.words if word.classes & parts[0][1]] or self.words)]
        return [word for _, part in parts if depth < 8 for word in self._phrase(part, depth + 1)]

    def _typed(self, text: str) -> str:
        random = self.random
        if random.random() < 0.88:
            return text
        suffix, cut = random.choice(self.lexicon.suffixes), random.randint(0, len(text))
        derived = suffix.pattern.replace("*", text.removesuffix(suffix.root.partition("*")[2]))
        signed = text[:cut] + random.choice(",.'-!*é") + text[cut:]
        return random.choice([derived, derived, signed, text.upper(), text[:cut], f"\t{text} ", str(cut * 37), "?"])

    def spec(self, groups: Sequence[int]) -> list[int]:
        """Well formed, and mostly of these groups."""
        random = self.random
        groups = [*groups, *groups, random.choice(self.words).group, ANY_WORD, random.choice([NO_WORD, ANY_NUMBER])]
        tokens = self._part(groups, 0) if random.random() < 0.8 else []
        for _ in range(random.randint(not tokens, 2)):
            part = [Operator.SLASH, *self._part(groups, 0)]
            tokens += self._perhaps_optional(part) if random.random() < 0.85 else [Operator.SLASH]
        return tokens + [Operator.NO_CLAIM] * (random.random() < 0.2)

    def _part(self, groups: Sequence[int], depth: int) -> list[int]:
        random = self.random
        tokens = self._choice(groups, depth) if random.random() < 0.9 else []
        while not tokens or random.random() < 0.25:
            tokens += self._perhaps_optional([Operator.MODIFIER, *self._choice(groups, depth)])
            if tokens[-1] == Operator.CLOSE_OPTIONAL:
                break
        return tokens

    def _choice(self, groups: Sequence[int], depth: int) -> list[int]:
        random = self.random
        tokens = [random.choice(groups)]
        if depth < 2 and random.random() < 0.15:
            brackets = [Operator.OPEN, Operator.CLOSE], [Operator.OPEN_OPTIONAL, Operator.CLOSE_OPTIONAL]
            opening, closing = random.choice(brackets)
            tokens = [opening, *self._part(groups, depth + 1), closing]
        return [*tokens, Operator.OR, *self._choice(groups, depth)] if random.random() < 0.3 else tokens

    def _perhaps_optional(self, tokens: list[int]) -> list[int]:
        return [Operator.OPEN_OPTIONAL, *tokens, Operator.CLOSE_OPTIONAL] if self.random.random() < 0.35 else tokens

    def damaged(self, tokens: Sequence[int]) -> list[int]:
        """With a token or two dropped, added or changed."""
        random, tokens = self.random, list(tokens)
        for _ in range(random.randint(1, 2)):
            at = random.randint(0, len(tokens))
            strays = [*Operator, Operator.SLASH, random.choice(self.words).group, random.choice([0, 0x8000, 0xFA00])]
            tokens[at : at + random.randint(0, 1)] = random.choices(strays, k=random.randint(0, 1))
        return tokens
