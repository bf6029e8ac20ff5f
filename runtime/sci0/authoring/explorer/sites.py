"""This module finds the places in a game's scripts that some play has run, so that a failure can point at its line."""

from collections.abc import Iterable

from sci0.analysis.effects import Site
from sci0.analysis.locations import Location
from sci0.analysis.sources import sources_of
from sci0.analysis.values import Call
from sci0.authoring.explorer.harness import Execution, Harness
from sci0.driver.coverage import Coverage
from sci0.driver.input_log import InputLog
from sci0.pmachine.crash import call_stack


def sites_run(harness: Harness, scripts: Iterable[int]) -> list[Site]:
    """This function returns the steps of some scripts that have run since the last rewind."""
    coverage = harness.peek_at_coverage()
    steps = ((script, *found) for script in scripts for found in harness.survey.program.steps(script))
    return [Site(script, routine, step) for script, routine, step in steps if coverage.has_run(script, step.at)]


def calls_run(harness: Harness, scripts: Iterable[int], *names: str) -> list[Site]:
    """This function returns the sends and the kernel calls of some names that have run since the last rewind."""
    return [site for site in sites_run(harness, scripts) if isinstance(site.step, Call) and site.step.name in names]


def has_run(site: Site, coverage: Coverage) -> bool:
    return site.offset is not None and coverage.has_run(site.script, site.offset)


def first_line(harness: Harness, sites: Iterable[Site]) -> Location | None:
    """This function returns the line of the first of some sites, or None if there is no site or no source."""
    site = next(iter(sites), None)
    return sources_of(harness.game).locate_site(site) if site else None


def site_under_way(harness: Harness) -> Site | None:
    """This function returns the call that the innermost method of the room, or of one of its regions, is making now.

    Procedures are passed over, since a room often has one of its own around Print.
    """
    scripts = harness.room_scripts()
    for frame in call_stack(harness.running.machine):
        if frame.receiver is not None and frame.script is not None and frame.script in scripts:
            calls = (
                Site(frame.script, routine, step)
                for routine, step in harness.survey.program.steps(frame.script)
                if isinstance(step, Call) and routine.code[step.at].end - 1 == frame.offset
            )
            return next(calls, None)
    return None


def line_that_gives_control(start: Execution, actions: InputLog) -> Location | None:
    """This function plays actions, and returns the author's line at which the player last gets control back."""
    harness = start.restarted().harness
    running = harness.running
    sites: list[Site | None] = []
    had_control = running.has_control

    def note_control() -> None:
        nonlocal had_control
        if running.has_control and not had_control:
            sites.append(site_under_way(harness))
        had_control = running.has_control

    with running.hooks.on_each_instruction(note_control):
        actions.perform(running)
    return first_line(harness, filter(None, reversed(sites)))
