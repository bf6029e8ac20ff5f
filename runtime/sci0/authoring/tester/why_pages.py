"""These pages answer "why?": what changed a variable, printed a message, claimed a sentence or loaded a script."""

from collections.abc import Sequence
from functools import partial

from sci0.analysis.values import Spec
from sci0.analysis.wording import wording_of
from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK, Colour
from sci0.authoring.debugger.listings import CodeBrowser, CodePlace
from sci0.authoring.debugger.script_memory import LOCALS_PART, OBJECTS_PART, script_memory
from sci0.authoring.debugger.sentences import NearMiss, SpecOutcome, TriedSpec
from sci0.authoring.debugger.stack import CallFrame, StackCopy
from sci0.authoring.tester.answers import ChangeAnswer, MessageAnswer, ScriptAnswer, SentenceAnswer
from sci0.authoring.tester.elements import Page, Paragraph, Row, minutes_and_seconds, paragraph_row, section
from sci0.authoring.tester.questions import ChangeCause, LastChange
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.state import Tester
from sci0.driver.transcript import Sentence
from sci0.formats.vocab import WordClass
from sci0.phrasing import counted

_MOST_MISSES = 4
_MOST_WANTED_WORDS = 3  # that are named for one miss
_MOST_QUOTED = 160  # characters of a line of source or of a message
_WENT_ANOTHER_WAY = Paragraph(
    "sci0 cannot tell, because the game goes another way when it is replayed with what you have saved since. "
    "Make it happen again, and then ask.",
    ALERT,
)
_CAUSES_WITHOUT_A_LINE = {
    ChangeCause.SOUND: "The sound driver did that, as the sound sent a cue or ended.",
    ChangeCause.AUTHOR: "You did that, in the tester.",
    ChangeCause.START: "No script did that. It came from --set, from your scene, or from entering the room.",
    ChangeCause.RESTORED: "It came with a saved game.",
    ChangeCause.LOADED: "The script was loaded as the game started, before any line had run.",
}
_OUTCOMES = {
    SpecOutcome.FAILED: ("", INK),
    SpecOutcome.MATCHED: ("matched", GOOD),
    SpecOutcome.CLAIMED: ("claimed it", GOOD),
}


def back_row(tester: Tester, label: str) -> Row:
    return Row(f"< {label}", on_click=partial(tester.inspector.show_answer, None), colour=ACCENT)


def place_row(tester: Tester, label: str, place: CodePlace | None, colour: Colour = INK, remark: str = "") -> Row:
    """This row gives the line of a place, and a click shows it in the source view."""
    line = tester.debugger.code.line_at(place)
    if place is None or line is None:
        return Row(label, "no line", colour=FAINT, remark=remark)
    return Row(
        label, tester.debugger.code.describe(place), partial(tester.inspector.show_place, place), colour, remark=remark
    )


def _stack_rows(tester: Tester, stack: StackCopy, marked: CallFrame | None = None) -> list[Row]:
    code = tester.debugger.code
    rows = [
        place_row(tester, stack.title(frame, code), frame.place, ACCENT if frame is marked else INK)
        for frame in stack.frames
    ]
    return [section("The calls under way, innermost first"), *rows] if rows else []


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _MOST_QUOTED else f"{text[:_MOST_QUOTED]}..."


def _line_paragraphs(code: CodeBrowser, introduction: str, stack: StackCopy, frame: CallFrame) -> list[Paragraph]:
    """These paragraphs name a frame's line and quote it."""
    line = code.line_at(frame.place)
    if line is None:
        return [Paragraph(f"{introduction} {stack.title(frame, code)}, whose script is gone or is not the game's.")]
    return [
        Paragraph(f"{introduction} {code.describe(frame.place)}, in {stack.title(frame, code)}"),
        Paragraph(_shortened(line.text), GOOD),
    ]


def _when(room: RunningRoom, change: LastChange) -> str:
    position = room.timeline.position_of(change.point.tick)
    if change.point.on_timeline or position > 0:
        return f"on tick {change.point.tick:,} ({minutes_and_seconds(position)})"
    return f"on tick {change.point.tick:,}, before your play began"


def _cause_paragraphs(code: CodeBrowser, change: LastChange) -> list[Paragraph]:
    stack = change.stack
    if not stack or not stack.frames:
        return [Paragraph(_CAUSES_WITHOUT_A_LINE.get(change.cause, "The interpreter did that as it started the game."))]
    if change.cause is ChangeCause.LOADED:
        introduction = "The script was loaded by"
    elif change.cause is ChangeCause.CLONED:
        introduction = "The object was made by"
    elif kernel_call := stack.kernel_call(code):
        introduction = f"By the kernel call {kernel_call} at"
    else:
        introduction = "By"
    return _line_paragraphs(code, introduction, stack, stack.frames[0])


# A variable or a property


def change_page(tester: Tester, room: RunningRoom, answer: ChangeAnswer) -> Page:
    inspector, debugger = tester.inspector, tester.debugger
    watched, change = answer.watched, answer.change
    address = watched.address_in(room.running)
    names = room.running.names
    heading = str(watched) if address is None else f"{watched} is {names.value(room.running.heap.word(address))}"
    rows = [back_row(tester, "Back to the list")]
    summary = [_WENT_ANOTHER_WAY]
    if change:
        value = (change.stack.names if change.stack else names).value
        if change.old is None:
            what = f"It began as {value(change.new)}"
        else:
            what = f"It changed from {value(change.old)} to {value(change.new)}"
        summary = [Paragraph(f"{what} {_when(room, change)}."), *_cause_paragraphs(debugger.code, change)]
        if change.point.on_timeline or (change.stack and change.stack.frames):
            rows.append(Row("Rewind to there", on_click=partial(inspector.rewind_to, answer)))
        if change.old is not None:
            rows.append(Row("The change before that", on_click=partial(inspector.ask_about_earlier_change, answer)))
    is_up_to_date = answer.is_latest and change and address and room.running.heap.word(address) == change.new
    if address is not None and not is_up_to_date:
        rows.append(Row("Its latest change", on_click=partial(inspector.ask_about_change, watched)))
    is_watched = watched in debugger.watchpoints
    toggle = partial(debugger.toggle_watchpoint, watched)
    rows.append(Row("Pause when it changes", "on" if is_watched else "off", toggle, ACCENT if is_watched else FAINT))
    if change and change.stack:
        rows += _stack_rows(tester, change.stack)
    return Page(heading, rows=rows, summary=summary)


# A message


def message_page(tester: Tester, room: RunningRoom, answer: MessageAnswer) -> Page:
    origin = answer.origin
    summary = [Paragraph(f'"{_shortened(answer.dialog.text)}"')]
    rows = [back_row(tester, "All sentences and messages")]
    if origin is None:
        return Page("A message", rows=rows, summary=[*summary, _WENT_ANOTHER_WAY])
    if origin.frame:
        summary += _line_paragraphs(tester.debugger.code, "Printed by", origin.stack, origin.frame)
    if origin.entry:
        filled_in = ", as Format filled it in" if origin.is_formatted else ""
        summary.append(Paragraph(f"It is number {origin.entry.number} of text.{origin.entry.resource:03}{filled_in}."))
    else:
        summary.append(Paragraph("It comes from a script, and not from a text resource."))
    return Page("A message", rows=rows + _stack_rows(tester, origin.stack, origin.frame), summary=summary)


# A sentence


def sentence_summary(sentence: Sentence) -> list[Paragraph]:
    """These paragraphs say how the words of a sentence were understood, and whether anything claimed it."""
    paragraphs = []
    if sentence.words:
        words = ", ".join(f"{word.text} ({_class_names(word.classes)})" for word in sentence.words)
        paragraphs.append(Paragraph(words))
    if not sentence.understood:
        paragraphs.append(Paragraph("The parser did not understand it, so no Said was tried.", ALERT))
    elif not sentence.claimed:
        paragraphs.append(Paragraph("No Said claimed it.", ALERT))
    return paragraphs


def _class_names(classes: int) -> str:
    """This function names a word's classes briefly: IMPERATIVE_VERB and INDICATIVE_VERB are both "verb"."""
    names = [(word_class.name or "").lower().rpartition("_")[2] for word_class in WordClass if classes & word_class]
    return " or ".join(dict.fromkeys(names))


def sentence_page(tester: Tester, room: RunningRoom, answer: SentenceAnswer) -> Page:
    rows = [back_row(tester, "All sentences and messages")]
    if claims := [spec for spec in answer.tried if spec.outcome is SpecOutcome.CLAIMED]:
        rows += [section("Claimed by"), _spec_row(tester, room, claims[-1], with_outcome=False)]
    if answer.misses:
        rows.append(section("The nearest misses"))
    for miss in answer.misses[:_MOST_MISSES]:
        row = _spec_row(tester, room, miss.spec)
        rows += [row, paragraph_row(_why_it_missed(room, answer.sentence, miss), ALERT, row.on_click)]
    if answer.tried:
        rows.append(section(f"{counted(len(answer.tried), 'spec')} tried, in order"))
        rows += [_spec_row(tester, room, spec) for spec in answer.tried]
    return Page(f"> {answer.sentence.text}", rows=rows, summary=sentence_summary(answer.sentence))


def _spec_row(tester: Tester, room: RunningRoom, spec: TriedSpec, with_outcome: bool = True) -> Row:
    """This row gives a spec and the line on which the author wrote it, which may be far from the call of Said."""
    remark, colour = _OUTCOMES[spec.outcome]
    remark = remark if with_outcome else ""
    label = wording_of(room.game).spell(spec.script, spec.data)
    if line := tester.debugger.code.line_of_spec(spec.spec_place, spec.call_place):
        return Row(label, str(line), partial(tester.inspector.show_line, line), colour, remark=remark)
    return place_row(tester, label, spec.call_place, colour, remark)


def _why_it_missed(room: RunningRoom, sentence: Sentence, miss: NearMiss) -> str:
    wording = wording_of(room.game)
    spelt = wording.words_of(miss.spec.script or 0, Spec(0, miss.spec.data))
    typed = next((word.text for word in sentence.words if word.group == miss.typed), "")
    wanted = _alternatives([spelt.get(group, "any word") for group in miss.wanted])
    if miss.typed is None:
        return f"The sentence lacks {wanted}."
    return f'It fails on "{typed}", and wants {wanted}.' if miss.wanted else f'It does not allow "{typed}".'


def _alternatives(words: Sequence[str]) -> str:
    shown = " or ".join(words[:_MOST_WANTED_WORDS])
    return f"{shown}..." if len(words) > _MOST_WANTED_WORDS else shown


# A script on the heap


def script_page(tester: Tester, room: RunningRoom, answer: ScriptAnswer) -> Page:
    running = room.running
    heading = running.names.script(answer.script)
    rows = [back_row(tester, "The whole heap")]
    if not running.machine.scripts.find(answer.script):
        return Page(heading, "The game has disposed of this script.", rows)
    memory = script_memory(running.names, answer.script)
    total = sum(memory.parts.values())
    for part, size in memory.parts.items():
        label = "globals" if part == LOCALS_PART and answer.script == 0 else part
        rows.append(Row(label, f"{size:,}", bar=size / total))
    summary = [_WENT_ANOTHER_WAY]
    if load := answer.load:
        summary = [Paragraph(f"It came {_when(room, load)}."), *_cause_paragraphs(tester.debugger.code, load)]
        rows += _stack_rows(tester, load.stack) if load.stack else []
    if OBJECTS_PART in memory.parts:
        rows.append(section("Its objects"))
    for address, size in sorted(memory.objects.items(), key=lambda entry: -entry[1]):
        rows.append(Row(running.names.object(address), f"{size:,}", partial(tester.open_object, address)))
    return Page(f"{heading} takes {total:,} bytes", rows=rows, summary=summary)
