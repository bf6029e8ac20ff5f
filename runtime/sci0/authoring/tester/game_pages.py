"""These are the side panel's pages that look into a running game: Room, Objects, Variables, Said and Heap."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sci0.analysis.conventions import ROOM_SCRIPT, SIDES
from sci0.analysis.wording import wording_of
from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, Colour
from sci0.authoring.debugger.change_ticks import NOT_YET
from sci0.authoring.debugger.variables import ListedVariable, NamedProperty, NamedVariable, Watchable, list_variables
from sci0.authoring.tester.elements import Page, Paragraph, Row, RowKind, minutes_and_seconds, paragraph_row, section
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.source_page import source_page
from sci0.authoring.tester.state import Tab, Tester, ValueEdit, compile_problems
from sci0.authoring.tester.why_pages import sentence_summary
from sci0.driver.actions import InstantAction, SendMessage, SetGlobal, SetLocal, Target
from sci0.driver.objects import GameObject
from sci0.driver.running_game import RunningGame
from sci0.driver.transcript import Sentence
from sci0.formats.words import word
from sci0.graphics.planes import CONTROL_BIT, colours_of, control_name
from sci0.kernel.sound.scheduler import NowPlaying
from sci0.pmachine.memory import HEAP_END, HEAP_START
from sci0.pmachine.usage import usage

HEAP_BYTES = HEAP_END - HEAP_START
_MOST_COMPILE_ERRORS = 4  # on the Room page
_MOST_ENTRIES = 200  # of the transcript, on the Said page
_MOST_RECENT_ELEMENTS = 3  # of one array; a buffer would otherwise fill the top of the list of variables
_HOW_TO_ASK = "Click a name to see what changed it, or a number to change it."
_SHOWN_IN_HEXADECIMAL = ("signal", "illegalBits")  # these properties are sets of bits
_NOT_LISTED = ("species", "superClass", "-info-", "name")  # these properties belong to the interpreter


def _object_row(tester: Tester, label: str, target: GameObject | None, remark: str = "") -> Row:
    """This function returns a row that names an object, and opens it when it is clicked."""
    if target is None:
        return Row(label, "none", colour=FAINT)
    return Row(label, f"{target.name}{remark}", partial(tester.open_object, target.address))


# The Room page


def _room_page(tester: Tester, room: RunningRoom) -> Page:
    if (crash := room.timeline.crash) and not room.debugger.pause:
        details = [Paragraph(line.strip()) for line in crash.excerpt.splitlines()]
        show = Row("Show the line that failed", on_click=partial(tester.open, Tab.SOURCE), colour=ACCENT)
        return Page("The game has crashed", rows=[show], text=[Paragraph(str(crash), ALERT), *details])
    rows = _room_rows(tester, room.running)
    rows += [Row("Unbuilt source", file, colour=ACCENT) for file in room.unbuilt.files]
    rows += [section("The ego"), *_ego_rows(tester, room.running)]
    return Page(
        f"Room {room.number}  {room.game.name('script', room.number)}", rows=rows, summary=_compile_errors(room)
    )


def _compile_errors(room: RunningRoom) -> list[Paragraph]:
    problems = compile_problems(room.unbuilt.error) if room.unbuilt.error else []
    paragraphs = [Paragraph(problem, ALERT) for problem in problems[:_MOST_COMPILE_ERRORS]]
    if len(problems) > _MOST_COMPILE_ERRORS:
        paragraphs.append(Paragraph(f"There are {len(problems)} errors in all. sci0 build lists them.", FAINT))
    return paragraphs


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
    source = tester.debugger.code.title(running.room_number)
    rows.append(Row("Source", source, partial(tester.open, Tab.SOURCE)))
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
    """This function returns a row that shows a Script's state, and how long it still waits before the next."""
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


# The Objects and Variables pages


def _value_row(
    tester: Tester, room: RunningRoom, watched: Watchable, value: int, setter: Callable[[int], InstantAction]
) -> Row:
    """A click on the name asks what changed the value. One on the value opens its object, or else edits the number."""
    label = watched.name
    ask = partial(tester.inspector.ask_about_change, watched)
    if target := room.running.objects.at(value):
        return Row(label, target.name, partial(tester.open_object, target.address), GOOD, on_label_click=ask)
    text = f"${value & 0xFFFF:04x}" if label in _SHOWN_IN_HEXADECIMAL else str(word(value))
    edit = ValueEdit(label, text, lambda new_value: room.change(setter(new_value)))
    return Row(label, text, partial(tester.start_edit, edit), on_label_click=ask)


def _objects_page(tester: Tester, room: RunningRoom) -> Page:
    running = room.running
    if chosen := running.objects.at(tester.chosen_address):
        return _properties_page(tester, room, chosen)
    cast = running.cast
    rows = [section("The cast")] if cast else []
    for member in cast:
        pose = ", ".join(f"{name} {member.get(name)}" for name in ("view", "loop", "cel"))
        place = f"at {member.get('x')},{member.get('y')}"
        rows.append(Row(member.name, pose, partial(tester.open_object, member.address), remark=place))
    rows.append(section("Other objects"))
    for other in running.objects:
        if other not in cast:
            kind = next(iter(other.classes), "")
            rows.append(Row(other.name, kind, partial(tester.open_object, other.address), FAINT))
    return Page("Objects", "Click an object to see its properties.", rows, searchable=True)


def _properties_page(tester: Tester, room: RunningRoom, chosen: GameObject) -> Page:
    target = Target.of(room.running, chosen)

    def set_property(name: str, value: int) -> InstantAction:
        return SendMessage(target, name, (value,))

    rows = [Row("< All objects", on_click=partial(tester.open_object, 0), colour=ACCENT)]
    rows += [_object_row(tester, "holds", member) for member in chosen.members()]
    for name, value in chosen.properties.items():
        if name not in _NOT_LISTED:
            watched = NamedProperty(chosen.address, chosen.name, name)
            rows.append(_value_row(tester, room, watched, value, partial(set_property, name)))
    ancestry = " > ".join(chosen.classes) or "This is a class"
    return Page(chosen.name, f"{ancestry}.\n{_HOW_TO_ASK}", rows, searchable=True)


def _variables_page(tester: Tester, room: RunningRoom) -> Page:
    listed = {entry.variable: entry for entry in list_variables(room.running, tester.inspector.changes)}
    recent = _recently_changed(tester, listed)

    def row_of(entry: ListedVariable) -> Row:
        script = entry.variable.script
        setter = partial(SetLocal, script, entry.number) if script else partial(SetGlobal, entry.number)
        remarks = [room.debugger.code.title(script)] if script else []
        if entry.changed_on not in (None, NOT_YET):
            remarks.append(minutes_and_seconds(room.timeline.position_of(entry.changed_on)))
        return replace(_value_row(tester, room, entry.variable, entry.value, setter), remark=",  ".join(remarks))

    rooms_own: list[ListedVariable] = []
    set_earlier: list[ListedVariable] = []
    unchanged: list[ListedVariable] = []
    for variable, entry in listed.items():
        if variable in recent:
            continue
        if variable.script and variable.script == room.number:
            rooms_own.append(entry)
        else:
            (unchanged if entry.changed_on is None else set_earlier).append(entry)
    groups = {
        "Changed during your play": [listed[variable] for variable in recent],
        "The room's locals": rooms_own,
        "Set earlier": set_earlier,
        "Never changed": unchanged,
    }
    rows = [row for heading, group in groups.items() if group for row in (section(heading), *map(row_of, group))]
    note = _HOW_TO_ASK
    if not room.running.globals.names:
        note += " To see the globals' names, compile script 0, so that its .sco file is up to date."
    return Page("Globals and locals", note, rows, searchable=True)


def _recently_changed(tester: Tester, listed: dict[NamedVariable, ListedVariable]) -> dict[NamedVariable, None]:
    """This function puts the latest change first as the page opens, with only a few elements of any one array.

    After that a variable keeps its place, so that one which changes all the time can still be clicked.
    """
    changed = [entry for entry in listed.values() if entry.changed_on not in (None, NOT_YET)]
    changed.sort(key=lambda entry: entry.changed_on or 0, reverse=True)
    elements: Counter[tuple[int, str]] = Counter()
    shown = []
    for entry in changed:
        array = entry.variable.script, entry.variable.name.partition("[")[0]
        elements[array] += 1
        if elements[array] <= _MOST_RECENT_ELEMENTS:
            shown.append(entry.variable)
    inspector = tester.inspector
    kept = [variable for variable in inspector.recently_changed if variable in shown]
    inspector.recently_changed = [variable for variable in shown if variable not in kept] + kept
    return dict.fromkeys(inspector.recently_changed)


# The Said page


def _said_page(tester: Tester, room: RunningRoom) -> Page:
    """The page reads as a conversation. The last sentence also has its words' classes, and the spec that claimed it."""
    transcript, timeline = room.running.transcript, room.timeline
    entries, sentences = transcript.entries, transcript.sentences
    rows = []
    first_seen = 0 if timeline.start.room is None else timeline.first_transcript_entry  # the opening was skipped
    for index in range(max(len(entries) - _MOST_ENTRIES, first_seen), len(entries)):
        entry = entries[index]
        ask = partial(tester.inspector.ask_about_entry, index)
        if isinstance(entry, Sentence):
            outcome, colour = _outcome_of(entry)
            rows.append(Row(f"> {entry.text}", outcome, ask, colour))
            if entry is sentences[-1]:
                rows += [paragraph_row(text, FAINT, ask) for text in _how_it_was_taken(room, entry)]
        elif entry.text.strip():
            is_input_line = entry.has_field and index + 1 < len(entries) and isinstance(entries[index + 1], Sentence)
            if not is_input_line:
                rows.append(Row(" ".join(entry.text.split()), on_click=ask, kind=RowKind.QUOTATION))
    note = "Click a sentence to see the specs that were tried, or a message to see the line that printed it."
    if not rows:
        note = "Type a sentence in the room to see how the game parses it, and what it answers."
    return Page("Sentences and messages", note, rows, grows_at_end=True)


def _outcome_of(sentence: Sentence) -> tuple[str, Colour]:
    if not sentence.understood:
        return "not understood", ALERT
    return ("claimed", GOOD) if sentence.claimed else ("not claimed", ALERT)


def _how_it_was_taken(room: RunningRoom, sentence: Sentence) -> list[str]:
    texts = [paragraph.text for paragraph in sentence_summary(sentence)]
    if sentence.claimed and sentence.matches:
        match = sentence.matches[-1]
        place = "" if match.script is None else f" in {room.running.names.script(match.script)}"
        spec = wording_of(room.game).spell(match.script, match.spec)
        texts.append(f"(Said {spec}) claimed it, for {match.receiver}{place}")
    return texts


# The Heap page


def _heap_page(tester: Tester, room: RunningRoom) -> Page:
    heap = room.running.heap
    uses = usage(room.running.names)
    largest_use = max(size for _, size in uses)
    openers = {
        room.running.names.script(script): partial(tester.inspector.ask_about_script, script)
        for script, _ in room.running.machine.scripts.loaded()
    }
    rows = [Row(purpose, f"{size:,}", openers.get(purpose), bar=size / largest_use) for purpose, size in uses]
    note = f"{heap.free_bytes():,} of {HEAP_BYTES:,} bytes free; largest block {heap.largest_block():,}."
    note += " Click a script to see its parts, and what loaded it."
    return Page("What is using the heap", note, rows)


GAME_PAGES: dict[Tab, Callable[[Tester, RunningRoom], Page]] = {
    Tab.ROOM: _room_page,
    Tab.OBJECTS: _objects_page,
    Tab.VARIABLES: _variables_page,
    Tab.SAID: _said_page,
    Tab.HEAP: _heap_page,
    Tab.SOURCE: source_page,
}
