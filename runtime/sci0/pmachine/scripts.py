"""Loading scripts onto the heap, and taking them off."""

from collections.abc import Iterator

from sci0.errors import blame
from sci0.formats.script import (
    BLOCK_HEADER,
    BLOCK_TYPES,
    NO_CLASS,
    Class,
    Exports,
    Locals,
    Object,
    PreloadText,
    Relocations,
    Script,
    Synonyms,
    parse_script,
)
from sci0.formats.vocab import Vocab
from sci0.formats.words import word
from sci0.kernel.faults import Fault, FaultKind
from sci0.kernel.memory import BlockUse, Purpose, ScriptBlock
from sci0.kernel.rewindable import Rewindable
from sci0.pmachine.heap import Heap
from sci0.pmachine.hunk import DosHunk
from sci0.pmachine.lists import FIRST, KEY, insert_node, unlink_node
from sci0.pmachine.memory import CLASS_TABLE, GLOBAL_VARIABLES, SCRIPT_LIST
from sci0.pmachine.objects import (
    CODE,
    COUNT,
    EXPORTS,
    HAS_TEXT,
    MARK,
    METHODS,
    SCRIPT,
    SCRIPT_NODE_BYTES,
    SPECIES,
    SUPERCLASS,
    SYNONYM_TABLE,
    VARIABLES,
)

_OBJECT_BLOCKS = (BLOCK_TYPES[Object], BLOCK_TYPES[Class])
_MAX_NESTING = 100  # scripts that are being loaded for one another's classes


def bad_export(script: int, export: int) -> Fault:
    message = f"Dispatch number too large: script {script} has no export {word(export)}"
    return Fault(message, FaultKind.BAD_EXPORT, (script, word(export)))


class Scripts(Rewindable):
    """The class table has two words for each species: the class's address while it is loaded, and its script."""

    NOT_STATE = ("heap", "hunk", "game", "_nesting")

    def __init__(self, heap: Heap, hunk: DosHunk) -> None:
        self.heap, self.hunk, self.game = heap, hunk, hunk.game
        self._nesting = 0

    def _copy_to_heap(self, kind: str, number: int, purpose: Purpose) -> int:
        size = self.hunk.size_of(self.hunk.load(kind, number))
        address = self.heap.allocate(size, purpose)
        self.heap.write(address, self.game.read(kind, number).ljust(size, b"\0"))
        return address

    def load_class_table(self) -> None:
        self.heap.set_word(CLASS_TABLE, self._copy_to_heap("vocab", Vocab.CLASSES, BlockUse.CLASS_TABLE))

    def parsed(self, number: int) -> Script:
        data = self.game.read("script", number)
        with blame(self.game.resource("script", number)):
            return parse_script(data)

    def loaded(self) -> Iterator[tuple[int, int]]:
        """Each script's number and node, the newest first."""
        return ((self.heap.word(node + KEY), node) for node in self.heap.chain(SCRIPT_LIST))

    def find(self, number: int) -> int:
        """Its node, or 0."""
        return next((node for loaded, node in self.loaded() if loaded == number), 0)

    def export(self, number: int, index: int) -> int:
        table = self.heap.word((self.find(number) or self.load(number)) + EXPORTS)
        if word(index) > word(self.heap.word(table)):  # one past the last is let through
            raise bad_export(number, index)
        return self.heap.word(table + 2 + 2 * index)

    def global_address(self, number: int) -> int:
        return self.heap.word(GLOBAL_VARIABLES) + 2 * number

    def load(self, number: int) -> int:
        """Returns its node. Nothing checks whether it is loaded already."""
        heap, purpose = self.heap, ScriptBlock(number)
        node = heap.allocate_zeros(SCRIPT_NODE_BYTES, purpose)
        insert_node(heap.array, SCRIPT_LIST, 0, node, heap.word(SCRIPT_LIST + FIRST), number)
        base = self._copy_to_heap("script", number, purpose)
        heap.set_word(node + CODE, base)
        script = self.parsed(number)
        blocks = script.blocks
        for relocations in script.all(Relocations)[-1:]:
            blocks = [block for block in blocks if block.offset < relocations.offset]
            for offset in relocations.offsets:
                self._relocate(base + offset, base)
            heap.shrink(base, relocations.offset + 2)  # the script now ends here, whatever blocks follow
            heap.set_word(base + relocations.offset, 0)
        for block in blocks:
            if isinstance(block, Object):
                self._link_object(block, base, node)
            elif isinstance(block, Exports):
                for index in range(len(block.offsets)):
                    self._relocate(base + block.start + 2 + 2 * index, base)
                heap.set_word(node + EXPORTS, base + block.start)
            elif isinstance(block, Locals):
                heap.set_word(node + VARIABLES, base + block.start)
            elif isinstance(block, Synonyms):
                heap.set_word(node + SYNONYM_TABLE, base + block.start)
            elif isinstance(block, PreloadText):
                heap.set_word(node + HAS_TEXT, 1)
        self.hold_text(node)
        return node

    def hold_text(self, node: int) -> None:
        if self.heap.word(node + HAS_TEXT):
            self.hunk.load("text", self.heap.word(node + KEY))
            self.hunk.lock("text", self.heap.word(node + KEY), True)

    def _relocate(self, at: int, base: int) -> None:
        self.heap.set_word(at, self.heap.word(at) + base)

    def _link_object(self, block: Object, base: int, node: int) -> None:
        heap, address = self.heap, base + block.address
        if isinstance(block, Class):
            heap.set_word(heap.word(CLASS_TABLE) + 4 * heap.word(address + SPECIES), address)
        superclass = self.find_class(heap.word(address + SUPERCLASS))
        own_selectors = address + 2 * heap.word(address + COUNT)
        heap.set_word(address + SUPERCLASS, superclass)
        heap.set_word(address + SPECIES, own_selectors if isinstance(block, Class) else heap.word(superclass + SPECIES))
        self._relocate(address + METHODS, address)
        link = heap.word(address + METHODS) + 2 * len(block.method_selectors)
        heap.set_word(link, superclass and heap.word(superclass + METHODS))
        for index in range(len(block.method_selectors)):
            self._relocate(link + 2 + 2 * index, base)
        heap.set_word(address + SCRIPT, node)

    def script_of_class(self, species: int) -> int:
        return self.heap.word(self.heap.word(CLASS_TABLE) + 4 * species + 2)

    def find_class(self, species: int) -> int:
        """Its address, after loading its script if need be; or 0."""
        if species == NO_CLASS:
            return 0
        entry = self.heap.word(CLASS_TABLE) + 4 * species
        if not self.heap.word(entry):
            if self._nesting == _MAX_NESTING:
                raise Fault(
                    f"Can't load class {species}: the scripts that define it and its superclasses go in a ring",
                    FaultKind.CLASS_NOT_FOUND,
                    species,
                )
            self._nesting += 1
            try:
                self.load(self.heap.word(entry + 2))
            finally:
                self._nesting -= 1
        return self.heap.word(entry)

    def objects(self, node: int) -> Iterator[int]:
        """A loaded script's classes and instances."""
        base = self.heap.word(node + CODE)
        blocks = self.heap.script_blocks(base) if base else ()
        return (start + BLOCK_HEADER - MARK for kind, start, _ in blocks if kind in _OBJECT_BLOCKS)

    def dispose(self, node: int) -> None:
        """Its code stays where it was, and may run on until something else takes the room."""
        heap = self.heap
        number, base, table = heap.word(node + KEY), heap.word(node + CODE), heap.word(CLASS_TABLE)
        for entry in range(table, table + heap.size_of(table) - 3, 4):
            if heap.word(entry + 2) == number:
                heap.set_word(entry, 0)
        for address in list(self.objects(node)):
            heap.set_word(address + MARK, 0)
        heap.free(base)
        unlink_node(heap.array, SCRIPT_LIST, node)
        heap.free(node)
        self.hunk.lock("text", number, False)
