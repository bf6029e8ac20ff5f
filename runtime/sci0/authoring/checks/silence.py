"""Which rules an author has silenced, and for which resources."""

from collections.abc import Iterable

from sci0.authoring.checks.findings import RULES, Finding
from sci0.errors import Sci0Error, blame, suggest
from sci0.formats.game import Game
from sci0.formats.settings import Settings, settings_of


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

    def add_settings(self, settings: Settings) -> None:
        with blame(settings.path):
            for rule, numbers in settings.ignore.items():
                everywhere = isinstance(numbers, str) and numbers.lower() == "all"
                if not everywhere and not (isinstance(numbers, list) and all(type(each) is int for each in numbers)):
                    raise Sci0Error(f'{rule} takes a list of numbers such as [20, 31], or "all"')
                self.add(rule, None if everywhere else numbers)

    def covers(self, finding: Finding) -> bool:
        return (finding.rule, None) in self._silenced or (finding.rule, finding.number) in self._silenced


def silence_of(game: Game, options: Iterable[str]) -> Silence:
    """From the game's settings file and from the command line."""
    silence = Silence()
    silence.add_settings(settings_of(game))
    for option in options:
        with blame("--ignore"):
            silence.add_option(option)
    return silence
