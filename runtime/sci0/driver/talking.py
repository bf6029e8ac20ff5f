"""Typing sentences, and closing the dialogs that answer them."""

from sci0.driver.running_game import RunningGame
from sci0.driver.transcript import Dialog, Sentence
from sci0.errors import ActionFailed, Sci0Error
from sci0.formats.keys import Key
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.objects import Waiting
from sci0.phrasing import quoted

LONGEST_CUTSCENE = 60 * TICKS_A_SECOND
MOST_DIALOGS = 40  # in a row
_REACTION = 2 * TICKS_A_SECOND  # within which a game takes a key
_CYCLES_TO_ANSWER = 12
_MOST_QUOTED = 200  # letters


def close_dialog(live: RunningGame, key: int) -> Waiting[bool]:
    """Press a key in the dialog or menu that is open. Returns whether that closed it."""

    def front() -> tuple[bool, int | None, int]:
        modal = live.transcript.modal
        return live.machine.in_menu, modal.window if modal else None, len(live.transcript.entries)

    before = front()
    live.press(key)
    return (yield from live.until(lambda: front() != before, _REACTION))


def dismiss(live: RunningGame, most: int | None = None) -> Waiting[int]:
    """Close what is open, and whatever opens straight after it. Returns how many there were.

    A question is cancelled with Escape. If that only brings it back, it gets its default answer.
    """
    asked: set[str] = set()
    for count in range(MOST_DIALOGS if most is None else most):
        modal = live.transcript.modal
        if not live.busy or live.machine.quit:
            return count + _dispose_modeless(live)
        cancel = not modal or (modal.asks and modal.text not in asked)
        asked.add(modal.text if modal else "")
        keys = (Key.ESCAPE, Key.ENTER) if cancel else (Key.ENTER, Key.ESCAPE)
        if not ((yield from close_dialog(live, keys[0])) or (yield from close_dialog(live, keys[1]))):
            break
    else:
        if most is not None:
            return most
    modal = live.transcript.modal
    raise ActionFailed(f"a dialog will not go away: {quoted(modal.text if modal else '', _MOST_QUOTED)}")


def _dispose_modeless(live: RunningGame) -> int:
    """No key closes such a dialog, so it is disposed of as the game would do it. A global holds it."""
    windows = {dialog.window for dialog in live.transcript.open_dialogs}
    for each in live.globals.objects() if windows and not live.machine.quit else ():
        if (window := each.part("window")) and window.get("window") & 0xFFFF in windows:
            each.tell("dispose")
            return 1
    return 0


def await_turn(live: RunningGame, typing: bool) -> Waiting[None]:
    """Sit through dialogs and cutscenes until the player may type, or else walk."""

    def allowed() -> bool:
        return live.has_input if typing else live.has_control

    end = live.now + LONGEST_CUTSCENE
    while live.busy or not allowed():
        live.expect_running()
        if live.now >= end:
            what = "input" if typing else "control"
            raise ActionFailed(f"room {live.room_number} has kept the player's {what} turned off for a minute")
        if live.busy:
            yield from dismiss(live)
        yield from live.until(lambda: live.busy or allowed(), end - live.now)
    live.expect_running()


def say(live: RunningGame, text: str) -> Waiting[Sentence]:
    """Type a sentence and wait for the answer. A dialog that is waiting for text gets it instead of the input line."""
    text, transcript = text.strip(), live.transcript
    if not text:
        raise Sci0Error("there is nothing to say; give a sentence")
    if transcript.modal and transcript.modal.has_field:
        live.press("Ctrl+C", *text)
    else:
        yield from _open_input_line(live, text[0])
        live.press(*text[1:])
    first = len(transcript.entries)
    yield from live.until(lambda: not live.machine.kernel.events.queue, _REACTION * len(text))
    yield from close_dialog(live, Key.ENTER)
    yield from _await_answer(live, first)
    parsed = (each for each in transcript.entries[first:] if isinstance(each, Sentence))
    sentence = next(parsed, Sentence(live.now, text))
    if len(sentence.text) < len(text) and text.startswith(sentence.text):
        raise ActionFailed(f"the game's input line had room only for {quoted(sentence.text, _MOST_QUOTED)}")
    return sentence


def _open_input_line(live: RunningGame, letter: str) -> Waiting[None]:
    transcript = live.transcript
    for _ in range(MOST_DIALOGS):  # a cutscene or a dialog may begin just before the key is read
        yield from await_turn(live, typing=True)
        live.press(letter)
        yield from live.until(lambda: live.busy, _REACTION)
        if transcript.modal and transcript.modal.has_field:
            return
        if live.has_input and not live.busy:
            break
        live.machine.kernel.events.queue.clear()
    live.expect_running()
    raise ActionFailed(f"room {live.room_number} opens no input line when a key is pressed")


def _await_answer(live: RunningGame, first: int) -> Waiting[None]:
    """An answer may come only after the hero has walked up to a thing, or after a cutscene."""
    room, quiet_from, end = live.room_number, live.cycles, live.now + LONGEST_CUTSCENE
    hero, place = live.ego, None
    while live.now < end and live.cycles - quiet_from < _CYCLES_TO_ANSWER and not live.machine.quit:
        if live.room_number != room or any(isinstance(each, Dialog) for each in live.transcript.entries[first:]):
            return
        before, place = place, hero and (hero.get("x"), hero.get("y"))
        if place != before or not live.has_control:
            quiet_from = live.cycles
        yield 1
