"""Making up sentences that Said specs match. The game's own parser is the judge."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from sci0.authoring.checks.scripts.sentences import PLACES
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.said import ANY_WORD, NO_WORD
from sci0.formats.vocab import WordClass
from sci0.kernel.events import SPEECH
from sci0.kernel.objects import Waiting
from sci0.kernel.parser.parser import Parser, Vocabulary
from sci0.kernel.parser.specs import Pattern, compile_spec
from sci0.kernel.parser.syntax import Role

_LINKS = ("with", "to", "about", "in", "on", "")  # before an indirect object
_PLAIN_TRIES, _TRIES = 3, 30  # the first have the usual word for each thing, and nothing optional
_LONGEST = 38  # letters, which any input line holds


@dataclass
class _Hearer:
    """Stands in for the event and for the game."""

    claimed: int = 0
    type: int = SPEECH

    def word_fail(self, word: str) -> Waiting[None]:
        yield from ()

    def syntax_fail(self) -> Waiting[None]:
        yield from ()


class Phrasebook:
    def __init__(self, game: Game) -> None:
        self.parser = Parser(Vocabulary.of(game))
        words = [word for word in self.parser.lexicon.words.values() if word.text.isalnum()]
        self.words: dict[int, list[str]] = defaultdict(list)
        usage = _usage(game)
        for word in sorted(words, key=lambda word: (-usage[word.text] * (len(word.text) > 1), len(word.text))):
            self.words[word.group].append(word.text)
        self.known = {word.text for word in words}
        nouns = [word.text for word in words if word.classes == WordClass.NOUN]
        self.nouns = [noun for noun in nouns if usage[noun] > 1] or nouns or [""]
        self.verbs = [word.text for word in words if word.classes & WordClass.IMPERATIVE_VERB] or [""]
        self._found: dict[tuple[bytes, ...], str | None] = {}

    def sentence(self, *specs: bytes) -> str | None:
        """One that all of them match. It is the same whoever asks, and whenever."""
        if specs not in self._found:
            dice, compiled = Random(b"".join(specs)), [compile_spec(spec) for spec in specs]
            patterns = [each.pattern for each in compiled if not each.refusal]
            tries = (self._attempt(patterns, dice, plain=count < _PLAIN_TRIES) for count in range(_TRIES))
            self._found[specs] = next((text for text in tries if self._matches(text, specs)), None)
        return self._found[specs]

    def stray(self, dice: Random) -> str:
        """One that nobody has thought of."""
        return (
            f"{dice.choice(self.verbs)} {dice.choice([*dice.choices(self.nouns, k=3), '', 'qwzx'])}".strip() or "qwzx"
        )

    def _matches(self, text: str, specs: Sequence[bytes]) -> bool:
        hearer = _Hearer()
        for _ in self.parser.parse(text.encode("cp437"), hearer, hearer):
            pass
        return 0 < len(text) <= _LONGEST and not hearer.claimed and all(map(self.parser.matches, specs))

    def _attempt(self, patterns: list[Pattern], dice: Random, plain: bool) -> str:
        """Choose a word for each place that the specs have one for, and put them in some likely order."""
        heads: dict[int, str] = {}
        modifiers: dict[int, list[str]] = defaultdict(list)
        for place, modifies, group in (found for pattern in patterns for found in _choose(pattern, dice, plain)):
            words = self.words.get(group) or [""]
            words = words if plain else dice.sample(words, 1)
            if modifies:
                modifiers[place].append(words[0])
            elif group == ANY_WORD:
                heads.setdefault(place, dice.choice(self.nouns) if place != Role.HEAD else "")
            elif group != NO_WORD:
                heads[place] = words[0]
        verb = heads.get(Role.HEAD) or (
            "look" if "look" in self.known and (plain or dice.random() < 0.7) else dice.choice(self.verbs)
        )
        thing, other = ([*modifiers[place], heads.get(place, "")] for place in PLACES[1:])
        if any(other):
            thing = thing if any(thing) or dice.random() < 0.5 else [dice.choice(self.nouns)]
            other.insert(0, dice.choice([link for link in _LINKS if not link or link in self.known]))
        particles = modifiers[Role.HEAD]
        order = [*particles, *thing] if plain or dice.random() < 0.6 else [*thing, *particles]
        return " ".join(filter(None, [verb, *order, *other]))


def _usage(game: Game) -> Counter[str]:
    """How often the game itself uses each word, which tells the usual one of a group from its synonyms."""
    usage: Counter[str] = Counter()
    for key in (key for key in game.resources if key.kind in ("text", "script")):
        with suppress(Sci0Error):
            usage.update(re.findall("[a-z]+", game.read(*key).decode("cp437").lower()))
    return usage


def _choose(
    pattern: Pattern, dice: Random, plain: bool, place: int = Role.HEAD, modifies: bool = False
) -> Iterator[tuple[int, bool, int]]:
    """One way through a pattern: each word's place, whether it is a modifier there, and its group."""
    if pattern.group is not None:
        yield place, modifies, pattern.group
    elif pattern.parts and (pattern.role != Role.OPTIONAL or (not plain and dice.random() < 0.5)):
        place = pattern.role if pattern.role in PLACES[1:] else place
        for part in [dice.choice(pattern.parts)] if pattern.choice else pattern.parts:
            yield from _choose(part, dice, plain, place, modifies or pattern.role == Role.MODIFIER)
