"""The transcript holds the dialogs that a game has shown and the sentences that were typed to it, in order."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from sci0.formats.said import END, SPEC_EXTENT
from sci0.formats.vocab import Word
from sci0.formats.window import ControlType
from sci0.formats.words import word
from sci0.pmachine import registers as r
from sci0.pmachine.machine import Machine
from sci0.pmachine.menus import HeapBar
from sci0.pmachine.names import Names
from sci0.pmachine.records import HeapControl

_LONGEST_SPEC = 512  # bytes; the interpreter cannot take a Said spec of even a quarter of this


@dataclass(frozen=True)
class Dialog:
    """A Dialog is a window that the game opened, with the controls that it drew there."""

    tick: int
    window: int  # the window's address
    title: str
    texts: tuple[str, ...] = ()
    buttons: tuple[str, ...] = ()
    has_field: bool = False  # whether it has an edit field
    drawn: frozenset[int] = frozenset()  # the addresses of its controls
    icons: tuple[tuple[int, int, int], ...] = ()  # the view, loop and cel with which each was first drawn

    @property
    def text(self) -> str:
        return "\n".join(self.texts)

    @property
    def asks(self) -> bool:
        """A dialog asks for an answer if it has buttons or an edit field. Any key closes the other dialogs."""
        return bool(self.buttons or self.has_field)


@dataclass(frozen=True)
class SaidMatch:
    """A SaidMatch is a Said spec that a sentence matched."""

    spec: bytes
    script: int | None  # the script in which the spec lies
    offset: int
    receiver: str  # the name of the object whose method called Said


@dataclass(frozen=True)
class Sentence:
    """A Sentence is a line that the game gave to the text parser, with what came of it."""

    tick: int
    text: str
    words: tuple[Word, ...] = ()  # up to the first word that the parser did not know
    understood: bool = False
    matches: tuple[SaidMatch, ...] = ()
    claimed: bool = False  # whether the last of the matches claimed the sentence, so that no other spec is tried


def _count_dialogs(entries: Iterable[Dialog | Sentence]) -> int:
    """This function counts the dialogs that say something. The input line and other prompts do not count."""
    return sum(1 for entry in entries if isinstance(entry, Dialog) and entry.texts and not entry.has_field)


class Transcript:
    """The transcript listens to the game's kernel calls.

    An entry is replaced and never changed in place, so a checkpoint needs only a copy of the list.
    """

    def __init__(self, machine: Machine, names: Names) -> None:
        self._machine = machine
        self._kernel = machine.kernel
        self._names = names
        self.entries: list[Dialog | Sentence] = []
        self.uncounted_dialogs = 0  # `dialog_count` leaves out this many, which closed before it was last restarted
        machine.hooks.after_call("NewWindow", self._after_new_window)
        machine.hooks.after_call("DrawControl", self._after_draw_control)
        machine.hooks.before_call("Parse", self._before_parse)
        machine.hooks.after_call("Parse", self._after_parse)
        machine.hooks.after_call("Said", self._after_said)
        machine.hooks.after_call("MenuSelect", self._after_menu_select)

    @property
    def sentences(self) -> list[Sentence]:
        return [entry for entry in self.entries if isinstance(entry, Sentence)]

    @property
    def open_dialogs(self) -> list[Dialog]:
        """This property holds the dialogs on the screen, from the back to the front."""
        found = (self._dialog_in(window.address) for window in self._kernel.windows.open)
        return [dialog for _, dialog in filter(None, found)]

    @property
    def modal(self) -> Dialog | None:
        """This property is the dialog in which the game is waiting.

        A modal dialog keeps its window as the current port, while a modeless one gives the port back to the picture.
        """
        port = self._kernel.graph.port
        found = self._dialog_in(port.address) if port in self._kernel.windows.open else None
        return found[1] if found else None

    @property
    def last_print(self) -> str:
        dialog = self.last_dialog
        return dialog.text if dialog else ""

    @property
    def last_dialog(self) -> Dialog | None:
        """This property is the newest dialog with a text since the last sentence.

        A prompt counts only while it is open.
        """
        for entry in reversed(self.entries):
            if isinstance(entry, Sentence):
                break
            if entry.texts and (not entry.has_field or entry in self.open_dialogs):
                return entry
        return None

    @property
    def last_buttons(self) -> str:
        """This property is the labels of `last_dialog`'s buttons, as in "Yes|No"."""
        dialog = self.last_dialog
        return "|".join(dialog.buttons) if dialog else ""

    @property
    def dialog_count(self) -> int:
        """This property is how many dialogs with a text and no edit field have been shown since `restart_count`."""
        return _count_dialogs(self.entries) - self.uncounted_dialogs

    def restart_count(self) -> None:
        """This method makes `dialog_count` start again from the dialogs that are open now."""
        self.uncounted_dialogs = _count_dialogs(self.entries) - _count_dialogs(self.open_dialogs)

    def _dialog_in(self, window: int) -> tuple[int, Dialog] | None:
        """This method returns the newest dialog whose window is at an address, and its index."""
        for index in reversed(range(len(self.entries))):
            entry = self.entries[index]
            if isinstance(entry, Dialog) and entry.window == window:
                return index, entry
        return None

    def _last_sentence(self) -> tuple[int, Sentence] | None:
        """This method returns the newest sentence, and its index."""
        for index in reversed(range(len(self.entries))):
            entry = self.entries[index]
            if isinstance(entry, Sentence):
                return index, entry
        return None

    # These listeners are given a kernel call's arguments and, after the call, its result.

    def _after_new_window(self, _: list[int], window: int) -> None:
        self.entries.append(Dialog(self._kernel.clock.ticks, window, self._kernel.windows.open[-1].title))

    def _after_draw_control(self, arguments: list[int], _: int) -> None:
        found = self._dialog_in(self._kernel.graph.port.address)
        if not found or not arguments:
            return
        index, dialog = found
        if arguments[0] in dialog.drawn:
            return
        control = self._machine.records.get(HeapControl, arguments[0])
        dialog = replace(dialog, drawn=dialog.drawn | {control.address})
        if control.type == ControlType.TEXT:
            dialog = replace(dialog, texts=(*dialog.texts, control.text))
        elif control.type == ControlType.BUTTON:
            dialog = replace(dialog, buttons=(*dialog.buttons, control.text.strip()))
        elif control.type == ControlType.EDIT:
            dialog = replace(dialog, has_field=True)
        elif control.type == ControlType.ICON:
            dialog = replace(dialog, icons=(*dialog.icons, (control.view, control.loop, control.cel)))
        self.entries[index] = dialog

    def _before_parse(self, arguments: list[int]) -> None:
        """This method adds a sentence to the transcript when the game calls Parse.

        The sentence goes in before it is parsed, so that it precedes a dialog about an unknown word.
        """
        text = self._machine.heap.text(arguments[0]) if arguments else ""
        self.entries.append(Sentence(self._kernel.clock.ticks, text))

    def _after_parse(self, _: list[int], understood: int) -> None:
        if found := self._last_sentence():
            index, sentence = found
            words = tuple(self._machine.parser.words)
            self.entries[index] = replace(sentence, words=words, understood=bool(understood))

    def _after_said(self, arguments: list[int], matched: int) -> None:
        if matched and arguments:
            self._add_match(arguments[0])

    def _after_menu_select(self, _: list[int], choice: int) -> None:
        """This method notes a match if the last sentence has just chosen a menu item.

        A menu item may have a Said spec, which the kernel tries for itself.
        """
        found = self._last_sentence() if word(choice) > 0 else None
        if found and found[1].tick == self._kernel.clock.ticks and not found[1].claimed:
            self._add_match(HeapBar.of(self._machine.heap).item(choice).said)

    def _add_match(self, address: int) -> None:
        if not (found := self._last_sentence()):
            return
        index, sentence = found
        machine = self._machine
        spec = SPEC_EXTENT.match(bytes(machine.heap.bytes[address : address + _LONGEST_SPEC]) + END)
        script, offset = self._names.script_at(address) or (None, 0)
        match = SaidMatch(spec[0] if spec else END, script, offset, self._names.object(machine.registers[r.SELF]))
        self.entries[index] = replace(sentence, matches=(*sentence.matches, match), claimed=machine.parser.claimed)
