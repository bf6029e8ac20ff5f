"""Every control of the tester, with its key. The window makes a button of each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sci0.authoring.tester import pointing
from sci0.authoring.tester.buttons import Button, Slider, Strip
from sci0.authoring.tester.keeping import keep_as_test
from sci0.authoring.tester.picture_room import PictureRoom
from sci0.authoring.tester.running_room import FAST, RunningRoom
from sci0.authoring.tester.state import ZOOMS, Overlay, Showing, Tab, Tester, Tool
from sci0.kernel.clock import TICKS_A_SECOND

_A_STEP_BACK, _MANY_COMMANDS = 2 * TICKS_A_SECOND, 25
_SHOWINGS = {
    Showing.VISUAL: ("Visual", "The room as the player sees it."),
    Showing.PRIORITY: ("Priority", "The priority plane. It hides whoever stands in a lower band."),
    Showing.CONTROL: ("Control", "The control plane. White stops actors, and scripts test the other colours."),
    Showing.WITH_PRIORITY: ("+Priority", "The priority plane over the room."),
    Showing.WITH_CONTROL: ("+Control", "The control plane over the room."),
}
_OVERLAYS = {
    Overlay.BANDS: ("b", "The rows at which an actor's priority changes."),
    Overlay.REACH: ("r", "Where the hero can walk from here, by his illegalBits, the horizon and the cast."),
    Overlay.BASES: ("a", "The cast's names, and the base rectangles with which they bump into things."),
    Overlay.UNDITHER: ("u", "Mix the two colours of each dither."),
}
_TOOLS = {
    Tool.PLAY: ("y", "Clicks go to the game."),
    Tool.INSPECT: ("i", "Click for a pixel's history or an object's properties. Drag to measure."),
    Tool.MOVE: ("m", "Drag a prop or the hero, and read off its posn:."),
}
_TABS = {
    Tab.ROOM: ("o", "The hero, the room and its script."),
    Tab.OBJECTS: ("j", "The cast and all other objects, with their properties."),
    Tab.GLOBALS: ("g", "The game's globals, which can be changed."),
    Tab.SAID: ("d", "Each typed sentence, its words, and the Said that claimed it."),
    Tab.HEAP: ("e", "What fills the heap."),
    Tab.PIXEL: ("x", "The commands that painted the marked pixel, or the measured rectangle."),
    Tab.CHECK: ("c", "The errors and warnings of sci0 check for this picture."),
    Tab.SCRIPT: ("v", "The errors and warnings of sci0 check for this room's script."),
    Tab.ROOMS: ("l", "Go to another room."),
    Tab.HELP: ("/", "The mouse, and the keys that have no button."),
}
_ONLY_WHILE_RUNNING = (Tool.PLAY, Tab.OBJECTS, Tab.GLOBALS, Tab.SAID, Tab.HEAP, Tab.SCRIPT)


@dataclass(frozen=True)
class Controls:
    top: Strip
    tabs: list[Button]
    under_room: Strip
    under_panel: Strip
    unseen: list[Button]  # keys for what the mouse does in the room itself

    def by_key(self) -> dict[str, Button]:
        strips = (*self.top, *self.tabs, *self.under_room, *self.under_panel, *self.unseen)
        return {each.key: each for each in strips if isinstance(each, Button)}


def controls_of(tester: Tester) -> Controls:
    def choice(name: str, value: object, label: str, key: str, tip: str) -> Button:
        act = partial(tester.open, value) if isinstance(value, Tab) else partial(setattr, tester, name, value)
        return Button(label, key, tip, act, lambda: getattr(tester, name) is value)

    def choices(name: str, table: dict[Tab, tuple[str, str]] | dict[Tool, tuple[str, str]]) -> list[Button]:
        offered = ((each, row) for each, row in table.items() if tester.running or each not in _ONLY_WHILE_RUNNING)
        return [choice(name, each, each.name.title(), *row) for each, row in offered]

    def put_hero() -> None:
        if tester.pixel and (hero := tester.room.hero):
            pointing.put(tester, hero, *tester.pixel)

    planes = [choice("showing", each, label, str(each + 1), tip) for each, (label, tip) in _SHOWINGS.items()]
    top: Strip = [*planes, None, *_looks(tester), None, *choices("tool", _TOOLS), *_clipboard(tester)]
    tabs, unseen = choices("tab", _TABS), [Button("", "h", "", put_hero)]
    turns = [
        Button("Previous", "[", "The one before this, by number.", partial(tester.turn_page, -1)),
        Button("Next", "]", "The one after this, by number.", partial(tester.turn_page, 1)),
    ]
    if isinstance(tester.room, PictureRoom):
        return Controls(top, tabs, _scrubbing(tester, far=True), [*turns, None, *_palettes(tester.room)], unseen)
    assert tester.running
    return Controls(top, tabs, _time(tester, tester.running), _scrubbing(tester, far=False), [*unseen, *turns])


def _looks(tester: Tester) -> list[Button]:
    def overlay(each: Overlay, key: str, tip: str) -> Button:
        return Button(each.name.title(), key, tip, partial(tester.toggle, each), lambda: each in tester.overlays)

    return [
        *(overlay(each, *row) for each, row in _OVERLAYS.items()),
        Button(
            "Zoom",
            "z",
            "Zoom in on the marked pixel, or else the hero. So does the wheel.",
            lambda: tester.turn_wheel(1 if tester.zoom < ZOOMS[-1] else -len(ZOOMS)),
            lambda: tester.zoom > 1,
            lambda: f"Zoom {tester.zoom}x",
        ),
        Button(
            "Light",
            "t",
            "Preview another time of day. An SCI0 game cannot ship this.",
            tester.next_time_of_day,
            lambda: tester.monitor.lit,
            lambda: f"Light: {tester.time_of_day}",
        ),
    ]


def _clipboard(tester: Tester) -> list[Button]:
    def copy() -> None:
        if tester.to_copy:
            tester.copy(tester.to_copy)
        else:
            tester.say("There is nothing to copy yet. Measure with Inspect, or drag something with Move.")

    return [
        Button("Copy", "w", "Copy the last rectangle, place or posn: as script text.", copy),
        Button("Clear", "0", "Forget the marked pixel, the rectangle and the scrubbing.", tester.clear),
    ]


def _palettes(room: PictureRoom) -> list[Button]:
    walk = room.walk
    return [
        Button("Palette", "p", "DrawPic's next palette.", room.next_palette, value=lambda: f"Palette {walk.palette}"),
        Button(
            "Rules",
            "s",
            "Draw by the recorded interpreter's rules, or by the published notes.",
            room.other_rules,
            value=lambda: f"{walk.rules.title()} rules",
        ),
    ]


def _scrubbing(tester: Tester, far: bool) -> Strip:
    def read() -> tuple[int, int, str]:
        count, at = tester.commands, tester.scrubbed
        return (count, count, f"All {count:,} commands") if at is None else (at, count, f"Command {at:,} of {count:,}")

    def by(commands: int, key: str) -> Button:
        tip = "Draw the picture only up to a command. That command's pixels are tinted."
        return Button(f"{commands:+}", key, tip, partial(tester.scrub_by, commands))

    strip: Strip = [by(-1, ","), Slider(read, tester.scrub), by(1, ".")]
    return [by(-_MANY_COMMANDS, "<"), *strip, by(_MANY_COMMANDS, ">")] if far else strip


def _time(tester: Tester, room: RunningRoom) -> Strip:
    def read() -> tuple[int, int, str]:
        now, last = room.timeline.position, room.timeline.end
        return now, last, f"{_clock(now)} of {_clock(last)}" if now < last else _clock(now)

    def go_to(position: int) -> None:
        tester.say("")
        room.go_to(position)

    def flip(name: str) -> Callable[[], None]:
        return lambda: setattr(room, name, not getattr(room, name))

    return [
        Button("Back", "left", "Go back two seconds.", lambda: go_to(room.timeline.position - _A_STEP_BACK)),
        Button("Pause", "p", "Stop the game's clock.", flip("paused"), lambda: room.paused),
        Button("Step", "s", "Let one game cycle pass.", room.step),
        Button("Fast", "right", f"Play {FAST} times as fast.", flip("fast"), lambda: room.fast),
        Slider(read, go_to),
        Button("Re-enter", "n", "Enter the room again, keeping the globals and the hero's place.", room.enter_again),
        Button("Restart", "home", "Start again as the command line said.", room.start_over),
        Button(
            "Keep as test",
            "k",
            f"Write what you have played as a scene in {tester.tests}.",
            lambda: tester.say(keep_as_test(room.session, tester.tests)),
        ),
    ]


def _clock(ticks: int) -> str:
    return "{}:{:02}".format(*divmod(ticks // TICKS_A_SECOND, 60))
