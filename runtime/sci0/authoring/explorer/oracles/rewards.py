"""These oracles watch the score and the inventory."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from sci0.analysis.conventions import CHANGE_STATE, PUT_ITEM
from sci0.analysis.program import Routine
from sci0.analysis.rewards import Reward, RewardKind
from sci0.analysis.values import Condition, Send, Step, Store, Variable
from sci0.authoring.checks.scripts.floorplan import FloorSurvey
from sci0.authoring.explorer import inputs
from sci0.authoring.explorer.cutscenes import dialogs_of, is_play, room_of
from sci0.authoring.explorer.failures import Failure, Suspicion, is_state_change
from sci0.authoring.explorer.harness import Execution, Harness, play_from_start
from sci0.authoring.explorer.oracles.base import Oracle, failure_of
from sci0.authoring.explorer.sites import first_line, has_run, sites_run
from sci0.driver.actions import (
    EGO,
    Action,
    EnterRoom,
    FinishCutscene,
    MoveActor,
    Say,
    SendMessage,
    SetGlobal,
    Target,
    Wait,
    WalkTo,
)
from sci0.driver.input_log import InputLog
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.formats.opcodes import Scope
from sci0.formats.source import quote
from sci0.phrasing import counted, quoted

_REPEATS = 3  # A game may allow a few goes on purpose, as at darts. So a reward must come this many more times.
_MOST_WAYS_OF_LOSING = 2  # an item, that are tried


def _rewards_run(harness: Harness, *kinds: RewardKind) -> list[Reward]:
    """This function returns the rewards of some kinds whose code has run since the last rewind."""
    coverage = harness.peek_at_coverage()
    return [
        reward
        for reward in harness.survey.rewards.all
        if reward.kind in kinds and all(has_run(site, coverage) for site in (reward.site, *reward.inner_sites))
    ]


def _score_name(running: RunningGame) -> str:
    number = running.conventions.score_global
    assert number is not None
    return running.globals.scene_name(number)


def _item_name(running: RunningGame, number: int) -> str:
    return quoted(running.items[number].name)


# Gaining twice


class _Gain(NamedTuple):
    """A gain is what one go at something has brought."""

    points: int
    rewards: list[Reward]  # those that have run, of points and of items
    last_text: str
    sets_a_global: bool  # whether the room has changed a global other than the score,
    changes_a_counter: bool  # and whether it has worked out the new value, as for the player's money


class GainedTwiceOracle(Oracle):
    """This oracle reports points or an item that the same input gains again.

    It repeats the input at once, after walking out of the room and back, and after the item has gone where the game
    takes it later on. An item counts only if nothing is paid or counted for it, as it would be in a shop.
    """

    rule = "gained-twice"
    is_costly = True

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        if not is_play(execution):
            return
        first, last = execution.reaction.first, execution.reaction.last
        if last.score > first.score or last.items - first.items:
            texts = [dialog.text for dialog in dialogs_of(execution)]
            yield Suspicion(self.rule, (last.room, last.score - first.score, last.items - first.items, *texts[:1]))

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        running = execution.harness.running
        if isinstance(execution.trigger, Wait):  # The input that has led to the reward is further back.
            execution = play_from_start(execution.harness, execution.log)
        trigger = execution.trigger
        once = execution.fork_at_trigger()
        ego = running.require_ego()
        place = WalkTo(ego["x"], ego["y"])
        room = room_of(execution)
        go = InputLog([*execution.played[execution.trigger_index :], FinishCutscene()])
        first = _gain(once, go)
        if not first.rewards or running.busy:
            return None
        if isinstance(trigger, EnterRoom):
            again = InputLog()  # Coming back is all that it takes.
        else:
            again = go if isinstance(trigger, (MoveActor, *inputs.WALKS)) else InputLog([place, *go])
        start = once.fork_at_end()
        for when, between in _ways_to_a_second_go(start, room, first, again):
            if reward := _reward_that_recurs(start, first, between + again):
                return _failure_of_gain(execution, suspicion, room, reward, when, start, between + again)
        return None


def _gain(execution: Execution, actions: InputLog) -> _Gain:
    """This function plays actions as part of a new execution, and returns what they have brought."""
    harness = execution.harness
    running = harness.running
    score_global = running.conventions.score_global
    before = running.globals.values()
    for action in actions:
        execution.perform(action)
    changed = {number for number, value in enumerate(running.globals.values()) if value != before[number]}
    targets = {Variable(Scope.GLOBAL, number) for number in changed - {score_global}}
    steps = (site.step for site in sites_run(harness, harness.room_scripts()))
    stores = [step for step in steps if isinstance(step, Store) and step.target in targets]
    return _Gain(
        points=0 if score_global is None else running.globals[score_global] - before[score_global],
        rewards=_rewards_run(harness, RewardKind.POINTS, RewardKind.GIVES_ITEM),
        last_text=running.transcript.last_print,
        sets_a_global=bool(stores),
        changes_a_counter=any(not isinstance(store.value, int) for store in stores),
    )


def _reward_that_recurs(start: Execution, first: _Gain, actions: InputLog) -> Reward | None:
    """This function plays actions several times over, and returns a reward of the first go that comes every time."""
    recurring = sorted(first.rewards, key=lambda reward: reward.kind is not RewardKind.POINTS)
    execution = start.restarted()
    with suppress(Sci0Error):
        for _ in range(_REPEATS):
            gain = _gain(execution, actions)
            is_free_item = gain.last_text == first.last_text != "" and not gain.changes_a_counter
            recurring = [
                reward
                for reward in recurring
                if reward in gain.rewards and (gain.points > 0 if reward.kind is RewardKind.POINTS else is_free_item)
            ]
            if not recurring:
                return None
            execution = execution.fork_at_end()
        return recurring[0]
    return None


def _ways_to_a_second_go(start: Execution, room: int, first: _Gain, again: InputLog) -> Iterator[tuple[str, InputLog]]:
    """This function yields what may come between two goes: in words, and as actions."""
    running = start.restarted().harness.running
    is_in_room = running.room_number == room
    previous_global = running.room_globals.previous
    neighbour = running.globals[previous_global] if is_in_room and previous_global else running.room_number
    if is_in_room and again:
        yield "by doing the same once more", InputLog()
    jump = [EnterRoom(room, neighbour), FinishCutscene()]
    # A jump is quick, and shows whether it is worth looking for a way that a player could take.
    if _reward_that_recurs(start, first, InputLog([*jump, *again])):
        # A global that has changed may be what shuts the door, so only a walk can then show that it is open.
        for trip in _round_trips(start, room, may_jump_back=bool(again) and not first.sets_a_global):
            yield "after leaving the room and coming back", trip
        return
    for item in dict.fromkeys(reward.number for reward in first.rewards if reward.kind is RewardKind.GIVES_ITEM):
        for loss in islice(_losses(start.harness, item, room), _MOST_WAYS_OF_LOSING) if again else ():
            if first.points > 0 or not _drops_in(loss, room):
                when = f"by coming back after script {loss.site.script} has taken the item away"
                yield when, InputLog([*_effects(loss), *jump])


def _round_trips(start: Execution, room: int, may_jump_back: bool) -> Iterator[InputLog]:
    """This function yields walks that bring the ego into a room again, by way of one neighbour.

    The way back may take more than a walk, such as "open door". A jump then stands in for it, if that is allowed.
    """
    harness = start.harness
    running = start.restarted().harness.running
    for away in [start.restarted()] if running.room_number != room else _walks_out(start):
        neighbour = running.room_number
        for back in _walks_out(away.fork_at_end()):
            if running.room_number == room:
                yield away.played + back.played
                break
        else:
            if may_jump_back and away.played and _leads_to(harness.survey, neighbour, room):
                yield InputLog([*away.played, EnterRoom(room, neighbour), FinishCutscene()])


def _leads_to(survey: FloorSurvey, room: int, other: int) -> bool:
    return any(way.to == other and survey.is_likely_open(way) for way in survey.exits(room))


def _walks_out(start: Execution) -> Iterator[Execution]:
    """This function yields each walk that leaves the room, with the game as that walk has left it."""
    running = start.restarted().harness.running
    room = running.room_number
    for walk in inputs.walks(running):
        execution = start.restarted()
        with suppress(Sci0Error):
            for action in (walk, FinishCutscene()):
                execution.perform(action)
            if running.room_number != room and not running.busy:
                yield execution


def _losses(harness: Harness, item: int | None, room: int) -> Iterator[Reward]:
    """This function yields the places where the game takes an item with `put:`, if some way leads on to a room."""
    survey = harness.survey
    for reward in survey.rewards.of_kind(RewardKind.TAKES_ITEM):
        if item is not None and reward.number == item and _is_put(reward) and survey.is_live(reward.site):
            script = reward.site.script
            if script not in survey.rooms or room in _rooms_after(survey, script):
                yield reward


def _rooms_after(survey: FloorSurvey, room: int) -> set[int]:
    """This function returns a room, and all those to which a chain of exits leads from there."""
    found = {room}
    waiting = [room]
    while waiting:
        further = {way.to for way in survey.exits(waiting.pop()) if way.to in survey.rooms} - found
        found |= further
        waiting += further
    return found


def _is_put(reward: Reward) -> bool:
    step = reward.site.step
    return isinstance(step, Send) and step.name == PUT_ITEM and all(isinstance(value, int) for value in step.arguments)


def _drops_in(loss: Reward, room: int) -> bool:
    """This function says whether a `put:` leaves an item in a room. The ego is then meant to pick it up there again."""
    assert isinstance(loss.site.step, Send)
    return loss.site.step.arguments[1:] == (room,)


def _effects(loss: Reward) -> list[Action]:
    """This function returns state changes that do what a script does as it takes an item, such as setting a flag.

    They are the steps that lie under the same conditions, and in a cutscene the stores of its other states too.
    """
    routine = loss.site.within
    assert isinstance(routine, Routine) and isinstance(loss.site.step, Send)
    ego = loss.site.step.receiver
    actions: list[Action] = []
    stores: dict[int, int] = {}
    for step in routine.steps:
        is_beside = _conditions(step) <= _conditions(loss.site.step)
        match step:
            case Store(Variable(Scope.GLOBAL, number), int(value)) if is_beside or routine.name == CHANGE_STATE:
                stores[number] = value
            case Send("get" | "put" as selector, arguments, receiver) if is_beside and receiver == ego:
                actions.append(SendMessage(Target(EGO), selector, tuple(v for v in arguments if isinstance(v, int))))
    return [*actions, *(SetGlobal(number, value) for number, value in stores.items())]


def _conditions(step: Step) -> set[Step]:
    return {earlier for earlier in step.history() if isinstance(earlier, Condition)}


def _failure_of_gain(
    execution: Execution,
    suspicion: Suspicion,
    room: int,
    reward: Reward,
    when: str,
    start: Execution,
    actions: InputLog,
) -> Failure:
    running = start.harness.running
    gain = _gain(start.restarted(), actions)
    if reward.kind is RewardKind.POINTS:
        what = counted(gain.points if reward.number is None else reward.number, "point")
        score = _score_name(running)
        last_lines = [f"(local before) (= before {score})", *actions.scene_lines(running)]
        last_lines.append(f'(Assert (== {score} before) "the points are given again")')
    else:
        what = "an item" if reward.number is None else f"the item {_item_name(running, reward.number)}"
        last_lines = actions.scene_lines(running)
        last_lines.append(f'(Assert (not (Printed {quote(gain.last_text)})) "the item is given again")')
    return failure_of(
        execution,
        suspicion,
        room,
        f"The player can gain {what} again {when}. Set a global the first time, and test it before giving",
        last_lines,
        identity=(reward.site.script, reward.site.offset),
        scene_log=start.log,
        location=first_line(start.harness, [reward.site]),
        severity="warning",
    )


# The maximum score


class ScoreTooHighOracle(Oracle):
    """This oracle reports a score above the maximum that the game shows."""

    rule = "score-too-high"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        first, last = execution.reaction.first, execution.reaction.last
        maximum = execution.harness.survey.rewards.max_score if last.score > first.score else None
        # A change to a global may let the same points be gained again, as no player could.
        if maximum and first.score <= maximum < last.score and not any(map(is_state_change, execution.log)):
            yield Suspicion(self.rule, maximum)

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        harness = execution.harness
        maximum = harness.survey.rewards.max_score
        score = execution.reaction.last.score
        gain = _gain(execution.fork_at_trigger(), execution.played[execution.trigger_index :])
        return failure_of(
            execution,
            suspicion,
            execution.reaction.last.room,
            f"The score rises to {score}, but the game's maximum is {maximum}. Raise that, or give fewer points",
            [f'(Assert (<= {_score_name(harness.running)} {maximum}) "the score is above the maximum")'],
            location=first_line(harness, (reward.site for reward in gain.rewards if reward.kind is RewardKind.POINTS)),
            severity="warning",
        )


# Giving away


class NotHeldOracle(Oracle):
    """This oracle reports a sentence that makes the ego give away an item that it does not have.

    A script may take several items to be sure of the one that the ego has, so it counts only if nothing is lost.
    """

    rule = "not-held"

    def suspect(self, execution: Execution) -> Iterator[Suspicion]:
        harness = execution.harness
        statuses = execution.reaction.statuses
        if not isinstance(execution.trigger, Say) or any(statuses[0].items - status.items for status in statuses):
            return
        puts = _puts_in(harness, statuses[0].room)
        for reward in puts:
            if reward.number not in statuses[0].items and has_run(reward.site, harness.peek_at_coverage()):
                yield Suspicion(self.rule, (reward.site.script, reward.site.offset))

    def confirm(self, execution: Execution, suspicion: Suspicion) -> Failure | None:
        harness = execution.harness
        running = harness.running
        say = execution.trigger
        assert isinstance(say, Say)
        fork = execution.fork_at_trigger()
        room = running.room_number
        gain = _gain(fork, InputLog([*execution.played[execution.trigger_index :], FinishCutscene()]))
        for reward in _rewards_run(harness, RewardKind.TAKES_ITEM) if gain.last_text else ():
            is_suspected = (reward.site.script, reward.site.offset) == suspicion.subject
            if is_suspected and reward.number is not None and _is_gift(execution, say, reward, reward.number):
                message = (
                    f"After {quoted(say.sentence)}, the ego gives away {_item_name(running, reward.number)} without "
                    f"having it. Test (gEgo has: {reward.number}) first"
                )
                return failure_of(
                    execution,
                    suspicion,
                    room,
                    message,
                    [f'(Assert (not (Printed {quote(gain.last_text)})) "the ego gives away what it does not have")'],
                    scene_log=fork.log,
                    location=first_line(harness, [reward.site]),
                    severity="warning",
                )
        return None


def _is_gift(execution: Execution, say: Say, loss: Reward, item: int) -> bool:
    """This function says whether a `put:` is what a sentence asks for. A cutscene may only be tidying the inventory."""
    name = execution.harness.running.items[item].name
    is_named = not set(name.lower().split()).isdisjoint(say.sentence.lower().split())
    is_in_cutscene = isinstance(loss.site.within, Routine) and loss.site.within.name == CHANGE_STATE
    return (is_named or not is_in_cutscene) and not _may_imply(execution, item)


def _may_imply(execution: Execution, item: int) -> bool:
    """This function says whether a log sets a global that the game itself sets in the routine that gives an item.

    A script may test that global, and not the inventory.
    """
    changed = {Variable(Scope.GLOBAL, action.number) for action in execution.log if isinstance(action, SetGlobal)}
    gifts = (gift for gift in execution.harness.survey.rewards.of_kind(RewardKind.GIVES_ITEM) if gift.number == item)
    routines = (gift.site.within for gift in gifts if isinstance(gift.site.within, Routine))
    return any(isinstance(step, Store) and step.target in changed for routine in routines for step in routine.steps)


def _puts_in(harness: Harness, script: int) -> list[Reward]:
    rewards = harness.survey.rewards.of_kind(RewardKind.TAKES_ITEM)
    return [reward for reward in rewards if reward.site.script == script and _is_put(reward)]
