"""This module lists every control of the tester with its key and its tip. The window makes a button of each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from sci0.authoring.debugger.stepping import StepKind
from sci0.authoring.tester import mouse
from sci0.authoring.tester.elements import GAP, Button, Slider, SliderPosition, Toolbar, minutes_and_seconds
from sci0.authoring.tester.keep import keep_as_test
from sci0.authoring.tester.picture_room import PictureRoom
from sci0.authoring.tester.running_room import FAST_SPEED, RunningRoom
from sci0.authoring.tester.state import Overlay, PlaneView, Tab, Tester, Tool
from sci0.errors import Sci0Error
from sci0.kernel.clock import TICKS_A_SECOND

_BACK_TICKS = 2 * TICKS_A_SECOND  # how far one press of Back goes
_LONG_STEP_COMMANDS = 25  # how many drawing commands the outer buttons beside the slider add or take away

# Each of these tables gives a label, a key and a tip.
_PLANE_VIEWS = {
    PlaneView.VISUAL: ("Visual", "1", "Show the room as the player sees it."),
    PlaneView.PRIORITY: ("Priority", "2", "Show the priority plane. Scenery hides actors whose priority is lower."),
    PlaneView.CONTROL: ("Control", "3", "Show the control plane. White stops actors; scripts test the other colours."),
    PlaneView.WITH_PRIORITY: ("+Priority", "4", "Show the priority plane over the room."),
    PlaneView.WITH_CONTROL: ("+Control", "5", "Show the control plane over the room."),
}
_OVERLAYS = {
    Overlay.BANDS: ("Bands", "b", "Mark the rows at which an actor's priority changes."),
    Overlay.REACH: ("Reach", "r", "Show where the ego can walk, given its illegalBits, the horizon and the cast."),
    Overlay.BASES: ("Bases", "a", "Name the cast, and mark the base rectangles with which they bump into things."),
    Overlay.UNDITHER: ("Undither", "u", "Blend the two colours of each dither."),
}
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
    Tab.HEAP: ("Heap", "e", "See what is using the heap."),
    Tab.SOURCE: ("Source", "q", "Read the scripts, pause the game at a line, and step through it."),
    Tab.PIXEL: ("Pixel", "x", "See which commands painted the marked pixel, or copy the measured rectangle."),
    Tab.CHECK: ("Check", "c", "See the errors and warnings that sci0 check finds in this picture."),
    Tab.SCRIPT: ("Script", "v", "See the errors and warnings that sci0 check finds in this room's script."),
    Tab.SOUNDS: ("Sounds", "9", "See which sound is playing, and listen to any of the game's sounds."),
    Tab.ROOMS: ("Rooms", "l", "Go to another room."),
    Tab.HELP: ("Help", "/", "See what the mouse does, and the keys that have no button."),
}
_NEED_A_RUNNING_GAME = {Tool.PLAY, Tab.OBJECTS, Tab.VARIABLES, Tab.SAID, Tab.HEAP, Tab.SOURCE, Tab.SCRIPT}


@dataclass(frozen=True)
class TesterControls:
    """The controls are grouped by where the window puts them."""

    top: Toolbar
    tabs: list[Button]
    under_room: Toolbar
    under_panel: Toolbar
    keys_only: list[Button]  # these have no button on the screen; the Help page lists them
    over_source: Toolbar = ()  # these are on the screen only while the source is

    def by_key(self) -> dict[str, Button]:
        controls = (*self.top, *self.tabs, *self.under_room, *self.under_panel, *self.keys_only, *self.over_source)
        return {control.key: control for control in controls if isinstance(control, Button)}


def controls_of(tester: Tester) -> TesterControls:
    """This function returns all the tester's buttons and sliders, grouped by their place in the window.

    A picture alone has no clock, so the drawing commands take the time line's place under the room.
    """
    room = tester.room
    top: Toolbar = [*_plane_buttons(tester), GAP, *_overlay_buttons(tester), GAP, *_mouse_buttons(tester)]
    tabs = _tab_buttons(tester)
    put_ego = Button("Put the ego here", "h", "Put the ego at the marked pixel.", partial(_put_ego_at_mark, tester))
    neighbours = [
        Button("Previous", "[", "Go to the previous number.", partial(tester.enter_neighbour, -1)),
        Button("Next", "]", "Go to the next number.", partial(tester.enter_neighbour, 1)),
    ]
    commands = _command_controls(tester)
    if isinstance(room, RunningRoom):
        top, time_controls, commands = (
            [_showing_the_room(tester, control) for control in toolbar]
            for toolbar in (top, _time_controls(tester, room), commands)
        )
        return TesterControls(top, tabs, time_controls, commands, [put_ego, *neighbours], _source_buttons(tester))
    assert isinstance(room, PictureRoom)
    fewer = _command_button(tester, -_LONG_STEP_COMMANDS, "<")
    more = _command_button(tester, _LONG_STEP_COMMANDS, ">")
    return TesterControls(top, tabs, [fewer, *commands, more], [*neighbours, GAP, *_palette_buttons(room)], [put_ego])


def _showing_the_room(tester: Tester, control: Button | Slider | None) -> Button | Slider | None:
    """This function makes a control put the source away first, since that would hide what the control does."""

    def after_hiding(act: Callable[..., object], *arguments: int) -> None:
        tester.inspector.source = None
        act(*arguments)

    if isinstance(control, Button):
        return replace(control, act=partial(after_hiding, control.act))
    return None if control is None else replace(control, slide_to=partial(after_hiding, control.slide_to))


def _is_offered(tester: Tester, choice: Tool | Tab) -> bool:
    return tester.running_room is not None or choice not in _NEED_A_RUNNING_GAME


def _plane_buttons(tester: Tester) -> list[Button]:
    def button(view: PlaneView) -> Button:
        return Button(*_PLANE_VIEWS[view], partial(tester.choose_plane_view, view), lambda: tester.plane_view is view)

    return [button(view) for view in PlaneView]


def _tab_buttons(tester: Tester) -> list[Button]:
    def button(tab: Tab) -> Button:
        return Button(*_TABS[tab], partial(tester.open, tab), lambda: tester.tab is tab)

    return [button(tab) for tab in Tab if _is_offered(tester, tab)]


def _overlay_buttons(tester: Tester) -> list[Button]:
    def button(overlay: Overlay) -> Button:
        return Button(*_OVERLAYS[overlay], partial(tester.toggle, overlay), lambda: overlay in tester.overlays)

    zoom = Button(
        "Zoom",
        "z",
        "Zoom in on the marked pixel, or else on the ego. The mouse wheel zooms too.",
        tester.next_zoom,
        is_on=lambda: tester.zoom > 1,
        changing_label=lambda: f"Zoom {tester.zoom}x",
    )
    light = Button(
        "Light",
        "t",
        "Preview the room at another time of day. Players of an SCI0 game will not see this.",
        tester.next_time_of_day,
        is_on=lambda: tester.monitor.lit,
        changing_label=lambda: f"Light: {tester.time_of_day}",
    )
    return [*map(button, Overlay), zoom, light]


def _mouse_buttons(tester: Tester) -> list[Button]:
    def button(tool: Tool) -> Button:
        return Button(*_TOOLS[tool], partial(tester.choose_tool, tool), lambda: tester.tool is tool)

    def copy() -> None:
        if tester.text_to_copy:
            tester.copy(tester.text_to_copy)
        else:
            tester.show_message("There is nothing to copy yet. Measure with Inspect, or drag something with Move.")

    return [
        *(button(tool) for tool in Tool if _is_offered(tester, tool)),
        Button("Copy", "w", "Copy the last rectangle, point or posn: to the clipboard, ready for your script.", copy),
        Button("Clear", "0", "Remove the marked pixel and the rectangle, and draw the whole picture.", tester.clear),
    ]


def _put_ego_at_mark(tester: Tester) -> None:
    if tester.marked_pixel:
        mouse.put_ego(tester, *tester.marked_pixel)


def _palette_buttons(room: PictureRoom) -> list[Button]:
    palette = Button(
        "Palette",
        "p",
        "Draw the picture with the next of DrawPic's four palettes.",
        room.next_palette,
        changing_label=lambda: f"Palette {room.palette}",
    )
    rules = Button(
        "Rules",
        "s",
        "Switch between the palette rules of Sierra's interpreter and those of the published notes.",
        room.switch_rules,
        changing_label=lambda: f"{room.rules.title()} rules",
    )
    return [palette, rules]


def _command_button(tester: Tester, commands: int, key: str) -> Button:
    tip = "Draw the picture only up to one command. The pixels of that command are tinted."
    return Button(f"{commands:+}", key, tip, partial(tester.draw_further, commands))


def _command_controls(tester: Tester) -> Toolbar:
    def position() -> SliderPosition:
        count = tester.command_count
        if tester.last_command is None:
            return SliderPosition(count, count, f"All {count:,} commands")
        return SliderPosition(tester.last_command, count, f"Command {tester.last_command:,} of {count:,}")

    return [_command_button(tester, -1, ","), Slider(position, tester.draw_up_to), _command_button(tester, 1, ".")]


def _time_controls(tester: Tester, room: RunningRoom) -> Toolbar:
    def position() -> SliderPosition:
        now, end = room.timeline.position, room.timeline.length
        caption = minutes_and_seconds(now)
        if now < end:
            caption += f" of {minutes_and_seconds(end)}"
        return SliderPosition(now, end, caption)

    def go_to(ticks: int) -> None:
        tester.show_message("")
        room.go_to(ticks)

    def keep() -> None:
        if room.debugger.pause:
            raise Sci0Error("No test was kept, as the game is paused at a line. Press Step to end the cycle first.")
        tester.show_message(keep_as_test(room.timeline, tester.tests_folder, room.unbuilt.files))

    return [
        Button("Back", "left", "Go back two seconds.", lambda: go_to(room.timeline.position - _BACK_TICKS)),
        Button("Pause", "p", "Pause the game, or let it go on.", room.toggle_pause, lambda: room.paused),
        Button("Step", "s", "Run the game for one cycle, and pause.", room.step),
        Button("Fast", "right", f"Run the game {FAST_SPEED} times as fast.", room.toggle_fast, lambda: room.fast),
        Slider(position, go_to),
        Button("Re-enter", "n", "Enter the room again, keeping the globals and the ego's position.", room.enter_again),
        Button("Restart", "home", "Start again, exactly as when you opened the tester.", room.restart),
        Button("Keep as test", "k", f"Save what you have played as a test in {tester.tests_folder}.", keep),
    ]


def _source_buttons(tester: Tester) -> Toolbar:
    inspector, debugger = tester.inspector, tester.debugger

    def step_button(label: str, key: str, tip: str, kind: StepKind) -> Button:
        return Button(label, key, tip, partial(tester.step_by_line, kind))

    return [
        Button("Line back", "up", "Go back to the line that ran before this one.", debugger.step_back),
        step_button("Next line", "down", "Run this line with all that it calls, and pause again.", StepKind.OVER),
        step_button("Step in", "pagedown", "Pause at the next line that runs, even in a call.", StepKind.INTO),
        step_button("Step out", "pageup", "Finish this method or procedure, and pause in its caller.", StepKind.OUT),
        Button("Continue", "end", "Let the game run until it next has a reason to pause.", tester.resume_play),
        GAP,
        Button(
            "Disassembly",
            "7",
            "Show the compiled instructions in place of the source, and step by those.",
            inspector.toggle_disassembly,
            lambda: debugger.code.prefers_disassembly,
        ),
        Button("Show the room", "8", "Close the source. Esc does that too.", inspector.close_source),
    ]
