"""What the script rules report, before it is known whether play can come to it."""

from typing import NamedTuple

from sci0.analysis.effects import Site
from sci0.authoring.checks.findings import Severity


class Flaw(NamedTuple):
    site: Site
    rule: str
    severity: Severity
    message: str
    pixel: tuple[int, int] | None = None
