"""Text resources: strings ended by a zero byte."""

from construct import GreedyRange

from sci0.formats.grammar import STRING, parse

TEXT = GreedyRange(STRING)


def parse_text(data: bytes) -> list[str]:
    return list(parse(TEXT, data if data.endswith(b"\0") or not data else data + b"\0", "text"))
