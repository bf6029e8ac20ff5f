"""This module carries a game's progress over to a new start of that game, as after a recompile or a crash.

Progress is the room, the ego's position, the globals and who has each item. Everything on the heap may move between
two starts, so an address is never carried over. The new game sets those globals for itself.
"""

from dataclasses import dataclass

from sci0.driver.floor import GameFloor
from sci0.driver.objects import GameObject
from sci0.driver.opening import skip_opening
from sci0.driver.rooms import enter_room
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.pmachine.memory import HEAP_END, HEAP_START


@dataclass(frozen=True)
class Progress:
    """Progress says how far a game has got. It refers to globals and items by name, since a recompile keeps names."""

    room: int
    previous: int | None  # the room before
    place: tuple[int, int, int] | None  # the ego's x, y and loop
    values: dict[str, int]  # of the globals that have changed since the game began
    owners: dict[str, int | str]  # of each inventory item: a room's number, or an object's name


def progress_of(running: RunningGame) -> Progress:
    """This function reads a game's progress. It works on a game that has crashed too."""
    room_globals = running.room_globals
    skipped = {*room_globals, *running.conventions.input_gates, *_address_globals(running)}
    values = {
        running.globals.name(number): value
        for number, value in enumerate(running.globals.values())
        if number not in skipped and value != running.globals.first_values[number]
    }
    ego = running.ego
    return Progress(
        room=running.room_number,
        previous=None if room_globals.previous is None else running.globals[room_globals.previous],
        place=(ego["x"], ego["y"], ego["loop"]) if ego and ego in running.cast else None,
        values=values,
        owners={item.name: owner_of(item) for item in running.items},
    )


def owner_of(item: GameObject) -> int | str:
    """This function returns the name of the object that has an inventory item, or the number of the item's room."""
    owner = item.get_object("owner")
    return owner.name if owner else item.get("owner")


def resume(running: RunningGame, progress: Progress) -> None:
    """This function gives a game that has just started the progress of an earlier run."""
    skip_opening(running, progress.room)
    address_globals = _address_globals(running)
    for name, value in progress.values.items():
        try:
            number = running.globals.number(name)
        except Sci0Error:
            continue  # the author has removed this global
        if number not in address_globals:
            running.globals[number] = value
    for item in running.items:
        owner = progress.owners.get(item.name)
        if isinstance(owner, int):
            item["owner"] = owner
        elif owner and (holder := running.named(owner)):
            item["owner"] = holder.address
    enter_room(running, progress.room, progress.previous)
    ego = running.ego
    if ego and progress.place and running.has_control and not running.busy:
        ego.send_if_known("setMotion", 0)
        ego["x"], ego["y"], ego["loop"] = progress.place
        ego.send_if_known("posn", *GameFloor(running, ego).safe_position())


def _address_globals(running: RunningGame) -> set[int]:
    """This function returns the globals that now hold an address on the heap, or the handle of a block outside it.

    A plain number can look like an address, so what the scripts store in each global is weighed too.
    """
    names = running.names
    handles = running.machine.hunk.blocks
    uses = running.conventions.global_uses

    def points_at_something(value: int) -> bool:
        is_block = value in handles or value in running.heap.purposes
        return is_block or names.script_at(value) is not None or names.object_name(value) is not None

    def holds_address(number: int, value: int) -> bool:
        if not (HEAP_START <= value < HEAP_END or value in handles):
            return False
        if running.objects.at(value) or number in uses.addresses:
            return True
        if number in uses.numbers:
            return False
        if number in uses.unknown:
            return points_at_something(value)
        # No script sets this global, so it can only hold a compiled address that the loader has relocated.
        return bool(running.globals.first_values[number] and names.script_at(value))

    return {number for number, value in enumerate(running.globals.values()) if holds_address(number, value)}
