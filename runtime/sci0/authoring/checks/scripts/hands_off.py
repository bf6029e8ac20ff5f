"""This rule finds cutscenes that leave the player in control while the ego is hidden, or walks through walls.

A key then breaks off the walk, and the Script never gets the cue that would turn the walls back on. Or the player walks
an invisible ego about, and types while the cutscene goes on. Control counts as taken if any code that may lead to the
cutscene takes it, so the rule is quiet in doubt.
"""

from collections.abc import Iterator
from functools import cache

from sci0.analysis.conventions import CALLED_BY_THE_GAME, CHANGE_STATE, USER_SWITCHES
from sci0.analysis.effects import Site
from sci0.analysis.program import Routine
from sci0.analysis.survey import Survey
from sci0.analysis.values import ProcedureCall, Send, Step, Store, Variable
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.authoring.checks.scripts.floorplan import WALL_BIT
from sci0.formats.opcodes import Scope

_DEEPEST_CALL = 3  # procedures within procedures, or Scripts that start one another


def missing_hands_off(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule gives at most one finding for each Script."""
    control = _ControlSwitches(survey)
    reported = set()
    for site, _ in survey.calls("ignoreControl", "illegalBits", "hide"):
        routine = site.within
        if not isinstance(routine, Routine) or routine.name != CHANGE_STATE or routine in reported:
            continue
        if site.script in survey.rooms and (danger := _danger(survey, site, routine)) and not control.may_be_off(site):
            reported.add(routine)
            message = (
                f"The player keeps control in this cutscene, and can {danger}. Take control away in this state, with "
                "ProgramControl or HandsOff, and give it back in the last."
            )
            yield ScriptFinding(site, "missing-hands-off", "warning", message)


def _danger(survey: Survey, site: Site, routine: Routine) -> str:
    """This function says what the player could do because of a message to the ego, in a state that waits for a cue."""
    send = site.step
    if not isinstance(send, Send) or not survey.is_ego(send.receiver, site.script):
        return ""
    cues = [step for step in _beside(send, routine) if isinstance(step, Send) and routine.owner in step.arguments]
    if send.name == "hide":
        return "walk about and type while the ego is hidden" if cues else ""
    if _turns_walls_off(send) and any(cue.name == "setMotion" and cue.receiver == send.receiver for cue in cues):
        return "break off the ego's walk with a key. The cutscene then stops, and the ego can walk through walls"
    return ""


def _beside(step: Step, routine: Routine) -> list[Step]:
    """This function returns the steps that lie in the same branch of a routine as one step."""
    branch = step.branch
    return [other for other in routine.steps if (not branch or other.at > branch.at) and other.branch is branch]


def _turns_walls_off(send: Send) -> bool:
    match send:
        case Send("ignoreControl", (int(ignored), *_)):
            return bool(ignored & WALL_BIT)
        case Send("illegalBits", (int(observed),)):
            return not observed & WALL_BIT
    return False


class _ControlSwitches:
    """This class works out where the player's control may have been taken away."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._gates = {Variable(Scope.GLOBAL, number) for number in survey.conventions.input_gates}
        self._leaves_off = cache(self._find_leaves_off)

    def may_be_off(self, site: Site, depth: int = _DEEPEST_CALL) -> bool:
        """This method says whether control may be off at a site, because of its routine or of those that lead there."""
        routine, step = site.within, site.step
        if not isinstance(routine, Routine) or not step or not depth:
            return True
        if routine.name == CHANGE_STATE:  # The states before this one lie before it.
            earlier = [other for other in routine.steps if other.at < step.at]
        else:
            earlier = list(step.history())[::-1]
        if self._is_off_after(earlier + _beside(step, routine), _DEEPEST_CALL):
            return True
        in_init = self._switches_in_init(site.script)
        if True in in_init:
            return True
        if routine.owner and routine.name != CHANGE_STATE:
            # The room before may have left control off, so a cutscene that starts by itself needs it turned on.
            return routine.name not in CALLED_BY_THE_GAME and not in_init
        starts = list(self._starts_of(routine))
        return not starts or any(self.may_be_off(start, depth - 1) for start in starts)

    def _switches_in_init(self, room: int) -> set[bool | None]:
        """The result holds True if a room's init turns control off anywhere, and False if it turns it on."""
        inits = self._survey.program.methods(self._survey.rooms.get(room), "init")[:1]
        return {self._is_off_after([step], _DEEPEST_CALL) for init in inits for step in init.steps} - {None}

    def _starts_of(self, routine: Routine) -> Iterator[Site]:
        """This method yields the other routines' calls of a procedure, or their messages that start or cue a Script."""
        for site, step in self._survey.effects.of(routine.script):
            calls_it = isinstance(step, ProcedureCall) and self._survey.effects.callee(step) is routine
            names_it = isinstance(step, Send) and routine.owner and routine.owner in (step.receiver, *step.arguments)
            if (calls_it or names_it) and site.within is not routine:
                yield site

    def _is_off_after(self, steps: list[Step], depth: int) -> bool | None:
        """This method says whether the last of some steps that switches control turns it off. None means none does."""
        for step in reversed(steps):
            match step:
                case Send(name, (value,)) if name in USER_SWITCHES:
                    return value != 1
                case Store(target, value) if target in self._gates and value != 0:
                    return True
                case ProcedureCall() if depth and (callee := self._survey.effects.callee(step)):
                    if (is_off := self._leaves_off(callee, depth - 1)) is not None:
                        return is_off
        return None

    def _find_leaves_off(self, procedure: Routine, depth: int) -> bool | None:
        """A procedure may choose between turning control off and on, and then counts as turning it off."""
        switches = {self._is_off_after([step], depth) for step in procedure.steps} - {None}
        return any(switches) if switches else None
