"""Said specs in their author's words. A compiled spec keeps only groups, each of which has many words."""

import re
from collections import Counter
from contextlib import suppress
from functools import cache, cached_property

from sci0.analysis.program import Program
from sci0.analysis.values import Spec
from sci0.errors import Sci0Error
from sci0.files import read_bytes
from sci0.formats.said import group_names, parse_spec, spec_text, spec_tokens
from sci0.formats.vocab import Vocab, Word, parse_words

_USUAL_VERBS = ("look", "take", "talk", "use", "open", "close", "put", "give", "touch", "ask", "go", "move", "read")
_QUOTED = re.compile(r"(?<![a-z])'([^'\n]+)'(?![a-z])")


class Wording:
    def __init__(self, program: Program) -> None:
        self.program, self.game = program, program.game
        self._in_source = cache(self._read_source)

    @cached_property
    def words(self) -> list[Word]:
        with suppress(Sci0Error):
            return parse_words(self.game.read("vocab", Vocab.WORDS))
        return []

    @cached_property
    def names(self) -> dict[int, str]:
        """For each group, the word that the game's strings have most often."""
        said = b" ".join(text for unit in self.program.scripts.values() for text in unit.strings.values())
        counts = Counter(re.findall("[a-z]+", said.decode("cp437").lower()))
        return group_names(sorted(self.words, key=lambda word: (word.text not in _USUAL_VERBS, -counts[word.text])))

    def text(self, script: int, spec: Spec) -> str:
        """As in the script's source, if that lies with the game."""
        tokens = parse_spec(spec.data)
        return f"'{self._in_source(script).get(tokens) or spec_text(tokens, self.names)}'"

    def word(self, script: int, spec: Spec, group: int) -> str:
        """The word that stands for a group in that text."""
        shown = re.findall(r"\w+", self.text(script, spec).lower())
        return next((word.text for word in self.words if word.group == group and word.text in shown), str(group))

    def _read_source(self, script: int) -> dict[tuple[int, ...], str]:
        groups, found = {word.text: word.group for word in self.words}, dict[tuple[int, ...], str]()
        with suppress(Sci0Error, KeyError):
            source = read_bytes(self.game.sources[f"{self.game.name('script', script)}.sc".lower()])
            for text in _QUOTED.findall(source.decode("cp437")):
                if all(word in groups for word in re.findall(r"\w+", text.lower())):
                    with suppress(Sci0Error):
                        found.setdefault(spec_tokens(text, groups), text)
        return found
