"""This module lists the inputs that are worth trying in a room, going by what the room shows and by its scripts."""

from collections.abc import Callable
from itertools import combinations
from random import Random

import numpy as np

from sci0.analysis.values import Condition, spec_asked
from sci0.authoring.checks.scripts.floorplan import FloorSurvey
from sci0.authoring.explorer.harness import Harness
from sci0.driver.actions import (
    RIGHT_BUTTON,
    Action,
    ChooseMenuItem,
    Click,
    Press,
    Say,
    Wait,
    WalkTo,
    WalkToControl,
    WalkToEdge,
)
from sci0.driver.dialogs import menu_choices
from sci0.driver.floor import GameFloor
from sci0.driver.reach import Edge
from sci0.driver.running_game import RunningGame
from sci0.graphics.planes import PICTURE_RECT, Point, Rect
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.sprite import HIDDEN, HIDE

Actions = tuple[Action, ...]

WALKS = (WalkTo, WalkToEdge, WalkToControl)

_COMMON_KEYS = ("Enter", "Escape", "Space", "Tab")
_ARROW_KEYS = ("Up", "Right", "Down", "Left")
_DIAGONAL_KEYS = ("Home", "End", "PageUp", "PageDown")
_MOST_CLICKED = 16  # members of the cast
_REACTION_TICKS = 24  # A game reads a key or a click within this time, even at a slow speed.
_STEERING_TICKS = 90  # An arrow key sets the ego walking, and it takes this long to get anywhere.
_LONG_WAIT = Wait(15 * TICKS_A_SECOND)  # for a room's timers
_MOST_CLICKS_IN_A_ROW = 4
_KEYS_IN_A_ROW = 3


def reaction_ticks(action: Action) -> int:
    """This function returns how many ticks the game needs to react to an action.

    It needs some after a key or a click, because those only queue an event.
    """
    if isinstance(action, Press) and action.key in _ARROW_KEYS:
        return _STEERING_TICKS
    return _REACTION_TICKS if isinstance(action, Press | Click | ChooseMenuItem) else 0


def walks(running: RunningGame) -> list[Action]:
    """This function returns a walk to each edge and to each control colour that the ego can reach."""
    ego = running.ego
    if not (ego and ego in running.cast and running.game.has("view", ego.get("view"))):
        return []
    floor = GameFloor(running, ego)
    found: list[Action] = [WalkToEdge(int(edge)) for edge in Edge if (floor.at_edge(edge) & floor.reach).any()]
    for colour in np.flatnonzero(np.bincount(floor.control.ravel())).tolist():
        if colour and (floor.on_control(1 << colour) & floor.reach).any():
            found.append(WalkToControl(1 << colour))
    return found


def _positions_of_the_cast(running: RunningGame) -> list[Point]:
    rects = (member.now_seen for member in running.cast)
    centres = (rect.centre for rect in rects if rect.width > 0)
    return list(dict.fromkeys(centre for centre in centres if PICTURE_RECT.contains(*centre)))[:_MOST_CLICKED]


def clicks_on_overlaps(running: RunningGame) -> list[Action]:
    """This function returns a right click wherever two members of the cast overlap, where both may be described."""
    rects = [member.now_seen for member in running.cast if not member.get("signal") & (HIDE | HIDDEN)]
    overlaps = (
        Rect(*map(max, one[:2], other[:2]), *map(min, one[2:], other[2:])) for one, other in combinations(rects, 2)
    )
    centres = dict.fromkeys(rect.centre for rect in overlaps if rect.width > 0 and rect.height > 0)
    return [Click(x, y, RIGHT_BUTTON) for x, y in list(centres)[:_MOST_CLICKED] if PICTURE_RECT.contains(x, y)]


def clicks_and_keys(running: RunningGame) -> list[Action]:
    """This function returns both kinds of click on each member of the cast, and the keys that any game may know."""
    clicks = [Click(x, y, button) for x, y in _positions_of_the_cast(running) for button in (0, RIGHT_BUTTON)]
    return [*clicks, *map(Press, _COMMON_KEYS + _ARROW_KEYS)]


def menu_items(running: RunningGame) -> list[ChooseMenuItem]:
    """This function returns a choice of each enabled item. It names the menu only where the item's text is unclear."""
    choices = menu_choices(running)
    texts = [choice.text.casefold() for choice in choices]
    return [
        ChooseMenuItem(choice.text, choice.menu if texts.count(choice.text.casefold()) > 1 else "")
        for choice in choices
    ]


def save_and_restore(running: RunningGame) -> Actions:
    """This function returns the menu items that save and then restore, as far as the menus have them."""
    items = menu_items(running)
    found = (next((item for item in items if word in item.item.lower()), None) for word in ("save", "restore"))
    return tuple(item for item in found if item)


def sentences(harness: Harness, script: int) -> list[Action]:
    """This function returns the sentences for a script's Said specs, each once."""
    return list(dict.fromkeys(sentences_by_spec(harness, script).values()))


def sentences_by_spec(harness: Harness, script: int) -> dict[int, Say]:
    """This function returns a sentence for each of a script's Said specs, by the spec's offset.

    Where it can, a sentence also matches the specs on the way to its own, as `look>` comes before `/sign`.
    """
    chains = {spec.offset: [spec.data] for spec in harness.survey.said_specs(script)}
    for _, step in harness.survey.program.steps(script):
        if spec := spec_asked(step):
            passed = [earlier for earlier in step.history() if isinstance(earlier, Condition) and earlier.outcome]
            outer_specs = filter(None, (spec_asked(condition.value) for condition in passed))
            chains[spec.offset] = [*(outer.data for outer in outer_specs), spec.data]
    maker = harness.sentence_maker
    texts = {offset: maker.matching(*chain) or maker.matching(chain[-1]) for offset, chain in chains.items()}
    return {offset: Say(text) for offset, text in texts.items() if text}


def entrances(survey: FloorSurvey, room: int) -> list[int]:
    """This function returns the rooms that lead to a room, or else its own number, for its default entrance."""
    neighbours = [
        other
        for other in survey.rooms
        if other != room and any(way.to == room and survey.is_likely_open(way) for way in survey.exits(other))
    ]
    return neighbours or [room]


def seed_inputs(harness: Harness) -> list[Actions]:
    """This function returns the inputs that the room suggests: its sentences, and then the `wordless_inputs`."""
    room = harness.running.room_number
    said = sentences(harness, room)
    Random(room).shuffle(said)  # A caller may stop early, and a script's first specs are often all of one kind.
    return [*((sentence,) for sentence in said), *wordless_inputs(harness.running)]


def wordless_inputs(running: RunningGame) -> list[Actions]:
    """This function returns the walks, clicks and keys that every room is to get, whether or not they run new code."""
    seeds: list[Actions] = [
        (action,) for action in (*walks(running), *clicks_and_keys(running), *clicks_on_overlaps(running), _LONG_WAIT)
    ]
    if saving := save_and_restore(running):
        seeds.append(saving)
    return seeds


def random_input(harness: Harness, random: Random) -> Actions:
    """This function returns a random input of any kind, including the sentences and menu items that all rooms share."""
    [make] = random.choices(list(_RANDOM_INPUTS), list(_RANDOM_INPUTS.values()))
    return make(harness, random) or (Wait(TICKS_A_SECOND),)


def _random_position(random: Random) -> Point:
    return random.randrange(PICTURE_RECT.right), random.randrange(PICTURE_RECT.bottom)


def _random_sentence(harness: Harness, random: Random) -> Actions:
    specs = harness.survey.said_specs(random.choice([*harness.room_scripts(), 0]))
    text = harness.sentence_maker.matching(random.choice(specs).data) if specs else None
    return (Say(text or harness.sentence_maker.random_sentence(random)),)


def _random_clicks(harness: Harness, random: Random) -> Actions:
    """This function returns one or more random clicks, since a puzzle may need several in a row."""
    positions = [*_positions_of_the_cast(harness.running), _random_position(random)]
    return tuple(Click(*random.choice(positions)) for _ in range(random.randint(1, _MOST_CLICKS_IN_A_ROW)))


def _random_click_or_walk(harness: Harness, random: Random) -> Actions:
    x, y = _random_position(random)
    return (random.choice([Click(x, y), Click(x, y, RIGHT_BUTTON), WalkTo(x, y)]),)


def _random_keys(harness: Harness, random: Random) -> Actions:
    return tuple(map(Press, random.choices(_COMMON_KEYS + _ARROW_KEYS + _DIAGONAL_KEYS, k=_KEYS_IN_A_ROW)))


def _random_menu_item(harness: Harness, random: Random) -> Actions:
    return random.choice([save_and_restore(harness.running), *((item,) for item in menu_items(harness.running))])


def _random_walk(harness: Harness, random: Random) -> Actions:
    return (random.choice([*walks(harness.running), Wait(TICKS_A_SECOND)]),)


def _long_wait(harness: Harness, random: Random) -> Actions:
    return (_LONG_WAIT,)


# Each kind of random input has a weight. Sentences run most of a game's code, so they get most.
_RANDOM_INPUTS: dict[Callable[[Harness, Random], Actions], int] = {
    _random_sentence: 8,
    _random_clicks: 4,
    _random_click_or_walk: 3,
    _random_keys: 2,
    _random_menu_item: 2,
    _random_walk: 2,
    _long_wait: 1,
}
