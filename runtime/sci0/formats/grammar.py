"""Pieces that the grammars share."""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from construct import Array, Construct, ConstructError, ExprAdapter, GreedyBytes, Int16ul, NullTerminated, StreamError

from sci0.errors import Sci0Error

if TYPE_CHECKING:
    Grammar: TypeAlias = Construct[Any, Any]
else:
    Grammar = Construct


def adapt(grammar: Grammar, decode: Callable[[Any], Any], encode: Callable[[Any], Any]) -> Grammar:
    """`grammar`, parsing to and building from a typed value."""
    return ExprAdapter(grammar, lambda value, _: decode(value), lambda value, _: encode(value))


def fields(parsed: Any) -> dict[str, Any]:
    """A parsed Struct's fields, without Construct's own."""
    return {name: value for name, value in parsed.items() if not name.startswith("_")}


def parse(grammar: Grammar, data: bytes, what: str, **context: Any) -> Any:
    stream = io.BytesIO(data)
    try:
        return grammar.parse_stream(stream, **context)
    except StreamError:
        raise Sci0Error(f"truncated {what}: it needs more than its {len(data)} bytes") from None
    except ConstructError:
        raise Sci0Error(f"damaged {what} near byte {stream.tell()}") from None


def to_cp437(text: str) -> bytes:
    try:
        return text.encode("cp437")
    except UnicodeEncodeError as error:
        letter = text[error.start]
        raise Sci0Error(f"{letter!r} (U+{ord(letter):04X}) is not in code page 437, which SCI0 fonts use") from None


STRING = adapt(NullTerminated(GreedyBytes), lambda raw: raw.decode("cp437"), to_cp437)


class OffsetTable(Grammar):
    """A table of 16-bit offsets from the start of the resource, standing for the items that they point at."""

    def __init__(self, count: Callable[[Any], int], item: Grammar) -> None:
        super().__init__()
        self.count, self.item = count, item

    def _parse(self, stream: Any, context: Any, path: str) -> list[Any]:
        items = []
        for offset in Array(self.count(context), Int16ul).parse_stream(stream):
            stream.seek(offset)
            items.append(self.item.parse_stream(stream, budget=context._params.get("budget")))
        return items

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        table, offsets = stream.tell(), []
        stream.write(bytes(2 * len(obj)))
        for item in obj:
            offsets.append(stream.seek(0, io.SEEK_END))
            self.item.build_stream(item, stream)
        stream.seek(table)
        Array(len(obj), Int16ul).build_stream(offsets, stream)
        stream.seek(0, io.SEEK_END)
        return obj
