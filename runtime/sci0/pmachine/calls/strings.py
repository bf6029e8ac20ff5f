"""Strings on the heap, and in text resources."""

import logging
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

from sci0.formats.grammar import to_cp437
from sci0.formats.words import word
from sci0.kernel.strings import FIRST_STRING, compare, format_text, read_number
from sci0.pmachine.calls.registry import DRAWS, Unsigned, call

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine


def stack_words(machine: "Machine", skip: int = 0) -> Iterator[int]:
    """The call's arguments, and then whatever lies beyond them."""
    return (word(machine.heap.word(at)) for at in count(machine.frame + 2 + 2 * skip, 2))


def far_text(machine: "Machine", number: int, index: int) -> str:
    strings = machine.hunk.text(number)
    if 0 <= index < len(strings):
        return strings[index]
    logging.getLogger("sci0").warning(
        "text.%03d has no string %d, so the game gets whatever follows it in memory", number, index
    )
    beyond = machine.hunk.text_and_beyond(number).split(b"\0")
    return beyond[index].decode("cp437") if 0 <= index < len(beyond) else ""


def take_text(machine: "Machine", words: Iterator[int]) -> tuple[str, int]:
    """A string's address, or a text resource's number and an index; and how many words that was."""
    first = next(words) & 0xFFFF
    return (machine.heap.text(first), 1) if first >= FIRST_STRING else (far_text(machine, first, next(words)), 2)


@call("Format", cost=DRAWS)
def format_(machine: "Machine", buffer: Unsigned) -> int:
    """The result grows in the buffer, so a %s of that same buffer reads what has been written over it."""
    heap, words = machine.heap, stack_words(machine, 1)
    at = buffer
    for piece in format_text(take_text(machine, words)[0], words.__next__, lambda: take_text(machine, words)[0]):
        heap.write(at, to_cp437(piece.text) + b"\0" * piece.is_field)
        at = Unsigned(at + len(piece.text))
    heap.write(at, b"\0")
    heap.warn_of_overrun(buffer, at + 1 - buffer)
    return buffer


@call("GetFarText", cost=DRAWS)
def get_far_text(machine: "Machine", number: int, index: int, buffer: Unsigned) -> int:
    machine.heap.set_string(buffer, to_cp437(far_text(machine, number, index)))
    return buffer


@call("ReadNumber")
def read_number_(machine: "Machine", string: Unsigned) -> int:
    return read_number(machine.heap.text(string))


@call("StrLen")
def str_len(machine: "Machine", string: Unsigned) -> int:
    return len(machine.heap.string(string))


@call("StrEnd")
def str_end(machine: "Machine", string: Unsigned) -> int:
    return string + len(machine.heap.string(string))


@call("StrCat")
def str_cat(machine: "Machine", buffer: Unsigned, more: Unsigned) -> int:
    machine.heap.set_string(str_end(machine, buffer), machine.heap.string(more))
    return buffer


@call("StrCpy")
def str_cpy(machine: "Machine", buffer: Unsigned, source: Unsigned, limit: Unsigned) -> int:
    """With a limit, a string that is shorter gets a second zero."""
    string = machine.heap.string(source)
    machine.heap.set_string(buffer, string if machine.argc == 2 else (string + b"\0")[: limit or None])
    return buffer


@call("StrCmp")
def str_cmp(machine: "Machine", first: Unsigned, second: Unsigned, limit: Unsigned) -> int:
    return compare(machine.heap.string(first), machine.heap.string(second), None if machine.argc == 2 else limit)


@call("StrAt")
def str_at(machine: "Machine", string: Unsigned, index: int, letter: int) -> int:
    at = string + index & 0xFFFF
    old = machine.heap.bytes[at]
    if machine.argc == 3:
        machine.heap.write(at, bytes([letter & 0xFF]))
    return old
