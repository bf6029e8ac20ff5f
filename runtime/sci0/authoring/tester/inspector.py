"""The inspector is the debugger's part of the tester's state: the source that is on view, and the last answer."""

from dataclasses import dataclass

from sci0.authoring.debugger.change_ticks import ChangeTicks
from sci0.authoring.debugger.listings import CodeLine, CodePlace, Listing
from sci0.authoring.debugger.sentences import nearest_misses
from sci0.authoring.debugger.stack import CallFrame
from sci0.authoring.debugger.stepping import StepKind
from sci0.authoring.debugger.variables import NamedProperty, NamedVariable, Watchable
from sci0.authoring.tester.answers import Answer, ChangeAnswer, MessageAnswer, ScriptAnswer, SentenceAnswer
from sci0.authoring.tester.pausing import Pause
from sci0.authoring.tester.questions import WatchedWord
from sci0.authoring.tester.running_room import RunningRoom
from sci0.driver.transcript import Dialog
from sci0.errors import Sci0Error


@dataclass(frozen=True, eq=False)
class SourceView:
    """The source view takes the room's place. The window scrolls to the marked row whenever it is given a new view."""

    listing: Listing
    marked_row: int | None = None
    note: str = ""  # why this is the disassembly, if it is
    place: CodePlace | None = None  # the instruction that is marked


class Inspector:
    """The inspector opens sources and asks questions. The source hides the room, so it pauses the game."""

    def __init__(self, room: RunningRoom) -> None:
        self._room = room
        self._debugger = room.debugger
        self.source: SourceView | None = None
        self.answer: Answer | None = None
        self.frame_number = 0  # of the frame whose variables are listed; the innermost is 0
        self.recently_changed: list[NamedVariable] = []  # the top of the list of variables, in its order
        self._was_running = False  # before the source was opened
        self._known_pause: Pause | None = None
        self._known_code = self._debugger.code
        self._known_timeline = room.timeline

    def follow(self) -> bool:
        """This method keeps up with the game, and returns whether that has just paused at a line."""
        debugger = self._debugger
        if self._room.timeline is not self._known_timeline:
            self._known_timeline = self._room.timeline
            self.answer = None
            self.recently_changed = []
            self.close_source()
        if debugger.code is not self._known_code:  # the author has saved something
            self._known_code = debugger.code
            self._show_again()
        has_new_pause = debugger.pause is not None and debugger.pause is not self._known_pause
        if has_new_pause:
            self.choose_frame(0)
            self._was_running = False
        elif not self._room.paused or (self._known_pause and not debugger.pause):
            self.source = None
        self._known_pause = debugger.pause
        return has_new_pause

    # The source view

    def _show(self, view: SourceView) -> None:
        if self.source is None:
            self._was_running = not self._room.paused
        self._room.paused = True
        self.source = view

    def close_source(self) -> None:
        if self.source and self._was_running and not self._debugger.pause:
            self._room.paused = False
        self.source = None

    def open_source(self) -> None:
        """This method shows the line at which the game is paused or has crashed, or else the room's script."""
        if self.frame and self.frame.place:
            self.show_place(self.frame.place)
        elif self.source is None:
            room = self._room
            self.show_script(room.number if room.game.has("script", room.number) else 0)

    def show_script(self, script: int) -> None:
        code = self._debugger.code
        listing = code.listing(script)
        self._show(SourceView(listing, note="" if listing.is_source else code.why_disassembly(script)))

    def show_place(self, place: CodePlace) -> None:
        code = self._debugger.code
        if line := code.line_at(place):
            note = "" if line.listing.is_source else code.why_disassembly(place.script, place)
            self._show(SourceView(line.listing, line.row, note, place))
        else:
            self.show_script(place.script)

    def show_line(self, line: CodeLine) -> None:
        self._show(SourceView(line.listing, line.row))

    def toggle_disassembly(self) -> None:
        code = self._debugger.code
        code.prefers_disassembly = not code.prefers_disassembly
        self._show_again()

    def _show_again(self) -> None:
        if self.source and self.source.place:
            self.show_place(self.source.place)
        elif self.source:
            self.show_script(self.source.listing.script)

    def toggle_breakpoint(self, row: int) -> None:
        if self.source:
            self._debugger.toggle_breakpoint(CodeLine(self.source.listing, row))

    # The stack, and stepping

    @property
    def frame(self) -> CallFrame | None:
        stack = self._debugger.stack
        return stack.frames[min(self.frame_number, len(stack.frames) - 1)] if stack and stack.frames else None

    def choose_frame(self, number: int) -> None:
        self.frame_number = number
        self._room.paused = True
        if self.frame and self.frame.place:
            self.show_place(self.frame.place)
        else:
            self.source = None  # the line that was on view would be taken for this frame's

    def step(self, kind: StepKind) -> None:
        self._debugger.step(kind)
        self._room.paused = not self._debugger.is_stepping

    # Asking why

    def ask_about_change(self, watched: Watchable) -> None:
        running = self._room.running
        address = watched.address_in(running)
        if address is None:
            raise Sci0Error(f"{watched} is no longer on the heap.")
        word = WatchedWord.at(running, address, watched.object_address if isinstance(watched, NamedProperty) else None)
        value = running.heap.word(address)
        questions = self._debugger.questions()
        self.answer = ChangeAnswer(watched, word, questions.last_change(word, value))

    def ask_about_earlier_change(self, answer: ChangeAnswer) -> None:
        if answer.change and answer.change.old is not None:
            questions = self._debugger.questions()
            change = questions.last_change(answer.word, answer.change.old, answer.change.point.just_before)
            self.answer = ChangeAnswer(answer.watched, answer.word, change, is_latest=False)

    def rewind_to(self, answer: ChangeAnswer) -> None:
        if answer.change:
            self._room.paused = True
            self.source = None
            self._debugger.go_to_change(answer.watched, answer.change)

    def ask_about_entry(self, index: int) -> None:
        """This method asks about a dialog or a sentence of the transcript."""
        entry = self._room.running.transcript.entries[index]
        questions = self._debugger.questions()
        if isinstance(entry, Dialog):
            self.answer = MessageAnswer(entry, questions.message_origin(index, entry.tick, self._debugger.code))
        else:
            heard = questions.specs_tried(index, entry.tick)
            misses = nearest_misses(heard.tree, heard.tried) if heard.tree else []
            self.answer = SentenceAnswer(entry, heard.tried, misses)

    def ask_about_script(self, script: int) -> None:
        questions = self._debugger.questions()
        self.answer = ScriptAnswer(script, questions.load_of(script))

    def show_answer(self, answer: Answer | None) -> None:
        self.answer = answer

    @property
    def changes(self) -> ChangeTicks | None:
        """This is the record of the game's changes. A game that is paused in the start has none."""
        timeline = self._room.timeline
        return timeline.changes if self._room.running is timeline.running else None
