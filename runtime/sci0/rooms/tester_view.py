"""The room tester's screen: the room, a panel beside it, and a scrub bar and messages below."""

import os

import numpy as np

from sci0.arrays import Pixels
from sci0.canvas import ACCENT, ALERT, FAINT, GOOD, INK, LINE, MARK, PANEL, Canvas
from sci0.formats.pic_source import command_text
from sci0.graphics.planes import (
    COLOUR_NAMES,
    CONTROL,
    EGA,
    PICTURE_HEIGHT,
    PICTURE_RECT,
    PICTURE_TOP,
    PLANE_NAMES,
    PRIORITY,
    VISUAL,
    WIDTH,
    Rect,
)
from sci0.rooms.history import first_step, traced
from sci0.rooms.tester import VIEWS, Tester

SIZE = (480, 264)
ROOM = PICTURE_RECT.moved(4, 4)
BAR = Rect(ROOM.bottom + 3, ROOM.left, ROOM.bottom + 9, ROOM.right)
_HINT = """Arrows or a right click walk.
A click shows who painted a pixel.
1 to 5 show and blend the planes.
F1 lists all the keys."""
_PANEL_X, _VALUE_X, _PANEL_WIDTH = ROOM.right + 6, ROOM.right + 54, SIZE[0] - ROOM.right - 8


def _viewport(tester: Tester) -> Rect:
    """The part of the picture on view: around the marked pixel, or else the hero."""
    hero = tester.walk.hero
    x, y = tester.inspection.pixel if tester.inspection else (hero.x, hero.y - 8)
    width, height = WIDTH // tester.zoom, -(-PICTURE_HEIGHT // tester.zoom)
    left, top = min(max(x - width // 2, 0), WIDTH - width), min(max(y - height // 2, 0), PICTURE_HEIGHT - height)
    return Rect(top, left, top + height, left + width)


def pixel_at(tester: Tester, x: int, y: int) -> tuple[int, int] | None:
    """The picture's pixel under a place on the tester's screen."""
    seen = _viewport(tester)
    place = (seen.left + (x - ROOM.left) // tester.zoom, seen.top + (y - ROOM.top) // tester.zoom)
    return place if ROOM.contains(x, y) else None


def command_at(tester: Tester, x: int) -> int:
    """The command under a column of the scrub bar."""
    return (x - BAR.left) * len(tester.walk.drawing.picture) // (BAR.width - 1)


def render(tester: Tester) -> Pixels:
    canvas = Canvas(*SIZE)
    canvas.paste(_room(tester), ROOM.left, ROOM.top)
    _panel(tester, canvas)
    _footer(tester, canvas)
    return canvas.pixels


def _blend(image: Pixels, other: Pixels | tuple[int, int, int]) -> Pixels:
    return (image >> 1) + (np.asarray(other, np.uint8) >> 1)


def _planes(tester: Tester) -> Pixels:
    """The chosen view of the planes, in colour."""
    walk, painted = tester.walk, None
    screen = walk.stage.kernel.graph.screen
    if tester.scrubbed is not None:
        picture = walk.drawing.picture
        part = traced(picture, walk.rules, walk.palette).run(first_step(picture, tester.scrubbed + 1))
        screen, painted = part.memory, (part.painters >= first_step(picture, tester.scrubbed)).any(axis=0)
    if tester.view in (PRIORITY, CONTROL):
        image = EGA.take(screen[tester.view, PICTURE_TOP:], axis=0)
    else:
        image = walk.stage.monitor.frame(screen, walk.stage.kernel.bands).rgb()[PICTURE_TOP:]
        if "undither" in tester.overlays:
            image = _undithered(image, screen[VISUAL, PICTURE_TOP:])
        if tester.view != VISUAL:
            image = _blend(image, EGA.take(screen[tester.view - CONTROL, PICTURE_TOP:], axis=0))
    if painted is not None:
        image[painted] = _blend(image[painted], MARK)
    return image


def _undithered(image: Pixels, colours: Pixels) -> Pixels:
    """Mix the two colours of each checkerboard of two by two."""
    checked = (colours[:-1, :-1] == colours[1:, 1:]) & (colours[:-1, 1:] == colours[1:, :-1])
    checked &= colours[:-1, :-1] != colours[:-1, 1:]
    mixed, result = _blend(image[:-1, :-1], image[:-1, 1:])[checked], image.copy()
    for corner in (np.s_[1:, 1:], np.s_[1:, :-1], np.s_[:-1, 1:], np.s_[:-1, :-1]):
        result[corner][checked] = mixed
    return result


def _room(tester: Tester) -> Pixels:
    walk, zoom, seen, image = tester.walk, tester.zoom, _viewport(tester), _planes(tester)
    if "reach" in tester.overlays:
        image = np.where(walk.reach[..., None], _blend(image, GOOD), image >> 1)
    canvas = Canvas(WIDTH, PICTURE_HEIGHT)
    canvas.paste(
        image[seen.top : seen.bottom, seen.left : seen.right].repeat(zoom, 0).repeat(zoom, 1)[:PICTURE_HEIGHT], 0, 0
    )

    def placed(rect: Rect) -> Rect:
        return Rect(*(edge * zoom for edge in rect.moved(-seen.left, -seen.top)))

    for band in range(1, 15) if "bands" in tester.overlays else ():
        top = (walk.stage.kernel.bands.top(band) - seen.top) * zoom
        if top >= 0:
            canvas.fill(Rect(top, 0, top + LINE, 13), PANEL)
            canvas.fill(Rect(top, 0, top + 1, WIDTH), tuple(EGA[band].tolist()))
            canvas.text(str(band), 1, top + 1)
    if tester.scrubbed is None and (tester.view != VISUAL or "reach" in tester.overlays):
        canvas.outline(placed(Rect(*walk.hero.base)), ACCENT)
    marks = [(finding.pixel, ALERT, 5) for finding in tester.findings if finding.pixel]
    for (x, y), colour, margin in marks + ([(tester.inspection.pixel, INK, 2)] if tester.inspection else []):
        canvas.ring(placed(Rect(y, x, y + 1, x + 1)).inset(-margin), colour)
    return canvas.pixels


def _panel(tester: Tester, canvas: Canvas) -> None:
    walk, hero = tester.walk, tester.walk.hero
    y = canvas.text(f"pic.{walk.number:03} {walk.game.name('pic', walk.number)}", _PANEL_X, 4, ACCENT, bold=True) + 2
    touched = hero.on_control()
    under = [colour for colour in range(16) if touched >> colour & 1]
    state = "in a wall" if walk.stuck else "blocked" if hero.mover and hero.mover.refused else ""
    shown = [VIEWS[tester.view], *([f"{tester.zoom}x"] if tester.zoom > 1 else [])]
    rows = {
        "Hero": str(walk.chosen),
        "Position": f"{hero.x},{hero.y}  {state}",
        "Band": str(hero.priority),
        "Control": ", ".join(f"{colour} {COLOUR_NAMES[colour]}" if len(under) < 3 else str(colour) for colour in under),
        "Showing": ", ".join(shown),
        "Palette": f"{walk.palette}, {walk.rules} rules",
        "Light": tester.time,
    }
    for label, value in rows.items():
        canvas.text(label, _PANEL_X, y, FAINT)
        y = canvas.text(value, _VALUE_X, y, ALERT if label == "Position" and state else INK)
    x = _PANEL_X
    for overlay, label in {"bands": "Bands", "reach": "Reach", "undither": "Undither", "findings": "Check"}.items():
        canvas.text(label, x, y + 1, GOOD if overlay in tester.overlays else FAINT)
        x += 5 * len(label) + 9
    canvas.fill(Rect(y + 14, _PANEL_X, y + 15, _PANEL_X + _PANEL_WIDTH), PANEL)
    _details(tester, canvas, y + 18)


def _details(tester: Tester, canvas: Canvas, y: int) -> None:
    room = (BAR.bottom - y) // LINE
    if tester.inspection:
        y = canvas.text("Pixel {},{} was painted by".format(*tester.inspection.pixel), _PANEL_X, y, ACCENT)
        strokes = tester.inspection.strokes
        if len(strokes) >= room:
            y = canvas.text(f"{len(strokes) - room + 2} earlier strokes, then", _PANEL_X, y, FAINT)
            strokes = strokes[2 - room :]
        for stroke in strokes:
            canvas.fill(Rect(y, _PANEL_X, y + 8, _PANEL_X + 8), FAINT)
            canvas.swatch(Rect(y + 1, _PANEL_X + 1, y + 7, _PANEL_X + 7), stroke.colour * 0x11)
            canvas.text(f"{stroke.command} {stroke.name}", _PANEL_X + 11, y)
            y = canvas.text(f"{PLANE_NAMES[stroke.plane]} {stroke.colour}", _PANEL_X + 98, y, FAINT)
        if not strokes:
            canvas.text("no command", _PANEL_X, y)
    elif "findings" in tester.overlays:
        for finding in tester.findings[: room // 2]:
            y = canvas.text(
                f"command {finding.command}",
                _PANEL_X,
                canvas.text(f"{finding.severity}: {finding.rule}", _PANEL_X, y, ALERT),
                FAINT,
            )
        if not tester.findings:
            canvas.text("No errors or warnings.", _PANEL_X, y, GOOD)
    else:
        canvas.text(_HINT, _PANEL_X, y, FAINT, lines=room)


def _footer(tester: Tester, canvas: Canvas) -> None:
    walk, scrubbed = tester.walk, tester.scrubbed
    picture, source = walk.drawing.picture, walk.game.resource("pic", walk.number)
    canvas.fill(BAR, PANEL)
    done = BAR.width if scrubbed is None else BAR.width * (scrubbed + 1) // len(picture)
    canvas.fill(BAR._replace(right=BAR.left + done), FAINT if scrubbed is None else ACCENT)
    if scrubbed is None:
        reloaded = f"; reloaded {tester.reloads}x" if tester.reloads else ""
        file = source.path.relative_to(walk.game.path).as_posix()
        line = f"{len(picture):,} commands, {len(picture.data):,} bytes, from {file}{reloaded}"
    else:
        line = f"Command {scrubbed} at byte {picture.offsets[scrubbed]}: {command_text(picture.command(scrubbed))}"
    y = canvas.text(line, ROOM.left, BAR.bottom + 4, FAINT if scrubbed is None else INK) + 3
    if tester.problem:
        brief = tester.problem.removeprefix(f"{tester.walk.game.path.parent}{os.sep}")
        canvas.text(f"Keeping the last good frame. {brief}", ROOM.left, y, ALERT, lines=4)
    elif tester.inspection or tester.findings:
        canvas.text(
            tester.inspection.sentence if tester.inspection else tester.findings[0].message, ROOM.left, y, lines=4
        )
    elif source.caution:
        canvas.text(f"{source.caution}.", ROOM.left, y, ALERT, lines=4)
