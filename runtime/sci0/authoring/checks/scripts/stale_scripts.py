"""These rules find scripts that disagree with the game's class table, its selector table or its other scripts.

Compiled code knows classes, selectors and exports only by number. A script is stale if it was not compiled again after
those numbers changed. One message that its receiver does not understand is a slip, but many mean a stale script, so
`stale-script` and `unknown-selector` are judged together.
"""

from collections.abc import Iterator
from typing import NamedTuple

from sci0.analysis.effects import Site
from sci0.analysis.program import Program
from sci0.analysis.survey import Survey
from sci0.analysis.values import Call, KernelCall, ProcedureCall, ScriptObject, Send
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.formats.script import NO_CLASS, SPECIES, SUPERCLASS
from sci0.phrasing import listed

_MOST_SLIPS = 2  # A script with more unknown selectors than this was compiled against another table.
_MOST_LISTED = 4  # selectors in one message
_GUARDS = ("respondsTo", "RespondsTo")  # A send after one of these calls is made only to objects that understand it.
_OTHER_CLASSES = "This script was compiled against another class table"

_Problem = tuple[Site, str]


class _UnknownSend(NamedTuple):
    """An unknown send is a message that its receiver does not understand. The receiver is None if no object does."""

    site: Site
    selector: str
    receiver: ScriptObject | None


def stale_scripts_and_unknown_selectors(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule finds scripts that need compiling again, and messages that their receivers do not understand.

    A stale script gets one finding, in code that can run if possible. Any other script gets one for each such message.
    """
    known_selectors = _known_selectors(survey)
    for script in survey.program.scripts:
        if problems := _signs_of_staleness(survey, script):
            yield _stale(survey, problems)
            continue
        sends = list(_unknown_sends(survey, script, known_selectors))
        selectors = list(dict.fromkeys(send.selector for send in sends))
        if len(selectors) > _MOST_SLIPS:
            problem = (
                "This script seems to have been compiled against another selector table: it sends "
                f"{listed('selector', selectors, _MOST_LISTED)} to objects that do not know them."
            )
            yield _stale(survey, [(send.site, problem) for send in sends])
        else:
            yield from map(_unknown_selector, sends)


def _stale(survey: Survey, problems: list[_Problem]) -> ScriptFinding:
    site, problem = min(problems, key=lambda problem: not survey.is_live(problem[0]))
    return ScriptFinding(site, "stale-script", "error", f"{problem} Compile all the scripts again.")


def _unknown_selector(send: _UnknownSend) -> ScriptFinding:
    site, selector, receiver = send
    whom = f"{receiver}, which has no" if receiver else "an object, and none in the game has a"
    message = (
        f"The script sends {selector}: to {whom} property or method of that name. The interpreter crashes here, with "
        f"\"'{selector}' is not a selector\". Correct the selector, or give the object a class that has it."
    )
    return ScriptFinding(site, "unknown-selector", "error", message)


def classes_used(program: Program, script: int) -> Iterator[tuple[Site, int]]:
    """This function yields the species of the classes that a script's objects belong to, or that its code names."""
    for found in program.objects(script):
        yield Site(script, found), found.block.values[SUPERCLASS]
    for routine in program.routines(script).values():
        yield from ((Site(script, routine), species) for species in sorted(routine.reading.species))


def _signs_of_staleness(survey: Survey, script: int) -> list[_Problem]:
    if not survey.program.class_table:
        return []  # The table has a finding of its own.
    return [*_class_problems(survey.program, script), *_call_problems(survey, script)]


def _class_problems(program: Program, script: int) -> Iterator[_Problem]:
    for found in program.objects(script):
        site = Site(script, found)
        species = found.block.values[SPECIES]
        if found.is_class and program.species(species) is not found:
            yield site, f"{_OTHER_CLASSES}: vocab.996 does not have class {species}, {found}, in this script."
        elif found.parent and not found.is_class:
            count = len(found.block.values)
            expected = len(found.parent.block.values)
            if count != expected:
                difference = f"{found} has {count} properties, and its class, now {found.parent}, has {expected}"
                yield site, f"{_OTHER_CLASSES}: {difference}."
    for site, species in classes_used(program, script):
        # A class's script that is missing or damaged has a finding of its own.
        is_unreadable = species < len(program.class_table) and not program.script(program.class_table[species])
        if species != NO_CLASS and not program.species(species) and not is_unreadable:
            yield site, f"{_OTHER_CLASSES}: it uses class {species}, which no script defines."


def _call_problems(survey: Survey, script: int) -> Iterator[_Problem]:
    for site, step in survey.effects.of(script):
        match step:
            case KernelCall(""):
                yield site, "This script was compiled for another interpreter: it makes a kernel call that SCI0 lacks."
            case ProcedureCall(_, _, other, int(export), None) if other in survey.program.scripts:
                difference = f"it calls export {export}, which is gone"
                yield site, f"This script was compiled against another version of script {other}: {difference}."


def _known_selectors(survey: Survey) -> set[str] | None:
    """This function returns the selectors that any object has, or None if some script cannot be read."""
    program = survey.program
    if not program.scripts.keys() >= {*program.class_table, *survey.game.numbers("script")}:
        return None
    return {name for found in program.all_objects() for name in (*found.properties, *found.methods)}


def _unknown_sends(survey: Survey, script: int, known_selectors: set[str] | None) -> Iterator[_UnknownSend]:
    for site, step in survey.effects.of(script):
        if not (isinstance(step, Send) and step.name and step is site.step):
            continue
        if receiver := survey.flow.object_of(step.receiver, script):
            is_unknown = _has_all_its_classes(receiver) and not receiver.responds_to(step.name)
        else:
            is_unknown = known_selectors is not None and step.name not in known_selectors
        if is_unknown and not any(isinstance(earlier, Call) and earlier.name in _GUARDS for earlier in step.history()):
            yield _UnknownSend(site, step.name, receiver)


def _has_all_its_classes(found: ScriptObject) -> bool:
    return found.lineage()[-1].block.values[SUPERCLASS] == NO_CLASS
