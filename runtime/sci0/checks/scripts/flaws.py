"""What the script rules report, before it is known whether play can come to it."""

from typing import NamedTuple

from sci0.checks.findings import Severity
from sci0.checks.scripts.effects import Site


class Flaw(NamedTuple):
    site: Site
    rule: str
    severity: Severity
    message: str
    pixel: tuple[int, int] | None = None
