"""The side panel's pages on a running game."""

from collections.abc import Callable
from functools import lru_cache, partial

from sci0.analysis.outline import SIDES
from sci0.authoring.canvas import ACCENT, ALERT, FAINT, GOOD, INK, Colour
from sci0.authoring.tester.deeds import Deed, SetGlobal, SetProperty
from sci0.authoring.tester.page import Page, Row
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.state import Edit, Tab, Tester
from sci0.authoring.tester.values import parse_value
from sci0.authoring.tester.view import hero_rows
from sci0.driver.objects import GameObject
from sci0.driver.running_game import RunningGame
from sci0.driver.transcript import Dialog, Sentence
from sci0.formats.said import group_names, parse_spec, spec_text
from sci0.formats.vocab import WordClass, parse_words
from sci0.graphics.planes import colours_of, control_name
from sci0.pmachine.memory import HEAP_END, HEAP_START
from sci0.pmachine.usage import usage

HEAP_BYTES = HEAP_END - HEAP_START
_MOST_SENTENCES = 12
_BITS = ("signal", "illegalBits", "-info-")
_FIXED = ("species", "superClass", "-info-", "name")


def _link(tester: Tester, label: str, target: GameObject | None, more: str = "") -> Row:
    if target is None:
        return Row(label, "none", colour=FAINT)
    return Row(label, f"{target.name}{more}", partial(tester.choose, target.address))


def _room(tester: Tester, room: RunningRoom) -> Page:
    live, crash = room.live, room.session.crash
    if crash:
        return Page("The game has crashed", text=[(f"{crash}\n", ALERT), (crash.excerpt, INK)])
    here, hero = live.room, live.ego
    rows = [_link(tester, "Room", here), Row("Picture", ", ".join(str(number) for number, _ in room.kernel.pictures))]
    if here:
        exits = [f"{side} {here[side]}" for side in SIDES if here.get(side)]
        rows += [Row("Exits", ", ".join(exits) or "none"), Row("Horizon", str(here.get("horizon")))]
    if (previous := live.room_globals.previous) is not None:
        came_from = live.globals[previous]  # a room that is entered from nowhere is told its own number
        rows.append(Row("Came from", "no other room" if came_from == room.number else str(came_from)))
    rows += _script_rows(tester, "Script", live.room_script) or [_link(tester, "Script", None)]
    for each in live.cast:
        rows += _script_rows(tester, f"{each.name}'s script", each.part("script"))
    rows += [Row(""), _link(tester, "Hero", hero), *hero_rows(tester)]
    if hero:
        walls = map(control_name, colours_of(hero.get("illegalBits")))
        rows.append(Row("Stopped by", " ".join(walls) or "nothing"))
    for label, allowed in {"May walk": live.has_control, "May type": live.has_input}.items():
        rows.append(Row(label, "yes" if allowed else "no", colour=INK if allowed else ALERT))
    rows += [_link(tester, "Carries", thing) for thing in live.items if hero and thing.part("owner") == hero]
    return Page(f"Room {room.number}  {room.game.name('script', room.number)}", rows=rows)


def _script_rows(tester: Tester, label: str, script: GameObject | None) -> list[Row]:
    if script is None:
        return []
    waits = "".join(f", {script[unit]} {unit}" for unit in ("cycles", "seconds") if script.get(unit) > 0)
    return [_link(tester, label, script, f", state {script.get('state')}{waits}")]


def _editable(tester: Tester, room: RunningRoom, label: str, value: int, deed: Callable[[int], Deed]) -> Row:
    """A click leads to the object that it holds, or else offers to change it."""
    if target := room.live.object_at(value):
        return Row(label, target.name, partial(tester.choose, target.address), GOOD)
    text = f"${value & 0xFFFF:04x}" if label in _BITS else str(value)
    if label in _FIXED:
        return Row(label, text, colour=FAINT)
    edit = Edit(label, text, lambda typed: room.session.do(deed(parse_value(typed))))
    return Row(label, text, partial(setattr, tester, "edit", edit))


def _objects(tester: Tester, room: RunningRoom) -> Page:
    live = room.live
    if chosen := live.object_at(tester.chosen):
        change = partial(SetProperty, chosen.address, room.scene_name(chosen.address))
        rows = [Row("< All objects", act=partial(tester.choose, 0), colour=ACCENT)]
        rows += [_link(tester, "holds", each) for each in chosen.members()]
        values = {name: value for name, value in chosen.properties.items() if name not in _FIXED}
        rows += [_editable(tester, room, name, value, partial(change, name)) for name, value in values.items()]
        return Page(
            chosen.name, f"{' > '.join(chosen.classes) or 'A class'}. Click a number to change it.", rows, (), True
        )
    cast = live.cast
    rows = [Row(each.name, _pose(each), partial(tester.choose, each.address), ACCENT) for each in cast]
    others = [each for each in live.objects if each not in cast]
    rows += [Row(each.name, "".join(each.classes[:1]), partial(tester.choose, each.address)) for each in others]
    return Page("Objects", "The cast comes first.", rows, searchable=True)


def _pose(each: GameObject) -> str:
    return "{},{}  view {} {}/{}".format(*map(each.get, ("x", "y", "view", "loop", "cel")))


def _globals(tester: Tester, room: RunningRoom) -> Page:
    variables = room.live.globals
    rows = [
        _editable(tester, room, variables.name(number), variables[number], partial(SetGlobal, number))
        for number in range(len(variables))
    ]
    note = "Click a number to change it." + ("" if variables.names else " Names come from script 0's .sco file.")
    return Page("Globals", note, rows, searchable=True)


def _said(tester: Tester, room: RunningRoom) -> Page:
    told: list[list[tuple[str, Colour]]] = []
    answer = ""
    for entry in reversed(room.live.transcript.entries):
        if isinstance(entry, Dialog):
            answer = "" if entry.has_field else " ".join(entry.text.split())
        elif len(told) < _MOST_SENTENCES:
            told.append([*_sentence(room.live, entry), (f'"{answer}"\n' if answer else "", FAINT)])
            answer = ""
    note = "The newest is first." if told else "Type something in the room."
    return Page("Sentences", note, text=[line for lines in told for line in lines])


@lru_cache(maxsize=1)
def _group_names(words: bytes) -> dict[int, str]:
    return group_names(parse_words(words))


def _sentence(live: RunningGame, sentence: Sentence) -> list[tuple[str, Colour]]:
    """A compiled spec knows only groups of synonyms, so it is shown in the words that were typed."""
    words = (f"{word.text} ({_kinds(word.classes)})" for word in sentence.words)
    lines = [(f"> {sentence.text}", ACCENT), *([(", ".join(words), INK)] if sentence.words else [])]
    names = _group_names(live.machine.parser.vocabulary.words) | {word.group: word.text for word in sentence.words}
    for match in sentence.matches:
        claimed = sentence.claimed and match is sentence.matches[-1]
        place = "" if match.script is None else f" in {live.names.script(match.script)}"
        spec = f"(Said '{spec_text(parse_spec(match.spec), names)}')"
        lines.append((f"{spec} {'claimed it' if claimed else 'matched'}, for {match.receiver}{place}", GOOD))
    if not sentence.claimed:
        lines.append(("No Said claimed it." if sentence.understood else "The parser did not understand it.", ALERT))
    return lines


def _kinds(classes: int) -> str:
    names = ((kind.name or "").lower().rpartition("_")[2] for kind in WordClass if classes & kind)
    return " or ".join(dict.fromkeys(names))


def _heap(tester: Tester, room: RunningRoom) -> Page:
    uses, heap = usage(room.live.names), room.live.machine.heap
    rows = [Row(purpose, f"{size:,}", share=size / uses[0][1]) for purpose, size in uses]
    note = f"{heap.free_bytes():,} of {HEAP_BYTES:,} bytes are free, at most {heap.largest_block():,} in one block."
    return Page("What fills the heap", note, rows)


PAGES: dict[Tab, Callable[[Tester, RunningRoom], Page]] = {
    Tab.ROOM: _room,
    Tab.OBJECTS: _objects,
    Tab.GLOBALS: _globals,
    Tab.SAID: _said,
    Tab.HEAP: _heap,
}
