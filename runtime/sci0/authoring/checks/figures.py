"""How much of a game was reached, as the report and the command line say it."""

from collections.abc import Iterable

from sci0.analysis.survey import Survey
from sci0.authoring.checks.report import RoomFigures, Share
from sci0.driver.coverage import Coverage


def shares(survey: Survey, coverage: Coverage, scripts: Iterable[int]) -> tuple[Share, Share]:
    """Of the instructions in these scripts that can run at all, and of their Said specs."""
    code = specs = Share(0, 0)
    for script in scripts:
        addresses, held = survey.addresses(script), [(script, spec.offset) for spec in survey.said_specs(script)]
        ran = sum(coverage.has_run(script, at) for at in addresses)
        code = Share(code.reached + ran, code.total + len(addresses))
        specs = Share(specs.reached + len(coverage.specs.intersection(held)), specs.total + len(held))
    return code, specs


def room_figures(survey: Survey, coverage: Coverage, rooms: Iterable[int]) -> dict[int, RoomFigures]:
    return {room: RoomFigures(coverage.lowest_heap.get(room), *shares(survey, coverage, [room])) for room in rooms}


def reached(survey: Survey, coverage: Coverage, scripts: Iterable[int]) -> str:
    code, specs = shares(survey, coverage, scripts)
    return f"{code.percent} of {code.total:,} instructions, and {specs.percent} of {specs.total:,} Said specs"


def table(figures: dict[int, RoomFigures]) -> list[str]:
    """The rooms that were entered."""
    entered = {room: each for room, each in figures.items() if each.lowest_heap is not None}
    rows = [
        f"{room:4}  {heap:16,}  {code.percent:>4}  {said.percent:>4}" for room, (heap, code, said) in entered.items()
    ]
    return ["Room  Lowest free heap  Code  Said", *rows] if rows else []
