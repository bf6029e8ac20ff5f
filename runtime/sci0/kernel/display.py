"""This module has the kernel call Display, which draws text outside the items of a dialog."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from sci0.graphics.planes import BLACK, VISUAL_BIT, Rect
from sci0.kernel.graph import Underbits
from sci0.kernel.kernel import PORT_FONT, Kernel
from sci0.kernel.text import LEFT, NO_WRAP, text_box, text_size


class Option(IntEnum):
    """These are Display's codes, under SCI Companion's names."""

    dsCOORD = 100
    dsALIGN = 101
    dsCOLOR = 102
    dsBACKGROUND = 103
    dsDISABLED = 104
    dsFONT = 105
    dsWIDTH = 106
    dsSAVEPIXELS = 107
    dsRESTOREPIXELS = 108
    p_noshow = 121

    @property
    def values(self) -> int:
        """This is the number of values that follow the code."""
        if self in (Option.dsSAVEPIXELS, Option.p_noshow):
            return 0
        return 2 if self is Option.dsCOORD else 1


_CODES = frozenset(Option)
_TRANSPARENT = -1  # in place of a background colour


@dataclass
class _DisplaySettings:
    """The settings are what one call of Display has been asked for."""

    at: tuple[int, int] | None = None  # None is at the pen
    align: int = LEFT
    colour: int = BLACK  # never the port's own
    back: int = _TRANSPARENT
    dimmed: bool = False
    font: int = PORT_FONT
    width: int = NO_WRAP
    save: bool = False
    show: bool = True


def display(kernel: Kernel, text: str, arguments: Iterable[Any], count: int) -> Underbits | int | None:
    """Display draws a text, and returns the pixels under it if it was asked to save them.

    It looks for codes among `count` arguments, though the last code's values may lie beyond those. It passes over any
    code that it does not know.
    """
    settings = _DisplaySettings()
    numbered = enumerate(arguments)
    for index, code in numbered:
        if index >= count:
            break
        values = [next(numbered)[1] for _ in range(Option(code).values if code in _CODES else 0)]
        match code:
            case Option.dsCOORD:
                settings.at = (values[0], values[1])
            case Option.dsALIGN:
                settings.align = values[0]
            case Option.dsCOLOR:
                settings.colour = values[0]
            case Option.dsBACKGROUND:
                settings.back = values[0]
            case Option.dsDISABLED:
                settings.dimmed = bool(values[0] & 1)
            case Option.dsFONT:
                settings.font = values[0]
            case Option.dsWIDTH:
                settings.width = values[0]
            case Option.dsSAVEPIXELS:
                settings.save = True
            case Option.p_noshow:
                settings.show = False
            case Option.dsRESTOREPIXELS:
                _restore(kernel, kernel.hunk.find(values[0]), settings)
                return None
    saved = _draw(kernel, text, settings)
    if not settings.save:
        return None
    return 0 if saved is None else saved


def _draw(kernel: Kernel, text: str, settings: _DisplaySettings) -> Underbits | None:
    """This function draws the text. Of the changes to the port, only the pen's new position lasts."""
    graph = kernel.graph
    port = graph.port
    font = kernel.font(settings.font)
    x, y = settings.at or (port.x, port.y)
    width, height = text_size(text, font, settings.width)
    rect = Rect(y, x, y + height, x + width)
    saved = graph.save(rect, VISUAL_BIT) if settings.save else None
    if settings.back != _TRANSPARENT:
        graph.fill(rect, VISUAL_BIT, settings.back)
    before = port.colour, port.dimmed
    port.x, port.y = x, y
    port.colour = settings.colour
    port.dimmed = settings.dimmed
    text_box(graph, text, rect, font, settings.align)
    port.colour, port.dimmed = before
    if settings.show:
        kernel.show_unless_pending(rect)
    return saved


def _restore(kernel: Kernel, saved: Underbits | None, settings: _DisplaySettings) -> None:
    """This function restores saved pixels.

    The interpreter returns early here, so the port keeps the settings given so far, with a black pen by default.
    """
    port = kernel.graph.port
    port.x, port.y = settings.at or (port.x, port.y)
    port.colour = settings.colour
    port.dimmed = settings.dimmed
    if settings.font != PORT_FONT:
        port.font = settings.font
    if saved:
        kernel.graph.restore(saved)
        kernel.reanimate(Rect(*saved.box).moved(-port.left, -port.top))
