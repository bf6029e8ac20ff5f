"""This module is the table of the tester's commands. The menus, the keys, the buttons and the Help page all read it.

What an author types goes to a running game, so there a command's key needs Alt. In a picture alone it needs nothing.
Each command's first key can be typed on any common keyboard layout.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

from sci0.authoring.debugger.stepping import StepKind
from sci0.authoring.tester import mouse
from sci0.authoring.tester.elements import (
    GAP,
    CommandMenu,
    MenuCommand,
    Slider,
    SliderPosition,
    Toolbar,
    minutes_and_seconds,
)
from sci0.authoring.tester.keep import keep_as_test
from sci0.authoring.tester.picture_room import PictureRoom
from sci0.authoring.tester.running_room import FAST_SPEED, RunningRoom
from sci0.authoring.tester.state import Overlay, PlaneView, Tab, Tester, Tool
from sci0.errors import Sci0Error
from sci0.kernel.clock import TICKS_A_SECOND

_BACK_TICKS = 2 * TICKS_A_SECOND  # how far one press of Back goes
_LONG_STEP_COMMANDS = 25  # how many of a picture's drawing commands a long step adds or takes away

# Each of these tables gives a label, a key and a tip.
_PLANE_VIEWS = {
    PlaneView.VISUAL: ("Visual", "1", "Show the room as the player sees it."),
    PlaneView.PRIORITY: ("Priority", "2", "Show the priority plane. Scenery hides actors whose priority is lower."),
    PlaneView.CONTROL: ("Control", "3", "Show the control plane. White stops actors; scripts test the other colours."),
    PlaneView.WITH_PRIORITY: ("Priority over the room", "4", "Tint the room with the colours of its priority plane."),
    PlaneView.WITH_CONTROL: (
        "Control over the room",
        "5",
        "Outline the control colours on the room, and hatch the white.",
    ),
}
_OVERLAYS = {
    Overlay.BANDS: ("Priority bands", "b", "Mark the rows at which an actor's priority changes."),
    Overlay.REACH: ("Reach", "r", "Show where the ego can walk, given its illegalBits, the horizon and the cast."),
    Overlay.BASES: ("Bases", "a", "Name the cast, and mark the base rectangles with which they bump into things."),
    Overlay.UNDITHER: ("Undither", "u", "Blend the two colours of each dither."),
}
_TOOLS_CAPTION = "Mouse:"  # without this, Play would seem to go with Pause
_TOOLS = {
    Tool.PLAY: ("Play", "y", "Send mouse clicks to the game."),
    Tool.INSPECT: ("Inspect", "i", "Click an object for its properties, or a pixel for its history. Drag to measure."),
    Tool.MOVE: ("Move", "m", "Drag a prop or the ego, and get the posn: for its new place."),
}
_TABS = {
    Tab.ROOM: ("Room", "o", "See the room's exits and scripts, and the state of the ego."),
    Tab.OBJECTS: ("Objects", "j", "See and change the properties of the cast and of all other objects."),
    Tab.VARIABLES: ("Variables", "g", "See and change the globals and the locals, and ask what changed them."),
    Tab.SAID: ("Said", "d", "See which Said specs were tried on each sentence, and which line printed each message."),
    Tab.CHECK: ("Check", "c", "See the errors and warnings that sci0 check finds in this room."),
    Tab.SOURCE: ("Source", "q", "Read the scripts, pause the game at a line, and step through it."),
    Tab.HEAP: ("Heap", "e", "See what is using the heap."),
    Tab.PIXEL: ("Pixel", "x", "See which commands painted the marked pixel, or copy the measured rectangle."),
    Tab.SOUNDS: ("Sounds", "9", "See which sound is playing, and listen to any of the game's sounds."),
    Tab.ROOMS: ("Rooms", "l", "Choose another room from a list."),
    Tab.HELP: ("Help", "/", "See what the mouse does, and search all the commands and their keys."),
}
_NEED_A_RUNNING_GAME = {Tool.PLAY, Tab.OBJECTS, Tab.VARIABLES, Tab.SAID, Tab.HEAP, Tab.SOURCE}

# These pages always have a tab. Any other has one only while it is open.
_TABS_OF_A_ROOM = (Tab.ROOM, Tab.OBJECTS, Tab.VARIABLES, Tab.SAID, Tab.CHECK)
_TABS_OF_A_PICTURE = (Tab.ROOM, Tab.PIXEL, Tab.CHECK, Tab.ROOMS)


class TesterWindow(Protocol):
    """This is what the commands need of the window. Its own keys are named as without a game, such as "ctrl+m"."""

    def press_window_key(self, key: str) -> None: ...

    def is_switched_on(self, key: str) -> bool: ...

    def can_search(self) -> bool: ...

    def start_search(self) -> None: ...


class TesterCommands:
    """This class makes every command once, and arranges the commands as menus, tabs and toolbars."""

    def __init__(self, tester: Tester, window: TesterWindow) -> None:
        self._tester = tester
        self._window = window
        self.pages = {tab: self._page_command(tab) for tab in Tab if self._is_offered(tab)}
        self._tools = [self._tool_command(tool) for tool in Tool if self._is_offered(tool)]
        self._drawing_steps = [self._drawing_step(-1, ","), self._drawing_step(1, ".")]
        self._drawing_slider = Slider(self._drawing_position, self._showing_the_room(tester.draw_up_to))
        self._time_slider = Slider(self._time_position, self._showing_the_room(self._go_to))
        room = tester.room
        self.menus = self._room_menus(room) if isinstance(room, RunningRoom) else self._picture_menus()
        self.by_label = {command.label: command for menu in self.menus for command in menu.commands}
        self._by_key = {key: command for command in self.by_label.values() for key in command.keys}

    # Keys, tabs and toolbars

    def with_key(self, chord: str) -> MenuCommand | None:
        """This method finds the command for a key such as "alt+p". A picture alone takes Alt too, out of habit."""
        return self._by_key.get(chord if self._tester.running_room else chord.removeprefix("alt+").lower())

    def tabs(self) -> list[MenuCommand]:
        fixed = _TABS_OF_A_ROOM if self._tester.running_room else _TABS_OF_A_PICTURE
        return [self.pages[tab] for tab in dict.fromkeys([*fixed, self._tester.tab])]

    def toolbar(self) -> Toolbar:
        """The toolbar under the room serves what is shown there: a source, a picture's commands, or the game."""
        tester = self._tester
        if tester.shows_source:
            steps = self._labelled("Next line", "Step in", "Step out", "Line back")
            return [*self._labelled("Continue"), GAP, *steps, GAP, *self._labelled("Disassembly", "Show the room")]
        if tester.running_room is None or tester.tab is Tab.PIXEL or tester.last_command is not None:
            back, forward = self._drawing_steps
            steps = [replace(back, label="\N{MINUS SIGN}1"), replace(forward, label="+1")]
            return [*steps, self._drawing_slider, _TOOLS_CAPTION, *self._tools]
        time: Toolbar = [*self._labelled("Back", "Pause", "Step"), self._time_slider]
        return [*time, _TOOLS_CAPTION, *self._tools, GAP, *self._labelled("Keep as test")]

    def _labelled(self, *labels: str) -> list[MenuCommand]:
        return [self.by_label[label] for label in labels]

    # The menus

    def _room_menus(self, room: RunningRoom) -> list[CommandMenu]:
        keep = self._command(
            "Keep as test", "k", f"Save your play as a test in {self._tester.tests_folder}.", self._keep
        )
        return [
            CommandMenu("File", [keep, GAP, *self._file_items()]),
            CommandMenu("Edit", self._edit_items()),
            CommandMenu("View", self._view_items()),
            CommandMenu("Mouse", self._tools),
            CommandMenu("Pages", self._page_items()),
            CommandMenu("Go", [*self._go_items(), GAP, *self._restart_items(room)]),
            CommandMenu("Run", [*self._time_items(room), GAP, self._mute_command()]),
            CommandMenu("Debug", [self.pages[Tab.SOURCE], GAP, *self._debug_items(room)]),
            CommandMenu("Picture", self._drawing_steps),
            CommandMenu("Help", [self.pages[Tab.HELP]]),
        ]

    def _picture_menus(self) -> list[CommandMenu]:
        long_steps = [self._drawing_step(-_LONG_STEP_COMMANDS, "<"), self._drawing_step(_LONG_STEP_COMMANDS, ">")]
        return [
            CommandMenu("File", [self._mute_command(), *self._file_items()]),
            CommandMenu("Edit", self._edit_items()),
            CommandMenu("View", self._view_items()),
            CommandMenu("Mouse", self._tools),
            CommandMenu("Pages", self._page_items()),
            CommandMenu("Go", self._go_items()),
            CommandMenu("Picture", [*self._drawing_steps, *long_steps, GAP, *self._palette_items()]),
            CommandMenu("Help", [self.pages[Tab.HELP]]),
        ]

    def _file_items(self) -> list[MenuCommand | None]:
        return [
            self._window_command("Save a screenshot", "f12", "Save this window as sci0-001.png, or the next number."),
            GAP,
            self._window_command("Quit", "ctrl+q", "Close the tester."),
        ]

    def _edit_items(self) -> list[MenuCommand | None]:
        tester, window = self._tester, self._window

        def put_ego() -> None:
            assert tester.marked_pixel
            mouse.put_ego(tester, *tester.marked_pixel)

        copy = self._command(
            "Copy",
            "w",
            "Copy the last rectangle, point or posn: to the clipboard, ready for your script.",
            lambda: tester.copy(tester.text_to_copy),
            is_available=lambda: bool(tester.text_to_copy),
            why_unavailable="There is nothing to copy yet. Measure with Inspect, or drag something with Move.",
        )
        put = self._command(
            "Put the ego at the mark",
            "h",
            "Put the ego at the marked pixel.",
            put_ego,
            is_available=lambda: tester.marked_pixel is not None,
            why_unavailable="No pixel is marked. Click one with Inspect.",
        )
        tip = "Remove the marked pixel and the rectangle, and draw the whole picture."
        clear = self._command("Clear the marks", "0", tip, self._showing_the_room(tester.clear))
        search = self._command(
            "Search the page",
            "f",
            "Search the list in the side panel.",
            window.start_search,
            is_available=window.can_search,
            why_unavailable="This page has no list to search.",
        )
        if tester.running_room is None:  # no game wants Esc
            clear = replace(clear, other_keys=("escape",))
        return [copy, put, clear, GAP, search]

    def _view_items(self) -> list[MenuCommand | None]:
        tester = self._tester

        def plane(view: PlaneView) -> MenuCommand:
            act = self._showing_the_room(partial(tester.choose_plane_view, view))
            return self._command(*_PLANE_VIEWS[view], act, is_on=lambda: tester.plane_view is view)

        def overlay(shown: Overlay) -> MenuCommand:
            act = self._showing_the_room(partial(tester.toggle, shown))
            return self._command(*_OVERLAYS[shown], act, is_on=lambda: shown in tester.overlays)

        zoom = self._command(
            "Zoom",
            "z",
            "Zoom further in on the marked pixel, or else on the ego. The mouse wheel zooms too.",
            self._showing_the_room(tester.next_zoom),
            is_on=lambda: tester.zoom > 1,
            setting=lambda: f"{tester.zoom}x",
        )
        light = self._command(
            "Light",
            "t",
            "Preview the room at the next time of day. Players of an SCI0 game will not see this.",
            self._showing_the_room(tester.next_time_of_day),
            is_on=lambda: tester.monitor.lit,
            setting=lambda: tester.time_of_day,
        )
        aspect = self._window_command("Stretch to 4:3", "f10", "Stretch the room, as on a monitor of the time.")
        full_screen = self._window_command("Full screen", "f11", "Fill the screen, or go back to a window.")
        return [*map(plane, PlaneView), GAP, *map(overlay, Overlay), GAP, zoom, light, GAP, aspect, full_screen]

    def _page_items(self) -> list[MenuCommand]:
        return [command for tab, command in self.pages.items() if tab is not Tab.HELP]

    def _go_items(self) -> list[MenuCommand]:
        kind = "room" if self._tester.running_room else "picture"

        def neighbour(which: str, step: int, key: str, bracket: str) -> MenuCommand:
            return MenuCommand(
                f"{which.capitalize()} {kind}",
                self._window_key(f"ctrl+{key}"),
                f"Go to the {kind} with the {which} number.",
                partial(self._tester.enter_neighbour, step),
                other_keys=(self._key(bracket),),
            )

        return [self.pages[Tab.ROOMS], neighbour("previous", -1, "pageup", "["), neighbour("next", 1, "pagedown", "]")]

    def _restart_items(self, room: RunningRoom) -> list[MenuCommand]:
        tip = "Enter the room again, keeping the globals and the ego's position."
        return [
            self._command("Re-enter", "n", tip, room.enter_again),
            self._command("Restart", "home", "Start again, exactly as when you opened the tester.", room.restart),
        ]

    def _time_items(self, room: RunningRoom) -> list[MenuCommand]:
        def go_back() -> None:
            self._go_to(room.timeline.position - _BACK_TICKS)

        fast_tip = f"Run the game {FAST_SPEED} times as fast."
        commands = [
            self._command(
                "Pause", "p", "Pause the game, or let it go on.", room.toggle_pause, is_on=lambda: room.paused
            ),
            self._command("Step", "s", "Run the game for one cycle, and pause.", room.step),
            self._command("Back", "left", "Go back two seconds.", go_back),
            self._command("Fast", "right", fast_tip, room.toggle_fast, is_on=lambda: room.fast),
        ]
        return [replace(command, act=self._showing_the_room(command.act)) for command in commands]

    def _debug_items(self, room: RunningRoom) -> list[MenuCommand | None]:
        tester, debugger = self._tester, room.debugger

        def step(label: str, key: str, tip: str, kind: StepKind) -> MenuCommand:
            return self._command(label, key, tip, partial(tester.step_by_line, kind))

        return [
            self._command(
                "Continue",
                "end",
                "Let the game run until it next has a reason to pause.",
                tester.resume_play,
                is_available=lambda: room.paused,
                why_unavailable="The game is running already.",
            ),
            step("Next line", "down", "Run this line with all that it calls, and pause again.", StepKind.OVER),
            step("Step in", "pagedown", "Pause at the next line that runs, even in a call.", StepKind.INTO),
            step("Step out", "pageup", "Finish this method or procedure, and pause in its caller.", StepKind.OUT),
            self._command("Line back", "up", "Go back to the line that ran before this one.", debugger.step_back),
            GAP,
            self._command(
                "Disassembly",
                "7",
                "Show the compiled instructions in place of the source, and step by those.",
                tester.inspector.toggle_disassembly,
                is_on=lambda: debugger.code.prefers_disassembly,
            ),
            self._command(
                "Show the room",
                "8",
                "Close the source. Esc does that too.",
                tester.inspector.close_source,
                is_available=lambda: tester.shows_source,
                why_unavailable="The room is on view already.",
            ),
        ]

    def _palette_items(self) -> list[MenuCommand]:
        room = self._tester.room
        assert isinstance(room, PictureRoom)
        palette_tip = "Draw the picture with the next of DrawPic's four palettes."
        rules_tip = "Switch between the palette rules of Sierra's interpreter and those of the published notes."
        return [
            self._command("Palette", "p", palette_tip, room.next_palette, setting=lambda: str(room.palette)),
            self._command("Rules", "s", rules_tip, room.switch_rules, setting=lambda: room.rules.title()),
        ]

    # Single commands

    def _key(self, key: str) -> str:
        return f"alt+{key}" if self._tester.running_room else key

    def _window_key(self, key: str) -> str:
        """A key that a game could want needs Ctrl+Shift while one runs, as in every window of ours."""
        is_plain = self._tester.running_room is None or key in ("f11", "f12")
        return key if is_plain else f"ctrl+shift+{key.removeprefix('ctrl+')}"

    def _command(self, label: str, key: str, tip: str, act: Callable[[], object], **details: Any) -> MenuCommand:
        return MenuCommand(label, self._key(key), tip, act, **details)

    def _window_command(self, label: str, key: str, tip: str) -> MenuCommand:
        press, is_on = partial(self._window.press_window_key, key), partial(self._window.is_switched_on, key)
        return MenuCommand(label, self._window_key(key), tip, press, is_on)

    def _mute_command(self) -> MenuCommand:
        return self._window_command("Mute", "ctrl+m", "Turn the sound off, or on again.")

    def _is_offered(self, choice: Tool | Tab) -> bool:
        return self._tester.running_room is not None or choice not in _NEED_A_RUNNING_GAME

    def _page_command(self, tab: Tab) -> MenuCommand:
        tester = self._tester
        command = self._command(*_TABS[tab], partial(tester.open, tab), is_on=lambda: tester.tab is tab)
        if tab is Tab.HELP:
            return replace(command, key=self._window_key("f1"), other_keys=(command.key,))
        if tab is Tab.CHECK and tester.running_room:
            return replace(command, other_keys=(self._key("v"),))
        return command

    def _tool_command(self, tool: Tool) -> MenuCommand:
        tester = self._tester
        act = self._showing_the_room(partial(tester.choose_tool, tool))
        return self._command(*_TOOLS[tool], act, is_on=lambda: tester.tool is tool)

    def _drawing_step(self, commands: int, key: str) -> MenuCommand:
        direction = "forward" if commands > 0 else "back"
        label = f"Command {direction}" if abs(commands) == 1 else f"{abs(commands)} commands {direction}"
        tip = "Draw the picture only up to one of its commands. The pixels of that command are tinted."
        return self._command(label, key, tip, self._showing_the_room(partial(self._tester.draw_further, commands)))

    def _showing_the_room(self, act: Callable[..., object]) -> Callable[..., None]:
        """This method makes an action put the source away first, since that would hide what the action does."""

        def act_on_view(*arguments: int) -> None:
            if self._tester.running_room:
                self._tester.inspector.source = None
            act(*arguments)

        return act_on_view

    # What the sliders and the longer commands do

    @property
    def _room(self) -> RunningRoom:
        assert self._tester.running_room
        return self._tester.running_room

    def _drawing_position(self) -> SliderPosition:
        count, last = self._tester.command_count, self._tester.last_command
        if last is None:
            return SliderPosition(count, count, f"All {count:,} commands")
        return SliderPosition(last, count, f"Command {last:,} of {count:,}")

    def _time_position(self) -> SliderPosition:
        now, end = self._room.timeline.position, self._room.timeline.length
        caption = minutes_and_seconds(now)
        if now < end:
            caption += f" of {minutes_and_seconds(end)}"
        return SliderPosition(now, end, caption)

    def _go_to(self, ticks: int) -> None:
        self._tester.show_message("")
        self._room.go_to(ticks)

    def _keep(self) -> None:
        room = self._room
        if room.debugger.pause:
            raise Sci0Error("No test was kept, as the game is paused at a line. Run > Step ends the cycle.")
        self._tester.show_message(keep_as_test(room.timeline, self._tester.tests_folder, room.unbuilt.files))
