"""A game folder, as authors keep it."""

import configparser
import logging
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from sci0.errors import Sci0Error, blame, suggest
from sci0.files import read_bytes, read_text
from sci0.formats.container import TYPES, Key, parse_map
from sci0.formats.cursor import Cursor, parse_cursor
from sci0.formats.font import Font, parse_font
from sci0.formats.pic import Picture, parse_picture
from sci0.formats.resource import MAX_RESOURCE_BYTES, Resource
from sci0.formats.text import parse_text
from sci0.formats.view import ViewResource, parse_view
from sci0.formats.vocab import Vocab, parse_selectors
from sci0.formats.window import WindowSpec, parse_window

T = TypeVar("T")

ASSETS = Path(str(files("sci0.assets")))
SYSTEM_FONT, DIALOG_FONT, ARROW_CURSOR = 0, 1, 999
_PATCH_NAME = re.compile(rf"({'|'.join(TYPES)})\.([0-9]{{1,4}})")
_VOLUME_NAME = re.compile(r"resource\.[0-9]+")
GAME_FILE = re.compile(  # the name of any file that sci0 may read from a game's folder
    rf"{_PATCH_NAME.pattern}|{_VOLUME_NAME.pattern}|resource\.map|game\.ini|sci0\.toml|.*\.(pal|haz|pcx)", re.IGNORECASE
)


class Game:
    """The resources of a folder. Loose patch files beat those in `PATCHES/`, which beat the map.

    `allow_empty` accepts a folder without resources, as a scene that only opens windows needs none.
    """

    def __init__(self, path: str | os.PathLike[str], *, allow_empty: bool = False) -> None:
        self.path = Path(path)
        self._files = _listing(self.path)
        self.resources: dict[Key, Resource] = {}
        if "resource.map" in self._files:
            self._add_volumes(self._files["resource.map"])
        patches = self._files.get("patches")
        for folder in (_listing(patches) if patches and patches.is_dir() else {}, self._files):
            for name, file in folder.items():
                if match := _PATCH_NAME.fullmatch(name):
                    self._add_patch(Resource(Key(match[1], int(match[2])), file))
        if not self.resources and not allow_empty:
            raise Sci0Error(f"{self.path}: {self._why_empty()}")
        self._bytes = lru_cache(maxsize=512)(Resource.read)
        self._parsed = lru_cache(maxsize=256)(self._parse)

    def _add_volumes(self, map_file: Path) -> None:
        data = read_bytes(map_file, MAX_RESOURCE_BYTES)
        with blame(map_file):
            places = parse_map(data)
        names = {place.volume: f"resource.{place.volume:03}" for place in places.values()}
        volumes = {number: self._files.get(name, self.path / name) for number, name in names.items()}
        self.resources = {key: Resource(key, volumes[place.volume], place.offset) for key, place in places.items()}

    def _add_patch(self, patch: Resource) -> None:
        if known := self.resources.get(patch.key):
            winner, loser = (known, patch) if patch.misnamed and not known.misnamed else (patch, known)
            patch = replace(winner, hidden=(loser, *known.hidden))
        self.resources[patch.key] = patch

    @property
    def files(self) -> set[Path]:
        """All that sci0 may read of the game."""
        own = {path for name, path in self._files.items() if GAME_FILE.fullmatch(name)}
        return own | {resource.path for resource in self.resources.values()} | set(self.sources.values())

    @cached_property
    def sources(self) -> dict[str, Path]:
        """The scripts' .sc and .sco files, by their names in lower case. They are in `src`, or else with the rest."""
        files = sorted(self._files.get("src", self.path).glob("*.[sS][cC]*"))
        return {path.name.lower(): path for path in files if path.suffix.lower() in (".sc", ".sco")}

    @property
    def lacks_map(self) -> bool:
        """There are volumes, and nothing to say what is in them."""
        return "resource.map" not in self._files and any(map(_VOLUME_NAME.fullmatch, self._files))

    def _why_empty(self) -> str:
        if any(re.fullmatch(r"resmap\.\d+|\d+\.(p56|v56)", name) for name in self._files):
            return "this game is for a later SCI version; sci0 reads SCI0 games"
        if "resource.map" in self._files:
            return "resource.map lists no SCI0 resources"
        if self.lacks_map:
            return "resource.map is missing, so the volumes cannot be read"
        return "this is no SCI0 game: it has no resource.map and no patch files such as pic.001"

    def numbers(self, kind: str) -> list[int]:
        return sorted(key.number for key in self.resources if key.kind == kind)

    def neighbour(self, kind: str, number: int, by: int) -> int:
        """The number `by` places on among those of a kind, going round at the ends."""
        numbers = sorted({number, *self.numbers(kind)})
        return numbers[(numbers.index(number) + by) % len(numbers)]

    def has(self, kind: str, number: int) -> bool:
        return (kind, number) in self.resources

    def resource(self, kind: str, number: int) -> Resource:
        key = Key(kind, number)
        if key not in self.resources:
            raise Sci0Error(f"{self.path} has no {key}")
        return self.resources[key]

    def read(self, kind: str, number: int) -> bytes:
        """A resource's unpacked bytes, without any patch header."""
        return self._bytes(self.resource(kind, number))

    def _parse(self, kind: str, number: int, parser: Callable[[bytes], Any]) -> Any:
        data = self.read(kind, number)
        with blame(self.resource(kind, number)):
            return parser(data)

    def _load(self, kind: str, number: int, parser: Callable[[bytes], T]) -> T:
        parsed: T = self._parsed(kind, number, parser)
        return parsed

    def picture(self, number: int) -> Picture:
        picture: Picture = self._parse("pic", number, parse_picture)  # quick to parse and large to keep
        return picture

    def view(self, number: int) -> ViewResource:
        return self._load("view", number, parse_view)

    def text(self, number: int) -> list[str]:
        return self._load("text", number, parse_text)

    def window(self, number: int) -> WindowSpec:
        return self._load("window", number, parse_window)

    def font(self, number: int) -> Font:
        """The game's font, or else ours: the system font for 0 and the dialog font for any other."""
        if self.has("font", number):
            return self._load("font", number, parse_font)
        return bundled_game().font(SYSTEM_FONT if number == SYSTEM_FONT else DIALOG_FONT)

    def cursor(self, number: int = ARROW_CURSOR) -> Cursor:
        """The game's cursor, or else our arrow."""
        return self._load("cursor", number, parse_cursor) if self.has("cursor", number) else bundled_game().cursor()

    def has_file(self, name: str) -> bool:
        return name.lower() in self._files

    def file_path(self, name: str) -> Path:
        """A file that lies directly in the game's folder. No name reaches outside it."""
        if not self.has_file(name):
            raise Sci0Error(f"{self.path} has no file named {name!r}{suggest(name, self._files)}")
        return self._files[name.lower()]

    def file(self, name: str, parser: Callable[[bytes], T]) -> T:
        path = self.file_path(name)
        data = read_bytes(path)
        with blame(path):
            return parser(data)

    def name(self, kind: str, number: int) -> str:
        """What `game.ini` calls a resource, or nothing."""
        return self._names.get(Key(kind, number), "")

    @cached_property
    def selectors(self) -> list[str]:
        """Their names, by number. Names are only a help, so a table that is missing or damaged gives none."""
        with suppress(Sci0Error):
            return parse_selectors(self.read("vocab", Vocab.SELECTORS))
        return []

    @cached_property
    def _names(self) -> dict[Key, str]:
        try:
            return _read_names(self.file_path("game.ini")) if self.has_file("game.ini") else {}
        except Sci0Error as error:
            logging.getLogger("sci0").warning("%s; resources are shown without names", error)
            return {}


def _read_names(path: Path) -> dict[Key, str]:
    ini = configparser.ConfigParser(strict=False, interpolation=None, allow_no_value=True)
    try:
        ini.read_file(line.strip() for line in read_text(path).split("\n"))
    except configparser.MissingSectionHeaderError as error:
        raise Sci0Error(f"{path}: line {error.lineno} comes before any [section]") from None
    except configparser.ParsingError as error:
        raise Sci0Error(f"{path}: line {error.errors[0][0]} is not name=value") from None
    return {
        Key(section.strip().lower(), int(option[1:])): name.strip('"')
        for section in ini.sections()
        for option, name in ini.items(section)
        if name and re.fullmatch(r"n[0-9]{1,4}", option)
    }


def _listing(folder: Path) -> dict[str, Path]:
    try:
        return {path.name.lower(): path for path in sorted(folder.iterdir())}
    except NotADirectoryError:
        raise Sci0Error(f"{folder}: a game is a folder, and this is a file") from None
    except OSError as error:
        raise Sci0Error(f"{folder}: {error.strerror}") from None


@cache
def bundled_game() -> Game:
    """The demo game, which also lends its fonts, cursor and hero to games that lack them."""
    return Game(ASSETS / "game")
