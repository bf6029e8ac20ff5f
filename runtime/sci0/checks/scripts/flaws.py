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


def quoted(text: str, most: int = 40) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= most else f'"{line[:most].rstrip()}..."'
