"""This oracle looks at where a room puts the ego."""

from collections.abc import Iterator

from sci0.analysis.values import Send
from sci0.authoring.checks import blame
from sci0.authoring.checks.scripts.floorplan import WALL_BIT
from sci0.authoring.explorer.failures import Failure, Suspicion, first_jump
from sci0.authoring.explorer.harness import Execution, Harness
from sci0.authoring.explorer.oracles.base import Oracle, failure_of
from sci0.driver.actions import EnterRoom
from sci0.driver.floor import GameFloor
from sci0.driver.rooms import wall_entered
from sci0.graphics.planes import PICTURE_RECT, Point


class InAWallOracle(Oracle):
    """This oracle reports a room that puts the ego inside a wall as it enters."""

    rule = "in-a-wall"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        running = execution.harness.running
        position = wall_entered(running) if execution.changed_room else None
        visit = running.visit
        if position is None or visit is None:
            return
        # A room may keep the x or the y at which the ego left the last room. After a jump, that is not a real one.
        jumped_here = any(isinstance(action, EnterRoom) and action.room == visit.room for action in execution.log)
        if jumped_here and visit.came_from and (position[0] == visit.came_from[0] or position[1] == visit.came_from[1]):
            return
        yield Suspicion(self.rule, (visit.room, position))

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        running = execution.harness.running
        position = wall_entered(running)
        visit = running.visit
        assert position and visit
        if first_jump(execution.log) is not None and _is_in_a_closed_door(execution.harness, position):
            return None  # A player who comes this way may have had to open it first.
        previous_global = running.room_globals.previous
        previous = visit.room if previous_global is None else running.globals[previous_global]
        origin = "" if previous == visit.room else f" from room {previous}"
        outcome = "the game moves it to {},{}".format(*visit.wall[1]) if visit.wall else "it cannot move"
        message = f"The ego enters{origin} at {position[0]},{position[1]}, inside a wall, and {outcome}"
        last_line = '(Assert (not (EnteredInWall)) "the ego enters inside a wall")'
        location = blame.line_of_entrance(running, position)
        return failure_of(execution, suspicion, visit.room, message, [last_line], position=position, location=location)


def _is_in_a_closed_door(harness: Harness, position: Point) -> bool:
    """This function says whether a position is blocked only by control colours that the room may come to ignore."""
    running = harness.running
    room = running.room_number
    doors = 0
    for site, call in harness.survey.calls("ignoreControl"):
        if site.script == room and isinstance(call, Send) and harness.survey.is_ego(call.receiver, room):
            for colours in call.arguments:
                doors |= colours & ~WALL_BIT if isinstance(colours, int) else 0
    floor = GameFloor(running, running.require_ego())
    walls = floor.sprite.illegal_bits
    x, y = PICTURE_RECT.clamp(*position)
    return bool(floor.on_control(walls & doors)[y, x] and not floor.on_control(walls & ~doors)[y, x])
