"""This rule finds points that the player can gain again, because nothing remembers that they were given.

A room's locals and objects start afresh at each visit. What lasts is the globals and the items' owners. So one of the
guards on the way to the points must look at those, directly or through a local or an object that the room sets from
them. The usual mistake is to ask only whether the ego has the item that comes with the points, in a game that later
takes the item away.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import chain

from sci0.analysis.changes import Change, parts_of
from sci0.analysis.conventions import CALLED_BY_THE_GAME, HAS_ITEM, OWNED_BY, SET_SCRIPT
from sci0.analysis.effects import Site
from sci0.analysis.flow import ScriptVariable
from sci0.analysis.program import Routine
from sci0.analysis.rewards import RewardKind
from sci0.analysis.survey import Survey
from sci0.analysis.values import (
    Condition,
    Element,
    ProcedureCall,
    ScriptObject,
    Send,
    Store,
    Value,
    Variable,
    is_global,
)
from sci0.analysis.ways import Guard, Way
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.formats.opcodes import Scope
from sci0.phrasing import counted, listed

_ASKS_FOR_THE_OWNER = (OWNED_BY, "owner")
_SET_AN_OBJECT_UP = ("init", "dispose", "posn", "x", "y", "loop", "cel")  # A guard may notice these, but not `hide:`.


def repeatable_points(survey: Survey) -> Iterator[ScriptFinding]:
    memory = _Memory(survey)
    for reward in survey.rewards.of_kind(RewardKind.POINTS):
        room = reward.site.script
        if room not in survey.rooms or (reward.number or 0) <= 0 or not memory.can_come_back(room, room):
            continue
        if any(memory.is_plain_in(condition.value) for _, condition in reward.conditions):
            continue  # This is far quicker than to work out the ways.
        way = next(filter(memory.is_repeatable, survey.ways.to(reward.change)), None)
        if way and not _closes_the_room(survey, reward.site):
            message = (
                f"The player can gain {counted(reward.number or 0, 'point')} here again, because "
                f"{_reason(survey, memory, room, way)}. Set a global when the points are given, and test that too."
            )
            yield ScriptFinding(reward.site, "repeatable-points", "warning", message)


def _closes_the_room(survey: Survey, site: Site) -> bool:
    """This function says whether a global that is set along with some points is tested on a way into their room."""
    branch = site.step.branch if site.step else None
    steps = site.within.steps if isinstance(site.within, Routine) else []
    flags = {step.target for step in steps if isinstance(step, Store) and step.branch is branch}
    entrances = (Change(way.site) for way in survey.all_exits() if way.to == site.script)
    guards = (guard for entrance in entrances for way in survey.ways.to(entrance) for guard in way.guards)
    return any(is_global(part) and part in flags for guard in guards for part in parts_of(guard.value))


def _reason(survey: Survey, memory: "_Memory", room: int, way: Way) -> str:
    items = survey.rewards.items
    for guard in way.guards:
        item = _item_tested(guard.value)
        if item is not None and not guard.outcome and (takers := memory.takers(item, room)):
            name = f'"{items[item].name}"' if item in range(len(items)) else f"item {item}"
            return f"the test is only that the ego lacks {name}, which is taken away in {listed('script', takers)}"
    return "no test on the way here outlasts a visit to the room"


def _item_tested(value: Value) -> int | None:
    match value:
        case Send(name, (int(item),)) if name == HAS_ITEM:
            return item
    return None


class _Memory:
    """This class says which guards may remember what happened at an earlier visit. In doubt, a guard does."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._scripts: dict[tuple[RewardKind, int | None], set[int]] = defaultdict(set)  # that give or take each item
        for reward in survey.rewards.all:
            if survey.is_live(reward.site):
                self._scripts[reward.kind, reward.number].add(reward.site.script)
        self._verdicts: dict[tuple[int, Value], bool] = {}  # for the locals and the objects of each script
        self._rooms_beyond = cache(self._find_rooms_beyond)

    def is_repeatable(self, way: Way) -> bool:
        start = way.start.within
        if not isinstance(start, Routine) or start.name not in CALLED_BY_THE_GAME:
            return False
        tests = {(guard.value, guard.outcome) for guard in way.guards}
        if any((value, not outcome) in tests for value, outcome in tests):
            return False
        return not self._any_remembers(way.guards) and not self._is_set_from_memory(start.owner, start.script)

    def is_plain_in(self, value: Value) -> bool:
        """This method says whether a value looks straight at a global that lasts, or at an item's owner."""
        return any(
            self._is_memory(part, 0) if is_global(part) else isinstance(part, Send) and part.name in _ASKS_FOR_THE_OWNER
            for part in parts_of(value)
        )

    def takers(self, item: int, room: int) -> list[int]:
        """This method returns the other scripts that take an item away, if the player can come back from there."""
        scripts = self._scripts[RewardKind.TAKES_ITEM, item] - {room}
        return sorted(script for script in scripts if self.can_come_back(script, room))

    def can_come_back(self, script: int, room: int) -> bool:
        """This method says whether exits lead from a room to a script and back. A region may be in any room."""
        is_a_room = script in self._survey.rooms
        return not is_a_room or (script in self._rooms_beyond(room) and room in self._rooms_beyond(script))

    def _find_rooms_beyond(self, room: int) -> set[int]:
        found: list[int] = []
        for script in chain([room], found):  # The list grows.
            found += {way.to for way in self._survey.exits(script) if self._survey.is_open(way)}.difference(found)
        return set(found)

    def _any_remembers(self, guards: Collection[Guard]) -> bool:
        return any(self.is_plain_in(guard.value) for guard in guards) or any(map(self._remembers, guards))

    def _remembers(self, guard: Guard) -> bool:
        script = guard.routine.script
        if (item := _item_tested(guard.value)) is None:
            return self._looks_at_memory(guard.value, script)
        if guard.outcome:  # The points may use the item up.
            return script in self._scripts[RewardKind.TAKES_ITEM, item]
        return not self.takers(item, script)

    def _looks_at_memory(self, value: Value, script: int) -> bool:
        return any(self._is_memory(part, script) for part in parts_of(value))

    def _is_memory(self, value: Value, script: int) -> bool:
        match value:
            case Element(first):
                return self._is_memory(first, script) or first.scope is Scope.LOCAL
            case Variable(Scope.GLOBAL, number):
                return not self._survey.holds_objects(ScriptVariable(0, number))
            case Variable(Scope.LOCAL) | ScriptObject():
                return self._is_set_from_memory(value, script)
            case Send(name):
                return name in (HAS_ITEM, *_ASKS_FOR_THE_OWNER)
            case ProcedureCall():
                callee = self._survey.effects.callee(value)
                tested = [step.value for step in callee.steps if isinstance(step, Condition)] if callee else []
                results = callee.reading.results if callee else []
                parts = (part for inner in (*tested, *results) for part in parts_of(inner))
                return any(isinstance(part, ProcedureCall) or self._is_memory(part, value.script) for part in parts)
        return False

    def _is_set_from_memory(self, subject: Value, script: int) -> bool:
        """This method says whether a room sets a local, or sets an object up, in a way that depends on what lasts."""
        if (script, subject) not in self._verdicts:
            self._verdicts[script, subject] = False  # in case it depends on itself
            changes = list(self._changes_to(subject, script))
            tested = (step.value for site, _ in changes for step in site.history() if isinstance(step, Condition))
            self._verdicts[script, subject] = any(map(self.is_plain_in, tested)) or any(
                self._looks_at_memory(value, script) or self._is_guarded_by_memory(site) for site, value in changes
            )
        return self._verdicts[script, subject]

    def _is_guarded_by_memory(self, site: Site) -> bool:
        ways = self._survey.ways.to(Change(site))
        return self._any_remembers(dict.fromkeys(guard for way in ways for guard in way.guards))

    def _changes_to(self, subject: Value, script: int) -> Iterator[tuple[Site, Value]]:
        """This method yields the stores in a local, or the messages that set an object up, each with the new value."""
        for site, step in self._survey.effects.of(script):
            match step:
                case Store(target, value) if target == subject:
                    yield site, value
                case Send(name, (started, *_)) if name == SET_SCRIPT and started is subject:
                    yield site, None
                case Send(name, _, receiver) if receiver is subject and name in _SET_AN_OBJECT_UP:
                    yield site, None
