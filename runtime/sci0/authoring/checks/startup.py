"""The rule `cannot-start` starts the game, and reports a crash that comes before the player has the ego to walk.

Sierra's interpreter needs certain vocabularies, fonts and scripts, and each game's opening needs resources of its own.
Running the game finds the lack of any of them, and every other early crash, without a list of what to look for. The
game runs unseen and as fast as it can, and what it writes stays in memory.

Another rule may have found the same cause by reading. `without_repeats` then keeps only one of the two findings.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sci0.analysis.survey import Survey
from sci0.authoring.checks.blame import line_of_crash
from sci0.authoring.checks.findings import Finding
from sci0.driver.opening import skip_opening
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.formats.container import Key
from sci0.formats.game import Game, MissingResource
from sci0.formats.instruments import ADLIB_PATCH
from sci0.formats.vocab import Vocab
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.faults import Fault, FaultKind
from sci0.pmachine.crash import Crash

_RULE = "cannot-start"
_MAIN_SCRIPT = Key("script", 0)
_ADLIB_INSTRUMENTS = Key("patch", ADLIB_PATCH)
_TABLES_OF_EVERY_OBJECT = (Key("vocab", Vocab.OFFSETS), Key("vocab", Vocab.CLASSES))  # damage there can cause any crash
_RESTORE_IT = "Restore it from a backup, or from the game's template"
_UNGUIDED_TICKS = 10 * TICKS_A_SECOND  # for which a game is left to run if its rooms cannot be told apart

# These rules can find the cause of these crashes by reading the script that was running.
_RULES_THAT_FORESEE = {
    FaultKind.NOT_A_SELECTOR: ("unknown-selector", "stale-script"),
    FaultKind.BAD_EXPORT: ("missing-resource", "stale-script"),
    FaultKind.CLASS_NOT_FOUND: ("stale-script",),
    FaultKind.BAD_SAID_SPEC: ("bad-said",),
}


def is_whole_game(game: Game) -> bool:
    """A folder is meant to run if it has script 0, or has volumes with scripts. Art alone, or a few patches, is not."""
    return game.has(*_MAIN_SCRIPT) or any(key.kind == "script" for key in game.packed_resources)


def cannot_start(game: Game) -> Iterator[Finding]:
    """This rule gives at most one error, for the first thing that stops the game."""
    if not game.has(*_MAIN_SCRIPT):
        yield _lacks(_MAIN_SCRIPT)
        return
    if not game.has(*_ADLIB_INSTRUMENTS):  # sci0 itself would play on, in silence
        message = (
            f"The game cannot start with the AdLib driver, which loads its instruments from {_ADLIB_INSTRUMENTS}. "
            f"In sci0 it is silent. {_RESTORE_IT}."
        )
        yield Finding(*_ADLIB_INSTRUMENTS, _RULE, "warning", message)
    try:
        with _without_warnings():
            running = RunningGame.start(game)
            if running.has_quit:
                message = "The game ends as soon as it starts, because its game object's `play` method returns."
                yield Finding(*_MAIN_SCRIPT, _RULE, "error", message)
            else:
                _play_the_opening(running)
    except MissingResource as error:
        yield _lacks(error.key)
    except Fault as fault:
        if fault.kind is FaultKind.RESOURCE_NOT_FOUND and isinstance(fault.subject, Key):
            yield _with_line(_lacks(fault.subject, fault), game, fault)
        elif fault.kind is not FaultKind.BAD_INPUT:
            yield _with_line(_crashes(fault), game, fault)
    except Sci0Error:
        return  # Like BAD_INPUT, this is a damaged resource, which the rule `malformed` reports.


def _play_the_opening(running: RunningGame) -> None:
    """This function plays until the ego is in play or nothing leads further, and raises a crash that bars the way."""
    if not running.conventions.room_globals:
        running.finish(running.until(lambda: False, _UNGUIDED_TICKS))
    elif crash := skip_opening(running):
        raise crash


@contextmanager
def _without_warnings() -> Iterator[None]:
    """This context silences the running game's warnings, such as a palette overrun, since other rules report those."""
    logger = logging.getLogger("sci0")
    was_disabled = logger.disabled
    logger.disabled = True
    try:
        yield
    finally:
        logger.disabled = was_disabled


def _lacks(key: Key, fault: Fault | None = None) -> Finding:
    """This function reports a missing resource. A script asked for it if the fault has a call stack."""
    if isinstance(fault, Crash) and fault.innermost:
        cause = f"The interpreter ends {_when(fault)}, as {fault.innermost.text} loads it"
        fix = "Add it, or correct the number"
    else:
        cause = "The interpreter loads it before it runs any script"
        fix = "Compile all scripts" if key.kind == "script" else _RESTORE_IT
    return Finding(*key, _RULE, "error", f"The game lacks {key}, and cannot start. {cause}. {fix}.", missing=key)


def _crashes(fault: Fault) -> Finding:
    """This function reports any other crash, under the script that was running, or else under script 0."""
    script = _MAIN_SCRIPT.number
    message = f"The game crashes as it starts: {fault}."
    if isinstance(fault, Crash):
        frame = fault.innermost
        where = f", in {frame.text}" if frame else ""
        message = f"The game crashes as it starts, {_when(fault)}{where}: {fault.reason}."
        if frame and frame.script is not None:
            script = frame.script
    return Finding("script", script, _RULE, "error", message, crash=fault.kind)


def _with_line(finding: Finding, game: Game, fault: Fault) -> Finding:
    return replace(finding, location=line_of_crash(Survey(game), fault)) if isinstance(fault, Crash) else finding


def _when(crash: Crash) -> str:
    return f"in room {crash.room}" if crash.room else "before the first room"


def without_repeats(findings: list[Finding]) -> list[Finding]:
    """This function leaves one finding for what stops the game from starting, if several rules have found it.

    Another rule's error stays, because it knows the place in the script, and it gains a sentence. Its warning or note
    was only a suspicion, and gives way.
    """
    stop = next((finding for finding in findings if finding.rule == _RULE and finding.severity == "error"), None)
    if stop is None:
        return findings
    others = [finding for finding in findings if finding is not stop and _has_the_same_cause(finding, stop)]
    error = next((finding for finding in others if finding.severity == "error"), None)
    if error is None:
        return [finding for finding in findings if finding not in others]
    confirmed = replace(error, message=f"{error.message} The game cannot start until this is fixed.")
    return [confirmed if finding is error else finding for finding in findings if finding is not stop]


def _has_the_same_cause(finding: Finding, stop: Finding) -> bool:
    if finding.rule == "malformed" and finding.severity == "error":
        return finding.resource in (stop.resource, *_TABLES_OF_EVERY_OBJECT)
    if stop.missing:
        return finding.missing == stop.missing
    if stop.crash is None or finding.severity != "error" or finding.missing:
        return False
    # A stale script can make any other script crash.
    is_in_reach = finding.resource == stop.resource or finding.rule == "stale-script"
    return is_in_reach and finding.rule in _RULES_THAT_FORESEE.get(stop.crash, ())
