"""This module makes the page that the side panel shows. Most that need a running game are in `game_pages`."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK
from sci0.authoring.inspect.history import Stroke, explain_colour, pixel_history
from sci0.authoring.tester import why_pages
from sci0.authoring.tester.answers import (
    Answer,
    ChangeAnswer,
    MessageAnswer,
    ScriptAnswer,
    ScriptChoice,
    SentenceAnswer,
)
from sci0.authoring.tester.background_checks import CheckOutcome
from sci0.authoring.tester.elements import Page, Paragraph, Row, key_name, paragraph_row, section
from sci0.authoring.tester.game_pages import GAME_PAGES, describe_playing, ego_position_rows
from sci0.authoring.tester.picture_room import PictureRoom
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.source_page import script_choice_page
from sci0.authoring.tester.state import Tab, Tester
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.images import Frame
from sci0.formats.pic import parse_picture
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import palette_rules
from sci0.graphics.planes import COLOUR_NAMES, CONTROL, EGA, PLANE_NAMES, VISUAL, Rect, control_name

_THUMBNAILS_KEPT = 128  # this is more than most games have rooms; each takes 60 KB


def page_of(tester: Tester) -> Page:
    """This function returns the page of the open tab, with only the rows that match the search."""
    try:
        if tester.running_room and tester.inspector.answer:
            page = _answer_page(tester, tester.running_room, tester.inspector.answer)
        elif tester.running_room and tester.tab in GAME_PAGES:
            page = GAME_PAGES[tester.tab](tester, tester.running_room)
        else:
            page = _PAGES[tester.tab](tester)
    except Sci0Error as error:  # a script may have damaged the heap, for example
        return Page(tester.tab.name.title(), text=[Paragraph(str(error), ALERT)])
    if not (page.searchable and page.rows):
        return page
    rows = page.rows_matching(tester.search)
    return replace(page, rows=rows, text=() if rows else [Paragraph("Nothing matches.", FAINT)])


def _answer_page(tester: Tester, room: RunningRoom, answer: Answer) -> Page:
    match answer:
        case ChangeAnswer():
            return why_pages.change_page(tester, room, answer)
        case MessageAnswer():
            return why_pages.message_page(tester, room, answer)
        case SentenceAnswer():
            return why_pages.sentence_page(tester, room, answer)
        case ScriptAnswer():
            return why_pages.script_page(tester, room, answer)
        case ScriptChoice():
            return script_choice_page(tester, room)


# The Room page of a picture alone


def _picture_page(tester: Tester) -> Page:
    room = tester.room
    assert isinstance(room, PictureRoom)
    picture = room.backdrop.drawing.picture
    file = room.game.resource("pic", room.number).path
    if room.ego_is_in_a_wall:
        state = Row("State", "in a wall", colour=ALERT)
    elif room.ego_is_blocked:
        state = Row("State", "blocked", colour=ALERT)
    else:
        state = Row("State", "free")
    rows = [
        Row("Ego", str(room.chosen_view)),
        *ego_position_rows(tester),
        state,
        Row("Commands", f"{len(picture):,}"),
        Row("Bytes", f"{len(picture.data):,}"),
        Row("File", file.relative_to(room.game.path).as_posix()),
    ]
    heading = f"{room.title} {room.game.name('pic', room.number)}"
    return Page(heading, "This is the picture alone. No script is running.", rows)


# The Pixel page


def _pixel_page(tester: Tester) -> Page:
    if tester.measured_rect:
        return _rectangle_page(tester, tester.measured_rect)
    backdrop = tester.room.backdrop
    if not (tester.marked_pixel and backdrop):
        return Page("Pixel", "Choose Inspect. Then click a pixel to see which commands painted it, or drag to measure.")
    x, y = tester.marked_pixel
    strokes, note = _history(backdrop.drawing, x, y)
    rows = []
    for stroke in strokes:
        draw_up_to_it = partial(tester.draw_up_to, stroke.command)
        rows.append(Row(f"{stroke.command} {stroke.name}", _colour_of(stroke), draw_up_to_it, swatch=stroke.colour))
    if rows:
        note += " Click a command to draw the picture up to it."
    return Page(f"Pixel {x},{y} of pic.{backdrop.number:03}", note, rows)


@lru_cache(maxsize=1)
def _history(drawing: Drawing, x: int, y: int) -> tuple[list[Stroke], str]:
    """This function returns the commands that painted a pixel, and a sentence that explains its colour."""
    strokes = pixel_history(drawing.picture, x, y, drawing.rules.name, drawing.rules.selected)
    return strokes, explain_colour(drawing, x, y)


def _colour_of(stroke: Stroke) -> str:
    if stroke.plane == CONTROL:
        return control_name(stroke.colour)
    colour = COLOUR_NAMES[stroke.colour] if stroke.plane == VISUAL else stroke.colour
    return f"{PLANE_NAMES[stroke.plane]} {colour}"


def _rectangle_page(tester: Tester, rect: Rect) -> Page:
    """This function returns the page for a measured rectangle, with its edges in several forms to copy.

    Scripts give the edges of a rectangle in several orders. Only Graph wants one past the bottom and the right.
    """
    top, left = rect.top, rect.left
    bottom, right = rect.bottom - 1, rect.right - 1
    forms = [
        (f"(gEgo inRect: {left} {top} {right} {bottom})", ""),
        (f"left {left} top {top} right {right} bottom {bottom}", ""),
        (f"{left} {top} {right} {bottom}", "x y x y"),
        (f"{left} {right} {top} {bottom}", "x x y y"),
        (f"{top} {left} {rect.bottom} {rect.right}", "for Graph"),
    ]
    rows = [Row(text, remark, partial(tester.copy, text)) for text, remark in forms]
    return Page(f"A rectangle of {rect.width} by {rect.height}", "Click a line to copy it.", rows)


# The Check page


def _check_page(tester: Tester) -> Page:
    rows = []
    for resource, outcome in tester.check_outcomes.items():
        rows += [section(str(resource)), *_finding_rows(outcome)]
    return Page("Errors and warnings", rows=rows)


def _finding_rows(outcome: CheckOutcome | None) -> list[Row]:
    if outcome is None:
        return [paragraph_row("Checking...", FAINT)]
    if outcome.problem:
        return [paragraph_row(outcome.problem, ALERT)]
    rows = []
    for finding in outcome.findings:
        heading = f"{finding.severity}: {finding.rule}"
        if finding.location:
            heading += f", {finding.location.with_caveat}"
        elif finding.place:
            heading += f", {finding.place}"
        rows += [
            paragraph_row(heading, ALERT if finding.severity == "error" else ACCENT),
            paragraph_row(finding.message),
        ]
    return rows or [paragraph_row("No errors or warnings.", GOOD)]


# The Sounds page


def _sounds_page(tester: Tester) -> Page:
    game, preview = tester.room.game, tester.sound.preview
    if not game.numbers("sound"):
        return Page("Sounds", "This game has no sounds.")
    in_game = tester.running_room.running.sound.now_playing() if tester.running_room else None
    if preview:
        note = f"You are listening to {describe_playing(preview)}.\nClick it again to stop it."
    elif in_game:
        note = f"The game is playing {describe_playing(in_game)}.\nClick a sound to listen to it instead."
    else:
        note = "No sound is playing.\nClick a sound to listen to it."
    rows = []
    for number in game.numbers("sound"):
        label = f"{number}   {_given_name(game, 'sound', number)}"
        listen = partial(tester.sound.toggle_preview, number)
        if preview and preview.number == number:
            rows.append(Row(label, "listening", listen, ACCENT))
        else:
            rows.append(Row(label, "in the game" if in_game and in_game.number == number else "", listen))
    return Page("Sounds", note, rows, searchable=True)


def _given_name(game: Game, kind: str, number: int) -> str:
    """This function returns a resource's name in game.ini, unless that is only SCI Companion's placeholder."""
    name = game.name(kind, number)
    return "" if name == f"n{number:03}" else name


# The Rooms page


def _rooms_page(tester: Tester) -> Page:
    room, game = tester.room, tester.room.game
    rows = []
    for number, picture in room.destinations().items():
        script_name = _given_name(game, "script", number) if tester.running_room else ""
        rows.append(
            Row(
                f"{number}   {_room_name(script_name, _given_name(game, 'pic', picture))}",
                "" if picture == number else f"pic.{picture:03}",
                partial(tester.enter, number),
                ACCENT if number == room.number else INK,
                thumbnail=partial(_thumbnail, game, picture),
            )
        )
    heading = "Rooms" if tester.running_room else "Pictures"
    return Page(heading, "Type to search. Enter opens the first in the list.", rows, searchable=True)


def _room_name(script_name: str, picture_name: str) -> str:
    """This function joins the names that game.ini has for a room's script and picture, and repeats neither."""
    if script_name in picture_name:
        return picture_name
    return f"{script_name}: {picture_name}" if picture_name else script_name


def _thumbnail(game: Game, number: int) -> Frame | str:
    """This function returns a picture to be shown small, or else the reason why there is nothing to see."""
    if not game.has("pic", number):
        return f"pic.{number:03} is missing"
    try:
        return _draw_thumbnail(game.read("pic", number))
    except Sci0Error:
        return f"pic.{number:03} is damaged"


@lru_cache(maxsize=_THUMBNAILS_KEPT)
def _draw_thumbnail(picture: bytes) -> Frame | str:
    pixels = Drawing(parse_picture(picture), palette_rules("sierra")).run().planes[VISUAL]
    if np.ptp(pixels) == 0:
        return f"picture is all {COLOUR_NAMES[pixels[0, 0]]}"
    return Frame(pixels.copy(), EGA)


# The Help page


def _help_page(tester: Tester) -> Page:
    topics = {"Saving": "Leave this window open beside your editor. Whatever you save there shows here at once."}
    topics["Menus"] = "Press and release Alt to open the menus, and choose with the arrow keys and Enter."
    if tester.running_room:
        topics["Keys"] = (
            "What you type goes to the game, and so do Esc and F1 to F10. "
            "To send the game an Alt key that the tester uses, hold Shift too."
        )
        topics["Asking why"] = (
            "Click the name of a variable or a property, a sentence or a message on the Said page, or a script on the "
            "Heap page. In the source, click a line to pause there."
        )
    topics["Walking"] = (
        "Walk with the arrow keys or the keypad. Home, End, PgUp and PgDn walk diagonally. "
        "With Inspect or Move, right-click to walk, and middle-click to put the ego there."
    )
    rows = [row for topic, text in topics.items() for row in (section(topic), paragraph_row(text))]
    if tester.search.strip():
        rows = []
    for menu in tester.menus:
        rows.append(section(f"The {menu.title} menu"))
        rows += [Row(item.label, " or ".join(map(key_name, item.keys)), item.run, FAINT) for item in menu.commands]
    return Page("Help", rows=rows, searchable=True)


_PAGES: dict[Tab, Callable[[Tester], Page]] = {
    Tab.ROOM: _picture_page,
    Tab.PIXEL: _pixel_page,
    Tab.CHECK: _check_page,
    Tab.SOUNDS: _sounds_page,
    Tab.ROOMS: _rooms_page,
    Tab.HELP: _help_page,
}
