"""A text resource is a row of strings, each of which a zero byte ends."""

import re
import unicodedata

from construct import GreedyBytes

from sci0.errors import Sci0Error
from sci0.formats.grammar import adapt, nearest_in_cp437, parse, to_cp437

# This is the most that a resource can have in a volume, whose header counts it and four more bytes in one word.
MOST_PACKED_BYTES = 0xFFFF - 4

# These are the no-break space, dashes, curly quotes and the ellipsis, which few fonts have.
PASTED_PUNCTUATION = re.compile("[\xa0\u2010-\u2015\u2018-\u201f\u2026]")
# Latin-1 has the five codes that Windows-1252 lacks. The last is for characters that only the game's fonts have.
_AUTHORS_ENCODINGS = ("windows-1252", "latin-1", "cp437")

# The bytes are split at once, because Construct would read a row of its own strings one character at a time.
TEXT = adapt(
    GreedyBytes,
    lambda data: data.decode("cp437").removesuffix("\0").split("\0") if data else [],
    lambda strings: b"".join(to_cp437(string) + b"\0" for string in strings),
)


def with_plain_punctuation(text: str) -> str:
    """This function puts plain punctuation in place of a word processor's."""
    return PASTED_PUNCTUATION.sub(lambda mark: nearest_in_cp437(mark[0]).replace("\xa0", " "), text)


def as_companion_stores(text: str) -> bytes:
    """This function encodes what an author typed as SCI Companion does, which is in Windows-1252."""
    stored = bytearray()
    for character in unicodedata.normalize("NFC", text):
        byte = next(filter(None, (character.encode(encoding, "ignore") for encoding in _AUTHORS_ENCODINGS)), b"")
        if not byte:
            raise Sci0Error(
                f"a game cannot hold {character!r} (U+{ord(character):04X}); write the hexadecimal number of the "
                "font's character instead, as \\82 in a script or \\x82 in a text"
            )
        stored += byte
    return bytes(stored)


def parse_text(data: bytes) -> list[str]:
    """This function returns a text resource's entries. The zero after the last one may be missing."""
    strings: list[str] = parse(TEXT, data, "text")
    return strings
