"""This module makes up sentences that match Said specs.

A spec says which word groups may stand as the verb, the direct object and the indirect object, but not in what order a
player would type them. So the sentence maker guesses, and asks the game's own parser whether each guess matches.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from sci0.analysis.wording import USUAL_VERBS, wording_of
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.said import ANY_WORD, NO_WORD
from sci0.formats.vocab import Word, WordClass
from sci0.kernel.events import SPEECH
from sci0.kernel.objects import Waiting
from sci0.kernel.parser.parser import Parser, Vocabulary
from sci0.kernel.parser.specs import Pattern, compile_spec
from sci0.kernel.parser.syntax import Role

_OBJECT_ROLES = (Role.DIRECT_OBJECT, Role.INDIRECT_OBJECT)
_PREPOSITIONS = ("with", "to", "about", "in", "on")  # One of these, or none, goes before an indirect object.
# This is the one that a player would choose after a verb. After any other verb it is "with".
_USUAL_PREPOSITIONS = {
    **dict.fromkeys(("give", "show", "offer", "feed", "return", "tie", "attach", "read", "say", "talk"), "to"),
    **dict.fromkeys(("ask", "tell"), "about"),
    **dict.fromkeys(("put", "place", "drop", "pour", "insert", "throw", "hide"), "in"),
    **dict.fromkeys(("take", "get", "remove", "buy", "steal"), "from"),
    "use": "on",
}
_USUAL_VERB = "look"  # for a spec that leaves the verb open
_UNKNOWN_WORD = "qwzx"
_GUESSES = 30  # for one sentence
_PLAIN_GUESSES = 3  # The first guesses use the commonest word of each group, and leave out all that is optional.
_LONGEST = 38  # characters. The input line of any game holds this many.
_EVEN_CHANCE = 0.5
_USUAL_VERB_CHANCE = 0.7
_PARTICLE_FIRST_CHANCE = 0.6  # "pick up can" rather than "pick can up"


@dataclass
class _ParserStandIn:
    """This class stands in for the event and the game object when the parser is run without a game."""

    claimed: int = 0
    type: int = SPEECH

    def word_fail(self, word: str) -> Waiting[None]:
        yield from ()

    def syntax_fail(self) -> Waiting[None]:
        yield from ()


class _WantedWord(NamedTuple):
    """This is a word group that a spec asks for in some role, as the main word there or as a modifier of it."""

    role: int
    is_modifier: bool
    group: int


class SentenceMaker:
    """A sentence maker makes up sentences from one game's vocabulary, in the words that a player would choose.

    Of a group's synonyms it prefers a usual verb, then the word in the author's specs, and then that in the texts.
    """

    def __init__(self, game: Game) -> None:
        self._parser = Parser(Vocabulary.of(game))
        self.lexicon = self._parser.lexicon
        words = [word for word in self.lexicon.words.values() if word.text.isalnum()]
        usage = _word_usage(game)
        self._words_by_group: dict[int, list[str]] = defaultdict(list)  # the best first
        written = wording_of(game).words_in_sources()

        def rank(word: Word) -> tuple[bool, int, int, int]:
            return word.text not in USUAL_VERBS, -written[word.text], -usage[word.text], len(word.text)

        for word in sorted(words, key=rank):
            self._words_by_group[word.group].append(word.text)
        self._known = {word.text for word in words}
        nouns = [word.text for word in words if word.classes == WordClass.NOUN]
        self._nouns = [noun for noun in nouns if usage[noun] > 1] or nouns or [""]
        self._verbs = [word.text for word in words if word.classes & WordClass.IMPERATIVE_VERB] or [""]
        self._made: dict[tuple[bytes, ...], str | None] = {}

    def matching(self, *specs: bytes) -> str | None:
        """This method returns a sentence that matches all the specs, or None. The same specs always get the same."""
        if specs not in self._made:
            self._made[specs] = next(self.examples(*specs), None)
        return self._made[specs]

    def examples(self, *specs: bytes) -> Iterator[str]:
        """This method yields sentences that match all the specs, the plainest first. Some may come more than once."""
        random = Random(b"".join(specs))
        patterns = [compiled.pattern for compiled in map(compile_spec, specs) if not compiled.refusal]
        guesses = (self._guess(patterns, random, is_plain=number < _PLAIN_GUESSES) for number in range(_GUESSES))
        return (text for text in guesses if self.matches(text, specs))

    def random_sentence(self, random: Random) -> str:
        """This method returns a verb, usually with a noun, that the game's author has probably not thought of."""
        verb = random.choice(self._verbs)
        noun = random.choice([*random.choices(self._nouns, k=3), "", _UNKNOWN_WORD])
        return f"{verb} {noun}".strip() or _UNKNOWN_WORD

    def matches(self, text: str, specs: Sequence[bytes]) -> bool:
        """This method says whether the game's parser understands a sentence, and finds that it matches every spec."""
        stand_in = _ParserStandIn()
        for _ in self._parser.parse(text.encode("cp437"), stand_in, stand_in):
            pass
        return 0 < len(text) <= _LONGEST and not stand_in.claimed and all(map(self._parser.matches, specs))

    def _guess(self, patterns: list[Pattern], random: Random, is_plain: bool) -> str:
        """This method chooses a word for each role that the patterns fill, and puts the words in a likely order."""
        main_words: dict[int, str] = {}
        modifiers: dict[int, list[str]] = defaultdict(list)
        for pattern in patterns:
            for role, is_modifier, group in _wanted_words(pattern, random, is_plain):
                synonyms = self._words_by_group.get(group) or [""]
                word = synonyms[0] if is_plain else random.choice(synonyms)
                if is_modifier:
                    modifiers[role].append(word)
                elif group == ANY_WORD:
                    main_words.setdefault(role, "" if role == Role.HEAD else random.choice(self._nouns))
                elif group != NO_WORD:
                    main_words[role] = word
        verb = main_words.get(Role.HEAD) or self._any_verb(random, is_plain)
        direct, indirect = ([*modifiers[role], main_words.get(role, "")] for role in _OBJECT_ROLES)
        if any(indirect):
            if not any(direct) and random.random() >= _EVEN_CHANCE:
                direct = [random.choice(self._nouns)]
            prepositions = [*(word for word in _PREPOSITIONS if word in self._known), ""]
            indirect.insert(0, _USUAL_PREPOSITIONS.get(verb, "with") if is_plain else random.choice(prepositions))
        particles = modifiers[Role.HEAD]
        if is_plain or random.random() < _PARTICLE_FIRST_CHANCE:
            words = [verb, *particles, *direct, *indirect]
        else:
            words = [verb, *direct, *particles, *indirect]
        return " ".join(word for word in words if word)

    def _any_verb(self, random: Random, is_plain: bool) -> str:
        if _USUAL_VERB in self._known and (is_plain or random.random() < _USUAL_VERB_CHANCE):
            return _USUAL_VERB
        return random.choice(self._verbs)


def _word_usage(game: Game) -> Counter[str]:
    """This function counts the words in a game's texts and scripts. Single characters there are mostly code."""
    usage: Counter[str] = Counter()
    for key in game.resources:
        if key.kind in ("text", "script"):
            with suppress(Sci0Error):
                usage.update(re.findall("[a-z]{2,}", game.read(*key).decode("cp437").lower()))
    return usage


def _wanted_words(
    pattern: Pattern, random: Random, is_plain: bool, role: int = Role.HEAD, is_modifier: bool = False
) -> Iterator[_WantedWord]:
    """This function takes one way through a pattern's alternatives and options, and yields the words on that way."""
    if pattern.group is not None:
        yield _WantedWord(role, is_modifier, pattern.group)
        return
    if not pattern.parts or (pattern.role == Role.OPTIONAL and (is_plain or random.random() >= _EVEN_CHANCE)):
        return
    if pattern.role in _OBJECT_ROLES:
        role = pattern.role
    parts = [random.choice(pattern.parts)] if pattern.choice else pattern.parts
    for part in parts:
        yield from _wanted_words(part, random, is_plain, role, is_modifier or pattern.role == Role.MODIFIER)
