"""This rule finds temporaries that are read before they are set.

A temporary is a place on the interpreter's stack, and starts with whatever an earlier call left there.
"""

from collections.abc import Iterator

from sci0.analysis.changes import parts_of
from sci0.analysis.effects import Site
from sci0.analysis.program import Routine
from sci0.analysis.reader import branch_target
from sci0.analysis.survey import Survey
from sci0.analysis.values import (
    Condition,
    EarlyRead,
    Either,
    KernelCall,
    Property,
    Send,
    Step,
    Store,
    Value,
    Variable,
    spec_asked,
)
from sci0.authoring.checks.findings import SEVERITIES, Severity
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.formats.opcodes import BRANCHES, Scope

_RECTANGLE = 4  # words. The kernel fills arrays of this length, and scripts then read them at constant indices.


def unset_variables(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule finds a temporary that is read on some path which has not set it."""
    for routine in survey.program.all_routines():
        reads = [read for read in routine.reading.early_reads if read.variable.scope is Scope.TEMPORARY]
        for variable in dict.fromkeys(read.variable for read in reads):
            stores = _stores_in(routine, variable)
            if _may_be_in_an_array(routine, variable, is_stored=bool(stores)):
                continue
            judged = [(_severity(routine, read, stores), read) for read in reads if read.variable == variable]
            for wanted in SEVERITIES:
                if read := next((read for severity, read in judged if severity == wanted), None):
                    site = Site(routine.script, routine, read)
                    message = _unset_message(routine, read)
                    yield ScriptFinding(site, "unset-variable", wanted, message, variable=variable)
                    break


def _unset_message(routine: Routine, read: EarlyRead) -> str:
    when = "before it is set, so it holds" if read.is_certain else "here, but some paths do not set it. It then holds"
    fix = "Give it a value first."
    match next((step for step in routine.steps if step.at > read.at), None):
        case KernelCall(name, (_, *_, last)) if last == read.variable:  # as in (DoSound sndVOLUME level)
            fix = f"If {name} is only meant to give an answer here, delete that argument. Otherwise give it a value."
    return (
        f"The &tmp variable {read.variable.numbered_name} is read {when} whatever an earlier call left on the stack. "
        f"{fix}"
    )


def _stores_in(routine: Routine, variable: Variable) -> list[Store]:
    return [step for step in routine.steps if isinstance(step, Store) and step.target == variable]


def _may_be_in_an_array(routine: Routine, variable: Variable, is_stored: bool) -> bool:
    """This function says whether a temporary may be an element of an array that is filled in some way we cannot see.

    An array's length is not compiled in. So any temporary after its start may be an element, unless it lies some way
    off and the routine assigns to it by itself.
    """
    starts = (start.index for start in routine.reading.arrays if start.scope is Scope.TEMPORARY)
    return any(start <= variable.index and (not is_stored or variable.index < start + _RECTANGLE) for start in starts)


def _severity(routine: Routine, read: EarlyRead, stores: list[Store]) -> Severity | None:
    """This function judges how likely play is to take a path on which a temporary is unset. None means unlikely.

    It is unlikely if the variable is set in a loop, or if the read depends on the same thing as a store does, or on a
    flag that the routine sets. Several branches that each set it may cover every case, which is worth a note.
    """
    if read.is_certain:
        return "warning"
    earlier = [store for store in stores if store.at < read.at]
    if any(_is_in_a_loop_that_ends_before(routine, store, read) for store in earlier):
        return None
    before_stores = [condition for store in earlier for condition in _conditions_of(store, but_not_of=read)]
    stored = {step.target for step in routine.steps if isinstance(step, Store)}
    related = {*stored, *(subject for condition in before_stores for subject in _subjects(condition))}
    for condition in _conditions_of(read, but_not_of=earlier[0] if earlier else None):
        if any(isinstance(subject, Either | None) or subject in related for subject in _subjects(condition)):
            return None
    return "note" if len(earlier) > 1 and before_stores else "warning"


def _is_in_a_loop_that_ends_before(routine: Routine, store: Store, read: EarlyRead) -> bool:
    branches = ((at, instruction) for at, instruction in routine.code.items() if instruction.opcode.name in BRANCHES)
    return any(branch_target(branch) <= store.at < at < read.at for at, branch in branches)


def _conditions_of(step: Step, but_not_of: Step | None) -> list[Condition]:
    """This function returns the conditions on the way to one step and not to another. Those of Said are left out."""
    shared = set(but_not_of.history()) if but_not_of else set()
    conditions = (earlier for earlier in step.history() if isinstance(earlier, Condition))
    return [condition for condition in conditions if condition not in shared and not spec_asked(condition.value)]


def _subjects(condition: Condition) -> Iterator[Value | str]:
    """This function yields what a condition looks at: variables, properties, selectors, and values that are unknown."""
    for part in parts_of(condition.value):
        if isinstance(part, Send):
            yield part.name
        elif isinstance(part, Variable | Property | Either | None):
            yield part
