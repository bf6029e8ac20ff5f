"""These kernel calls load and free resources, scripts, clones and lists, and say how much memory is left."""

from sci0.formats.container import KINDS
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.kernel.faults import kernel_call_fault
from sci0.kernel.graph import Underbits
from sci0.pmachine import registers as reg
from sci0.pmachine.calls.registry import DRAWS, Unsigned, call
from sci0.pmachine.crash import fault_of
from sci0.pmachine.heap_calls import is_heap_call, run_heap_call
from sci0.pmachine.hunk import PARAGRAPH
from sci0.pmachine.memory import HEADER, STACK, STACK_BYTES, UNSET
from sci0.pmachine.state import GameState

_FIRST_KIND = 0x80  # rsVIEW; scripts add this to the number of a resource's type
_MEMORY = 0x85  # rsMEMORY, which is a plain block of the hunk
_KINDS = {_FIRST_KIND + number: kind for number, kind in KINDS.items()}
_PROCESSOR_STACK_BYTES = 0x1400  # [conformance memory: StackUsage]

# What MemoryInfo can be asked.
_LARGEST_BLOCK = 0  # of the heap, in bytes
_FREE_HEAP = 1  # in bytes
_LARGEST_HUNK = 2  # in bytes, up to 65,535 [conformance memory: hunk]
_FREE_HUNK = 3  # in paragraphs


@call("Load", cost=DRAWS)
def load(state: GameState, kind: int, number: Unsigned) -> int:
    if kind & 0xFF == _MEMORY:  # the number is a size
        block = Underbits((0, 0, 0, 0), 0, state.kernel.graph.memory[:, :0, :0])
        state.hunk.keep(block, number)
        return block.handle
    if kind & 0xFF not in _KINDS:
        raise kernel_call_fault("Load", f"Load is asked for a resource of type {kind}, and there is no such type")
    return state.hunk.load(_KINDS[kind & 0xFF], number)


@call("UnLoad")
def unload(state: GameState, kind: int, number: Unsigned) -> None:
    if kind & 0xFF == _MEMORY:
        state.kernel.graph.discard(state.hunk.find(number))
    else:
        state.hunk.unload(_KINDS.get(kind & 0xFF, ""), number)


@call("FlushResources")
def flush_resources(state: GameState) -> None:
    """This call does nothing here.

    In Sierra's interpreter it acts only while that logs what each room uses [conformance memory: flushed].
    """


@call("ScriptID", cost=DRAWS)
def script_id(state: GameState, script: Unsigned, export: int) -> int:
    return state.scripts.export(script, 0 if state.argc == 1 else export)


@call("DisposeScript", cost=DRAWS)
def dispose_script(state: GameState, script: Unsigned) -> None:
    if node := state.scripts.find(script):
        state.scripts.dispose(node)


@call("MemoryInfo", cost=DRAWS)
def memory_info(state: GameState, question: int) -> int | None:
    if question == _LARGEST_BLOCK:
        return max(state.heap.largest_block() - HEADER, 0)
    if question == _FREE_HEAP:
        return state.heap.wipe_free_blocks()
    if question == _LARGEST_HUNK:
        return min((max(state.hunk.free_paragraphs(), default=1) - 1) * PARAGRAPH, 0xFFFF)
    return sum(state.hunk.free_paragraphs()) if question == _FREE_HUNK else None


@call("StackUsage")
def stack_usage(state: GameState, question: Unsigned) -> int:
    """This call answers a question about the stacks, with a number of bytes.

    Questions 3, 4 and 5 ask for the size, the deepest use and the present use of the scripts' stack. Questions 0, 1 and
    2 ask the same of the processor's stack, whose use sci0 does not know.
    """
    stack = state.heap.word(STACK)
    deepest = len(state.heap.bytes[stack : stack + STACK_BYTES].rstrip(UNSET)) - 1
    return (_PROCESSOR_STACK_BYTES, 0, 0, STACK_BYTES, deepest, state.frame - stack)[min(question, 5)]


def _register_heap_call(number: int) -> None:
    """This function registers an adapter for one of the kernel calls on lists and clones.

    The interpreter's loop makes those calls itself, and uses the adapter only when a hook is listening for the call.
    """

    @call(KERNEL_CALLS[number])
    def heap_call(state: GameState) -> None:
        if (stop := run_heap_call(state.heap.array, state.cpu[0], number)) != reg.RUNNING:
            raise fault_of(state, stop)


for _number in filter(is_heap_call, range(len(KERNEL_CALLS))):
    _register_heap_call(_number)
