"""Whether a game can be read at all: its map, its volumes and every resource in them."""

from collections.abc import Callable, Iterator

from sci0.authoring.checks.findings import Finding
from sci0.authoring.checks.malformed import unreadable
from sci0.errors import Sci0Error, blame
from sci0.formats import vocab
from sci0.formats.cursor import parse_cursor
from sci0.formats.font import parse_font
from sci0.formats.game import Game
from sci0.formats.script import parse_script
from sci0.formats.sound import parse_sound
from sci0.formats.version import Version, version_of
from sci0.formats.vocab import Vocab
from sci0.formats.window import parse_window

_HAVE_RULES = ("pic", "view")  # which report those that cannot be read
_Parsers = dict[str | tuple[str, int], Callable[[bytes], object]]  # by kind, or by kind and number
_IN_EVERY_VERSION: _Parsers = {"cursor": parse_cursor, "font": parse_font, "window": parse_window}
_IN_OUR_VERSION: _Parsers = {
    "script": parse_script,
    "sound": parse_sound,
    ("vocab", Vocab.WORDS): vocab.parse_words,
    ("vocab", Vocab.GRAMMAR): vocab.parse_grammar,
    ("vocab", Vocab.SUFFIXES): vocab.parse_suffixes,
    ("vocab", Vocab.CLASSES): vocab.parse_classes,
}


def require_checkable(game: Game) -> None:
    """Refuse a folder that would pass only because so little of it can be seen."""
    if game.lacks_map:
        raise Sci0Error(f"{game.path}: resource.map is missing, so the volumes cannot be checked")
    if not any(game.numbers(kind) for kind in (*_HAVE_RULES, "script")):
        raise Sci0Error(f"{game.path}: there is nothing to check: it has no pictures, views or scripts")


def check_resources(game: Game) -> Iterator[Finding]:
    """Every resource must be where the map says and unpack, and parse if its kind can be malformed."""
    parsers = _IN_EVERY_VERSION | (_IN_OUR_VERSION if version_of(game) is Version.SCI0 else {})
    for key, resource in sorted(game.resources.items()):
        if key.kind in _HAVE_RULES:
            continue
        try:
            data = resource.read()
            if parser := parsers.get(key) or parsers.get(key.kind):
                with blame(resource):
                    parser(data)
        except Sci0Error as error:
            yield unreadable(key.kind, key.number, error)
