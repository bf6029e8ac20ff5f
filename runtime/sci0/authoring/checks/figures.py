"""These figures say how much of a game was reached by playing it, for `sci0 explore` and `sci0 test --coverage`."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sci0.analysis.survey import Survey
from sci0.driver.coverage import Coverage


class Share(NamedTuple):
    """A share is a count of what was reached, out of all that could be."""

    reached: int
    total: int

    @property
    def percent(self) -> str:
        return f"{100 * self.reached // self.total}%" if self.total else "-"


class RoomFigures(NamedTuple):
    """These are the figures of one room."""

    lowest_heap: int | None  # bytes free, or None if the room was never entered
    code: Share  # of its instructions
    specs: Share  # of its Said specs


def shares(survey: Survey, coverage: Coverage, scripts: Iterable[int]) -> tuple[Share, Share]:
    """This function returns the share of these scripts' runnable instructions that ran, and of their Said specs."""
    instructions: list[bool] = []
    specs: list[bool] = []
    for script in scripts:
        instructions += [coverage.has_run(script, address) for address in survey.addresses(script)]
        specs += [(script, spec.offset) in coverage.specs for spec in survey.said_specs(script)]
    return Share(sum(instructions), len(instructions)), Share(sum(specs), len(specs))


def room_figures(survey: Survey, coverage: Coverage, rooms: Iterable[int]) -> dict[int, RoomFigures]:
    return {room: RoomFigures(coverage.lowest_heap.get(room), *shares(survey, coverage, [room])) for room in rooms}


def reached(survey: Survey, coverage: Coverage, scripts: Iterable[int]) -> str:
    """This function gives the shares of some scripts in words."""
    code, specs = shares(survey, coverage, scripts)
    return f"{code.percent} of {code.total:,} instructions, and {specs.percent} of {specs.total:,} Said specs"


def table(figures: Mapping[int, RoomFigures]) -> list[str]:
    """This function returns the lines of a table of the rooms that were entered, or no lines if none was."""
    rows = [
        f"{room:4}  {lowest_heap:16,}  {code.percent:>4}  {specs.percent:>4}"
        for room, (lowest_heap, code, specs) in figures.items()
        if lowest_heap is not None
    ]
    return ["Room  Lowest free heap  Code  Said", *rows] if rows else []
