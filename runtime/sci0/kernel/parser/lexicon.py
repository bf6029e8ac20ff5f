"""This module splits a typed sentence into words, and looks them up in the vocabulary."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from sci0.formats.said import ANY_NUMBER
from sci0.formats.vocab import Suffix, Word, WordClass
from sci0.kernel.faults import kernel_call_fault

WORD_BUFFER = 50  # bytes, with the zero that ends the word


def split_words(text: bytes) -> Iterator[str]:
    """This function splits a sentence at its blanks, and drops all but letters and digits.

    Punctuation that stands alone ends the sentence, so `look , door` is read as `look`.
    """
    pieces = re.findall(rb"[^ \t\r\n]+", text)
    for word in takewhile(bool, (re.sub(rb"[^0-9A-Za-z]", b"", piece) for piece in pieces)):
        if len(word) >= WORD_BUFFER:
            message = f"Parse was given a word of {len(word)} characters, and has room for only {WORD_BUFFER - 1}"
            raise kernel_call_fault("Parse", message)
        yield word.decode("ascii")


class Lexicon:
    """The lexicon has a game's words, from vocab.000, and the suffixes that they may take, from vocab.901."""

    def __init__(self, words: Iterable[Word], suffixes: Iterable[Suffix]) -> None:
        self.words = {word.text: word for word in words}
        self.suffixes = [suffix for suffix in suffixes if "*" in suffix.pattern and "*" in suffix.root]

    def look_up(self, typed: str, synonym: Callable[[int], int] = int) -> Word | None:
        """This method tries the text as a word, then as a number, and then as a word with each suffix in turn.

        `synonym` returns the word group that stands for a group. By default that is the group itself.
        """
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
    """This function returns what a text would be without a suffix, or an empty string if it lacks that suffix."""
    start, _, end = suffix.pattern.partition("*")
    rest = text.removeprefix(start)
    if not (text.startswith(start) and rest.endswith(end)):
        return ""
    return suffix.root.replace("*", rest.removesuffix(end), 1)
