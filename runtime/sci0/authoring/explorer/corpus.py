"""A corpus is the states of the game that a fuzzer has found worth coming back to."""

from collections.abc import Hashable
from dataclasses import dataclass
from random import Random

from sci0.driver.input_log import InputLog
from sci0.driver.running_game import GameCheckpoint

_MOST_ENTRIES_IN_A_ROOM = 16  # Each holds a checkpoint, so this bounds the memory of a long run.


@dataclass(eq=False)
class CorpusEntry:
    """An entry is a checkpoint, with the input log that leads to it from the end of the opening."""

    log: InputLog
    checkpoint: GameCheckpoint
    room: int | None  # None for the end of the opening
    takes_sentences: bool = True  # until the game has refused one here


class Corpus:
    """A corpus keeps its entries by room. It also remembers each state that it has been offered, by a fingerprint."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._entries: dict[int | None, list[CorpusEntry]] = {}
        self._fingerprints: set[Hashable] = set()

    def __bool__(self) -> bool:
        return bool(self._entries)

    def entries_in(self, room: int | None) -> list[CorpusEntry]:
        return self._entries.get(room, [])

    def note_fingerprint(self, fingerprint: Hashable) -> bool:
        """This method remembers a fingerprint, and returns whether it is new."""
        is_new = fingerprint not in self._fingerprints
        self._fingerprints.add(fingerprint)
        return is_new

    def add(self, entry: CorpusEntry) -> None:
        """This method adds an entry. If its room then has too many, a random one goes, but not the first or newest."""
        entries = self._entries.setdefault(entry.room, [])
        entries.append(entry)
        if len(entries) > _MOST_ENTRIES_IN_A_ROOM:
            del entries[self._random.randrange(1, _MOST_ENTRIES_IN_A_ROOM)]

    def random_entry(self) -> CorpusEntry:
        """This method picks an entry at random. Each room is as likely as any other, however many entries it has."""
        return self._random.choice(self._random.choice(list(self._entries.values())))
