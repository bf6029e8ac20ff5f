"""These are the side panel's pages that look into a running game: Room, Objects, Globals, Said and Heap."""

from collections.abc import Callable
from functools import lru_cache, partial

from sci0.analysis.conventions import ROOM_SCRIPT, SIDES
from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD
from sci0.authoring.tester.elements import Page, Paragraph, Row
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.state import Tab, Tester, ValueEdit
from sci0.driver.actions import InstantAction, SendMessage, SetGlobal, Target
from sci0.driver.objects import GameObject
from sci0.driver.running_game import RunningGame
from sci0.driver.transcript import Dialog, Sentence
from sci0.formats.said import group_names, parse_spec, spec_text
from sci0.formats.vocab import WordClass, parse_words
from sci0.graphics.planes import CONTROL_BIT, colours_of, control_name
from sci0.kernel.sound.scheduler import NowPlaying
from sci0.pmachine.memory import HEAP_END, HEAP_START
from sci0.pmachine.usage import usage

HEAP_BYTES = HEAP_END - HEAP_START
_MOST_SENTENCES = 12  # on the Said page
_SHOWN_IN_HEXADECIMAL = ("signal", "illegalBits")  # these properties are sets of bits
_NOT_LISTED = ("species", "superClass", "-info-", "name")  # these properties belong to the interpreter


def _object_row(tester: Tester, label: str, target: GameObject | None, remark: str = "") -> Row:
    """This function returns a row that names an object, and opens it when it is clicked."""
    if target is None:
        return Row(label, "none", colour=FAINT)
    return Row(label, f"{target.name}{remark}", partial(tester.open_object, target.address))


# The Room page


def _room_page(tester: Tester, room: RunningRoom) -> Page:
    if crash := room.timeline.crash:
        return Page("The game has crashed", text=[Paragraph(f"{crash}\n", ALERT), Paragraph(crash.excerpt)])
    rows = [*_room_rows(tester, room.running), *_ego_rows(tester, room.running)]
    return Page(f"Room {room.number}  {room.game.name('script', room.number)}", rows=rows)


def _room_rows(tester: Tester, running: RunningGame) -> list[Row]:
    room = running.room
    pictures = ", ".join(str(number) for number, _ in running.kernel.pictures)
    rows = [_object_row(tester, "Room", room), Row("Picture", pictures)]
    if room:
        exits = [f"{side} {room[side]}" for side in SIDES if room.get(side)]
        rows += [Row("Exits", ", ".join(exits) or "none"), Row("Horizon", str(room.get("horizon")))]
    if running.room_globals.previous is not None:
        previous = running.globals[running.room_globals.previous]
        # A room that the tester enters from nowhere is told that the ego comes from that very room.
        rows.append(Row("Came from", "no other room" if previous == running.room_number else str(previous)))
    rows.append(Row("Sound", describe_playing(running.sound.now_playing()), partial(tester.open, Tab.SOUNDS)))
    rows.append(_script_row(tester, "Script", running.room_script))
    for member in running.cast:
        if script := member.get_object(ROOM_SCRIPT):
            rows.append(_script_row(tester, f"{member.name}'s script", script))
    return rows


def describe_playing(playing: NowPlaying | None) -> str:
    """This function says which sound is playing and how, and gives the last cue that the sound has sent."""
    if playing is None:
        return "none"
    parts = [f"sound.{playing.number:03}"]
    if playing.paused:
        parts.append("paused")
    elif playing.fading:
        parts.append("fading")
    elif playing.passes_left < 0:
        parts.append("looping")
    parts.append("no cue yet" if playing.last_cue is None else f"last cue {playing.last_cue}")
    return ", ".join(parts)


def _script_row(tester: Tester, label: str, script: GameObject | None) -> Row:
    """The row shows a Script's state, and how long it still waits before the next."""
    if script is None:
        return _object_row(tester, label, None)
    waits = "".join(f", {script[unit]} {unit}" for unit in ("cycles", "seconds") if script.get(unit) > 0)
    return _object_row(tester, label, script, f", state {script.get('state')}{waits}")


def _ego_rows(tester: Tester, running: RunningGame) -> list[Row]:
    ego = running.ego
    rows = [_object_row(tester, "Ego", ego), *ego_position_rows(tester)]
    if ego:
        walls = map(control_name, colours_of(ego.get("illegalBits")))
        rows.append(Row("Stopped by", " ".join(walls) or "nothing"))
    for label, allowed in (("May walk", running.has_control), ("May type", running.has_input)):
        rows.append(Row(label, "yes") if allowed else Row(label, "no", colour=ALERT))
    if ego:
        rows += [_object_row(tester, "Carries", item) for item in running.items if item.get_object("owner") == ego]
    return rows


def ego_position_rows(tester: Tester) -> list[Row]:
    """These rows say where the ego stands, and on which control colours. A picture alone has them too."""
    ego, kernel = tester.room.ego, tester.room.kernel
    if not ego:
        return []
    colours = colours_of(kernel.on_control(CONTROL_BIT, ego.base))
    return [
        Row("Position", f"{ego.x},{ego.y}", partial(tester.copy, f"{ego.x} {ego.y}")),
        Row("Band", str(kernel.bands.priority(ego.y))),
        Row("Stands on", " ".join(map(control_name, colours))),
    ]


# The Objects and Globals pages


def _value_row(
    tester: Tester, room: RunningRoom, label: str, value: int, setter: Callable[[int], InstantAction]
) -> Row:
    """A click on this row opens the object that the value points to, or else lets the author type another value."""
    if target := room.running.objects.at(value):
        return Row(label, target.name, partial(tester.open_object, target.address), GOOD)
    text = f"${value & 0xFFFF:04x}" if label in _SHOWN_IN_HEXADECIMAL else str(value)
    edit = ValueEdit(label, text, lambda new_value: room.timeline.perform(setter(new_value)))
    return Row(label, text, partial(tester.start_edit, edit))


def _objects_page(tester: Tester, room: RunningRoom) -> Page:
    running = room.running
    if chosen := running.objects.at(tester.chosen_address):
        return _properties_page(tester, room, chosen)
    cast = running.cast
    rows = []
    for member in cast:
        pose = "{},{}  view {} {}/{}".format(*map(member.get, ("x", "y", "view", "loop", "cel")))
        rows.append(Row(member.name, pose, partial(tester.open_object, member.address), ACCENT))
    for other in running.objects:
        if other not in cast:
            rows.append(Row(other.name, next(iter(other.classes), ""), partial(tester.open_object, other.address)))
    return Page("Objects", "The cast comes first. Click an object to see its properties.", rows, searchable=True)


def _properties_page(tester: Tester, room: RunningRoom, chosen: GameObject) -> Page:
    target = Target.of(room.running, chosen)

    def set_property(name: str, value: int) -> InstantAction:
        return SendMessage(target, name, (value,))

    rows = [Row("< All objects", on_click=partial(tester.open_object, 0), colour=ACCENT)]
    rows += [_object_row(tester, "holds", member) for member in chosen.members()]
    for name, value in chosen.properties.items():
        if name not in _NOT_LISTED:
            rows.append(_value_row(tester, room, name, value, partial(set_property, name)))
    ancestry = " > ".join(chosen.classes) or "This is a class"
    return Page(chosen.name, f"{ancestry}. Click a number to change it.", rows, searchable=True)


def _globals_page(tester: Tester, room: RunningRoom) -> Page:
    variables = room.running.globals
    rows = [
        _value_row(tester, room, variables.name(number), variables[number], partial(SetGlobal, number))
        for number in range(len(variables))
    ]
    note = "Click a number to change it."
    if not variables.names:
        note += " To see the globals' names, compile script 0, so that its .sco file is up to date."
    return Page("Globals", note, rows, searchable=True)


# The Said page


def _said_page(tester: Tester, room: RunningRoom) -> Page:
    paragraphs: list[Paragraph] = []
    sentences_shown = 0
    answer = ""  # going backwards, this is the first dialog after the sentence that comes next
    for entry in reversed(room.running.transcript.entries):
        if isinstance(entry, Dialog):
            answer = "" if entry.has_field else " ".join(entry.text.split())
            continue
        paragraphs += _sentence_paragraphs(room.running, entry)
        paragraphs.append(Paragraph(f'"{answer}"\n' if answer else "", FAINT))
        answer = ""
        sentences_shown += 1
        if sentences_shown == _MOST_SENTENCES:
            break
    note = "The newest is first." if paragraphs else "Type a sentence in the room to see how the game parses it."
    return Page("Sentences", note, text=paragraphs)


def _sentence_paragraphs(running: RunningGame, sentence: Sentence) -> list[Paragraph]:
    """A compiled Said spec holds only the numbers of word groups, so it is shown in the words that were typed."""
    paragraphs = [Paragraph(f"> {sentence.text}", ACCENT)]
    if sentence.words:
        paragraphs.append(
            Paragraph(", ".join(f"{word.text} ({_class_names(word.classes)})" for word in sentence.words))
        )
    names = _group_names(running.machine.parser.vocabulary.words) | {word.group: word.text for word in sentence.words}
    for match in sentence.matches:
        outcome = "claimed it" if sentence.claimed and match is sentence.matches[-1] else "matched"
        place = "" if match.script is None else f" in {running.names.script(match.script)}"
        spec = spec_text(parse_spec(match.spec), names)
        paragraphs.append(Paragraph(f"(Said '{spec}') {outcome}, for {match.receiver}{place}", GOOD))
    if not sentence.understood:
        paragraphs.append(Paragraph("The parser did not understand it.", ALERT))
    elif not sentence.claimed:
        paragraphs.append(Paragraph("No Said claimed it.", ALERT))
    return paragraphs


@lru_cache(maxsize=1)
def _group_names(vocabulary: bytes) -> dict[int, str]:
    return group_names(parse_words(vocabulary))


def _class_names(classes: int) -> str:
    """This function names a word's classes briefly: IMPERATIVE_VERB and INDICATIVE_VERB are both "verb"."""
    names = [(word_class.name or "").lower().rpartition("_")[2] for word_class in WordClass if classes & word_class]
    return " or ".join(dict.fromkeys(names))


# The Heap page


def _heap_page(tester: Tester, room: RunningRoom) -> Page:
    heap = room.running.heap
    uses = usage(room.running.names)
    largest_use = max(size for _, size in uses)
    rows = [Row(purpose, f"{size:,}", bar=size / largest_use) for purpose, size in uses]
    note = f"{heap.free_bytes():,} of {HEAP_BYTES:,} bytes free; largest block {heap.largest_block():,}."
    return Page("What is using the heap", note, rows)


GAME_PAGES: dict[Tab, Callable[[Tester, RunningRoom], Page]] = {
    Tab.ROOM: _room_page,
    Tab.OBJECTS: _objects_page,
    Tab.GLOBALS: _globals_page,
    Tab.SAID: _said_page,
    Tab.HEAP: _heap_page,
}
