"""From replayed failures to findings, and to the scenes that go with them."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sci0.authoring.checks.findings import PLAY_RULES, Finding, Severity
from sci0.authoring.explorer.bench import Opening
from sci0.authoring.explorer.failures import Doubt, Failure
from sci0.authoring.explorer.shrinking import Replayed
from sci0.authoring.explorer.steps import CHANGES, jumps
from sci0.errors import printable

_SURVIVES = '(Assert TRUE "the game gets this far")'  # so that the scene is a test once the crash is mended


def _caveat(failure: Failure, doubt: Doubt) -> str:
    changes = " ".join(str(step) for step in failure.steps if step.form in CHANGES)
    needs = [f"a jump to room {room}" for room in jumps(failure.steps)[:1]] + [changes] * bool(changes)
    if doubt is Doubt.DEAD_ROOM:
        return f"It needed {' and '.join(needs)}. No script leads to that room, so play may never come to it."
    if doubt is Doubt.NONE:
        return "Play alone leads to it."
    return f"It needed {' and '.join(needs)}, which play may never produce."


def findings_of(
    replayed: Iterable[Replayed], dead_rooms: set[int], opening: Opening, game: str
) -> Iterator[tuple[Finding, str]]:
    """Each with its scene's text: those that are nearest to play first, and among them the worst."""
    names: Counter[str] = Counter()

    def rank(each: Replayed) -> tuple[Doubt, int, int, str]:
        failure = each.failure
        return failure.doubt(dead_rooms), PLAY_RULES.index(failure.rule), failure.room, failure.mark

    for failure, script, frame, details in sorted(replayed, key=rank):
        doubt, stem = failure.doubt(dead_rooms), f"room-{failure.room:03}-{failure.rule}"
        names[stem] += 1
        name = f"{stem}.scene" if names[stem] == 1 else f"{stem}-{names[stem]}.scene"
        severity: Severity = "error" if doubt <= Doubt.JUMP else "warning"
        message = f"{failure.message}. {_caveat(failure, doubt)}"
        lines = [*textwrap.wrap(f"Room {failure.room}: {message}", 110), *details.splitlines()]
        comments = [f"; {printable(line)}" for line in (*lines, f"To replay it: sci0 play {name} --game {game}")]
        finding = Finding("script", failure.room, failure.rule, severity, message, pixel=failure.place, scene=name)
        finding = finding if failure.place else replace(finding, frame=frame)  # a place is shown on the picture
        ending = [] if failure.check else [_SURVIVES]
        yield finding, "\n".join([*comments, "", opening.text, script, *ending, ""])
