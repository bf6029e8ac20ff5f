"""The solver turns requirements into one test case: the state to set, the place to stand, and the input to give.

It reads the game as a corpus entry has it, and changes only what does not yet meet the requirements. Those come in
order of importance, and one that conflicts with an earlier one is dropped. For a number, the solver tries the values
round each constant that it is compared with. For a position, it works a requirement out for the whole picture at once.

A case *forces* a state if it does what the game's own scripts may never do: it sets a local or a property, starts a
Script in the middle, gives a global a value that is not `settable`, or puts the ego where it cannot walk.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from sci0.analysis.conventions import CHANGE_STATE
from sci0.analysis.flow import ScriptVariable
from sci0.arrays import Ints, Mask
from sci0.authoring.explorer.corpus import CorpusEntry, FuzzCase
from sci0.authoring.explorer.harness import Harness
from sci0.authoring.explorer.requirements import (
    CARRIED,
    Colours,
    Coordinate,
    Distance,
    EventField,
    ItemOwner,
    NextState,
    ObjectProperty,
    Positional,
    Quantity,
    Reading,
    Requirement,
    SpecMatch,
    Steered,
    VariableValue,
    evaluate,
    parts_of,
)
from sci0.authoring.explorer.settable import settable_values
from sci0.driver.actions import (
    EGO,
    Action,
    Click,
    EnterRoom,
    MoveActor,
    MoveMouse,
    Press,
    Say,
    SendMessage,
    SetGlobal,
    SetLocal,
    Target,
)
from sci0.driver.floor import GameFloor
from sci0.driver.reach import XS, YS, Edge
from sci0.formats.keys import ALT_KEYS, DIRECTIONS, key_code
from sci0.formats.words import word
from sci0.graphics.planes import PICTURE_RECT, PICTURE_TOP, Point
from sci0.kernel.events import DIRECTION, KEY_DOWN, MOUSE_DOWN, SPEECH
from sci0.pmachine.objects import VARIABLES

_KEYS_BY_DIRECTION = {direction: key for key, direction in DIRECTIONS.items()}
_EVENT_TYPES = (MOUSE_DOWN, KEY_DOWN, DIRECTION, SPEECH)
_ANY_SENTENCE = "look"
_ANY_KEY = "Enter"
_NOWHERE = -1  # the owner of an item that the ego has given up for good
_TYPE, _MESSAGE, _MODIFIERS = map(EventField, ("type", "message", "modifiers"))


def read_state(harness: Harness, quantity: Quantity) -> int | None:
    """This function returns a variable, a property or an item's owner as the game has it now, or else None."""
    running = harness.running
    match quantity:
        case VariableValue(script, number):
            node = running.machine.scripts.find(script)
            compiled = harness.survey.program.script(script)
            if node and compiled and 0 <= number < len(compiled.locals):
                return word(running.heap.word(running.heap.word(node + VARIABLES) + 2 * number))
        case ObjectProperty(owner, name):
            found = harness.loaded(owner) if owner else running.ego
            return found[name] if found and found.has(name) else None
        case ItemOwner(item) if 0 <= item < len(harness.items):
            owner_now = harness.items[item].get("owner")
            return CARRIED if running.objects.at(owner_now) else owner_now
    return None


class Solver:
    """A solver makes one test case for a room. The game must be at `entry`, and is not changed.

    `usual` is the last action to take if the requirements ask for no other. `entrances` lead to the room.
    """

    def __init__(
        self,
        harness: Harness,
        entry: CorpusEntry,
        requirements: Sequence[Requirement],
        usual: Action,
        entrances: Sequence[int],
    ) -> None:
        self._harness = harness
        self._running = harness.running
        self._entry = entry
        self._requirements = requirements
        self._usual = usual
        self._entrances = entrances
        self._given = _given_by(usual, self._previous_room)  # what the usual action would make of some quantities
        self._chosen: dict[Quantity, int] = {}  # what the case is to change
        self._is_forced = False

    def solve(self) -> FuzzCase | None:
        """This method returns a test case, or None if it sees no way to meet the first requirement."""
        first = self._requirements[0]
        is_jump = isinstance(self._usual, EnterRoom)
        self._choose_numbers()
        if not first.is_about(SpecMatch, Coordinate, Colours, Distance) and not first.holds(self._read):
            return None
        place = self._place_for_ego()
        pointer = self._position(Steered.POINTER)
        if pointer is None and place is None and first.is_about(Coordinate, Colours, Distance):
            return None
        last = self._last_action(pointer)
        if last is None:
            return None
        changes = [action for quantity, value in self._chosen.items() for action in self._change(quantity, value)]
        if is_jump and any(isinstance(action, SetLocal) for action in changes):
            return None
        if place and place != self._floor_position and not is_jump:
            changes.append(MoveActor(Target(EGO), *place))
        if pointer and not isinstance(last, Click):
            changes.append(MoveMouse(*pointer))
        is_forced = self._is_forced or (isinstance(last, SendMessage) and last.selector == CHANGE_STATE)
        return FuzzCase(self._entry, (*changes, last), self._requirements, self._chosen, is_forced)

    # Numbers

    @cached_property
    def _previous_room(self) -> VariableValue | None:
        number = self._running.room_globals.previous
        return None if number is None else VariableValue(0, number)

    def _read(self, quantity: Quantity) -> int | None:
        """This method returns the value that a quantity will have in the test case, unless it is a position's."""
        if quantity in self._chosen:
            return self._chosen[quantity]
        if quantity not in self._given:
            self._given[quantity] = read_state(self._harness, quantity)
        return self._given[quantity]

    def _choose_numbers(self) -> None:
        met: list[Requirement] = []
        for requirement in self._requirements:
            if requirement.is_about(SpecMatch):
                if requirement.truth and not any(earlier.is_about(EventField) and earlier.truth for earlier in met):
                    self._chosen[_TYPE] = SPEECH
            elif requirement.is_about(Coordinate, Colours, Distance):
                continue
            elif requirement.holds(self._read) or self._meet(requirement, met):
                met.append(requirement)

    def _meet(self, requirement: Requirement, met: list[Requirement]) -> bool:
        """This method changes one quantity so that a requirement holds, and those that are `met` still do."""
        for quantity in filter(self._can_change, requirement.quantities):
            before = dict(self._chosen)
            related = [other for other in (requirement, *met) if quantity in other.quantities]
            for value in self._candidates(quantity):
                self._chosen[quantity] = value
                if all(other.holds(self._read) for other in related):
                    return True
            self._chosen = before
        return False

    def _can_change(self, quantity: Quantity) -> bool:
        running = self._running
        if isinstance(quantity, EventField | NextState):
            return not isinstance(self._usual, EnterRoom)
        if quantity == self._previous_room:
            return True
        # Setting these would change rooms or take control away, which the game's own scripts never meant to happen.
        reserved = (*running.room_globals, *running.conventions.input_gates)
        if isinstance(quantity, VariableValue):
            if quantity.script == 0 and quantity.number in reserved:
                return False
            if self._harness.survey.holds_objects(ScriptVariable(quantity.script, quantity.number)):
                return False
        return self._read(quantity) is not None

    def _candidates(self, quantity: Quantity) -> list[int]:
        """This method returns the values worth trying for a quantity, with those that play could give it first."""
        if quantity == _TYPE:
            return list(_EVENT_TYPES)
        terms = [part for found in self._requirements if quantity in found.quantities for part in parts_of(found.term)]
        now = self._read(quantity) or 0
        limits = [evaluate(term, self._read) for term in terms if term != quantity]
        values = [
            value
            for limit in limits
            if type(limit) is int
            for value in (limit, limit + 1, max(limit - 1, 0), now | limit, now & ~limit)
        ]
        values += [0, 1]
        if isinstance(quantity, ItemOwner):
            values = [_NOWHERE, *(limit for limit in limits if type(limit) is int), CARRIED]
        elif quantity == self._previous_room:
            values = [*self._entrances, *values]
        elif isinstance(quantity, VariableValue):
            stored = settable_values(self._harness.survey, quantity)
            values = sorted([*values, *stored], key=lambda value: value not in stored) if stored else values
        return list(dict.fromkeys(values))

    def _change(self, quantity: Quantity, value: int) -> Iterator[Action]:
        """This method yields the actions that give a quantity a value, unless it is the last action that does."""
        match quantity:
            case VariableValue(0, number) if quantity != self._previous_room or not isinstance(self._usual, EnterRoom):
                stored = settable_values(self._harness.survey, quantity)
                self._is_forced |= quantity == self._previous_room or (stored is not None and value not in stored)
                yield SetGlobal(number, value)
            case VariableValue(script, number) if script:
                self._is_forced = True
                yield SetLocal(script, number, value)
            case ObjectProperty(owner, name):
                self._is_forced = True
                yield SendMessage(Target(owner.name if owner else EGO), name, (value,))
            case ItemOwner(item):
                if self._given[quantity] != CARRIED:
                    yield SendMessage(Target(EGO), "get", (item,))
                if value != CARRIED:
                    yield SendMessage(Target(EGO), "put", (item,) if value == _NOWHERE else (item, value))

    # Positions

    @cached_property
    def _floor(self) -> GameFloor | None:
        running = self._running
        ego = running.ego
        return GameFloor(running, ego) if ego and running.game.has("view", ego.get("view")) else None

    @property
    def _floor_position(self) -> Point | None:
        return self._floor.position if self._floor else None

    def _read_everywhere(self, quantity: Quantity) -> Reading:
        """This method reads a quantity. If it depends on a position, the result has its value at every position."""
        match quantity:
            case Coordinate(_, axis):
                coordinates: Ints = XS if axis == "x" else YS
                return coordinates
            case Distance(actor):
                found = self._harness.loaded(actor)
                return np.hypot(XS - found.get("x"), YS - found.get("y")).astype(np.int32) if found else None
            case Colours(_, plane, under_base):
                pixels = self._running.kernel.graph.memory[plane, PICTURE_TOP:]
                colours: Ints = np.left_shift(1, pixels, dtype=np.int16)  # as a script sees it: white is negative
                if not under_base:
                    return colours
                if floor := self._floor:
                    present = np.flatnonzero(np.bincount(pixels.ravel())).tolist()
                    under: Ints = np.sum([floor.on_control(1 << colour) * word(1 << colour) for colour in present], 0)
                    return under
                return None
        return self._read(quantity)

    def _allowed(self, steered: Steered) -> Mask | None:
        """This method returns the positions that meet the requirements on a steered, or None if there are none."""
        allowed: Mask | None = None
        readings: dict[Quantity, Reading] = {}
        for requirement in self._requirements:
            if any(isinstance(found, Positional) and found.steered is steered for found in requirement.quantities):
                readings |= {
                    found: self._read_everywhere(found) for found in requirement.quantities if found not in readings
                }
                holds = requirement.holds(readings.get)
                if isinstance(holds, np.ndarray):
                    narrower = np.broadcast_to(holds != 0, (PICTURE_RECT.bottom, PICTURE_RECT.right))
                    narrower = narrower if allowed is None else narrower & allowed
                    if narrower.any():
                        allowed = narrower
                    elif requirement is self._requirements[0]:
                        return None
        return allowed

    def _position(self, steered: Steered) -> Point | None:
        allowed = self._allowed(steered)
        return None if allowed is None else _middle(allowed)

    def _place_for_ego(self) -> Point | None:
        """This method returns where the ego is to stand: if possible where it is, or else where it can walk safely."""
        allowed = self._allowed(Steered.EGO)
        floor = self._floor if allowed is not None else None
        if allowed is None or floor is None:
            return None
        x, y = floor.position
        if PICTURE_RECT.contains(x, y) and allowed[y, x]:
            return x, y
        if self._entry.reach is None:
            self._entry.reach = floor.reach
        if not (allowed & self._entry.reach).any():
            self._is_forced = True
        inside = ~np.any([floor.at_edge(edge) for edge in Edge], axis=0)
        for preferred in (self._entry.reach, None, inside, floor.control == 0):
            if preferred is None and not self._is_forced:
                continue
            if (narrower := allowed & (floor.free if preferred is None else preferred)).any():
                allowed = narrower
        return _middle(allowed)

    # The last action

    def _last_action(self, pointer: Point | None) -> Action | None:
        usual = self._usual
        if isinstance(usual, EnterRoom):
            previous = self._chosen.get(self._previous_room, usual.previous) if self._previous_room else usual.previous
            self._is_forced |= previous not in self._entrances
            return EnterRoom(usual.room, previous)
        for quantity, state in self._chosen.items():
            if isinstance(quantity, NextState):
                return SendMessage(Target(quantity.owner.name), CHANGE_STATE, (state,))
        kind = self._read(_TYPE)
        if kind == SPEECH:
            return self._sentence()
        if _MESSAGE in self._chosen and kind not in (KEY_DOWN, DIRECTION):
            kind = KEY_DOWN
        elif kind is None and _MODIFIERS in self._chosen:
            kind = MOUSE_DOWN
        message = self._read(_MESSAGE)
        if kind == MOUSE_DOWN:
            position = pointer or ((usual.x, usual.y) if isinstance(usual, Click) else PICTURE_RECT.centre)
            return Click(*position, self._read(_MODIFIERS) or 0)
        if kind == DIRECTION:
            return Press(_KEYS_BY_DIRECTION.get(message or 1, _ANY_KEY))
        if kind == KEY_DOWN:
            is_debugging = message in ALT_KEYS.values()  # Those are the templates' keys for debugging.
            return None if is_debugging else Press(message & 0xFFFF if message else _ANY_KEY)
        return usual

    def _sentence(self) -> Say | None:
        """This method returns a sentence that matches the required specs, or at least the most important ones."""
        required = [found.term for found in self._requirements if found.truth]
        specs = list(dict.fromkeys(term.spec for term in required if isinstance(term, SpecMatch)))
        if not specs:
            return self._usual if isinstance(self._usual, Say) else Say(_ANY_SENTENCE)
        maker = self._harness.sentence_maker
        texts = (maker.matching(*reversed(specs[:count])) for count in range(len(specs), 0, -1))
        return next((Say(text) for text in texts if text), None)


def _given_by(action: Action, previous_room: VariableValue | None) -> dict[Quantity, int | None]:
    """This function returns the values that an action gives to the event's fields, or to the previous room."""
    match action:
        case Say():
            return {_TYPE: SPEECH}
        case Click(_, _, modifiers):
            return {_TYPE: MOUSE_DOWN, _MODIFIERS: modifiers}
        case Press(key) if key_code(key) in DIRECTIONS:
            return {_TYPE: DIRECTION, _MESSAGE: DIRECTIONS[key_code(key)]}
        case Press(key):
            return {_TYPE: KEY_DOWN, _MESSAGE: word(key_code(key))}
        case EnterRoom(_, previous) if previous_room:
            return {previous_room: previous}
    return {}


def _middle(positions: Mask) -> Point:
    """This function returns the middle position of the middle row of some positions."""
    rows = np.flatnonzero(positions.any(axis=1))
    y = int(rows[len(rows) // 2])
    columns = np.flatnonzero(positions[y])
    return int(columns[len(columns) // 2]), y
