"""A game keeps its saves in numbered slots. This module decides which file each slot stands for.

Without a saves folder, the slots work exactly as under DOS. With one, two things must be reconciled so that no save is
lost or hidden:

- Another window may save to the folder at any time, even while this game's Save dialog is open. So a save reads the
  catalogue afresh under a lock, and it never replaces a file that the player has not been shown. It takes a free slot
  instead.
- The game's own folder may hold saves that were made under DOS, with the same numbers. They are listed after the saves
  folder's, under free numbers where need be.
"""

import logging
from collections.abc import Container
from itertools import count
from pathlib import Path
from typing import NamedTuple

from sci0.errors import Sci0Error
from sci0.formats.saved_game import CatalogueEntry, build_catalogue, parse_catalogue
from sci0.pmachine.disk import Disk, SavesFolder, dos_name

MAX_LISTED = 20  # Sierra's dialogs have buffers for this many saves, and a longer list would overrun them


class Slot(NamedTuple):
    """A slot is one line of a game's list of saves."""

    number: int  # as the game's scripts know it
    description: bytes
    dos_number: int | None = None  # its number in the game's own folder, if the save lies there


def _save_name(game_name: str, number: int) -> str:
    return dos_name(f"{game_name}sg.{number:03}")


def _catalogue_name(game_name: str) -> str:
    return dos_name(f"{game_name}sg.dir")


def _free_number(taken: Container[int]) -> int:
    """This function returns the lowest free number. Games number a new save by counting, so there must be no gaps."""
    return next(number for number in count() if number not in taken)


class SaveSlots:
    """These are one run's slots. Each method takes the name that the game gives itself, which begins its files' names.

    What this object remembers concerns only the saves folder, which no rewind changes. So no checkpoint holds it.
    """

    def __init__(self, disk: Disk) -> None:
        self.disk = disk
        self._listed: dict[str, list[Slot]] = {}  # what the game was last told, by the game's name
        # A save whose slot another window had taken goes to another. It goes there again whenever the game saves under
        # the same number and description, and a restore finds it there until the game has been told the true numbers.
        self._written_to: dict[tuple[str, int, bytes], int] = {}
        self._read_from: dict[tuple[str, int], int] = {}

    def list_for_game(self, game_name: str) -> list[Slot]:
        """This method returns the saves, the newest first. The player may replace any of them from now on."""
        folder = self.disk.saves_folder
        if not folder:
            return [Slot(*entry) for entry in self._catalogue_on_disk(game_name)][:MAX_LISTED]
        folder.note_all_files()
        try:
            slots = self._with_dos_saves(game_name, self._catalogue_in(folder, game_name))[:MAX_LISTED]
        except Sci0Error as error:
            logging.getLogger("sci0").warning("%s", error)
            folder.forget_all_files()  # The player is shown no save, and so cannot mean to replace one.
            slots = []
        self._listed[game_name] = slots
        self._read_from.clear()
        return slots

    def read(self, game_name: str, number: int) -> tuple[Path, bytes] | None:
        """This method returns the path and the contents of a slot's file, or None if the slot is empty."""
        if self.disk.saves_folder:
            dos_number = self._dos_number(game_name, number)
            if dos_number is not None:
                name = _save_name(game_name, dos_number)
                data = self.disk.game.data_file(name)
                return None if data is None else (self.disk.game.file_path(name), data)
            number = self._read_from.get((game_name, number), number)
        name = _save_name(game_name, number)
        data = self.disk.read(name)
        return None if data is None else (self.disk.place(name), data)

    def _dos_number(self, game_name: str, number: int) -> int | None:
        """This method returns the number in the game's own folder that a slot stands for, if it still does."""
        if (game_name, number) in self._read_from:
            return None
        return next((slot.dos_number for slot in self._listed.get(game_name, ()) if slot.number == number), None)

    def write(self, game_name: str, number: int, description: bytes, data: bytes) -> bool:
        """This method stores a save and lists it first, and returns whether it could. A failure changes no file."""
        folder = self.disk.saves_folder
        if not folder:
            return self._store(game_name, number, description, data, self._catalogue_on_disk(game_name))
        try:
            with folder.locked():
                entries = self._catalogue_in(folder, game_name)
                actual = self._written_to.get((game_name, number, description), number)
                if self._would_lose_a_save(folder, game_name, CatalogueEntry(actual, description), entries):
                    actual = self._unused_number(folder, game_name, entries)
                if not self._store(game_name, actual, description, data, entries):
                    return False
        except Sci0Error as error:
            logging.getLogger("sci0").warning("%s", error)
            return False
        self._written_to[game_name, number, description] = actual
        self._read_from[game_name, number] = actual
        logging.getLogger("sci0").info("the game is saved as %s", folder.place(_save_name(game_name, actual)))
        return True

    def _store(self, game_name: str, number: int, description: bytes, data: bytes, old: list[CatalogueEntry]) -> bool:
        newest = CatalogueEntry(number & 0xFFFF, description)
        catalogue = build_catalogue([newest, *(entry for entry in old if entry.number != newest.number)])
        return self.disk.write({_save_name(game_name, number): data, _catalogue_name(game_name): catalogue})

    def _would_lose_a_save(
        self, folder: SavesFolder, game_name: str, new: CatalogueEntry, entries: list[CatalogueEntry]
    ) -> bool:
        """This method says whether the slot `new` holds a save that the player did not choose to replace."""
        number, description = new
        name = _save_name(game_name, number)
        is_in_catalogue = any(entry.number == number & 0xFFFF for entry in entries)
        if folder.changed_elsewhere(name) or (folder.place(name).is_file() and not is_in_catalogue):
            return True
        # A game takes the number after its list to be free. That is wrong once a save has gone and left a gap.
        listed = self._listed.get(game_name, [])
        is_meant_as_new = number == len(listed) < MAX_LISTED
        return is_meant_as_new and any(slot.number == number and slot.description != description for slot in listed)

    def _unused_number(self, folder: SavesFolder, game_name: str, entries: list[CatalogueEntry]) -> int:
        taken = {slot.number for slot in self._with_dos_saves(game_name, entries)}
        while folder.place(_save_name(game_name, number := _free_number(taken))).exists():
            taken.add(number)
        return number

    def _catalogue_on_disk(self, game_name: str) -> list[CatalogueEntry]:
        return parse_catalogue(self.disk.read(_catalogue_name(game_name)) or b"")

    @staticmethod
    def _catalogue_in(folder: SavesFolder, game_name: str) -> list[CatalogueEntry]:
        return parse_catalogue(folder.read(_catalogue_name(game_name)) or b"")

    def _with_dos_saves(self, game_name: str, entries: list[CatalogueEntry]) -> list[Slot]:
        """This method adds the saves in the game's own folder, except those that one of `entries` has replaced."""
        slots = [Slot(*entry) for entry in entries]
        descriptions = {slot.description for slot in slots}
        dos_entries = parse_catalogue(self.disk.game.data_file(_catalogue_name(game_name)) or b"")[:MAX_LISTED]
        dos_entries = [entry for entry in dos_entries if entry.description not in descriptions]
        own_numbers = {slot.number for slot in slots}
        taken = own_numbers | {entry.number for entry in dos_entries}
        for dos_number, description in dos_entries:
            number = _free_number(taken) if dos_number in own_numbers else dos_number
            taken.add(number)
            slots.append(Slot(number, description, dos_number))
        return slots
