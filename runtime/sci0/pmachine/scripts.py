"""This module loads scripts onto the heap, and disposes of them.

A script is copied to the heap whole, and the offsets in it are then turned into addresses. Each loaded script has a
node in the list at SCRIPT_LIST; `objects.py` gives the node's fields. The class table, which is vocab.996 on the heap,
has two words for each class: the class's address while its script is loaded, and the number of that script.
"""

import hashlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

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
_CLASS_ENTRY_BYTES = 4
_CLASS_SCRIPT = 2  # the offset of the script's number in an entry of the class table
_MAX_NESTING = 100  # scripts that are being loaded for one another's classes; any more go in a circle
_DIGEST_BYTES = 8  # enough to tell one version of a script from another


def script_digest(data: bytes) -> bytes:
    """This function returns a fingerprint of a compiled script, by which a saved game knows its version."""
    return hashlib.sha256(data).digest()[:_DIGEST_BYTES]


def bad_export(script: int, export: int) -> Fault:
    """This function returns the fault of a call to an export that a script lacks [conformance crashes: badExport]."""
    message = f"Dispatch number too large: script {script} has no export {word(export)}"
    return Fault(message, FaultKind.BAD_EXPORT, (script, word(export)))


class ScriptLoad(NamedTuple):
    """A script has come onto the heap, either from the game's files or as part of a saved game."""

    script: int
    restored: bool


class Scripts(Rewindable):
    """This class loads a running game's scripts, and finds their exports and classes."""

    STATE = ("digests",)
    NOT_STATE = ("heap", "hunk", "game", "load_listeners", "_nesting")

    def __init__(self, heap: Heap, hunk: DosHunk) -> None:
        self.heap = heap
        self.hunk = hunk
        self.game = hunk.game
        self.digests: dict[int, bytes] = {}  # by script, of the version that was last loaded
        self.load_listeners: list[Callable[[ScriptLoad], object]] = []  # `Hooks.on_script_load` adds to these
        self._nesting = 0

    def loaded(self) -> Iterator[tuple[int, int]]:
        """This method yields the number and the node of each loaded script, the newest first."""
        return ((self.heap.word(node + KEY), node) for node in self.heap.chain(SCRIPT_LIST))

    def find(self, number: int) -> int:
        """This method returns a script's node, or 0 if the script is not loaded."""
        return self.heap.search(self.heap.word(SCRIPT_LIST + FIRST), KEY, number)

    def export(self, number: int, index: int) -> int:
        """This method returns the address of a script's export, after loading the script if need be."""
        table = self.heap.word((self.find(number) or self.load(number)) + EXPORTS)
        # The test lets one export too many through [conformance quirks: the export after the last].
        if word(index) > word(self.heap.word(table)):
            raise bad_export(number, index)
        return self.heap.word(table + 2 + 2 * index)

    def global_address(self, number: int) -> int:
        return self.heap.word(GLOBAL_VARIABLES) + 2 * number

    def objects(self, node: int) -> Iterator[int]:
        """This method yields the addresses of a loaded script's classes and instances."""
        base = self.heap.word(node + CODE)
        blocks = self.heap.script_blocks(base) if base else ()
        return (start + BLOCK_HEADER - MARK for kind, start, _ in blocks if kind in _OBJECT_BLOCKS)

    def parsed(self, number: int) -> Script:
        """This method parses a script as the game's files have it, and does not load it."""
        data = self.game.read("script", number)
        with blame(self.game.resource("script", number)):
            return parse_script(data)

    # Classes

    def load_class_table(self) -> None:
        self.heap.set_word(CLASS_TABLE, self._copy_to_heap("vocab", Vocab.CLASSES, BlockUse.CLASS_TABLE))

    def _class_entry(self, species: int) -> int:
        return self.heap.word(CLASS_TABLE) + _CLASS_ENTRY_BYTES * species

    def script_of_class(self, species: int) -> int:
        return self.heap.word(self._class_entry(species) + _CLASS_SCRIPT)

    def find_class(self, species: int) -> int:
        """This method returns a class's address, after loading its script if need be, or 0 if the script lacks it."""
        if species == NO_CLASS:
            return 0
        entry = self._class_entry(species)
        if not self.heap.word(entry):
            if self._nesting == _MAX_NESTING:
                raise Fault(
                    f"Can't load class {species}: its script and its superclasses' scripts load one another without "
                    "end; recompile all scripts",
                    FaultKind.CLASS_NOT_FOUND,
                    species,
                )
            self._nesting += 1
            try:
                self.load(self.script_of_class(species))
            finally:
                self._nesting -= 1
        return self.heap.word(entry)

    # Loading

    def load(self, number: int) -> int:
        """This method loads a script, even one that is loaded already, and returns its node."""
        heap = self.heap
        purpose = ScriptBlock(number)
        node = heap.allocate_zeros(SCRIPT_NODE_BYTES, purpose)
        insert_node(heap.array, SCRIPT_LIST, 0, node, heap.word(SCRIPT_LIST + FIRST), number)
        base = self._copy_to_heap("script", number, purpose)
        heap.set_word(node + CODE, base)
        self.digests[number] = script_digest(self.game.read("script", number))
        script = self.parsed(number)
        blocks = script.blocks
        if tables := script.all(Relocations):
            relocations = tables[-1]
            for offset in relocations.offsets:
                self._relocate(base + offset, base)
            # The table is not needed again, so the script is cut off there [conformance memory: with it].
            blocks = [block for block in blocks if block.offset < relocations.offset]
            heap.shrink(base, relocations.offset + 2)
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
        self.announce(ScriptLoad(number, restored=False))
        return node

    def announce(self, load: ScriptLoad) -> None:
        for listener in self.load_listeners[:]:
            listener(load)

    def hold_text(self, node: int) -> None:
        """This method loads and locks the script's text resource, if the script asks for that."""
        if self.heap.word(node + HAS_TEXT):
            number = self.heap.word(node + KEY)
            self.hunk.load("text", number)
            self.hunk.lock("text", number, True)

    def _copy_to_heap(self, kind: str, number: int, purpose: Purpose) -> int:
        """This method copies a resource into a new block of the heap, and returns its address.

        The copy has the size of the resource's block in the hunk, which is rounded up and has a header
        [conformance resource_sizes: vocab.996, 16n+1 bytes, in a volume].
        """
        size = self.hunk.size_of(self.hunk.load(kind, number))
        address = self.heap.allocate(size, purpose)
        self.heap.write(address, self.game.read(kind, number).ljust(size, b"\0"))
        return address

    def _relocate(self, address: int, base: int) -> None:
        """This method turns the offset in the word at `address` into an address."""
        self.heap.set_word(address, self.heap.word(address) + base)

    def _link_object(self, block: Object, base: int, node: int) -> None:
        """This method points a newly loaded object at its superclass, its selectors, its methods and its script."""
        heap = self.heap
        address = base + block.address
        if isinstance(block, Class):
            heap.set_word(self._class_entry(heap.word(address + SPECIES)), address)
        superclass = self.find_class(heap.word(address + SUPERCLASS))
        heap.set_word(address + SUPERCLASS, superclass)
        if isinstance(block, Class):  # its property selectors follow its properties
            heap.set_word(address + SPECIES, address + 2 * heap.word(address + COUNT))
        else:
            heap.set_word(address + SPECIES, heap.word(superclass + SPECIES))
        self._relocate(address + METHODS, address)
        link = heap.word(address + METHODS) + 2 * len(block.method_selectors)
        heap.set_word(link, heap.word(superclass + METHODS) if superclass else 0)
        for index in range(len(block.method_selectors)):
            self._relocate(link + 2 + 2 * index, base)
        heap.set_word(address + SCRIPT, node)

    def dispose(self, node: int) -> None:
        """This method frees a script. Its code may run on until something else takes the room.

        [conformance quirks: a disposed script runs on]
        """
        heap = self.heap
        number = heap.word(node + KEY)
        table = heap.word(CLASS_TABLE)
        for entry in range(table, table + heap.size_of(table) - _CLASS_ENTRY_BYTES + 1, _CLASS_ENTRY_BYTES):
            if heap.word(entry + _CLASS_SCRIPT) == number:
                heap.set_word(entry, 0)
        for address in list(self.objects(node)):
            heap.set_word(address + MARK, 0)
        heap.free(heap.word(node + CODE))
        unlink_node(heap.array, SCRIPT_LIST, node)
        heap.free(node)
        self.hunk.lock("text", number, False)
