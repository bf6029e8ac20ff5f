"""Seeded random scenes for the probe game, by topic."""

from collections.abc import Callable, Iterator
from random import Random

from tools.generators.scenes.actors import cast, mixed, player, strides
from tools.generators.scenes.drawing import controls, pictures, text, windows
from tools.generators.scenes.printing import answers, dialogs

_ALL = (pictures, windows, text, controls, dialogs, answers, cast, strides, player, mixed)
TOPICS: dict[str, Callable[[Random], Iterator[str]]] = {topic.__name__: topic for topic in _ALL}
