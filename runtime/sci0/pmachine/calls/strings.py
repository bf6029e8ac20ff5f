"""These kernel calls work on strings, on the heap and in text resources."""

import logging
from collections.abc import Iterator
from itertools import count

from sci0.formats.grammar import to_cp437
from sci0.formats.words import word
from sci0.kernel.strings import FIRST_STRING, compare, format_text, read_number
from sci0.pmachine.calls.registry import DRAWS, Unsigned, call
from sci0.pmachine.state import GameState


def stack_words(state: GameState, skip: int = 0) -> Iterator[int]:
    """This function yields the call's arguments as signed words, and then whatever lies beyond them on the stack."""
    return (word(state.heap.word(address)) for address in count(state.frame + 2 + 2 * skip, 2))


def far_text(state: GameState, number: int, index: int) -> str:
    """This function returns a line of a text resource [conformance quirks: a line that a text lacks]."""
    strings = state.hunk.text(number)
    if 0 <= index < len(strings):
        return strings[index]
    logging.getLogger("sci0").warning(
        "text.%03d has no string %d, so the game gets whatever follows it in memory", number, index
    )
    beyond = state.hunk.text_and_beyond(number).split(b"\0")
    return beyond[index].decode("cp437") if 0 <= index < len(beyond) else ""


def take_text(state: GameState, words: Iterator[int]) -> tuple[str, int]:
    """This function reads a text from the arguments, and returns it with the number of words that it took.

    A text is given either by its address, or by a text resource's number and a line's.
    """
    first = next(words) & 0xFFFF
    return (state.heap.text(first), 1) if first >= FIRST_STRING else (far_text(state, first, next(words)), 2)


@call("Format", cost=DRAWS)
def format_(state: GameState, buffer: Unsigned) -> int:
    """This call fills in a pattern's fields, writes the result to `buffer`, and returns that address.

    The result grows in the buffer, so a %s of that same buffer reads what has been written over it
    [conformance strings: into its own argument].
    """
    heap = state.heap
    words = stack_words(state, 1)

    def next_text() -> str:
        return take_text(state, words)[0]

    end: int = buffer
    for piece in format_text(next_text(), words.__next__, next_text):
        data = to_cp437(piece.text)
        heap.write(end, data + b"\0" if piece.is_field else data)
        end += len(piece.text)
    heap.write(end, b"\0")
    heap.warn_of_overrun(buffer, end + 1 - buffer)
    return buffer


@call("GetFarText", cost=DRAWS)
def get_far_text(state: GameState, number: int, index: int, buffer: Unsigned) -> int:
    state.heap.set_string(buffer, to_cp437(far_text(state, number, index)))
    return buffer


@call("ReadNumber")
def read_number_(state: GameState, string: Unsigned) -> int:
    return read_number(state.heap.text(string))


@call("StrLen")
def str_len(state: GameState, string: Unsigned) -> int:
    return len(state.heap.string(string))


@call("StrEnd")
def str_end(state: GameState, string: Unsigned) -> int:
    return string + len(state.heap.string(string))


@call("StrCat")
def str_cat(state: GameState, buffer: Unsigned, more: Unsigned) -> int:
    state.heap.set_string(str_end(state, buffer), state.heap.string(more))
    return buffer


@call("StrCpy")
def str_cpy(state: GameState, buffer: Unsigned, source: Unsigned, limit: Unsigned) -> int:
    """This call copies a string to `buffer`, and returns that address.

    With a limit, a shorter string gets a second zero [conformance strings: StrCpy, more than there are].
    """
    string = state.heap.string(source)
    state.heap.set_string(buffer, string if state.argc == 2 else (string + b"\0")[: limit or None])
    return buffer


@call("StrCmp")
def str_cmp(state: GameState, first: Unsigned, second: Unsigned, limit: Unsigned) -> int:
    return compare(state.heap.string(first), state.heap.string(second), None if state.argc == 2 else limit)


@call("StrAt")
def str_at(state: GameState, string: Unsigned, index: int, character: int) -> int:
    """This call returns a string's character, and with a third argument also replaces it."""
    address = string + index & 0xFFFF
    old = state.heap.bytes[address]
    if state.argc == 3:
        state.heap.write(address, bytes([character & 0xFF]))
    return old
