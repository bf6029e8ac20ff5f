"""These oracles report an input that gets no answer, or two answers that were each meant to stand alone."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import pairwise

from sci0.analysis.changes import parts_of
from sci0.analysis.effects import Site
from sci0.analysis.program import Routine
from sci0.analysis.values import Call, Condition, Send, Step, Store, spec_asked
from sci0.analysis.ways import EVENT, Ways, landing
from sci0.authoring.explorer.cutscenes import dialogs_of, sentence_of
from sci0.authoring.explorer.failures import Failure, Suspicion
from sci0.authoring.explorer.harness import Execution
from sci0.authoring.explorer.oracles.base import Oracle, failure_of
from sci0.authoring.explorer.sites import first_line, site_under_way, sites_run
from sci0.authoring.explorer.timeline import DRAWING_CALLS
from sci0.driver.actions import Click, Say
from sci0.driver.running_game import RunningGame
from sci0.phrasing import quoted
from sci0.pmachine import registers
from sci0.pmachine.objects import CODE

_MOST_QUOTED = 40  # characters of a description
_NOTICEABLE_CALLS = (*DRAWING_CALLS, "NewWindow", "ShakeScreen", "DoSound", "SetCursor", "DrawStatus", "Show")


class NoAnswerOracle(Oracle):
    """This oracle reports a sentence that a Said spec claims, though the script then does nothing at all."""

    rule = "no-answer"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        sentence = sentence_of(execution)
        if sentence and sentence.claimed and len(execution.reaction.statuses) == 1 and not dialogs_of(execution):
            match = sentence.matches[-1]
            yield Suspicion(self.rule, (match.script, match.offset), match.script)

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        harness = execution.harness
        sentence = sentence_of(execution)
        assert sentence and isinstance(execution.trigger, Say)
        match = sentence.matches[-1]
        if match.script is None:
            return None
        room = harness.running.room_number
        fork = execution.fork_at_trigger()
        if _has_any_effect(harness.running, execution.trigger):
            return None
        sites = sites_run(harness, [match.script])
        # Several Said calls may share one spec. The first of them to run is the one that has claimed the sentence.
        said = next((site for site in sites if (spec := spec_asked(site.step)) and spec.offset == match.offset), None)
        if said is None:
            return None
        steps = _steps_under(harness.survey.ways, said, sites)
        if any(isinstance(step, Store) for step in steps):
            return None  # The script does act on the sentence, but stores a value that the variable has already.
        if any(isinstance(step, Condition) for step in steps):
            advice = "Give the if after it an else, or test that condition before the Said"
        else:
            advice = "Print an answer there, or delete the Said"
        message = (
            f"The game says nothing to {quoted(sentence.text)}. A Said spec claims the sentence, but nothing is then "
            f"printed or changed. {advice}"
        )
        return failure_of(
            execution,
            suspicion,
            room,
            message,
            [f'(Assert (StrLen {execution.trigger.scene_line()}) "the sentence gets no answer")'],
            identity=(match.script, _offset_after_match(said)),
            scene_log=fork.log,
            location=first_line(harness, [said]),
            severity="warning",
        )


def _offset_after_match(said: Site) -> int:
    """This function returns the offset of the code that runs when a Said matches. The specs of one `or` share it.

    A `jmp` is not followed, because every empty clause of a `cond` jumps to the same place.
    """
    assert isinstance(said.within, Routine) and said.step
    return landing(said.within, said.within.code[said.step.at].end, True, through=("bt", "bnt"))


def _steps_under(ways: Ways, said: Site, sites: list[Site]) -> list[Step]:
    """This function returns the steps, among some sites, that lie in the code which a matching Said leads to."""
    assert isinstance(said.within, Routine)
    guards_of = partial(ways.guards_in, said.within)
    steps = (site.step for site in sites if site.within is said.within and site.step)
    return [
        step
        for step in steps
        if any(guard.value is said.step and guard.outcome for guards in guards_of(step.at) for guard in guards)
    ]


def _has_any_effect(running: RunningGame, say: Say) -> bool:
    """This function types a sentence, and says whether anything happens from its last match until it has been handled.

    It has been handled when the scripts are back in the method that called Parse.
    """
    hooks = running.hooks
    at_match: object = None
    effects: list[bool] = []
    is_being_handled = False
    parse_depth = 0

    def after_parse(*_: object) -> None:
        nonlocal parse_depth
        parse_depth = int(running.machine.registers[registers.DEPTH])

    def after_said(_: list[int], matched: int) -> None:
        nonlocal at_match, is_being_handled
        if matched:
            at_match = _variables_and_properties(running)
            is_being_handled = True
            stack.enter_context(hooks.on_each_instruction(when_handled, deepest=parse_depth))

    def when_handled() -> None:
        nonlocal is_being_handled
        if is_being_handled:
            effects.append(_variables_and_properties(running) != at_match)
        is_being_handled = False

    def note_effect(_: list[int]) -> None:
        if is_being_handled:
            effects.append(True)

    with ExitStack() as stack:
        stack.enter_context(hooks.after_call("Parse", after_parse))
        stack.enter_context(hooks.after_call("Said", after_said))
        for name in _NOTICEABLE_CALLS:
            stack.enter_context(hooks.before_call(name, note_effect))
        say.perform(running)
    return effects != [False]


def _variables_and_properties(running: RunningGame) -> object:
    """This function returns the bytes of the author's own scripts, which hold their variables and objects."""
    heap = running.heap
    nodes = (node for number, node in running.machine.scripts.loaded() if not running.conventions.is_library(number))
    starts = filter(None, (heap.word(node + CODE) for node in nodes))
    scripts = [bytes(heap.bytes[start : start + heap.size_of(start)]) for start in starts]
    return scripts, [member.properties for member in running.cast]


class TwoAnswersOracle(Oracle):
    """This oracle reports a click that passes two separate tests of its position, each with a description.

    Two dialogs under one test are one description, and a test inside another adds to it on purpose.
    """

    rule = "two-answers"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        if isinstance(execution.trigger, Click) and len(execution.reaction.statuses) == 1:
            dialogs = dialogs_of(execution)
            if len(dialogs) > 1 and not any(dialog.asks for dialog in dialogs):
                yield Suspicion(self.rule, (execution.reaction.first.room, *(dialog.text for dialog in dialogs)))

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        harness = execution.harness
        running = harness.running
        click = execution.trigger
        assert isinstance(click, Click)
        dialogs = dialogs_of(execution)
        fork = execution.fork_at_trigger()
        sites: list[Site | None] = []
        with running.hooks.before_call("NewWindow", lambda _: sites.append(site_under_way(harness))):
            execution.played[execution.trigger_index :].perform(running)
        for index, (site, following) in enumerate(pairwise(sites)):
            if site and following and _are_separate(site, following):
                first, second = (quoted(dialog.text, _MOST_QUOTED) for dialog in dialogs[index : index + 2])
                message = (
                    f"One click at {click.x},{click.y} gives two descriptions, {first} and then {second}. "
                    "Test first for what is in front, and return after its Print"
                )
                last_lines = [f"{click.scene_line()} (WaitUntil (DialogOpen))"]
                last_lines.append(f'(Assert (< (Dismiss) {len(dialogs)}) "one click gives two descriptions")')
                return failure_of(
                    execution,
                    suspicion,
                    running.room_number,
                    message,
                    last_lines,
                    identity=frozenset(_position_tests(site)),  # One test may choose among several descriptions.
                    scene_log=fork.log,
                    position=(click.x, click.y),
                    location=first_line(harness, [site]),
                    severity="warning",
                )
        return None


def _are_separate(one: Site, other: Site) -> bool:
    """This function says whether each of two sites has a test of the click's position that the other lacks."""
    tests, other_tests = _position_tests(one), _position_tests(other)
    return bool(tests - other_tests) and bool(other_tests - tests)


def _position_tests(site: Site) -> set[tuple[int, int]]:
    """This function returns the script and offset of each test of the event's position that a site has passed."""
    passed = (step for step in site.history() if isinstance(step, Condition) and step.outcome)
    return {(site.script, test.at) for test in passed if any(map(_uses_position, parts_of(test.value)))}


def _uses_position(value: object) -> bool:
    if isinstance(value, Send) and value.receiver == EVENT:
        return value.name in ("x", "y")
    return isinstance(value, Call) and EVENT in value.arguments
