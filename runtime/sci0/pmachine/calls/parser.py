"""These are the text parser's kernel calls: Parse, Said and SetSynonyms."""

from sci0.arrays import TwoD
from sci0.formats.said import END, SPEC_EXTENT
from sci0.jit import Loop
from sci0.kernel.memory import BlockUse
from sci0.kernel.objects import Waiting
from sci0.kernel.parser.lexicon import WORD_BUFFER
from sci0.kernel.parser.specs import MAX_TOKENS
from sci0.pmachine import registers as reg
from sci0.pmachine.calls.registry import Unsigned, call
from sci0.pmachine.heap import Heap
from sci0.pmachine.lists import KEY
from sci0.pmachine.memory import PARSED_EVENT, SEGMENT, SYNONYMS
from sci0.pmachine.names import Names
from sci0.pmachine.objects import SYNONYM_TABLE, place_of_property
from sci0.pmachine.records import KnownSelector
from sci0.pmachine.registers import Registers
from sci0.pmachine.state import GameState

_MAX_TABLES = 10  # of synonyms
_TABLE_END = 0xFFFF  # the word that ends such a table
_PARSE_COST = 20_000  # in instructions
_SAID_COST = 1000

# Parse and Said give up when the processor's stack runs low, so sci0 works out how much of that is left, in bytes.
# tools/comparisons/parser.py holds the parser to Sierra's at such depths.
_STACK_IN_PLAY = 5030  # what is left for a kernel call that the game's `play` method makes
_SEND = 26  # what each send or call under way takes from that
_SEND_TO_SELF = 22
_LOCAL_CALL = 10
_FAR_CALL = 14  # a call to another script


@call("Parse", cost=_PARSE_COST)
def parse(state: GameState, text: Unsigned, event: Unsigned) -> Waiting[bool]:
    heap = state.heap
    heap.set_word(PARSED_EVENT, event)
    return (
        yield from state.parser.parse(
            heap.string(text),
            _ParsedEvent(heap),
            _GameObjectListener(state, text),
            lambda group: _synonym(heap, group),
            _free_stack(state.cpu),
        )
    )


@call("Said", cost=_SAID_COST)
def said(state: GameState, spec: Unsigned) -> bool:
    """This call says whether the last sentence matches a spec. MenuSelect also uses it, for menu items' specs."""
    heap = state.heap
    if not spec:
        return False
    data = (
        bytes(heap.bytes[spec : spec + 2 * (MAX_TOKENS + 1)]) + 2 * END
    )  # ended here, in case the address is not that of a spec
    extent = SPEC_EXTENT.match(data)
    event = _ParsedEvent(heap) if heap.word(PARSED_EVENT) else None
    return state.parser.said(
        extent[0] if extent else data,
        event,
        _free_stack(state.cpu),
        lambda refused: Names(state.scripts).said_spec(spec, refused),
    )


@call("SetSynonyms")
def set_synonyms(state: GameState, regions: Unsigned) -> None:
    """This call takes up the synonyms of each region in a list. It keeps only the addresses of their tables.

    So a table is still read after its script has been disposed of [conformance quirks: synonyms of a disposed script].
    """
    heap = state.heap
    tables: list[int] = []
    for node in heap.chain(heap.word(_place(heap, regions, KnownSelector.ELEMENTS))):
        region = heap.word(node + KEY)
        script = state.scripts.find(heap.word(_place(heap, region, KnownSelector.NUMBER)))
        if script and (table := heap.word(script + SYNONYM_TABLE)):
            tables.append(table)
        if len(tables) == _MAX_TABLES:
            break
    else:
        tables.append(0)  # a zero ends a list that is not full
    for index, table in enumerate(tables):
        heap.set_word(SYNONYMS + 2 * index, table)


def _synonym(heap: Heap, group: int) -> int:
    """This function returns the word group that stands for this one: its first synonym, or else the group itself."""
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


@Loop
def _free_stack(cpu: TwoD[Registers]) -> int:
    """This function returns how many bytes of the processor's stack Sierra's interpreter would have left now."""
    # Each saved row holds the registers from before its call, so the next row has those from within it.
    depth = cpu[0, reg.DEPTH]
    free = _STACK_IN_PLAY
    for row in range(2, depth + 1):
        before, within = cpu[row], cpu[row + 1 if row < depth else 0]
        if before[reg.RECEIVER]:
            free -= _SEND_TO_SELF if before[reg.SELF] == within[reg.SELF] else _SEND
        else:
            free -= _LOCAL_CALL if before[reg.LOCALS] == within[reg.LOCALS] else _FAR_CALL
    return free


def _place(heap: Heap, target: int, selector: KnownSelector) -> int:
    """This function returns a property's address, or the null pointer if the object lacks that property."""
    return place_of_property.compiled(heap.array, target, selector)


class _ParsedEvent:
    """This class reads and sets the event that Said looks at.

    That is whatever now lies at the address that Parse was last given. It may have been disposed of, or be a newer
    event [conformance quirks: Said sees a newer event].
    """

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


class _GameObjectListener:
    """This class sends Parse's complaints about a sentence to the game object."""

    def __init__(self, state: GameState, text: int) -> None:
        self.state = state
        self.text = text

    def word_fail(self, word: str) -> Waiting[None]:
        heap = self.state.heap
        copy = heap.allocate(WORD_BUFFER, BlockUse.UNKNOWN_WORD)
        heap.set_string(copy, word.encode("ascii"))
        yield from self._send(KnownSelector.WORD_FAIL, copy, self.text)
        heap.free(copy)

    def syntax_fail(self) -> Waiting[None]:
        yield from self._send(KnownSelector.SYNTAX_FAIL, self.text)

    def _send(self, selector: KnownSelector, *arguments: int) -> Waiting[int]:
        return self.state.send(self.state.scripts.export(0, 0), selector, *arguments)
