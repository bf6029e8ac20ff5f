"""Text resources: strings ended by a zero byte."""

from construct import GreedyBytes

from sci0.formats.grammar import adapt, parse, to_cp437

TEXT = adapt(  # split at once, as a row of Construct's strings is read letter by letter
    GreedyBytes,
    lambda data: data.decode("cp437").removesuffix("\0").split("\0") if data else [],
    lambda strings: b"".join(to_cp437(string) + b"\0" for string in strings),
)


def parse_text(data: bytes) -> list[str]:
    """The last zero may be missing."""
    strings: list[str] = parse(TEXT, data, "text")
    return strings
