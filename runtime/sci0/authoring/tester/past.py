"""The record of a session, from which it can be played again."""

from bisect import bisect_right
from dataclasses import dataclass, field
from enum import Enum, auto
from operator import attrgetter

from sci0.authoring.tester.deeds import Deed
from sci0.authoring.tester.start import Start
from sci0.graphics.planes import Point

TICK = attrgetter("tick")


class Asking(Enum):
    NOTHING = auto()
    TO_READ = auto()  # a dialog that any key closes
    TO_CHOOSE = auto()  # buttons, a field or a menu


@dataclass(frozen=True, slots=True)
class Done:
    tick: int
    deed: Deed
    asking: Asking


@dataclass(frozen=True, slots=True)
class Footstep:
    """The room, and the hero's last place in it while he was the player's to move. One is noted at each change."""

    tick: int
    room: int
    place: Point | None


@dataclass(eq=False)
class Past:
    """From `earliest` the start's scene plays, and from `first` the author, until `last`."""

    start: Start
    scene_ticks: list[int] = field(default_factory=list)  # those that can be seen: EnterRoom hides some
    first: int = 0
    last: int = 0
    first_entry: int = 0  # of the transcript, by `first`
    deeds: list[Done] = field(default_factory=list)
    footsteps: list[Footstep] = field(default_factory=list)
    cut_in: bool = False  # the author took over before the scene had ended
    followed: bool = False  # by another session

    @property
    def earliest(self) -> int:
        return self.scene_ticks[0] if self.scene_ticks else self.first

    @property
    def ticks(self) -> int:
        return self.last - self.earliest + 1

    def nearest(self, tick: int) -> int:
        """The latest tick, up to this one, that can be gone to."""
        tick = min(max(tick, self.earliest), self.last)
        return self.scene_ticks[bisect_right(self.scene_ticks, tick) - 1] if tick < self.first else tick

    def end_at(self, tick: int, deeds: int) -> None:
        self.cut_in, self.followed = self.cut_in or tick < self.first, False
        self.first, self.last, self.deeds = min(self.first, tick), tick, self.deeds[:deeds]
        self.footsteps = self.footsteps[: bisect_right(self.footsteps, tick, key=TICK)]
