"""This module finds the line that printed a dialog, and the text resource that its words came from.

The kernel call that draws a dialog's text lies several calls deep inside Print, and games wrap Print in procedures of
their own. So the author's line is found by following the text. Every routine that was given the text as an argument
only passed it on, and the author's line is the one that called the outermost of those.
"""

from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sci0.authoring.debugger.listings import CodeBrowser
from sci0.authoring.debugger.stack import CallFrame, StackCopy, previous_instruction
from sci0.driver.running_game import RunningGame
from sci0.driver.transcript import Dialog
from sci0.errors import Sci0Error
from sci0.formats.opcodes import BRANCHES
from sci0.kernel.strings import FIRST_STRING


class TextEntry(NamedTuple):
    """This is one string of a text resource, as in `(Print 66 12)`."""

    resource: int
    number: int


@dataclass(frozen=True)
class MessageOrigin:
    """This says where a dialog came from."""

    stack: StackCopy  # as the dialog's text was drawn
    frame: CallFrame | None  # the one that has the author's line
    entry: TextEntry | None  # None if the text was a string of a script, or was put together in a buffer
    is_formatted: bool  # whether Format filled the text in


class MessageListener:
    """This class listens to a replay, for the dialog that has some index in the transcript."""

    def __init__(self, running: RunningGame, index: int, hooks: ExitStack) -> None:
        self._running = running
        self._index = index
        self._entries: dict[str, TextEntry] = {}  # by the text that was fetched
        self._templates: dict[str, str] = {}  # by the text that Format made of them
        self._template = ""  # of the call to Format that is under way
        self._drawn: tuple[str, StackCopy] | None = None
        hooks.enter_context(running.hooks.before_call("GetFarText", self._read_text))
        hooks.enter_context(running.hooks.before_call("Format", self._before_format))
        hooks.enter_context(running.hooks.after_call("Format", self._after_format))
        hooks.enter_context(running.hooks.after_call("DrawControl", self._after_draw_control))
        hooks.enter_context(running.hooks.on_rewind(self._after_rewind))

    def _read_text(self, arguments: list[int]) -> str:
        """This method returns the text that some arguments begin with, and notes it if it is in a text resource."""
        if self._drawn or not arguments:
            return ""
        if arguments[0] >= FIRST_STRING:
            return self._running.heap.text(arguments[0])
        with suppress(Sci0Error, IndexError):  # the script asks for a text that the game lacks
            entry = TextEntry(arguments[0], arguments[1])
            text = self._running.game.text(entry.resource)[entry.number]
            self._entries[text] = entry
            return text
        return ""

    def _before_format(self, arguments: list[int]) -> None:
        self._template = self._read_text(arguments[1:])

    def _after_format(self, _: list[int], buffer: int) -> None:
        text = self._running.heap.text(buffer)
        if not self._drawn and self._template != "%s":
            self._templates[text] = self._template

    def _after_draw_control(self, *_: object) -> None:
        entries = self._running.transcript.entries
        dialog = entries[self._index] if self._index < len(entries) else None
        if not self._drawn and isinstance(dialog, Dialog) and dialog.texts:
            machine = self._running.machine
            self._drawn = dialog.texts[0], StackCopy(machine, previous_instruction(machine))

    def _after_rewind(self) -> None:
        """This method forgets a dialog that the search through an opening has rewound, as another gets its index."""
        if self._index >= len(self._running.transcript.entries):
            self._drawn = None

    def origin(self, code: CodeBrowser) -> MessageOrigin | None:
        """This method says where the dialog came from, or returns None if the replay did not draw it."""
        if not self._drawn:
            return None
        text, stack = self._drawn
        template = self._templates.get(text, text)
        entry = self._entries.get(template)
        return MessageOrigin(stack, _authors_frame(stack, code, {text, template}, entry), entry, template != text)


def _authors_frame(stack: StackCopy, code: CodeBrowser, texts: set[str], entry: TextEntry | None) -> CallFrame | None:
    """This function returns the frame that has the author's line.

    If no routine was given the text, that is the innermost frame that is not in a method of a class.
    """

    def was_given_the_text(frame: CallFrame) -> bool:
        strings = (stack.names.heap.text(argument) for argument in frame.arguments if argument >= FIRST_STRING)
        has_the_entry = entry is not None and entry in pairwise(frame.arguments)
        return has_the_entry or not texts.isdisjoint(filter(None, strings))

    def is_in_a_class(frame: CallFrame) -> bool:
        routine = code.routine_at(frame.place) if frame.place else None
        return routine is not None and routine.owner is not None and routine.owner.is_class

    if given := [frame for frame in stack.frames if was_given_the_text(frame)]:
        callers = [frame for frame in stack.frames if frame.depth < given[-1].depth]
    else:
        callers = [frame for frame in stack.frames if not is_in_a_class(frame)]
    return next((frame for frame in callers if not _is_stock_answer(frame, code)), None)


def _is_stock_answer(frame: CallFrame, code: CodeBrowser) -> bool:
    """This function says whether a frame is in a procedure of script 0 that decides nothing, such as PrintOK."""
    routine = code.routine_at(frame.place) if frame.place and frame.place.script == 0 else None
    if routine is None or routine.owner is not None:
        return False
    return not any(instruction.opcode.name in BRANCHES for instruction in routine.code.values())
