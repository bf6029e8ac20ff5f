"""Display: text outside controls."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from sci0.graphics.planes import BLACK, VISUAL_BIT, Rect
from sci0.kernel.graph import Underbits
from sci0.kernel.kernel import Kernel
from sci0.kernel.text import LEFT, text_box, text_size


class Option(IntEnum):
    """Display's codes, under SCI Companion's names."""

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
        """How many follow it."""
        return 2 if self is Option.dsCOORD else 0 if self in (Option.dsSAVEPIXELS, Option.p_noshow) else 1


_CODES = frozenset(Option)


@dataclass
class _Options:
    at: tuple[int, int] | None = None  # else at the pen
    align: int = LEFT
    colour: int = BLACK  # never the port's own
    back: int = -1
    dimmed: bool = False
    font: int = -1
    width: int = -1
    save: bool = False
    show: bool = True


def display(kernel: Kernel, text: str, arguments: Iterable[Any], count: int) -> Underbits | int | None:
    """Gives the saved pixels, if they were asked for. Unknown codes are passed over.

    Codes are looked for among `count` arguments, though the last one's values may lie beyond them.
    """
    options, numbered = _Options(), enumerate(arguments)
    for index, code in numbered:
        if index >= count:
            break
        values = [next(numbered)[1] for _ in range(Option(code).values if code in _CODES else 0)]
        match code:
            case Option.dsCOORD:
                options.at = (values[0], values[1])
            case Option.dsALIGN:
                options.align = values[0]
            case Option.dsCOLOR:
                options.colour = values[0]
            case Option.dsBACKGROUND:
                options.back = values[0]
            case Option.dsDISABLED:
                options.dimmed = bool(values[0] & 1)
            case Option.dsFONT:
                options.font = values[0]
            case Option.dsWIDTH:
                options.width = values[0]
            case Option.dsSAVEPIXELS:
                options.save = True
            case Option.p_noshow:
                options.show = False
            case Option.dsRESTOREPIXELS:
                _restore(kernel, kernel.hunk.find(values[0]), options)
                return None
    saved = _draw(kernel, text, options)
    return saved or 0 if options.save else None


def _draw(kernel: Kernel, text: str, options: _Options) -> Underbits | None:
    """Of the port's settings, only the pen's new position lasts."""
    graph, port, font = kernel.graph, kernel.graph.port, kernel.font(options.font)
    x, y = options.at or (port.x, port.y)
    width, height = text_size(text, font, options.width)
    rect = Rect(y, x, y + height, x + width)
    saved = graph.save(rect, VISUAL_BIT) if options.save else None
    if options.back != -1:
        graph.fill(rect, VISUAL_BIT, options.back)
    before = port.colour, port.dimmed
    port.x, port.y, port.colour, port.dimmed = x, y, options.colour, options.dimmed
    text_box(graph, text, rect, font, options.align)
    port.colour, port.dimmed = before
    if options.show:
        kernel.show_unless_pending(rect)
    return saved


def _restore(kernel: Kernel, saved: Underbits | None, options: _Options) -> None:
    """This call returns early, so the port keeps the options before it, and else a black pen."""
    port = kernel.graph.port
    port.x, port.y = options.at or (port.x, port.y)
    port.colour, port.dimmed, port.font = (
        options.colour,
        options.dimmed,
        port.font if options.font == -1 else options.font,
    )
    if saved:
        kernel.graph.restore(saved)
        kernel.reanimate(Rect(*saved.box).moved(-port.left, -port.top))
