"""What the conformance game's scripts note, as lines of text."""

import json
from collections.abc import Callable, Sequence

from sci0.kernel.words import word
from tools.recorder.plain import IDLE_CALL


def note(tick: int, call: str, arguments: Sequence[int], string: Callable[[int], str]) -> list[str]:
    """One line if this kernel call is a `Note` or a `NoteText`, and otherwise none."""
    if call != IDLE_CALL or not arguments:
        return []
    has_text, label, *values = arguments
    text = [json.dumps(string(values.pop(0)))] if has_text else []
    return [" ".join([f"{tick:<4}", f"{string(label)}:", *text, *(str(word(value)) for value in values)])]
