"""Checking a game's pictures and views for what will go wrong in Sierra's interpreter."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from sci0.arrays import Ints
from sci0.checks import fills, lines, palettes, walls
from sci0.checks.findings import SEVERITIES, Finding, Subject
from sci0.errors import Sci0Error
from sci0.formats.game import Game, bundled_game
from sci0.formats.pic_steps import MalformedPicture
from sci0.formats.view import View
from sci0.kernel.reach import Feet
from sci0.kernel.sprite import Sprite

MAX_CEL_WIDTH = 255


def hero_view(game: Game, number: int | None = None) -> View:
    """The view asked for, or else the game's view 0, or else our hero."""
    return game.view(number or 0) if number is not None or game.has("view", 0) else bundled_game().view(0)


class Checker:
    def __init__(self, game: Game, hero: View | None = None) -> None:
        self.game = game
        try:
            hero = hero or hero_view(game)
        except Sci0Error:  # check_view reports it
            hero = bundled_game().view(0)
        self.feet = Feet.of(Sprite(), hero)
        self._addresses: dict[int, frozenset[int]] = {}  # the palette table entries that each picture shows

    def check_picture(self, number: int) -> list[Finding]:
        try:
            subject = Subject(number, self.game.picture(number))
        except MalformedPicture as error:
            message = f"{error.problem}. The interpreter will draw rubbish or die; save the picture again."
            return [
                Finding(
                    "pic", number, "malformed", "error", message[0].upper() + message[1:], error.command, error.offset
                )
            ]
        except Sci0Error as error:
            return [_unreadable("pic", number, error)]
        findings = [
            *lines.later_opcodes(subject),
            *lines.off_picture(subject),
            *palettes.undefined_colour(subject, self._sources(subject)),
            *palettes.palette_overrun(subject),
            *palettes.palette_bleed(subject, self._readers),
            *palettes.rules_differ(subject),
            *fills.check_fills(subject),
            *walls.wall_gap(subject, self.feet),
        ]
        return sorted(findings, key=lambda finding: (SEVERITIES.index(finding.severity), finding.command or 0))

    def check_view(self, number: int) -> Iterator[Finding]:
        try:
            view = self.game.view(number)
        except Sci0Error as error:
            yield _unreadable("view", number, error)
            return
        for loop, cels in enumerate(view.loops):
            for index, cel in enumerate(cels):
                if cel.width > MAX_CEL_WIDTH:
                    yield Finding(
                        "view", number, "wide-cel", "error",
                        f"Loop {loop}, cel {index} is {cel.width} wide. The interpreter counts a row in one byte, "
                        f"so rows can end early and scramble it. Split it into cels of at most {MAX_CEL_WIDTH}.",
                    )  # fmt: skip

    def _sources(self, subject: Subject) -> Ints:
        sources = palettes.colour_sources(subject)
        self._addresses[subject.number] = frozenset(np.unique(sources).tolist())
        return sources

    def _readers(self, entries: set[int]) -> list[int]:
        for number in self.game.numbers("pic"):
            if number not in self._addresses:
                self._addresses[number] = frozenset()
                with suppress(Sci0Error):  # its own check reports that
                    self._sources(Subject(number, self.game.picture(number)))
        return sorted(number for number, addresses in self._addresses.items() if not addresses.isdisjoint(entries))


def _unreadable(kind: str, number: int, error: Sci0Error) -> Finding:
    return Finding(kind, number, "malformed", "error", f"It cannot be read: {error}.")
