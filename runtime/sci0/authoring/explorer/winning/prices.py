"""A move's price says how unlikely the move is to help. It is measured in the moves of a journey, and grows with tries.

The goals of the agenda are the cheapest, then the exits, then whatever else a room reacts to, and at last any input.
"""

import math
from collections import Counter
from collections.abc import Iterator
from operator import itemgetter

from sci0.analysis.conventions import SIDES
from sci0.authoring.explorer import inputs
from sci0.authoring.explorer.harness import Harness
from sci0.authoring.explorer.winning.agenda import Agenda, Aim, Purpose
from sci0.authoring.explorer.winning.dependencies import dependencies_of
from sci0.authoring.explorer.winning.room_graph import Move, PlaceInRoom, RoomGraph
from sci0.driver.actions import Wait, WalkToEdge
from sci0.kernel.clock import TICKS_A_SECOND

# These are the prices of a first try. A loss comes before a gain, which might use the item up first.
_PRICES = {Purpose.GAIN: 1, Purpose.LOSS: 0.9, Purpose.EXIT: 3, Purpose.REACTION: 10}
_NEW_ROOM_PRICE = 1  # for an exit to a room that the search has never been in
_OTHER_PRICE = 40  # for any other sentence, a click or a key
_RANDOM_PRICE = 0.5  # Each random input is a new one, so its price starts low and is added to `_OTHER_PRICE`.

_USUAL_GROWTH = 2  # The n-th try costs n to this power times as much as the first.
_GROWTHS = dict.fromkeys(Purpose, float(_USUAL_GROWTH)) | {Purpose.GAIN: 1.5, Purpose.LOSS: 3}
_SHARED_FACTOR = 2  # for a move in a script that is not the room's own
_MOUSE_FACTOR = 3  # for a click, since there is usually a sentence or a key that does the same
_TRIES_FOR_A_LINK = 5  # A move that has shown where it leads counts as tried this many times.

RANDOM_INPUT: Move = ()
LONG_WAIT = Wait(15 * TICKS_A_SECOND)  # for a room's timers

_Key = tuple[PlaceInRoom | int | None, Move]


class Prices:
    """This class knows the moves of each place, and how often each has been tried."""

    def __init__(self, harness: Harness, graph: RoomGraph) -> None:
        self._harness = harness
        self._graph = graph
        self._exits = dependencies_of(harness.survey).exits
        self._inputs: dict[int, dict[Move, float]] = {}  # by room, the first prices of the moves that no agenda has
        self._neighbours: dict[tuple[int, Move], int] = {}  # the room that a walk to an edge should lead to
        self._known_places: set[PlaceInRoom] = set()
        self._tries: Counter[_Key] = Counter()
        self._links: set[_Key] = set()
        self._cheapest: dict[int, dict[PlaceInRoom, tuple[float, Move]]] = {}  # by room, until something is tried there
        self._agenda: Agenda | None = None  # the one for which those were worked out

    def learn(self, place: PlaceInRoom) -> None:
        """This method notes what can be tried in a place, if it is new. The ego must be there."""
        if place in self._known_places:
            return
        self._known_places.add(place)
        self._cheapest.clear()
        if place.room not in self._inputs:
            self._inputs[place.room] = dict(self._inputs_of_room())
        room = self._harness.running.room
        for walk in place.walks:
            if isinstance(walk, WalkToEdge) and room and (neighbour := room.get(SIDES[walk.edge - 1])):
                self._neighbours[place.room, (walk,)] = neighbour
            self._inputs[place.room][walk,] = _PRICES[Purpose.REACTION]

    def _inputs_of_room(self) -> Iterator[tuple[Move, float]]:
        running = self._harness.running
        for script in self._harness.room_scripts():
            price = _OTHER_PRICE * (1 if script == running.room_number else _SHARED_FACTOR**2)
            yield from (((sentence,), price) for sentence in inputs.sentences(self._harness, script))
        yield from (((action,), _OTHER_PRICE) for action in (LONG_WAIT, *inputs.clicks_and_keys(running)))

    def cheapest(self, place: PlaceInRoom, agenda: Agenda) -> tuple[float, Move]:
        """This method returns the cheapest move in a place, with its price."""
        if agenda is not self._agenda:
            self._agenda = agenda
            self._cheapest.clear()
        known = self._cheapest.setdefault(place.room, {})
        if place not in known:
            known[place] = min(self._offers(place, agenda), key=itemgetter(0))
        return known[place]

    def _offers(self, place: PlaceInRoom, agenda: Agenda) -> Iterator[tuple[float, Move]]:
        for script in place.scripts:
            for aim in agenda.aims_in(script):
                factor = 1 if script == place.room else _SHARED_FACTOR
                factor *= _MOUSE_FACTOR if aim.approaches[0].way.is_by_mouse else 1
                price = self._price(place, aim, _PRICES[aim.purpose])
                yield factor * price, aim
        for move, first_price in self._inputs[place.room].items():
            if place.allows(move):
                yield self._price(place, move, first_price), move
        yield _OTHER_PRICE + self._price(place, RANDOM_INPUT, _RANDOM_PRICE), RANDOM_INPUT

    def _price(self, place: PlaceInRoom, move: Move, first_price: float) -> float:
        if destination := self.destination(place, move):
            first_price = _PRICES[Purpose.EXIT] if destination in self._graph.rooms else _NEW_ROOM_PRICE
        growth = _GROWTHS[move.purpose] if isinstance(move, Aim) else _USUAL_GROWTH
        return first_price * math.pow(self._tries[_key_of(place, move)] + 1, growth)

    def destination(self, place: PlaceInRoom, move: Move) -> int | None:
        """This method returns the room that the scripts say a move leads to, if they do."""
        return self._exits.get(move.goal) if isinstance(move, Aim) else self._neighbours.get((place.room, move))

    def note_try(self, place: PlaceInRoom, move: Move) -> int:
        """This method counts a try at a move, and returns how many there were before."""
        key = _key_of(place, move)
        self._tries[key] += 1
        if key[0] is None:
            self._cheapest.clear()
        self._cheapest.pop(place.room, None)
        return self._tries[key] - 1

    def note_link(self, place: PlaceInRoom, move: Move) -> None:
        key = _key_of(place, move)
        self._tries[key] += _TRIES_FOR_A_LINK - 1
        self._links.add(key)

    def note_gain(self, place: PlaceInRoom, move: Move) -> None:
        """A move that has gained something is cheap again, for the plays that have not made it yet."""
        if isinstance(move, Aim) and move.purpose is Purpose.GAIN:
            del self._tries[_key_of(place, move)]

    def forgive(self) -> None:
        """This method makes the goals and exits that have failed cheap again, since the game has moved on."""
        for key in self._tries:
            move = key[1]
            if key not in self._links and isinstance(move, Aim) and move.purpose in (Purpose.GAIN, Purpose.EXIT):
                self._tries[key] = min(self._tries[key], 2)
        self._cheapest.clear()


def _key_of(place: PlaceInRoom, move: Move) -> _Key:
    """This function returns what a move's tries are counted under.

    A goal may be within reach from only one part of its room. One in a shared script is much the same anywhere, unless
    it is an exit.
    """
    if not isinstance(move, Aim):
        return place.room, move
    if move.approaches[0].script == place.room and move.purpose in (Purpose.GAIN, Purpose.EXIT):
        return place, move
    return place.room if move.purpose is Purpose.EXIT else None, move
