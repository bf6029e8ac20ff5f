"""Reading the player's input, and standing in for it."""

from sci0.scene.calls.registry import call
from sci0.scene.cast import Actor
from sci0.scene.input import KEYS, Event, Kind, click_events, key_event
from sci0.scene.stage import Stage
from sci0.scene.values import Null, Waiting


def _note_click(stage: Stage, click: Event) -> None:
    stage.variables |= {"mouseX": click.x, "mouseY": click.y}


@call("WaitKey")
def wait_key(stage: Stage) -> Waiting[int]:
    """A key's code, or 0 for a click. With nobody there and nothing queued, Enter."""
    stage.input.drop_stale(stage.now)
    while True:
        event = stage.input.take()
        if event is None:
            yield from stage.wait(1)
            if not (stage.attended or stage.input.live):
                return KEYS["enter"]
        elif event.kind is Kind.KEY:
            return event.code
        elif event.kind is Kind.MOUSE_DOWN:
            stage.input.take_first(Kind.MOUSE_UP)
            _note_click(stage, event)
            return 0


@call("ReadKey")
def read_key(stage: Stage) -> int:
    event = stage.input.take_first(Kind.KEY)
    return event.code if event else 0


@call("ReadClick")
def read_click(stage: Stage) -> bool:
    if click := stage.input.take_click():
        _note_click(stage, click)
    return click is not None


@call("Player")
def player(stage: Stage, actor: Actor | Null) -> None:
    stage.input.drop_stale(stage.now)
    stage.player = actor


@call("Attended")
def attended(stage: Stage) -> bool:
    return stage.attended


@call("SetCursor")
def set_cursor(stage: Stage, number: int, visible: int = 1) -> None:
    stage.cursor, stage.cursor_shown = stage.game.cursor(number), bool(visible)
    stage.monitor.changes += 1


@call("Press")
def press(stage: Stage, key: str | int) -> None:
    stage.input.queue([key_event(key)])


@call("Type")
def type_(stage: Stage, text: str) -> None:
    stage.input.queue([key_event(letter) for letter in text])


@call("Click")
def click_(stage: Stage, x: int, y: int) -> None:
    stage.input.queue(click_events(x, y))
