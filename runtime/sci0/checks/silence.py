"""Which rules an author has silenced, and for which resources."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

from sci0.checks.findings import RULES, Finding
from sci0.errors import Sci0Error, blame, suggest
from sci0.files import read_text
from sci0.formats.game import Game

SETTINGS_FILE = "sci0.toml"


class Silence:
    def __init__(self) -> None:
        self._silenced: set[tuple[str, int | None]] = set()  # None is every resource

    def add(self, rule: str, numbers: list[int] | None) -> None:
        name = rule.lower().replace("color", "colour")
        if name not in RULES:
            raise Sci0Error(f"unknown rule {rule[:40]!r}{suggest(name, RULES)}")
        self._silenced |= {(name, None)} if numbers is None else {(name, number) for number in numbers}

    def add_option(self, text: str) -> None:
        """RULE or RULE:20,31."""
        rule, colon, numbers = text.partition(":")
        if colon and not all(number.strip().isdecimal() for number in numbers.split(",")):
            raise Sci0Error(f"write RULE or RULE:20,31, not {text[:40]!r}")
        self.add(rule, [int(number) for number in numbers.split(",")] if colon else None)

    def add_file(self, path: Path) -> None:
        text = read_text(path)
        with blame(path):
            try:
                settings = tomllib.loads(text)
            except (tomllib.TOMLDecodeError, RecursionError) as error:
                raise Sci0Error(str(error)) from None
            if set(settings) - {"ignore"} or not isinstance(settings.get("ignore", {}), dict):
                raise Sci0Error("the only section is [ignore]")
            for rule, numbers in settings.get("ignore", {}).items():
                if numbers != "all" and not (isinstance(numbers, list) and all(type(each) is int for each in numbers)):
                    raise Sci0Error(f'{rule} takes a list of numbers such as [20, 31], or "all"')
                self.add(rule, None if numbers == "all" else numbers)

    def covers(self, finding: Finding) -> bool:
        return (finding.rule, None) in self._silenced or (finding.rule, finding.number) in self._silenced


def silence_of(game: Game, options: Iterable[str]) -> Silence:
    """From the game's settings file and from the command line."""
    silence = Silence()
    if game.has_file(SETTINGS_FILE):
        silence.add_file(game.file_path(SETTINGS_FILE))
    for option in options:
        with blame("--ignore"):
            silence.add_option(option)
    return silence
