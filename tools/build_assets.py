"""Build `assets/game` from `assets/source`."""

from itertools import groupby
from pathlib import Path

from sci0.files import read_text, write_bytes
from sci0.formats.container import build_patch
from sci0.formats.selection import compile_source
from sci0.formats.source import statements
from sci0.formats.text import TEXT
from tools.art import build_cursor, build_font, build_view

ASSETS = Path(__file__).parent.parent / "assets"
FIRST_QUIRK = 100
_ART = {"font": build_font, "view": build_view, "cursor": build_cursor}
_LISTING_LINES, _LISTING_WORDS = 7, 3


def _listing(source: str) -> str:
    """A quirk picture's commands, cut to fit the tour's window."""
    lines = []
    for name, group in groupby((words for _, words in statements(source)), key=lambda words: words[0]):
        for words in [[name, "..."]] if name == "line" else group:
            shown = [*words[:2], words[6]] if name == "palette" else words[:_LISTING_WORDS]
            lines.append(f"palette {shown[1]}: 4={shown[2]} ..." if name == "palette" else " ".join(shown))
    lines = lines[1:]
    return "\n".join(lines if len(lines) <= _LISTING_LINES else [*lines[: _LISTING_LINES - 1], "..."])


def built() -> dict[str, bytes]:
    """Each patch file, by name."""
    files = {}
    for source in sorted((ASSETS / "source").glob("*.txt")):
        kind, number = source.stem.split(".")
        data = _ART[kind](read_text(source)) if kind in _ART else compile_source(source)[1]
        files[source.stem] = build_patch(data, kind)
        if kind == "pic" and int(number) >= FIRST_QUIRK:
            files[f"text.{number}"] = build_patch(TEXT.build([_listing(read_text(source))]), "text")
    return files


if __name__ == "__main__":
    for name, data in built().items():
        write_bytes(ASSETS / "game" / name, data)
