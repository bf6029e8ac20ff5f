"""A way in which a game goes wrong, with the steps that lead there."""

import re
from dataclasses import dataclass
from enum import IntEnum

from sci0.authoring.explorer.steps import CHANGES, Steps, jumps
from sci0.pmachine.crash import Crash

ENDLESS = "A script loops for ever"
_ADDRESS = re.compile(r"\$[0-9a-f]+|\{[0-9]+\}")


class Doubt(IntEnum):
    """How far a failure's steps are from anything that a player could do."""

    NONE, JUMP, CHANGE, DEAD_ROOM = range(4)


@dataclass(frozen=True)
class Failure:
    rule: str
    room: int
    mark: str  # what tells it from others of its rule
    message: str
    steps: Steps
    check: str = ""  # the scene's last lines, which fail. A crash needs none
    place: tuple[int, int] | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.rule, self.mark

    def doubt(self, dead_rooms: set[int]) -> Doubt:
        rooms = jumps(self.steps)
        if dead_rooms.intersection(rooms):
            return Doubt.DEAD_ROOM
        return Doubt.CHANGE if any(step.form in CHANGES for step in self.steps) else Doubt(bool(rooms))


def crash_failure(crash: Crash, room: int, steps: Steps) -> Failure:
    """One cause in one method is one failure, in whatever room. A lack of heap is the room's own."""
    cause, innermost = crash.cause, crash.excerpt.strip().partition("\n")[0]
    if cause.startswith(ENDLESS):  # it is stopped anywhere inside
        return Failure("endless-loop", room, str(room), cause, steps)
    if cause.startswith("Out of h"):
        return Failure("crash", room, f"{cause.partition(':')[0]} {room}", cause, steps)
    if " not found: " in cause:
        return Failure("crash", room, cause, cause, steps)
    where = f" in {innermost}" if innermost else ""
    return Failure("crash", room, f"{_ADDRESS.sub('', cause)[:60]} {innermost}", f"{cause},{where}".rstrip(","), steps)
