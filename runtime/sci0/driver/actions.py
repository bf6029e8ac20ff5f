"""An action is one thing that is done to a running game, such as a key, a sentence or a jump to a room.

The tester records actions, the explorer makes them up, and scenes and Python tests ask for them by name. A game is
deterministic, so the same actions on the same ticks always give the same game again. Each action can be played, and can
be written as the line of a scene that does the same.

To add an action, write a class here, and a call in `scene/calls/game.py` that plays it.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from sci0.driver import dialogs, walking
from sci0.driver.objects import GameObject
from sci0.driver.opening import skip_opening
from sci0.driver.reach import Edge
from sci0.driver.rooms import enter_room
from sci0.driver.running_game import RunningGame
from sci0.driver.saved_games import save_and_restore
from sci0.errors import ActionFailed
from sci0.formats.keys import key_code, key_name
from sci0.formats.source import quote
from sci0.graphics.planes import PICTURE_TOP, colours_of, control_name
from sci0.kernel.events import FROM_THE_BIOS, KEY_DOWN, MOUSE_DOWN, MOUSE_UP
from sci0.kernel.objects import Waiting

EGO = "gEgo"  # the name by which a scene knows any game's ego
RIGHT_BUTTON = 3  # the modifiers of a right click
_PRINTABLE = range(ord(" "), ord("~") + 1)


class Action(ABC):
    """This is the base class of all actions.

    An action raises ActionFailed if the game does not allow it, as when a walk is blocked, and Crash if the game
    crashes.
    """

    by_player: ClassVar[bool] = True  # whether a player could do this, with only the keyboard and the mouse

    @abstractmethod
    def play(self, running: RunningGame) -> Waiting[object]:
        """This generator plays the action. It yields ticks, which its caller lets pass."""

    def perform(self, running: RunningGame) -> object:
        """This method plays the action to its end, ticking the game as fast as it can go."""
        return running.finish(self.play(running))

    @abstractmethod
    def scene_line(self, running: RunningGame | None = None) -> str:
        """This method returns the line of a scene that does the same, or "" if a scene needs no such line.

        If `running` is given, a global is written by its name and not by its number.
        """


class InstantAction(Action):
    """An instant action takes no game time, so it can also be applied between two ticks of a game in a window."""

    @abstractmethod
    def apply(self, running: RunningGame) -> None: ...

    def play(self, running: RunningGame) -> Waiting[None]:
        self.apply(running)
        yield from ()


# The keyboard and the mouse. These actions only queue events, which the game reads in later ticks.
# The interpreter marks an event that comes from real hardware, and `from_hardware` asks for that mark.


def _event_modifiers(modifiers: int, from_hardware: bool) -> int:
    return modifiers | FROM_THE_BIOS if from_hardware else modifiers


@dataclass(frozen=True, slots=True)
class Press(InstantAction):
    """This action presses one key, which is a character, a name such as "Enter", or a code."""

    key: str | int
    modifiers: int = 0
    from_hardware: bool = False

    @property
    def character(self) -> str:
        """This property is the character that the key types, or "" if it types none."""
        code = key_code(self.key)
        return chr(code) if code in _PRINTABLE else ""

    def apply(self, running: RunningGame) -> None:
        running.events.post(KEY_DOWN, key_code(self.key), _event_modifiers(self.modifiers, self.from_hardware))

    def scene_line(self, running: RunningGame | None = None) -> str:
        code = key_code(self.key) & 0xFFFF
        name = key_name(code) or self.character
        return f"(Press {quote(name)})" if name else f"(Press ${code:x})"


@dataclass(frozen=True, slots=True)
class Type(InstantAction):
    """This action presses the key of each character in a text."""

    text: str

    def apply(self, running: RunningGame) -> None:
        running.press(*self.text)

    def scene_line(self, running: RunningGame | None = None) -> str:
        return f"(Type {quote(self.text)})"


@dataclass(frozen=True, slots=True)
class Click(InstantAction):
    """This action presses and releases the mouse button at a position in the picture."""

    x: int
    y: int
    modifiers: int = 0

    def apply(self, running: RunningGame) -> None:
        running.click(self.x, self.y, self.modifiers)

    def scene_line(self, running: RunningGame | None = None) -> str:
        if not self.modifiers:
            return f"(Click {self.x} {self.y})"
        modifiers = "emRIGHT_BUTTON" if self.modifiers == RIGHT_BUTTON else self.modifiers
        return f"(Click {self.x} {self.y} {modifiers})"


@dataclass(frozen=True, slots=True)
class MouseButton(InstantAction):
    """This action presses or releases the button of a real mouse.

    A scene has only whole clicks, so a press is written as a click, and a release is not written.
    """

    down: bool
    x: int
    y: int
    modifiers: int = 0

    def apply(self, running: RunningGame) -> None:
        running.events.move_pointer(self.x, self.y + PICTURE_TOP)
        kind = MOUSE_DOWN if self.down else MOUSE_UP
        running.events.post(kind, 0, _event_modifiers(self.modifiers, from_hardware=True))

    def scene_line(self, running: RunningGame | None = None) -> str:
        return Click(self.x, self.y, self.modifiers).scene_line(running) if self.down else ""


@dataclass(frozen=True, slots=True)
class MoveMouse(InstantAction):
    """This action says where the mouse is, and which of Shift, Ctrl and Alt are held."""

    x: int
    y: int
    modifiers: int = 0

    def apply(self, running: RunningGame) -> None:
        running.events.move_pointer(self.x, self.y + PICTURE_TOP)
        running.events.modifiers = self.modifiers

    def scene_line(self, running: RunningGame | None = None) -> str:
        return ""


# These actions take game time, and most stand for several keys or clicks.


@dataclass(frozen=True, slots=True)
class Wait(Action):
    """This action lets ticks pass."""

    ticks: int

    def play(self, running: RunningGame) -> Waiting[None]:
        yield self.ticks

    def scene_line(self, running: RunningGame | None = None) -> str:
        return f"(Wait {self.ticks})"


@dataclass(frozen=True, slots=True)
class Say(Action):
    """This action types a sentence, and its result is the game's answer."""

    sentence: str

    def play(self, running: RunningGame) -> Waiting[str]:
        yield from dialogs.say(running, self.sentence)
        return running.transcript.last_print

    def scene_line(self, running: RunningGame | None = None) -> str:
        return f"(Say {quote(self.sentence)})"


@dataclass(frozen=True, slots=True)
class Dismiss(Action):
    """This action closes dialogs and menus, all of them or only `count`. Its result is how many it closed."""

    count: int | None = None

    def play(self, running: RunningGame) -> Waiting[int]:
        return dialogs.dismiss(running, self.count)

    def scene_line(self, running: RunningGame | None = None) -> str:
        return "(Dismiss)" if self.count is None else f"(Dismiss {self.count})"


@dataclass(frozen=True, slots=True)
class FinishCutscene(Action):
    """This action sits through a cutscene and closes its dialogs. Its result is whether the cutscene ends in time."""

    ticks: int = dialogs.LONGEST_CUTSCENE

    def play(self, running: RunningGame) -> Waiting[bool]:
        return dialogs.finish_cutscene(running, self.ticks)

    def scene_line(self, running: RunningGame | None = None) -> str:
        return "(FinishCutscene)" if self.ticks == dialogs.LONGEST_CUTSCENE else f"(FinishCutscene {self.ticks})"


@dataclass(frozen=True, slots=True)
class SaveAndRestore(Action):
    """This action saves the game and restores it at once. Its result is False if the game does not allow that now."""

    def play(self, running: RunningGame) -> Waiting[bool]:
        return save_and_restore(running)

    def scene_line(self, running: RunningGame | None = None) -> str:
        return "(SaveAndRestore)"


@dataclass(frozen=True, slots=True)
class ChooseButton(Action):
    """This action answers the open dialog with the button that has a label."""

    label: str

    def play(self, running: RunningGame) -> Waiting[None]:
        return dialogs.choose_button(running, self.label)

    def scene_line(self, running: RunningGame | None = None) -> str:
        return f"(ChooseButton {quote(self.label)})"


@dataclass(frozen=True, slots=True)
class ChooseMenuItem(Action):
    """This action chooses an item by its text. `menu` is a title, for an item whose text is in several menus."""

    item: str
    menu: str = ""

    def play(self, running: RunningGame) -> Waiting[None]:
        return dialogs.choose_menu_item(running, self.item, self.menu)

    def scene_line(self, running: RunningGame | None = None) -> str:
        texts = (self.item, self.menu) if self.menu else (self.item,)
        return f"(ChooseMenuItem {' '.join(map(quote, texts))})"


@dataclass(frozen=True, slots=True)
class WalkTo(Action):
    """This action walks the ego to a position. As with every walk, its result is False if it is interrupted."""

    x: int
    y: int

    def play(self, running: RunningGame) -> Waiting[bool]:
        return walking.walk_to(running, self.x, self.y)

    def scene_line(self, running: RunningGame | None = None) -> str:
        return f"(WalkTo {self.x} {self.y})"


@dataclass(frozen=True, slots=True)
class WalkToEdge(Action):
    """This action walks the ego to the nearest position at an edge of the room."""

    edge: int

    def play(self, running: RunningGame) -> Waiting[bool]:
        return walking.walk_to_edge(running, self.edge)

    def scene_line(self, running: RunningGame | None = None) -> str:
        return f"(WalkToEdge EDGE_{Edge(self.edge).name})"


@dataclass(frozen=True, slots=True)
class WalkToControl(Action):
    """This action walks the ego onto the nearest of some control colours. `mask` has a bit for each colour."""

    mask: int

    def play(self, running: RunningGame) -> Waiting[bool]:
        return walking.walk_to_control(running, self.mask)

    def scene_line(self, running: RunningGame | None = None) -> str:
        names = [control_name(colour) for colour in colours_of(self.mask)]
        return f"(WalkToControl {names[0] if len(names) == 1 else self.mask})"


@dataclass(frozen=True, slots=True)
class SkipOpening(Action):
    """This action gets past the title and the opening. It ticks the game itself, so its ticks are never shown."""

    def play(self, running: RunningGame) -> Waiting[None]:
        skip_opening(running)
        yield from ()

    def scene_line(self, running: RunningGame | None = None) -> str:
        return "(SkipOpening)"


# These actions change the game from outside, as no player could.


@dataclass(frozen=True, slots=True)
class EnterRoom(Action):
    """This action jumps to a room. It ticks the game itself, so its ticks are never shown."""

    by_player = False

    room: int
    previous: int | None = None

    def play(self, running: RunningGame) -> Waiting[None]:
        enter_room(running, self.room, self.previous)
        yield from ()

    def scene_line(self, running: RunningGame | None = None) -> str:
        return f"(EnterRoom {self.room})" if self.previous is None else f"(EnterRoom {self.room} {self.previous})"


@dataclass(frozen=True, slots=True)
class SetGlobal(InstantAction):
    """This action changes one of script 0's variables."""

    by_player = False

    number: int
    value: int

    def apply(self, running: RunningGame) -> None:
        running.set_global(self.number, self.value)

    def scene_line(self, running: RunningGame | None = None) -> str:
        if running is None:
            return f"(SetGlobal {self.number} {self.value})"
        return f"(= {running.globals.scene_name(self.number)} {self.value})"


@dataclass(frozen=True, slots=True)
class SetLocal(InstantAction):
    """This action changes one of the variables of a script that is loaded."""

    by_player = False

    script: int
    number: int
    value: int

    def apply(self, running: RunningGame) -> None:
        running.locals(self.script)[self.number] = self.value

    def scene_line(self, running: RunningGame | None = None) -> str:
        if running is None:
            return f"(= [{self.script} local{self.number}] {self.value})"
        return f"(= {running.locals(self.script).scene_name(self.number)} {self.value})"


@dataclass(frozen=True, slots=True)
class Target:
    """A Target says which object an action is for. Clones share a name, so an address may be given as well."""

    name: str  # as a scene writes it
    address: int = 0

    @classmethod
    def of(cls, running: RunningGame, target: GameObject) -> "Target":
        return cls(EGO if target == running.ego else target.name, target.address)

    def find(self, running: RunningGame) -> GameObject:
        if not self.address:
            return running.require_ego() if self.name == EGO else running.find(self.name)
        if found := running.objects.at(self.address):
            return found
        raise ActionFailed(f"{self.name} has been disposed of")


@dataclass(frozen=True, slots=True)
class SendMessage(InstantAction):
    """This action sets an object's property or calls its method, as `(gEgo get: 3)` does."""

    by_player = False

    target: Target
    selector: str
    arguments: tuple[int, ...] = ()

    def apply(self, running: RunningGame) -> None:
        self.target.find(running).send(self.selector, *self.arguments)

    def scene_line(self, running: RunningGame | None = None) -> str:
        words = [self.target.name, f"{self.selector}:", *map(str, self.arguments)]
        return f"({' '.join(words)})"


@dataclass(frozen=True, slots=True)
class MoveActor(InstantAction):
    """This action stops a member of the cast and puts it at a position."""

    by_player = False

    target: Target
    x: int
    y: int

    def apply(self, running: RunningGame) -> None:
        actor = self.target.find(running)
        actor.send_if_known("setMotion", 0)
        actor["x"], actor["y"] = self.x, self.y
        actor.send_if_known("posn", self.x, self.y)

    def scene_line(self, running: RunningGame | None = None) -> str:
        return f"({self.target.name} posn: {self.x} {self.y})"


@dataclass(frozen=True, slots=True)
class ForbidUnset(InstantAction):
    """After this action the game crashes if a script reads a temporary before setting it.

    `temporary` counts from 1, and None stands for all of the script's temporaries. A rewind lifts the ban.
    """

    script: int
    temporary: int | None = None

    def apply(self, running: RunningGame) -> None:
        running.forbid_unset(self.script, self.temporary)

    def scene_line(self, running: RunningGame | None = None) -> str:
        numbers = (self.script,) if self.temporary is None else (self.script, self.temporary)
        return f"(ForbidUnset {' '.join(map(str, numbers))})"
