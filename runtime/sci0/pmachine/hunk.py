"""The hunk is the memory outside the heap. This module keeps account of it as on a computer of 640 KB.

Sierra's interpreter keeps resources and underbits there, in blocks of whole 16-byte paragraphs, and scripts know a
block by its handle. When a new block does not fit, the interpreter first slides the others together. If that is not
enough, or no handle is left, it drops the resources that were used longest ago.

sci0 does not read resources from these blocks, but it keeps the same account of them, for three reasons. A script is
copied to the heap with the size of its block here. A game can run out of hunk, or ask how much is left. And a script
that asks for a line beyond the end of a text resource gets whatever follows that resource in memory.
"""

import struct
from collections import OrderedDict
from dataclasses import dataclass
from heapq import heappop, heappush

from sci0.arrays import Pixels
from sci0.formats.compression import HUFFMAN, LZW
from sci0.formats.container import VOLUME_HEADER, Key
from sci0.formats.cursor import Cursor
from sci0.formats.font import Font
from sci0.formats.game import SYSTEM_FONT, Game
from sci0.formats.pic import Picture
from sci0.formats.resource import Resource
from sci0.formats.view import ViewResource
from sci0.formats.vocab import Vocab
from sci0.graphics.planes import CONTROL, PRIORITY, VISUAL, Box
from sci0.kernel.faults import Fault, FaultKind
from sci0.kernel.graph import ALL_PLANES, Underbits
from sci0.kernel.memory import Hunk
from sci0.pmachine.heap import Arena
from sci0.pmachine.memory import HEADER, HEAP_END, SMALLEST_BLOCK

PARAGRAPH = 16  # bytes
_PARAGRAPHS = 31_958  # what DOS has left of 640 KB once the interpreter is loaded
_FIRST_SEGMENT = 9002  # where those paragraphs begin
_HANDLES = 200  # [conformance crashes: outOfHandles]
_HANDLE_BYTES = 4  # a handle is the address of a far pointer, in a table that follows the heap
# Blocks are found and freed as on the heap. So an Arena keeps the account, with a word for each paragraph.
_BYTES_PER_ARENA_BYTE = PARAGRAPH // HEADER

# The sizes of the blocks that the interpreter takes for itself, in bytes.
_VIDEO_DRIVER = 3  # the recorder's, which is only a stub
_VISUAL_AND_PRIORITY_PLANES = 0xFFE0
_CONTROL_PLANE = 0x7FF0
_KEYBOARD_DRIVER = 446
_PARSER_POOLS = (0x708, 0xA8C)
_SOUND_DRIVER = 9778
_SOUND_DRIVER_KEPT = 9696  # once the driver has started
_OPCODE_TABLE = 0x100
_RESOURCE_NODE = 12  # each resource, and each set of underbits, also has a node in a list
_EMPTY_MAP = 6  # for a game that has only patch files
_LZW_TABLE = 13_000  # these two are needed only while a resource is unpacked
_READ_BUFFER = 1027

_VOLUME_HEADER_BYTES = VOLUME_HEADER.sizeof()
_FILE_LENGTH_ERROR = 2  # the interpreter takes every file for two bytes longer than it is
_PATCH_HEADER_BYTES = 2  # what it subtracts from a patch file's length, however long the header really is
_INSTRUMENTS = 3  # the number of the patch resource that the AdLib driver loads
_BYTES_BEYOND_TEXT = 2000  # how far past a text resource sci0 looks for a line that it lacks

_UNDERBITS_HEADER = struct.Struct("<5H")  # the rectangle, and the mask of planes
_BLOCK_HEADER = struct.Struct("<3H")  # the next free block's segment, this block's paragraphs, and flags
_IN_USE = 2  # a flag in that header
_MAX_DELAYED_WRITES = 256  # this bounds the memory that they hold on to

Contents = bytes | tuple[Box, int, Pixels]  # a block's bytes, or the box, mask and pixels of underbits


class HunkBytes:
    """This class holds the hunk's contents, which freeing does not clear. Places are counted in paragraphs.

    Writes are delayed, because most are of underbits, which the next cycle's replace before anything reads them.
    """

    def __init__(self, paragraphs: int) -> None:
        self._bytes = bytearray(PARAGRAPH * paragraphs)
        self._delayed: dict[tuple[int, int], Contents] = {}  # by place and size, the oldest first

    def __copy__(self) -> "HunkBytes":
        twin = HunkBytes(0)
        twin._bytes = self._bytes.copy()
        twin._delayed = self._delayed.copy()
        return twin

    def read(self, place: int, size: int) -> bytes:
        while self._delayed:
            self._write_oldest()
        return bytes(self._bytes[PARAGRAPH * place : PARAGRAPH * place + size])

    def write(self, place: int, size: int, contents: Contents) -> None:
        key = (place, size)
        self._delayed.pop(key, None)
        self._delayed[key] = contents
        if len(self._delayed) > _MAX_DELAYED_WRITES:
            self._write_oldest()

    def _write_oldest(self) -> None:
        place, size = next(iter(self._delayed))
        contents = self._delayed.pop((place, size))
        data = contents if isinstance(contents, bytes) else _pack_underbits(*contents)
        self._bytes[PARAGRAPH * place : PARAGRAPH * place + size] = data


def _pack_underbits(box: Box, mask: int, pixels: Pixels) -> bytes:
    """This function returns saved pixels as the bytes that Sierra's interpreter keeps in the hunk.

    The interpreter stores two pixels in a byte, and the control plane first.
    """
    planes = pixels[[plane for plane in (CONTROL, PRIORITY, VISUAL) if mask >> plane & 1]].ravel()
    return _UNDERBITS_HEADER.pack(*box, mask & 0xFFFF) + (planes[::2] << 4 | planes[1::2]).tobytes()


def _underbits_size(bits: Underbits) -> int:
    top, left, bottom, right = bits.box
    return _UNDERBITS_HEADER.size + (bottom - top) * (right - left) // 2 * (bits.mask & ALL_PLANES).bit_count()


def _place(block: int) -> int:
    """This function turns a block's address in the arena into its place in the hunk, in paragraphs."""
    return (block - SMALLEST_BLOCK) // HEADER


def _block_size(resource: Resource, data: bytes) -> int:
    """This function returns how many bytes the interpreter allocates for a resource.

    A patch file gets as many as the whole file has, with its header
    [conformance resource_sizes: vocab.996, 16n+0 bytes, in a patch file with 0 more of header].
    """
    if resource.offset is None:
        return len(resource.file.data) + _FILE_LENGTH_ERROR - _PATCH_HEADER_BYTES
    return len(data)


def _unpacking_sizes(resource: Resource) -> tuple[int, ...]:
    """This function returns the sizes of the blocks that the interpreter borrows while it unpacks a resource.

    To make room for them it may drop other resources
    [conformance resource_sizes: a volume, lzw, with 1000 paragraphs of the hunk left].
    """
    if resource.offset is None:
        return ()
    start = resource.offset + _VOLUME_HEADER_BYTES
    method = VOLUME_HEADER.parse(resource.file.data[resource.offset : start]).method
    if method == HUFFMAN:
        tree_nodes = resource.file.data[start]
        return (2 * tree_nodes, _READ_BUFFER)
    return (_LZW_TABLE, _READ_BUFFER) if method == LZW else ()


def memory_needs(resource: Resource, data: bytes) -> tuple[int, ...]:
    """This function returns the size of a resource's block, and then of those that are borrowed to unpack it."""
    return _block_size(resource, data), *_unpacking_sizes(resource)


@dataclass(slots=True)
class _LoadedResource:
    """A loaded resource has the handles of two blocks. While it is locked, it is never dropped."""

    node: int
    data: int
    locked: bool = False


class DosHunk(Hunk):
    """This hunk is a running game's, and counts every block and handle."""

    STATE = ("spare_handles", "blocks", "pinned", "loaded", "underbits")
    PARTS = ("arena",)
    NOT_STATE = ("contents", "asked_for")  # `RunningGame.checkpoint` keeps the contents on request

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.arena = Arena(free_list=HEADER, start=SMALLEST_BLOCK, end=SMALLEST_BLOCK + HEADER * _PARAGRAPHS)
        self.contents = HunkBytes(_PARAGRAPHS)
        self.spare_handles = [HEAP_END + _HANDLE_BYTES * index for index in range(_HANDLES)]  # the lowest is used first
        self.blocks: dict[int, int] = {}  # each block's address in the arena, by its handle
        self.pinned: set[int] = set()  # the handles of blocks that never move
        self.loaded: OrderedDict[tuple[str, int], _LoadedResource] = OrderedDict()  # the most recently used last
        self.underbits: dict[int, tuple[Underbits, int]] = {}  # by handle, each with the handle of its node
        self.asked_for: set[tuple[str, int]] = set()  # every resource so far, even one that the game lacks
        self._allocate_interpreter_blocks()

    def _allocate_interpreter_blocks(self) -> None:
        """This method allocates the blocks that Sierra's interpreter takes as it starts, in the same order."""
        map_size = _EMPTY_MAP if self.game.map_size is None else self.game.map_size
        self._allocate(map_size + _FILE_LENGTH_ERROR)  # [conformance resource_sizes: a map of 24 entries]
        for size in (_VIDEO_DRIVER, _VISUAL_AND_PRIORITY_PLANES, _CONTROL_PLANE):
            self._allocate_pinned(size)
        self.load("font", SYSTEM_FONT)
        self.lock("font", SYSTEM_FONT, True)
        self._allocate_pinned(_KEYBOARD_DRIVER)
        for number in (Vocab.WORDS, Vocab.SUFFIXES, Vocab.GRAMMAR):
            self.load("vocab", number)
            self.lock("vocab", number, True)
        for size in _PARSER_POOLS:
            self._allocate_pinned(size)
        sound_driver = self._allocate_pinned(_SOUND_DRIVER)
        if self.game.has("patch", _INSTRUMENTS):
            self.load("patch", _INSTRUMENTS)
        self.arena.shrink(self.blocks[sound_driver], _SOUND_DRIVER_KEPT // _BYTES_PER_ARENA_BYTE)
        self._allocate(_OPCODE_TABLE)
        self.load("vocab", Vocab.OFFSETS)

    # Blocks

    def _allocate_pinned(self, size: int) -> int:
        handle = self._allocate(size)
        self.pinned.add(handle)
        return handle

    def _allocate(self, size: int) -> int:
        """This method returns the handle of a new block of `size` bytes, after making room for it if need be."""
        arena_size = (size + PARAGRAPH - 1) // PARAGRAPH * HEADER
        while True:
            block = self.arena.try_allocate(arena_size)
            if not block:
                self._compact()
                block = self.arena.try_allocate(arena_size)
            if block and self.spare_handles:
                handle = heappop(self.spare_handles)
                self.blocks[handle] = block
                return handle
            if block:
                self.arena.free_block(block)
            oldest = next((key for key, loaded in self.loaded.items() if not loaded.locked), None)
            if oldest is None:  # the interpreter's words are the same for want of room [conformance crashes: outOfHunk]
                raise Fault(
                    f"Out of handles: the memory outside the heap is full, and holds {len(self.underbits)} sets of "
                    "saved pixels; restore or unload each one that Graph or Display has saved",
                    FaultKind.OUT_OF_HUNK,
                )
            self.unload(*oldest)

    def _free(self, handle: int) -> None:
        self.arena.free_block(self.blocks.pop(handle))
        heappush(self.spare_handles, handle)

    def _compact(self) -> None:
        """This method slides every block down as far as the pinned ones allow, by allocating them all afresh."""
        arena = self.arena
        sizes = {handle: arena.size_of(block) for handle, block in self.blocks.items()}
        fillers = []  # these take up the gap below each pinned block meanwhile
        arena.free_all_from(arena.start)
        for handle in sorted(self.blocks, key=self.blocks.__getitem__):
            gap = self.blocks[handle] - HEADER - arena.word(arena.free_list)
            if handle in self.pinned and gap > 0:
                fillers.append(arena.try_allocate(gap - HEADER))
            data = self.contents.read(_place(self.blocks[handle]), sizes[handle] * _BYTES_PER_ARENA_BYTE)
            self.blocks[handle] = arena.try_allocate(sizes[handle])
            self.contents.write(_place(self.blocks[handle]), len(data), data)
        for block in fillers:
            arena.free_block(block)

    def size_of(self, handle: int) -> int:
        """This method returns the size of a block in bytes.

        The size includes the block's header, which the interpreter counts when it copies a resource to the heap.
        """
        return (self.arena.size_of(self.blocks[handle]) + HEADER) * _BYTES_PER_ARENA_BYTE

    def free_paragraphs(self) -> list[int]:
        """This method returns the size of each free block, in paragraphs and with its header."""
        return [size // HEADER for _, size in self.arena.free_blocks()]

    # Resources

    def load(self, kind: str, number: int) -> int:
        """This method loads a resource, or marks it as just used if it is loaded, and returns its handle."""
        key = (kind, number & 0xFFFF)
        if loaded := self.loaded.get(key):
            self.loaded.move_to_end(key)
            return loaded.data
        self.asked_for.add(key)
        if not self.game.has(*key):
            missing = Key(*key)
            raise Fault(f"{missing} not found: the game has no such resource", FaultKind.RESOURCE_NOT_FOUND, missing)
        resource = self.game.resource(*key)
        data = self.game.read(*key)
        node = self._allocate(_RESOURCE_NODE)
        handle, *borrowed = map(self._allocate, memory_needs(resource, data))
        for block in borrowed:
            self._free(block)
        self.loaded[key] = _LoadedResource(node, handle)
        self.contents.write(_place(self.blocks[handle]), len(data), data)
        return handle

    def unload(self, kind: str, number: int) -> None:
        if loaded := self.loaded.pop((kind, number), None):
            self._free(loaded.data)
            self._free(loaded.node)

    def lock(self, kind: str, number: int, locked: bool) -> None:
        if loaded := self.loaded.get((kind, number)):
            loaded.locked = locked

    def view(self, number: int) -> ViewResource:
        try:  # This is all that `load` does for a loaded view, which each actor asks for several times in a cycle.
            self.loaded.move_to_end(("view", number))
        except KeyError:
            self.load("view", number)
        return self._view(number)

    def font(self, number: int) -> Font:
        self.load("font", number)
        return super().font(number)

    def picture(self, number: int) -> Picture:
        self.load("pic", number)
        return super().picture(number)

    def cursor(self, number: int) -> Cursor:
        self.load("cursor", number)
        return super().cursor(number)

    def text(self, number: int) -> list[str]:
        self.load("text", number)
        return super().text(number)

    def text_and_beyond(self, number: int) -> bytes:
        """This method returns a text resource and what follows it [conformance quirks: a line that a text lacks]."""
        handle = self.load("text", number)
        self._write_block_headers()
        return self.contents.read(_place(self.blocks[handle]), self.size_of(handle) + _BYTES_BEYOND_TEXT)

    def _write_block_headers(self) -> None:
        """This method writes each block's header into `contents`, as Sierra's interpreter lays it out.

        The arena keeps the headers in a form of its own, so they enter `contents` only when that is to be read.
        """
        arena = self.arena
        free = [block + HEADER for block, _ in arena.free_blocks()]
        for block in [*self.blocks.values(), *free]:
            next_segment = _FIRST_SEGMENT + _place(arena.word(block)) if arena.word(block) else 0
            paragraphs = arena.word(block - HEADER) // HEADER
            header = _BLOCK_HEADER.pack(next_segment, paragraphs, 0 if block in free else _IN_USE)
            self.contents.write(_place(block) - 1, len(header), header)

    # Underbits

    def keep(self, bits: Underbits, size: int | None = None) -> None:
        """This method allocates a block for saved pixels, and sets `bits.handle`.

        With a `size`, the underbits have no pixels, and stand for a block that a script asked Load for.
        """
        node = self._allocate(_RESOURCE_NODE)
        pixels = bits.pixels if size is None else None
        if size is None:
            size = _underbits_size(bits)
        bits.handle = self._allocate(size & 0xFFFF)
        if pixels is not None and size <= 0xFFFF:
            self.contents.write(_place(self.blocks[bits.handle]), size, (bits.box, bits.mask, pixels))
        self.underbits[bits.handle] = bits, node

    def release(self, bits: Underbits) -> None:
        bits.pixels = None
        _, node = self.underbits.pop(bits.handle)
        self._free(bits.handle)
        self._free(node)

    def release_all(self) -> None:
        for bits, _ in list(self.underbits.values()):
            self.release(bits)

    def find(self, value: object) -> Underbits | None:
        if isinstance(value, Underbits):
            value = value.handle
        return self.underbits_with(value) if isinstance(value, int) else None

    def underbits_with(self, handle: int) -> Underbits | None:
        kept = self.underbits.get(handle & 0xFFFF)
        return kept[0] if kept else None
