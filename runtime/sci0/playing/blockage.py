"""Saying and showing why an actor cannot get somewhere."""

from dataclasses import dataclass

import numpy as np

from sci0.arrays import Mask
from sci0.graphics.planes import COLOUR_NAMES, PICTURE_RECT
from sci0.kernel.motion import blocks
from sci0.playing.floor import Floor, Point
from sci0.playing.live import Thwarted
from sci0.playing.paths import Ways
from sci0.pmachine.records import HeapSprite

_THROUGH_A_WALL = 200  # the toll, so that the way found crosses as little as it can


@dataclass(frozen=True, eq=False)
class Blockage:
    text: str
    reach: Mask
    goal: Mask
    way: list[Point]  # that which crosses the least
    stopped: list[Point]  # the part of it on which he cannot stand


class Blocked(Thwarted):
    def __init__(self, found: Blockage) -> None:
        super().__init__(found.text)
        self.blockage = found


def control_name(colour: int) -> str:
    return f"ctl{COLOUR_NAMES[colour].upper()}"


def blockage(floor: Floor, goal: Mask, what: str) -> Blockage:
    x, y = floor.place
    start = min(max(x, 0), PICTURE_RECT.right - 1), min(max(y, 0), PICTURE_RECT.bottom - 1)
    tolls = np.where(floor.free | floor.reach, 1, _THROUGH_A_WALL).astype(np.int32)
    way = Ways(tolls, goal, floor.feet.moves[:8]).path(start)
    stopped = [point for point in way if tolls[point[1], point[0]] > 1]
    why = "any way there leads out of the room" if way else "there is none in the picture"
    if stopped:
        why = "{} is in the way at {},{}".format(_cause(floor, *stopped[0]), *stopped[0])
    return Blockage(f"{floor.actor.name} at {x},{y} cannot reach {what}: {why}", floor.reach, goal, way, stopped)


def _cause(floor: Floor, x: int, y: int) -> str:
    feet, live = floor.feet, floor.live
    top, left, bottom, right = max(y + 1 - feet.y_step, 0), max(x + feet.left, 0), y + 1, x + feet.right
    for each in live.cast:
        other = live.machine.records.get(HeapSprite, each.address)
        north, west, south, east = other.base
        touches = south > top and north < bottom and east > left and west < right
        if touches and each != floor.actor and floor.walls[max(north, top), max(west, left)] and blocks(other):
            return each.name
    for colour in np.unique(floor.control[top:bottom, left:right]).tolist():
        if floor.sprite.illegal_bits >> colour & 1:
            return control_name(colour)
    return f"the horizon, {floor.horizon}," if y < floor.horizon else "one of its blocks"
