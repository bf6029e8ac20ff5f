"""The checker runs the rules on one game. Each of its `check_` methods is a task that any process may do."""

from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from sci0.analysis.sources import Sources, sources_of
from sci0.arrays import Ints
from sci0.authoring.checks.findings import GAME_RULES, SEVERITIES, Finding
from sci0.authoring.checks.pictures import commands, fills, leaks, palettes, walls
from sci0.authoring.checks.pictures.traced import TracedPicture
from sci0.authoring.checks.resources import malformed_resources, unreadable
from sci0.authoring.checks.scripts.floorplan import FloorSurvey
from sci0.authoring.checks.scripts.rules import check_scripts
from sci0.authoring.checks.scripts.source_cache import SourceCache
from sci0.authoring.checks.scripts.unbuilt_sources import UNBUILT_SOURCE, unbuilt_source
from sci0.authoring.checks.scripts.vocab_tables import check_vocab_tables
from sci0.authoring.checks.sounds import silent_sound
from sci0.authoring.checks.startup import cannot_start, is_whole_game
from sci0.authoring.checks.unused import with_unused_as_notes
from sci0.authoring.checks.views import wide_cel
from sci0.authoring.inspect.ego_view import EgoView, bundled_ego_view, choose_ego_view
from sci0.errors import Sci0Error, blame
from sci0.formats.container import Key
from sci0.formats.game import Game
from sci0.formats.pic import Picture
from sci0.formats.version import Version, version_of

CheckTask = Callable[["Checker"], list[Finding]]

_IS_AS_BUILT = "is as built"  # the question under which the source cache keeps that verdict


class CheckPlan(NamedTuple):
    """A plan lists the pictures and scripts that will be checked, and the tasks that do it."""

    pictures: list[int]
    scripts: list[int]
    tasks: list[CheckTask]
    cache: SourceCache  # It knows the sources as they were when the plan was made.
    is_of_a_whole_game: bool  # and so it can be told which resources the scripts use


class Checker:
    """A checker holds a game and what the rules have learnt of it.

    `ego` is the ego's view, if the author named one. `shows_notes` asks for the lines of notes too, which takes longer.
    """

    def __init__(self, game: Game, ego: int | None = None, shows_notes: bool = False) -> None:
        self.game = game
        self._shows_notes = shows_notes
        self.version = version_of(game)
        self._ego_number = ego
        self._colour_sources: dict[int, frozenset[int]] = {}  # the palette indices that each picture shows
        if ego is not None:
            game.view(ego)  # so that a wrong number is refused before any work

    def plan(self, numbers: Sequence[int] = ()) -> CheckPlan:
        """This method divides the checking of the pictures and scripts with these numbers, or of all, into tasks."""
        game = self.game
        if numbers:
            wanted = [
                number for number in dict.fromkeys(numbers) if game.has("pic", number) or not game.has("script", number)
            ]
            pictures = [game.resource("pic", number).key.number for number in wanted]  # this refuses a wrong number
            scripts = [number for number in self.scripts if number in numbers]
        else:
            pictures = game.numbers("pic")
            scripts = self.scripts
        cache = SourceCache(self.sources, scripts)
        to_compare = [script for script in cache.scripts if not cache.get(script, _IS_AS_BUILT)]
        # The long tasks come first, so that no process is left to finish one of them alone.
        tasks: list[CheckTask] = []
        if scripts:
            tasks.append(partial(Checker.check_scripts, only=scripts))
        if not numbers:
            tasks += [Checker.check_start, Checker.check_sounds, Checker.check_resources]
        tasks += [partial(Checker.check_picture, number=number) for number in pictures]
        # `check_scripts` compiles the sources that have findings, which are mostly large. So the large ones come last,
        # when its process is free to compare them without compiling them again.
        to_compare.sort(key=cache.size_of)
        tasks += [partial(Checker.check_source, script=script) for script in to_compare]
        return CheckPlan(pictures, scripts, tasks, cache, is_of_a_whole_game=not numbers and 0 in scripts)

    def run(self, task: CheckTask) -> list[Finding]:
        return task(self)

    def combine(self, plan: CheckPlan, results: Iterable[list[Finding]]) -> list[Finding]:
        """This method joins the results of a plan's tasks: `cannot-start` first, then pictures, and scripts last.

        Unused resources are told apart only now, as that needs the survey, which one process has made for the scripts.
        """
        findings = [finding for result in results for finding in result]
        unbuilt = {finding.number for finding in findings if finding.rule == UNBUILT_SOURCE}
        for script in plan.cache.scripts:
            if script not in unbuilt and not plan.cache.get(script, _IS_AS_BUILT):
                plan.cache.put(script, _IS_AS_BUILT, "yes")
        plan.cache.save()
        if plan.is_of_a_whole_game:
            findings = with_unused_as_notes(findings, self.survey)
        return sorted(findings, key=_place_in_a_listing)

    @cached_property
    def ego_view(self) -> EgoView:
        try:
            return choose_ego_view(self.game, self._ego_number)
        except Sci0Error:
            return bundled_ego_view()  # view 0 is damaged, which check_view reports

    @cached_property
    def survey(self) -> FloorSurvey:
        return FloorSurvey(self.game, self.ego_view.view)

    @property
    def sources(self) -> Sources:
        return sources_of(self.game)

    @property
    def scripts(self) -> list[int]:
        """These are the scripts that the rules can read, which is none in a game for another interpreter."""
        return self.game.numbers("script") if self.version is Version.SCI0 else []

    def check_picture(self, number: int) -> list[Finding]:
        try:
            return self.check_draft(number, self.game.picture(number))
        except Sci0Error as error:
            return [unreadable(Key("pic", number), error)]

    def check_draft(self, number: int, draft: Picture) -> list[Finding]:
        """This method checks a picture as if the game had it under this number."""
        picture = TracedPicture(number, draft)
        leaking = list(leaks.fill_leak(picture))
        has_sci01_commands = self.version in (Version.SCI01, Version.LATER)
        findings = [
            *([] if has_sci01_commands else commands.sci01_commands(picture)),
            *commands.off_picture(picture),
            *palettes.undefined_colour(picture, self._note_colour_sources(picture)),
            *palettes.palette_overrun(picture),
            *palettes.palette_bleed(picture, self._pictures_showing),
            *palettes.rules_differ(picture),
            *fills.fill_stack(picture),
            *leaking,
            *fills.dead_fill(picture, {finding.command for finding in leaking}),
            *walls.wall_gap(picture, self.ego_view),
        ]
        findings = [self._allow_for_the_version(finding) for finding in findings]
        return sorted(findings, key=lambda finding: (SEVERITIES.index(finding.severity), finding.command or 0))

    def check_view(self, number: int) -> list[Finding]:
        try:
            view = self.game.view(number)
        except Sci0Error as error:
            return [unreadable(Key("view", number), error)]
        return [self._allow_for_the_version(finding) for finding in wide_cel(number, view)]

    def check_resources(self) -> list[Finding]:
        """This method checks the views, and whether every other resource can be read."""
        findings = [finding for number in self.game.numbers("view") for finding in self.check_view(number)]
        findings += malformed_resources(self.game)
        if self.version is Version.SCI0:
            findings += check_vocab_tables(self.game)
        return findings

    def check_start(self) -> list[Finding]:
        """This method starts the game, unless the folder is only a part of one or is for another interpreter."""
        return list(cannot_start(self.game)) if self.version is Version.SCI0 and is_whole_game(self.game) else []

    def check_sound(self, number: int) -> list[Finding]:
        """This method checks a sound. In a game for another interpreter, it only checks that the sound can be read."""
        resource = self.game.resource("sound", number)
        try:
            data = resource.read()
            with blame(resource):
                return list(silent_sound(number, data)) if self.version is Version.SCI0 else []
        except Sci0Error as error:
            return [unreadable(resource.key, error)]

    def check_sounds(self) -> list[Finding]:
        return [finding for number in self.game.numbers("sound") for finding in self.check_sound(number)]

    def check_scripts(self, only: Container[int] | None = None) -> list[Finding]:
        """This method reads all the scripts, and returns the findings of those in `only`, or of all."""
        return check_scripts(self.survey, self.sources, only, self._shows_notes)

    def check_source(self, script: int) -> list[Finding]:
        """This method compares a script with its source."""
        findings = list(unbuilt_source(self.sources, script))
        self.sources.forget(script)
        return findings

    def _allow_for_the_version(self, finding: Finding) -> Finding:
        """This method lowers an error to a warning if the game is for another interpreter than 0.000.685.

        Errors have been confirmed on that interpreter only. A `malformed` error stays an error.
        """
        if self.version is Version.SCI0 or finding.severity != "error" or finding.rule == "malformed":
            return finding
        doubt = f"That is so in SCI0 0.000.685; this game is for {self.version.value}, which may differ."
        return replace(finding, severity="warning", message=f"{finding.message} {doubt}")

    def _note_colour_sources(self, picture: TracedPicture) -> Ints:
        sources = palettes.colour_sources(picture)
        self._colour_sources[picture.number] = frozenset(np.unique(sources).tolist())
        return sources

    def _pictures_showing(self, indices: set[int]) -> list[int]:
        """This method returns the pictures that show a colour from any of these indices in the palette tables."""
        for number in self.game.numbers("pic"):
            if number not in self._colour_sources:
                self._colour_sources[number] = frozenset()
                with suppress(Sci0Error):  # the picture's own check reports that
                    self._note_colour_sources(TracedPicture(number, self.game.picture(number)))
        return sorted(number for number, shown in self._colour_sources.items() if not shown.isdisjoint(indices))


def _place_in_a_listing(finding: Finding) -> tuple[int, ...]:
    is_of_a_script = finding.kind == "script"
    return (
        finding.rule not in GAME_RULES,
        finding.kind != "pic",
        is_of_a_script,
        finding.number if is_of_a_script else 0,
    )
