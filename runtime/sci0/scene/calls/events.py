"""These calls read the player's input, or queue input in the player's place."""

from sci0.formats.grammar import nearest_in_cp437
from sci0.formats.keys import KeyCode, key_code
from sci0.kernel.events import KEY_DOWN, MOUSE_DOWN, Event
from sci0.scene.calls.registry import call
from sci0.scene.classes.actor import Actor
from sci0.scene.input import in_picture
from sci0.scene.stage import Stage
from sci0.scene.values import Null, Waiting


def _note_click(stage: Stage, click: Event) -> None:
    stage.variables["mouseX"], stage.variables["mouseY"] = in_picture(click)


@call("WaitKey")
def wait_key(stage: Stage) -> Waiting[int]:
    """This call returns a key's code, or 0 for a click. In a headless run with nothing queued, the key is Enter."""
    stage.input.drop_stale(stage.now)
    while True:
        event = stage.input.take()
        if event is None:
            yield from stage.wait(1)
            if not (stage.attended or stage.input.player.queue):
                return KeyCode.ENTER
        elif event.type == KEY_DOWN:
            return event.message
        elif event.type == MOUSE_DOWN:
            stage.input.take_release()
            _note_click(stage, event)
            return 0


@call("ReadKey")
def read_key(stage: Stage) -> int:
    event = stage.input.take_key()
    return event.message if event else 0


@call("ReadClick")
def read_click(stage: Stage) -> bool:
    if click := stage.input.take_click():
        _note_click(stage, click)
    return click is not None


@call("Player")
def steer_with_input(stage: Stage, actor: Actor | Null) -> None:
    stage.input.drop_stale(stage.now)
    stage.steered = actor


@call("Attended", in_game=True)
def attended(stage: Stage) -> bool:
    return stage.attended


@call("SetCursor")
def set_cursor(stage: Stage, number: int, visible: int = 1) -> None:
    stage.kernel.set_cursor(number, bool(visible))


@call("Press", in_game=True)
def press(stage: Stage, key: str | int) -> None:
    stage.input.room_for(1).post(KEY_DOWN, key_code(key))


@call("Type", in_game=True)
def type_(stage: Stage, text: str) -> None:
    text = nearest_in_cp437(text)
    events = stage.input.room_for(len(text))
    for character in text:
        events.post(KEY_DOWN, key_code(character))


@call("Click", in_game=True)
def click_(stage: Stage, x: int, y: int, modifiers: int = 0) -> None:
    stage.input.room_for(1).click(x, y, modifiers)
