"""An observation is what a player could notice of a game at one moment. Two observations can be compared.

An observation holds no address and no tick, so it can be compared with one of another run or of another build. Whatever
is in motion is left out of the comparison, because where it has got to is only a matter of timing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from sci0.analysis.conventions import ACTOR_MARK
from sci0.arrays import Mask, Pixels
from sci0.driver.dialogs import menu_choices
from sci0.driver.floor import GameFloor
from sci0.driver.objects import GameObject
from sci0.driver.running_game import RunningGame
from sci0.driver.transcript import Dialog, Sentence
from sci0.formats.game import Game
from sci0.graphics.planes import PICTURE_RECT, PICTURE_TOP, VISUAL
from sci0.graphics.regions import first_pixel
from sci0.phrasing import counted, quoted

_MOTIONS = ("mover", "cycler")  # While one of these properties is set, a member of the cast moves or is animated.


class Aspect(Enum):
    """An aspect is one kind of thing that a player can notice. The most telling come first."""

    GAME = "the game"  # which may crash, quit or refuse an action
    ROOM = "the room"
    ANSWER = "the answer"
    SCORE = "the score"
    INVENTORY = "the inventory"
    CONTROL = "the player's control"
    CURSOR = "the cursor"
    MENUS = "the menus"
    SCREEN = "the screen"
    SOUND = "the sound"
    FLOOR = "where the ego can go"


class Answer(NamedTuple):
    """An answer is what one dialog shows."""

    title: str
    texts: tuple[str, ...]
    buttons: tuple[str, ...]
    icons: tuple[tuple[int, int, int], ...]  # each a view, a loop and a cel

    @classmethod
    def of(cls, dialog: Dialog, game: Game) -> "Answer":
        return cls(dialog.title, dialog.texts, dialog.buttons, tuple(_as_drawn(game, *icon) for icon in dialog.icons))

    def __str__(self) -> str:
        text = " ".join(self.texts)
        parts = [quoted(text, len(text))]
        if self.title:
            parts.append(f"titled {quoted(self.title)}")
        parts += [f"with the icon view {view}, loop {loop}, cel {cel}" for view, loop, cel in self.icons]
        if self.buttons:
            parts.append(f"with the buttons {', '.join(map(quoted, self.buttons))}")
        return " ".join(parts)


def _as_drawn(game: Game, view: int, loop: int, cel: int) -> tuple[int, int, int]:
    """This function returns the loop and cel that an icon shows. A script that names none passes on stack garbage."""
    if not game.has("view", view):
        return view, loop, cel
    loops = game.view(view).loops
    loop = loop if 0 <= loop < len(loops) else len(loops) - 1
    return view, loop, cel if 0 <= cel < len(loops[loop]) else len(loops[loop]) - 1


class Difference(NamedTuple):
    """A difference says in words how one aspect was in each of two observations."""

    aspect: Aspect
    before: str
    after: str
    area: Mask | None = None  # the pixels of the screen that differ, if the aspect is the screen or the floor


@dataclass(frozen=True, eq=False)
class Observation:
    """An observation holds only plain values, so it can be sent from one process to another."""

    room: int
    answers: tuple[Answer, ...]
    score: int | None  # None if the game keeps no score
    inventory: tuple[str, ...]  # the names of the items that the ego carries
    can_walk: bool
    can_type: bool
    cursor: int | None  # its number, or None while it is hidden
    menu_items: tuple[str, ...]  # those that are enabled
    screen: Pixels
    in_motion: Mask  # the pixels of the screen that are covered by what moves or is animated
    floor: Mask | None  # the pixels of the screen to which the ego can walk, or None if that was not worked out

    @classmethod
    def of(cls, running: RunningGame, first_entry: int = 0, with_floor: bool = True) -> "Observation":
        """This method observes a game, and does not change it.

        The answers are the dialogs from the transcript's entry number `first_entry` on. The floor takes some
        milliseconds to work out, which is more than all the rest.
        """
        entries = pairwise([*running.transcript.entries[first_entry:], None])
        dialogs = (
            entry for entry, following in entries if isinstance(entry, Dialog) and not _is_input_line(entry, following)
        )
        score_global = running.conventions.score_global
        ego = running.ego
        screen = running.kernel.graph.screen[VISUAL].copy()
        in_motion = np.zeros(screen.shape, np.bool_)
        for member in filter(is_in_motion, running.cast):
            top, left, bottom, right = (max(side, 0) for side in member.now_seen)
            in_motion[PICTURE_TOP:][top:bottom, left:right] = True
        return cls(
            room=running.room_number,
            answers=tuple(Answer.of(dialog, running.game) for dialog in dialogs),
            score=None if score_global is None else running.globals[score_global],
            inventory=tuple(item.name for item in running.items if ego and item.get_object("owner") == ego),
            can_walk=running.has_control,
            can_type=running.has_input,
            cursor=cursor_number(running),
            menu_items=tuple(choice.text for choice in menu_choices(running)),
            screen=screen,
            in_motion=in_motion,
            floor=_floor(running) if with_floor else None,
        )

    @property
    def control(self) -> str:
        """This property says in words what the player may do."""
        return control_in_words(self.can_walk, self.can_type)


def control_in_words(can_walk: bool, can_type: bool) -> str:
    if can_walk:
        return "can walk and type" if can_type else "can walk, but not type"
    return "can type, but not walk" if can_type else "can neither walk nor type"


def _is_input_line(dialog: Dialog, following: Dialog | Sentence | None) -> bool:
    return dialog.has_field and isinstance(following, Sentence)


def is_in_motion(member: GameObject) -> bool:
    """This function says whether a member of the cast is moving or being animated.

    An ego has a cycler for its walk all the time, but that only runs while it has a mover.
    """
    if member.has(ACTOR_MARK) and (cycler := member.get_object("cycler")) and "Walk" in cycler.classes:
        return bool(member.get("mover"))
    return any(map(member.get, _MOTIONS))


def cursor_number(running: RunningGame) -> int | None:
    """This function returns the number of the cursor that is shown, or None while the cursor is hidden."""
    kernel = running.kernel
    if not kernel.cursor_shown:
        return None
    game = running.game
    shown = kernel.cursor or game.cursor()
    return next((number for number in game.numbers("cursor") if game.cursor(number) is shown), 0)


def _floor(running: RunningGame) -> Mask | None:
    """This function returns where the ego can walk once the actors that are on the move have got out of its way."""
    ego = running.ego
    if not (ego and running.ego_is_shown and ego.has(ACTOR_MARK) and running.game.has("view", ego.get("view"))):
        return None
    if not PICTURE_RECT.contains(ego["x"], ego["y"]):
        return None
    floor = GameFloor(running, ego)
    floor.cast = [(member.name, member.sprite) for member in running.cast if not member.get("mover")]
    return np.pad(floor.reach, ((PICTURE_TOP, 0), (0, 0)))


def differences(before: Observation, after: Observation) -> list[Difference]:
    """This function returns each aspect in which two observations differ, the most telling first."""
    return list(_differences(before, after))


def _differences(before: Observation, after: Observation) -> Iterator[Difference]:
    if before.room != after.room:
        yield Difference(Aspect.ROOM, f"room {before.room}", f"room {after.room}")
    if before.answers != after.answers:
        old, new = next(pair for pair in zip_longest(before.answers, after.answers) if pair[0] != pair[1])
        nothing = "nothing more" if before.answers and after.answers else "nothing"
        yield Difference(Aspect.ANSWER, str(old or nothing), str(new or nothing))
    if before.score != after.score:
        yield Difference(Aspect.SCORE, str(before.score), str(after.score))
    if set(before.inventory) != set(after.inventory):
        yield _difference_of_members(Aspect.INVENTORY, before.inventory, after.inventory)
    if before.control != after.control:
        yield Difference(Aspect.CONTROL, before.control, after.control)
    if before.cursor != after.cursor:
        yield Difference(Aspect.CURSOR, cursor_name(before.cursor), cursor_name(after.cursor))
    if set(before.menu_items) != set(after.menu_items):
        yield _difference_of_members(Aspect.MENUS, before.menu_items, after.menu_items)
    if before.room != after.room:
        return  # It goes without saying that another room has another screen and another floor.
    repainted = (before.screen != after.screen) & ~before.in_motion & ~after.in_motion
    if repainted.any():
        yield screen_difference(before.screen, after.screen, repainted)
    if before.floor is not None and after.floor is not None and (moved := before.floor != after.floor).any():
        old, new = (counted(int(floor.sum()), "position") for floor in (before.floor, after.floor))
        yield Difference(Aspect.FLOOR, old, new, moved)


def screen_difference(before: Pixels, after: Pixels, area: Mask) -> Difference:
    """This function returns the difference of two screens in an area. Its words are about the area's first pixel."""
    x, y = first_pixel(area & (before != after))
    old, new = (f"colour {screen[y, x]} at {x},{y - PICTURE_TOP}" for screen in (before, after))
    return Difference(Aspect.SCREEN, old, new, area)


def cursor_name(number: int | None) -> str:
    return "hidden" if number is None else f"cursor {number}"


def _difference_of_members(aspect: Aspect, before: tuple[str, ...], after: tuple[str, ...]) -> Difference:
    """This function names the items that only one of two lists has, as in "with Key, without Coin"."""
    unshared = [name for name in dict.fromkeys((*before, *after)) if (name in before) != (name in after)]

    def described(members: tuple[str, ...]) -> str:
        return ", ".join(f"{'with' if name in members else 'without'} {quoted(name)}" for name in unshared)

    return Difference(aspect, described(before), described(after))
