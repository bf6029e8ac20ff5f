"""Starting a game's own scripts, and looking into them."""

from sci0.formats.words import word
from sci0.kernel.faults import Fault
from sci0.scene.calls.registry import call
from sci0.scene.stage import Stage
from sci0.scene.values import Size, Waiting


@call("StartGame")
def start_game(stage: Stage) -> Waiting[None]:
    from sci0.driver.running_game import RunningGame  # scenes without a game need none of it
    from sci0.pmachine.machine import Machine

    stage.hand_over(RunningGame(Machine(stage.game, stage.kernel.rules_name, stage.kernel.seed)))
    yield 0


@call("Global", in_game=True)
def global_(stage: Stage, number: int) -> int:
    return stage.running.globals[number]


@call("SetGlobal", in_game=True)
def set_global(stage: Stage, number: int, value: int) -> None:
    stage.running.globals[number] = value


@call("FreeHeap", cost=50, in_game=True)
def free_heap(stage: Stage) -> int:
    return Size(word(stage.running.free_heap))


@call("LargestBlock", cost=50, in_game=True)
def largest_block(stage: Stage) -> int:
    return Size(word(stage.running.machine.heap.largest_block()))


@call("LowestHeap", in_game=True)
def lowest_heap(stage: Stage) -> int:
    live = stage.running
    return Size(word(min(live.free_heap, live.visit.lowest_heap) if live.visit else live.free_heap))


@call("ForbidUnset", in_game=True)
def forbid_unset(stage: Stage, script: int, temporary: int | None = None) -> None:
    from sci0.driver.coverage import UnsetRead, Watcher

    def refuse(read: UnsetRead) -> int | None:
        if read.script == script and temporary in (None, read.temporary + 1):
            raise Fault(f"script {script} reads temporary number {read.temporary + 1} before setting it")
        return earlier(read)

    watcher = Watcher.of(stage.running)
    earlier, watcher.on_unset = watcher.on_unset, refuse
    watcher.excuse_none()
