"""This module has Animate, which draws one frame of the cast, and AddToPic.

Between two calls of Animate, the planes hold the picture without the moving cast. Animate saves the pixels under each
member, draws the members from back to front, copies what has changed to the screen, and then restores those pixels.

Stopped views are the exception. They stay drawn in the planes, so that they cost nothing while they stand still. Their
underbits overlap one another, so when any of them changes, all of them are taken off and drawn again.
"""

from collections.abc import Iterable
from operator import attrgetter

from sci0.formats.view import Cel
from sci0.graphics.cels import stamp
from sci0.graphics.planes import CHROME, CONTROL_BIT, HEIGHT, PICTURE_TOP, PRIORITY_BIT, VISUAL_BIT, WIDTH, Box
from sci0.kernel.graph import ALL_PLANES
from sci0.kernel.kernel import AddedView, Kernel, PictureState
from sci0.kernel.memory import BlockUse
from sci0.kernel.objects import FRAME, KernelMessage, PlacedView, Sprite, Sprites, Waiting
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

SortedCast = list[tuple[Sprite, Cel]]  # each member with its cel, from back to front

_DEPTH = attrgetter("y", "z")
_LIST_BYTES = 4  # of the heap, for the record of the cast as last drawn
_NODE_BYTES = 24  # more for each member in that record
_BLOCKING_CONTROL = 15  # white, which actors may not stand on by default
_PRIORITY_FROM_Y = -1


def animate(kernel: Kernel, cast: Sprites | None, cycle: bool = False) -> Waiting[None]:
    """Animate draws the cast, shows it, and takes it off the planes again. In a `cycle`, each member first gets `doit`.

    Without a cast, it only shows a new picture.
    """
    graph = kernel.graph
    heap = kernel.heap
    picture_was_pending = kernel.picture_state != PictureState.SHOWN
    if cast is None:
        kernel.forget_last_cast()
        if picture_was_pending:
            yield from _show_picture(kernel)
        return
    if cycle:
        for sprite in cast:
            if not sprite.signal & STATIC:
                yield from sprite.send(KernelMessage.DOIT)
    port = graph.port
    graph.port = kernel.picture_port
    kernel.forget_last_cast()
    kernel.last_cast_blocks = [heap.allocate(_LIST_BYTES, BlockUse.LAST_CAST)]
    members = [(sprite, _prepare(kernel, sprite)) for sprite in sorted(cast, key=_DEPTH)]

    # 1. Redraw the stopped views, if need be. Every member is asked, because asking also tidies its signal.
    changes = [_needs_stopped_views_redrawn(sprite) for sprite, _ in members]
    redraw = picture_was_pending or any(changes)
    drawn = _redraw_stopped(kernel, members) if redraw else set()

    # 2. Draw the moving members.
    for sprite, cel in members:
        if not sprite.signal & (STOPPED | HIDE | ADD_TO_PIC):
            rect = sprite.now_seen
            priority = sprite.priority
            sprite.underbits = graph.save(rect, ALL_PLANES)
            graph.draw_cel(cel, rect[0], rect[1], priority)
            sprite.signal &= ~HIDDEN
            drawn.add(sprite)
            kernel.last_cast.append((cel, rect, priority, sprite.view, sprite.loop, sprite.cel))
            kernel.last_cast_blocks.append(heap.allocate(_NODE_BYTES, BlockUse.LAST_CAST))

    # 3. Show a new picture, and the old and the new place of each member.
    if kernel.picture_state:
        yield from _show_picture(kernel)
    for sprite, _ in members:
        signal = sprite.signal
        if sprite in drawn or (not signal & HIDDEN and (redraw or not signal & STOPPED)):
            rect = sprite.now_seen
            _show_move(kernel, sprite.last_seen, rect)
            sprite.last_seen = rect
            if signal & HIDE:
                sprite.signal = signal | HIDDEN

    # 4. Take the moving members off the planes, from front to back.
    for sprite, _ in reversed(members):
        signal = sprite.signal
        if not signal & (STOPPED | HIDDEN):
            graph.restore(sprite.underbits)
            sprite.underbits = None
        if signal & DELETE:
            yield from sprite.send(KernelMessage.DELETE)
    graph.port = port


def add_to_pic(kernel: Kernel, views: Iterable[PlacedView] | None) -> None:
    """AddToPic makes views a part of the picture, which the next Animate shows. The picture's port stays current."""
    if views is not None:
        kernel.graph.port = kernel.picture_port
        for placed in sorted(views, key=_DEPTH):
            cel = kernel.view(placed.view).cel(placed.loop, placed.cel)
            priority = kernel.bands.priority(placed.y) if placed.priority == _PRIORITY_FROM_Y else placed.priority
            _draw_solid(kernel, cel, cel_rect(placed, cel), priority, placed.signal)
            kernel.added_views.append(AddedView.of(placed))
    kernel.picture_state = PictureState.NEW


def visible_pixels(kernel: Kernel, sprites: Sprites, wanted: Sprite) -> int:
    """This function counts the pixels of a sprite that neither the picture nor the rest of the cast would hide.

    It draws on a copy of the planes, where the fourth plane marks the pixels of the wanted sprite.
    """
    planes = kernel.graph.flat.copy()
    mark = 2  # any value but those that the fourth plane already has
    for sprite in sorted(sprites, key=_DEPTH):
        if not sprite.signal & HIDE:
            cel = _prepare(kernel, sprite)
            top, left, _, _ = sprite.now_seen
            place = (top + PICTURE_TOP, left, sprite.priority & 0xFF, (PICTURE_TOP, 0, HEIGHT, WIDTH))
            stamp(planes, cel.pixels, cel.transparent, *place, mark if sprite is wanted else 0)
    return int((planes[CHROME] == mark).sum())


def _prepare(kernel: Kernel, sprite: Sprite) -> Cel:
    """This function returns a sprite's cel, and sets its rectangle and priority. A loop or cel too high becomes 0."""
    view = kernel.view(sprite.view)
    if sprite.loop >= len(view.loops):
        sprite.loop = 0
    cels = view.loop(sprite.loop)
    if 0 <= (number := sprite.cel) < len(cels):
        cel = cels[number]
    else:
        sprite.cel = min(number, 0)
        cel = view.cel(sprite.loop, sprite.cel)
    sprite.now_seen = cel_rect(sprite, cel)
    if not sprite.signal & FIXED_PRIORITY:
        sprite.priority = kernel.bands.priority(sprite.y)
    return cel


def _needs_stopped_views_redrawn(sprite: Sprite) -> bool:
    """This function says whether a sprite's signal asks for a change that makes all stopped views be drawn again.

    It also clears a request that makes no sense, such as to stop a view that is stopped already.
    """
    signal = sprite.signal
    if signal & STOPPED:
        sprite.signal = signal & ~STOP_UPDATE
        return bool(signal & (START_UPDATE | FORCE_UPDATE | ADD_TO_PIC)) or bool(signal & HIDE) != bool(signal & HIDDEN)
    sprite.signal = signal & ~FORCE_UPDATE
    return bool(signal & (STOP_UPDATE | ADD_TO_PIC))


def _redraw_stopped(kernel: Kernel, cast: SortedCast) -> set[Sprite]:
    """This function takes all stopped views off, adds views to the picture, and draws the stopped ones again.

    It returns the sprites whose rectangles must be shown.
    """
    graph = kernel.graph
    drawn = set()
    for sprite, _ in reversed(cast):
        if sprite.signal & STOPPED:
            if not sprite.signal & HIDDEN:
                if kernel.picture_state == PictureState.NEW:  # the underbits are of the old picture
                    graph.discard(sprite.underbits)
                else:
                    graph.restore(sprite.underbits)
                    drawn.add(sprite)
                sprite.underbits = None
            sprite.signal &= ~FORCE_UPDATE
            if sprite.signal & START_UPDATE:
                sprite.signal &= ~(START_UPDATE | STOPPED)
        elif sprite.signal & STOP_UPDATE:
            sprite.signal = sprite.signal & ~STOP_UPDATE | STOPPED
    for sprite, cel in cast:
        if sprite.signal & ADD_TO_PIC:
            _draw_solid(kernel, cel, sprite.now_seen, sprite.priority, sprite.signal)
            kernel.added_views.append(AddedView.of(sprite))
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
    """This function draws a view that stays in the planes, and makes it block actors unless it ignores them.

    It blocks them with control 15, from the top of its priority band to its foot.
    """
    top, left, bottom, right = rect
    kernel.graph.draw_cel(cel, top, left, priority)
    if not signal & IGNORE_ACTORS:
        top = min(max(kernel.bands.top(priority) - 1, top), bottom - 1)
        kernel.graph.fill((top, left, bottom, right), CONTROL_BIT, control=_BLOCKING_CONTROL)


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
    """This function shows a sprite's old and new rectangles. If they overlap, it shows the one that holds both."""
    if old == new:
        kernel.graph.show(new, kernel.show_mask)
        return
    # Each line sorts one edge of the two rectangles. That is faster than calling min and max.
    top, inner_top = (old[0], new[0]) if old[0] < new[0] else (new[0], old[0])
    left, inner_left = (old[1], new[1]) if old[1] < new[1] else (new[1], old[1])
    inner_bottom, bottom = (old[2], new[2]) if old[2] < new[2] else (new[2], old[2])
    inner_right, right = (old[3], new[3]) if old[3] < new[3] else (new[3], old[3])
    if inner_top < inner_bottom and inner_left < inner_right:
        kernel.graph.show((top, left, bottom, right), kernel.show_mask)
    else:
        kernel.graph.show(new, kernel.show_mask)
        kernel.graph.show(old, kernel.show_mask)
