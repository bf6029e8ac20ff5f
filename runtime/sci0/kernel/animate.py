"""kAnimate: one frame of the cast."""

from collections.abc import Iterator
from operator import attrgetter

from sci0.formats.view import Cel
from sci0.graphics.cels import stamp
from sci0.graphics.planes import CHROME, CONTROL_BIT, HEIGHT, PICTURE_TOP, PRIORITY_BIT, VISUAL_BIT, WIDTH, Box
from sci0.kernel.graph import ALL_PLANES
from sci0.kernel.kernel import Kernel, PictureState
from sci0.kernel.sprite import (
    ADD_TO_PIC,
    FIXED_PRIORITY,
    FORCE_UPDATE,
    HIDDEN,
    HIDE,
    IGNORE_ACTORS,
    START_UPDATE,
    STOP_UPDATE,
    STOPPED,
    Sprite,
    cel_rect,
)
from sci0.kernel.transitions import transition

Cast = list[tuple[Sprite, Cel]]  # back to front

_DEPTH = attrgetter("y", "z")


def animate(kernel: Kernel, sprites: list[Sprite]) -> Iterator[int]:
    """Draw the cast, show it, and take it off the planes again. Yields 1 for each tick of a transition.

    Stopped views are the exception: they stay in the planes, and are redrawn only when one of them changes.
    """
    graph = kernel.graph
    with graph.using(kernel.picture_port):
        cast = [(sprite, _pose(kernel, sprite)) for sprite in sorted(sprites, key=_DEPTH)]
        refresh = sum(map(_stopped_view_changes, sprites)) or kernel.picture_state
        drawn = _redraw_stopped(kernel, cast) if refresh else set()
        kernel.last_cast = []
        for sprite, cel in cast:
            if not sprite.signal & (STOPPED | HIDE | ADD_TO_PIC):
                rect = sprite.now_seen
                sprite.underbits = graph.save(rect, ALL_PLANES)
                graph.draw_cel(cel, rect[0], rect[1], sprite.priority)
                sprite.signal &= ~HIDDEN
                drawn.add(sprite)
                kernel.last_cast.append((cel, rect, sprite.priority))
        if kernel.picture_state:
            yield from _show_picture(kernel)
        for sprite, _ in cast:
            if sprite in drawn or (not sprite.signal & HIDDEN and (refresh or not sprite.signal & STOPPED)):
                _show_move(kernel, sprite.last_seen, sprite.now_seen)
                sprite.last_seen = sprite.now_seen
                if sprite.signal & HIDE:
                    sprite.signal |= HIDDEN
        for sprite, _ in reversed(cast):
            if not sprite.signal & (STOPPED | HIDDEN):
                graph.restore(sprite.underbits)
                sprite.underbits = None


def visible_pixels(kernel: Kernel, sprites: list[Sprite], wanted: Sprite) -> int:
    """How many of a sprite's pixels neither the picture nor the rest of the cast would hide. Draws nothing."""
    planes, mark = kernel.graph.flat.copy(), 2
    for sprite in sorted(sprites, key=_DEPTH):
        if not sprite.signal & HIDE:
            cel = _pose(kernel, sprite)
            top, left, _, _ = sprite.now_seen
            place = (top + PICTURE_TOP, left, sprite.priority & 0xFF, (PICTURE_TOP, 0, HEIGHT, WIDTH))
            stamp(planes, cel.pixels, cel.transparent, *place, mark if sprite is wanted else 0)
    return int((planes[CHROME] == mark).sum())


def _pose(kernel: Kernel, sprite: Sprite) -> Cel:
    view = kernel.view(sprite.view)
    if sprite.loop >= len(view.loops):
        sprite.loop = 0
    if sprite.cel >= len(view.loop(sprite.loop)):
        sprite.cel = 0
    cel = view.cel(sprite.loop, sprite.cel)
    sprite.now_seen = cel_rect(sprite, cel)
    if not sprite.signal & FIXED_PRIORITY:
        sprite.priority = kernel.bands.priority(sprite.y)
    return cel


def _stopped_view_changes(sprite: Sprite) -> bool:
    """Also drops the request that makes no sense in the sprite's state."""
    signal = sprite.signal
    if signal & STOPPED:
        sprite.signal &= ~STOP_UPDATE
        return bool(signal & (START_UPDATE | FORCE_UPDATE | ADD_TO_PIC)) or bool(signal & HIDE) != bool(signal & HIDDEN)
    sprite.signal &= ~FORCE_UPDATE
    return bool(signal & (STOP_UPDATE | ADD_TO_PIC))


def _redraw_stopped(kernel: Kernel, cast: Cast) -> set[Sprite]:
    """Lift all stopped views, add views to the picture, and put the stopped ones back. Returns those to show."""
    graph, drawn = kernel.graph, set()
    for sprite, _ in reversed(cast):
        if sprite.signal & STOPPED:
            if not sprite.signal & HIDDEN:
                if kernel.picture_state != PictureState.NEW:  # else the underbits are of the old picture
                    graph.restore(sprite.underbits)
                    drawn.add(sprite)
                sprite.underbits = None
            sprite.signal &= ~(FORCE_UPDATE | START_UPDATE | STOPPED if sprite.signal & START_UPDATE else FORCE_UPDATE)
        elif sprite.signal & STOP_UPDATE:
            sprite.signal = sprite.signal & ~STOP_UPDATE | STOPPED
    for sprite, cel in cast:
        if sprite.signal & ADD_TO_PIC:
            _draw_solid(kernel, sprite, cel)
            sprite.signal &= ~(STOP_UPDATE | START_UPDATE | STOPPED | FORCE_UPDATE)
            drawn.add(sprite)
    stopped = [(sprite, cel) for sprite, cel in cast if sprite.signal & STOPPED]
    for sprite, _ in stopped:
        if sprite.signal & HIDE:
            sprite.signal |= HIDDEN
        else:
            sprite.signal &= ~HIDDEN
            planes = VISUAL_BIT | PRIORITY_BIT if sprite.signal & IGNORE_ACTORS else ALL_PLANES
            sprite.underbits = graph.save(sprite.now_seen, planes)
    for sprite, cel in stopped:
        if not sprite.signal & HIDE:
            _draw_solid(kernel, sprite, cel)
            drawn.add(sprite)
    return drawn


def _draw_solid(kernel: Kernel, sprite: Sprite, cel: Cel) -> None:
    """A view that stays in the planes blocks actors with control 15, from the top of its band to its foot."""
    top, left, bottom, right = sprite.now_seen
    kernel.graph.draw_cel(cel, top, left, sprite.priority)
    if not sprite.signal & IGNORE_ACTORS:
        top = min(max(kernel.bands.top(sprite.priority) - 1, top), bottom - 1)
        kernel.graph.fill((top, left, bottom, right), CONTROL_BIT, control=15)


def _show_picture(kernel: Kernel) -> Iterator[int]:
    for tick, (black, rects) in enumerate(transition(kernel.show_style)):
        if tick:
            yield 1
        for rect in rects:
            if black:
                kernel.graph.blacken(rect)
            else:
                kernel.graph.show(rect, kernel.show_mask)
    kernel.picture_state = PictureState.SHOWN


def _show_move(kernel: Kernel, old: Box, new: Box) -> None:
    """Rectangles that overlap are shown as the one that holds both."""
    top, inner_top = (old[0], new[0]) if old[0] < new[0] else (new[0], old[0])
    left, inner_left = (old[1], new[1]) if old[1] < new[1] else (new[1], old[1])
    inner_bottom, bottom = (old[2], new[2]) if old[2] < new[2] else (new[2], old[2])
    inner_right, right = (old[3], new[3]) if old[3] < new[3] else (new[3], old[3])
    if inner_top < inner_bottom and inner_left < inner_right:
        kernel.graph.show((top, left, bottom, right), kernel.show_mask)
    else:
        kernel.graph.show(new, kernel.show_mask)
        kernel.graph.show(old, kernel.show_mask)
