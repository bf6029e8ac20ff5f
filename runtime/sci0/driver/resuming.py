"""Carrying a game in progress over to a new start, as after a recompile or a crash.

Everything on the heap may move, so an address is never carried over. The new game sets those for itself.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from sci0.analysis.outline import Outline
from sci0.driver.entering import enter_room, open_game
from sci0.driver.floor import Floor
from sci0.driver.objects import GameObject
from sci0.driver.opening import gates
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.pmachine.memory import HEAP_END, HEAP_START

# Instructions that leave a plain number in the accumulator.
_ARITHMETIC = {"ldi", "add", "sub", "mul", "div", "mod", "shl", "shr", "and", "or", "xor", "neg", "not", "bnot"}
_POINTING = {"lofsa", "lea", "class", "selfID"}


@dataclass(frozen=True)
class Progress:
    room: int
    previous: int | None
    place: tuple[int, int, int] | None  # the hero's x, y and loop
    values: dict[str, int]  # of the globals that have changed, by name
    owners: dict[str, int | str]  # of each thing that can be carried: a room's number, or an object's name


def progress_of(live: RunningGame) -> Progress:
    """It can be read from a game that has crashed."""
    hero, found = live.ego, live.room_globals
    skipped = {*found, *gates(live), *_addresses(live)}
    values = {
        live.globals.name(number): value
        for number, value in enumerate(live.globals.values())
        if number not in skipped and value != live.globals.first_values[number]
    }
    return Progress(
        live.room_number,
        None if found.previous is None else live.globals[found.previous],
        (hero["x"], hero["y"], hero["loop"]) if hero and hero in live.cast else None,
        values,
        {item.name: _owner(item) for item in live.items},
    )


def _owner(item: GameObject) -> int | str:
    owner = item.part("owner")
    return owner.name if owner else item.get("owner")


def resume(live: RunningGame, progress: Progress) -> None:
    """Bring a game that has just started to where another had got. Globals go by name, where they have names."""
    open_game(live, progress.room)
    addresses = _addresses(live)
    for name, value in progress.values.items():
        try:
            number = live.globals.number(name)
        except Sci0Error:
            continue  # the author has removed it
        if number not in addresses:
            live.globals.put(number, value)
    for item in live.items:
        owner = progress.owners.get(item.name)
        if isinstance(owner, int):
            item["owner"] = owner
        elif owner and (holder := live.named(owner)):
            item["owner"] = holder.address
    enter_room(live, progress.room, progress.previous)
    hero = live.ego
    if hero and progress.place and live.has_control and not live.busy:
        hero.tell("setMotion", 0)
        hero["x"], hero["y"], hero["loop"] = progress.place
        hero.tell("posn", *Floor(live, hero).footing())


def _addresses(live: RunningGame) -> set[int]:
    """The globals whose values lie in the heap or are handles, and which scripts set to more than plain numbers."""
    handles = live.machine.hunk.blocks
    values = enumerate(live.globals.values())
    suspects = {number: value for number, value in values if HEAP_START <= value < HEAP_END or value in handles}
    numbers, pointers, unknown = _stores(live.outline)
    heap, first = live.machine.heap, live.globals.first_values
    relocated = {number for number in suspects if first[number] and number not in numbers | pointers | unknown}

    def points_at_something(value: int) -> bool:
        in_script = live.names.script_at(value) is not None
        return in_script or value in handles or value in heap.purposes or not live.names.object(value).startswith("$")

    return {
        number
        for number, value in suspects.items()
        if live.object_at(value)
        or number in pointers
        or (number in relocated and live.names.script_at(value))
        or (number in unknown and number not in numbers and points_at_something(value))
    }


@lru_cache(maxsize=1)  # a reload asks of the old game what the last reload asked of it
def _stores(outline: Outline) -> tuple[set[int], set[int], set[int]]:
    """The globals that some script counts with, those that it gives an address, and those that it gives who knows."""
    numbers, pointers, unknown = set[int](), set[int](), set[int]()
    for script in outline.game.numbers("script"):
        for before, each in pairwise(outline.listing(script).values()):
            source = before.opcode.name
            if each.opcode.name in ("+ag", "-ag"):
                numbers.add(each.operands[0])
            elif each.opcode.name == "sag" and source != "ldi":
                kind = numbers if source in _ARITHMETIC else pointers if source in _POINTING else unknown
                kind.add(each.operands[0])
    return numbers, pointers, unknown
