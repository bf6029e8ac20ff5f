"""The Source page goes with the source view. It has the stack of a paused game, and the places at which to pause."""

from functools import partial

from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK
from sci0.authoring.debugger.stack import CallFrame, FrameVariable, StackCopy
from sci0.authoring.tester.answers import ScriptChoice
from sci0.authoring.tester.elements import Page, Paragraph, Row, section
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.state import Tester
from sci0.authoring.tester.why_pages import back_row
from sci0.formats.source import quote
from sci0.pmachine.names import Names

_MOST_ELEMENTS = 8  # of an array, that its row shows
_MOST_CHARACTERS = 40  # of a buffer
_SHORTEST_TEXT = 3  # characters; a shorter run of them in an array is more likely a number


def source_page(tester: Tester, room: RunningRoom) -> Page:
    stack, frame = room.debugger.stack, tester.inspector.frame
    if stack is None or frame is None:
        rows = _pause_rows(tester, room)
        rows += [section("Scripts"), *_script_rows(tester, room)] if rows else _script_rows(tester, room)
        return Page("Source", "Click a script to read it.", rows, searchable=True)
    code, pause = room.debugger.code, room.debugger.pause
    line = code.line_at(stack.frames[0].place)
    where = f" at {line}" if line else ""
    rows = [section(f"Variables of {stack.title(frame, code)}"), *_variable_rows(tester, room, stack, frame)]
    rows.append(section("The calls under way, innermost first"))
    for number, other in enumerate(stack.frames):
        choose = partial(tester.inspector.choose_frame, number)
        colour = ACCENT if other.depth == frame.depth else INK
        rows.append(Row(stack.title(other, code), code.describe(other.place), choose, colour))
    rows += _pause_rows(tester, room)
    rows.append(
        Row("Open another script", on_click=partial(tester.inspector.show_answer, ScriptChoice()), colour=ACCENT)
    )
    if pause is None:
        return Page(f"Crashed{where}", rows=rows, summary=[Paragraph(str(room.timeline.crash), ALERT)])
    summary = [Paragraph(pause.change, GOOD)] if pause.change else []
    note = f"This is tick {pause.point.tick:,}" + ("." if pause.point.on_timeline else ", before your play began.")
    return Page(f"Paused{where}", note, rows, summary=summary)


def script_choice_page(tester: Tester, room: RunningRoom) -> Page:
    return Page("Scripts", rows=[back_row(tester, "Back to the stack"), *_script_rows(tester, room)], searchable=True)


def _script_rows(tester: Tester, room: RunningRoom) -> list[Row]:
    """These rows list the room's script, then the other loaded scripts, and then the rest."""
    loaded = dict(room.running.machine.scripts.loaded())
    return [
        Row(
            f"{script}   {room.debugger.code.title(script)}",
            "loaded" if script in loaded else "",
            partial(tester.inspector.show_script, script),
            FAINT if script in loaded else INK,
        )
        for script in sorted(room.game.numbers("script"), key=lambda other: (other != room.number, other not in loaded))
    ]


def _pause_rows(tester: Tester, room: RunningRoom) -> list[Row]:
    debugger = room.debugger
    rows = [
        Row(
            str(line),
            "remove",
            partial(debugger.toggle_breakpoint, line),
            FAINT,
            on_label_click=partial(tester.inspector.show_line, line),
        )
        for line in debugger.breakpoints
    ]
    rows += [
        Row(
            f"when {watched} changes",
            "remove",
            partial(debugger.toggle_watchpoint, watched),
            FAINT,
            on_label_click=partial(tester.inspector.ask_about_change, watched),
        )
        for watched in debugger.watchpoints
    ]
    return [section("The game pauses at"), *rows] if rows else []


def _variable_rows(tester: Tester, room: RunningRoom, stack: StackCopy, frame: CallFrame) -> list[Row]:
    code = room.debugger.code
    rows = []
    if frame.self_address:
        rows.append(_word_row(tester, stack.names, "self", frame.self_address, ""))
    for kind, variables in (("", stack.parameters(frame, code)), ("&tmp", stack.temporaries(frame, code))):
        for variable in variables:
            if not variable.address:
                rows.append(Row(variable.name, "not passed", colour=FAINT))
            elif variable.size > 1:
                rows.append(Row(f"[{variable.name} {variable.size}]", _array_text(stack.names, variable), remark=kind))
            else:
                rows.append(
                    _word_row(tester, stack.names, variable.name, stack.names.heap.word(variable.address), kind)
                )
    return rows or [Row("It has none.", colour=FAINT)]


def _word_row(tester: Tester, names: Names, label: str, value: int, remark: str) -> Row:
    if names.is_object(value):
        return Row(label, names.value(value), partial(tester.open_object, value), GOOD, remark=remark)
    return Row(label, names.value(value), remark=remark)


def _array_text(names: Names, array: FrameVariable) -> str:
    """This function shows an array as the text that it holds, or else by its first elements."""
    text = names.heap.text(array.address)[: 2 * array.size]
    if len(text) >= _SHORTEST_TEXT and text.isascii() and " ".join(text.split()).isprintable():
        return quote(text[:_MOST_CHARACTERS])
    words = names.heap.words(array.address, min(array.size, _MOST_ELEMENTS))
    return " ".join(map(names.value, words)) + (" ..." if array.size > _MOST_ELEMENTS else "")
