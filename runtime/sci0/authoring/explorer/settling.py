"""Playing a step and what comes of it, until the player has his turn again."""

from collections import Counter
from random import Random

from sci0.authoring.explorer import steps
from sci0.authoring.explorer.bench import Bench
from sci0.authoring.explorer.steps import CHANGES, DISMISS, SAY, WALKS, Step
from sci0.errors import ActionFailed
from sci0.kernel.clock import TICKS_A_SECOND

_MOST_ROUNDS, _CUTSCENE = 14, 20 * TICKS_A_SECOND
_AFTERMATH = 8  # ticks, for what a room does in the next cycle
_TYPED = ("1", "10", "x")


class Settler:
    """It answers each question in another way every time, until it has given them all."""

    def __init__(self, bench: Bench, dice: Random) -> None:
        self.bench, self.live, self.dice = bench, bench.live, dice
        self.asked: Counter[object] = Counter()
        self._answers_left = False

    def has_answers_left(self) -> bool:
        """Whether a question has come up, since the last time, that has an answer not yet given."""
        left, self._answers_left = self._answers_left, False
        return left

    def play(self, step: Step, trail: list[Step]) -> None:
        """All that is played goes on the trail, even if it crashes."""
        live, room = self.live, self.live.room_number
        if (step.form == SAY and not live.has_input) or (step.form in WALKS and not live.has_control):
            raise ActionFailed("it is not the player's turn")
        had_control = live.has_control
        self._play(step, trail)
        if step.form in CHANGES:
            return
        self._play(steps.wait(_AFTERMATH), trail)
        for _ in range(_MOST_ROUNDS):
            if live.busy and not live.machine.quit:
                self._play(self._answer(), trail)
                self._play(steps.wait(_AFTERMATH), trail)
            elif live.has_control or not (had_control or live.room_number != room) or not self._wait_for_control(trail):
                return

    def _play(self, step: Step, trail: list[Step]) -> None:
        trail.append(step)
        self.bench.play(step)

    def _wait_for_control(self, trail: list[Step]) -> bool:
        live, start = self.live, self.live.now
        try:
            return live.finish(live.until(lambda: live.has_control or live.busy, _CUTSCENE))
        finally:
            trail.append(steps.wait(live.now - start))

    def _answer(self) -> Step:
        modal = self.live.transcript.modal
        if not modal or not modal.asks:
            return Step(DISMISS)
        count, ways = self.asked[modal.buttons or modal.text], len(_TYPED if modal.has_field else modal.buttons)
        self.asked[modal.buttons or modal.text] += 1
        self._answers_left |= count + 1 < ways and not modal.has_field
        choice = count if count < ways else self.dice.randrange(ways)
        if modal.has_field:
            return steps.say(_TYPED[choice])
        return steps.press(*["Tab"] * choice, "Enter", then=choice + 2)
