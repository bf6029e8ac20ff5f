"""This module writes Said specs in their author's words.

A compiled spec keeps only the numbers of word groups, and each group has many synonyms. Where the script's source lies
with the game, the spec is looked up there. Otherwise each group is shown as its most likely word. `Wording.spell` is
the one function that does this, for findings, crash reports, listings and the tester alike.
"""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache

from sci0.analysis.program import Program
from sci0.analysis.source_outline import said_specs_of
from sci0.analysis.sources import sources_of
from sci0.analysis.values import Spec
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.said import group_names, parse_spec, spec_text, spec_tokens
from sci0.formats.vocab import Vocab, Word, parse_words

USUAL_VERBS = ("look", "take", "talk", "use", "open", "close", "put", "give", "touch", "ask", "go", "move", "read")
_WORD = re.compile(r"[\w-]+")


class Wording:
    """A wording chooses the words for one game's specs."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._game = program.game
        self._specs_in_sources: dict[int, dict[tuple[int, ...], str]] = {}

    @cached_property
    def words(self) -> list[Word]:
        """These are the words of the game's vocabulary. There are none if it cannot be read."""
        with suppress(Sci0Error):
            return parse_words(self._game.read("vocab", Vocab.WORDS))
        return []

    @cached_property
    def names(self) -> dict[int, str]:
        """This maps each group to one word: a usual verb, or else the word that the game's strings have most often."""
        strings = b" ".join(text for script in self._program.scripts.values() for text in script.strings.values())
        counts = Counter(re.findall("[a-z]+", strings.decode("cp437").lower()))
        return group_names(sorted(self.words, key=lambda word: (word.text not in USUAL_VERBS, -counts[word.text])))

    def spell(self, script: int | None, data: bytes) -> str:
        """This method returns a compiled spec in single quotes. `script` is the one that holds it, if that is known."""
        tokens = parse_spec(data)
        if script is not None and script not in self._specs_in_sources:
            self._specs_in_sources[script] = self._read_source(script)
        written = None if script is None else self._specs_in_sources[script].get(tokens)
        return f"'{written or spec_text(tokens, self.names)}'"

    def text(self, script: int, spec: Spec) -> str:
        """This method spells a spec that the reader has found in a script."""
        return self.spell(script, spec.data)

    def words_of(self, script: int, spec: Spec) -> dict[int, str]:
        """This method returns the word that stands for each group in the text of a spec."""
        shown = _WORD.findall(self.text(script, spec).lower())
        return {self._groups[word]: word for word in reversed(shown) if word in self._groups}

    def variant(self, script: int, spec: Spec, tokens: Iterable[int]) -> str:
        """This method returns other tokens, such as a correction of a spec, in the words of that spec."""
        return f"'{spec_text(tokens, self.names | self.words_of(script, spec))}'"

    def words_in_sources(self) -> Counter[str]:
        """This method counts the words of all the specs as their author wrote them. It needs the game's sources."""
        sources = filter(None, map(sources_of(self._game).script, self._game.numbers("script")))
        specs = (spec for source in sources for spec in said_specs_of(source.text))
        return Counter(word for spec in specs for word in _WORD.findall(spec.lower()))

    @cached_property
    def _groups(self) -> dict[str, int]:
        return {word.text: word.group for word in self.words}

    def _read_source(self, script: int) -> dict[tuple[int, ...], str]:
        """This method returns the specs in a script's source, by the tokens that they compile to."""
        specs: dict[tuple[int, ...], str] = {}
        source = sources_of(self._game).script(script)
        for text in dict.fromkeys(said_specs_of(source.text) if source else ()):
            words = _WORD.findall(text.lower())
            if all(word in self._groups for word in words):  # The error for an unknown word is slow to make.
                with suppress(Sci0Error):
                    specs.setdefault(spec_tokens(text, {word: self._groups[word] for word in words}), text)
        return specs


@lru_cache(maxsize=2)
def wording_of(game: Game) -> Wording:
    """This function returns a game's wording, which all callers share."""
    return Wording(sources_of(game).program)
