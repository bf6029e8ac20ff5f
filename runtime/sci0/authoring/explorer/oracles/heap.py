"""These oracles report a heap that is running out."""

from collections import Counter
from collections.abc import Iterator

from sci0.authoring.explorer.failures import Failure, Suspicion
from sci0.authoring.explorer.harness import Execution, Harness
from sci0.authoring.explorer.oracles.base import Oracle, failure_of
from sci0.driver.actions import EnterRoom
from sci0.driver.input_log import InputLog
from sci0.driver.running_game import RunningGame
from sci0.kernel.memory import BlockUse, Purpose
from sci0.pmachine.usage import blocks

_VISITS = 5  # A room leaks if each of this many visits in a row leaves less heap free.
_LOW_HEAP = 1000  # bytes


class HeapLeakOracle(Oracle):
    """This oracle reports a room that leaves something on the heap at every visit.

    The room is first entered from itself again and again, so that no other room can be to blame. No player can do that,
    so the leak must then also show on trips to the room that the ego came from, and back.
    """

    rule = "heap-leak"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        if not execution.earlier and execution.played and isinstance(jump := execution.played[0], EnterRoom):
            yield Suspicion(self.rule, jump.room)

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        jump = execution.played[0]
        assert isinstance(jump, EnterRoom)
        room = jump.room
        trip = InputLog([EnterRoom(room, room)])
        leaked = _leaked_on_each(execution.harness, trip)
        if leaked is None:
            return None
        if jump.previous not in (None, room):
            trip = InputLog([EnterRoom(jump.previous, room), jump])
            if _leaked_on_each(execution.harness, trip) is None:
                return None
        what = " and ".join(str(purpose) for purpose, size in leaked.most_common(2) if size > 0)
        message = f"Each visit leaves {leaked.total():,} more bytes on the heap, in {what}, until the game runs out"
        trip_line = " ".join(trip.scene_lines(execution.harness.running))
        last_lines = ["(local before)", "(= before (FreeHeap))", *[trip_line] * _VISITS]
        last_lines.append("(Assert (>= (FreeHeap) before))")
        return failure_of(execution, suspicion, room, message, last_lines, scene_log=trip)


def _leaked_on_each(harness: Harness, trip: InputLog) -> Counter[Purpose] | None:
    """This function returns the bytes that the last trip added to the heap, or None unless every trip added some."""
    running = harness.running
    harness.rewind(harness.start)
    trip.perform(running)  # The first trip may load things that are meant to stay.
    for _ in range(_VISITS):
        free = running.free_heap
        use_before = _heap_use(running)
        trip.perform(running)
        if running.free_heap >= free:
            return None
    added = _heap_use(running)
    added.subtract(use_before)
    return added


def _heap_use(running: RunningGame) -> Counter[Purpose]:
    use: Counter[Purpose] = Counter()
    for block in blocks(running.names):
        if block.purpose is not BlockUse.FREE:
            use[block.purpose] += block.size
    return use


class LowHeapOracle(Oracle):
    """This oracle reports a room in which the heap is nearly full."""

    rule = "low-heap"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        visit = execution.harness.running.visit
        if visit and visit.lowest_heap < _LOW_HEAP:
            yield Suspicion(self.rule, visit.room)

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        visit = execution.harness.running.visit
        assert visit
        message = f"The free heap falls to {visit.lowest_heap:,} bytes, so one more dialog or actor may crash the game"
        return failure_of(execution, suspicion, visit.room, message, [f"(Assert (>= (LowestHeap) {_LOW_HEAP}))"])
