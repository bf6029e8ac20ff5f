"""Graph, with each operation's arguments checked."""

from sci0.errors import Sci0Error
from sci0.kernel.operations import OPERATIONS
from sci0.scene.calls.registry import DRAWS, call
from sci0.scene.stage import Stage
from sci0.scene.values import Native, Value, Waiting

_CHECKED = {number: Native(f"Graph {name}", function) for number, (name, function) in OPERATIONS.items()}


@call("Graph", cost=DRAWS)
def graph(stage: Stage, operation: int, *arguments: Value) -> Waiting[Value]:
    if operation not in OPERATIONS:
        names = ", ".join(name for name, _ in OPERATIONS.values())
        raise Sci0Error(f"Graph has no operation {operation}; it has {names}")
    return (yield from _CHECKED[operation].call(stage.kernel, arguments))
