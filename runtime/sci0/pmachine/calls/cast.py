"""The cast, and how it moves."""

from typing import TYPE_CHECKING

from sci0.kernel import motion
from sci0.kernel.animate import add_to_pic, animate
from sci0.kernel.arithmetic import jump_steps
from sci0.kernel.objects import Waiting
from sci0.kernel.sprite import cel_rect
from sci0.pmachine.calls.registry import DRAWS, Unsigned, call
from sci0.pmachine.records import HeapFigure, HeapMover, HeapSprite

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine


@call("Animate", cost=DRAWS)
def animate_(machine: "Machine", cast: Unsigned, cycle: int) -> Waiting[None]:
    members = machine.records.members(HeapSprite, cast) if cast and machine.argc == 2 else None
    yield from animate(machine.kernel, members, bool(cycle))


@call("AddToPic", cost=DRAWS)
def add_to_pic_(machine: "Machine", figures: Unsigned) -> None:
    add_to_pic(machine.kernel, machine.records.members(HeapFigure, figures) if figures else None)


@call("SetNowSeen")
def set_now_seen(machine: "Machine", address: Unsigned) -> None:
    sprite = machine.records.get(HeapSprite, address)
    sprite.now_seen = cel_rect(sprite, machine.kernel.view(sprite.view).cel(sprite.loop, sprite.cel))


@call("NumLoops")
def num_loops(machine: "Machine", address: Unsigned) -> int:
    return len(machine.kernel.view(machine.records.get(HeapFigure, address).view).loops)


@call("NumCels")
def num_cels(machine: "Machine", address: Unsigned) -> int:
    figure = machine.records.get(HeapFigure, address)
    return len(machine.kernel.view(figure.view).loop(figure.loop))


@call("BaseSetter")
def base_setter(machine: "Machine", address: Unsigned) -> None:
    motion.set_base(machine.kernel, machine.records.get(HeapSprite, address))


@call("DirLoop")
def dir_loop(machine: "Machine", address: Unsigned, heading: int) -> None:
    motion.face(machine.kernel, machine.records.get(HeapSprite, address), heading)


@call("CanBeHere")
def can_be_here(machine: "Machine", address: Unsigned, cast: Unsigned) -> int:
    records = machine.records
    return motion.can_be_here(machine.kernel, records.get(HeapSprite, address), records.members(HeapSprite, cast))


@call("InitBresen")
def init_bresen(machine: "Machine", mover: Unsigned, scale: int = 1) -> None:
    motion.init_bresen(machine.records.get(HeapMover, mover), scale)


@call("DoBresen")
def do_bresen(machine: "Machine", mover: Unsigned) -> Waiting[None]:
    yield from motion.do_bresen(machine.records.get(HeapMover, mover))


@call("DoAvoider")
def do_avoider(machine: "Machine") -> None:
    """This interpreter's does nothing. Its games steer round obstacles in their scripts."""


@call("SetJump")
def set_jump(machine: "Machine", address: Unsigned, across: int, down: int, gravity: int) -> None:
    mover = machine.records.get(HeapMover, address)
    mover.jump_x, mover.jump_y = jump_steps(across, down, gravity)
