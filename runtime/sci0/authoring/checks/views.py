"""The rule `wide-cel` reports a cel that is too wide for the interpreter to draw correctly."""

from collections.abc import Iterator

import numpy as np

from sci0.authoring.checks.findings import Finding
from sci0.formats.view import Cel, ViewResource
from sci0.phrasing import listed

_COUNTER_WRAPS = 256  # pixels; the interpreter counts the pixels of a row in one byte


def wide_cel(number: int, view: ViewResource) -> Iterator[Finding]:
    """This rule gives one finding for each cel of a view that would be scrambled."""
    for loop, cels in enumerate(view.loops):
        mirrored = bool(view.mirrors >> loop & 1)
        for index, cel in enumerate(cels):
            if cel.width > _COUNTER_WRAPS and (rows := _rows_ended_early(cel, mirrored)):
                message = (
                    f"Loop {loop}, cel {index} is {cel.width} pixels wide. The interpreter can only count to "
                    f"{_COUNTER_WRAPS - 1}, so it ends {listed('row', rows)} early, and the cel is scrambled from "
                    f"there down. Split it into cels at most {_COUNTER_WRAPS - 1} wide."
                )
                yield Finding("view", number, "wide-cel", "error", message)


def _rows_ended_early(cel: Cel, mirrored: bool) -> list[int]:
    """This function returns the rows in which a run ends a multiple of 256 pixels short of the cel's width.

    Such a row does not count if the rest of the cel is transparent, as nothing is then drawn in the wrong place.
    """
    run_lengths = np.frombuffer(cel.runs, np.uint8) >> 4
    rows, columns = np.divmod(run_lengths.cumsum(dtype=np.int64), cel.width)
    drawn = cel.width - columns if mirrored else columns
    early = (columns > 0) & (drawn % _COUNTER_WRAPS == cel.width % _COUNTER_WRAPS)
    last_opaque = (cel.pixels != cel.transparent).ravel().nonzero()[0].max(initial=-1)
    return sorted(set(rows[early & (rows * cel.width + drawn <= last_opaque)].tolist()))
