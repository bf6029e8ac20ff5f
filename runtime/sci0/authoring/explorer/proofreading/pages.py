"""This module writes a page to proofread for each room, and the section of the report that leads to those pages."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from html import escape

from sci0.analysis.effects import Site
from sci0.analysis.locations import Location
from sci0.analysis.survey import Survey
from sci0.analysis.values import ScriptObject, Spec
from sci0.authoring.checks.report_parts import PAGE, ReportParts, ReportSection, page_head
from sci0.authoring.explorer.proofreading.exchanges import DialogText, Exchange
from sci0.authoring.explorer.proofreading.proofreader import Inspection
from sci0.authoring.explorer.proofreading.sheet import AnswerKind, AnswerRow, Sheet
from sci0.authoring.explorer.results import Results
from sci0.driver.actions import (
    EGO,
    Action,
    Click,
    EnterRoom,
    MoveActor,
    MoveMouse,
    Press,
    Say,
    SendMessage,
    SetGlobal,
    SetLocal,
    Target,
    WalkTo,
    WalkToControl,
    WalkToEdge,
)
from sci0.errors import Sci0Error
from sci0.formats.container import Key
from sci0.phrasing import counted

_FOLDER = "proofread"
_ANCHOR = "proofread"
_HEADINGS = {
    AnswerKind.OWN_ANSWER: "The room's answers",
    AnswerKind.UNANSWERED: "Sentences that showed no text",
    AnswerKind.WITHOUT_SENTENCE: "Text that needs no sentence",
    AnswerKind.SHARED_ANSWER: "Answers from regions, and other scripts that rooms share",
    AnswerKind.GENERAL_ANSWER: "Sentences that got the game's general answers",
}


def proofreading_section(survey: Survey, results: Results) -> list[ReportSection]:
    """This function returns the report's section, with its pages, or none if no room has said anything."""
    exchanges: dict[int, list[Exchange]] = defaultdict(list)
    inspections: dict[int, list[Inspection]] = defaultdict(list)
    for exchange in results.observed(Exchange):
        exchanges[exchange.room].append(exchange)
    for inspection in results.observed(Inspection):
        inspections[inspection.exchange.room].append(inspection)
    sheets = [Sheet(survey.conventions, room, exchanges[room], inspections[room]) for room in sorted(exchanges)]
    if not sheets:
        return []
    book = _Pages(survey, sheets)
    pages = {f"{_FOLDER}/{_file_of(sheet)}": partial(book.page, index) for index, sheet in enumerate(sheets)}
    return [
        ReportSection(_ANCHOR, "Proofreading", f"{counted(len(sheets), 'room')} to proofread", book.contents, pages)
    ]


def _file_of(sheet: Sheet) -> str:
    return f"room-{sheet.room:03}.html"


class _Pages:
    """This class makes the HTML of a game's sheets."""

    def __init__(self, survey: Survey, sheets: list[Sheet]) -> None:
        self._survey = survey
        self._sheets = sheets

    def contents(self, parts: ReportParts) -> Iterator[str]:
        yield (
            '<p class="hint">Each room has a page with every sentence that was tried, and its answer. The yellow words '
            'are things that the room\'s description mentions, but that "look" does not know.</p>'
        )
        yield from self._tiles([sheet for sheet in self._sheets if sheet.has_own_text], parts)
        if others := [sheet for sheet in self._sheets if not sheet.has_own_text]:
            yield f"<details><summary>{counted(len(others), 'room')} with only general answers</summary>"
            yield from self._tiles(others, parts)
            yield "</details>"

    def _tiles(self, sheets: list[Sheet], parts: ReportParts) -> Iterator[str]:
        yield '<div class="sheets">'
        for sheet in sheets:
            key = Key("script", sheet.room)
            things = escape(", ".join(thing.phrase for thing in sheet.unknown_things))
            yield (
                f'<a href="{_FOLDER}/{_file_of(sheet)}">{parts.images.plane(parts.picture_of(key)) or "<i></i>"}'
                f"<span><b>{escape(parts.title(key))}</b><small>{counted(sheet.sentence_count, 'sentence')}</small>"
                f"<em>{things}</em></span></a>\n"
            )
        yield "</div>"

    def page(self, index: int, parts: ReportParts) -> Iterator[str]:
        sheet = self._sheets[index]
        key = Key("script", sheet.room)
        yield page_head(f"explore: {parts.title(key)}")
        yield f"<header><h1>{escape(parts.title(key))} <small>{counted(sheet.sentence_count, 'sentence')}</small></h1>"
        yield f"<nav>{''.join(self._links(index))}</nav></header>"
        yield f'<div class="proof"><aside>{parts.images.plane(parts.picture_of(key))}'
        yield from self._unknown_things(sheet)
        yield "</aside><main>"
        for kind, heading in _HEADINGS.items():
            if rows := [row for row in sheet.rows if row.kind is kind]:
                yield f'<h2>{heading}</h2><table class="{kind.name.lower()}">'
                yield from (self._row(row, sheet, parts) for row in rows)
                yield "</table>"
        yield "</main></div>"
        yield from parts.images.definitions()

    def _links(self, index: int) -> Iterator[str]:
        for sheet in self._sheets[max(index - 1, 0) : index]:
            yield f'<a class="clean" href="{_file_of(sheet)}">&larr; Room {sheet.room}</a>'
        yield f'<a class="clean" href="../{PAGE}#{_ANCHOR}">All rooms</a>'
        for sheet in self._sheets[index + 1 : index + 2]:
            yield f'<a class="clean" href="{_file_of(sheet)}">Room {sheet.room} &rarr;</a>'

    def _unknown_things(self, sheet: Sheet) -> Iterator[str]:
        if sheet.unknown_things:
            yield '<h3>Mentioned, but unknown to "look"</h3><dl>'
            for thing in sheet.unknown_things:
                answer = " ".join(shown.text for shown in thing.exchange.texts)
                yield f"<dt>look <mark>{escape(thing.phrase)}</mark> <small>{_why_unknown(thing)}</small>"
                yield f"<dd>{escape(answer)}"
            yield "</dl>"

    def _row(self, row: AnswerRow, sheet: Sheet, parts: ReportParts) -> str:
        """This method returns a row of the table for each of an answer's texts. The first also has the sentences."""
        first = row.exchanges[0]
        actions = dict.fromkeys(self._wording(exchange.action, parts) for exchange in row.exchanges)
        tag = "kbd" if first.sentence else "i"
        said = " ".join(f"<{tag}>{escape(action)}</{tag}>" for action in actions)
        setting = list(dict.fromkeys(self._setting(action, parts) for action in first.setting))
        if first.is_forced:
            setting.append("forced")
        if setting and row.kind is not AnswerKind.GENERAL_ANSWER:
            said += f"<small>{escape(', '.join(setting))}</small>"
        effects = "".join(f"<ins>{escape(effect)}</ins>" for effect in first.effects)
        answers = [_text_html(shown, sheet.unknown_things) for shown in row.texts] or [""]
        answers[-1] += effects
        places = [self._place(shown, first, parts) for shown in row.texts] or [self._spec_place(first, parts)]
        cells = [f"<td>{answer}<td>{place}" for answer, place in zip(answers, places, strict=True)]
        return f'<tbody><tr><th rowspan="{len(cells)}">{said}{"<tr>".join(cells)}</tbody>\n'

    # Words for actions

    def _wording(self, action: Action | None, parts: ReportParts) -> str:
        match action:
            case None:
                return "waiting"
            case Say(sentence):
                return sentence
            case EnterRoom(room, previous):
                return "entering" if previous in (room, None) else f"entering from room {previous}"
            case Click(x, y, modifiers):
                return f"{'right-click' if modifiers else 'click'} at {x},{y}"
            case Press(str(key)):
                return f"the {key} key"
            case MoveActor(_, x, y):
                return f"at {x},{y}"
            case MoveMouse(x, y):
                return f"pointing at {x},{y}"
            case WalkTo() | WalkToEdge() | WalkToControl():
                return "walking"
            case SetGlobal(number, value):
                return f"{_variable_name(parts, 0, number)} = {value}"
            case SetLocal(script, number, value):
                return f"{_variable_name(parts, script, number)} = {value}"
            case SendMessage(Target(name), "get" | "put" as message, (int(item), *_)) if name == EGO:
                for found in self._survey.rewards.items[item : item + 1]:
                    return f"{'with' if message == 'get' else 'without'} {found.name}"
        return action.scene_line()

    def _setting(self, action: Action, parts: ReportParts) -> str:
        wording = self._wording(action, parts)
        if isinstance(action, Say):
            return f'after "{wording}"'
        return f"after {wording}" if action.by_player and not isinstance(action, MoveMouse) else wording

    # Where a text comes from

    def _place(self, shown: DialogText, exchange: Exchange, parts: ReportParts) -> str:
        """This method returns the source line of a text, and its numbers if it is in a text resource."""
        owner = self._owner_of_spec(exchange) if shown is exchange.texts[0] else None
        if owner:
            place = _line(parts.sources.locate_site(Site(owner.script, owner)), owner.script)
        elif shown.caller:
            place = _line(parts.sources.locate(*shown.caller), shown.caller.script)
        else:
            place = ""
        places = self._text_resources.get(shown.text, [])
        own = [(number, index) for number, index in places if shown.caller and number == shown.caller.script]
        return place + "".join(f"<br>text {number}, {index}" for number, index in (own or places)[:1])

    def _spec_place(self, exchange: Exchange, parts: ReportParts) -> str:
        """This method returns the line of the last spec that a sentence has matched."""
        for match in exchange.sentence.matches[-1:] if exchange.sentence else ():
            for site, call in self._survey.calls("Said"):
                spec = next(iter(call.arguments), None)
                if isinstance(spec, Spec) and (site.script, spec.offset) == (match.script, match.offset):
                    return _line(parts.sources.locate_site(site), site.script)
        return ""

    def _owner_of_spec(self, exchange: Exchange) -> ScriptObject | None:
        """This method returns the object, such as a Feature, that keeps the spec of a sentence's noun in a property."""
        matches = exchange.sentence.matches if exchange.sentence else ()
        owners = (self._owners_of_specs.get((match.script, match.offset)) for match in reversed(matches))
        return next(filter(None, owners), None)

    @cached_property
    def _owners_of_specs(self) -> dict[tuple[int | None, int], ScriptObject]:
        return {
            (found.script, value.offset): found
            for found in self._survey.program.all_objects()
            for value in found.properties.values()
            if isinstance(value, Spec)
        }

    @cached_property
    def _text_resources(self) -> dict[str, list[tuple[int, int]]]:
        """This maps each text to the numbers of the resources that have it, and its index in each."""
        game = self._survey.game
        places = defaultdict(list)
        for number in game.numbers("text"):
            with suppress(Sci0Error):
                for index, text in enumerate(game.text(number)):
                    places[text].append((number, index))
        return places


def _line(location: Location | None, script: int) -> str:
    if location is None:
        return f"script {script}"
    name = f"{location.file.rpartition('/')[2]}:{location.line}"
    return f'<span title="{escape(location.with_caveat)}">{"near " if location.doubt else ""}{escape(name)}</span>'


def _variable_name(parts: ReportParts, script: int, number: int) -> str:
    names = parts.sources.variable_names(script)
    return (number < len(names) and names[number]) or f"{'local' if script else 'global'}{number}"


def _why_unknown(thing: Inspection) -> str:
    sentence = thing.exchange.sentence
    if thing.noun_group is None:
        return "not in the vocabulary"
    return "no spec for it" if sentence and sentence.understood else "the parser refuses it"


def _text_html(shown: DialogText, unknown_things: list[Inspection]) -> str:
    """This function returns a text with its title and buttons. The unknown things that it mentions are marked."""
    phrases = [re.escape(thing.phrase) for thing in unknown_things if thing.description == shown.text]
    pieces = re.split(rf"\b({'|'.join(phrases)})\b", shown.text) if phrases else [shown.text]
    text = "".join(
        f"<mark>{escape(piece)}</mark>" if index % 2 else escape(piece) for index, piece in enumerate(pieces)
    )
    title = f"<b>{escape(shown.title)}</b> " if shown.title else ""
    return title + text.strip() + "".join(f"<samp>{escape(button)}</samp>" for button in shown.buttons)
