"""This module builds the files of `assets/game` and `assets/quirks` from `assets/source` and `assets/game/src`."""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path

from sci0.cli.selection import compile_source
from sci0.errors import blame
from sci0.files import read_text
from sci0.formats.container import Key, build_patch, build_volume
from sci0.formats.pic_source import compile_picture
from sci0.formats.source import statements
from sci0.formats.text import TEXT
from tools.assets.art import build_cursor, build_font, build_view
from tools.assets.music import build_instruments, build_sound, read_instruments
from tools.compiler import compile_folders

_ASSETS = Path(__file__).parents[2] / "assets"
_SOURCES = _ASSETS / "source"
_GAME = _ASSETS / "game"
_QUIRKS = _ASSETS / "quirks"

# The quirk tour's window has room for this much of a picture's source.
_LISTING_LINES = 7
_LISTING_WORDS = 3

# The tour also shows Gull Point's first picture with one small change each: a pattern in its source, and a replacement.
_QUIRK_ROOMS = {
    120: ("^$", ""),  # no change
    121: ("^palette 1 ", "entries 1=99 2=9B 3=BB 4=B7 5=99 6=9B 7=99\npalette 1 "),  # the sky, as by day
    122: ("^palette 0 00 ", "palette 0 F0 "),  # black outlines become a dither with white
    123: ("^colour 29$", "colour 44"),  # the same maroon, from the default table
}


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
    files = {}
    outside = read_text(_SOURCES / "pic.001.txt")
    for number, (pattern, replacement) in _QUIRK_ROOMS.items():
        picture = compile_picture(re.sub(pattern, replacement, outside, flags=re.MULTILINE))
        files[_QUIRKS / f"pic.{number}"] = build_patch(picture, "pic")
    for source in sorted((_SOURCES / "quirks").glob("*.txt")):
        key, data = _build_resource(source)
        files[_QUIRKS / str(key)] = build_patch(data, key.kind)
        files[_QUIRKS / f"text.{key.number}"] = build_patch(TEXT.build([_listing(read_text(source))]), "text")
    return files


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


def _listing(source: str) -> str:
    """This function returns a quirk picture's commands, cut to fit the tour's window."""
    lines = []
    commands = [words for _, words in statements(source)][1:]  # the first statement is the header
    for name, group in groupby(commands, key=lambda words: words[0]):
        if name == "line":
            lines.append("line ...")
        elif name == "palette":  # the quirk pictures draw with entry 4
            lines += [f"palette {number}: 4={entries[4]} ..." for _, number, *entries in group]
        else:
            lines += [" ".join(words[:_LISTING_WORDS]) for words in group]
    if len(lines) > _LISTING_LINES:
        lines = [line for line in lines if line != "line ..."]
    if len(lines) > _LISTING_LINES:
        lines = [*lines[: _LISTING_LINES - 1], "..."]
    return "\n".join(lines)
