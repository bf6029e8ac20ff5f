"""What the mouse does in the room, with each tool. Positions are in the picture's pixels."""

from enum import IntEnum

from sci0.authoring.tester.deeds import Hover, MouseButton
from sci0.authoring.tester.room import Member
from sci0.authoring.tester.state import Showing, Tab, Tester, Tool
from sci0.graphics.planes import PICTURE_RECT, Point, Rect

_A_SLIP = 2  # pixels that the pointer may move in what is still a click


class Mouse(IntEnum):
    LEFT, MIDDLE, RIGHT = 1, 2, 3


def member_at(tester: Tester, x: int, y: int) -> Member | None:
    """The smallest, so that a prop in front of a large one can be picked."""
    under = (each for each in tester.room.cast if each.seen.contains(x, y) and not each.hidden)
    return min(under, key=lambda each: each.seen.width * each.seen.height, default=None)


def point(tester: Tester, position: Point | None, modifiers: int = 0) -> None:
    tester.pointer = position
    if position and tester.grip:
        _drag(tester, *tester.grip, PICTURE_RECT.clamp(*position))
    elif position and tester.running and tester.tool is Tool.PLAY and not tester.running.paused:
        tester.running.session.do(Hover(*position, modifiers))


def click(tester: Tester, button: Mouse, down: bool, position: Point, modifiers: int = 0) -> None:
    """`modifiers` are those that a game would get with this button."""
    place, hero = PICTURE_RECT.clamp(*position), tester.room.hero
    if tester.running and tester.tool is Tool.PLAY:
        tester.play_on()
        tester.running.session.do(MouseButton(down, *position, modifiers))
    elif button is Mouse.LEFT and down:
        tester.grip = place, member_at(tester, *place)
        tester.measured = None
        if tester.tool is Tool.MOVE and hero and not tester.grip[1]:
            put(tester, hero, *place)
            tester.grip = place, tester.room.hero
    elif button is Mouse.LEFT and tester.grip:
        (start, member), tester.grip = tester.grip, None
        if tester.tool is Tool.INSPECT and not tester.measured:
            inspect(tester, *start, member)
    elif down and button is Mouse.RIGHT:
        tester.play_on()
        tester.room.walk_to(*place)
    elif down and hero:
        put(tester, hero, *place)


def _drag(tester: Tester, start: Point, member: Member | None, now: Point) -> None:
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(start, now, strict=True))
    if tester.tool is Tool.MOVE and member:
        put(tester, member, member.x + now[0] - start[0], member.y + now[1] - start[1])
    elif tester.measured or max(right - left, bottom - top) > _A_SLIP:
        tester.measured = Rect(top, left, bottom + 1, right + 1)
        tester.offer(f"(gEgo inRect: {left} {top} {right} {bottom})")
        tester.open(Tab.PIXEL)


def put(tester: Tester, member: Member, x: int, y: int) -> None:
    tester.scrubbed = None
    tester.room.move(member, x, y)
    moved = next((each for each in tester.room.cast if each.address == member.address), member)
    name = tester.running.scene_name(member.address) if tester.running else "gEgo"
    tester.offer(f"({name} posn: {moved.x} {moved.y})")


def inspect(tester: Tester, x: int, y: int, member: Member | None = None) -> None:
    tester.pixel, tester.measured = (x, y), None
    tester.offer(f"{x} {y}")
    if member and tester.running and tester.showing is Showing.VISUAL and tester.scrubbed is None:
        tester.choose(member.address)
    else:
        tester.open(Tab.PIXEL)
