"""The limit on a scene that never ends."""

from dataclasses import dataclass

from sci0.errors import Sci0Error

MAX_STEPS = 20_000_000


@dataclass
class Budget:
    attended: bool
    left: float = MAX_STEPS

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            if self.attended:
                raise Sci0Error(f"the scene took {MAX_STEPS:,} steps without waiting; a loop needs a Wait or Cycles")
            raise Sci0Error(f"the scene has not ended after {MAX_STEPS:,} steps, the limit; --no-limit lifts it")
