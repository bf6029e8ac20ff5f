"""The rule `malformed` reports a resource that cannot be found in its volume, unpacked or parsed."""

from collections.abc import Callable, Iterator

from sci0.authoring.checks.findings import Finding
from sci0.errors import Sci0Error, blame
from sci0.formats.container import Key
from sci0.formats.cursor import parse_cursor
from sci0.formats.font import parse_font
from sci0.formats.game import Game
from sci0.formats.instruments import ADLIB_PATCH, parse_instruments
from sci0.formats.pic import MalformedPicture
from sci0.formats.script import parse_script
from sci0.formats.version import Version, version_of
from sci0.formats.window import parse_window

# These are read for their own rules, and are reported there if that fails.
_PARSED_ELSEWHERE = ("pic", "view", "sound")

# A parser is listed under a kind of resource, or under one resource's kind and number.
_Parsers = dict[str | tuple[str, int], Callable[[bytes], object]]
_PARSERS_OF_EVERY_VERSION: _Parsers = {"cursor": parse_cursor, "font": parse_font, "window": parse_window}
_PARSERS_OF_OUR_VERSION: _Parsers = {
    "script": parse_script,
    ("patch", ADLIB_PATCH): parse_instruments,
}


def require_checkable(game: Game) -> None:
    """This function refuses a folder that would pass only because so little of it can be seen."""
    if game.lacks_map:
        raise Sci0Error(f"{game.path}: resource.map is missing, so the volumes cannot be checked")
    if not any(game.numbers(kind) for kind in ("pic", "view", "script")):
        raise Sci0Error(f"{game.path}: there is nothing to check: it has no pictures, views or scripts")


def malformed_resources(game: Game) -> Iterator[Finding]:
    """This function reads every resource but the pictures, views and sounds, and parses those that have a parser."""
    parsers = dict(_PARSERS_OF_EVERY_VERSION)
    if version_of(game) is Version.SCI0:
        parsers |= _PARSERS_OF_OUR_VERSION
    for key, resource in sorted(game.resources.items()):
        if key.kind in _PARSED_ELSEWHERE:
            continue
        try:
            data = resource.read()
            if parser := parsers.get(key) or parsers.get(key.kind):
                with blame(resource):
                    parser(data)
        except Sci0Error as error:
            yield unreadable(key, error)


def unreadable(key: Key, error: Sci0Error) -> Finding:
    """This function turns the error that came from reading a resource into a finding."""
    if not isinstance(error, MalformedPicture):
        return Finding(key.kind, key.number, "malformed", "error", f"This resource cannot be read: {error}.")
    problem = error.problem[0].upper() + error.problem[1:]
    message = f"{problem}. The interpreter reads on regardless, and may draw rubbish or crash. Save it again."
    return Finding(key.kind, key.number, "malformed", "error", message, error.command, error.offset)
