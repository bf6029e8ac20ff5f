"""What there is to try in a room, going by what it shows and by its scripts."""

from collections.abc import Iterator
from random import Random

import numpy as np

from sci0.analysis.values import Test, spec_asked
from sci0.authoring.explorer import steps
from sci0.authoring.explorer.bench import Bench
from sci0.authoring.explorer.phrases import Phrasebook
from sci0.authoring.explorer.steps import CLICK, CLICKS, WALK, Step, Steps
from sci0.driver.floor import Floor
from sci0.driver.ground import Edge
from sci0.driver.running_game import RunningGame
from sci0.graphics.planes import PICTURE_RECT
from sci0.kernel.menus.records import ENABLED
from sci0.pmachine.memory import MENU_BAR
from sci0.pmachine.menus import HeapBar

_KEYS = ("Enter", "Escape", "Space", "Tab")
_ARROWS = ("Up", "Right", "Down", "Left", "Home", "End", "PageUp", "PageDown")
_MOST_CLICKED = 16  # of the cast
_LONG_WAIT = 900


def walks(live: RunningGame) -> Iterator[Step]:
    """To each edge and control colour that the hero can reach."""
    hero = live.ego
    if hero and hero in live.cast and live.machine.game.has("view", hero.get("view")):
        floor = Floor(live, hero)
        yield from (steps.walk_to_edge(edge) for edge in Edge if (floor.at_edge(edge) & floor.reach).any())
        for colour in np.flatnonzero(np.bincount(floor.control.ravel()))[1:].tolist():
            if (floor.on_control(1 << colour) & floor.reach).any():
                yield steps.walk_to_control(colour)


def places_of_the_cast(live: RunningGame) -> list[tuple[int, int]]:
    places = (rect.centre for each in live.cast if (rect := each.now_seen).width > 0)
    return list(dict.fromkeys(place for place in places if PICTURE_RECT.contains(*place)))[:_MOST_CLICKED]


def gestures(live: RunningGame) -> Iterator[Step]:
    """Clicks on the cast, and the keys that any game may know."""
    yield from (steps.at(form, *place) for place in places_of_the_cast(live) for form in CLICKS)
    yield from map(steps.press, _KEYS)
    yield from (steps.press(key, then=90) for key in _ARROWS[:4])


def menus(live: RunningGame) -> Iterator[Steps]:
    """Each item; and first, saving and then restoring."""
    heap, chosen = live.machine.heap, {}
    for column, menu in enumerate(HeapBar.of(heap).menus if heap.word(MENU_BAR) else ()):
        for row, item in enumerate(item for item in menu.items if item.state & ENABLED):
            chosen[item.text.lower()] = steps.press("Escape", *["Right"] * column, *["Down"] * row, "Enter", then=40)
    pair = [next((step for text, step in chosen.items() if word in text), None) for word in ("save", "restore")]
    yield tuple(filter(None, pair)) or (steps.wait(1),)
    yield from ((step,) for step in chosen.values())


def sentences(bench: Bench, phrasebook: Phrasebook, script: int) -> list[Step]:
    """For each spec, one that also passes those on the way to it, as `look>` before `/sign`."""
    chains: dict[int, list[bytes]] = {spec.offset: [spec.data] for spec in bench.survey.said_specs(script)}
    for _, step in bench.survey.program.steps(script):
        if spec := spec_asked(step):
            passed = (spec_asked(it.value) for it in step.history() if isinstance(it, Test) and it.outcome)
            chains[spec.offset] = [*(it.data for it in passed if it), spec.data]
    found = (phrasebook.sentence(*chain) or phrasebook.sentence(chain[-1]) for chain in chains.values())
    return [steps.say(text) for text in dict.fromkeys(found) if text]


def first_tries(bench: Bench, phrasebook: Phrasebook) -> list[Steps]:
    """Those that show most for the least work come first."""
    live = bench.live
    first = [*sentences(bench, phrasebook, live.room_number), *walks(live)]
    Random(live.room_number).shuffle(first)
    return [*((step,) for step in (*first, steps.wait(_LONG_WAIT), *gestures(live))), next(menus(live))]


def whim(bench: Bench, phrasebook: Phrasebook, dice: Random) -> Steps:
    """Anything at all, with the sentences and menus that all rooms share."""
    live, x, y = bench.live, dice.randrange(PICTURE_RECT.right), dice.randrange(PICTURE_RECT.bottom)
    kind = dice.choices(range(7), (8, 4, 3, 2, 2, 2, 1))[0]
    if kind == 0:
        specs = bench.survey.said_specs(dice.choice(bench.own_scripts()))
        return (steps.say((specs and phrasebook.sentence(dice.choice(specs).data)) or phrasebook.stray(dice)),)
    if kind == 1:  # several, as a puzzle may need them in a row
        places = [*places_of_the_cast(live), (x, y)]
        return tuple(steps.at(CLICK, *dice.choice(places)) for _ in range(dice.randint(1, 4)))
    if kind == 2:
        return (steps.at(dice.choice((*CLICKS, WALK)), x, y),)
    if kind == 3:
        return tuple(steps.press(dice.choice(_ARROWS + _KEYS), then=dice.choice((12, 60))) for _ in range(3))
    if kind == 4:
        return dice.choice(list(menus(live)))
    return (dice.choice([*walks(live), steps.wait(60)]) if kind == 5 else steps.wait(_LONG_WAIT),)
