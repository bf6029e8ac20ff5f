"""Checking a game's pictures, views and scripts for what will go wrong in Sierra's interpreter."""

from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from sci0.analysis.survey import Survey
from sci0.arrays import Ints, Pixels
from sci0.authoring.checks import malformed
from sci0.authoring.checks.findings import SEVERITIES, Finding, Subject
from sci0.authoring.checks.pictures import cels, dead_fills, fills, leaks, lines, palettes, walls
from sci0.authoring.checks.resources import check_resources
from sci0.authoring.checks.scripts.rules import check_scripts
from sci0.authoring.inspect.ego_view import Hero, hero_of, our_hero
from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.pic import Picture
from sci0.formats.version import Version, version_of
from sci0.graphics.drawing import Drawing
from sci0.graphics.palette_rules import SierraRules
from sci0.graphics.planes import CONTROL

Part = Callable[["Checker"], list[Finding]]  # of the work, which any process may do


class Checker:
    """`ego` is the view of the hero that walls must hold."""

    def __init__(self, game: Game, ego: int | None = None) -> None:
        self.game, self.ego, self.version = game, ego, version_of(game)
        if ego is not None:
            game.view(ego)  # a wrong one is refused before any work
        self._addresses: dict[int, frozenset[int]] = {}  # the palette table entries that each picture shows

    def __reduce__(self) -> tuple[object, ...]:
        """Another process opens the game for itself."""
        return _opened, (self.game.path, self.ego)

    @cached_property
    def hero(self) -> Hero:
        try:
            return hero_of(self.game, self.ego)
        except Sci0Error:
            return our_hero()  # view 0 is damaged, which check_view reports

    def do(self, part: Part) -> list[Finding]:
        return part(self)

    def check_picture(self, number: int) -> list[Finding]:
        try:
            return self.check_draft(number, self.game.picture(number))
        except Sci0Error as error:
            return [malformed.unreadable("pic", number, error)]

    def check_draft(self, number: int, picture: Picture) -> list[Finding]:
        """As if the game had this picture under that number."""
        subject = Subject(number, picture)
        floods = list(leaks.fill_leak(subject))
        findings = [
            *(() if self.version in (Version.SCI01, Version.LATER) else malformed.sci01_commands(subject)),
            *lines.off_picture(subject),
            *palettes.undefined_colour(subject, self._sources(subject)),
            *palettes.palette_overrun(subject),
            *palettes.palette_bleed(subject, self._readers),
            *palettes.rules_differ(subject),
            *fills.fill_stack(subject),
            *floods,
            *dead_fills.dead_fill(subject, {flood.command for flood in floods}),
            *walls.wall_gap(subject, self.hero),
        ]
        return sorted(map(self._tempered, findings), key=lambda it: (SEVERITIES.index(it.severity), it.command or 0))

    def check_view(self, number: int) -> list[Finding]:
        try:
            view = self.game.view(number)
        except Sci0Error as error:
            return [malformed.unreadable("view", number, error)]
        return list(map(self._tempered, cels.wide_cel(number, view)))

    def check_resources(self) -> list[Finding]:
        """The views, and whether all else can be read."""
        of_views = [finding for number in self.game.numbers("view") for finding in self.check_view(number)]
        return [*of_views, *check_resources(self.game)]

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.game)

    @property
    def scripts(self) -> list[int]:
        """Those that the rules can read."""
        return self.game.numbers("script") if self.version is Version.SCI0 else []

    def check_scripts(self, only: Container[int] | None = None) -> list[Finding]:
        findings = check_scripts(self.survey, self._control, self.hero.view)
        return [finding for finding in findings if only is None or finding.number in only]

    def _control(self, number: int) -> Pixels:
        plane: Pixels = Drawing(self.game.picture(number), SierraRules()).run().planes[CONTROL]
        return plane

    def _tempered(self, finding: Finding) -> Finding:
        """An error is harm that has been recorded, and only one interpreter has been."""
        if self.version is Version.SCI0 or finding.severity != "error" or finding.rule == "malformed":
            return finding
        doubt = f"That is so in SCI0 0.000.685; this game is for {self.version.value}, which may differ."
        return replace(finding, severity="warning", message=f"{finding.message} {doubt}")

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


def _opened(path: Path, ego: int | None) -> Checker:
    return Checker(Game(path), ego)
