"""These kernel calls draw the cast and move it."""

from sci0.kernel import motion
from sci0.kernel.animate import add_to_pic, animate
from sci0.kernel.arithmetic import jump_steps
from sci0.kernel.objects import Waiting
from sci0.kernel.sprite import cel_rect
from sci0.pmachine.calls.registry import DRAWS, Unsigned, call
from sci0.pmachine.records import HeapMover, HeapSprite, HeapView
from sci0.pmachine.state import GameState


@call("Animate", cost=DRAWS)
def animate_(state: GameState, cast: Unsigned, cycle: int) -> Waiting[None]:
    """This call draws the cast. With `cycle`, each member is first sent `doit`.

    Unless there are exactly two arguments, no cast is drawn [conformance quirks: Animate with one argument].
    """
    members = state.records.members(HeapSprite, cast) if cast and state.argc == 2 else None
    return animate(state.kernel, members, bool(cycle))


@call("AddToPic", cost=DRAWS)
def add_to_pic_(state: GameState, views: Unsigned) -> None:
    add_to_pic(state.kernel, state.records.members(HeapView, views) if views else None)


@call("SetNowSeen")
def set_now_seen(state: GameState, address: Unsigned) -> None:
    sprite = state.records.get(HeapSprite, address)
    sprite.now_seen = cel_rect(sprite, state.kernel.view(sprite.view).cel(sprite.loop, sprite.cel))


@call("NumLoops")
def num_loops(state: GameState, address: Unsigned) -> int:
    return len(state.kernel.view(state.records.get(HeapView, address).view).loops)


@call("NumCels")
def num_cels(state: GameState, address: Unsigned) -> int:
    view_object = state.records.get(HeapView, address)
    return len(state.kernel.view(view_object.view).loop(view_object.loop))


@call("BaseSetter")
def base_setter(state: GameState, address: Unsigned) -> None:
    motion.set_base(state.kernel, state.records.get(HeapSprite, address))


@call("DirLoop")
def dir_loop(state: GameState, address: Unsigned, heading: int) -> None:
    motion.face(state.kernel, state.records.get(HeapSprite, address), heading)


@call("CanBeHere")
def can_be_here(state: GameState, address: Unsigned, cast: Unsigned) -> int:
    records = state.records
    return motion.can_be_here(state.kernel, records.get(HeapSprite, address), records.members(HeapSprite, cast))


@call("InitBresen")
def init_bresen(state: GameState, mover: Unsigned, scale: int = 1) -> None:
    motion.init_bresen(state.records.get(HeapMover, mover), scale)


@call("DoBresen")
def do_bresen(state: GameState, mover: Unsigned) -> Waiting[None]:
    yield from motion.do_bresen(state.records.get(HeapMover, mover))


@call("DoAvoider")
def do_avoider(state: GameState) -> None:
    """This call does nothing in version 0.000.685 [conformance opcodes: a call that sets no result]."""


@call("SetJump")
def set_jump(state: GameState, address: Unsigned, across: int, down: int, gravity: int) -> None:
    mover = state.records.get(HeapMover, address)
    mover.jump_x, mover.jump_y = jump_steps(across, down, gravity)
