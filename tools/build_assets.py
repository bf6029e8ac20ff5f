"""Build the resources in `assets/game` and `assets/quirks` from `assets/source`."""

from itertools import groupby
from pathlib import Path

from sci0.files import read_text, write_bytes
from sci0.formats.container import build_patch
from sci0.formats.selection import compile_source
from sci0.formats.source import statements
from sci0.formats.text import TEXT
from tools.art import build_cursor, build_font, build_view

ASSETS = Path(__file__).parent.parent / "assets"
_ART = {"font": build_font, "view": build_view, "cursor": build_cursor}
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


def built() -> dict[Path, bytes]:
    """Each patch file."""
    files = {}
    for source in sorted((ASSETS / "source").rglob("*.txt")):
        (kind, number), quirk = source.stem.split("."), source.parent.name == "quirks"
        folder = ASSETS / ("quirks" if quirk else "game")
        data = _ART[kind](read_text(source)) if kind in _ART else compile_source(source)[1]
        files[folder / source.stem] = build_patch(data, kind)
        if quirk:
            files[folder / f"text.{number}"] = build_patch(TEXT.build([_listing(read_text(source))]), "text")
    return files


if __name__ == "__main__":
    for path, data in built().items():
        write_bytes(path, data)
