"""A lead is an input log in which an edit ran and nothing differed. This module says what to try after one.

The effect may show only later, as with a flag that is set now and tested in another room. Or it may show only in a
slightly different case, as with a click that falls on two things at once.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from random import Random

from sci0.analysis.effects import Site
from sci0.analysis.flow import ScriptVariable
from sci0.authoring.comparison.alignment import Build, CodePlace
from sci0.authoring.comparison.builds import Builds
from sci0.authoring.comparison.recording import LONG_WAIT, PAUSE, Log
from sci0.authoring.explorer.corpus import CorpusEntry
from sci0.authoring.explorer.fuzzer import Fuzzer, FuzzerPlan
from sci0.authoring.explorer.goals import goals_of
from sci0.authoring.explorer.harness import Execution, Harness
from sci0.authoring.explorer.inputs import wordless_inputs
from sci0.authoring.explorer.requirements import ItemOwner, Quantity, VariableValue
from sci0.authoring.explorer.solver import read_state
from sci0.authoring.explorer.strategy import Turn
from sci0.driver.actions import Click, Say, Wait
from sci0.driver.input_log import InputLog
from sci0.graphics.planes import PICTURE_RECT
from sci0.kernel.clock import TICKS_A_SECOND

_MOST_ROOMS = 3  # in which to look for the effect of what a lead has left different
_CASES_FOR_A_ROOM = 80
_OTHER_CLICKS = 30
_CLICK_SPREAD = 25  # pixels. This is about half the size of an actor.
_LONGEST_DELAY = 8 * TICKS_A_SECOND  # before a click, in which the actors move about


def follow_ups(builds: Builds, lead: Log, written_for: Build, random: Random) -> Iterator[Log]:
    """This function returns the logs to try after a lead. Both builds must be as the lead's trial has left them."""
    harness = builds.harnesses[written_for]
    running = harness.running
    room = running.room_number
    differing = set(_differing_state(builds, written_for))
    usual = [(Say("look"),), *wordless_inputs(running)]

    def logs() -> Iterator[Log]:
        yield (*lead, LONG_WAIT)
        yield from _ways_to_tests(harness, lead, room, differing, random)
        yield from _other_clicks(lead, random)
        yield from ((*lead, *actions, PAUSE) for actions in usual)

    return logs()


def _differing_state(builds: Builds, build: Build) -> Iterator[Quantity]:
    """This function yields the items, globals and locals that are not the same in both builds, in one build's numbers.

    A variable that the other build lacks is among them if it no longer has its first value.
    """
    harness, other = builds.harnesses[build], builds.harnesses[build.other]
    other_names = builds.item_names[build.other]
    for item, name in enumerate(builds.item_names[build]):
        other_owner = read_state(other, ItemOwner(other_names.index(name))) if name in other_names else None
        if read_state(harness, ItemOwner(item)) != other_owner:
            yield ItemOwner(item)
    for script in [0, *harness.room_scripts()]:
        for number, first_value in enumerate(harness.survey.program.scripts[script].locals):
            variable = ScriptVariable(script, number)
            twin = builds.alignment.counterpart_of_variable(build, variable)
            value = first_value if twin is None else read_state(other, VariableValue(script, twin))
            if read_state(harness, VariableValue(*variable)) != value and not harness.survey.holds_objects(variable):
                yield VariableValue(*variable)


def _ways_to_tests(harness: Harness, lead: Log, room: int, state: set[Quantity], random: Random) -> Iterator[Log]:
    """This generator lets a fuzzer go on from a lead that ends in `room`, aimed at the tests of some of the state."""
    for test_room, tests in islice(_tests_by_room(harness, room, state).items(), _MOST_ROOMS):
        execution = Execution(harness, harness.start, InputLog())
        with execution.playing():
            InputLog(lead).perform(harness.running)
        if not (checkpoint := harness.running.checkpoint()):
            return
        plan = FuzzerPlan(test_room, aim=frozenset(tests))
        fuzzer = Fuzzer(harness, plan, random.getrandbits(32), CorpusEntry(InputLog(lead), checkpoint))
        seen: set[frozenset[CodePlace]] = {frozenset()}
        for _ in range(_CASES_FOR_A_ROOM):
            execution = fuzzer.run_next(Turn())
            ran = frozenset(place for place in tests if execution.coverage.has_run(*place))
            if ran not in seen:
                seen.add(ran)
                yield tuple(execution.log)
            if fuzzer.is_finished or all(any(place in earlier for earlier in seen) for place in tests):
                break


def _tests_by_room(harness: Harness, room: int, state: set[Quantity]) -> dict[int, set[CodePlace]]:
    """This function finds the branches that test some of the state. `room` comes first, and has the shared scripts'."""
    survey = harness.survey
    scripts = {quantity.script if isinstance(quantity, VariableValue) else 0 for quantity in state}
    tests: dict[int, set[CodePlace]] = defaultdict(set)
    for script in survey.program.scripts if 0 in scripts else scripts:
        for offset, (goal, _) in goals_of(survey).of_script(script).by_branch.items():
            if any(state.intersection(found.quantities) for found in goal.own_requirements):
                tests[script if script in survey.rooms else room].add((script, offset))
    ranked = sorted(tests, key=lambda other: (other != room, not survey.is_live(Site(other)), other))
    return {other: tests[other] for other in ranked}


def _other_clicks(lead: Log, random: Random) -> Iterator[Log]:
    """This generator yields a lead with its last click a little later, and a little way off."""
    clicks = [(index, action) for index, action in enumerate(lead) if isinstance(action, Click)]
    for index, click in clicks[-1:] * _OTHER_CLICKS:
        x, y = (round(random.triangular(at - _CLICK_SPREAD, at + _CLICK_SPREAD)) for at in (click.x, click.y))
        if PICTURE_RECT.contains(x, y):
            yield (*lead[:index], Wait(random.randrange(_LONGEST_DELAY)), Click(x, y, click.modifiers), PAUSE)
