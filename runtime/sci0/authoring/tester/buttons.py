"""A button and a slider, apart from how they are drawn."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Button:
    label: str
    key: str
    tip: str
    act: Callable[[], object]
    on: Callable[[], bool] = lambda: False
    value: Callable[[], str] = lambda: ""  # in place of the label


@dataclass(frozen=True)
class Slider:
    read: Callable[[], tuple[int, int, str]]  # its value, its highest, and a caption
    slide: Callable[[int], None]


Strip = list[Button | Slider | None]  # None is a gap
