"""What a game has shown in dialogs, and what was typed to it."""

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

_LONGEST_SPEC = 512  # bytes


@dataclass(frozen=True)
class Dialog:
    tick: int
    window: int  # its address
    title: str
    texts: tuple[str, ...] = ()
    buttons: tuple[str, ...] = ()
    has_field: bool = False
    drawn: frozenset[int] = frozenset()  # the addresses of its controls

    @property
    def text(self) -> str:
        return "\n".join(self.texts)

    @property
    def asks(self) -> bool:
        """Whether it wants an answer. Otherwise any key closes it."""
        return bool(self.buttons or self.has_field)


@dataclass(frozen=True)
class Match:
    """A Said spec that a sentence matched."""

    spec: bytes
    script: int | None  # in which the spec lies
    offset: int
    receiver: str  # the object that asked


@dataclass(frozen=True)
class Sentence:
    tick: int
    text: str
    words: tuple[Word, ...] = ()  # as far as the parser knew them
    understood: bool = False
    matches: tuple[Match, ...] = ()
    claimed: bool = False  # by the last of the matches


class Transcript:
    """Entries never change in place, so a copy of the list is a copy of the past."""

    def __init__(self, machine: Machine, names: Names) -> None:
        self.machine, self.names = machine, names
        self.entries: list[Dialog | Sentence] = []
        machine.watch("NewWindow", self._opened)
        machine.watch("DrawControl", self._drawn)
        machine.watch("Parse", self._typed, early=True)
        machine.watch("Parse", self._parsed)
        machine.watch("Said", self._said)
        machine.watch("MenuSelect", self._chosen)

    @property
    def sentences(self) -> list[Sentence]:
        return [entry for entry in self.entries if isinstance(entry, Sentence)]

    @property
    def open_dialogs(self) -> list[Dialog]:
        """From the back to the front."""
        found = (self._dialog_in(window.address) for window in self.machine.kernel.windows.open)
        return [dialog for _, dialog in filter(None, found)]

    @property
    def modal(self) -> Dialog | None:
        """The dialog in which the game waits. One that lets the game run on gives the port back."""
        kernel = self.machine.kernel
        found = kernel.graph.port in kernel.windows.open and self._dialog_in(kernel.graph.port.address)
        return found[1] if found else None

    @property
    def last_print(self) -> str:
        """The text of the newest dialog since a sentence was last typed. A prompt counts only while it is open."""
        for entry in reversed(self.entries):
            if isinstance(entry, Sentence):
                break
            if entry.texts and (not entry.has_field or entry in self.open_dialogs):
                return entry.text
        return ""

    def _dialog_in(self, window: int) -> tuple[int, Dialog] | None:
        for index in range(len(self.entries) - 1, -1, -1):
            if isinstance(entry := self.entries[index], Dialog) and entry.window == window:
                return index, entry
        return None

    def _sentence(self) -> tuple[int, Sentence] | None:
        for index in range(len(self.entries) - 1, -1, -1):
            if isinstance(entry := self.entries[index], Sentence):
                return index, entry
        return None

    def _opened(self, _: list[int], window: int) -> None:
        kernel = self.machine.kernel
        self.entries.append(Dialog(kernel.clock.ticks, window, kernel.windows.open[-1].title))

    def _drawn(self, arguments: list[int], _: int) -> None:
        found = self._dialog_in(self.machine.kernel.graph.port.address)
        if not (found and arguments) or arguments[0] in found[1].drawn:
            return
        (index, dialog), control = found, self.machine.records.get(HeapControl, arguments[0])
        self.entries[index] = replace(
            dialog,
            texts=dialog.texts + (control.text,) * (control.type == ControlType.TEXT),
            buttons=dialog.buttons + (control.text.strip(),) * (control.type == ControlType.BUTTON),
            has_field=dialog.has_field or control.type == ControlType.EDIT,
            drawn=dialog.drawn | {control.address},
        )

    def _typed(self, arguments: list[int], _: int) -> None:
        text = self.machine.heap.text(arguments[0]) if arguments else ""
        self.entries.append(Sentence(self.machine.kernel.clock.ticks, text))

    def _parsed(self, _: list[int], understood: int) -> None:
        if found := self._sentence():
            words = tuple(self.machine.parser.words)
            self.entries[found[0]] = replace(found[1], words=words, understood=bool(understood))

    def _said(self, arguments: list[int], matched: int) -> None:
        if not (matched and arguments and (found := self._sentence())):
            return
        machine, spec = self.machine, arguments[0]
        extent = SPEC_EXTENT.match(bytes(machine.heap.bytes[spec : spec + _LONGEST_SPEC]) + END)
        script, offset = self.names.script_at(spec) or (None, 0)
        match = Match(extent[0] if extent else END, script, offset, self.names.object(machine.registers[r.SELF]))
        self.entries[found[0]] = replace(found[1], matches=(*found[1].matches, match), claimed=machine.parser.claimed)

    def _chosen(self, _: list[int], choice: int) -> None:
        """A menu item may have a spec, which the kernel tries for itself."""
        found = word(choice) > 0 and self._sentence()
        if found and found[1].tick == self.machine.kernel.clock.ticks and not found[1].claimed:
            self._said([HeapBar.of(self.machine.heap).item(choice).said], choice)
