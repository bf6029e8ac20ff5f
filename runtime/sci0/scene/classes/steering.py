"""This module walks an actor with the arrow keys and the mouse, as the template game's Ego does (probe/player)."""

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

_STOP = (0, 0)
_NORTH_EAST = (1, -1)
_COMPASS = (_STOP, (0, -1), _NORTH_EAST, (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))  # by direction
DIRECTIONS = {code: _COMPASS[direction] for code, direction in keys.DIRECTIONS.items()}
_VANISHING_POINT = (160, -30000)  # North is towards this point, from anywhere in a room.
_FAR = 32000  # a distance times a step stays below this, so that it fits in a word


@dataclass(eq=False, kw_only=True)
class _KeyboardWalk(MoveTo):
    """A _KeyboardWalk is the mover for an arrow key, and heads for a distant goal.

    A scene has no next room, so the walk ends at the picture's edge.
    """

    direction: tuple[int, int] = _STOP

    def doit(self) -> Waiting[None]:
        yield from super().doit()
        client = self.client
        across, down = self.direction
        inside = _held_back(client.x, across, WIDTH), _held_back(client.y, down, PICTURE_HEIGHT)
        if inside != (client.x, client.y):
            client.x, client.y = inside
            client.mover = 0
            set_base(self.stage.kernel, client)


def _held_back(coordinate: int, step: int, size: int) -> int:
    """This function keeps a coordinate from passing the edge that it is moving towards."""
    if step > 0:
        return min(coordinate, size - 1)
    return max(coordinate, 0) if step < 0 else coordinate


def steer(actor: Actor) -> None:
    """This function obeys one queued arrow key or mouse event. Other keys stay queued for the scene to read."""
    event = actor.stage.input.take_first(lambda event: event.type != KEY_DOWN or event.message in DIRECTIONS)
    if event and event.type == KEY_DOWN:
        head(actor, *DIRECTIONS[event.message])
    elif event and event.type == MOUSE_DOWN:
        walk_to(actor, *in_picture(event))


def walk_to(actor: Actor, x: int, y: int) -> None:
    actor.move(MoveTo(stage=actor.stage, name="MoveTo", x=x, y=y))


def head(actor: Actor, across: int, down: int) -> None:
    """This function starts a walk in a direction. The same direction again stops the walk, even one that is blocked."""
    direction = (across, down)
    if direction == _STOP or (isinstance(actor.mover, _KeyboardWalk) and actor.mover.direction == direction):
        actor.mover = 0
    elif actor.x_step or actor.y_step:
        dx, dy = _distant_goal(actor, direction)
        x, y = word(actor.x + dx), word(actor.y + dy)
        actor.move(_KeyboardWalk(stage=actor.stage, name="MoveTo", x=x, y=y, direction=direction))


def _distant_goal(actor: Actor, direction: tuple[int, int]) -> tuple[int, int]:
    """This function returns how far across and down the goal of a walk in some direction lies.

    North is towards the vanishing point, and the diagonals halve the angles between that and east or west.
    """
    across, down = direction
    limit = _FAR // max(actor.x_step, actor.y_step)
    if not down:
        return across * limit, 0
    if not across:
        return down * (actor.x - _VANISHING_POINT[0]), down * (actor.y - _VANISHING_POINT[1])
    north = (get_angle(actor.x, actor.y, *_VANISHING_POINT) + 179) % 360 - 179  # from -179 to 180 degrees
    angle = divide(north + 90, 2) + 45 * (_COMPASS.index(direction) - _COMPASS.index(_NORTH_EAST))
    # The line starts 100 pixels long, and is made five times longer for as long as it stays within the limit.
    dx, dy = scale(100, sine(angle)), -scale(100, cosine(angle))
    while max(abs(dx), abs(dy)) < limit // 5:
        dx, dy = 5 * dx, 5 * dy
    return dx, dy
