"""Build the resources in `assets/game` and `assets/quirks` from `assets/source` and `assets/game/src`."""

from itertools import groupby
from pathlib import Path

from sci0.cli.selection import compile_source
from sci0.files import read_text, write_bytes
from sci0.formats.container import Key, build_patch, build_volume
from sci0.formats.source import statements
from sci0.formats.text import TEXT
from tools.assets.art import build_cursor, build_font, build_view
from tools.assets.music import build_instruments, build_sound
from tools.assets.quirk_rooms import quirk_rooms
from tools.compiler import compile_folders

ASSETS = Path(__file__).parents[2] / "assets"
GAME = ASSETS / "game"
_BUILDERS = {
    "font": build_font,
    "view": build_view,
    "cursor": build_cursor,
    "sound": build_sound,
    "patch": build_instruments,
}
_LISTING_LINES, _LISTING_WORDS = 7, 3


def _listing(source: str) -> str:
    """A quirk picture's commands, cut to fit the tour's window."""
    lines = []
    for name, group in groupby((words for _, words in statements(source)), key=lambda words: words[0]):
        for words in [[name, "..."]] if name == "line" else group:
            shown = [*words[:2], words[6]] if name == "palette" else words[:_LISTING_WORDS]
            lines.append(f"palette {shown[1]}: 4={shown[2]} ..." if name == "palette" else " ".join(shown))
    lines = [line for line in lines[1:] if line != "line ..." or len(lines) <= _LISTING_LINES + 1]
    return "\n".join(lines if len(lines) <= _LISTING_LINES else [*lines[: _LISTING_LINES - 1], "..."])


def _resource(source: Path) -> tuple[Key, bytes]:
    kind, number = source.stem.split(".")
    data = _BUILDERS[kind](read_text(source)) if kind in _BUILDERS else compile_source(source)[1]
    return Key(kind, int(number)), data


def _game() -> dict[Path, bytes]:
    """As SCI Companion keeps one. Windows stay outside the volume, since only sci0 knows their type."""
    compiled = compile_folders(GAME / "src")
    resources = dict(map(_resource, sorted((ASSETS / "source").glob("*.txt")))) | compiled.resources
    windows = {key: resources.pop(key) for key in list(resources) if key.kind == "window"}
    table, volume = build_volume(resources)
    return {
        GAME / "resource.map": table,
        GAME / "resource.001": volume,
        **{GAME / str(key): build_patch(data, key.kind) for key, data in windows.items()},
        **{GAME / "src" / name: data for name, data in compiled.sco_files.items()},
    }


def _quirks() -> dict[Path, bytes]:
    files = {ASSETS / "quirks" / f"pic.{number}": build_patch(data, "pic") for number, data in quirk_rooms().items()}
    for source in sorted((ASSETS / "source" / "quirks").glob("*.txt")):
        key, data = _resource(source)
        listing = TEXT.build([_listing(read_text(source))])
        files[ASSETS / "quirks" / str(key)] = build_patch(data, key.kind)
        files[ASSETS / "quirks" / f"text.{key.number}"] = build_patch(listing, "text")
    return files


def built() -> dict[Path, bytes]:
    """Each file that is made from a source."""
    return _game() | _quirks()


if __name__ == "__main__":
    for path, data in built().items():
        write_bytes(path, data)
