"""This module reads and edits the two files through which SCI Companion's buttons start a game.

`game.ini` says which program the buttons start. `sdebug.txt` tells that program which room Debug Room asks for.
"""

import codecs
import re
from contextlib import suppress
from pathlib import Path

GAME_INI = "game.ini"
DEBUG_FILE = "sdebug.txt"

_MOST_DEBUG_BYTES = 64  # a room's number is at the start of the file
_WIDE_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_BREAK = r"(?:\r\n|\r|\n)"
_SECTION_HEADING = re.compile(rf"{_BREAK}[ \t]*\[")
_GAME_HEADING = re.compile(rf"{_BREAK}[ \t]*\[[ \t]*game[ \t]*\][^\r\n]*", re.IGNORECASE)
_BLANK = " \t\r\n\x1a"  # DOS editors end a file with Ctrl+Z.


def debug_room(game: Path) -> int | None:
    """This function returns the number that Debug Room has left in a game's folder, or None if there is none.

    Debug Room writes the number of the open script and a zero byte. The plain Debug button writes a space.
    """
    with suppress(OSError, StopIteration):
        path = next(path for path in game.iterdir() if path.name.lower() == DEBUG_FILE and path.is_file())
        with path.open("rb") as file:
            _, text, _ = _decoded(file.read(_MOST_DEBUG_BYTES))
        if number := re.match(r"\s*([0-9]+)", text):
            return int(number[1])
    return None


def _decoded(data: bytes) -> tuple[bytes, str, str]:
    """This function returns a file's byte-order mark, its text, and an encoding that turns the text back unchanged.

    Any text but UTF-16 is taken a byte at a time, since the names that we look for are the same in every code page.
    """
    mark = next(filter(data.startswith, (codecs.BOM_UTF8, *_WIDE_ENCODINGS)), b"")
    encoding = _WIDE_ENCODINGS.get(mark, "latin-1")
    with suppress(UnicodeError):
        return mark, data[len(mark) :].decode(encoding, "surrogatepass"), encoding
    return b"", data.decode("latin-1"), "latin-1"


class GameIni:
    """This class edits the keys of the [Game] section, and keeps every other byte of the file.

    It finds a key as Windows does: letter case and spaces do not count, and of two with one name the first is used.

    Each line is held with the line break before it, and not the one after. Adding a line and removing it are then exact
    opposites, even at the end of a file that has no last line break.
    """

    def __init__(self, data: bytes) -> None:
        self._mark, text, self._encoding = _decoded(data)
        first_break = re.search(_BREAK, text)
        self._break = first_break[0] if first_break else "\r\n"
        self._text = self._break + text

    def __bytes__(self) -> bytes:
        text = re.sub(rf"\A{_BREAK}", "", self._text)
        return self._mark + text.encode(self._encoding, "surrogatepass")

    @property
    def is_text(self) -> bool:
        return "\0" not in self._text

    @property
    def mark_hides_section(self) -> bool:
        """Windows takes UTF-8's byte-order mark for a part of the first line, and so misses a heading there."""
        return self._mark == codecs.BOM_UTF8 and _GAME_HEADING.match(self._text) is not None

    def get(self, key: str) -> str:
        """This method returns a key's value, or an empty string."""
        line = self._line(key)
        return line["value"].strip() if line else ""

    def set(self, key: str, value: str, code_page: str) -> None:
        """This method gives a key a value. It raises UnicodeError if the file cannot hold that in the `code_page`."""
        if self._encoding not in _WIDE_ENCODINGS.values():
            value = value.encode(code_page).decode(self._encoding)
        if line := self._line(key):
            self._replace(*line.span("value"), value)
            return
        if not self._section():
            end = self._end_of_last_line(0, len(self._text))
            self._replace(end, end, f"{self._break}[Game]")
        section = self._section()
        assert section
        end = self._end_of_last_line(*section)
        self._replace(end, end, f"{self._break}{key}={value}")

    def restore(self, key: str, earlier: "GameIni") -> None:
        """This method makes a key as it was in an earlier version of the file, which may mean removing it."""
        line = self._line(key)
        if line is None:
            return
        if earlier_line := earlier._line(key):
            self._replace(*line.span("value"), earlier_line["value"])
            return
        self._replace(*line.span(), "")
        heading = _GAME_HEADING.search(self._text)
        section = self._section()
        if heading and section and not earlier._section() and self._end_of_last_line(*section) == heading.end():
            self._replace(*heading.span(), "")

    def _section(self) -> tuple[int, int] | None:
        """This method returns where the lines under the [Game] heading start and end, or None without that heading."""
        heading = _GAME_HEADING.search(self._text)
        if heading is None:
            return None
        following = _SECTION_HEADING.search(self._text, heading.end())
        return heading.end(), following.start() if following else len(self._text)

    def _line(self, key: str) -> re.Match[str] | None:
        section = self._section()
        pattern = re.compile(rf"{_BREAK}[ \t]*{key}[ \t]*=(?P<value>[^\r\n\x1a]*)", re.IGNORECASE)
        return pattern.search(self._text, *section) if section else None

    def _end_of_last_line(self, start: int, end: int) -> int:
        """This method returns where the last line of a part of the text ends, not counting blank lines."""
        last_character = start + len(self._text[start:end].rstrip(_BLANK))
        return end - len(self._text[last_character:end].lstrip(" \t"))

    def _replace(self, start: int, end: int, text: str) -> None:
        self._text = self._text[:start] + text + self._text[end:]
