"""The room graph holds the places that a search has been to, and the moves that have led from one to another."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from sci0.authoring.explorer import inputs
from sci0.authoring.explorer.harness import Harness
from sci0.authoring.explorer.requirements import ItemOwner
from sci0.authoring.explorer.winning.agenda import Aim
from sci0.driver.actions import Action, WalkToControl, WalkToEdge

_MISS_COST = 2  # in moves, for a link that misses as often as it hits

Move = Aim | inputs.Actions  # what to pursue, or what to play


@dataclass(eq=False)
class PlaceInRoom:
    """A place is a part of a room. It is known by the edges and the control colours to which the ego can walk from it.

    So the top of a ladder is another place than its foot, and a room is another place once its door is open.
    """

    room: int
    walks: tuple[Action, ...]
    came_from: int | None  # This counts only where the ego cannot walk, as in a battle that goes back to that room.
    scripts: list[int]  # those that are loaded there
    misses: "Counter[Link]" = field(default_factory=Counter)

    def allows(self, move: Move) -> bool:
        """This method says whether a move can be made here. A walk to an edge or a colour may be out of reach."""
        actions = () if isinstance(move, Aim) else move
        return all(action in self.walks for action in actions if isinstance(action, WalkToEdge | WalkToControl))


@dataclass(eq=False)
class Link:
    """A link is a move that has led from a room to a room, which may be the same one."""

    move: Move
    end: PlaceInRoom  # where it last led
    hits: int = 0
    starts: set[PlaceInRoom] = field(default_factory=set)  # where it has led from


class Journey(NamedTuple):
    """A journey leads to a place. `first` is its first link with the place that it leaves, unless it is there."""

    cost: float  # in moves
    place: PlaceInRoom
    first: tuple[PlaceInRoom, Link] | None


class RoomGraph:
    """This class learns links as they are seen. A link may miss later, as when a door shuts or a guard comes by."""

    def __init__(self, harness: Harness) -> None:
        self._running = harness.running
        self._places: dict[object, PlaceInRoom] = {}
        self._links: dict[tuple[int, int | None], dict[tuple[Move, int], Link]] = defaultdict(dict)
        self._usable: dict[PlaceInRoom, list[Link]] = {}  # until the next new link
        self.rooms: set[int] = set()
        self.items_needed: set[int] = set()  # those that some link asks about

    def place_now(self) -> PlaceInRoom:
        """This method returns the place that the ego is in."""
        running = self._running
        walks = tuple(inputs.walks(running)) if running.has_control else ()
        previous = running.room_globals.previous
        key = running.room_number, walks, None if walks or previous is None else running.globals[previous]
        if key not in self._places:
            self._places[key] = PlaceInRoom(*key, sorted(number for number, _ in running.machine.scripts.loaded()))
            self.rooms.add(running.room_number)
        return self._places[key]

    def note(self, start: PlaceInRoom, move: Move, end: PlaceInRoom) -> None:
        links = self._links[start.room, start.came_from]
        if (move, end.room) not in links:
            links[move, end.room] = Link(move, end)
            self._usable.clear()
            for requirement in move.approaches[0].on_facts if isinstance(move, Aim) else ():
                self.items_needed.update(fact.item for fact in requirement.quantities if isinstance(fact, ItemOwner))
        link = links[move, end.room]
        link.end = end
        link.hits += 1
        link.starts.add(start)

    def links_from(self, place: PlaceInRoom) -> list[Link]:
        """This method returns the links that the ego can take from a place."""
        if place not in self._usable:
            links = self._links[place.room, place.came_from].values()
            self._usable[place] = [link for link in links if place.allows(link.move)]
        return self._usable[place]

    def journeys(
        self, starts: Iterable[tuple[float, PlaceInRoom]], toll: Callable[[PlaceInRoom, Link], float | None]
    ) -> Iterator[Journey]:
        """This method yields a journey to each place that can be come to, the cheapest first (Dijkstra's algorithm).

        Each start comes with a cost. `toll` gives what a link costs besides its one move, or None if it is shut.
        """
        order = count()  # This breaks ties, so that places are never compared.
        queue = sorted((cost, next(order), Journey(cost, place, None)) for cost, place in starts)
        at_start = {journey.place for *_, journey in queue}
        seen: set[PlaceInRoom] = set()
        while queue:
            *_, journey = heapq.heappop(queue)
            place = journey.place
            if place in seen:
                continue
            seen.add(place)
            yield journey
            for link in self.links_from(place):
                if link.end not in seen and link.end not in at_start and (extra := toll(place, link)) is not None:
                    cost = journey.cost + 1 + extra + _MISS_COST * place.misses[link] / link.hits
                    heapq.heappush(queue, (cost, next(order), Journey(cost, link.end, journey.first or (place, link))))
