"""The room as the tester shows it: its pixels, the marks over them, and what is said of them."""

from functools import partial
from typing import NamedTuple

import numpy as np

from sci0.arrays import Pixels
from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK, MARK, Colour
from sci0.authoring.inspect.history import first_step, traced
from sci0.authoring.tester import pointing
from sci0.authoring.tester.page import Row
from sci0.authoring.tester.script_art import WINDOW
from sci0.authoring.tester.state import Overlay, Showing, Tab, Tester, Tool
from sci0.formats.images import Frame
from sci0.formats.pic_source import command_text
from sci0.graphics.planes import (
    CHROME,
    CONTROL,
    CONTROL_BIT,
    EGA,
    HEIGHT,
    PICTURE_RECT,
    PICTURE_TOP,
    PRIORITY,
    VISUAL,
    WIDTH,
    Rect,
    colours_of,
    control_name,
)

_PLANES = {
    Showing.PRIORITY: PRIORITY,
    Showing.CONTROL: CONTROL,
    Showing.WITH_PRIORITY: PRIORITY,
    Showing.WITH_CONTROL: CONTROL,
}
_TOOL_HINTS = {
    Tool.PLAY: "Keys and clicks go to the game.",
    Tool.INSPECT: "Click a pixel or an object. Drag to measure. A right click walks.",
    Tool.MOVE: "Drag any of the cast. A click on the floor puts the hero there.",
}


class Mark(NamedTuple):
    rect: Rect  # in the picture
    colour: Colour
    label: str = ""


def seen_part(tester: Tester) -> Rect:
    """Of the screen, in the picture's coordinates: around the marked pixel, or else the hero."""
    hero, (width, height) = tester.room.hero if tester.zoom > 1 else None, (WIDTH // tester.zoom, HEIGHT // tester.zoom)
    x, y = tester.pixel or ((hero.x, hero.y - 8) if hero else (WIDTH // 2, HEIGHT // 2))
    left = min(max(x - width // 2, 0), WIDTH - width)
    top = min(max(y - height // 2, -PICTURE_TOP), PICTURE_RECT.bottom - height)
    return Rect(top, left, top + height, left + width)


def image(tester: Tester) -> Frame | Pixels:
    """The whole screen. Windows and the status line are never painted over, so that the game can still be read."""
    kernel, backdrop, painted = tester.room.kernel, tester.room.backdrop if tester.scrubbed is not None else None, None
    screen, memory = kernel.graph.screen, kernel.graph.memory
    if backdrop and tester.scrubbed is not None:
        picture, rules = backdrop.drawing.picture, backdrop.drawing.rules
        part = traced(picture, rules.name, rules.selected).run(first_step(picture, tester.scrubbed + 1))
        screen = memory = part.memory
        painted = (part.painters >= first_step(picture, tester.scrubbed)).any(axis=0)
    frame = tester.monitor.frame(screen, kernel.bands, kernel.shake)
    if tester.showing is Showing.VISUAL and painted is None and not tester.overlays & {Overlay.REACH, Overlay.UNDITHER}:
        return frame
    whole = frame.rgb()
    room = whole[PICTURE_TOP:].copy()
    if Overlay.UNDITHER in tester.overlays:
        room = _undithered(room, screen[VISUAL, PICTURE_TOP:])
    if plane := _PLANES.get(tester.showing):
        colours = EGA.take((screen if plane == PRIORITY else memory)[plane, PICTURE_TOP:], axis=0)
        room = colours if tester.showing == plane else _blend(room, colours)
    if painted is not None:
        room[painted] = _blend(room[painted], MARK)
    if Overlay.REACH in tester.overlays and (reach := tester.room.reach) is not None:
        room = np.where(reach[..., None], _blend(room, _blend(room, GOOD)), (room >> 3) * np.uint8(3))
    np.copyto(whole[PICTURE_TOP:], room, where=screen[CHROME, PICTURE_TOP:, :, None] & WINDOW == 0)
    return whole


def _blend(pixels: Pixels, other: Pixels | Colour) -> Pixels:
    return (pixels >> 1) + (np.asarray(other, np.uint8) >> 1)


def _undithered(pixels: Pixels, colours: Pixels) -> Pixels:
    """Mix the two colours of each checkerboard of two by two."""
    checked = (colours[:-1, :-1] == colours[1:, 1:]) & (colours[:-1, 1:] == colours[1:, :-1])
    checked &= colours[:-1, :-1] != colours[:-1, 1:]
    mixed, result = _blend(pixels[:-1, :-1], pixels[:-1, 1:])[checked], pixels.copy()
    for corner in (np.s_[1:, 1:], np.s_[1:, :-1], np.s_[:-1, 1:], np.s_[:-1, :-1]):
        result[corner][checked] = mixed
    return result


def marks(tester: Tester) -> list[Mark]:
    room, found = tester.room, []
    for band in range(1, 15) if Overlay.BANDS in tester.overlays else ():
        top, (red, green, blue) = room.kernel.bands.top(band), EGA[band].tolist()
        found.append(Mark(Rect(top, 0, top, WIDTH), (red, green, blue), str(band)))
    if tester.scrubbed is None:
        frames = [window.frame for window in room.kernel.windows.open]
        found += [mark for mark in _cast_marks(tester) if not any(_begins_in(mark.rect, frame) for frame in frames)]
    if verdict := tester.verdict:
        pixels = (finding.pixel for finding in verdict.findings if finding.pixel)
        found += [Mark(_spot(*pixel).inset(-4), ALERT) for pixel in pixels]
    if tester.measured:
        found.append(Mark(tester.measured, INK, f"{tester.measured.width} x {tester.measured.height}"))
    elif tester.pixel:
        found.append(Mark(_spot(*tester.pixel).inset(-1), INK))
    return found


def _cast_marks(tester: Tester) -> list[Mark]:
    found = []
    if Overlay.BASES in tester.overlays:
        found += [
            Mark(each.base if each.base.width else _spot(each.x, each.y), FAINT if each.hidden else ACCENT, each.name)
            for each in tester.room.cast
        ]
    elif (tester.showing or Overlay.REACH in tester.overlays) and (hero := tester.room.hero):
        found.append(Mark(hero.base, ACCENT))
    if tester.pointer and tester.tool is Tool.MOVE and (pointed := pointing.member_at(tester, *tester.pointer)):
        found.append(Mark(pointed.seen, INK))
    if tester.chosen and tester.tab is Tab.OBJECTS:
        found += [Mark(each.seen, GOOD) for each in tester.room.cast if each.address == tester.chosen]
    return found


def _begins_in(rect: Rect, window: Rect) -> bool:
    """By the corner that its label hangs from. A window is there to be read."""
    return window.contains(rect.left, rect.bottom)


def _spot(x: int, y: int) -> Rect:
    return Rect(y, x, y + 1, x + 1)


def legend(tester: Tester) -> list[tuple[str, bool]]:
    """For each colour of the plane on view, its name, and whether the room has any of it."""
    plane = _PLANES.get(tester.showing)
    if plane is None:
        return []
    present = np.bincount(tester.room.kernel.graph.memory[plane, PICTURE_TOP:].ravel(), minlength=16)
    names = [control_name(colour) if plane == CONTROL else f"priority {colour}" for colour in range(16)]
    return list(zip(names, map(bool, present), strict=False))


def readout(tester: Tester) -> str:
    """What lies under the pointer."""
    if not (tester.pointer and PICTURE_RECT.contains(*tester.pointer)):
        return ""
    (x, y), kernel = tester.pointer, tester.room.kernel
    _, priority, control, _ = kernel.graph.memory[:, y + PICTURE_TOP, x].tolist()
    member = pointing.member_at(tester, x, y)
    parts = [f"x {x}", f"y {y}", f"priority {priority}", f"band {kernel.bands.priority(y)}", control_name(control)]
    return "     ".join(parts + ([member.name] if member else []))


def status(tester: Tester) -> tuple[str, Colour]:
    """The one thing most worth saying."""
    session, backdrop = tester.running and tester.running.session, tester.room.backdrop
    if backdrop and tester.scrubbed is not None and tester.scrubbed < tester.commands:
        picture, at = backdrop.drawing.picture, tester.scrubbed
        return f"Command {at} at byte {picture.offsets[at]}: {command_text(picture.command(at))}", INK
    if tester.message:
        return tester.message, ALERT if tester.alarming else GOOD
    if session and session.over:
        return (
            f"The game has {'crashed' if session.crash else 'quit'}. Go back, or save to enter again.",
            ALERT,
        )
    if tester.to_copy:
        return f"To copy: {tester.to_copy}", ACCENT
    if session and session.replaying:
        return "This is the past. It replays what you did, until a key or a click takes over.", ACCENT
    caution = backdrop and tester.room.game.resource("pic", backdrop.number).caution
    return (caution, ALERT) if caution else (_TOOL_HINTS[tester.tool], FAINT)


def hero_rows(tester: Tester) -> list[Row]:
    """Where he stands, and on what."""
    hero, kernel = tester.room.hero, tester.room.kernel
    if not hero:
        return []
    touched = kernel.on_control(CONTROL_BIT, hero.base)
    return [
        Row("Position", f"{hero.x},{hero.y}", partial(tester.copy, f"{hero.x} {hero.y}")),
        Row("Band", str(kernel.bands.priority(hero.y))),
        Row("Stands on", " ".join(map(control_name, colours_of(touched)))),
    ]
