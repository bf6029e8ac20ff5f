"""This module decides whether a save fits a game that may have been compiled again since the save was made.

A restore brings back the scripts that were loaded, as they were then. Every other script comes from the game as it is
now. Sierra's interpreter never asks whether the two agree. They do as long as the numbers by which scripts refer to one
another still mean the same, so a save is refused only in these cases:

- Script 0 has another number of variables, or its variables are in another order.
- A selector that an older loaded script uses has a new number.
- A class that is loaded, or that an older loaded script uses, has a new number or is in another script.
- An older loaded script has a class whose properties have changed, or lacks a new class, and other scripts use it.

A class or a selector that was added at the end of its table changes no number, and so does no harm.

sci0's own saves name the scripts, selectors and globals of their build. A save from DOS does not, so its scripts are
compared with the game's as they lie on the saved heap.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain

from sci0.analysis.program import Program, read_sco
from sci0.errors import Sci0Error
from sci0.formats import opcodes
from sci0.formats import script as blocks
from sci0.formats.game import Game
from sci0.formats.grammar import parse
from sci0.formats.saved_game import GameBuild
from sci0.formats.vocab import Vocab, parse_selectors
from sci0.phrasing import counted
from sci0.pmachine.heap import Heap
from sci0.pmachine.memory import CLASS_TABLE
from sci0.pmachine.objects import EXPORTS, NAME
from sci0.pmachine.saved_heap import CLASS_ENTRY_BYTES, LoadedScript, SavedHeap
from sci0.pmachine.scripts import script_digest

_NAMES_A_CLASS = ("class", "super")  # the instructions whose first operand is a class's number
_SCRIPT_IN_ENTRY = 2  # the offset of the script's number in an entry of the class table
_MOST_PADDING = 64  # bytes; a script without relocations keeps the size of its block outside the heap
_LONGEST_NAME = 64  # characters; a longer name is the sign of a damaged heap


def game_build(game: Game, script_digests: dict[int, bytes]) -> GameBuild:
    """This function describes a game's build for a save. What cannot be read is left out, and the save goes ahead."""
    selector_table = b""
    with suppress(Sci0Error):
        selector_table = game.read("vocab", Vocab.SELECTORS)
    return GameBuild(script_digests, selector_table, _global_names(game))


@lru_cache(maxsize=1)  # some games save in every room
def _global_names(game: Game) -> list[str]:
    with suppress(Sci0Error):
        if names := read_sco(game, 0):
            return names.variables
    return []


@dataclass
class SavedScript:
    """A saved script is a script as it lies on a saved heap, with addresses where its file has offsets."""

    heap: Heap
    loaded: LoadedScript

    @property
    def number(self) -> int:
        return self.loaded.number

    @cached_property
    def script(self) -> blocks.Script:
        """This is the saved script, parsed. It ends before any block whose header an overrun array has spoiled."""
        base = self.loaded.base
        parsed = []
        with suppress(Sci0Error):
            for _, start, end in self.heap.script_blocks(base):
                block = parse(blocks.BLOCK, bytes(self.heap.bytes[start:end]), "script")
                parsed.append(replace(block, offset=start - base))
        return blocks.Script(parsed)

    @property
    def is_whole(self) -> bool:
        """A script is whole when its blocks reach to the end of its block of the heap, but for a little padding."""
        extents = list(self.heap.script_blocks(self.loaded.base))
        end = extents[-1][2] if extents else self.loaded.base
        spare = self.loaded.base + self.heap.size_of(self.loaded.base) - end
        return len(extents) == len(self.script.blocks) and 0 <= spare <= _MOST_PADDING

    def address(self, block: blocks.Object) -> int:
        return self.loaded.base + block.address

    def name(self, block: blocks.Object) -> str:
        return self.heap.text(self.heap.word(self.address(block) + NAME))

    def operands(self, *names: str) -> set[int]:
        """This method returns the first operand of each instruction that has one of these names."""
        return _operands(self.script, names)

    def matches(self, data: bytes) -> bool:
        """This method compares the parts of a script that never change as it runs with the same parts of a file."""
        compiled = blocks.parse_script(data).blocks
        ends = [index for index, block in enumerate(compiled) if isinstance(block, blocks.Relocations)]
        compiled = compiled[: ends[-1]] if ends else compiled  # loading cuts a script off there
        saved = self.script.blocks
        return len(saved) >= len(compiled) and all(map(self._block_matches, saved, compiled))

    def _block_matches(self, saved: blocks.Block, compiled: blocks.Block) -> bool:
        def offsets(addresses: blocks.Words) -> blocks.Words:
            return tuple(address - self.loaded.base & 0xFFFF for address in addresses)

        if type(saved) is not type(compiled) or saved.offset != compiled.offset:
            return False
        if isinstance(saved, blocks.Object) and isinstance(compiled, blocks.Object):
            return replace(saved, values=compiled.values, method_offsets=offsets(saved.method_offsets)) == compiled
        if isinstance(saved, blocks.Exports):
            return blocks.Exports(offsets(saved.offsets)) == compiled
        if isinstance(saved, blocks.Locals) and isinstance(compiled, blocks.Locals):
            return len(saved.values) == len(compiled.values)
        if isinstance(saved, blocks.Strings) and isinstance(compiled, blocks.Strings):
            # Scripts use blank strings as buffers, and may copy text of another length over any string.
            texts = saved.texts
            reworded = (
                text.strip() and len(texts.get(offset, b"")) == len(text) and texts[offset] != text
                for offset, text in compiled.texts.items()
            )
            return len(saved.data) == len(compiled.data) and not any(reworded)
        return saved == compiled


def _operands(script: blocks.Script, names: Sequence[str]) -> set[int]:
    found = set()
    for block in script.all(blocks.Code):
        at = 0
        with suppress(Sci0Error):  # a block may end with a byte of padding
            while at < len(block.code):
                instruction = opcodes.decode(block.code, at)
                at = instruction.end
                if instruction.opcode.name in names:
                    found.add(instruction.operands[0])
    return found


class SaveComparison:
    """This class compares a save with the game as it is now. `older_scripts` and `refusal` are its two results."""

    def __init__(self, saved: SavedHeap, game: Game) -> None:
        self.saved = saved
        self.game = game
        self.heap = saved.heap
        self.program = Program(game)
        self.build = saved.saved.build or GameBuild()
        self.scripts = [SavedScript(saved.heap, loaded) for loaded in sorted(saved.scripts)]

    @cached_property
    def older_scripts(self) -> list[SavedScript]:
        """These are the loaded scripts that differ from the game's, or that the game no longer has."""
        return [script for script in self.scripts if not self._is_current(script)]

    def _is_current(self, script: SavedScript) -> bool:
        try:
            data = self.game.read("script", script.number)
            digest = self.build.script_digests.get(script.number)
            return digest == script_digest(data) if digest else script.matches(data)
        except Sci0Error:
            return False

    @cached_property
    def refusal(self) -> str:
        """This is the reason why the save cannot be restored into this game. It is empty if the save fits."""
        has_checksum = self.saved.saved.build is not None
        for script in () if has_checksum else self.older_scripts:
            if not script.is_whole:
                return f"damaged saved game: its copy of script {script.number} makes no sense"
        if self.other_game:
            return f"this save is from another game, {self.other_game}"
        changes = chain(self._variable_changes(), self._selector_changes(), self._class_changes())
        if change := next(changes, None):
            return f"this save cannot be restored, because {change} since it was made"
        return ""

    @property
    def _older_main(self) -> SavedScript | None:
        return next((script for script in self.older_scripts if script.number == 0), None)

    @cached_property
    def other_game(self) -> str:
        """This is the name of the other game that the save is from, or "" if it seems to be from this one.

        A save is from another game if the name of its game object is not among the strings of this game's script 0.
        """
        saved_main = self._older_main
        main = self.program.script(0) if saved_main else None
        if not (saved_main and main):
            return ""
        game_object = self.heap.word(self.heap.word(saved_main.loaded.node + EXPORTS) + 2)
        name = self.heap.string(self.heap.word(game_object + NAME))
        is_foreign = name.isascii() and len(name) < _LONGEST_NAME and name not in main.strings.values()
        return name.decode() if is_foreign else ""

    @cached_property
    def saved_variable_count(self) -> int:
        """This is the number of globals in the save."""
        main = next(script for script in self.scripts if script.number == 0)
        tables = main.script.all(blocks.Locals)
        return len(tables[-1].values) if tables else 0

    @cached_property
    def variables_fit(self) -> bool:
        """The variables fit when each global has the same number in the save as in the game."""
        return not any(self._variable_changes())

    def _variable_changes(self) -> Iterator[str]:
        if not self._older_main:
            return
        before = self.saved_variable_count
        now = len(self.program.initial_globals)
        if before != now:
            yield f"script 0 has gone from {counted(before, 'variable')} to {now}"
        elif len(self.build.global_names) == before:
            for name in _moved_names(self.build.global_names, self.program.global_names).values():
                yield f"script 0's variable {name} has moved"

    def _selector_changes(self) -> Iterator[str]:
        if not (self.older_scripts and self.build.selector_table):
            return
        moved = {}
        with suppress(Sci0Error):
            moved = _moved_names(parse_selectors(self.build.selector_table), self.game.selectors)
        for script in self.older_scripts if moved else ():
            used = script.operands("pushi")  # some of these are plain numbers, which cannot be told from selectors
            for block in script.script.all(blocks.Object):
                used.update(block.method_selectors, block.selectors if isinstance(block, blocks.Class) else ())
            for number in sorted(used & moved.keys()):
                yield f"the selector {moved[number]} has got a new number"

    @cached_property
    def _saved_class_table(self) -> list[tuple[int, int]]:
        """This is the class table on the saved heap.

        Each entry is an address and a script's number. The last few entries are padding, with any contents.
        """
        table = self.heap.word(CLASS_TABLE)
        entries = range(table, table + self.heap.size_of(table) - CLASS_ENTRY_BYTES + 1, CLASS_ENTRY_BYTES)
        return [(self.heap.word(entry), self.heap.word(entry + _SCRIPT_IN_ENTRY)) for entry in entries]

    def _class_changes(self) -> Iterator[str]:
        saved_table = self._saved_class_table
        table = self.program.class_table
        for script in self.older_scripts:
            species_at = {address: species for species, (address, _) in enumerate(saved_table)}
            classes = {
                species_at[script.address(block)]: block
                for block in script.script.all(blocks.Class)
                if script.address(block) in species_at
            }
            for species in sorted(classes.keys() | script.operands(*_NAMES_A_CLASS)):
                home = saved_table[species][1] if species < len(saved_table) else None
                home_now = table[species] if species < len(table) else None
                was_only_removed = home_now is None and species in classes
                if home != home_now and not was_only_removed:
                    yield "the classes have got new numbers"
            yield from self._changes_to_classes_of(script, classes)

    def _changes_to_classes_of(self, script: SavedScript, classes: dict[int, blocks.Class]) -> Iterator[str]:
        """This method yields each change to a script's classes that makes the save unusable.

        `classes` are those of the saved copy of the script, by their numbers.
        """
        current = self.program.script(script.number)
        saved_species = {script.name(block): species for species, block in classes.items()}
        for species, now in current.classes.items() if current else ():
            before = classes.get(species)
            if saved_species.get(now.name, species) != species and len(saved_species) == len(classes):
                yield "the classes have got new numbers"
            elif before is None:
                if self._is_used_elsewhere(species, script.number):
                    yield f"the class {now.name} has been added to script {script.number}"
            elif isinstance(now.block, blocks.Class) and before.selectors != now.block.selectors:
                if script.number == 0 or self._is_used_elsewhere(species, script.number):
                    yield f"the properties of the class {now.name} have changed"
            elif not self.build.selector_table and _has_renumbered_methods(before, now.block):
                yield f"the methods of the class {now.name} have got new selectors"

    def _is_used_elsewhere(self, species: int, home: int) -> bool:
        """This method says whether any script but `home` uses a class.

        A class is used by a script that names it, or has an instance or a subclass of it.
        """
        for number in self.game.numbers("script"):
            if number != home and (script := self.program.script(number)):
                parents = {block.values[blocks.SUPERCLASS] for block in script.parsed.all(blocks.Object)}
                if species in parents or species in _operands(script.parsed, _NAMES_A_CLASS):
                    return True
        return False

    def update_class_table(self) -> None:
        """This method enters the game's new classes in the saved heap's table, and moves the table if it must grow.

        Sierra's interpreter keeps the old table, and reads past its end when a script uses a new class.
        """
        heap = self.heap
        table = self.program.class_table
        saved_table = self._saved_class_table
        if len(table) > len(saved_table):
            old = heap.word(CLASS_TABLE)
            new = heap.try_allocate(CLASS_ENTRY_BYTES * len(table))
            if not new:
                raise Sci0Error("this save cannot be restored, because its heap has no room for the game's new classes")
            entries = bytes(heap.bytes[old : old + CLASS_ENTRY_BYTES * len(saved_table)])
            heap.write(new, entries.ljust(heap.size_of(new), b"\0"))
            heap.free(old)
            heap.set_word(CLASS_TABLE, new)
            self.saved.purposes[new] = self.saved.purposes.pop(old)
        for species, script in enumerate(table):
            entry = heap.word(CLASS_TABLE) + CLASS_ENTRY_BYTES * species
            if heap.word(entry + _SCRIPT_IN_ENTRY) != script:
                heap.set_word(entry, 0)
                heap.set_word(entry + _SCRIPT_IN_ENTRY, script)


def _has_renumbered_methods(before: blocks.Object, now: blocks.Object) -> bool:
    """This function guesses whether a class's methods got new selector numbers, for a save without their names.

    The sign of that is a class that has as many methods as before, but under other numbers.
    """
    old = set(before.method_selectors)
    new = set(now.method_selectors)
    return len(old) == len(new) and old != new


def _moved_names(before: Sequence[str], now: Sequence[str]) -> dict[int, str]:
    """This function returns, by their old numbers, the names that are still in a table but in another place.

    A name that is gone, or that was merely changed, has not moved. Neither has one that fills several places.
    """
    places = {name: number for number, name in enumerate(now) if name}
    counts = Counter(before)
    return {
        number: name
        for number, name in enumerate(before)
        if counts[name] == 1 and name in places and (number >= len(now) or now[number] != name)
    }
