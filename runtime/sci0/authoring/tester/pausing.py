"""The debugger pauses a time line's game at breakpoints and watchpoints, and steps it by lines.

A pause comes in the middle of a tick, with the game's clock standing still, so pausing never changes what the game
does. A step forwards lets the game run on to the next line. A step back replays the tick twice: once to find where the
previous line began, and once to stop there.

The debugger has hooks on the game only while that runs forwards with something to pause at. Whoever else moves the
game in time must call `leave` first.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial

from sci0.authoring.debugger.execution_point import END_OF_TICK, ExecutionPoint
from sci0.authoring.debugger.listings import CodeBrowser, CodeLine, CodePlace, place_at
from sci0.authoring.debugger.stack import StackCopy, failed_instruction, next_instruction, previous_instruction
from sci0.authoring.debugger.stepping import ForwardStep, LatestLine, StepKind
from sci0.authoring.debugger.variables import NamedVariable, Watchable
from sci0.authoring.tester.questions import LastChange, Questions
from sci0.authoring.tester.replays import Replay, replay_start, replay_timeline
from sci0.authoring.tester.start import crash_behind
from sci0.authoring.tester.timeline import Timeline
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.pmachine.hooks import WordChange, Writer
from sci0.pmachine.objects import CODE
from sci0.pmachine.scripts import ScriptLoad

_LONGEST_STEP_TICKS = 15  # a step that takes longer, as over a dialog, lets the game run at its own speed meanwhile
_FIRST_SEARCH_STEPS = 2000  # a step back in the start first looks so many instructions back
_SEARCH_GROWTH = 8  # and a step back that finds nothing then looks so many times further


@dataclass(frozen=True)
class Pause:
    """A pause is where the game stands: before a line, or just after a line has changed a variable."""

    running: RunningGame  # in the start, this is a game of its own
    point: ExecutionPoint
    stack: StackCopy
    change: str = ""  # says what has just changed, if anything


class _BreakpointHooks:
    """This class keeps a hook on each breakpoint, wherever and whenever its script is loaded."""

    def __init__(self, running: RunningGame, lines: Sequence[CodeLine], hit: Callable[[CodeLine], None]) -> None:
        self._running = running
        self._lines = lines
        self._hit = hit
        self._instruction_hooks = ExitStack()
        self._other_hooks = ExitStack()
        self._other_hooks.enter_context(running.hooks.on_script_load(lambda _: self._place()))
        self._other_hooks.enter_context(running.hooks.on_rewind(self._place))
        self._place()

    def close(self) -> None:
        self._other_hooks.close()
        self._instruction_hooks.close()

    def _place(self) -> None:
        running = self._running
        self._instruction_hooks.close()
        for line in self._lines:
            node = running.machine.scripts.find(line.listing.script)
            for place in line.places if node else ():
                address = running.heap.word(node + CODE) + place.offset
                listener = partial(self._before_instruction, line, place, address)
                self._instruction_hooks.enter_context(running.hooks.on_instruction(address, listener))

    def _before_instruction(self, line: CodeLine, place: CodePlace, address: int) -> None:
        if place_at(self._running.names, address) == place:  # the script may have been disposed of
            self._hit(line)


class Debugger:
    """The debugger holds the breakpoints and watchpoints, which outlast a recompile, and the game's pause."""

    def __init__(self, timeline: Timeline) -> None:
        self.code = CodeBrowser(timeline.game)
        self.breakpoints: list[CodeLine] = []
        self.watchpoints: list[Watchable] = []
        self.pause: Pause | None = None
        self._timeline = timeline
        self._hooks: ExitStack | None = None  # those of the breakpoints and watchpoints, while they are on
        self._step: ForwardStep | None = None  # a step that has not arrived yet
        self._resumed_from: Pause | None = None
        self._start_hits: list[ExecutionPoint] = []  # the first hit of each breakpoint while the room was entered

    @property
    def running(self) -> RunningGame:
        """This is the game that the author is looking at."""
        return self.pause.running if self.pause else self._timeline.running

    @property
    def point(self) -> ExecutionPoint:
        if self.pause:
            return self.pause.point
        timeline = self._timeline
        return ExecutionPoint(timeline.now >= timeline.first_tick, timeline.now)

    @property
    def stack(self) -> StackCopy | None:
        """This is the stack of a game that is paused at a line or has crashed, and is otherwise None."""
        if self.pause:
            return self.pause.stack
        machine = self._timeline.running.machine
        crash = crash_behind(self._timeline.crash)
        return StackCopy(machine, failed_instruction(machine, crash)) if crash else None

    @property
    def is_stepping(self) -> bool:
        return self._step is not None

    def questions(self) -> Questions:
        """This method returns the asker of questions. Its replays must not pause, so any step under way ends."""
        self.take_hooks_off()
        return Questions(self._timeline, self.point)

    # Breakpoints and watchpoints

    def toggle_breakpoint(self, line: CodeLine) -> None:
        if line in self.breakpoints:
            self.breakpoints.remove(line)
        elif line.places:
            self.breakpoints.append(line)
        else:
            raise Sci0Error(self._why_no_code(line))
        self.take_hooks_off()

    def _why_no_code(self, line: CodeLine) -> str:
        source = self.code.sources.script(line.listing.script)
        if source and line.listing.is_source:
            earlier = [routine for routine in source.routines if routine.heading.line <= line.row + 1]
            routine = max(earlier, key=lambda routine: routine.heading.line, default=None)
            if routine and routine.heading.doubt:
                return f"The game cannot pause in {routine}, as {routine.heading.doubt.value}. Use Disassembly."
        return "That line has no code, so the game cannot pause there."

    def toggle_watchpoint(self, watched: Watchable) -> None:
        if watched in self.watchpoints:
            self.watchpoints.remove(watched)
        else:
            self.watchpoints.append(watched)
        self.take_hooks_off()

    def follow(self, timeline: Timeline) -> None:
        """This method moves the debugger to a new time line, or to the old one's new reading of the game."""
        if timeline.game is not self.code.game:
            prefers_disassembly = self.code.prefers_disassembly
            self.code = CodeBrowser(timeline.game)
            self.code.prefers_disassembly = prefers_disassembly
            moved = (_same_line_in(self.code, line) for line in self.breakpoints)
            self.breakpoints = list(dict.fromkeys(line for line in moved if line and line.places))
        self.take_hooks_off()
        if timeline is not self._timeline:
            self._timeline = timeline
            self.pause = self._resumed_from = None
            self.watchpoints = [watched for watched in self.watchpoints if isinstance(watched, NamedVariable)]
            self._start_hits = self._find_start_hits()
            if self._start_hits:
                self._pause_in_start(self._start_hits[0])

    def _find_start_hits(self) -> list[ExecutionPoint]:
        """This method finds the breakpoints that were hit as the room was entered, before the time line began."""
        room = self._timeline.start.room
        if not self.breakpoints or room is None:
            return []
        hits: dict[CodeLine, ExecutionPoint] = {}

        def listen(replay: Replay) -> None:
            def hit(line: CodeLine) -> None:
                hits.setdefault(line, replay.point)

            def after_load(load: ScriptLoad) -> None:
                if load.script == room:
                    hits.clear()

            def after_rewind() -> None:
                for line in [line for line, point in hits.items() if point.tick > replay.running.now]:
                    del hits[line]

            _BreakpointHooks(replay.running, self.breakpoints, hit)
            replay.running.hooks.on_script_load(after_load)
            replay.running.hooks.on_rewind(after_rewind)

        replay_start(self._timeline, None, listen)
        return sorted(hits.values(), key=lambda point: point.step)

    # Running forwards

    def tick(self) -> None:
        """This method goes on from a pause, or else lets a tick pass. Afterwards the game may be paused again."""
        timeline = self._timeline
        if (pause := self.pause) and not pause.point.on_timeline:
            if later := [point for point in self._start_hits if point.step > pause.point.step]:
                self._pause_in_start(later[0])
                return
            self._leave_start()
        # The steps of a tick can be counted only from its beginning, or from a pause.
        if (self.breakpoints or self.watchpoints) and not self._hooks and (self.pause or not timeline.running.mid_tick):
            self._put_hooks_on()
        if self.pause:
            self._resumed_from = self.pause
            self.pause = None
        timeline.tick()
        if self.pause or timeline.game_has_ended:
            self.take_hooks_off()

    def _leave_start(self) -> None:
        self.pause = None
        self._start_hits = []
        self._timeline.go_to_tick(self._timeline.first_tick)

    def leave(self) -> None:
        """This method ends any pause or step. The rest of the tick then runs without a pause."""
        self.take_hooks_off()
        self.pause = self._resumed_from = None
        self._start_hits = []

    def _put_hooks_on(self) -> None:
        running = self._timeline.running
        self._hooks = hooks = ExitStack()
        watch_hooks = hooks.enter_context(ExitStack())

        def place_watchpoints(*_: object) -> None:
            watch_hooks.close()
            for watched in self.watchpoints:
                if (address := watched.address_in(running)) is not None:
                    watch_hooks.enter_context(running.hooks.on_change(address, partial(self._after_change, watched)))

        hooks.enter_context(running.hooks.count_steps())
        hooks.callback(_BreakpointHooks(running, self.breakpoints, self._at_breakpoint).close)
        hooks.enter_context(running.hooks.on_script_load(place_watchpoints))
        place_watchpoints()

    def take_hooks_off(self) -> None:
        """This method takes the hooks off until the next `tick`, and ends a step that is under way."""
        if self._hooks:
            self._hooks.close()
            self._hooks = None
        if self._step:
            self._step.close()
            self._step = None

    def _at_breakpoint(self, line: CodeLine) -> None:
        left = self._resumed_from
        if not (left and not left.change and left.point == self._timeline.point):
            self._pause_before_instruction()

    def _pause_before_instruction(self) -> None:
        timeline = self._timeline
        if timeline.can_pause:
            machine = timeline.running.machine
            self.pause = Pause(timeline.running, timeline.point, StackCopy(machine, next_instruction(machine)))
            machine.hooks.pause()

    def _after_change(self, watched: Watchable, change: WordChange) -> None:
        timeline = self._timeline
        running = timeline.running
        if change.writer is Writer.OUTSIDE or not timeline.can_pause or watched.address_in(running) != change.address:
            return
        stack = StackCopy(running.machine, running.hooks.last_instruction)
        text = _describe_change(watched, change.old, change.new, stack)
        if change.writer is Writer.SOUND:
            text = f"{text} The sound driver changed it while the game was waiting at this line."
        self.pause = Pause(running, timeline.point, stack, text)
        running.hooks.pause()

    # Stepping

    def step(self, kind: StepKind) -> None:
        """This method runs the game to its next line. Over a dialog it returns sooner, and `is_stepping` is true."""
        timeline = self._timeline
        pause = self.pause
        if pause and not pause.point.on_timeline:
            if self._step_in_start(kind, pause):
                return
            self._leave_start()
        elif timeline.game_has_ended:
            raise Sci0Error("The game has ended, so there is no next line. You can step back.")
        elif not pause:
            timeline.go_to_tick(max(timeline.now, timeline.first_tick))
        self.take_hooks_off()
        stack = pause.stack if pause else None
        self._step = ForwardStep(timeline.running, self.code, kind, stack, self._pause_before_instruction)
        last_tick = timeline.now + _LONGEST_STEP_TICKS
        self.tick()
        while self._step and timeline.now < last_tick and not timeline.is_stopped:
            self.tick()

    def _step_in_start(self, kind: StepKind, pause: Pause) -> bool:
        """This method steps within the start, and returns False if the start ends before the step arrives."""

        def listen(replay: Replay) -> None:
            begin = partial(ForwardStep, replay.running, self.code, kind, pause.stack, replay.abandon)
            replay.running.hooks.at_step(pause.point.step, begin)

        _, replay = replay_start(self._timeline, None, listen)
        if replay.abandoned_at:
            self.pause = Pause(replay.running, *replay.abandoned_at)
        return replay.abandoned_at is not None

    def step_back(self) -> None:
        """This method goes back to the previous line of the routine, or from its first line to its caller."""
        machine = self.running.machine
        stack = self.stack or StackCopy(machine, previous_instruction(machine))
        self.take_hooks_off()
        now = self.point
        timeline = self._timeline
        in_start = not now.on_timeline or (timeline.crash is not None and timeline.crash is timeline.start_problem)
        found = None if in_start else self._line_before(now, stack)
        found = found or self._line_before_in_start(stack)
        if found is None:
            raise Sci0Error("There is no earlier line to go back to.")
        self._go_to(found)

    def _listen_for_lines(self, replay: Replay, deepest: int) -> LatestLine:
        machine = replay.running.machine
        begun = StackCopy(machine, previous_instruction(machine))
        listener = LatestLine(
            replay.running, self.code, deepest, begun, lambda: None if replay.is_acting else replay.point
        )
        replay.hooks.callback(listener.close)
        return listener

    def _line_before(self, now: ExecutionPoint, stack: StackCopy) -> ExecutionPoint | None:
        timeline = self._timeline
        listen = partial(self._listen_for_lines, deepest=stack.instruction.depth)
        ticks = 1
        with timeline.excursion(now):
            while True:
                first_tick = now.tick + 1 - ticks
                found = replay_timeline(timeline, first_tick, now, listen).beginning
                if found or first_tick <= timeline.first_tick:
                    return found
                ticks *= _SEARCH_GROWTH

    def _line_before_in_start(self, stack: StackCopy) -> ExecutionPoint | None:
        until = self.pause.point if self.pause and not self.pause.point.on_timeline else None
        last_step = until.step if until else replay_start(self._timeline, None, lambda _: None)[1].point.step
        listeners: list[LatestLine] = []

        def listen_from(first_step: int, replay: Replay) -> None:
            def begin() -> None:
                listeners.append(self._listen_for_lines(replay, stack.instruction.depth))

            replay.running.hooks.at_step(first_step, begin)

        steps = _FIRST_SEARCH_STEPS
        while True:
            replay_start(self._timeline, until, partial(listen_from, max(last_step - steps, 0)))
            found = listeners[-1].beginning if listeners else None
            if found or steps >= last_step:
                return found
            steps *= _SEARCH_GROWTH

    # Going to a point

    def go_to_change(self, watched: object, change: LastChange) -> None:
        """This method pauses the game just after a change. One that no line made leads to the end of its tick."""
        self.leave()
        if change.stack is None or not change.stack.frames or change.point.step == END_OF_TICK:
            self._timeline.go_to_tick(change.point.tick)
            return
        self._go_to(change.point)
        if self.pause and change.stack.is_at(self.running.machine):  # unless the author has since changed the past
            text = _describe_change(watched, change.old, change.new, change.stack)
            self.pause = Pause(self.running, change.point, change.stack, text)

    def _go_to(self, point: ExecutionPoint) -> None:
        timeline = self._timeline
        self.pause = self._resumed_from = None
        if not point.on_timeline:
            self._pause_in_start(point)
        elif timeline.go_to_point(point):
            machine = timeline.running.machine
            self.pause = Pause(timeline.running, point, StackCopy(machine, next_instruction(machine)))

    def _pause_in_start(self, point: ExecutionPoint) -> None:
        self._timeline.go_to_tick(self._timeline.first_tick)
        _, replay = replay_start(self._timeline, point, lambda _: None)
        self.pause = Pause(replay.running, *replay.abandoned_at) if replay.abandoned_at else None


def _describe_change(watched: object, old: int | None, new: int, stack: StackCopy) -> str:
    if old is None:
        return f"This line brought {watched} onto the heap."
    return f"This line changed {watched} from {stack.names.value(old)} to {stack.names.value(new)}."


def _same_line_in(code: CodeBrowser, line: CodeLine) -> CodeLine | None:
    """This function finds a line again after its script has been edited. An edited line keeps its place."""
    old = line.listing
    new = code.source_listing(old.script) if old.is_source else code.disassembly(old.script)
    if new is None:
        return None
    if new.texts == old.texts:
        return CodeLine(new, line.row)
    for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, old.texts, new.texts).get_opcodes():
        row = new_start + line.row - old_start
        if old_start <= line.row < old_end and row < new_end:
            return CodeLine(new, row)
    return None
