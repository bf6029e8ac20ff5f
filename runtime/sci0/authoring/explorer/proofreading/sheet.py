"""A sheet is one room's exchanges, sorted for a person to read: each answer once, with all that led to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from sci0.analysis.conventions import Conventions
from sci0.authoring.explorer.proofreading.exchanges import DialogText, Exchange
from sci0.authoring.explorer.proofreading.proofreader import LOOK, Inspection
from sci0.driver.actions import Say


class AnswerKind(Enum):
    """These are the kinds of row, in the order in which a page has them."""

    OWN_ANSWER = auto()
    UNANSWERED = auto()
    WITHOUT_SENTENCE = auto()  # after a click, a walk or a wait
    SHARED_ANSWER = auto()  # from a region, or another script that rooms share
    GENERAL_ANSWER = auto()  # from the main script or the class library


@dataclass
class AnswerRow:
    """A row is one answer. Its exchanges all had that answer, and the first is the nearest to real play."""

    kind: AnswerKind
    texts: tuple[DialogText, ...]
    exchanges: list[Exchange] = field(default_factory=list)


class Sheet:
    """A sheet has the rows of one room, and the things that its descriptions mention but that "look" does not know."""

    def __init__(
        self, conventions: Conventions, room: int, exchanges: Iterable[Exchange], inspections: Iterable[Inspection]
    ) -> None:
        self._conventions = conventions
        self.room = room
        self._exchanges = sorted(exchanges, key=_distance_from_play)
        self.rows = sorted(self._rows(), key=self._reading_order)
        self.unknown_things = list(self._unknown_things({found.phrase: found for found in inspections}.values()))

    @property
    def sentence_count(self) -> int:
        return len({exchange.action for exchange in self._exchanges if exchange.sentence})

    @property
    def has_own_text(self) -> bool:
        return any(row.texts and row.kind is not AnswerKind.GENERAL_ANSWER for row in self.rows)

    def _rows(self) -> Iterable[AnswerRow]:
        """This method leaves out an exchange that would show the reader neither a new text nor a new sentence.

        An answer from a forced state may be one that no player gets. So it counts only for a text that is new.
        """
        rows: dict[object, AnswerRow] = {}
        shown: set[DialogText] = set()
        answered: set[tuple[object, DialogText | None]] = set()
        for exchange in self._exchanges:
            answer = exchange.action, next(iter(exchange.texts), None)
            is_new_answer = exchange.sentence and not exchange.is_forced and answer not in answered
            if is_new_answer or not shown.issuperset(exchange.texts):
                kind = self._kind_of(exchange)
                texts = exchange.texts if exchange.sentence else tuple(t for t in exchange.texts if t not in shown)
                specs = exchange.sentence and exchange.sentence.matches
                key = kind, texts or specs, exchange.effects, exchange.is_forced
                rows.setdefault(key, AnswerRow(kind, texts)).exchanges.append(exchange)
                shown.update(exchange.texts)
                answered.add(answer)
        return rows.values()

    def _reading_order(self, row: AnswerRow) -> tuple[int, bool, bool, int, int]:
        """The room's description comes first, and the rest follow in the order of the source."""
        is_description = any(exchange.action == Say(LOOK) for exchange in row.exchanges)
        script, offset = next((text.caller for text in row.texts if text.caller), None) or (self.room, 0)
        return row.kind.value, not is_description, script != self.room, script, offset

    def _unknown_things(self, inspections: Iterable[Inspection]) -> Iterator[Inspection]:
        """A thing is known if a look at it has been answered in any state, as a candle may be once there is light.

        A phrase of two words is listed only if the room knows its noun, so that the other word is to blame.
        """
        looks = [found for found in self._exchanges if found.sentence and found.sentence.text.startswith(LOOK)]
        known = {group for look in looks for group in look.named_groups}
        own_looks = [look for look in looks if self._kind_of(look) is AnswerKind.OWN_ANSWER]
        own = {group for look in own_looks for group in look.named_groups}
        for found in inspections:
            is_suspect = found.noun_group in own if " " in found.phrase else found.noun_group not in known
            if is_suspect and not found.is_answered:
                yield found

    def _kind_of(self, exchange: Exchange) -> AnswerKind:
        """An answer comes from the script whose spec has claimed the sentence, or else from the one that prints it."""
        sentence = exchange.sentence
        if sentence is None:
            return AnswerKind.WITHOUT_SENTENCE
        if not (exchange.texts or exchange.effects):
            return AnswerKind.UNANSWERED
        scripts = [match.script for match in sentence.matches[-1:] if sentence.claimed]
        scripts += [text.caller.script for text in exchange.texts[:1] if text.caller]
        if self.room in scripts:
            return AnswerKind.OWN_ANSWER
        is_shared = any(script and not self._conventions.is_library(script) for script in scripts)
        return AnswerKind.SHARED_ANSWER if is_shared else AnswerKind.GENERAL_ANSWER


def _distance_from_play(exchange: Exchange) -> tuple[bool, bool, int]:
    """Sentences come before clicks, so that a text which both bring up is listed with the sentence."""
    return exchange.is_forced, exchange.sentence is None, len(exchange.setting)
