"""An input log is the actions that were played on a game, in order.

Time is in the log too, as Wait actions. Since a game is deterministic, one log serves as a replay, as the way forward
from a checkpoint after a rewind, as a recorded test and as the steps to a failure.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import overload

from sci0.driver.actions import Action, Wait
from sci0.driver.running_game import RunningGame


class InputLog(Sequence[Action]):
    """An InputLog is a sequence of actions, in which waits that follow one another are kept as one.

    Slicing a log, or joining actions to it with `+`, gives a new log.
    """

    def __init__(self, actions: Iterable[Action] = ()) -> None:
        self._actions: list[Action] = []
        for action in actions:
            self.append(action)

    def append(self, action: Action) -> None:
        last = self._actions[-1] if self._actions else None
        if isinstance(action, Wait) and isinstance(last, Wait):
            self._actions[-1] = Wait(last.ticks + action.ticks)
        elif action != Wait(0):
            self._actions.append(action)

    def __len__(self) -> int:
        return len(self._actions)

    def __iter__(self) -> Iterator[Action]:
        return iter(self._actions)

    @overload
    def __getitem__(self, index: int) -> Action: ...

    @overload
    def __getitem__(self, index: slice) -> "InputLog": ...

    def __getitem__(self, index: int | slice) -> "Action | InputLog":
        return InputLog(self._actions[index]) if isinstance(index, slice) else self._actions[index]

    def __add__(self, actions: Iterable[Action]) -> "InputLog":
        return InputLog([*self, *actions])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InputLog) and self._actions == other._actions

    def __repr__(self) -> str:
        return f"InputLog({self._actions!r})"

    def timed(self, start: int = 0) -> Iterator[tuple[int, Action]]:
        """This method yields each action that is not a Wait, with its tick.

        Only the waits are counted, so the ticks are right only if the other actions are instant.
        """
        tick = start
        for action in self:
            if isinstance(action, Wait):
                tick += action.ticks
            else:
                yield tick, action

    def perform(self, running: RunningGame) -> None:
        for action in self:
            action.perform(running)

    def scene_lines(self, running: RunningGame | None = None) -> list[str]:
        """This method returns the lines of a scene that plays the log.

        A wait shares the line of the action before it.
        """
        lines: list[str] = []
        for action in InputLog(action for action in self if action.scene_line(running)):
            if isinstance(action, Wait) and lines:
                lines[-1] += f" {action.scene_line(running)}"
            else:
                lines.append(action.scene_line(running))
        return lines
