"""This module turns what the conformance game's scripts note into the lines of notes.txt."""

import json
from collections.abc import Callable

from sci0.formats.words import word
from tools.recorder.plain import IDLE_CALL
from tools.recorder.trace import TracedCall


class NoteListener:
    """This listener picks the calls of `Note` and `NoteText` out of a trace. `string` reads a string on the heap."""

    def __init__(self, string: Callable[[int], str]) -> None:
        self.lines: list[str] = []
        self._string = string

    def __call__(self, call: TracedCall) -> None:
        if call.name == IDLE_CALL and call.arguments and call.result is None:
            has_text, label, *values = call.arguments
            text = [json.dumps(self._string(values.pop(0)))] if has_text else []
            numbers = [str(word(value)) for value in values]
            self.lines.append(" ".join([f"{call.tick:<4}", f"{self._string(label)}:", *text, *numbers]))
