"""Views: loops of run-length coded cels."""

from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

import numpy as np
from construct import Byte, Int8sl, Int16ul, Padding, Rebuild, StreamError, Struct, len_, stream_read, this

from sci0.arrays import Pixels
from sci0.errors import LaterFormat, Sci0Error
from sci0.formats.grammar import Grammar, OffsetTable, adapt, parse
from sci0.jit import Loop

MAX_CELS, MAX_PIXELS, MAX_LOOPS = 8192, 1 << 24, 255


@dataclass(eq=False, slots=True)
class Cel:
    pixels: Pixels
    transparent: int
    dx: int = 0
    dy: int = 0  # the interpreter reads this byte as unsigned, so -1 lowers a cel by 255 rows
    runs: bytes = field(default=b"", kw_only=True)  # as they were stored, and so not mirrored
    height: int = field(init=False)
    width: int = field(init=False)
    left: int = field(init=False)  # its first column, counted from the x of whoever shows it

    def __post_init__(self) -> None:
        self.height, self.width = self.pixels.shape
        self.left = self.dx - self.width // 2

    def mirrored(self) -> "Cel":
        return replace(self, pixels=self.pixels[:, ::-1].copy(), dx=-self.dx)


NO_CEL = Cel(np.zeros((0, 0), np.uint8), 0)  # stands in for the cels of an empty loop


@dataclass(frozen=True, eq=False)
class ViewResource:
    loops: list[list[Cel]]  # as drawn: mirrored loops are already flipped
    mirrors: int = 0  # a bit for each loop that is stored flipped

    def loop(self, loop: int) -> list[Cel]:
        """A number out of range, negative ones too, means the last loop."""
        return self.loops[loop if 0 <= loop < len(self.loops) else -1]

    def cel(self, loop: int, cel: int) -> Cel:
        cels = self.loop(loop)
        return cels[cel] if 0 <= cel < len(cels) else cels[-1] if cels else NO_CEL


@dataclass
class _Budget:
    """Offsets may repeat, so a small file could otherwise unpack without end."""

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


class _Cel(Grammar):
    """A header, then bytes of `count << 4 | colour` until width times height pixels are covered."""

    def _parse(self, stream: Any, context: Any, path: str) -> Cel:
        header = CEL_HEADER.parse(stream_read(stream, _CEL_HEADER_SIZE, path))
        area = header.width * header.height
        context.budget.spend(area)
        pixels, runs = np.empty((header.height, header.width), np.uint8), stream.read(2 * area)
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
                full, rest = divmod(len(list(run)), 15)
                stream.write(bytes([0xF0 | colour] * full + [rest << 4 | colour] * bool(rest)))
        return obj


@Loop
def _expand(runs: Pixels, pixels: Pixels) -> int:
    """Returns how many runs it took, or -1 if they are too few."""
    at = used = 0
    while at < len(pixels) and used < len(runs):
        for _ in range(min(runs[used] >> 4, len(pixels) - at)):
            pixels[at] = runs[used] & 15
            at += 1
        used += 1
    return used if at == len(pixels) else -1


CEL = _Cel()
LOOP = Struct("count" / Rebuild(Int16ul, len_(this.cels)), Padding(2), "cels" / OffsetTable(this.count, CEL))


def _flip(loops: list[list[Cel]], mirrors: int) -> list[list[Cel]]:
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
    # SCI1 keeps flags in the loop count's high byte; SCI1.1 begins with its header's size.
    sci11 = data[:2] in (b"\x0e\x00", b"\x10\x00") and data[12:14] in (b"\x10\x20", b"\x10\x24")
    if sci11 or int.from_bytes(data[:2], "little") > MAX_LOOPS:
        raise LaterFormat("this is a VGA view; sci0 draws SCI0's 16-colour views")
    view: ViewResource = parse(VIEW, data, "view", budget=_Budget())
    if not view.loops:
        raise Sci0Error("damaged view: it has no loops")
    return view


def parse_cel(data: bytes) -> Cel:
    """A cel embedded in a picture."""
    cel: Cel = parse(CEL, data, "cel", budget=_Budget())
    return cel
