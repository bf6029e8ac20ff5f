"""An execution point says where a run is, to the instruction. A replay that goes to it finds the same game."""

import sys
from typing import NamedTuple

END_OF_TICK = sys.maxsize  # as a step, this comes after the tick's scripts and after the author's actions


class ExecutionPoint(NamedTuple):
    """A point is either on the tester's time line, or in the start that comes before that.

    On the time line, `step` counts `Hooks.steps` from the beginning of the tick. In the start it counts from the game's
    first instruction, because the start rewinds the game as it tries ways through the opening, and so repeats ticks.
    """

    on_timeline: bool
    tick: int
    step: int = END_OF_TICK

    @property
    def just_before(self) -> "ExecutionPoint":
        if self.on_timeline and self.step == 0:
            return ExecutionPoint(True, self.tick - 1)
        return self._replace(step=self.step - 1)
