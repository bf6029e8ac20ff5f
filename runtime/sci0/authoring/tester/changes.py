"""Which of a game's resources a save has changed."""

import zlib
from collections.abc import Callable

from sci0.errors import Sci0Error
from sci0.formats.container import Key
from sci0.formats.game import Game
from sci0.formats.script import parse_script

_PARSERS: dict[str, Callable[[Game, int], object]] = {
    "pic": Game.picture,
    "view": Game.view,
    "font": Game.font,
    "text": Game.text,
    "script": lambda game, number: parse_script(game.read("script", number)),
}


class Checksums:
    """A checksum of each resource, taken at once, since an editor saves over the files."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._sums: dict[Key, int] = {}
        self._errors: dict[Key, Sci0Error] = {}
        for key, resource in game.resources.items():
            try:
                self._sums[key] = zlib.crc32(resource.read())
            except Sci0Error as error:
                self._errors[key] = error

    def changes_since(self, earlier: "Checksums") -> list[Key]:
        """Raises if one of them cannot be read, as happens half way through a save."""
        if self.game.lacks_map and not earlier.game.lacks_map:
            raise Sci0Error(f"{self.game.path}: resource.map is missing")
        keys = self._sums.keys() | earlier._sums.keys()
        changed = sorted(key for key in keys if self._sums.get(key) != earlier._sums.get(key))
        for key in changed:
            if key in self._errors:
                raise self._errors[key]
            if key in self._sums and key.kind in _PARSERS:
                _PARSERS[key.kind](self.game, key.number)
        return changed
