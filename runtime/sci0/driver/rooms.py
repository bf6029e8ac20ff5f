"""This module takes a running game straight to a room, without walking there."""

from sci0.analysis.conventions import EGO_MARK, NEW_ROOM, SIDES, USER_SWITCHES, Conventions
from sci0.driver.dialogs import dismiss
from sci0.driver.floor import GameFloor
from sci0.driver.opening import skip_opening
from sci0.driver.reach import Edge
from sci0.driver.running_game import RunningGame
from sci0.errors import ActionFailed, Sci0Error
from sci0.graphics.planes import PICTURE_RECT, Point
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.objects import Waiting
from sci0.kernel.reach import coloured

_LONGEST_ROOM_CHANGE = 10 * TICKS_A_SECOND
_LONGEST_ENTRANCE = 20 * TICKS_A_SECOND  # for which a room may keep control while the ego walks in
_STEADY_CYCLES = 2  # game cycles for which the player must then have control
_ROOMS_SUGGESTED = 4


def expect_room(conventions: Conventions, number: int) -> None:
    """This function raises an error that names the nearest rooms, unless the game has a room of this number."""
    if conventions.room(number):
        return
    why = "its first export is no room" if conventions.game.has("script", number) else "there is no such script"
    nearest = sorted(sorted(conventions.rooms, key=lambda room: abs(room - number))[:_ROOMS_SUGGESTED])
    hint = f"; the nearest rooms are {', '.join(map(str, nearest))}" if nearest else ""
    raise Sci0Error(f"the game has no room {number}: {why}{hint}")


def enter_room(running: RunningGame, number: int, previous: int | None = None) -> None:
    """This function skips the opening if need be, goes to a room as if from `previous`, and waits for the ego to walk
    in.

    Without `previous`, the ego comes from the room that it is in. Straight after the opening it comes from the room's
    own number instead, which gives the room's default entrance. The ticks that all this takes are not shown.
    """
    expect_room(running.conventions, number)
    running.expect_running()
    if previous is None and not running.past_opening:
        previous = number
    skip_opening(running, number)
    running.finish(dismiss(running))
    ego = running.ego
    old_position = (ego.get("x"), ego.get("y")) if ego else None
    running.finish(_change_room(running, number, previous))
    if ego and old_position == (ego.get("x"), ego.get("y")) and ego in running.cast:
        # The room has left the ego where the last room had it, which may be in a wall here.
        ego["x"], ego["y"] = GameFloor(running, ego).safe_position()
    _wait_for_entrance(running, number)
    running.transcript.restart_count()


def _change_room(running: RunningGame, number: int, previous: int | None) -> Waiting[None]:
    """This function makes the game change rooms, in the way nearest to its own that works."""
    _give_control(running)  # This comes first, so that the new room can still turn control off.
    running.preset_globals = set()
    running.pretended_previous_room = previous
    if ego := running.ego:
        ego.send_if_known("setMotion", 0)
        ego.send_if_known(EGO_MARK, _edge_between(running.conventions, previous, number))  # sets edgeHit
    game_object = running.game_object
    old_number = running.room_number
    if old_room := running.room:
        old_room.send_if_known(NEW_ROOM, number)  # the room passes this on to its regions
        yield from dismiss(running)
    if running.room_number != number:
        running.globals[running.room_globals.next] = number
        yield from running.until(lambda: running.room_number != old_number or running.busy, _LONGEST_ROOM_CHANGE)
    # The game sees no change if this is the same room, and the old room's last cycle may have sent the ego elsewhere.
    if game_object and (old_number == number or running.room_number != number):
        yield from dismiss(running)
        running.pretended_previous_room = previous
        game_object.send(NEW_ROOM, number)
    if running.room_number != number:
        running.expect_running()
        raise ActionFailed(f"the game went to room {running.room_number}, and not to room {number}")


def _give_control(running: RunningGame) -> None:
    """This function lets the player walk and type."""
    for gate in running.conventions.input_gates:
        if gate not in running.preset_globals:
            running.globals[gate] = 0
    if user := running.user:
        for switch in USER_SWITCHES:
            user.send_if_known(switch, 1)


def _edge_between(conventions: Conventions, previous: int | None, number: int) -> int:
    """This function returns the edge of the previous room that leads to this one, or 0 if none does."""
    room = conventions.room(previous) if previous is not None and previous != number else None
    if room is None:
        return 0
    return next((edge for edge, side in zip(Edge, SIDES, strict=True) if room.properties.get(side) == number), 0)


def _wait_for_entrance(running: RunningGame, number: int) -> None:
    """This function waits while the room walks the ego in.

    If the room keeps control for good, or moves on to another room, the game is rewound to the ego's arrival.
    """
    arrival = running.checkpoint()
    control_since = running.cycles

    def entrance_is_over() -> bool:
        nonlocal control_since
        if not running.has_control:
            control_since = running.cycles
        return running.busy or running.room_number != number or running.cycles - control_since >= _STEADY_CYCLES

    is_over = running.finish(running.until(entrance_is_over, _LONGEST_ENTRANCE))
    if arrival and not (is_over and running.room_number == number):
        with running.hooks.keeping_coverage():  # The room's `init` has run all the same.
            running.rewind(arrival)


def wall_entered(running: RunningGame) -> Point | None:
    """This function returns where the room put the ego, if that was deep in a wall, and otherwise None.

    The ego was deep in a wall if it is stuck there, or if the game had to move it far to free it.
    """
    ego = running.ego
    if not (ego and running.visit and running.ego_is_shown):
        return None
    if running.visit.wall:
        return running.visit.wall[0]
    floor = GameFloor(running, ego)
    x, y = PICTURE_RECT.clamp(*floor.position)
    in_wall = floor.feet.touching(coloured(floor.control, floor.sprite.illegal_bits))[y, x]
    return floor.position if running.has_control and in_wall and floor.reach.sum() <= 1 else None
