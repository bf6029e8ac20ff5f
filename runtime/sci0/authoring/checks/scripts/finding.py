"""This module has the type that every script rule yields."""

from typing import NamedTuple

from sci0.analysis.effects import Site
from sci0.analysis.values import Variable
from sci0.authoring.checks.findings import Severity
from sci0.formats.container import Key


class ScriptFinding(NamedTuple):
    """A script finding is a mistake that a rule has found at one place in a script.

    Its severity is the one that it deserves if that code can run in play.
    """

    site: Site
    rule: str
    severity: Severity
    message: str
    pixel: tuple[int, int] | None = None  # a place in the room's picture
    missing: Key | None = None  # the resource that the game lacks, if that is the cause
    variable: Variable | None = None  # one that the message names by its number, which the source's name replaces
