"""This module holds the numbers that all of a game's scripts agree on: word groups, selectors and classes.

The compiler only ever adds to the selectors and the classes, so the scripts that are compiled already stay right.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TypeVar

from sci0.errors import Sci0Error, blame
from sci0.formats import vocab
from sci0.formats.container import Key
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.vocab import Table, Vocab

T = TypeVar("T")

_UNUSED_SELECTOR = "BAD SELECTOR"  # Sierra's tables give this name to the numbers that are free.
_MOST_TABLE_BYTES = 0xFFF0
_SELECTOR_OVERHEAD = 4  # bytes for the offset and the length of each name


class GameTables:
    """These are a game's tables. `read_vocab` returns the bytes of a vocab resource, or None if the game lacks it."""

    def __init__(self, read_vocab: Callable[[int], bytes | None]) -> None:
        self._read_vocab = read_vocab
        self._old_selectors = self._parse(Vocab.SELECTORS, vocab.parse_selectors)
        self._old_classes = self._parse(Vocab.CLASSES, vocab.parse_classes)
        self.selector_names = list(self._old_selectors)
        self.selectors = {name: number for number, name in enumerate(self.selector_names)}
        self.class_scripts = list(self._old_classes)  # the script that holds each class, by its species

    def _parse(self, number: int, parser: Callable[[bytes], list[T]]) -> list[T]:
        data = self._read_vocab(number)
        with blame(Key("vocab", number)):
            return [] if data is None else parser(data)

    @cached_property
    def word_groups(self) -> dict[str, int]:
        return {word.text: word.group for word in self._parse(Vocab.WORDS, vocab.parse_words)}

    @cached_property
    def kernel_calls(self) -> dict[str, int]:
        """These are the names in the game's own vocab.999, by which SCI Companion goes."""
        names = self._parse(Vocab.KERNEL_NAMES, vocab.parse_kernel_names) or KERNEL_CALLS
        return {name: number for number, name in reversed(list(enumerate(names)))}

    def add_selector(self, name: str) -> int:
        """This method returns a selector's number, and gives a name that is new the first free one."""
        if name not in self.selectors:
            if _UNUSED_SELECTOR in self.selectors and _UNUSED_SELECTOR in self.selector_names:
                self.selectors[name] = self.selector_names.index(_UNUSED_SELECTOR)
                self.selector_names[self.selectors[name]] = name
            else:
                self.selectors[name] = len(self.selector_names)
                self.selector_names.append(name)
        return self.selectors[name]

    def selector_name(self, number: int) -> str:
        return self.selector_names[number] if number < len(self.selector_names) else f"selector {number}"

    def assign_species(self, script: int, classes: list[str], earlier: Mapping[str, int]) -> dict[str, int]:
        """This method numbers a script's classes. `earlier` has the numbers from the script's last compilation.

        A class keeps its number. Any other takes one of the script's that has become free, as when a class is renamed,
        or else a new one.
        """
        free = [species for species, holder in enumerate(self.class_scripts) if holder == script]
        assigned = {}
        for name in classes:
            if earlier.get(name) in free:
                assigned[name] = earlier[name]
                free.remove(earlier[name])
        for name in classes:
            if name not in assigned and free:
                assigned[name] = free.pop(0)
            elif name not in assigned:
                assigned[name] = len(self.class_scripts)
                self.class_scripts.append(script)
        return assigned

    def changed_resources(self) -> dict[Key, bytes]:
        """This method builds the tables that have been added to."""
        resources = {}
        if self.class_scripts != self._old_classes:
            resources[Key("vocab", Vocab.CLASSES)] = vocab.CLASSES.build(Table(self.class_scripts))
        if self.selector_names != self._old_selectors:
            if sum(len(name) + _SELECTOR_OVERHEAD for name in self.selector_names) > _MOST_TABLE_BYTES:
                raise Sci0Error("the names of all the properties and methods are too long for vocab.997 to hold")
            resources[Key("vocab", Vocab.SELECTORS)] = vocab.SELECTORS.build(Table(self.selector_names))
        return resources
