"""This module says what came of the edits that made no finding, in the terminal and in the report."""

from collections.abc import Iterator
from enum import Enum
from html import escape

from sci0.authoring.checks.report_images import with_changes_marked
from sci0.authoring.checks.report_parts import ReportParts, ReportSection
from sci0.authoring.checks.report_sources import excerpt
from sci0.authoring.comparison.campaign import Comparison
from sci0.authoring.comparison.divergences import Divergence
from sci0.authoring.comparison.edits import CodeEdit, Edit, Involvement, TextEdit
from sci0.authoring.comparison.strategy import EditProgress
from sci0.phrasing import counted

_MOST_LISTED = 20  # edits in the terminal. The report has them all.


class Outcome(Enum):
    """An outcome is what came of one edit. Its value follows a count of edits."""

    DIFFERS = "took part in a difference"
    UNNOTICED = "ran with no difference"
    NEVER_REACHED = "never reached"
    ELSEWHERE = "in other rooms"


class Outcomes:
    """This class sorts the edits of a comparison that has ended by their outcome."""

    def __init__(self, comparison: Comparison) -> None:
        results = comparison.results
        explained = {cause for divergence in results.observed(Divergence) for cause in divergence.causes}
        targets = {target for plan in comparison.plans for target in plan.targets}
        involvements = dict(sorted(results.observed(EditProgress)))  # The highest for each edit comes last.
        self._remarks: dict[Edit, str] = {}
        self.edits: dict[Outcome, list[Edit]] = {outcome: [] for outcome in Outcome}
        for position, edit in enumerate(comparison.edits):
            involvement = involvements.get(position, Involvement.NONE)
            if position in explained:
                outcome = Outcome.DIFFERS
            elif involvement is Involvement.CERTAIN:
                outcome = Outcome.UNNOTICED
            elif involvement and isinstance(edit, CodeEdit) and not any(edit.uses):
                outcome = Outcome.UNNOTICED
                self._remarks[edit] = "The condition was tested, but never made the builds go different ways."
            elif comparison.named_rooms and position not in targets:
                outcome = Outcome.ELSEWHERE
            else:
                outcome = Outcome.NEVER_REACHED
                self._remarks[edit] = _why_not_reached(edit, involvement)
            self.edits[outcome].append(edit)

    @property
    def summary(self) -> str:
        """This property counts the edits, as in "3 edits: 2 took part in a difference, 1 never reached"."""
        total = sum(map(len, self.edits.values()))
        if not total:
            return "The two builds have the same code, texts, art and words"
        counts = (f"{len(edits):,} {outcome.value}" for outcome, edits in self.edits.items() if edits)
        return f"{counted(total, 'edit')}: {', '.join(counts)}"

    def lines(self) -> Iterator[str]:
        """This method yields a line for each edit that was never reached, and then the summary."""
        unreached = self.edits[Outcome.NEVER_REACHED]
        for edit in unreached[:_MOST_LISTED]:
            place = f"{edit.location}: never reached ({edit})" if edit.location else f"{edit}: never reached"
            yield f"{place}: {self._remarks[edit]}"
        if len(unreached) > _MOST_LISTED:
            yield f"The report lists {len(unreached) - _MOST_LISTED:,} more that were never reached."
        yield self.summary

    @property
    def section(self) -> ReportSection:
        unreached = len(self.edits[Outcome.NEVER_REACHED])
        link_text = f"{counted(unreached, 'edit')} never reached" if unreached else ""
        return ReportSection("edits", "What was edited", link_text, self._html)

    def _html(self, parts: ReportParts) -> Iterator[str]:
        yield f"<p>{escape(self.summary)}.</p>"
        for outcome in (Outcome.NEVER_REACHED, Outcome.UNNOTICED, Outcome.DIFFERS, Outcome.ELSEWHERE):
            if not (edits := self.edits[outcome]):
                continue
            state = " open" if outcome is Outcome.NEVER_REACHED else ""
            yield f"<details{state}><summary>{outcome.value.capitalize()} <small>{len(edits):,}</small></summary>"
            for edit in edits:
                place = escape(edit.location.with_caveat) if edit.location else ""
                yield f'<div class="edit note"><p class="label"><b>{escape(str(edit))}</b> <small>{place}</small></p>'
                if isinstance(edit, TextEdit):
                    old, new = with_changes_marked(*edit.texts)
                    yield f'<table class="sides"><tr><th>Before<td>{old}<tr><th>After<td>{new}</table>'
                if remark := self._remarks.get(edit):
                    yield f"<p>{escape(remark)}</p>"
                yield f"{excerpt(parts.sources, edit.location) if edit.location else ''}</div>\n"
            yield "</details>"


def _why_not_reached(edit: Edit, involvement: Involvement) -> str:
    if not edit.rooms:
        return "sci0 found no room that uses this and that both builds have."
    if isinstance(edit, CodeEdit) and involvement is Involvement.POSSIBLE:
        return "Its condition was tested, but the code that depends on that never ran."
    return "Try this yourself, or play for longer with --seconds."
