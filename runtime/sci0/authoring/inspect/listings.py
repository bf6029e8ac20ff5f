"""This module lists vocab resources as lines for people to read."""

from collections.abc import Callable, Iterable, Iterator

from sci0.formats import vocab
from sci0.formats.text_source import class_names, dump_words
from sci0.formats.vocab import Vocab

_BYTES_IN_A_LINE = 16


def vocab_lines(number: int, data: bytes) -> Iterable[str]:
    """This function lists a vocab resource. One whose purpose we do not know is shown as bytes."""
    return _VOCAB_LISTERS.get(number, _byte_lines)(data)


def _numbered(entries: Iterable[object]) -> Iterator[str]:
    return (f"{index:4} {entry}" for index, entry in enumerate(entries))


def _suffix_lines(data: bytes) -> Iterator[str]:
    for pattern, classes, root, root_classes in vocab.parse_suffixes(data):
        yield f"{pattern} is {class_names(classes)} if {root} is {class_names(root_classes)}"


def _grammar_lines(data: bytes) -> Iterator[str]:
    for symbol, parts in vocab.parse_grammar(data):
        yield f"{symbol:03x} = " + " ".join(f"{role:03x}:{filler:03x}" for role, filler in parts)


def _byte_lines(data: bytes) -> Iterator[str]:
    for offset in range(0, len(data), _BYTES_IN_A_LINE):
        yield f"{offset:04x} {data[offset : offset + _BYTES_IN_A_LINE].hex(' ')}"


_VOCAB_LISTERS: dict[int, Callable[[bytes], Iterable[str]]] = {
    Vocab.WORDS: dump_words,
    Vocab.GRAMMAR: _grammar_lines,
    Vocab.SUFFIXES: _suffix_lines,
    Vocab.OFFSETS: lambda data: _numbered(vocab.parse_offsets(data)),
    Vocab.CLASSES: lambda data: _numbered(f"script {script}" for script in vocab.parse_classes(data)),
    Vocab.SELECTORS: lambda data: _numbered(vocab.parse_selectors(data)),
    Vocab.OPCODES: lambda data: _numbered(opcode.name for opcode in vocab.parse_opcodes(data)),
    Vocab.KERNEL_NAMES: lambda data: _numbered(vocab.parse_kernel_names(data)),
}
