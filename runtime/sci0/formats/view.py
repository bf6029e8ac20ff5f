"""A view is a list of loops, a loop is a list of cels, and a cel is one image, stored as runs of one colour."""

from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

import numpy as np
from construct import Byte, Int8sl, Int16ul, Padding, Rebuild, StreamError, Struct, len_, stream_read, this

from sci0.arrays import Pixels
from sci0.errors import LaterFormat, Sci0Error
from sci0.formats.grammar import Grammar, OffsetTable, adapt, parse
from sci0.jit import Loop

# These limits are far above any real view, and keep a damaged one from using up time and memory.
MAX_CELS = 8192
MAX_PIXELS = 1 << 24
MAX_LOOPS = 255

_LONGEST_RUN = 15  # pixels, since a run's length is half a byte

# A view of SCI1.1 begins with the size of its header, and has the sizes of a loop's and a cel's at byte 12.
_SCI11_HEADER_SIZES = (b"\x0e\x00", b"\x10\x00")
_SCI11_RECORD_SIZES = (b"\x10\x20", b"\x10\x24")


@dataclass(eq=False, slots=True)
class Cel:
    """A cel is one image. `transparent` is the colour that is not drawn, and `dx` and `dy` shift it on the screen."""

    pixels: Pixels
    transparent: int
    dx: int = 0
    dy: int = 0  # the interpreter reads this byte as unsigned, so -1 lowers a cel by 255 rows
    runs: bytes = field(default=b"", kw_only=True)  # as they were stored, and so not mirrored
    height: int = field(init=False)
    width: int = field(init=False)
    left: int = field(init=False)  # its first column, counted from the x of whoever shows it

    def __post_init__(self) -> None:
        self.pixels = np.ascontiguousarray(self.pixels)  # as compiled loops need them
        self.height, self.width = self.pixels.shape
        self.left = self.dx - self.width // 2

    def mirrored(self) -> "Cel":
        """This method returns the cel flipped from left to right."""
        return replace(self, pixels=self.pixels[:, ::-1], dx=-self.dx)


NO_CEL = Cel(np.zeros((0, 0), np.uint8), 0)  # stands in for the cels of an empty loop


@dataclass(frozen=True, eq=False)
class ViewResource:
    """A ViewResource is a parsed view."""

    loops: list[list[Cel]]  # as drawn: mirrored loops are already flipped
    mirrors: int = 0  # a bit for each loop that is stored flipped

    def loop(self, loop: int) -> list[Cel]:
        """This method returns a loop's cels. Any number out of range, even a negative one, means the last loop."""
        return self.loops[loop if 0 <= loop < len(self.loops) else -1]

    def cel(self, loop: int, cel: int) -> Cel:
        """This method returns a cel. Any number out of range means the last one."""
        cels = self.loop(loop)
        if 0 <= cel < len(cels):
            return cels[cel]
        return cels[-1] if cels else NO_CEL


@dataclass
class _Budget:
    """A _Budget counts down the cels and the pixels that one view may still unpack.

    A view's offsets may repeat, so a small file could otherwise unpack without end.
    """

    cels: int = MAX_CELS
    pixels: int = MAX_PIXELS

    def spend(self, pixels: int) -> None:
        self.cels -= 1
        self.pixels -= pixels
        if self.cels < 0 or self.pixels < 0:
            raise Sci0Error(f"over the limit of {MAX_CELS:,} cels or {MAX_PIXELS:,} pixels: damaged, or not SCI0")


CEL_HEADER = Struct(
    "width" / Int16ul,
    "height" / Int16ul,
    "dx" / Int8sl,
    "dy" / Byte,
    "transparent" / Byte,
    Padding(1),
).compile()
_CEL_HEADER_SIZE = CEL_HEADER.sizeof()


class _CelGrammar(Grammar):
    """A cel is stored as a header, and then bytes of `count << 4 | colour` until all its pixels are covered."""

    def _parse(self, stream: Any, context: Any, path: str) -> Cel:
        header = CEL_HEADER.parse(stream_read(stream, _CEL_HEADER_SIZE, path))
        area = header.width * header.height
        context.budget.spend(area)
        pixels = np.empty((header.height, header.width), np.uint8)
        runs = stream.read(2 * area)  # twice what is needed, since some runs may be empty
        used = _expand(np.frombuffer(runs, np.uint8), pixels.ravel())
        if used < 0:
            raise StreamError("the runs end early")
        return Cel(pixels, header.transparent, header.dx, header.dy, runs=runs[:used])

    def _build(self, obj: Any, stream: Any, context: Any, path: str) -> Any:
        stream.write(
            CEL_HEADER.build({name: getattr(obj, name) for name in ("width", "height", "dx", "dy", "transparent")})
        )
        for row in obj.pixels.tolist():
            for colour, run in groupby(row):
                for remaining in range(len(list(run)), 0, -_LONGEST_RUN):
                    stream.write(bytes([min(remaining, _LONGEST_RUN) << 4 | colour]))
        return obj


@Loop
def _expand(runs: Pixels, pixels: Pixels) -> int:
    """This loop unpacks runs into pixels, and returns how many runs it took, or -1 if there are too few."""
    at = used = 0
    while at < len(pixels) and used < len(runs):
        for _ in range(min(runs[used] >> 4, len(pixels) - at)):
            pixels[at] = runs[used] & 15
            at += 1
        used += 1
    return used if at == len(pixels) else -1


CEL = _CelGrammar()
LOOP = Struct("count" / Rebuild(Int16ul, len_(this.cels)), Padding(2), "cels" / OffsetTable(this.count, CEL))


def _flip(loops: list[list[Cel]], mirrors: int) -> list[list[Cel]]:
    """This function mirrors the loops whose bits are set. Both parsing and building need that."""
    return [[cel.mirrored() for cel in cels] if mirrors >> number & 1 else cels for number, cels in enumerate(loops)]


VIEW = adapt(
    Struct(
        "count" / Rebuild(Int16ul, len_(this.loops)),
        "mirrors" / Int16ul,
        Padding(4),
        "loops" / OffsetTable(this.count, LOOP),
    ),
    lambda view: ViewResource(_flip([loop.cels for loop in view.loops], view.mirrors), view.mirrors),
    lambda view: {"mirrors": view.mirrors, "loops": [{"cels": cels} for cels in _flip(view.loops, view.mirrors)]},
)


def parse_view(data: bytes) -> ViewResource:
    """This function parses a view resource, and raises LaterFormat for a VGA view."""
    is_sci1 = int.from_bytes(data[:2], "little") > MAX_LOOPS  # it keeps flags in the loop count's high byte
    is_sci11 = data[:2] in _SCI11_HEADER_SIZES and data[12:14] in _SCI11_RECORD_SIZES
    if is_sci1 or is_sci11:
        raise LaterFormat("this is a VGA view; sci0 draws SCI0's 16-colour views")
    view: ViewResource = parse(VIEW, data, "view", budget=_Budget())
    if not view.loops:
        raise Sci0Error("damaged view: it has no loops")
    return view


def parse_cel(data: bytes) -> Cel:
    """This function parses a cel that is embedded in an SCI01 picture."""
    cel: Cel = parse(CEL, data, "cel", budget=_Budget())
    return cel
