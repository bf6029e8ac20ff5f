"""The text parser."""

from itertools import islice, pairwise

from sci0.formats.said import END, SPEC_EXTENT
from sci0.kernel.memory import BlockUse
from sci0.kernel.objects import Waiting
from sci0.kernel.parser.lexicon import WORD_BUFFER
from sci0.kernel.parser.specs import MAX_TOKENS
from sci0.pmachine import registers as r
from sci0.pmachine.calls.registry import Unsigned, call
from sci0.pmachine.heap import Heap
from sci0.pmachine.lists import KEY
from sci0.pmachine.memory import PARSED_EVENT, SEGMENT, SYNONYMS
from sci0.pmachine.objects import SYNONYM_TABLE, place_of_property
from sci0.pmachine.records import KnownSelector
from sci0.pmachine.state import GameState

_MAX_TABLES, _TABLE_END = 10, 0xFFFF  # of synonyms
# Bytes of the interpreter's own stack: what a kernel call has in the game's `play`, and what each step inward takes.
_STACK_IN_PLAY, _SEND, _SEND_TO_SELF, _LOCAL_CALL, _FAR_CALL = 5030, 26, 22, 10, 14


@call("Parse", cost=20_000)
def parse(state: GameState, text: Unsigned, event: Unsigned) -> Waiting[bool]:
    heap = state.heap
    heap.set_word(PARSED_EVENT, event)
    return (
        yield from state.parser.parse(
            heap.string(text),
            _ParsedEvent(heap),
            _Game(state, text),
            lambda group: _synonym(heap, group),
            _free_stack(state),
        )
    )


@call("Said", cost=1000)
def said(state: GameState, spec: Unsigned) -> bool:
    """Menus call this too."""
    heap = state.heap
    if not spec:
        return False
    data = bytes(heap.bytes[spec : spec + 2 * (MAX_TOKENS + 1)]) + 2 * END  # the address may be no spec's
    extent = SPEC_EXTENT.match(data)
    event = _ParsedEvent(heap) if heap.word(PARSED_EVENT) else None
    return state.parser.said(extent[0] if extent else data, event, _free_stack(state))


@call("SetSynonyms")
def set_synonyms(state: GameState, regions: Unsigned) -> None:
    """It keeps only the tables' addresses, so a table whose script is disposed of is still read."""
    heap = state.heap
    members = (heap.word(node + KEY) for node in heap.chain(heap.word(_place(heap, regions, KnownSelector.ELEMENTS))))
    scripts = (state.scripts.find(heap.word(_place(heap, region, KnownSelector.NUMBER))) for region in members)
    tables = filter(None, (heap.word(script + SYNONYM_TABLE) for script in scripts if script))
    for index, table in enumerate([*islice(tables, _MAX_TABLES), 0][:_MAX_TABLES]):
        heap.set_word(SYNONYMS + 2 * index, table)


def _synonym(heap: Heap, group: int) -> int:
    for index in range(_MAX_TABLES):
        table = heap.word(SYNONYMS + 2 * index)
        if not table:
            break
        for pair in range(table, table + SEGMENT, 4):
            if heap.word(pair) == group:
                return heap.word(pair + 2)
            if heap.word(pair) == _TABLE_END:
                break
    return group


def _free_stack(state: GameState) -> int:
    """Each saved row holds the registers from before its call, so the next row has those from within it."""
    rows = state.cpu[2 : state.registers[r.DEPTH] + 1].tolist()
    free = _STACK_IN_PLAY
    for before, within in pairwise([*rows, state.registers]):
        if before[r.RECEIVER]:
            free -= _SEND_TO_SELF if before[r.SELF] == within[r.SELF] else _SEND
        else:
            free -= _LOCAL_CALL if before[r.LOCALS] == within[r.LOCALS] else _FAR_CALL
    return free


def _place(heap: Heap, target: int, selector: KnownSelector) -> int:
    """A property's address. One that the object lacks is read through a null pointer."""
    return place_of_property.compiled(heap.array, target, selector.value)


class _ParsedEvent:
    """Whatever lies where the last Parse's event did. It may be long disposed of, or be a newer event."""

    def __init__(self, heap: Heap) -> None:
        self.heap = heap

    def _place(self, selector: KnownSelector) -> int:
        return _place(self.heap, self.heap.word(PARSED_EVENT), selector)

    @property
    def type(self) -> int:
        return self.heap.word(self._place(KnownSelector.TYPE))

    @property
    def claimed(self) -> int:
        return self.heap.word(self._place(KnownSelector.CLAIMED))

    @claimed.setter
    def claimed(self, value: int) -> None:
        if place := self._place(KnownSelector.CLAIMED):
            self.heap.set_word(place, value)


class _Game:
    def __init__(self, state: GameState, text: int) -> None:
        self.state, self.text = state, text

    def word_fail(self, word: str) -> Waiting[None]:
        heap = self.state.heap
        copy = heap.allocate(WORD_BUFFER, BlockUse.UNKNOWN_WORD)
        heap.set_string(copy, word.encode("ascii"))
        yield from self._tell(KnownSelector.WORD_FAIL, copy, self.text)
        heap.free(copy)

    def syntax_fail(self) -> Waiting[None]:
        yield from self._tell(KnownSelector.SYNTAX_FAIL, self.text)

    def _tell(self, selector: KnownSelector, *arguments: int) -> Waiting[int]:
        return self.state.send(self.state.scripts.export(0, 0), selector, *arguments)
