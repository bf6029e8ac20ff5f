"""Walking an actor with the arrow keys and the mouse, as the template game's Ego does (probe/player)."""

from dataclasses import dataclass

from sci0.formats import keys
from sci0.formats.words import divide, word
from sci0.graphics.planes import PICTURE_HEIGHT, WIDTH
from sci0.kernel.arithmetic import cosine, get_angle, scale, sine
from sci0.kernel.events import KEY_DOWN, MOUSE_DOWN
from sci0.kernel.motion import set_base
from sci0.scene.classes.actor import Actor
from sci0.scene.classes.behaviours import MoveTo
from sci0.scene.input import in_picture
from sci0.scene.values import Waiting

_STOP, _NORTH_EAST = (0, 0), (1, -1)
_COMPASS = (_STOP, (0, -1), _NORTH_EAST, (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))  # by direction
DIRECTIONS = {code: _COMPASS[direction] for code, direction in keys.DIRECTIONS.items()}
_VANISHING_POINT = (160, -30000)  # which is where north lies, from anywhere in a room
_FAR = 32000


@dataclass(eq=False, kw_only=True)
class _Stroll(MoveTo):
    """A walk toward a far place. A scene has no next room, so it ends at the picture's edge."""

    way: tuple[int, int] = _STOP

    def doit(self) -> Waiting[None]:
        yield from super().doit()
        client, (across, down) = self.client, self.way
        inside = _held_back(client.x, across, WIDTH), _held_back(client.y, down, PICTURE_HEIGHT)
        if inside != (client.x, client.y):
            (client.x, client.y), client.mover = inside, 0
            set_base(self.stage.kernel, client)


def _held_back(at: int, step: int, size: int) -> int:
    return min(at, size - 1) if step > 0 else max(at, 0) if step < 0 else at


def steer(actor: Actor) -> None:
    """Obey one waiting arrow key, or half a click. Other keys stay for the scene to read."""
    event = actor.stage.input.take_first(lambda event: event.type != KEY_DOWN or event.message in DIRECTIONS)
    if event and event.type == KEY_DOWN:
        head(actor, *DIRECTIONS[event.message])
    elif event and event.type == MOUSE_DOWN:
        walk_to(actor, *in_picture(event))


def walk_to(actor: Actor, x: int, y: int) -> None:
    actor.move(MoveTo(stage=actor.stage, name="MoveTo", x=x, y=y))


def head(actor: Actor, across: int, down: int) -> None:
    """The same direction again stops the walk, even one that is blocked."""
    way = (across, down)
    if way == _STOP or (isinstance(actor.mover, _Stroll) and actor.mover.way == way):
        actor.mover = 0
    elif actor.x_step or actor.y_step:
        dx, dy = _far_off(actor, way)
        actor.move(_Stroll(stage=actor.stage, name="MoveTo", x=word(actor.x + dx), y=word(actor.y + dy), way=way))


def _far_off(actor: Actor, way: tuple[int, int]) -> tuple[int, int]:
    """How far across and down the goal lies. The diagonals halve the angles between north and the other ways."""
    across, down = way
    limit = _FAR // max(actor.x_step, actor.y_step)
    if not down:
        return across * limit, 0
    if not across:
        return down * (actor.x - _VANISHING_POINT[0]), down * (actor.y - _VANISHING_POINT[1])
    north = (get_angle(actor.x, actor.y, *_VANISHING_POINT) + 179) % 360 - 179
    angle = divide(north + 90, 2) + 45 * (_COMPASS.index(way) - _COMPASS.index(_NORTH_EAST))
    dx, dy = scale(100, sine(angle)), -scale(100, cosine(angle))
    while max(abs(dx), abs(dy)) < limit // 5:
        dx, dy = 5 * dx, 5 * dy
    return dx, dy
