"""The rule `unbuilt-source` finds a source that has been edited since its script was compiled.

Different bytes are not enough for a finding, because another compiler, or another version of SCI Companion, may have
built the script from this very source. So the rule compares only what every compiler must agree on: the objects and
their properties, the variables' first values, and the calls, assignments and tests that each routine makes. A source
that sci0 cannot compile has no finding.
"""

import operator
from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import NamedTuple

from sci0.analysis.locations import Location
from sci0.analysis.program import CompiledScript, Program, Routine
from sci0.analysis.reader import branch_target
from sci0.analysis.source_matching import ScriptMatch, WrittenObject, changed_texts
from sci0.analysis.sources import ScriptSource, Sources
from sci0.analysis.values import (
    Call,
    Condition,
    Either,
    Operation,
    ProcedureCall,
    ScriptObject,
    Send,
    Step,
    Store,
    Value,
    combine,
)
from sci0.authoring.checks.findings import Finding
from sci0.formats.script import NAME
from sci0.formats.words import word
from sci0.phrasing import counted

UNBUILT_SOURCE = "unbuilt-source"
_FOLDED_LATE = {"div": operator.floordiv, "mod": operator.mod, "shl": operator.lshift, "shr": operator.rshift}
_DEEPEST_VALUE = 4  # operations and calls within one another that are compared; a deeper call is a step of its own


class _SourceDifference(NamedTuple):
    """A difference is one thing that the source has otherwise than the game's script."""

    location: Location
    text: str  # a clause, such as "chest::init differs"


def unbuilt_source(sources: Sources, script: int) -> Iterator[Finding]:
    """This rule gives a script one warning, at the first of its differences."""
    source = sources.script(script)
    if not source or not source.output:
        return
    if differences := sorted(_differences(sources.program, source)):
        first, *others = differences
        more = f", and {counted(len(others), 'other part')} of the file" if others else ""
        message = (
            f"This source is not what the game's script was compiled from. It differs in {first.text}{more}. The game "
            "and the other findings go by the compiled script, so compile this one again."
        )
        yield Finding("script", script, UNBUILT_SOURCE, "warning", message, location=first.location)


def _differences(program: Program, source: ScriptSource) -> Iterator[_SourceDifference]:
    assert source.output
    for line in changed_texts(program, source.output):
        yield _SourceDifference(source.location(line), "a string that goes to its text resource")
    if source.output.data == source.script.data:
        return
    match = source.match
    draft = match.draft
    assert draft
    top = Location(source.file, 1)
    yield from _object_differences(source, top)
    yield from _routine_differences(source, top)
    if len(draft.locals) != len(match.built.locals):
        variables = source.output.variables
        yield _SourceDifference(source.location(variables[0].line) if variables else top, "its list of variables")
    else:
        for variable in source.output.variables:
            numbers = range(variable.number, variable.number + variable.size)
            if not all(match.is_same(match.built.locals[number], draft.locals[number]) for number in numbers):
                yield _SourceDifference(source.location(variable.line), f"the first value of {variable.name}")
    if _exports(draft) != _exports(match.built):
        yield _SourceDifference(top, "its public block")
    if sorted(draft.synonyms) != sorted(match.built.synonyms):
        yield _SourceDifference(top, "its synonyms")


def _exports(script: CompiledScript) -> dict[int, str]:
    """This function returns the name of each public object by its number. A public procedure has an empty name."""
    objects = {index: script.object_at(offset) for index, offset in enumerate(script.exports) if offset}
    return {index: found.name if found else "" for index, found in objects.items()}


def _object_differences(source: ScriptSource, top: Location) -> Iterator[_SourceDifference]:
    match = source.match
    built_names = {found.name for found in match.built.objects}
    draft_names = {written.draft.name for written in match.written_objects if written.draft}
    for found in match.built.objects:
        if found not in match.objects and found.name not in draft_names and found.block.values[NAME:][:1] != (0,):
            yield _SourceDifference(top, f"{found}, which it no longer has")
    paired = {written: found for found, written in match.objects.items()}
    for written in match.written_objects:
        if written in paired:
            yield from _changed_object(source, paired[written], written)
        elif written.draft and written.stored_name and written.draft.name not in built_names:
            yield _SourceDifference(source.location(written.line), f"{written.name}, which is new")


def _changed_object(source: ScriptSource, built: ScriptObject, written: WrittenObject) -> Iterator[_SourceDifference]:
    draft = written.draft
    assert draft
    heading = source.location(written.line)
    if draft.parent is not built.parent or len(draft.block.values) != len(built.block.values):
        yield _SourceDifference(heading, f"the class of {written.name}")
        return
    for name, value in list(built.properties.items())[NAME + 1 :]:
        if not source.match.is_same(value, draft.properties.get(name)):
            line = source.property_line(written, name) or heading
            yield _SourceDifference(line, f"the property {name} of {written.name}")
    if draft.methods.keys() != built.methods.keys():
        yield _SourceDifference(heading, f"the list of {written.name}'s methods")


def _routine_differences(source: ScriptSource, top: Location) -> list[_SourceDifference]:
    match = source.match
    differences = []
    with_other_calls = []
    reworded = 0  # routines that mean the same in other instructions
    for built, written in match.routines.items():
        if not written.draft or written.draft is built or match.has_same_code(built):
            continue
        built_meaning = _Meaning(match, built)
        draft_meaning = _Meaning(match, written.draft)
        if built_meaning == draft_meaning:
            reworded += 1
            continue
        differences.append(_SourceDifference(source.location(written.line), written.full_name))
        if built_meaning.calls != draft_meaning.calls:
            with_other_calls.append(differences[-1])
    # An edit seldom rewords a routine, so a reworded one shows that another compiler built the script. Compilers
    # disagree on what `and` and `or` give, so then only the calls are compared. If most routines are reworded, the
    # rest may be reworded further than we can follow.
    differences = (with_other_calls if reworded else differences) + _unpaired_procedures(source, top)
    return differences if len(differences) >= reworded else []


def _unpaired_procedures(source: ScriptSource, top: Location) -> list[_SourceDifference]:
    """This function compares, as a group, the procedures that could not be paired."""
    match = source.match
    unpaired = [built for built in match.built.routines.values() if not built.owner and built not in match.routines]
    built_meanings = [_Meaning(match, built) for built in unpaired]
    paired = set(match.routines.values())
    others = [written for written in match.written_routines if not written.owner and written not in paired]
    if unpaired and not others:
        return [_SourceDifference(top, "a procedure that it no longer has")]
    return [
        _SourceDifference(source.location(written.line), written.name)
        for written in others
        if written.draft and _Meaning(match, written.draft) not in built_meanings
    ]


class _Meaning:
    """The meaning of a routine is the values that it tests, and its calls and assignments, each with the last test.

    Objects and specs are described so that the built routine and its draft have equal meanings.
    """

    def __init__(self, match: ScriptMatch, routine: Routine) -> None:
        self._match = match
        self._tests = {
            step for step in routine.steps if isinstance(step, Condition) and not _guards_nothing(routine, step)
        }
        actions = [
            (self._action(step), self._last_test(step)) for step in routine.steps if isinstance(step, Store | Call)
        ]
        self.calls = [self._value(step) for step in routine.steps if isinstance(step, Call)]
        returned = _constants_returned(routine)
        self._description = (actions, {self._value(test.value) for test in self._tests}, returned)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Meaning) and self._description == other._description

    def _action(self, step: Store | Call) -> Hashable:
        return (step.target, self._value(step.value)) if isinstance(step, Store) else self._value(step)

    def _last_test(self, step: Step) -> Hashable:
        for earlier in step.history():
            if isinstance(earlier, Condition) and earlier in self._tests:
                return self._value(earlier.value), earlier.outcome
        return None

    def _value(self, value: Value, depth: int = _DEEPEST_VALUE) -> Hashable:
        if not isinstance(value, Either | Operation | Call):
            return self._match.identity(value)
        if not depth:
            return None
        match value:
            case Either(choices):
                return frozenset(self._value(choice, depth - 1) for choice in choices)
            case Operation(name, left, right):
                operands = (self._value(left, depth - 1), self._value(right, depth - 1))
                return _folded(name, *operands)
            case Send(name, _, receiver):
                callee: Hashable = (self._value(receiver, depth - 1), name)
            case ProcedureCall(_, _, script, export, _):
                callee = None if export is None else (script, export)
            case _:
                callee = value.name
        return callee, *(self._value(argument, depth - 1) for argument in value.arguments)


def _constants_returned(routine: Routine) -> list[int]:
    """This function lists the numbers that a routine returns. Any other result may depend on the compiler."""
    instructions = routine.code.values()
    return [
        first.operands[0]
        for first, second in pairwise(instructions)
        if (first.opcode.name, second.opcode.name) == ("ldi", "ret")
    ]


def _folded(operation: str, left: Hashable, right: Hashable) -> Hashable:
    """This function works out arithmetic on constants, as some compilers do. The reader leaves divisions and shifts."""
    if isinstance(left, int) and isinstance(right, int):
        if operation in _FOLDED_LATE and left >= 0 and right > 0:
            return word(_FOLDED_LATE[operation](left, right))
        if isinstance(result := combine(operation, left, right), int):
            return result
    return operation, left, right


def _guards_nothing(routine: Routine, test: Condition) -> bool:
    """This function says whether a test is that of an empty clause, which some compilers leave out."""
    branch = routine.code[test.at]
    following = routine.code.get(branch.end)
    end_of_clause = following.end if following and following.opcode.name == "jmp" else branch.end
    return branch.opcode.name == "bnt" and branch_target(branch) == end_of_clause
