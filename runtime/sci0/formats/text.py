"""A text resource is a row of strings, each of which a zero byte ends."""

from construct import GreedyBytes

from sci0.formats.grammar import adapt, parse, to_cp437

# This is the most that a resource can have in a volume, whose header counts it and four more bytes in one word.
MOST_PACKED_BYTES = 0xFFFF - 4

# The bytes are split at once, because Construct would read a row of its own strings one character at a time.
TEXT = adapt(
    GreedyBytes,
    lambda data: data.decode("cp437").removesuffix("\0").split("\0") if data else [],
    lambda strings: b"".join(to_cp437(string) + b"\0" for string in strings),
)


def parse_text(data: bytes) -> list[str]:
    """This function returns a text resource's entries. The zero after the last one may be missing."""
    strings: list[str] = parse(TEXT, data, "text")
    return strings
