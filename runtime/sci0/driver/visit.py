"""What is noted of the hero's stay in one room."""

from dataclasses import dataclass

from sci0.graphics.planes import Point

NUDGE = 8  # a hero who lands this near to free ground is moved there, and nobody notices


@dataclass
class Visit:
    room: int
    lowest_heap: int  # bytes free, as seen in each cycle and when a dialog opens
    came_from: Point | None  # where the last room left him
    cycles: int = 0
    refused: Point | None = None  # where the kernel began to tell him that he cannot be
    wall: tuple[Point, Point] | None = None  # where he was put in one, and where the game found room for him

    def note_place(self, place: Point, allowed: bool, searching: bool) -> None:
        """An answer of CanBeHere, as the room begins. Once he is refused, an Actor's `findPosn` goes `searching`."""
        if not searching:
            if not (self.wall and place == self.wall[1]):
                self.refused, self.wall = None if allowed else place, None
        elif allowed and self.refused:
            far = max(abs(place[0] - self.refused[0]), abs(place[1] - self.refused[1])) > NUDGE
            self.wall = (self.refused, place) if far else None
