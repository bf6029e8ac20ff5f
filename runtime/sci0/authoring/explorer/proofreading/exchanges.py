"""An exchange is one thing that the player did, with the texts that the game then showed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sci0.analysis.conventions import HANDLE_EVENT
from sci0.driver.actions import Action
from sci0.driver.running_game import RunningGame
from sci0.driver.transcript import Dialog, Sentence
from sci0.formats.said import parse_spec
from sci0.pmachine import registers as r


class Caller(NamedTuple):
    """A caller is the instruction to which a dialog is due, such as a room's call of Print."""

    script: int
    offset: int  # of the instruction's last byte


class DialogText(NamedTuple):
    """This is what one dialog said."""

    title: str
    text: str
    buttons: tuple[str, ...]
    caller: Caller | None  # None if only the class library had a part in it


@dataclass(frozen=True)
class Exchange:
    """An exchange holds only plain values, so it can be sent from one process to another."""

    room: int
    action: Action | None  # None if the player only waited
    texts: tuple[DialogText, ...]
    sentence: Sentence | None  # what the parser made of the action, if that is a sentence
    effects: tuple[str, ...]  # in words, such as "+2 points"
    setting: tuple[Action, ...]  # what had been done since entering the room, without the waits and the answers
    is_forced: bool  # whether it took a state that no player may be able to reach

    @property
    def named_groups(self) -> set[int]:
        """These are the word groups that the specs which matched the sentence name."""
        return (
            {token for match in self.sentence.matches for token in parse_spec(match.spec)} if self.sentence else set()
        )


class _CallUnderWay(NamedTuple):
    """This is a method or a procedure that is running."""

    script: int
    offset: int
    selector: str  # or "" for a procedure
    argument_count: int


class DialogCallers:
    """This class listens to a running game, and notes the room and the caller of each dialog that opens."""

    def __init__(self, running: RunningGame) -> None:
        self._running = running
        self._origins: dict[int, tuple[int, Caller | None]] = {}  # by the dialog's index in the transcript
        running.hooks.after_call("NewWindow", self._note)

    def texts_since(self, first_entry: int, room: int) -> Iterator[DialogText]:
        """This method yields what a room has said from one entry of the transcript on. It leaves out the input line."""
        entries = self._running.transcript.entries
        for index in range(first_entry, len(entries)):
            dialog = entries[index]
            shown_in, caller = self._origins.get(index, (None, None))
            if isinstance(dialog, Dialog) and dialog.texts and shown_in == room and (caller or not dialog.has_field):
                yield DialogText(dialog.title, dialog.text, dialog.buttons, caller)

    def _note(self, *_: object) -> None:
        self._origins[len(self._running.transcript.entries) - 1] = self._running.room_number, self._caller()

    def _caller(self) -> Caller | None:
        """This method returns the call in the author's own code that has led to the library's Print.

        It passes over a wrapper of Print, which is a procedure that has arguments or that another script has called.
        It stops where the class library handles an event, since the code further out only passes events on.
        """
        running = self._running
        is_library = running.conventions.is_library
        frames = list(self._frames())
        printing = [index for index, frame in enumerate(frames) if is_library(frame.script) and not frame.selector]
        for frame, outer in pairwise(frames[max(printing, default=0) :]):
            if is_library(frame.script):
                if frame.selector == HANDLE_EVENT:
                    break
            elif frame.selector or (not frame.argument_count and outer.script == frame.script):
                return Caller(frame.script, frame.offset)
        return None

    def _frames(self) -> Iterator[_CallUnderWay]:
        """This method yields the calls that are under way, the innermost first. It is far quicker than `call_stack`."""
        running = self._running
        machine = running.machine
        rows = [machine.registers.tolist(), *machine.cpu[machine.registers[r.DEPTH] : 0 : -1].tolist()]
        for inside, saved in pairwise(rows):
            if place := running.names.script_at(inside[r.PC] - 1):
                selector = running.names.selector(saved[r.SELECTOR]) if saved[r.RECEIVER] else ""
                yield _CallUnderWay(*place, selector, running.heap.word(inside[r.PARAMETERS]))
