"""These functions show the author's source in the report: a few lines round a finding, or a whole file's coverage."""

from collections.abc import Iterator
from html import escape
from textwrap import dedent

from sci0.analysis.locations import Location
from sci0.analysis.sources import Sources
from sci0.authoring.checks.line_coverage import FileCoverage
from sci0.phrasing import counted

_CONTEXT_LINES = 2  # on each side of a finding's line
_TAB_WIDTH = 4  # characters, as in SCI Companion


def excerpt(sources: Sources, location: Location) -> str:
    """This function returns the lines round a location, with that line marked."""
    first = max(location.line - _CONTEXT_LINES, 1)
    lines = sources.lines(location.file)[first - 1 : location.line + _CONTEXT_LINES]
    shown = dedent("\n".join(line.expandtabs(_TAB_WIDTH) for line in lines)).split("\n")
    rows = (_row(number, text, "here" if number == location.line else "") for number, text in enumerate(shown, first))
    return f'<pre class="source">{"".join(rows)}</pre>' if lines else ""


def covered_source(sources: Sources, covered: FileCoverage) -> Iterator[str]:
    """This function yields a whole file, in which the lines that ran and those that never did are marked."""
    caveats = {routine.heading.line: routine.heading.caveat for routine in covered.routines if routine.heading.doubt}
    if caveats:
        yield (
            f'<p class="hint">{counted(len(caveats), "routine")} of this file can be shown by the '
            f"{escape(next(iter(caveats.values())))}.</p>"
        )
    styles = {line: "ran" if has_run else "missed" for line, has_run in covered.lines.items()}
    styles |= dict.fromkeys(covered.partly_run, "partly")
    yield '<pre class="source">'
    for number, text in enumerate(sources.lines(covered.file), 1):
        yield _row(number, text.expandtabs(_TAB_WIDTH), styles.get(number, ""))
    yield "</pre>"


def _row(number: int, text: str, style: str) -> str:
    opening = f'<span class="{style}">' if style else "<span>"
    return f"{opening}<i>{number}</i>{escape(text.rstrip(), quote=False)}</span>"
