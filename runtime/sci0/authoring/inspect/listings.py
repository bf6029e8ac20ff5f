"""Texts and vocabularies as lines to read."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from sci0.formats import vocab
from sci0.formats.source import quote
from sci0.formats.text import parse_text
from sci0.formats.vocab import Vocab, WordClass

_BYTES_A_LINE = 16


def text_lines(data: bytes) -> Iterator[str]:
    return _numbered(map(quote, parse_text(data)))


def vocab_lines(number: int, data: bytes) -> Iterable[str]:
    """One whose use is not known is shown as bytes."""
    return _VOCABULARIES.get(number, _bytes)(data)


def _numbered(entries: Iterable[object]) -> Iterator[str]:
    return (f"{index:4} {entry}" for index, entry in enumerate(entries))


def _classes(bits: int) -> str:
    return "+".join(str(kind.name).lower().replace("_", "-") for kind in WordClass if bits & kind) or "no-class"


def _words(data: bytes) -> Iterator[str]:
    """A line for each group of synonyms."""
    for group, words in groupby(
        sorted(vocab.parse_words(data), key=attrgetter("group", "classes")), attrgetter("group")
    ):
        kinds = groupby(words, attrgetter("classes"))
        yield f"{group:4} " + "; ".join(
            f"{_classes(bits)}: {' '.join(it.text for it in alike)}" for bits, alike in kinds
        )


def _suffixes(data: bytes) -> Iterator[str]:
    for pattern, classes, root, root_classes in vocab.parse_suffixes(data):
        yield f"{pattern} is {_classes(classes)} if {root} is {_classes(root_classes)}"


def _grammar(data: bytes) -> Iterator[str]:
    for symbol, parts in vocab.parse_grammar(data):
        yield f"{symbol:03x} = " + " ".join(f"{role:03x}:{filler:03x}" for role, filler in parts)


def _bytes(data: bytes) -> Iterator[str]:
    return (f"{at:04x} {data[at : at + _BYTES_A_LINE].hex(' ')}" for at in range(0, len(data), _BYTES_A_LINE))


_VOCABULARIES: dict[int, Callable[[bytes], Iterable[str]]] = {
    Vocab.WORDS: _words,
    Vocab.GRAMMAR: _grammar,
    Vocab.SUFFIXES: _suffixes,
    Vocab.OFFSETS: lambda data: _numbered(vocab.parse_offsets(data)),
    Vocab.CLASSES: lambda data: _numbered(f"script {script}" for script in vocab.parse_classes(data)),
    Vocab.SELECTORS: lambda data: _numbered(vocab.parse_selectors(data)),
    Vocab.OPCODES: lambda data: _numbered(opcode.name for opcode in vocab.parse_opcodes(data)),
    Vocab.KERNEL_NAMES: lambda data: _numbered(vocab.parse_kernel_names(data)),
}
