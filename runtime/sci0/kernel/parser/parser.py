"""Parse and Said, and what they remember from one call to the next."""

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
from sci0.kernel.parser.matching import matches
from sci0.kernel.parser.specs import compile_spec
from sci0.kernel.parser.syntax import Phrase, Syntax
from sci0.kernel.rewindable import Rewindable

MAX_WORDS = 9
NOTHING = 0x1000  # a group that no word has
NO_SENTENCE = Phrase(role=0, group=-1)  # Said follows a null pointer, and takes what it finds for a word

# Both calls watch the interpreter's own stack, which every send under way has a share of. These are bytes of it.
USUAL_STACK = 4916  # free when a game's User calls Parse
PARSE_STACK, STEP_STACK = 1342, 148  # Parse needs the first, and the second for each step of a reading
SAID_STACK = 1088  # with less, Said fails on any spec


class Speech(Protocol):
    claimed: int

    @property
    def type(self) -> int: ...


class Listener(Protocol):
    """The game, which Parse tells what it could not understand."""

    def word_fail(self, word: str) -> Waiting[None]: ...

    def syntax_fail(self) -> Waiting[None]: ...


class Vocabulary(NamedTuple):
    """The three resources, kept as bytes so that copying a parser costs nothing."""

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
    """None of this is in a saved game, and restarting or restoring leaves it as it is."""

    STATE = ("vocabulary", "words", "tree", "it", "claimed")

    vocabulary: Vocabulary
    words: list[Word] = field(default_factory=list)  # of the last sentence, as far as they were known
    tree: Phrase = NO_SENTENCE  # of the last sentence that got as far as the grammar
    it: int = NOTHING  # the group that a pronoun stands for
    claimed: bool = False  # shared by both calls, so one made from inside wordFail changes how Parse goes on

    @property
    def lexicon(self) -> Lexicon:
        return _language(self.vocabulary)[0]

    def parse(
        self, text: bytes, event: Speech, game: Listener, synonym: Callable[[int], int] = int, stack: int = USUAL_STACK
    ) -> Waiting[bool]:
        """Whether the text is a sentence. If it is not, the event is claimed."""
        self.claimed, understood = False, False
        words, unknown = self._look_up(text, synonym)
        self.words = words
        if unknown:
            self.claimed = True
            yield from game.word_fail(unknown)
        # The zero that ends a list of ten words lands on their count, so the game hears nothing of such a sentence.
        if len(words) in (0, MAX_WORDS + 1):
            self.claimed = True
        elif not self.claimed:
            understood = self._read(words, stack)
            if not understood:
                self.claimed = True
                yield from game.syntax_fail()
        event.claimed = int(self.claimed)
        return understood

    def _look_up(self, text: bytes, synonym: Callable[[int], int]) -> tuple[list[Word], str]:
        """The words up to the first unknown one, and that one as it was typed."""
        words: list[Word] = []
        for typed in split_words(text):
            word = self.lexicon.look_up(typed, synonym)
            if word is None:
                return words, typed
            if word.classes & WordClass.PRONOUN:
                word = Word(word.text, WordClass.NOUN, self.it)
            words.append(word)
            if len(words) > MAX_WORDS + 1:
                break
        return words, ""

    def _read(self, words: list[Word], stack: int) -> bool:
        tree = None
        if len(words) <= MAX_WORDS:  # an eleventh word overruns the list, and what is left there is no sentence
            sentence = list(takewhile(lambda word: word.group, words))  # a word of group 0 reads as the end
            tree = _language(self.vocabulary)[1].read(sentence, (stack - PARSE_STACK) // STEP_STACK)
        self.tree = tree or NO_SENTENCE
        self.it = self.tree.direct_object() or self.it
        return tree is not None

    def said(self, spec: bytes, event: Speech | None, stack: int = USUAL_STACK) -> bool:
        """Whether the last sentence matches, if its `event` is still unclaimed. A match claims it, unless with `>`."""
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
            raise Fault(
                f"Bad Said Spec '{self.spec_text(spec)}': {compiled.refusal}",
                FaultKind.BAD_SAID_SPEC,
                self.spec_text(spec),
            )
        matched = matches(self.tree, compiled.pattern)
        self.claimed = matched and compiled.claims
        event.claimed = int(self.claimed)
        return matched

    def matches(self, spec: bytes) -> bool:
        """Whether the last sentence matches a spec, claimed or not. Nothing changes."""
        compiled = compile_spec(spec)
        return not compiled.refusal and matches(self.tree, compiled.pattern)

    def spec_text(self, spec: bytes) -> str:
        return spec_text(parse_spec(spec), group_names(parse_words(self.vocabulary.words)))
