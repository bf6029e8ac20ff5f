"""Walking an actor with the arrow keys and the mouse."""

from sci0.graphics.planes import PICTURE_RECT
from sci0.scene.cast import Actor
from sci0.scene.cyclers import MoveTo
from sci0.scene.input import KEYS, Kind

DIRECTIONS = {
    KEYS["up"]: (0, -1),
    KEYS["down"]: (0, 1),
    KEYS["left"]: (-1, 0),
    KEYS["right"]: (1, 0),
    KEYS["home"]: (-1, -1),
    KEYS["pageup"]: (1, -1),
    KEYS["end"]: (-1, 1),
    KEYS["pagedown"]: (1, 1),
}


def steer(actor: Actor) -> None:
    """Obey one waiting arrow key or click. Other keys stay for the scene to read."""
    waiting = actor.stage.input
    if not (waiting.live or waiting.scripted):
        return
    if key := waiting.take_first(Kind.KEY, frozenset(DIRECTIONS)):
        head(actor, *DIRECTIONS[key.code])
    elif click := waiting.take_click():
        walk_to(actor, click.x, click.y)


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
