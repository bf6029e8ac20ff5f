"""This oracle looks at where a room puts the ego."""

from collections.abc import Iterator

from sci0.authoring.checks import blame
from sci0.authoring.explorer.failures import Failure, Suspicion
from sci0.authoring.explorer.harness import Execution
from sci0.authoring.explorer.oracles.base import Oracle, failure_of
from sci0.driver.actions import EnterRoom
from sci0.driver.rooms import wall_entered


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
        previous_global = running.room_globals.previous
        previous = visit.room if previous_global is None else running.globals[previous_global]
        origin = "" if previous == visit.room else f" from room {previous}"
        outcome = "the game moves it to {},{}".format(*visit.wall[1]) if visit.wall else "it cannot move"
        message = f"The ego enters{origin} at {position[0]},{position[1]}, inside a wall, and {outcome}"
        last_line = '(Assert (not (EnteredInWall)) "the ego enters inside a wall")'
        location = blame.line_of_entrance(running, position)
        return failure_of(execution, suspicion, visit.room, message, [last_line], position=position, location=location)
