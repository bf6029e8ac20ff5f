"""A text resource is a row of strings, each ended by a zero byte."""

from construct import GreedyBytes

from sci0.formats.grammar import adapt, parse, to_cp437

TEXT = adapt(  # The bytes are split in one go, because Construct would read strings one character at a time.
    GreedyBytes,
    lambda data: data.decode("cp437").removesuffix("\0").split("\0") if data else [],
    lambda strings: b"".join(to_cp437(string) + b"\0" for string in strings),
)


def parse_text(data: bytes) -> list[str]:
    """This function returns the strings of a text resource. The last one may lack its zero byte."""
    strings: list[str] = parse(TEXT, data, "text")
    return strings
