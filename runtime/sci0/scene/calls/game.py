"""Starting a game's own scripts, and looking into them."""

from typing import TYPE_CHECKING

from sci0.errors import Sci0Error
from sci0.scene.calls.registry import call
from sci0.scene.stage import Stage
from sci0.scene.values import Waiting

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine


def running(stage: Stage) -> "Machine":
    if stage.machine is None:
        raise Sci0Error("no game is running; (StartGame) comes first")
    return stage.machine


@call("StartGame")
def start_game(stage: Stage) -> Waiting[None]:
    from sci0.playing.live import LiveGame  # scenes without a game need none of it
    from sci0.pmachine.machine import Machine

    stage.hand_over(LiveGame(Machine(stage.game, stage.kernel.rules_name, stage.kernel.seed)))
    yield 0


@call("Global", in_game=True)
def global_(stage: Stage, number: int) -> int:
    machine = running(stage)
    return machine.heap.word(machine.scripts.global_address(number))


@call("SetGlobal", in_game=True)
def set_global(stage: Stage, number: int, value: int) -> None:
    machine = running(stage)
    machine.heap.set_word(machine.scripts.global_address(number), value)


@call("FreeHeap", cost=50, in_game=True)
def free_heap(stage: Stage) -> int:
    return sum(size for _, size in running(stage).heap.free_blocks())


@call("LargestBlock", cost=50, in_game=True)
def largest_block(stage: Stage) -> int:
    return max((size for _, size in running(stage).heap.free_blocks()), default=0)
