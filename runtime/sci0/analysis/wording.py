"""This module writes Said specs in their author's words.

A compiled spec keeps only the numbers of word groups, and each group has many synonyms. Where the script's source lies
with the game, the spec is looked up there. Otherwise each group is shown as its most likely word.
"""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from sci0.analysis.program import Program
from sci0.analysis.values import Spec
from sci0.errors import Sci0Error
from sci0.files import read_bytes
from sci0.formats.said import group_names, parse_spec, spec_text, spec_tokens
from sci0.formats.vocab import Vocab, Word, parse_words

_USUAL_VERBS = ("look", "take", "talk", "use", "open", "close", "put", "give", "touch", "ask", "go", "move", "read")
_SINGLE_QUOTED = re.compile(r"(?<![a-z])'([^'\n]+)'(?![a-z])")  # An apostrophe within a word opens no spec.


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
        return group_names(sorted(self.words, key=lambda word: (word.text not in _USUAL_VERBS, -counts[word.text])))

    def text(self, script: int, spec: Spec) -> str:
        """This method returns a spec of a script, in single quotes."""
        if script not in self._specs_in_sources:
            self._specs_in_sources[script] = self._read_source(script)
        tokens = parse_spec(spec.data)
        return f"'{self._specs_in_sources[script].get(tokens) or spec_text(tokens, self.names)}'"

    def words_of(self, script: int, spec: Spec) -> dict[int, str]:
        """This method returns the word that stands for each group in the text of a spec."""
        shown = re.findall(r"\w+", self.text(script, spec).lower())
        return {self._groups[word]: word for word in reversed(shown) if word in self._groups}

    def variant(self, script: int, spec: Spec, tokens: Iterable[int]) -> str:
        """This method returns other tokens, such as a correction of a spec, in the words of that spec."""
        return f"'{spec_text(tokens, self.names | self.words_of(script, spec))}'"

    @cached_property
    def _groups(self) -> dict[str, int]:
        return {word.text: word.group for word in self.words}

    def _read_source(self, script: int) -> dict[tuple[int, ...], str]:
        """This method returns the specs in a script's source, by the tokens that they compile to."""
        specs: dict[tuple[int, ...], str] = {}
        path = self._game.sources.get(f"{self._game.name('script', script)}.sc".lower())
        if not path:
            return specs
        with suppress(Sci0Error):
            for text in _SINGLE_QUOTED.findall(read_bytes(path).decode("cp437")):
                if all(word in self._groups for word in re.findall(r"\w+", text.lower())):
                    with suppress(Sci0Error):  # Not everything in single quotes is a spec.
                        specs.setdefault(spec_tokens(text, self._groups), text)
        return specs
