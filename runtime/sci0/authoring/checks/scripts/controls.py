"""The rule for rooms whose script and control plane disagree."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from sci0.analysis.conventions import DRAWS_PICTURE as DRAWS
from sci0.analysis.effects import Site
from sci0.analysis.survey import Survey
from sci0.analysis.values import Call, Condition, Operation, Send, Value, choices
from sci0.arrays import Pixels
from sci0.authoring.checks.findings import first_pixel
from sci0.authoring.checks.scripts.flaws import Flaw
from sci0.authoring.checks.scripts.floorplan import Floorplan
from sci0.errors import Sci0Error
from sci0.formats.view import ViewResource
from sci0.graphics.planes import CONTROL_BIT, WHITE, colours_of, control_name
from sci0.kernel.reach import coloured

_RULE = "absent-control"


def absent_controls(survey: Survey, control_of: Callable[[int], Pixels], hero: ViewResource) -> Iterator[Flaw]:
    """`control_of` gives a picture's control plane."""
    for room in survey.rooms:
        pictures = survey.pictures(room)
        if pictures and _is_settled(survey, room):
            with suppress(Sci0Error):  # a picture or view that is missing or damaged has a finding of its own
                plan = Floorplan(survey, room, np.stack([control_of(picture) for picture in pictures]), hero)
                yield from (*_colours(plan), *_entries(plan), *_exits(plan))


def _is_settled(survey: Survey, room: int) -> bool:
    """Whether its control plane is that of pictures whose numbers are known."""
    calls = [step for _, step in survey.effects.of(room) if isinstance(step, Call)]
    drawn = [value for call in calls if call.name in (*DRAWS, "picture") for value in call.arguments[:1]]
    known = all(isinstance(choice, int) for value in drawn for choice in choices(value))
    return known and not any(call.name == "Graph" for call in calls)


def _tested(value: Value) -> Iterator[tuple[Call, int, bool]]:
    """Each look at the control plane in a condition, the colours wanted, and whether all of them are."""
    match value:
        case Operation("and" | "eq?" | "ne?" as name, Call() as call, int(bits)) | Operation(
            "and" | "eq?" | "ne?" as name, int(bits), Call() as call
        ):
            if bits and (call.name == "onControl" or (call.name, *call.arguments[:1]) == ("OnControl", CONTROL_BIT)):
                yield call, bits & 0xFFFF, name != "and"
        case Operation("eq?" | "ne?", Operation() as inner, int()):
            yield from _tested(inner)


def _names(bits: int) -> str:
    return " or ".join(f"{control_name(colour)} (control {colour})" for colour in colours_of(bits))


def _colours(plan: Floorplan) -> Iterator[Flaw]:
    survey, room, planes = plan.survey, plan.room, plan.planes
    present = sum(1 << colour for colour in np.bincount(planes.ravel()).nonzero()[0].tolist())
    present |= 1 << WHITE  # views that stand still paint that
    picture = f"picture {survey.pictures(room)[0]}" if len(planes) == 1 else "each of its pictures"
    for routine, step in survey.program.steps(room):
        for call, bits, needs_all in _tested(step.value) if isinstance(step, Condition) else ():
            site = Site(room, routine, call)
            if lacking := bits & ~present if needs_all or not bits & present else 0:
                yield Flaw(
                    site, _RULE, "warning",
                    f"It tests for {_names(lacking)}, which {picture} lacks, so what depends on that never happens. "
                    "Draw it on the control screen, or test the colour that is there.",
                )  # fmt: skip
            elif isinstance(call, Send) and survey.is_ego(call.receiver, room) and not bits >> WHITE:
                wanted = np.logical_or.reduce(coloured(planes, bits))
                if plan.reach is not None and not (plan.feet.touching(wanted) & plan.reach).any():
                    yield Flaw(
                        site, _RULE, "warning",
                        f"It tests whether the hero is on {_names(bits)}, and he cannot get there in {picture}. Open "
                        "the wall (control 15) that is in his way, or move the colour.", first_pixel(wanted),
                    )  # fmt: skip


def _entries(plan: Floorplan) -> Iterator[Flaw]:
    for entry in filter(plan.is_in_a_wall, plan.entries()):
        previous, site, x, y = entry
        yield Flaw(
            site, _RULE, "warning" if previous in plan.ways_in else "note",
            f"From room {previous} the hero enters at {x},{y}, inside a wall (control 15), "
            f"{plan.distance_to_floor(x, y)} pixels from free ground. He is stuck there, or is moved to a place that "
            "nobody chose. Move the point onto the floor.", (x, y),
        )  # fmt: skip


def _exits(plan: Floorplan) -> Iterator[Flaw]:
    ways = plan.survey.exits(plan.room)
    for to, edge, site, _ in ways:
        is_only_way = all(other.edge == edge for other in ways if other.to == to)
        if edge and is_only_way and plan.reach is not None and not (plan.edge(edge) & plan.reach).any():
            yield Flaw(
                site, _RULE, "warning",
                f"Its {edge} exit leads to room {to}, and the hero cannot get to that edge. Open the wall (control 15) "
                f"that is in his way, or set {edge} to 0.",
            )  # fmt: skip
