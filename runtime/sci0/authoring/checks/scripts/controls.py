"""This rule finds rooms whose script and control plane disagree.

Rooms are often begun as copies of other rooms, and keep exits that their new picture has no place for. Such a leftover
does no harm, so it is only a note where the game shows that it is one.
"""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from sci0.analysis.conventions import CONTROL_MESSAGES, DOOR_CONTROLS
from sci0.analysis.effects import Site
from sci0.analysis.survey import Exit
from sci0.analysis.values import Condition, Send, numbers
from sci0.authoring.checks.findings import Severity
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.authoring.checks.scripts.floorplan import (
    ControlTest,
    Floorplan,
    FloorSurvey,
    control_test,
    tests_passed,
)
from sci0.graphics.planes import WHITE, colours_of, control_name
from sci0.graphics.regions import first_pixel

_RULE = "absent-control"
_FLOOR_AND_WALLS = 1 | 1 << WHITE  # the bits of the two control colours that need no test to have an effect


def absent_controls(survey: FloorSurvey) -> Iterator[ScriptFinding]:
    for plan in survey.floorplans.values():
        yield from _tests_that_never_pass(survey, plan)
        yield from _entrances_in_walls(survey, plan)
        yield from _walled_off_edges(survey, plan)


def _colour_names(bits: int) -> str:
    return " or ".join(f"{control_name(colour)} (control {colour})" for colour in colours_of(bits))


def _tests_that_never_pass(survey: FloorSurvey, plan: Floorplan) -> Iterator[ScriptFinding]:
    pictures = survey.pictures(plan.room)
    picture = f"picture {pictures[0]}" if len(pictures) == 1 else "each of its pictures"
    tests = [
        (Site(plan.room, routine, test.call), test)
        for routine, step in survey.program.steps(plan.room)
        if isinstance(step, Condition) and (test := control_test(step.value))
    ]
    for site, test in tests:
        if lacking := plan.colours_lacking(test):
            severity: Severity = "warning"
            message = f"The room tests for {_colour_names(lacking)}, which {picture} lacks, so the test never finds it."
            if _is_leftover_exit(survey, plan.room, test):
                severity = "note"
                message += " The test is for an exit, and the player has other ways, so it is probably a leftover."
            else:
                if unused := _unused_colours(plan, test, [other for _, other in tests]):
                    message += f" Perhaps {_colour_names(unused)} was meant, which the room has and never uses."
                message += " Draw the colour on the control screen, test for another, or delete the test."
            yield ScriptFinding(site, _RULE, severity, message)
        elif plan.is_out_of_reach(test, plan.reach):
            message = (
                f"The room tests whether the ego is on {_colour_names(test.bits)}, and the ego cannot get there in "
                f"{picture}. Open the wall (control 15) that is in the way, or move the colour."
            )
            yield ScriptFinding(site, _RULE, "warning", message, first_pixel(plan.pixels_of(test)))


def _unused_colours(plan: Floorplan, failing: ControlTest, tests: list[ControlTest]) -> int:
    """This function returns the bits of the control colours that a room has but its script never mentions.

    `failing` is a control test that never finds its colour. Only colours that it could find instead are returned.
    """
    used = [_FLOOR_AND_WALLS, *(test.bits for test in tests)]
    for _, step in plan.survey.effects.of(plan.room):
        if isinstance(step, Send) and step.name in (*CONTROL_MESSAGES, *DOOR_CONTROLS):
            used += [bits for argument in step.arguments for bits in numbers(argument)]
    used += [found.number(name) for found in plan.survey.program.objects(plan.room) for name in DOOR_CONTROLS]
    unused = (1 << colour for colour in colours_of(plan.colours & ~reduce(or_, used)))
    return sum(bit for bit in unused if not plan.is_out_of_reach(failing._replace(bits=bit), plan.likely_reach))


def _is_leftover_exit(survey: FloorSurvey, room: int, test: ControlTest) -> bool:
    """A test for an exit is a leftover if another exit of the room leads to the same place.

    It is one too if the player can leave the room and get to that place by other ways, unless that place has a working
    exit back to here. Then a way in both directions was probably meant.
    """
    exits = survey.exits(room)
    wanted = {way.to for way in exits if test in tests_passed(way.site)}
    working = {way.to for way in exits if way not in survey.closed_exits}
    if not wanted or not working:
        return False
    for other in wanted - working:
        leads_back = any(way.to == room and survey.is_open(way) for way in survey.exits(other))
        if leads_back or not survey.is_live(Site(other)):
            return False
    return True


def _entrances_in_walls(survey: FloorSurvey, plan: Floorplan) -> Iterator[ScriptFinding]:
    for previous, site, x, y in plan.entrances():
        if not plan.is_in_a_wall(x, y):
            continue
        message = (
            f"From room {previous} the ego enters at {x},{y}, inside a wall (control 15), "
            f"{plan.distance_to_floor(x, y)} pixels from free ground. It is stuck there, or is moved to a place that "
            "nobody chose."
        )
        ways = [way for way in plan.ways_in if way.site.script == previous]
        if any(map(survey.is_likely_open, ways)):
            yield ScriptFinding(site, _RULE, "warning", f"{message} Move the point onto the floor.", (x, y))
        else:
            reason = f"The ego cannot get to the exit of room {previous}" if ways else "No exit leads here from there"
            yield ScriptFinding(site, _RULE, "note", f"{message} {reason}, so no player meets this yet.", (x, y))


def _walled_off_edges(survey: FloorSurvey, plan: Floorplan) -> Iterator[ScriptFinding]:
    exits = survey.exits(plan.room)
    for way in exits:
        is_only_way = all(other.edge == way.edge for other in exits if other.to == way.to)
        if way.edge and is_only_way and way in survey.closed_exits:
            is_leftover = _edges_are_only_a_map(exits) and survey.is_live(Site(way.to))
            severity: Severity = "note" if is_leftover else "warning"
            message = (
                f"The room's {way.edge} exit leads to room {way.to}, and the ego cannot get to that edge. If the exit "
                f"is wanted, make a way to it through the walls (control 15). If it is not, set {way.edge} to 0."
            )
            yield ScriptFinding(way.site, _RULE, severity, message)


def _edges_are_only_a_map(exits: list[Exit]) -> bool:
    """This function says whether a room's edge exits seem only to record which rooms are its neighbours.

    That is so if its own script sends the ego to a neighbour, as through a door. It then does not rely on its edges.
    """
    neighbours = {way.to for way in exits if way.edge}
    return any(way.to in neighbours for way in exits if not way.edge)
