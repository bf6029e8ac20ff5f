"""This module has Parse and Said, and what they remember from one call to the next."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple, Protocol

from sci0.errors import blame
from sci0.formats.container import Key
from sci0.formats.game import Game
from sci0.formats.said import could_be_compiled, group_names, parse_spec, spec_text
from sci0.formats.vocab import Vocab, Word, WordClass, parse_findable_words, parse_grammar, parse_suffixes, parse_words
from sci0.kernel.events import SPEECH
from sci0.kernel.faults import Fault, FaultKind
from sci0.kernel.objects import Waiting
from sci0.kernel.parser.lexicon import Lexicon, split_words
from sci0.kernel.parser.specs import compile_spec, matches
from sci0.kernel.parser.syntax import Phrase, Syntax
from sci0.kernel.rewindable import Rewindable

MAX_WORDS = 9  # in a sentence
NOTHING = 0x1000  # a group that no word has
NO_SENTENCE = Phrase(role=0, group=-1)  # Said follows a null pointer, and takes what it finds for a word

# Both calls give up when the processor's stack runs low, and every send under way takes a share of it. These are bytes.
USUAL_STACK = 4916  # what is free when a game's User calls Parse
PARSE_STACK = 1342  # what Parse needs for itself
STEP_STACK = 148  # what it needs for each step of a derivation
SAID_STACK = 1088  # with less than this, Said fails on any spec


class SpeechEvent(Protocol):
    """Parse and Said use these properties of an Event object."""

    claimed: int

    @property
    def type(self) -> int: ...


class ParseListener(Protocol):
    """Parse tells the game, through these methods, what it could not understand."""

    def word_fail(self, word: str) -> Waiting[None]: ...

    def syntax_fail(self) -> Waiting[None]: ...


class Vocabulary(NamedTuple):
    """A vocabulary is the parser's three resources. They are kept as bytes, so that checkpoints can share them."""

    words: bytes
    suffixes: bytes
    grammar: bytes

    @classmethod
    def of(cls, game: Game) -> "Vocabulary":
        return cls(*(game.read("vocab", number) for number in (Vocab.WORDS, Vocab.SUFFIXES, Vocab.GRAMMAR)))


@lru_cache(maxsize=4)
def _language(vocabulary: Vocabulary) -> tuple[Lexicon, Syntax]:
    with blame(Key("vocab", Vocab.WORDS)):
        words = parse_findable_words(vocabulary.words)
    with blame(Key("vocab", Vocab.SUFFIXES)):
        lexicon = Lexicon(words, parse_suffixes(vocabulary.suffixes))
    with blame(Key("vocab", Vocab.GRAMMAR)):
        return lexicon, Syntax(parse_grammar(vocabulary.grammar))


@dataclass
class Parser(Rewindable):
    """The parser remembers the last sentence. A saved game holds none of this, and a restart leaves it as it is."""

    STATE = ("vocabulary", "words", "tree", "pronoun_group", "claimed")

    vocabulary: Vocabulary
    words: list[Word] = field(default_factory=list)  # of the last sentence, as far as they were known
    tree: Phrase = NO_SENTENCE  # of the last sentence that got as far as the grammar
    pronoun_group: int = NOTHING  # the word group that "it" stands for
    claimed: bool = False  # shared by both calls, so one made from inside wordFail changes how Parse goes on

    @property
    def lexicon(self) -> Lexicon:
        return _language(self.vocabulary)[0]

    def parse(
        self,
        text: bytes,
        event: SpeechEvent,
        game: ParseListener,
        synonym: Callable[[int], int] = int,
        stack: int = USUAL_STACK,
    ) -> Waiting[bool]:
        """Parse returns whether the text is a sentence of the game's grammar. If it is not, Parse claims the event."""
        self.claimed = False
        understood = False
        words, unknown = self._look_up(text, synonym)
        self.words = words
        if unknown:
            self.claimed = True
            yield from game.word_fail(unknown)
        # The zero that ends a list of ten words lands on their count, so the game hears nothing of such a sentence.
        if len(words) in (0, MAX_WORDS + 1):
            self.claimed = True
        elif not self.claimed:
            understood = self._build_tree(words, stack)
            if not understood:
                self.claimed = True
                yield from game.syntax_fail()
        event.claimed = int(self.claimed)
        return understood

    def _look_up(self, text: bytes, synonym: Callable[[int], int]) -> tuple[list[Word], str]:
        """This method returns the words up to the first unknown one, and that one as it was typed."""
        words: list[Word] = []
        for typed in split_words(text):
            word = self.lexicon.look_up(typed, synonym)
            if word is None:
                return words, typed
            if word.classes & WordClass.PRONOUN:
                word = Word(word.text, WordClass.NOUN, self.pronoun_group)
            words.append(word)
            if len(words) > MAX_WORDS + 1:
                break
        return words, ""

    def _build_tree(self, words: list[Word], stack: int) -> bool:
        """This method makes the tree that Said will match, and returns whether the words have one."""
        tree = None
        if len(words) <= MAX_WORDS:  # an eleventh word overruns the list, and what is left there is no sentence
            sentence = list(takewhile(lambda word: word.group, words))  # a word of group 0 reads as the end
            tree = _language(self.vocabulary)[1].read(sentence, (stack - PARSE_STACK) // STEP_STACK)
        self.tree = tree or NO_SENTENCE
        self.pronoun_group = self.tree.direct_object() or self.pronoun_group
        return tree is not None

    def said(
        self,
        spec: bytes,
        event: SpeechEvent | None,
        stack: int = USUAL_STACK,
        spell: Callable[[bytes], str] | None = None,
    ) -> bool:
        """Said returns whether the last sentence matches a spec, unless its event has been claimed.

        A match claims the event, unless the spec ends with `>`. `spell` writes a refused spec in its author's words.
        """
        if event is None or event.claimed or not event.type & SPEECH:
            self.claimed = True
            return False
        if stack < SAID_STACK:
            raise Fault("out of said stack: Said was called from too deep inside other calls", FaultKind.STACK_OVERFLOW)
        compiled = compile_spec(spec)
        if compiled.refusal and not could_be_compiled(parse_spec(spec)):
            raise Fault(
                "Bad Said Spec: Said was given no spec; give it one in single quotes, as in (Said 'look')",
                FaultKind.BAD_SAID_SPEC,
            )
        if compiled.refusal:
            text = spell(spec) if spell else f"'{self.spec_text(spec)}'"
            raise Fault(f"Bad Said Spec {text}: {compiled.refusal}", FaultKind.BAD_SAID_SPEC, self.spec_text(spec))
        matched = matches(self.tree, compiled.pattern)
        self.claimed = matched and compiled.claims
        event.claimed = int(self.claimed)
        return matched

    def matches(self, spec: bytes) -> bool:
        """This method says whether the last sentence matches a spec, claimed or not. It changes nothing."""
        compiled = compile_spec(spec)
        return not compiled.refusal and matches(self.tree, compiled.pattern)

    def spec_text(self, spec: bytes) -> str:
        """This method returns a spec as its author would write it, with a word for each group."""
        return spec_text(parse_spec(spec), group_names(parse_words(self.vocabulary.words)))
