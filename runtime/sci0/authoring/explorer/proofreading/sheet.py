"""A sheet is one room's exchanges, sorted for a person to read: each answer once, with all that led to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from sci0.authoring.explorer.proofreading.exchanges import DialogText, Exchange
from sci0.authoring.explorer.proofreading.proofreader import LOOK, Inspection
from sci0.driver.actions import Say


class AnswerKind(Enum):
    """These are the kinds of row, in the order in which a page has them."""

    OWN_ANSWER = auto()  # from the room or one of its regions
    UNANSWERED = auto()
    WITHOUT_SENTENCE = auto()  # after a click, a walk or a wait
    GENERAL_ANSWER = auto()  # from the main script or the class library


@dataclass
class SheetRow:
    """A row is one answer. Its exchanges all had that answer, and the first is the nearest to real play."""

    kind: AnswerKind
    texts: tuple[DialogText, ...]
    exchanges: list[Exchange] = field(default_factory=list)


class Sheet:
    """A sheet has the rows of one room, and the things that its descriptions mention but that "look" does not know."""

    def __init__(self, room: int, exchanges: Iterable[Exchange], inspections: Iterable[Inspection]) -> None:
        self.room = room
        self._exchanges = sorted(exchanges, key=_distance_from_play)
        self.rows = sorted(self._rows(), key=self._reading_order)
        self.unknown_things = list(self._unknown_things({found.phrase: found for found in inspections}))

    @property
    def sentence_count(self) -> int:
        return len({exchange.action for exchange in self._exchanges if exchange.sentence})

    @property
    def has_own_text(self) -> bool:
        return any(row.texts and row.kind is not AnswerKind.GENERAL_ANSWER for row in self.rows)

    def _rows(self) -> Iterable[SheetRow]:
        """This method leaves out an exchange that would show the reader neither a new text nor a new sentence.

        An answer from a forced state may be one that no player gets. So it counts only for a text that is new.
        """
        rows: dict[object, SheetRow] = {}
        shown: set[DialogText] = set()
        answered: set[tuple[object, DialogText | None]] = set()
        for exchange in self._exchanges:
            answer = exchange.action, next(iter(exchange.texts), None)
            is_new_answer = exchange.sentence and not exchange.is_forced and answer not in answered
            if is_new_answer or not shown.issuperset(exchange.texts):
                kind = _kind_of(exchange)
                texts = exchange.texts if exchange.sentence else tuple(t for t in exchange.texts if t not in shown)
                key = kind, texts, exchange.effects, exchange.is_forced
                rows.setdefault(key, SheetRow(kind, texts)).exchanges.append(exchange)
                shown.update(exchange.texts)
                answered.add(answer)
        return rows.values()

    def _reading_order(self, row: SheetRow) -> tuple[int, bool, bool, int, int]:
        """The room's description comes first, and the rest follow in the order of the source."""
        is_description = any(exchange.action == Say(LOOK) for exchange in row.exchanges)
        script, offset = next((text.caller for text in row.texts if text.caller), None) or (self.room, 0)
        return row.kind.value, not is_description, script != self.room, script, offset

    def _unknown_things(self, inspections: dict[str, Inspection]) -> Iterator[Inspection]:
        """A thing is known if a look at it has been answered in any state, as a candle may be once there is light.

        A phrase of two words is listed only if its noun is answered by itself.
        """
        looks = [found for found in self._exchanges if found.sentence and found.sentence.text.startswith(LOOK)]
        known_groups = {group for look in looks for group in look.named_groups}
        for phrase, inspection in inspections.items():
            modifier, _, noun = phrase.rpartition(" ")
            if modifier:
                is_unknown = noun in inspections and inspections[noun].is_answered and not inspection.is_answered
            else:
                is_unknown = not (inspection.is_answered or inspection.groups & known_groups)
            if is_unknown:
                yield inspection


def _distance_from_play(exchange: Exchange) -> tuple[bool, bool, int]:
    """Sentences come before clicks, so that a text which both bring up is listed with the sentence."""
    return exchange.is_forced, exchange.sentence is None, len(exchange.setting)


def _kind_of(exchange: Exchange) -> AnswerKind:
    if exchange.sentence is None:
        return AnswerKind.WITHOUT_SENTENCE
    if not exchange.texts:
        return AnswerKind.OWN_ANSWER if exchange.effects else AnswerKind.UNANSWERED
    scripts = [match.script for match in exchange.sentence.matches[-1:]]
    scripts += [text.caller.script for text in exchange.texts[:1] if text.caller]
    return AnswerKind.OWN_ANSWER if any(scripts) else AnswerKind.GENERAL_ANSWER
