"""These functions work out how the room looks in the tester: its pixels, the marks over it and the lines under it."""

from typing import NamedTuple

import numpy as np

from sci0.arrays import Mask, Pixels
from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK, MARK, Colour
from sci0.authoring.inspect.history import first_step, traced
from sci0.authoring.tester import mouse
from sci0.authoring.tester.elements import Paragraph
from sci0.authoring.tester.room import Backdrop
from sci0.authoring.tester.running_room import FAST_SPEED
from sci0.authoring.tester.state import Overlay, PlaneView, Tab, Tester, Tool
from sci0.formats.images import Frame
from sci0.formats.pic_source import command_text
from sci0.graphics.planes import (
    CHROME,
    CONTROL,
    EGA,
    HEIGHT,
    PICTURE_RECT,
    PICTURE_TOP,
    PRIORITY,
    VISUAL,
    WHITE,
    WIDTH,
    Rect,
    control_name,
)

_PLANE_SHOWN = {
    PlaneView.PRIORITY: PRIORITY,
    PlaneView.CONTROL: CONTROL,
    PlaneView.WITH_PRIORITY: PRIORITY,
    PlaneView.WITH_CONTROL: CONTROL,
}
_TOOL_HINTS = {
    Tool.PLAY: "Keys and clicks go to the game.",
    Tool.INSPECT: "Click a pixel or an object, or drag to measure. Right-click to walk.",
    Tool.MOVE: "Drag any member of the cast, or click the floor to put the ego there.",
}
_BANDS_WITH_A_TOP = range(1, 15)  # band 0 begins at the top of the picture, and no row has priority 15
_ZOOM_ABOVE_FEET = 8  # pixels; the zoom is centred a little above the ego's feet, to show more of the ego
_FINDING_MARGIN = 4  # pixels between a finding and the box that marks it
_HATCH_SPACING = 6  # pixels between two of the diagonal lines over the white control colour
_HATCHING = np.add.outer(np.arange(PICTURE_RECT.height), np.arange(WIDTH)) % _HATCH_SPACING == 0


class Mark(NamedTuple):
    """A mark is a rectangle of the picture that the window outlines at its own, finer resolution."""

    rect: Rect
    colour: Colour
    label: str = ""


def visible_part(tester: Tester) -> Rect:
    """This function returns the part of the screen that the zoom shows, in the picture's coordinates."""
    width = WIDTH // tester.zoom
    height = HEIGHT // tester.zoom
    x, y = WIDTH // 2, HEIGHT // 2
    if tester.marked_pixel:
        x, y = tester.marked_pixel
    elif tester.zoom > 1 and (ego := tester.room.ego):
        x, y = ego.x, ego.y - _ZOOM_ABOVE_FEET
    left = min(max(x - width // 2, 0), WIDTH - width)
    top = min(max(y - height // 2, -PICTURE_TOP), PICTURE_RECT.bottom - height)
    return Rect(top, left, top + height, left + width)


def image(tester: Tester) -> Frame | Pixels:
    """This function returns the whole screen with the chosen plane and overlays, as a frame or as RGB pixels.

    Windows and the status line are never painted over, so that the game can still be read.
    """
    kernel = tester.room.kernel
    screen, memory = kernel.graph.screen, kernel.graph.memory
    tinted = None
    if tester.last_command is not None and (backdrop := tester.room.backdrop):
        memory, tinted = _drawn_up_to(backdrop, tester.last_command)
        screen = memory
    frame = tester.monitor.frame(screen, kernel.bands, kernel.shake)
    changes_colours = tester.overlays & {Overlay.REACH, Overlay.UNDITHER}
    if tester.plane_view is PlaneView.VISUAL and tinted is None and not changes_colours:
        return frame

    whole = frame.rgb()
    room = whole[PICTURE_TOP:].copy()
    if Overlay.UNDITHER in tester.overlays:
        room = _undithered(room, screen[VISUAL, PICTURE_TOP:])
    if tester.plane_view in _PLANE_SHOWN:
        plane = _PLANE_SHOWN[tester.plane_view]
        source = screen if plane == PRIORITY else memory  # only the screen has the priorities of moving actors
        room = _with_plane(room, source[plane, PICTURE_TOP:], tester.plane_view)
    if tinted is not None:
        room[tinted] = _blend(room[tinted], MARK)
    if Overlay.REACH in tester.overlays and (reach := tester.room.reach) is not None:
        room = np.where(reach[..., None], _blend(room, _blend(room, GOOD)), _darkened(room))
    np.copyto(whole[PICTURE_TOP:], room, where=screen[CHROME, PICTURE_TOP:, :, None] == 0)
    return whole


def _with_plane(room: Pixels, plane: Pixels, plane_view: PlaneView) -> Pixels:
    """This function returns a plane in its colours, either alone or over the room.

    Over the room, colour 0 changes nothing, and an area of any other colour is outlined and tinted. The white control
    colour is only hatched, because it often covers most of a room.
    """
    colours: Pixels = EGA.take(plane, axis=0)
    if plane_view in (PlaneView.PRIORITY, PlaneView.CONTROL):
        return colours
    is_coloured = plane != 0
    is_edge = _edges_of(plane)
    is_tinted = is_coloured
    if plane_view is PlaneView.WITH_CONTROL:
        is_tinted = is_coloured & ((plane != WHITE) | _HATCHING)
        np.copyto(room, _darkened(room), where=is_edge[..., None])  # green would not show on grass without this
    np.copyto(room, _blend(room, colours), where=is_tinted[..., None])
    np.copyto(room, colours, where=(is_coloured & is_edge)[..., None])
    return room


def _edges_of(plane: Pixels) -> Mask:
    """This function marks the pixels that have another colour beside, above or below them."""
    around = np.pad(plane, 1, mode="edge")
    neighbours = around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]
    edges: Mask = np.any([neighbour != plane for neighbour in neighbours], axis=0)
    return edges


def _drawn_up_to(backdrop: Backdrop, command: int) -> tuple[Pixels, Mask]:
    """This function returns the planes as they are after a command, and the pixels which that command painted."""
    picture, rules = backdrop.drawing.picture, backdrop.drawing.rules
    drawing = traced(picture, rules.name, rules.selected).run(first_step(picture, command + 1))
    return drawing.memory, drawing.painters.max(axis=0) >= first_step(picture, command)


def _blend(pixels: Pixels, other: Pixels | Colour) -> Pixels:
    """This function mixes two images half and half. Halving each first keeps the sum within a byte."""
    return (pixels >> 1) + (np.asarray(other, np.uint8) >> 1)


def _darkened(pixels: Pixels) -> Pixels:
    """This function returns an image at three eighths of its brightness."""
    return (pixels >> 3) * np.uint8(3)


def _undithered(pixels: Pixels, colours: Pixels) -> Pixels:
    """This function blends the two colours of every two-by-two checkerboard. The `colours` are EGA numbers."""
    top_left, top_right = np.s_[:-1, :-1], np.s_[:-1, 1:]
    bottom_left, bottom_right = np.s_[1:, :-1], np.s_[1:, 1:]
    is_dither = (colours[top_left] == colours[bottom_right]) & (colours[top_right] == colours[bottom_left])
    is_dither &= colours[top_left] != colours[top_right]
    blended = _blend(pixels[top_left], pixels[top_right])[is_dither]
    result = pixels.copy()
    for corner in (bottom_right, bottom_left, top_right, top_left):
        result[corner][is_dither] = blended
    return result


def marks(tester: Tester) -> list[Mark]:
    """This function returns all that is outlined over the room: bands, bases, findings and what the author marked."""
    kernel = tester.room.kernel
    found = []
    if Overlay.BANDS in tester.overlays:
        for band in _BANDS_WITH_A_TOP:
            top = kernel.bands.top(band)
            red, green, blue = EGA[band].tolist()
            found.append(Mark(Rect(top, 0, top, WIDTH), (red, green, blue), str(band)))
    if tester.last_command is None:
        for mark in _cast_marks(tester):
            # A label hangs from its mark's bottom left corner, and must not cover the text of a dialog.
            if not any(window.frame.contains(mark.rect.left, mark.rect.bottom) for window in kernel.windows.open):
                found.append(mark)
    for outcome in filter(None, tester.check_outcomes.values()):
        pixels = (finding.pixel for finding in outcome.findings if finding.pixel)
        found += [Mark(_pixel_rect(*pixel).inset(-_FINDING_MARGIN), ALERT) for pixel in pixels]
    if rect := tester.measured_rect:
        found.append(Mark(rect, INK, f"{rect.width} x {rect.height}"))
    elif tester.marked_pixel:
        found.append(Mark(_pixel_rect(*tester.marked_pixel).inset(-1), INK))
    return found


def _cast_marks(tester: Tester) -> list[Mark]:
    room = tester.room
    found = []
    if Overlay.BASES in tester.overlays:
        for member in room.cast:
            base = member.base if member.base.width else _pixel_rect(member.x, member.y)
            found.append(Mark(base, FAINT if member.hidden else ACCENT, member.name))
    elif (tester.plane_view is not PlaneView.VISUAL or Overlay.REACH in tester.overlays) and (ego := room.ego):
        found.append(Mark(ego.base, ACCENT))
    if tester.pointer and tester.tool is Tool.MOVE and (pointed := mouse.member_at(tester, *tester.pointer)):
        found.append(Mark(pointed.now_seen, INK))
    if tester.chosen_address and tester.tab is Tab.OBJECTS:
        found += [Mark(member.now_seen, GOOD) for member in room.cast if member.address == tester.chosen_address]
    return found


def _pixel_rect(x: int, y: int) -> Rect:
    return Rect(y, x, y + 1, x + 1)


def legend(tester: Tester) -> dict[int, str]:
    """The legend names each colour that the room has on the priority or control plane, if one of those is shown."""
    if tester.plane_view not in _PLANE_SHOWN or tester.shows_source:
        return {}
    plane = _PLANE_SHOWN[tester.plane_view]
    counts = np.bincount(tester.room.kernel.graph.memory[plane, PICTURE_TOP:].ravel())
    colours = np.flatnonzero(counts).tolist()
    return {colour: control_name(colour) if plane == CONTROL else f"priority {colour}" for colour in colours}


def pointer_line(tester: Tester) -> str:
    """This function describes what lies under the mouse pointer."""
    if tester.shows_source or not (tester.pointer and PICTURE_RECT.contains(*tester.pointer)):
        return ""
    x, y = tester.pointer
    kernel = tester.room.kernel
    priority = kernel.graph.memory[PRIORITY, y + PICTURE_TOP, x]
    control = int(kernel.graph.memory[CONTROL, y + PICTURE_TOP, x])
    parts = [f"x {x}, y {y}", f"priority {priority}", f"band {kernel.bands.priority(y)}", control_name(control)]
    if member := mouse.member_at(tester, x, y):
        parts.insert(0, member.name)
    return "  \N{MIDDLE DOT}  ".join(parts)


def unbuilt_mark(tester: Tester) -> Paragraph:
    """This function returns the mark which says that the tester runs unbuilt source, or cannot run a saved one."""
    unbuilt = tester.running_room.unbuilt if tester.running_room else None
    if unbuilt and unbuilt.error:
        return Paragraph("A saved source has errors. See the Room page.", ALERT)
    if unbuilt and unbuilt.files:
        first, *others = unbuilt.files
        return Paragraph(f"Running unbuilt source: {first}" + (f" and {len(others)} more" if others else ""), ACCENT)
    return Paragraph("")


def status_line(tester: Tester) -> Paragraph:
    """The status line says one thing at a time, and the cases here are in order of importance."""
    timeline = tester.running_room.timeline if tester.running_room else None
    backdrop = tester.room.backdrop
    command = tester.last_command
    if backdrop and command is not None and command < tester.command_count:
        picture = backdrop.drawing.picture
        text = command_text(picture.command(command))
        return Paragraph(f"Command {command} at byte {picture.offsets[command]}: {text}")
    if tester.message:
        return Paragraph(tester.message, ALERT if tester.message_is_error else GOOD)
    if timeline and tester.debugger.pause:
        return Paragraph("The game is paused at a line. Continue, or play on, to let it run.", ACCENT)
    if tester.shows_source:
        return Paragraph("Click a line to pause there, and again to stop pausing there. Esc shows the room.", FAINT)
    if timeline and timeline.crash:
        return Paragraph("The game has crashed. Press Back to see how, or save a fix to enter the room again.", ALERT)
    if timeline and timeline.game_has_ended:
        return Paragraph("The game has quit. Press Back, or choose Re-enter or Restart in the Go menu.", ALERT)
    if tester.text_to_copy:
        return Paragraph(f"Edit > Copy puts this on the clipboard:  {tester.text_to_copy}", ACCENT)
    if tester.running_room and tester.running_room.paused:
        return Paragraph("The game is paused. Any key or click that you give it lets it go on.", ACCENT)
    if timeline and timeline.is_replaying:
        return Paragraph("You have gone back in time. Your play is replayed until you press a key or click.", ACCENT)
    if tester.running_room and tester.running_room.fast:
        return Paragraph(f"The game runs {FAST_SPEED} times as fast. Run > Fast turns that off.", ACCENT)
    if backdrop and (caution := tester.room.game.resource("pic", backdrop.number).caution):
        return Paragraph(caution, ALERT)
    return Paragraph(_TOOL_HINTS[tester.tool], FAINT)
