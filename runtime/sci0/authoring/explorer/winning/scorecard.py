"""The scorecard tells the author which of the places that give points were reached, and what they add up to.

The sum is a remark and never a finding. A place may rightly give its points more than once, and two places may exclude
each other in a way that cannot be read from the scripts.
"""

from collections import Counter
from collections.abc import Iterator
from enum import Enum
from html import escape
from pathlib import Path
from typing import NamedTuple

from sci0.analysis.rewards import Reward, RewardKind
from sci0.analysis.survey import Survey
from sci0.authoring.checks.report_parts import ReportParts, ReportSection
from sci0.authoring.checks.report_sources import excerpt
from sci0.authoring.explorer.results import Results
from sci0.authoring.explorer.winning.alternatives import alternatives_of
from sci0.authoring.explorer.winning.search import PointsWon
from sci0.authoring.explorer.winning.walkthrough import BEST_SCORE_FILE, best_walkthrough
from sci0.formats.container import Key
from sci0.phrasing import counted


class Reached(Enum):
    """This says how near to real play a run has come to a place that gives points."""

    NEVER = "never reached"
    AFTER_A_JUMP = "reached only after a jump"
    BY_PLAY = "reached"


_EXPLANATIONS = {
    Reached.NEVER: "No try ran these lines.",
    Reached.AFTER_A_JUMP: "These ran only after sci0 had jumped to a room, or had changed a variable or the inventory.",
    Reached.BY_PLAY: "A play from the start of the game came to each of these, though perhaps no one play came to all.",
}


class ScorecardRow(NamedTuple):
    """A row of the scorecard is one place that gives or takes points."""

    reward: Reward
    reached: Reached
    is_live: bool  # whether anything in the game leads to its code


class Scorecard:
    """A scorecard is made from the results of a campaign that has played from the start of the game."""

    def __init__(self, survey: Survey, results: Results) -> None:
        self._survey = survey
        self._maximum = survey.rewards.max_score
        self._best = best_walkthrough(results)
        won = {observation.instruction for observation in results.observed(PointsWon)}
        self.rows = []
        for reward in survey.rewards.of_kind(RewardKind.POINTS):
            instruction = reward.change.instruction
            has_run = results.coverage.has_run(*instruction)
            reached = Reached.BY_PLAY if instruction in won else Reached.AFTER_A_JUMP if has_run else Reached.NEVER
            self.rows.append(ScorecardRow(reward, reached, survey.is_live(reward.site)))

    @property
    def score(self) -> str:
        """This property is the best score, as in "42 of 50 points"."""
        best = self._best.score if self._best else 0
        return f"{best} of {counted(self._maximum, 'point')}" if self._maximum else counted(best, "point")

    @property
    def tally(self) -> str:
        counts = Counter(row.reached for row in self.rows)
        parts = (f"{counts[reached]} {reached.value}" for reached in reversed(Reached) if counts[reached])
        return f"The score changes in {counted(len(self.rows), 'place')}: {', '.join(parts)}."

    # The sum

    @property
    def total(self) -> int:
        """The total counts each place once, and only the best of places that exclude each other."""
        return sum(max(reward.number or 0 for reward in group) for group in alternatives_of(self._survey))

    @property
    def mismatch(self) -> str:
        """This property says how the total differs from the game's maximum. It is empty if that is not known to."""
        if not self._maximum or not self.rows or self.total == self._maximum or self._has_computed_points:
            return ""
        if self._best and self._best.score == self._maximum:
            return ""  # Play has shown that the maximum is right.
        difference = self.total - self._maximum
        if difference > 0:
            comparison, caveat = "more", "That is right only if some of them exclude each other, or points are lost."
        else:
            comparison, caveat = "fewer", "That is right only if some of them give their points more than once."
        return (
            f"The places that give points add up to {self.total}, which is {abs(difference)} {comparison} than the "
            f"game's maximum of {self._maximum}. {caveat}"
        )

    @property
    def _has_computed_points(self) -> bool:
        return any(row.is_live and row.reward.number is None for row in self.rows)

    # For people

    def lines(self, scene: Path) -> Iterator[str]:
        """This method yields what the terminal shows. `scene` is where the best play has been saved."""
        if self.rows:
            yield f"{scene}: the best play wins {self.score}"
            yield self.tally
        if self.mismatch:
            yield self.mismatch

    @property
    def section(self) -> ReportSection:
        return ReportSection("points", "Points", self.score if self.rows else "", self._html)

    def _html(self, parts: ReportParts) -> Iterator[str]:
        if not self.rows:
            yield '<p class="hint">sci0 found no place in the scripts that changes the score.</p>'
            return
        link = f'<a href="./{BEST_SCORE_FILE}">{BEST_SCORE_FILE}</a>'
        yield f"<p>The best play from the start of the game wins <b>{self.score}</b>. It is in {link}.</p>"
        yield f"<p>{escape(self.tally)}</p>"
        if self.mismatch:
            yield f'<p class="label warning"><b>{escape(self.mismatch)}</b></p>'
        elif self._has_computed_points:
            yield "<p>The points cannot be added up, since the game works some of them out as it runs.</p>"
        elif self.total == self._maximum:
            yield f"<p>They add up to the game's maximum of {self._maximum}.</p>"
        yield '<p class="hint">This is a search, not a proof. A player may well reach what sci0 did not.</p>'
        for reached in Reached:
            if rows := [row for row in self.rows if row.reached is reached]:
                state = " open" if reached is Reached.NEVER else ""
                yield f"<details{state}><summary>{reached.value.capitalize()} <small>{len(rows)}</small></summary>"
                yield f'<p class="hint">{_EXPLANATIONS[reached]}</p>'
                yield from (self._row_html(row, parts) for row in rows)
                yield "</details>"

    def _row_html(self, row: ScorecardRow, parts: ReportParts) -> str:
        reward = row.reward
        location = parts.sources.locate_site(reward.site)
        points = "Computed points" if reward.number is None else counted(reward.number, "point")
        title = parts.title(Key("script", reward.site.script))
        place = location.with_caveat if location else str(reward.site)
        remark = " ".join(self._remarks(row, parts))
        summary = f"<b>{points}</b> {escape(title)} <small>{escape(place)}{'. ' * bool(remark)}{escape(remark)}</small>"
        source = excerpt(parts.sources, location) if location else ""
        return f'<details class="note"><summary>{summary}</summary>{source}</details>\n'

    def _remarks(self, row: ScorecardRow, parts: ReportParts) -> Iterator[str]:
        if not row.is_live:
            yield "Nothing leads to this code, so it is left out of the sum."
        group = next((group for group in alternatives_of(self._survey) if row.reward in group), [])
        if others := [other.site for other in group if other is not row.reward]:
            places = ", ".join(str(parts.sources.locate_site(site) or site) for site in others)
            yield f"It is an alternative to {places}."
