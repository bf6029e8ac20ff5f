"""This package makes seeded random scenes for the probe game (tests/recordings/probe), by topic.

A topic is a function that takes a random generator and yields a scene's lines. Its name is part of the seed, and a seed
must always give the same scene, so the names and the order of the calls to the generator matter.
"""

from collections.abc import Callable, Iterator
from random import Random

from tools.generators.scenes import actors, dialogs, drawing

TOPICS: dict[str, Callable[[Random], Iterator[str]]] = {
    "pictures": drawing.pictures,
    "windows": drawing.windows,
    "text": drawing.text,
    "controls": drawing.controls,
    "dialogs": dialogs.modeless_dialogs,
    "answers": dialogs.answered_dialogs,
    "cast": actors.cast,
    "strides": actors.straight_walks,
    "player": actors.player_input,
    "mixed": actors.cast_among_drawing,
}
