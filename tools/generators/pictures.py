"""This module makes seeded random pictures that Sierra's interpreter can draw without crashing.

A seed must always give the same picture, so the order of the calls to the random generator matters.
"""

from random import Random

from sci0.formats.pic_source import compile_picture
from sci0.graphics.palette_rules import DEFAULT_TABLE

_WIDTH = 320  # pixels
_HEIGHT = 190  # pixels
_EDGE_SHARE = 0.1  # of points, which lie in a corner of the picture, where clipping goes wrong
_TEXTURES = 240  # A byte from 240 up would be read as the next command.
_PALETTE_ENTRIES = 40
_COLOURS = 16  # There are as many priorities and control colours.
_ENCODINGS = ("", "-medium", "-short")  # These suffixes choose absolute points, or two sizes of relative ones.


def random_picture(random: Random, commands: int = 200, brushes: int = 3, quirks: bool = False) -> bytes:
    """This function returns a picture resource that has about `commands` random commands.

    `brushes` is the weight of brush plots, against 20 for all other commands together. `quirks` adds what other engines
    misread: entries and colours past the working palette, lines off the picture, and sprays of size 0.
    """
    lines = ["sci0 picture 1"]
    weights = {"line": 6, "plot": brushes, "fill": 3, "colour": 4, "plane": 4, "pen": 2, "palette": 0.5, "entries": 0.5}
    if quirks:
        weights |= {"line off the picture": 0.3, "entry past the palette": 0.1}
    else:
        lines += [f"palette 0 {DEFAULT_TABLE.hex()}", "colour 0"]
    writer = _CommandWriter(random, quirks)
    lines += [writer.command(kind) for kind in random.choices(list(weights), list(weights.values()), k=commands)]
    # If the last colour were 128 or more, the next picture would start with a colour from unrelated memory.
    lines.append(f"colour {random.randrange(_PALETTE_ENTRIES)}")
    return compile_picture("\n".join(lines))


class _CommandWriter:
    """A command writer makes random lines of picture source. It remembers the pen, since a spray needs textures."""

    def __init__(self, random: Random, quirks: bool) -> None:
        self.random = random
        self.quirks = quirks
        self.pen_is_textured = False

    def command(self, kind: str) -> str:
        random = self.random
        encoding = random.choice(_ENCODINGS)
        match kind:
            case "line":
                return f"line{encoding} {self._points(encoding, random.randrange(6))}"
            case "plot":
                return f"plot{encoding} {self._points(encoding, random.randrange(6), self.pen_is_textured)}"
            case "fill":
                return f"fill {self._points('', random.randrange(3))}"
            case "colour":
                return self._colour()
            case "plane":
                plane = random.choice(("priority", "control"))
                return random.choice((f"{plane} {random.randrange(_COLOURS)}", f"{plane}-off", "colour-off"))
            case "pen":
                return self._pen()
            case "palette":
                number = random.randrange(0 if self.quirks else 1, 4)
                return f"palette {number} {random.randbytes(_PALETTE_ENTRIES).hex()}"
            case "entries":
                entry = random.randrange(2 * _PALETTE_ENTRIES if self.quirks else _PALETTE_ENTRIES)
                return f"entries {entry}={random.randrange(256):02X}"
            case "line off the picture":
                start = f"{random.randrange(250, 400)},{random.randrange(9)}"
                return f"line-medium {start} {random.randint(-99, 99):+},-9"
            case "entry past the palette":
                entry = random.randrange(81, 96)
                return f"entries {entry}={random.randrange(1, _COLOURS):X}{random.randrange(1, _COLOURS):X}"
        raise ValueError(kind)

    def _colour(self) -> str:
        colour = self.random.randrange(_PALETTE_ENTRIES)
        past_the_palette = (self.random.randrange(96), self.random.randrange(128, 240))
        if self.quirks:
            colour = self.random.choice((colour, *past_the_palette))
        return f"colour {colour}"

    def _pen(self) -> str:
        size = self.random.randrange(0 if self.quirks else 1, 8)
        spray = self.random.choice(("", " spray"))
        shape = self.random.choice(("", " square"))
        self.pen_is_textured = size > 0 and spray != ""
        return f"pen {size}{shape}{spray}"

    def _first_point(self) -> tuple[int, int]:
        random = self.random
        if random.random() < _EDGE_SHARE:
            return random.choice((0, 1, _WIDTH - 2, _WIDTH - 1)), random.choice((0, 1, _HEIGHT - 2, _HEIGHT - 1))
        return random.randrange(_WIDTH), random.randrange(_HEIGHT)

    def _points(self, encoding: str, steps: int, textured: bool = False) -> str:
        """This method returns a point and `steps` more, each near enough to the one before to fit the encoding."""
        random = self.random
        x, y = self._first_point()
        points = [f"{x},{y}"]
        for _ in range(steps):
            longest_step = {"": 400, "-medium": random.choice((10, 100)), "-short": 6}[encoding]
            to_x = random.randint(max(x - longest_step, 0), min(x + longest_step, _WIDTH - 1))
            to_y = random.randint(max(y - longest_step, 0), min(y + longest_step, _HEIGHT - 1))
            points.append(f"{to_x - x:+},{to_y - y:+}" if encoding else f"{to_x},{to_y}")
            x, y = to_x, to_y
        if textured:
            points = [f"t{random.randrange(_TEXTURES)} {point}" for point in points]
        return " ".join(points)
