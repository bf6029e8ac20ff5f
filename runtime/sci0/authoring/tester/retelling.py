"""What was played, as the steps of a scene: told as a player would, or else tick for tick."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from sci0.authoring.tester.deeds import Deed, Hover, MouseButton, Press
from sci0.authoring.tester.past import TICK, Asking, Done, Footstep
from sci0.authoring.tester.phrases import in_room, is_typed, line_of, printed, tidied, walking_on, walking_to
from sci0.authoring.tester.session import Session
from sci0.driver.transcript import Dialog, Sentence
from sci0.formats.keys import DIRECTIONS
from sci0.formats.source import quote
from sci0.kernel.clock import TICKS_A_SECOND

Happening = Done | Dialog | Sentence | Footstep
_REACTION = TICKS_A_SECOND // 2  # within which a game acts on a key or a click
_PATIENCE = 10 * TICKS_A_SECOND
_ANY_ANSWER = "(Assert (DialogOpen))  ; no Said claims that, and the answer varies"


def _happenings(session: Session) -> list[Happening]:
    """In order. Of the footsteps, only the arrivals in other rooms. Deeds come at the end of their tick."""
    entries = session.live.transcript.entries[session.past.first_entry :]
    arrivals = [step for before, step in pairwise(session.past.footsteps) if step.room != before.room]
    deeds = [
        done for done in session.past.deeds if not isinstance(done.deed, Hover) and line_of(session.live, done.deed)
    ]
    # A room is noted only once its tick is over, so what a sentence said about leaving comes before it.
    happenings: list[Happening] = [*entries, *arrivals, *deeds]
    return sorted(happenings, key=TICK)


def tick_for_tick(session: Session) -> list[str]:
    """The very keys and clicks, for play that depends on its timing or on the dice."""
    lines, now, happenings = list[str](), session.past.first, _happenings(session)
    for each, following in zip(happenings, [*happenings[1:], None], strict=False):
        line = line_of(session.live, each.deed) if isinstance(each, Done) else ""
        if isinstance(each, Footstep):
            line = f"(Assert {in_room(each.room)})"
        replaced = isinstance(following, Dialog | Sentence) and following.tick == each.tick
        if isinstance(each, Dialog) and each.text.strip() and not (each.has_field or replaced):
            line = f"(Assert {printed(each.text)})"
        in_a_field = isinstance(each, Done) and each.asking is Asking.TO_CHOOSE and is_typed(each.deed)
        if line and each.tick > now and not (in_a_field and lines and "(Type " in lines[-1]):
            line, now = f"(Wait {each.tick - now}) {line}", each.tick
        lines += filter(None, [line])
    return tidied([*lines, f"(Wait {session.now - now})" if session.now > now else ""])


class Retelling:
    """Keys become sentences, and steering becomes a walk to wherever the next thing happened.

    Some doors open only for a hero who keeps going. With `pushing`, such a walk ends in the key or click that made it.
    Many games answer at random when they have no answer. With `lenient`, such an answer may have any words.
    """

    def __init__(self, session: Session, pushing: bool = False, lenient: bool = False) -> None:
        self.session, self.pushing, self.lines = session, pushing, list[str]()
        self.lenient, self._claimed = lenient, True  # the last sentence
        self._steered: Deed | None = None  # since the last line
        self._reading = False  # a dialog is open that any key closes
        self._since = session.past.first  # the tick of the last line
        for each in _without_typing(_happenings(session)):
            self._tell(each)
        self._arrive(session.now)
        if not session.live.busy or session.over:
            self._close()
        if session.crash:
            self.lines.append(f"(Wait {session.now - self._since + _PATIENCE})")
        self.lines = tidied(self.lines)

    def _tell(self, each: Happening) -> None:
        match each:
            case Done(tick, deed, Asking.NOTHING) if self._steers(tick, deed):
                self._steered = deed
            case Done(_, Press() | MouseButton(), Asking.TO_READ):
                pass
            case Done(tick, deed, asking):
                self._arrive(tick)
                if isinstance(deed, Press | MouseButton) and asking is Asking.NOTHING:
                    self._close()
                self._add(line_of(self.session.live, deed), tick)
                if isinstance(deed, MouseButton) or (isinstance(deed, Press) and asking is Asking.NOTHING):
                    self.lines.append(f"(Wait {_REACTION})")
            case Sentence(tick, text):
                self._arrive(tick)
                self._close()
                self._add(f"(Say {quote(text.strip())})", tick)
                self._claimed = each.claimed
            case Dialog(tick) if each.text.strip():
                self._arrive(tick, under_way=True)
                self._close(just_one=True)
                answers = tick <= self.session.past.first or (self.lines and self.lines[-1].startswith("(Say "))
                line = f"(Assert {printed(each.text)})" if answers else self._until(printed(each.text), tick)
                self._add(_ANY_ANSWER if answers and self.lenient and not self._claimed else line, tick)
                self._reading = not each.asks
            case Footstep(tick, room):
                self._arrive(tick - 1, under_way=True)
                self._close()
                self._add(self._until(in_room(room), tick), tick)

    def _add(self, line: str, tick: int) -> None:
        self.lines.append(line)
        self._since = tick

    def _until(self, condition: str, tick: int) -> str:
        """It allows twice as long as it took."""
        return f"(WaitUntil {condition} {(2 * (tick - self._since) // _PATIENCE + 1) * _PATIENCE})"

    def _steers(self, tick: int, deed: Deed) -> bool:
        if isinstance(deed, Press):
            return deed.code in DIRECTIONS
        steps = self.session.past.footsteps
        moved = bisect_right(steps, tick, key=TICK) < bisect_left(steps, tick + _REACTION, key=TICK)
        return isinstance(deed, MouseButton) and not deed.modifiers and moved

    def _arrive(self, tick: int, under_way: bool = False) -> None:
        steps = self.session.past.footsteps
        *_, before, last = [None, None, *steps[: bisect_right(steps, tick, key=TICK)][-2:]]
        if self._steered and last and last.place:
            self._close()
            if not (under_way and before and before.place and before.room == last.room):
                self.lines.append(walking_to(*last.place))
            elif self.pushing:
                self.lines += [walking_to(*before.place), line_of(self.session.live, self._steered)]
            else:
                self.lines.append(walking_on(before.place, last.place))
        self._steered = None

    def _close(self, just_one: bool = False) -> None:
        if self._reading:
            self.lines.append("(Dismiss 1)" if just_one else "(Dismiss)")
        self._reading = False


def _without_typing(happenings: list[Happening]) -> list[Happening]:
    """Drop each sentence's input line, with the keys that opened it and were typed in it."""
    kept: list[Happening] = []
    for each in happenings:
        prompts = (at for at in range(len(kept) - 1, -1, -1) if not isinstance(kept[at], Done))
        at = next(prompts, None) if isinstance(each, Sentence) else None
        if at is not None and isinstance(prompt := kept[at], Dialog) and prompt.has_field:
            del kept[at:]
            while kept and _opens_input_line(kept[-1], prompt):
                kept.pop()
        kept.append(each)
    return kept


def _opens_input_line(each: Happening, prompt: Dialog) -> bool:
    is_key = isinstance(each, Done) and isinstance(each.deed, Press) and each.deed.code not in DIRECTIONS
    return is_key and each.tick >= prompt.tick - _REACTION
