"""These functions say what the mouse does in the room with each tool. Positions are in the picture's pixels."""

from enum import IntEnum

from sci0.authoring.tester.room import CastMember
from sci0.authoring.tester.state import Drag, PlaneView, Tab, Tester, Tool
from sci0.graphics.planes import PICTURE_RECT, Point, Rect

_CLICK_TOLERANCE = 2  # pixels that the mouse may move before a click becomes a drag


class WhichButton(IntEnum):
    """The mouse buttons are numbered as pygame numbers them."""

    LEFT = 1
    MIDDLE = 2
    RIGHT = 3


def member_at(tester: Tester, x: int, y: int) -> CastMember | None:
    """This function returns the smallest cast member at a point, so that a prop in front of a large one is found."""
    members = (member for member in tester.room.cast if member.now_seen.contains(x, y) and not member.hidden)
    return min(members, key=lambda member: member.now_seen.width * member.now_seen.height, default=None)


def point(tester: Tester, position: Point | None, modifiers: int = 0) -> None:
    """This function handles a move of the mouse to a position. The position is None if the mouse has left the room."""
    tester.pointer = position
    if position is None:
        return
    if tester.drag:
        _drag_to(tester, tester.drag, PICTURE_RECT.clamp(*position))
    elif tester.running_room and tester.tool is Tool.PLAY:
        tester.running_room.move_mouse(*position, modifiers)


def click(tester: Tester, button: WhichButton, down: bool, position: Point, modifiers: int = 0) -> None:
    """This function handles a press or a release of a mouse button, as the chosen tool asks.

    The `modifiers` are those by which a game would tell which button it was.
    """
    place = PICTURE_RECT.clamp(*position)
    if tester.running_room and tester.tool is Tool.PLAY:
        tester.resume_play()
        tester.running_room.mouse_button(down, *position, modifiers)
    elif button is WhichButton.LEFT and down:
        _begin_drag(tester, place)
    elif button is WhichButton.LEFT:
        _end_drag(tester)
    elif button is WhichButton.RIGHT and down:
        tester.resume_play()
        tester.room.walk_to(*place)
    elif button is WhichButton.MIDDLE and down:
        put_ego(tester, *place)


def put_ego(tester: Tester, x: int, y: int) -> None:
    if ego := tester.room.ego:
        _put(tester, ego, x, y)


def _put(tester: Tester, member: CastMember, x: int, y: int) -> None:
    """This function moves a cast member, and offers the author a `posn:` line to copy.

    The game may nudge an actor out of a wall, so the position for that line is read back after the move.
    """
    tester.last_command = None
    tester.room.move(member, x, y)
    moved = next((other for other in tester.room.cast if other.address == member.address), member)
    tester.offer_to_copy(f"({tester.room.script_name(member)} posn: {moved.x} {moved.y})")


def _begin_drag(tester: Tester, place: Point) -> None:
    member = member_at(tester, *place)
    if tester.tool is Tool.MOVE and member is None:
        put_ego(tester, *place)
        member = tester.room.ego
    tester.drag = Drag(place, member)
    tester.measured_rect = None


def _drag_to(tester: Tester, drag: Drag, place: Point) -> None:
    """This function continues a drag. The Move tool drags a cast member, and any other drag measures a rectangle."""
    start_x, start_y = drag.start
    x, y = place
    if tester.tool is Tool.MOVE and drag.member:
        _put(tester, drag.member, drag.member.x + x - start_x, drag.member.y + y - start_y)
        return
    left, right = sorted((start_x, x))
    top, bottom = sorted((start_y, y))
    if tester.measured_rect or max(right - left, bottom - top) > _CLICK_TOLERANCE:
        tester.measured_rect = Rect(top, left, bottom + 1, right + 1)
        tester.offer_to_copy(f"(gEgo inRect: {left} {top} {right} {bottom})")
        tester.open(Tab.PIXEL)


def _end_drag(tester: Tester) -> None:
    """This function ends a drag.

    With the Inspect tool, a drag that measured nothing was a click, and opens the page of the object or the pixel
    there.
    """
    drag = tester.drag
    tester.drag = None
    if drag is None or tester.tool is not Tool.INSPECT or tester.measured_rect:
        return
    x, y = drag.start
    tester.marked_pixel = drag.start
    tester.offer_to_copy(f"{x} {y}")
    cast_is_visible = tester.plane_view is PlaneView.VISUAL and tester.last_command is None
    if drag.member and tester.running_room and cast_is_visible:
        tester.open_object(drag.member.address)
    else:
        tester.open(Tab.PIXEL)
