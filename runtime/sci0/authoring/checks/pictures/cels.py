"""The check for cels whose rows the interpreter ends early."""

from collections.abc import Iterator

import numpy as np

from sci0.authoring.checks.findings import Finding
from sci0.formats.view import Cel, ViewResource
from sci0.phrasing import listed

_BYTE = 256  # the interpreter counts a row's pixels in one


def wide_cel(number: int, view: ViewResource) -> Iterator[Finding]:
    for loop, cels in enumerate(view.loops):
        for index, cel in enumerate(cels):
            if cel.width > _BYTE and (rows := _broken_rows(cel, mirrored=bool(view.mirrors >> loop & 1))):
                yield Finding(
                    "view", number, "wide-cel", "error",
                    f"Loop {loop}, cel {index} is {cel.width} wide, and the interpreter, which counts a row in one "
                    f"byte, ends {listed('row', rows)} early. From there down the cel is scrambled. Split it into "
                    f"cels at most {_BYTE - 1} wide.",
                )  # fmt: skip


def _broken_rows(cel: Cel, mirrored: bool) -> list[int]:
    """Those in which a run ends a multiple of 256 short of the width, and after which anything is left to draw."""
    rows, columns = np.divmod((np.frombuffer(cel.runs, np.uint8) >> 4).cumsum(dtype=np.int64), cel.width)
    drawn = cel.width - columns if mirrored else columns
    early = (columns > 0) & (drawn % _BYTE == cel.width % _BYTE)
    last_opaque = (cel.pixels != cel.transparent).ravel().nonzero()[0].max(initial=-1)
    return sorted(set(rows[early & (rows * cel.width + drawn <= last_opaque)].tolist()))
