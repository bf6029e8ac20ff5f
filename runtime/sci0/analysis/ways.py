"""This module works out the ways to a step: what the player must do, and what must be true, for it to be taken.

A way begins in a method that the game calls by itself, such as a room's `handleEvent` or `doit`. It may lead on through
calls, and through the states of a Script. Its guards are the branches that decide whether it is followed, which
compiler writers call control dependence. Each arm of an `or` makes a way of its own.

Ways are hints. They leave out what cannot be seen here, such as a cue from another Script, and only the simplest few
ways to a step are kept.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from sci0.analysis.changes import Change, ChangeFinder, has_a_parameter, parts_of
from sci0.analysis.conventions import (
    CALLED_BY_THE_GAME,
    CHANGE_STATE,
    CUE,
    HANDLE_EVENT,
    SCRIPT_STATE,
    SCRIPT_TIMERS,
    SET_SCRIPT,
)
from sci0.analysis.effects import Site
from sci0.analysis.flow import DataFlow, ScriptVariable, script_variable
from sci0.analysis.program import Routine
from sci0.analysis.reader import BRANCHES_AND_NOT, branch_target
from sci0.analysis.values import (
    Call,
    Condition,
    Element,
    Operation,
    ProcedureCall,
    Property,
    ScriptObject,
    Send,
    Step,
    Store,
    Value,
    Variable,
    combine,
    numbers,
    spec_asked,
)
from sci0.formats.opcodes import BRANCHES, Scope

EVENT = Variable(Scope.PARAMETER, 1)  # in `handleEvent`
MOST_WAYS = 8  # to one step
_MOUSE_DOWN = 1  # an event's type
_DEEPEST_CALL = 4  # calls and messages between a way's start and its end
_END = 1 << 16  # This stands for the offset after a routine's return, and is beyond any real one.

_Decision = tuple[int, bool]  # the offset of a branch, and whether the value that it tested was true


class Guard(NamedTuple):
    """A guard is a value that must be true, or false, for a way to be followed."""

    value: Value
    outcome: bool
    routine: Routine  # the one that tests it

    @property
    def is_about_the_event(self) -> bool:
        return self.routine.name == HANDLE_EVENT and EVENT in parts_of(self.value)


class Way(NamedTuple):
    """A way leads to a step."""

    start: Site  # the call that it takes first, or else the step itself, in a method that the game calls by itself
    guards: tuple[Guard, ...]  # the earliest first
    is_by_script: bool = False  # whether it leads through a Script's states, and so may take a while

    @property
    def specs(self) -> tuple[bytes, ...]:
        """These are the Said specs that a sentence must match, if the way starts with one."""
        return tuple(spec.data for guard in self.guards if guard.outcome and (spec := spec_asked(guard.value)))

    @property
    def is_by_mouse(self) -> bool:
        for guard in self.guards:
            match guard:
                case Guard(Operation("eq?", Send("type"), kind), True) if guard.is_about_the_event:
                    return kind == _MOUSE_DOWN
        return False

    @property
    def starts_on_entry(self) -> bool:
        return self.start.within is not None and self.start.within.name == "init"


class Ways:
    """This class finds the ways to a game's steps. `to(change)` gives them, and keeps them.

    `calls` gives the game's sends that have some names.
    """

    def __init__(self, flow: DataFlow, calls: Callable[..., list[tuple[Site, Call]]]) -> None:
        self._flow = flow
        self._calls = calls
        self.to = cache(self._find_ways)
        self._ways_to = cache(self._find_ways_to)
        self._ways_into_state = cache(self._find_ways_into_state)
        self._dependences = cache(_control_dependences)
        self.guards_in = cache(self._find_guards_in)
        self._cues = cache(self._find_cues)

    def _find_ways(self, change: Change) -> list[Way]:
        """This method returns the ways to a step, which may lie inside a wrapper. The simplest come first."""
        inner = tuple(
            self._guard(step.value, step.outcome, site.within)
            for site in change.inner_sites
            for step in reversed(list(site.history()))
            if isinstance(step, Condition) and isinstance(site.within, Routine)
        )
        return _continued(self.to_site(change.site), inner)

    def to_site(self, site: Site) -> list[Way]:
        """This method returns the ways to the step at a site. The simplest come first."""
        return self._ways_to(site, _DEEPEST_CALL)

    def setters(self, variable: ScriptVariable) -> list[Change]:
        """This method returns the stores to a global or a local."""
        return self._setters.get(variable, [])

    @cached_property
    def _setters(self) -> dict[ScriptVariable, list[Change]]:
        setters = defaultdict(list)
        for change in ChangeFinder(self._flow, _stores_a_script_variable):
            script, _, store, *_ = change.innermost
            if isinstance(store, Store) and (variable := script_variable(store.target, script)):
                setters[variable].append(change)
        return setters

    # Across routines

    def _find_ways_to(self, site: Site, depth: int) -> list[Way]:
        routine = site.within
        if not isinstance(routine, Routine) or site.step is None:
            return []
        ways: list[Way] = []
        for guards in self.guards_in(routine, site.step.at):
            if routine.name == CHANGE_STATE and routine.owner:
                earlier = self._ways_into_state(routine.owner, _state_among(guards), depth)
                others = tuple(guard for guard in guards if _state_tested(guard) is None)
                ways += (way._replace(is_by_script=True) for way in _continued(earlier, others))
            elif callers := self._callers(routine):
                for caller in callers:
                    ways += _continued(self._ways_to_any([caller], depth - 1), _as_seen_from(caller, guards))
            else:
                ways.append(Way(site, guards))
        return _simplest(ways)

    def _ways_to_any(self, sites: Iterable[Site], depth: int) -> list[Way]:
        return [way for site in sites for way in self._ways_to(site, depth)] if depth >= 0 else []

    def _callers(self, routine: Routine) -> list[Site]:
        """This method returns the calls of a procedure, or the messages that may come to a method."""
        if routine.owner is None:
            return self._procedure_calls.get(routine, [])
        if routine.name in CALLED_BY_THE_GAME:
            return []
        return [
            site
            for site, call in self._calls(routine.name)
            if isinstance(call, Send)
            and site.within is not routine
            and self._may_be(call.receiver, site, routine.owner)
        ]

    @cached_property
    def _procedure_calls(self) -> dict[Routine | None, list[Site]]:
        calls = defaultdict(list)
        for site, call in self._calls(""):
            if isinstance(call, ProcedureCall) and call is site.step:
                calls[self._flow.effects.callee(call)].append(site)
        return calls

    def _may_be(self, value: Value, site: Site, target: ScriptObject) -> bool:
        """This method says whether a value may be an object, or one of a class. If unknown, it may be any close by."""
        found = self._flow.object_of(value, site.script)
        if found is None:
            return site.script == target.script and script_variable(value, site.script) is None
        return target in found.lineage() and not found.is_class

    # Through a Script's states

    def _find_ways_into_state(self, script: ScriptObject, state: int, depth: int) -> list[Way]:
        """A Script comes to a state when it is told to, or when the state before gives it a cue."""
        ways = self._ways_to_any(self._state_changes.get((script, state), ()), depth - 1)
        if state > 0:
            cues = self._cues(script).get(state - 1, ())
            ways += self._ways_to_any(cues, depth)
            if not ways:  # The cue comes from somewhere that we cannot see.
                ways = self._ways_into_state(script, state - 1, depth)
        return _simplest(ways)

    @cached_property
    def _state_changes(self) -> dict[tuple[ScriptObject | None, int], list[Site]]:
        """This maps a Script and a state to the messages that put it in that state."""
        changes = defaultdict(list)
        for site, call in self._calls(CHANGE_STATE, SET_SCRIPT):
            if isinstance(call, Send) and call.arguments:
                script, state = (
                    (call.arguments[0], 0) if call.name == SET_SCRIPT else (call.receiver, call.arguments[0])
                )
                for number in numbers(state):
                    changes[self._flow.object_of(script, site.script), number].append(site)
        return changes

    def _find_cues(self, script: ScriptObject) -> dict[int, list[Site]]:
        """This method returns, for each of a Script's states, the steps there that lead on to the next state."""
        cues = defaultdict(list)
        for routine in self._flow.program.methods(script, CHANGE_STATE)[:1]:
            for step in routine.steps:
                if _is_cue(step, script):
                    for guards in self.guards_in(routine, step.at)[:1]:
                        cues[_state_among(guards)].append(Site(routine.script, routine, step))
        return cues

    # Within a routine

    def _find_guards_in(self, routine: Routine, offset: int) -> list[tuple[Guard, ...]]:
        """This method returns the guards on each way from the start of a routine to one of its instructions."""
        conditions, dependences = self._dependences(routine)
        ways: dict[tuple[Guard, ...], None] = {}
        for branch, outcome in dependences.get(offset, ()):
            guard = self._guard(conditions[branch].value, outcome, routine)
            for earlier in self.guards_in(routine, branch):
                ways[earlier if _goes_without_saying(guard) else (*earlier, guard)] = None
        return sorted(ways, key=len)[:MOST_WAYS] or [()]

    def _guard(self, value: Value, outcome: bool, routine: Routine) -> Guard:
        """This method makes a guard, with `not` taken off and with the results of small procedures written out."""
        value = self._inlined(value, routine.script, _DEEPEST_CALL)
        while isinstance(value, Operation) and value.name == "eq?" and value.right == 0 and not _is_state(value.left):
            value, outcome = value.left, not outcome
        return Guard(value, outcome, routine)

    def _inlined(self, value: Value, script: int, depth: int) -> Value:
        if isinstance(value, Operation) and depth:
            left, right = (self._inlined(operand, script, depth - 1) for operand in (value.left, value.right))
            return Operation(value.name, left, right)
        if isinstance(value, ProcedureCall) and depth and (reading := self._flow.effects.reading(value)):
            # A procedure may also return 0 for bad arguments. The locals of another script would be misread as ours.
            results = [result for result in reading.results if result != 0]
            if (
                len(results) == 1
                and isinstance(results[0], Operation | Send | Variable)
                and value.script in (0, script)
            ):
                return self._inlined(results[0], script, depth - 1)
        return value


def _continued(ways: list[Way], guards: tuple[Guard, ...]) -> list[Way]:
    return [way._replace(guards=way.guards + guards) for way in ways]


def _as_seen_from(caller: Site, guards: Iterable[Guard]) -> tuple[Guard, ...]:
    """This function puts a call's arguments in the place of the parameters that a procedure's guards test."""
    call, routine = caller.step, caller.within
    if not (isinstance(call, ProcedureCall) and isinstance(routine, Routine) and call.script in (0, caller.script)):
        return tuple(guards)
    return tuple(
        Guard(_with_arguments(guard.value, call, _DEEPEST_CALL), guard.outcome, routine)
        if has_a_parameter(guard.value)
        else guard
        for guard in guards
    )


def _with_arguments(value: Value, call: Call, depth: int) -> Value:
    def inner(part: Value) -> Value:
        return _with_arguments(part, call, depth - 1) if depth else None

    match value:
        case Variable(Scope.PARAMETER, number):
            return (len(call.arguments), *call.arguments)[number] if number <= len(call.arguments) else None
        case Operation(name, left, right):
            return combine(name, inner(left), inner(right))
        case Send(_, arguments, receiver):
            return replace(value, arguments=tuple(map(inner, arguments)), receiver=inner(receiver))
        case Call(_, arguments):
            return replace(value, arguments=tuple(map(inner, arguments)))
    return value


def _simplest(ways: list[Way]) -> list[Way]:
    """This function keeps the shortest ways. Those that contradict themselves go first, and then those by mouse.

    Before any of them go the ways that differ from a better one only in their sentence.
    """

    def rank(way: Way) -> tuple[bool, bool, int]:
        demands = {(guard.value, guard.outcome) for guard in way.guards}
        return any((value, not outcome) in demands for value, outcome in demands), way.is_by_mouse, len(way.guards)

    ranked = sorted(dict.fromkeys(ways), key=rank)
    distinct: dict[object, Way] = {}
    for way in ranked:
        distinct.setdefault((way.start, *(guard for guard in way.guards if not spec_asked(guard.value))), way)
    kept = set(list(dict.fromkeys([*distinct.values(), *ranked]))[:MOST_WAYS])
    return [way for way in ranked if way in kept]


def _stores_a_script_variable(step: Step, script: int) -> bool:
    if not isinstance(step, Store):
        return False
    return script_variable(step.target.first if isinstance(step.target, Element) else step.target, script) is not None


def _goes_without_saying(guard: Guard) -> bool:
    """This function says whether a guard only rules out some other sentence, event or state."""
    is_about_another = spec_asked(guard.value) or guard.is_about_the_event or _state_tested(guard) is not None
    return not guard.outcome and bool(is_about_another)


def _is_state(value: Value) -> bool:
    return value in (Property(SCRIPT_STATE), Variable(Scope.PARAMETER, 1))


def _state_tested(guard: Guard) -> int | None:
    match guard.value:
        case Operation("eq?", tested, int(state)) if guard.routine.name == CHANGE_STATE and _is_state(tested):
            return state
    return None


def _state_among(guards: Iterable[Guard]) -> int:
    return next((state for state in map(_state_tested, guards) if state is not None), 0)


def _is_cue(step: Step, script: ScriptObject) -> bool:
    match step:
        case Store(Property(name), ticks):
            return name in SCRIPT_TIMERS and ticks != 0
        case Send(name, arguments, receiver):
            return script in arguments or (name == CUE and receiver is script)
    return False


def _control_dependences(routine: Routine) -> tuple[dict[int, Condition], dict[int, list[_Decision]]]:
    """This function returns a routine's conditions by offset, and the decisions that each instruction depends on.

    An instruction depends on a decision if it is sure to run after that, but may not run after the opposite one. A loop
    is taken to run once at most, so every jump goes forward.
    """
    conditions = {step.at: step for step in routine.steps if isinstance(step, Condition)}
    rejoins: dict[int, int] = {}  # the first later instruction that every path from an instruction comes to
    dependences = defaultdict(list)
    for at, instruction in reversed(routine.code.items()):
        if instruction.opcode.name not in BRANCHES:
            rejoins[at] = _END if instruction.opcode.name == "ret" else instruction.end
            continue
        successors = {truth: landing(routine, at, truth) for truth in (True, False)}
        one, other = min(successors.values()), max(successors.values())
        while one != other:
            one, other = sorted((rejoins.get(one, _END), other))
        rejoins[at] = one
        for outcome, successor in successors.items():
            while at in conditions and successor != rejoins[at]:
                dependences[successor].append((at, outcome))
                successor = rejoins.get(successor, _END)
    return conditions, dependences


def landing(routine: Routine, at: int, truth: bool, through: tuple[str, ...] = BRANCHES_AND_NOT) -> int:
    """This function follows a branch on through those after it that test the same value, as `and` and `or` make.

    It stops at the first instruction whose name is not in `through`.
    """
    while (instruction := routine.code.get(at)) and (name := instruction.opcode.name) in through:
        truth ^= name == "not"
        jumps = name in ("jmp", "bt" if truth else "bnt")
        at = max(branch_target(instruction), instruction.end) if jumps else instruction.end
    return at
