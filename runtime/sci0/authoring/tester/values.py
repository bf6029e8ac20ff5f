"""A word, as an author types it."""

import re

from sci0.errors import Sci0Error
from sci0.scene.language.constants import CONSTANTS

_NUMBER = re.compile(r"-?[0-9]{1,5}|\$(?P<hex>[0-9a-fA-F]{1,4})")


def parse_value(text: str) -> int:
    text = text.strip()
    if match := _NUMBER.fullmatch(text):
        value = int(match["hex"], 16) if match["hex"] else int(text)
        if -0x8000 <= value <= 0xFFFF:
            return value
    if isinstance(constant := CONSTANTS.get(text, CONSTANTS.get(text.upper())), int):
        return constant
    raise Sci0Error(f"{text[:40]!r} is no value; write -32768 to 65535, or the like of $800 or TRUE")
