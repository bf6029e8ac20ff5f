"""The tester's state is what the author has chosen to look at, and the message that they were last given."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from sci0.authoring.debugger.stepping import StepKind
from sci0.authoring.tester.background_checks import BackgroundChecks, CheckOutcome, CheckRequest
from sci0.authoring.tester.elements import CommandMenu
from sci0.authoring.tester.inspector import Inspector
from sci0.authoring.tester.listening import SoundSource
from sci0.authoring.tester.pausing import Debugger
from sci0.authoring.tester.room import CastMember, RoomUnderTest
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.timeline import Timeline
from sci0.errors import Sci0Error
from sci0.formats.container import Key
from sci0.graphics.lighting import TIMES_OF_DAY
from sci0.graphics.monitor import Monitor
from sci0.graphics.planes import Point, Rect
from sci0.language.errors import CompileErrors
from sci0.scene.language.constants import CONSTANTS

ZOOMS = (1, 2, 4, 8)
_TIMES_OF_DAY = ("day", "dusk", "night", "dawn")  # in the order in which the Light command goes through them
_NUMBER = re.compile(r"-?[0-9]{1,5}|\$(?P<hex>[0-9a-fA-F]{1,4})")
_WORDS = range(-0x8000, 0x10000)  # the numbers that fit in 16 bits, signed or unsigned


class PlaneView(Enum):
    """The room is shown as one of its three planes, or as the visual plane with another over it."""

    VISUAL = auto()
    PRIORITY = auto()
    CONTROL = auto()
    WITH_PRIORITY = auto()
    WITH_CONTROL = auto()


class Overlay(Enum):
    """An overlay is an aid that is drawn over the room, such as the priority bands. Any number can be on at once."""

    BANDS = auto()
    REACH = auto()
    BASES = auto()
    UNDITHER = auto()


class Tool(Enum):
    """The tool decides what the mouse does in the room."""

    PLAY = auto()
    INSPECT = auto()
    MOVE = auto()


class Tab(Enum):
    """Each tab opens one page of the side panel."""

    ROOM = auto()
    OBJECTS = auto()
    VARIABLES = auto()
    SAID = auto()
    CHECK = auto()
    SOURCE = auto()
    HEAP = auto()
    PIXEL = auto()
    SOUNDS = auto()
    ROOMS = auto()
    HELP = auto()


_TABS_KEPT_AT_A_PAUSE = (Tab.SOURCE, Tab.VARIABLES, Tab.OBJECTS)  # an author may be watching a value on these
_TABS_ABOUT_THE_PICTURE = (Tab.PIXEL, Tab.CHECK, Tab.ROOMS)


@dataclass(frozen=True)
class ValueEdit:
    """The author has clicked a variable or a property, and is typing its new value."""

    label: str
    old_text: str
    set_value: Callable[[int], None]


class Drag(NamedTuple):
    """A drag lasts while the left button is held. It remembers where it began, and on which cast member."""

    start: Point
    member: CastMember | None


def parse_value(text: str) -> int:
    """This function reads a value as an author writes it: in decimal, in hexadecimal after `$`, or as a constant."""
    text = text.strip()
    if match := _NUMBER.fullmatch(text):
        value = int(match["hex"], 16) if match["hex"] else int(text)
        if value in _WORDS:
            return value
    constant = CONSTANTS.get(text, CONSTANTS.get(text.upper()))
    if isinstance(constant, int):
        return constant
    raise Sci0Error(f"{text[:40]!r} is not a value; write a number from -32768 to 65535, or such as $800 or TRUE")


def compile_problems(error: Sci0Error) -> list[str]:
    """This function returns a line for each error in the saved sources. The lines leave out the sources' folder."""
    if not isinstance(error, CompileErrors):
        return [str(error)]
    return [f"{found.file.name}:{found.line}:{found.column}: {found.problem}" for found in error.errors]


class Tester:
    """The tester holds a room and the author's choices. The window draws it, and changes it through `attempt`."""

    def __init__(self, room: RoomUnderTest, tests_folder: Path = Path("tests")) -> None:
        self.room = room
        self.running_room = room if isinstance(room, RunningRoom) else None
        self._inspector = Inspector(self.running_room) if self.running_room else None
        self.tests_folder = tests_folder
        self.checks = BackgroundChecks()
        self.sound = SoundSource(room)
        self.menus: Sequence[CommandMenu] = ()  # the window puts its own here, for the Help page
        self.revision = 0  # this goes up with every change that the window must show

        # How the room is shown
        self.plane_view = PlaneView.VISUAL
        self.overlays: set[Overlay] = set()
        self.zoom = 1
        self.time_of_day = _TIMES_OF_DAY[0]
        self.monitor = Monitor()
        self.last_command: int | None = None  # the picture is drawn only up to this command; None shows the room

        # The mouse
        self.tool = Tool.PLAY if self.running_room else Tool.INSPECT
        self.pointer: Point | None = None
        self.drag: Drag | None = None
        self.marked_pixel: Point | None = None
        self.measured_rect: Rect | None = None
        self.text_to_copy = ""  # the script text for what was last marked, measured or moved
        self.clipboard = ""  # the window moves this text to the system's clipboard

        # The side panel
        self.tab = Tab.ROOM
        self.pages_opened = 0  # this counts a click on the tab that is already open too
        self.search = ""
        self.edit: ValueEdit | None = None
        self.chosen_address = 0  # of the object whose properties are listed

        # The status line
        self.message = ""
        self.message_is_error = False
        self.reload_error: Exception | None = None  # why the last save could not be read, if it could not

        self._wanted_room = room.number  # Next goes on from here, even if this room could not be entered
        self._known_timeline: Timeline | None = None
        self._known_crash: Sci0Error | None = None
        self._follow_timeline()

    @property
    def inspector(self) -> Inspector:
        """This is the debugger's part of the state, which only a running room has."""
        assert self._inspector
        return self._inspector

    @property
    def debugger(self) -> Debugger:
        assert self.running_room
        return self.running_room.debugger

    @property
    def shows_source(self) -> bool:
        return self._inspector is not None and self._inspector.source is not None

    # Running a control

    def attempt(self, work: Callable[[], object]) -> bool:
        """This method runs the `work` of a command or a click, and returns whether it succeeded.

        A failure is only shown in the status line. An editor may take any file away at any moment, so an error of the
        system must not end the tester either.
        """
        self.revision += 1
        try:
            work()
        except (Sci0Error, OSError) as error:
            self._show_error(error)
            self._follow_timeline()
            return False
        self._follow_timeline()
        return True

    def show_message(self, message: str, is_error: bool = False) -> None:
        self.message = message
        self.message_is_error = is_error
        self.revision += 1

    def _show_error(self, error: Sci0Error | OSError, introduction: str = "") -> None:
        """This method shows an error in the status line.

        That line is short, so paths in it start at the game's folder.
        """
        text = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
        self.show_message(introduction + text.removeprefix(f"{self.room.game.path.parent}{os.sep}"), is_error=True)

    def _follow_timeline(self) -> None:
        """This method responds to a game that has been started again, has just crashed, or has paused at a line."""
        if not self.running_room:
            return
        timeline = self.running_room.timeline
        if timeline is not self._known_timeline:
            self._known_timeline = timeline
            self.chosen_address = 0  # the new game has its objects at other addresses
            self.edit = None
            if timeline.start_problem:
                self.show_message(str(timeline.start_problem), is_error=True)
        if timeline.crash is not self._known_crash:
            self._known_crash = timeline.crash
            if timeline.crash:
                self.open(Tab.ROOM)  # which shows the crash report
                self.show_message("")
        if self.inspector.follow():
            self.show_message("")
            if self.tab not in _TABS_KEPT_AT_A_PAUSE:
                self.open(Tab.SOURCE)

    def tick(self) -> None:
        if self.checks.collect():
            self.revision += 1
        try:
            self.room.tick()
            self.sound.tick()
        except Sci0Error as error:
            self._show_error(error)
        self._follow_timeline()

    def reload(self) -> None:
        """This method shows what the editor has saved. If that cannot be read yet, the room stays as it is."""
        try:
            self.show_message(self.room.reload())
            if self.running_room and (error := self.running_room.unbuilt.error):
                self.show_message(f"{self.message} {compile_problems(error)[0]}".strip(), is_error=True)
            self.sound.reload()
            self.reload_error = None
        except (Sci0Error, OSError) as error:
            self._show_error(error, "Waiting for the save to finish. ")
            self.reload_error = error
        self._follow_timeline()

    # Playing

    def press(self, code: int, modifiers: int = 0) -> None:
        """This method gives the room a key. The key ends a pause, because a game that does not answer seems broken."""
        self.resume_play()
        self.attempt(lambda: self.room.press(code, modifiers))

    def resume_play(self) -> None:
        """This method shows the whole room again, clears the message and ends a pause."""
        self.last_command = None
        if not self.reload_error:
            self.message = ""
        if self.running_room:
            self.running_room.paused = False

    def enter(self, number: int) -> None:
        self._wanted_room = number
        self.room.enter(number)
        self.clear()
        self.resume_play()

    def enter_neighbour(self, step: int) -> None:
        """This method goes to the next room by number if `step` is 1, and to the previous room if it is -1."""
        numbers = sorted({self._wanted_room, *self.room.destinations()})
        here = self.room.number
        if self.message_is_error or here not in numbers:
            here = self._wanted_room
        self.enter(numbers[(numbers.index(here) + step) % len(numbers)])

    # The side panel

    def open(self, tab: Tab) -> None:
        self.tab = tab
        self.search = ""
        self.edit = None
        self.pages_opened += 1
        self.revision += 1
        if self._inspector:
            self._inspector.answer = None
            self._inspector.recently_changed = []
            if tab is Tab.SOURCE:
                self._inspector.open_source()
            elif tab in _TABS_ABOUT_THE_PICTURE:
                self._inspector.close_source()

    def open_object(self, address: int) -> None:
        """This method lists the properties of an object, or all the objects if `address` is 0."""
        self.chosen_address = address
        self.open(Tab.OBJECTS)

    def start_edit(self, edit: ValueEdit) -> None:
        self.edit = edit

    def finish_edit(self, typed: str) -> None:
        """This method sets the value that was typed. If the text is not a value, the field stays open."""
        if edit := self.edit:
            edit.set_value(parse_value(typed))
            self.edit = None
            self.show_message(f"{edit.label} is now {typed.strip()}.")

    @property
    def check_outcomes(self) -> dict[Key, CheckOutcome | None]:
        """These are the findings for the room's picture and its script. An outcome is None while it is worked out.

        Nothing is checked unless the Check page is open.
        """
        room = self.room
        outcomes: dict[Key, CheckOutcome | None] = {}
        if self.tab is not Tab.CHECK:
            return outcomes
        if backdrop := room.backdrop:
            request = CheckRequest(room.game, backdrop.number, room.ego_view)
            outcomes[Key("pic", backdrop.number)] = self.checks.outcome(request)
        if self.running_room:
            outcome = self.checks.outcome(CheckRequest(room.game))
            if outcome:
                outcome = outcome._replace(
                    findings=[found for found in outcome.findings if found.number == room.number]
                )
            outcomes[Key("script", room.number)] = outcome
        return outcomes

    # The debugger

    def toggle_breakpoint(self, row: int) -> None:
        self.inspector.toggle_breakpoint(row)
        self.show_message("")

    def step_by_line(self, kind: StepKind) -> None:
        self.inspector.step(kind)
        if self.debugger.is_stepping:
            self.show_message("The game runs on until that line has finished. If it has opened a dialog, close that.")

    # Looking at the room

    def choose_plane_view(self, plane_view: PlaneView) -> None:
        self.plane_view = plane_view

    def choose_tool(self, tool: Tool) -> None:
        self.tool = tool

    def toggle(self, overlay: Overlay) -> None:
        self.overlays ^= {overlay}

    def zoom_by(self, steps: int) -> None:
        self.zoom = ZOOMS[min(max(ZOOMS.index(self.zoom) + steps, 0), len(ZOOMS) - 1)]

    def next_zoom(self) -> None:
        self.zoom = ZOOMS[(ZOOMS.index(self.zoom) + 1) % len(ZOOMS)]

    def next_time_of_day(self) -> None:
        self.time_of_day = _TIMES_OF_DAY[(_TIMES_OF_DAY.index(self.time_of_day) + 1) % len(_TIMES_OF_DAY)]
        self.monitor = Monitor()
        if self.time_of_day != _TIMES_OF_DAY[0]:
            self.monitor.fade(TIMES_OF_DAY[self.time_of_day], 0)
        self.show_message("This is only a preview. An SCI0 game has 16 fixed colours, so players will not see it.")

    @property
    def command_count(self) -> int:
        """The count is that of the drawing commands in the room's picture."""
        backdrop = self.room.backdrop
        return len(backdrop.drawing.picture) if backdrop else 0

    def draw_up_to(self, command: int) -> None:
        """This method shows the picture as far as one command. A number past the last command shows the room again."""
        command = max(command, 0)
        self.last_command = command if command < self.command_count else None

    def draw_further(self, commands: int) -> None:
        """This method draws some more commands of the picture, or fewer if `commands` is negative."""
        self.draw_up_to((self.command_count if self.last_command is None else self.last_command) + commands)

    def clear(self) -> None:
        """This method forgets all that was marked, measured or chosen."""
        self.last_command = None
        self.marked_pixel = None
        self.measured_rect = None
        self.edit = None
        self.chosen_address = 0
        self.text_to_copy = ""
        self.message = ""

    # The clipboard

    def offer_to_copy(self, text: str) -> None:
        self.text_to_copy = text
        self.show_message("")

    def copy(self, text: str) -> None:
        self.clipboard = text
        self.show_message(f"Copied {text}")
