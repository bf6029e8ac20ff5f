"""An author can silence a rule, with `--ignore` or in the game's `sci0.toml`."""

from collections.abc import Iterable

from sci0.authoring.checks.findings import RULES, Finding
from sci0.errors import Sci0Error, blame, suggest
from sci0.formats.game import Game
from sci0.formats.settings import Settings, settings_of


class Silence:
    """A Silence holds the rules that are silenced, each for all resources or for those of certain numbers."""

    def __init__(self) -> None:
        self._everywhere: set[str] = set()
        self._by_number: set[tuple[str, int]] = set()

    def add(self, rule: str, numbers: list[int] | None) -> None:
        """This method silences a rule for these numbers, or for every resource if `numbers` is None."""
        name = rule.lower().replace("color", "colour")
        if name not in RULES:
            raise Sci0Error(f"unknown rule {rule[:40]!r}{suggest(name, RULES)}")
        if numbers is None:
            self._everywhere.add(name)
        else:
            self._by_number.update((name, number) for number in numbers)

    def add_option(self, text: str) -> None:
        """This method reads a value of `--ignore`, which is RULE or RULE:20,31."""
        rule, colon, numbers = text.partition(":")
        if not colon:
            self.add(rule, None)
        elif all(number.strip().isdecimal() for number in numbers.split(",")):
            self.add(rule, [int(number) for number in numbers.split(",")])
        else:
            raise Sci0Error(f"write RULE or RULE:20,31, not {text[:40]!r}")

    def add_settings(self, settings: Settings) -> None:
        """This method reads the table `[ignore]` of a game's `sci0.toml`."""
        with blame(settings.path):
            for rule, value in settings.ignore.items():
                if isinstance(value, str) and value.lower() == "all":
                    self.add(rule, None)
                elif isinstance(value, list) and all(type(number) is int for number in value):
                    self.add(rule, value)
                else:
                    raise Sci0Error(f'{rule} takes a list of numbers such as [20, 31], or "all"')

    def covers(self, finding: Finding) -> bool:
        """This method says whether the author has asked not to be told of a finding."""
        return finding.rule in self._everywhere or (finding.rule, finding.number) in self._by_number


def silence_of(game: Game, options: Iterable[str]) -> Silence:
    """This function gathers what is silenced in a game's `sci0.toml` and in the values of `--ignore`."""
    silence = Silence()
    silence.add_settings(settings_of(game))
    for option in options:
        with blame("--ignore"):
            silence.add_option(option)
    return silence
