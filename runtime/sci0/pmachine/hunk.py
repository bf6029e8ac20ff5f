"""The memory outside the heap on a computer of 640 KB. A script's block there decides its size on the heap."""

from collections import OrderedDict
from dataclasses import dataclass
from heapq import heappop, heappush

from sci0.formats.container import Key
from sci0.formats.cursor import Cursor
from sci0.formats.font import Font
from sci0.formats.game import SYSTEM_FONT, Game
from sci0.formats.pic import Picture
from sci0.formats.view import ViewResource
from sci0.formats.vocab import Vocab
from sci0.kernel.faults import Fault, FaultKind
from sci0.kernel.graph import Underbits
from sci0.kernel.memory import Hunk
from sci0.pmachine.heap import Arena
from sci0.pmachine.leftovers import PARAGRAPH, Leftovers, block_header, underbits_size
from sci0.pmachine.memory import HEADER, HEAP_END, SMALLEST_BLOCK

_PARAGRAPHS, _HANDLES = 31_958, 200
_NODE_BYTES = 12
_READ_ON = 2000  # how many bytes past a text we look at
# Blocks are found as on the heap, but in paragraphs. So an Arena serves, in which a word stands for a paragraph.
_SCALE = PARAGRAPH // HEADER
# What the interpreter takes for itself, in bytes.
_VIDEO_DRIVER, _PLANES, _KEYBOARD_DRIVER, _PARSER_POOLS = 3, (0xFFE0, 0x7FF0), 446, (0x708, 0xA8C)
_SOUND_DRIVER, _SOUND_DRIVER_KEPT, _INSTRUMENTS, _OPCODE_TABLE = 9778, 9696, 3, 0x100


@dataclass(slots=True)
class _Loaded:
    node: int  # handles
    data: int
    locked: bool = False


def _place(block: int) -> int:
    """In paragraphs."""
    return (block - SMALLEST_BLOCK) // HEADER


class DosHunk(Hunk):
    """When it runs out of room or of handles, the resources used longest ago are dropped."""

    STATE = ("spare_handles", "blocks", "pinned", "loaded", "underbits")
    PARTS = ("arena",)
    NOT_STATE = ("leftovers",)

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.arena = Arena(HEADER, SMALLEST_BLOCK, SMALLEST_BLOCK + HEADER * _PARAGRAPHS)
        self.leftovers = Leftovers(_PARAGRAPHS)
        self.spare_handles = list(range(HEAP_END, HEAP_END + 4 * _HANDLES, 4))
        self.blocks: dict[int, int] = {}  # by handle
        self.pinned: set[int] = set()  # handles whose blocks never move
        self.loaded: OrderedDict[tuple[str, int], _Loaded] = OrderedDict()  # the most recently used last
        self.underbits: dict[int, tuple[Underbits, int]] = {}  # by handle, each with the handle of its node
        self._start()

    def _start(self) -> None:
        game = self.game
        self._allocate(6 if game.map_size is None else game.map_size)
        self._pin(_VIDEO_DRIVER, *_PLANES)
        self.load("font", SYSTEM_FONT)
        self.lock("font", SYSTEM_FONT, True)
        self._pin(_KEYBOARD_DRIVER)
        for number in (Vocab.WORDS, Vocab.SUFFIXES, Vocab.GRAMMAR):
            self.load("vocab", number)
            self.lock("vocab", number, True)
        driver = self._pin(*_PARSER_POOLS, _SOUND_DRIVER)
        if game.has("patch", _INSTRUMENTS):
            self.load("patch", _INSTRUMENTS)
        self.arena.shrink(self.blocks[driver], _SOUND_DRIVER_KEPT // _SCALE)
        self._allocate(_OPCODE_TABLE)
        self.load("vocab", Vocab.OFFSETS)

    def _pin(self, *sizes: int) -> int:
        handles = [self._allocate(size) for size in sizes]
        self.pinned.update(handles)
        return handles[-1]

    def _allocate(self, size: int) -> int:
        size = (size + PARAGRAPH - 1) // PARAGRAPH * HEADER
        while True:
            block = self.arena.try_allocate(size)
            if not block:
                self._compact()
                block = self.arena.try_allocate(size)
            if block and self.spare_handles:
                handle = heappop(self.spare_handles)
                self.blocks[handle] = block
                return handle
            if block:
                self.arena.free(block)
            oldest = next((key for key, loaded in self.loaded.items() if not loaded.locked), None)
            if oldest is None:
                raise Fault(
                    f"Out of handles: nothing more fits outside the heap, where {len(self.underbits)} sets of saved "
                    "pixels have not been restored",
                    FaultKind.OUT_OF_HUNK,
                )
            self.unload(*oldest)

    def _free(self, *handles: int) -> None:
        for handle in handles:
            self.arena.free(self.blocks.pop(handle))
            heappush(self.spare_handles, handle)

    def _compact(self) -> None:
        """Slide every block down as far as the pinned ones allow."""
        arena, gaps = self.arena, []
        sizes = {handle: arena.size_of(block) for handle, block in self.blocks.items()}
        arena.free_all_from(arena.start)
        for handle in sorted(self.blocks, key=self.blocks.__getitem__):
            gap = self.blocks[handle] - HEADER - arena.word(arena.free_list)
            if handle in self.pinned and gap > 0:
                gaps.append(arena.try_allocate(gap - HEADER))
            contents = self.leftovers.read(_place(self.blocks[handle]), sizes[handle] * _SCALE)
            self.blocks[handle] = arena.try_allocate(sizes[handle])
            self.leftovers.write(_place(self.blocks[handle]), len(contents), contents)
        for block in gaps:
            arena.free(block)

    def load(self, kind: str, number: int) -> int:
        """Returns the handle."""
        key = (kind, number & 0xFFFF)
        if loaded := self.loaded.get(key):
            self.loaded.move_to_end(key)
            return loaded.data
        if not self.game.has(*key):
            raise Fault(
                f"{Key(*key)} not found: the game has no such resource", FaultKind.RESOURCE_NOT_FOUND, Key(*key)
            )
        node, data = self._allocate(_NODE_BYTES), self.game.read(*key)
        self.loaded[key] = loaded = _Loaded(node, self._allocate(len(data)))
        self.leftovers.write(_place(self.blocks[loaded.data]), len(data), data)
        return loaded.data

    def unload(self, kind: str, number: int) -> None:
        if loaded := self.loaded.pop((kind, number), None):
            self._free(loaded.data, loaded.node)

    def lock(self, kind: str, number: int, locked: bool) -> None:
        if loaded := self.loaded.get((kind, number)):
            loaded.locked = locked

    def size_of(self, handle: int) -> int:
        """With the block's header, which the interpreter counts when it copies a resource to the heap."""
        return (self.arena.size_of(self.blocks[handle]) + HEADER) * _SCALE

    def free_paragraphs(self) -> list[int]:
        return [size // HEADER for _, size in self.arena.free_blocks()]

    def view(self, number: int) -> ViewResource:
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
        """A text resource, and what happens to follow it."""
        arena, handle = self.arena, self.load("text", number)
        free = [block + HEADER for block, _ in arena.free_blocks()]
        for block in [*self.blocks.values(), *free]:
            following = _place(arena.word(block)) if arena.word(block) else None
            header = block_header(following, arena.word(block - HEADER) // HEADER, block not in free)
            self.leftovers.write(_place(block) - 1, len(header), header)
        return self.leftovers.read(_place(self.blocks[handle]), self.size_of(handle) + _READ_ON)

    def keep(self, bits: Underbits, size: int | None = None) -> None:
        """With a size, they are a block that a script asked for."""
        node, pixels = self._allocate(_NODE_BYTES), bits.pixels if size is None else None
        size = underbits_size(bits) if size is None else size
        bits.handle = self._allocate(size & 0xFFFF)
        if pixels is not None and size <= 0xFFFF:
            self.leftovers.write(_place(self.blocks[bits.handle]), size, (bits.box, bits.mask, pixels))
        self.underbits[bits.handle] = bits, node

    def release(self, bits: Underbits) -> None:
        bits.pixels = None
        self._free(bits.handle, self.underbits.pop(bits.handle)[1])

    def release_all(self) -> None:
        for bits, _ in list(self.underbits.values()):
            self.release(bits)

    def find(self, value: object) -> Underbits | None:
        kept = self.underbits.get(value & 0xFFFF) if isinstance(value, int) else None
        return kept[0] if kept else None
