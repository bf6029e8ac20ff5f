"""kAnimate: one frame of the cast."""

from collections.abc import Iterable
from operator import attrgetter

from sci0.formats.view import Cel
from sci0.graphics.cels import stamp
from sci0.graphics.planes import CHROME, CONTROL_BIT, HEIGHT, PICTURE_TOP, PRIORITY_BIT, VISUAL_BIT, WIDTH, Box
from sci0.kernel.graph import ALL_PLANES
from sci0.kernel.kernel import Fixture, Kernel, PictureState
from sci0.kernel.memory import BlockUse
from sci0.kernel.objects import FRAME, Figure, Message, Sprite, Sprites, Waiting
from sci0.kernel.sprite import (
    ADD_TO_PIC,
    DELETE,
    FIXED_PRIORITY,
    FORCE_UPDATE,
    HIDDEN,
    HIDE,
    IGNORE_ACTORS,
    START_UPDATE,
    STATIC,
    STOP_UPDATE,
    STOPPED,
    cel_rect,
)
from sci0.kernel.transitions import AT_ONCE, transition

Posed = list[tuple[Sprite, Cel]]  # back to front

_DEPTH = attrgetter("y", "z")
_LIST_BYTES, _NODE_BYTES = 4, 24
_LAST_CAST = BlockUse.LAST_CAST


def animate(kernel: Kernel, cast: Sprites | None, cycle: bool = False) -> Waiting[None]:
    """Draw the cast, show it, and take it off the planes again. In a `cycle` each member first gets `doit`.

    Stopped views are the exception: they stay in the planes, and are redrawn only when one of them changes.
    """
    graph, heap, was_pending = kernel.graph, kernel.heap, kernel.picture_state
    if cast is None:
        kernel.forget_last_cast()
        if was_pending:
            yield from _show_picture(kernel)
        return
    for sprite in cast if cycle else ():
        if not sprite.signal & STATIC:
            yield from sprite.send(Message.DOIT)
    port, graph.port = graph.port, kernel.picture_port
    kernel.forget_last_cast()
    kernel.last_cast_blocks = [heap.allocate(_LIST_BYTES, _LAST_CAST)]
    posed = [(sprite, _pose(kernel, sprite)) for sprite in sorted(cast, key=_DEPTH)]
    refresh = sum([_stopped_view_changes(sprite) for sprite, _ in posed]) or was_pending
    drawn = _redraw_stopped(kernel, posed) if refresh else set()
    for sprite, cel in posed:
        if not sprite.signal & (STOPPED | HIDE | ADD_TO_PIC):
            rect, priority = sprite.now_seen, sprite.priority
            sprite.underbits = graph.save(rect, ALL_PLANES)
            graph.draw_cel(cel, rect[0], rect[1], priority)
            sprite.signal &= ~HIDDEN
            drawn.add(sprite)
            kernel.last_cast.append((cel, rect, priority))
            kernel.last_cast_blocks.append(heap.allocate(_NODE_BYTES, _LAST_CAST))
    if kernel.picture_state:
        yield from _show_picture(kernel)
    for sprite, _ in posed:
        signal = sprite.signal
        if sprite in drawn or (not signal & HIDDEN and (refresh or not signal & STOPPED)):
            rect = sprite.now_seen
            _show_move(kernel, sprite.last_seen, rect)
            sprite.last_seen = rect
            if signal & HIDE:
                sprite.signal = signal | HIDDEN
    for sprite, _ in reversed(posed):
        signal = sprite.signal
        if not signal & (STOPPED | HIDDEN):
            graph.restore(sprite.underbits)
            sprite.underbits = None
        if signal & DELETE:
            yield from sprite.send(Message.DELETE)
    graph.port = port


def add_to_pic(kernel: Kernel, figures: Iterable[Figure] | None) -> None:
    """Draw on the picture for good, at the next Animate's transition. The picture's port stays current."""
    if figures is not None:
        kernel.graph.port = kernel.picture_port
        for figure in sorted(figures, key=_DEPTH):
            cel = kernel.view(figure.view).cel(figure.loop, figure.cel)
            priority = kernel.bands.priority(figure.y) if figure.priority == -1 else figure.priority
            _draw_solid(kernel, cel, cel_rect(figure, cel), priority, figure.signal)
            kernel.fixtures.append(Fixture.of(figure))
    kernel.picture_state = PictureState.NEW


def visible_pixels(kernel: Kernel, sprites: Sprites, wanted: Sprite) -> int:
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


def _redraw_stopped(kernel: Kernel, cast: Posed) -> set[Sprite]:
    """Lift all stopped views, add views to the picture, and put the stopped ones back. Returns those to show."""
    graph, drawn = kernel.graph, set()
    for sprite, _ in reversed(cast):
        if sprite.signal & STOPPED:
            if not sprite.signal & HIDDEN:
                if kernel.picture_state == PictureState.NEW:  # the underbits are of the old picture
                    graph.discard(sprite.underbits)
                else:
                    graph.restore(sprite.underbits)
                    drawn.add(sprite)
                sprite.underbits = None
            sprite.signal &= ~(FORCE_UPDATE | START_UPDATE | STOPPED if sprite.signal & START_UPDATE else FORCE_UPDATE)
        elif sprite.signal & STOP_UPDATE:
            sprite.signal = sprite.signal & ~STOP_UPDATE | STOPPED
    for sprite, cel in cast:
        if sprite.signal & ADD_TO_PIC:
            _draw_solid(kernel, cel, sprite.now_seen, sprite.priority, sprite.signal)
            kernel.fixtures.append(Fixture.of(sprite))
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
            _draw_solid(kernel, cel, sprite.now_seen, sprite.priority, sprite.signal)
            drawn.add(sprite)
    return drawn


def _draw_solid(kernel: Kernel, cel: Cel, rect: Box, priority: int, signal: int) -> None:
    """A view that stays in the planes blocks actors with control 15, from the top of its band to its foot."""
    top, left, bottom, right = rect
    kernel.graph.draw_cel(cel, top, left, priority)
    if not signal & IGNORE_ACTORS:
        top = min(max(kernel.bands.top(priority) - 1, top), bottom - 1)
        kernel.graph.fill((top, left, bottom, right), CONTROL_BIT, control=15)


def _show_picture(kernel: Kernel) -> Waiting[None]:
    with kernel.graph.using(kernel.picture_port):
        for frame, (black, rects) in enumerate(transition(kernel.show_style if kernel.paced else AT_ONCE)):
            if frame:
                yield FRAME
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
