"""Walking an actor with the arrow keys and the mouse."""

from sci0.graphics.planes import PICTURE_RECT
from sci0.kernel import keys
from sci0.scene.classes.behaviours import MoveTo
from sci0.scene.classes.cast import Actor
from sci0.scene.input import in_picture

_STEPS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))  # clockwise from north
DIRECTIONS = {code: _STEPS[direction - 1] for code, direction in keys.DIRECTIONS.items() if direction}


def steer(actor: Actor) -> None:
    """Obey one waiting arrow key or click. Other keys stay for the scene to read."""
    waiting = actor.stage.input
    if not (waiting.live.queue or waiting.scripted.queue):
        return
    if key := waiting.take_key(DIRECTIONS):
        head(actor, *DIRECTIONS[key.message])
    elif click := waiting.take_click():
        walk_to(actor, *in_picture(click))


def walk_to(actor: Actor, x: int, y: int) -> None:
    actor.move(MoveTo(stage=actor.stage, name="MoveTo", x=x, y=y))


def head(actor: Actor, dx: int, dy: int) -> None:
    """Walk to the picture's edge. As in Sierra's games, the same direction again stops the walk."""
    room = [
        size - 1 - at if step > 0 else at
        for step, at, size in ((dx, actor.x, PICTURE_RECT.right), (dy, actor.y, PICTURE_RECT.bottom))
        if step
    ]
    mover = actor.mover
    if mover and not mover.refused and (_sign(mover.x - actor.x), _sign(mover.y - actor.y)) == (dx, dy):
        actor.mover = 0
    elif min(room) > 0:
        walk_to(actor, actor.x + dx * min(room), actor.y + dy * min(room))


def _sign(value: int) -> int:
    return (value > 0) - (value < 0)
