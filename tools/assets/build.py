"""This module builds the files of `assets/game` and `assets/quirks` from `assets/source` and `assets/game/src`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from sci0.cli.selection import compile_source
from sci0.errors import blame
from sci0.files import read_text
from sci0.formats.container import Key, build_patch, build_volume
from sci0.formats.pic_source import compile_picture
from tools.assets.art import build_cursor, build_font, build_view
from tools.assets.music import build_instruments, build_sound, read_instruments
from tools.assets.tour import tour_sources
from tools.compiler import compile_folders

_ASSETS = Path(__file__).parents[2] / "assets"
_SOURCES = _ASSETS / "source"
_GAME = _ASSETS / "game"
_QUIRKS = _ASSETS / "quirks"


def built() -> dict[Path, bytes]:
    """This function returns what each file that is made from a source should hold."""
    return _game_files() | _quirk_files()


def _game_files() -> dict[Path, bytes]:
    """The game is laid out as SCI Companion keeps one. Windows stay outside the volume, since only sci0 knows them."""
    compiled = compile_folders(_GAME / "src")
    resources = dict(map(_build_resource, sorted(_SOURCES.glob("*.txt")))) | compiled.resources
    windows = {key: resources.pop(key) for key in list(resources) if key.kind == "window"}
    resource_map, volume = build_volume(resources)
    return {
        _GAME / "resource.map": resource_map,
        _GAME / "resource.001": volume,
        **{_GAME / str(key): build_patch(data, key.kind) for key, data in windows.items()},
        **{_GAME / "src" / name: data for name, data in compiled.sco_files.items()},
    }


def _quirk_files() -> dict[Path, bytes]:
    """The quirks' own scenes have small pictures with sources of their own, and the tour has edited rooms."""
    pictures = dict(map(_build_resource, sorted((_SOURCES / "quirks").glob("*.txt"))))
    pictures |= {Key("pic", number): compile_picture(source) for number, source in tour_sources(_SOURCES).items()}
    return {_QUIRKS / str(key): build_patch(data, key.kind) for key, data in pictures.items()}


def _build_resource(source: Path) -> tuple[Key, bytes]:
    """Pictures and windows are built as `sci0 build` does. The other kinds have text forms that only we use."""
    kind, number = source.stem.split(".")
    builders: dict[str, Callable[[str], bytes]] = {
        "font": build_font,
        "view": build_view,
        "cursor": build_cursor,
        "sound": partial(build_sound, instruments=list(read_instruments(read_text(_SOURCES / "patch.003.txt")))),
        "patch": build_instruments,
    }
    if kind not in builders:
        return Key(kind, int(number)), compile_source(source)[1]
    with blame(source):
        return Key(kind, int(number)), builders[kind](read_text(source))
