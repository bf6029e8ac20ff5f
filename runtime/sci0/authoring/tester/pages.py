"""The side panel's pages. Those that need a running game are in `game_pages`."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK
from sci0.authoring.inspect.history import Stroke, explain_colour, pixel_history
from sci0.authoring.tester import game_pages
from sci0.authoring.tester.page import Page, Row, matching
from sci0.authoring.tester.picture_room import PictureRoom
from sci0.authoring.tester.state import Tab, Tester
from sci0.authoring.tester.view import hero_rows
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.images import Frame
from sci0.formats.pic import parse_picture
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import palette_rules
from sci0.graphics.planes import COLOUR_NAMES, CONTROL, EGA, PLANE_NAMES, VISUAL, Rect, control_name

_HELP = {
    "Saving": "Leave this window open beside your editor. Each save shows at once.",
    "Walking": "The arrows and the keypad walk; Home, End, PgUp and PgDn go diagonally.",
    "Inspect and Move": "A right click walks. A middle click puts the hero there, and {0}H at the marked pixel.",
    "Other keys": "{0}[ and {0}] go to the previous and next room. {0}F searches the list on view. F11 fills the "
    "screen, and F12 saves a screenshot. {1}F10 corrects to 4:3, and {2}Q quits.",
}
_GAME_KEYS = "Typing goes to the game, so our keys need Alt. Add Shift to give the game an Alt key that we use."


def page_of(tester: Tester) -> Page:
    try:
        if tester.running and tester.tab in game_pages.PAGES:
            page = game_pages.PAGES[tester.tab](tester, tester.running)
        else:
            page = _PAGES[tester.tab](tester)
    except Sci0Error as error:  # as when a script has damaged the heap
        return Page(tester.tab.name.title(), text=[(str(error), ALERT)])
    if not page.searchable:
        return page
    rows = matching(page.rows, tester.search)
    return replace(page, rows=rows, text=() if rows else [("Nothing matches.", FAINT)])


def _picture(tester: Tester) -> Page:
    assert isinstance(tester.room, PictureRoom)
    walk, game = tester.room.walk, tester.room.game
    picture, source, mover = walk.drawing.picture, game.resource("pic", walk.number), walk.hero.mover
    state = "in a wall" if walk.stuck else "blocked" if mover and mover.refused else "free"
    rows = [
        Row("Hero", str(walk.chosen)),
        *hero_rows(tester),
        Row("State", state, colour=INK if state == "free" else ALERT),
        Row("Commands", f"{len(picture):,}"),
        Row("Bytes", f"{len(picture.data):,}"),
        Row("From", source.path.relative_to(game.path).as_posix()),
    ]
    return Page(f"pic.{walk.number:03} {game.name('pic', walk.number)}", "The picture alone: no script runs.", rows)


@lru_cache(maxsize=1)
def _history(drawing: Drawing, x: int, y: int) -> tuple[list[Stroke], str]:
    strokes = pixel_history(drawing.picture, x, y, drawing.rules.name, drawing.rules.selected)
    return strokes, explain_colour(drawing, x, y)


def _pixel(tester: Tester) -> Page:
    backdrop = tester.room.backdrop
    if tester.measured:
        return _rectangle(tester, tester.measured)
    if not (tester.pixel and backdrop):
        return Page("Pixel", "Choose Inspect, and click a pixel for the commands that painted it, or drag to measure.")
    strokes, sentence = _history(backdrop.drawing, *tester.pixel)
    rows = [
        Row(f"{each.command} {each.name}", _ink(each), partial(tester.scrub, each.command), swatch=each.colour)
        for each in strokes
    ]
    heading = "Pixel {},{} of pic.{:03}".format(*tester.pixel, backdrop.number)
    return Page(heading, sentence + " Click a command to draw up to it." * bool(rows), rows)


def _ink(stroke: Stroke) -> str:
    if stroke.plane == CONTROL:
        return control_name(stroke.colour)
    return f"{PLANE_NAMES[stroke.plane]} {COLOUR_NAMES[stroke.colour] if stroke.plane == VISUAL else stroke.colour}"


def _rectangle(tester: Tester, rect: Rect) -> Page:
    top, left, bottom, right = rect.top, rect.left, rect.bottom - 1, rect.right - 1
    texts = (
        f"(gEgo inRect: {left} {top} {right} {bottom})",
        f"left {left} top {top} right {right} bottom {bottom}",
        f"{left} {top} {right} {bottom}",
        f"{left} {right} {top} {bottom}",
        f"{top} {left} {rect.bottom} {rect.right}",
    )
    uses = ("", "", "x y x y", "x x y y", "for Graph")
    rows = [Row(text, use, partial(tester.copy, text)) for text, use in zip(texts, uses, strict=True)]
    return Page(f"A rectangle of {rect.width} by {rect.height}", "Click a line to copy it.", rows)


def _check(tester: Tester) -> Page:
    backdrop, verdict = tester.room.backdrop, tester.verdict
    text = [("Checking...", FAINT)] if verdict is None else [(verdict.problem, ALERT)] if verdict.problem else []
    for finding in verdict.findings if verdict else ():
        heading = ", ".join(filter(None, (f"{finding.severity}: {finding.rule}", finding.place)))
        text += [(heading, ALERT if finding.severity == "error" else ACCENT), (f"{finding.message}\n", INK)]
    name = f"pic.{backdrop.number:03}" if backdrop else "no picture"
    name = f"script.{tester.room.number:03}" if tester.tab is Tab.SCRIPT else name
    return Page(f"Check of {name}", text=text or [("No errors or warnings.", GOOD)])


def _thumbnail(game: Game, number: int) -> Frame | str:
    """Or else why there is nothing to see."""
    try:
        return _drawn(game.read("pic", number)) if game.has("pic", number) else f"pic.{number:03} is missing"
    except Sci0Error:
        return f"pic.{number:03} is damaged"


@lru_cache(maxsize=128)
def _drawn(picture: bytes) -> Frame | str:
    pixels = Drawing(parse_picture(picture), palette_rules("sierra")).run().planes[VISUAL]
    return Frame(pixels.copy(), EGA) if np.ptp(pixels) else f"picture is all {COLOUR_NAMES[pixels[0, 0]]}"


def _joined(first: str = "", second: str = "") -> str:
    return second if first in second else f"{first}: {second}" if second else first


def _rooms(tester: Tester) -> Page:
    room, game, rows = tester.room, tester.room.game, []
    for number, picture in room.others().items():
        names = (game.name("script", number) if tester.running else "", game.name("pic", picture))
        label = _joined(*(name for name in names if name not in ("", f"n{picture:03}")))
        act, colour = partial(tester.enter, number), ACCENT if number == room.number else INK
        value = "" if picture == number else f"pic.{picture:03}"
        rows.append(Row(f"{number}   {label}", value, act, colour, thumbnail=partial(_thumbnail, game, picture)))
    return Page(
        "Rooms" if tester.running else "Pictures", "Type to search. Enter opens the first.", rows=rows, searchable=True
    )


def _help(tester: Tester) -> Page:
    prefixes = ("Alt+", "Ctrl+Shift+", "Ctrl+Shift+") if tester.running else ("", "", "Ctrl+")
    topics = ({"Keys": _GAME_KEYS} if tester.running else {}) | _HELP
    text = []
    for topic, words in topics.items():
        text += [(topic, FAINT), (words.format(*prefixes) + "\n", INK)]
    return Page("Help", "Point at a button to be told what it does.", text=text)


_PAGES: dict[Tab, Callable[[Tester], Page]] = {
    Tab.ROOM: _picture,
    Tab.PIXEL: _pixel,
    Tab.CHECK: _check,
    Tab.SCRIPT: _check,
    Tab.ROOMS: _rooms,
    Tab.HELP: _help,
}
