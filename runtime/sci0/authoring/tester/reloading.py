"""This module finds out which resources a save has changed, and whether the save is complete."""

from collections.abc import Callable
from copy import copy
from pathlib import Path

from sci0.errors import Sci0Error
from sci0.formats.container import Key
from sci0.formats.game import Game
from sci0.formats.script import parse_script
from sci0.formats.sound import parse_sound

# A patch file has no checksum, so only parsing it shows that the editor has written all of it.
_PARSERS: dict[str, Callable[[Game, int], object]] = {
    "pic": Game.picture,
    "view": Game.view,
    "font": Game.font,
    "text": Game.text,
    "script": lambda game, number: parse_script(game.read("script", number)),
    "sound": lambda game, number: parse_sound(game.read("sound", number)),
}


def _have_the_same_files(first: Game, second: Game) -> bool:
    def files_of(game: Game) -> dict[Path, bytes]:
        return {resource.path: resource.file.data for resource in game.resources.values()}

    return first.resources == second.resources and files_of(first) == files_of(second)


class Checksums:
    """This class holds a checksum of each resource that can be read, for one reading of a game's folder."""

    def __init__(self, game: Game, earlier: "Checksums | None" = None) -> None:
        """This method takes over the sums of an `earlier` reading if that had just the same files."""
        self._game = game
        self._sums: dict[Key, int] = {}
        self._errors: dict[Key, Sci0Error] = {}
        if earlier and not earlier._errors and _have_the_same_files(game, earlier._game):
            self._sums = earlier._sums
            return
        for key, resource in game.resources.items():
            try:
                self._sums[key] = resource.checksum()
            except Sci0Error as error:
                self._errors[key] = error

    def of_unbuilt(self, game: Game) -> "Checksums":
        """This method returns the checksums of the same reading, after `Game.with_unbuilt` has added to it."""
        checksums = copy(self)
        checksums._game = game
        added = {key: added for key, added in game.resources.items() if added is not self._game.resources.get(key)}
        checksums._sums = self._sums | {key: resource.checksum() for key, resource in added.items()}
        checksums._errors = {key: error for key, error in self._errors.items() if key not in added}
        return checksums

    def changes_since(self, earlier: "Checksums") -> list[Key]:
        """This method returns the resources that were changed, added or removed.

        It raises an error if the save seems to be unfinished: the map is gone, the system refuses a file, or a changed
        resource is damaged. A resource that never could be read is no sign of that, and is left for `sci0 check`.
        """
        game = self._game
        if game.lacks_map and not earlier._game.lacks_map:
            raise Sci0Error(f"{game.path}: resource.map is missing")
        for key, error in self._errors.items():
            if key in earlier._sums or (game.resources[key].file.cause and key not in earlier._errors):
                raise error
        changed = sorted(key for key in self._sums.keys() | earlier._sums.keys() if self._differs(earlier, key))
        for key in changed:
            if key in self._sums and key.kind in _PARSERS:
                _PARSERS[key.kind](game, key.number)
        return changed

    def _differs(self, earlier: "Checksums", key: Key) -> bool:
        """This method says whether a resource was changed, added or removed since an earlier reading.

        A resource that was only packed in another way has another checksum, but has not changed.
        """
        if key not in self._sums or key not in earlier._sums:
            return True
        if self._sums[key] == earlier._sums[key]:
            return False
        try:
            return self._game.read(*key) != earlier._game.read(*key)
        except Sci0Error:
            return True
