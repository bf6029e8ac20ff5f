"""This module has what the formats' Construct grammars share: adapters, strings in code page 437, and offset tables."""

import io
import unicodedata
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from construct import Array, Construct, ConstructError, ExprAdapter, GreedyBytes, Int16ul, NullTerminated, StreamError

from sci0.errors import Sci0Error

if TYPE_CHECKING:
    Grammar: TypeAlias = Construct[Any, Any]
else:
    Grammar = Construct


def adapt(grammar: Grammar, decode: Callable[[Any], Any], encode: Callable[[Any], Any]) -> Grammar:
    """This function wraps a grammar so that it parses to a typed value, and builds from one."""
    return ExprAdapter(grammar, lambda value, _: decode(value), lambda value, _: encode(value))


def fields(parsed: Any) -> dict[str, Any]:
    """This function returns a parsed Struct's fields, without the private ones that Construct adds."""
    return {name: value for name, value in parsed.items() if not name.startswith("_")}


def parse(grammar: Grammar, data: bytes, what: str, **context: Any) -> Any:
    """This function parses `data`, and turns Construct's errors into a Sci0Error that calls the data `what`."""
    stream = io.BytesIO(data)
    try:
        return grammar.parse_stream(stream, **context)
    except StreamError:
        raise Sci0Error(f"truncated {what}: it needs more than its {len(data)} bytes") from None
    except ConstructError:
        raise Sci0Error(f"damaged {what} near byte {stream.tell()}") from None


# Word processors and web pages put these in a text where a person typed the plain characters that every font has.
_PLAIN_PUNCTUATION = {
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212",  # hyphens, dashes and the minus sign
    "'": "\u2018\u2019\u201a\u201b\u2032\u2039\u203a\u00b4\u02bc",  # single quotes, and what stands in for them
    '"': "\u201c\u201d\u201e\u201f\u2033",  # double quotes
    "*": "\u2022",  # the bullet
    "x": "\u00d7",  # the multiplication sign
    "/": "\u2044",  # the slash in a fraction
}
_PLAIN_CHARACTERS = {pasted: plain for plain, group in _PLAIN_PUNCTUATION.items() for pasted in group}
_INVISIBLE_CATEGORIES = ("Mn", "Cf")  # Unicode's accents, and marks such as the soft hyphen


def nearest_in_cp437(text: str) -> str:
    """This function replaces each character that code page 437 lacks with the nearest plain ones, if there are any."""
    return text if text.isascii() else "".join(map(_nearest_character, unicodedata.normalize("NFC", text)))


def _nearest_character(character: str) -> str:
    if character.encode("cp437", "ignore"):
        return character
    parts = character if character in _PLAIN_CHARACTERS else unicodedata.normalize("NFKD", character)
    visible = (part for part in parts if unicodedata.category(part) not in _INVISIBLE_CATEGORIES)
    plain = "".join(_PLAIN_CHARACTERS.get(part, part) for part in visible)
    return plain if plain.isascii() else character


def to_cp437(text: str) -> bytes:
    """This function encodes a text as SCI0's resources hold it. A curly quote, for example, becomes a straight one."""
    if text.isascii():
        return text.encode()
    try:
        return nearest_in_cp437(text).encode("cp437")
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise Sci0Error(
            f"SCI0's fonts have no {character!r} (U+{ord(character):04X}) and nothing like it; they use code page 437"
        ) from None


STRING = adapt(NullTerminated(GreedyBytes), lambda raw: raw.decode("cp437"), to_cp437)


class OffsetTable(Grammar):
    """An OffsetTable is a table of 16-bit offsets from the start of a resource, each of which points at an item.

    Parsing gives the list of items. Building writes the table, and puts the items at the end of the resource.
    """

    def __init__(self, count: Callable[[Any], int], item: Grammar) -> None:
        super().__init__()
        self.count = count
        self.item = item

    def _parse(self, stream: Any, context: Any, path: str) -> list[Any]:
        items = []
        for offset in Array(self.count(context), Int16ul).parse_stream(stream):
            stream.seek(offset)
            items.append(self.item.parse_stream(stream, budget=context._params.get("budget")))
        return items

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        table = stream.tell()
        offsets = []
        stream.write(bytes(Int16ul.sizeof() * len(obj)))
        for item in obj:
            offsets.append(stream.seek(0, io.SEEK_END))
            self.item.build_stream(item, stream)
        stream.seek(table)
        Array(len(obj), Int16ul).build_stream(offsets, stream)
        stream.seek(0, io.SEEK_END)
        return obj
