"""From typed text to the words of the vocabulary."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from sci0.formats.said import ANY_NUMBER
from sci0.formats.vocab import Suffix, Word, WordClass
from sci0.kernel.faults import Fault

WORD_BUFFER = 50  # bytes, with the zero that ends the word


def split_words(text: bytes) -> Iterator[str]:
    """Only blanks part words. Other signs are dropped, and one that stands alone ends the sentence: `look , door`."""
    pieces = re.findall(rb"[^ \t\r\n]+", text)
    for word in takewhile(bool, (re.sub(rb"[^0-9A-Za-z]", b"", piece) for piece in pieces)):
        if len(word) >= WORD_BUFFER:
            raise Fault(f"Parse was given a word of {len(word)} letters, and has room for {WORD_BUFFER - 1}")
        yield word.decode("ascii")


class Lexicon:
    def __init__(self, words: Iterable[Word], suffixes: Iterable[Suffix]) -> None:
        self.words = {word.text: word for word in words}
        self.suffixes = [suffix for suffix in suffixes if "*" in suffix.pattern and "*" in suffix.root]

    def look_up(self, typed: str, synonym: Callable[[int], int] = int) -> Word | None:
        """A word of the vocabulary, else a number, else a word with the first suffix that fits."""
        text = typed.lower()
        if word := self.words.get(text):
            return Word(text, word.classes, synonym(word.group))
        if text[0].isdigit():
            return Word(text, WordClass.NOUN, ANY_NUMBER) if text.isdigit() else None
        for suffix in self.suffixes:
            root = self.words.get(_root(text, suffix))
            if root and root.classes & suffix.root_classes:
                return Word(text, suffix.classes, synonym(root.group))
        return None


def _root(text: str, suffix: Suffix) -> str:
    start, _, end = suffix.pattern.partition("*")
    rest = text.removeprefix(start)
    if not (text.startswith(start) and rest.endswith(end)):
        return ""
    return suffix.root.replace("*", rest.removesuffix(end), 1)
