"""A proofreader notes the exchanges in one room, and looks at the things that the room's descriptions mention."""

from collections.abc import Iterator
from typing import NamedTuple

from sci0.authoring.explorer.corpus import FuzzCase
from sci0.authoring.explorer.harness import Ending, Execution, Harness
from sci0.authoring.explorer.proofreading.exchanges import Exchange
from sci0.authoring.explorer.proofreading.mentions import mentions
from sci0.authoring.explorer.strategy import Turn
from sci0.driver.actions import Action, ChooseMenuItem, Dismiss, EnterRoom, Press, Say, Wait
from sci0.driver.transcript import Sentence
from sci0.phrasing import counted

LOOK = "look"
_SETTING_ACTIONS = 4  # An exchange keeps this many of the latest actions before it.


class Inspection(NamedTuple):
    """An inspection is a look at a thing that one of a room's descriptions mentions."""

    phrase: str  # a noun, or a modifier and a noun
    description: str
    exchange: Exchange

    @property
    def noun_group(self) -> int | None:
        """This is the word group of the noun, or None if that is not in the vocabulary."""
        words = self.exchange.sentence.words if self.exchange.sentence else ()
        return words[-1].group if len(words) > len(self.phrase.split()) else None

    @property
    def is_answered(self) -> bool:
        """A look is answered if the room itself says something, or if it matches a spec that names the thing."""
        callers = (shown.caller for shown in self.exchange.texts[:1])
        is_own = any(caller and caller.script == self.exchange.room for caller in callers)
        return is_own or self.noun_group in self.exchange.named_groups


class Proofreader:
    """A proofreader adds exchanges and inspections to the observations of a fuzzer's turns."""

    def __init__(self, harness: Harness, room: int) -> None:
        self._harness = harness
        self._room = room
        self._noted: set[object] = set()
        self._descriptions: dict[str, str] = {}  # by each phrase that is to be looked at
        self._waiting: dict[Action, str] = {}  # the phrase of each look that is still to be played

    def read(self, case: FuzzCase, execution: Execution, turn: Turn) -> list[FuzzCase]:
        """This method notes a test case that has just been played, and returns the cases that are to follow it up."""
        exchange = self._exchange(case, execution)
        if exchange is None:
            return []
        key = exchange.action if isinstance(exchange.action, Say) else None, exchange.texts, exchange.is_forced
        if key not in self._noted:
            self._noted.add(key)
            turn.observations.append(exchange)
        if exchange.is_forced or not isinstance(exchange.action, Say):
            return []
        if phrase := self._waiting.pop(exchange.action, None):
            turn.observations.append(Inspection(phrase, self._descriptions[phrase], exchange))
        return [FuzzCase(case.entry, (*case.actions[:-1], look)) for look in self._new_looks(exchange)]

    def _exchange(self, case: FuzzCase, execution: Execution) -> Exchange | None:
        """This method returns the exchange of a case in which a sentence was typed, or the room said something."""
        reaction = execution.reaction
        action = case.actions[-1] if case.actions else None
        if execution.ending is Ending.REFUSED or isinstance(action, ChooseMenuItem) or not reaction.statuses:
            return None
        entries = self._harness.running.transcript.entries[reaction.first_entry :]
        sentence = next((entry for entry in entries if isinstance(entry, Sentence)), None)
        texts = tuple(dict.fromkeys(self._harness.dialog_callers.texts_since(reaction.first_entry, self._room)))
        if not (sentence if isinstance(action, Say) else any(text.caller for text in texts)):
            return None
        earlier = (*execution.earlier, *case.actions[:-1])
        setting = [step for step in earlier if not isinstance(step, Wait | Dismiss | Press | EnterRoom)]
        return Exchange(
            room=self._room,
            action=None if isinstance(action, Wait) else action,
            texts=texts,
            sentence=sentence if isinstance(action, Say) else None,
            effects=() if isinstance(action, EnterRoom) else tuple(self._effects(execution)),
            setting=tuple(setting[-_SETTING_ACTIONS:]),
            is_forced=execution.is_forced,
        )

    def _effects(self, execution: Execution) -> Iterator[str]:
        first, last = execution.reaction.first, execution.reaction.last
        if points := last.score - first.score:
            yield f"{'+' if points > 0 else '-'}{counted(abs(points), 'point')}"
        yield from (f"gets {self._harness.item_names[item]}" for item in sorted(last.items - first.items))
        yield from (f"loses {self._harness.item_names[item]}" for item in sorted(first.items - last.items))
        if last.room != first.room:
            yield f"goes to room {last.room}"
        if execution.ending is Ending.CRASHED:
            yield "crashes"

    def _new_looks(self, exchange: Exchange) -> Iterator[Say]:
        for phrase, text in self._phrases(exchange):
            if phrase not in self._descriptions:
                self._descriptions[phrase] = text
                look = Say(f"{LOOK} {phrase}")
                self._waiting[look] = phrase
                yield look

    def _phrases(self, exchange: Exchange) -> Iterator[tuple[str, str]]:
        """This method yields what a player may look at after an exchange, each with the text that mentions it.

        That is each thing in the room's description, which is the first answer to "look". In any of the room's texts,
        it is also a thing with the word before it, such as "open grave", if the game knows both words.
        """
        lexicon = self._harness.sentence_maker.lexicon
        for index, shown in enumerate(exchange.texts):
            script = shown.caller.script if shown.caller else None
            is_description = exchange.action == Say(LOOK) and index == 0 and script != 0
            if is_description or script == self._room:
                for noun, modifier in mentions(shown.text, lexicon):
                    if is_description:
                        yield noun, shown.text
                    if modifier.isalpha() and lexicon.look_up(modifier) and lexicon.look_up(noun):
                        yield f"{modifier.lower()} {noun}", shown.text
