"""This module lists the edits to a script: to its code, its objects' properties and its variables' first values."""

from collections.abc import Iterable, Iterator
from itertools import islice

from sci0.analysis.conventions import ITEM_MARKS, MENU_BAR_NAME
from sci0.analysis.effects import Site
from sci0.analysis.flow import ScriptVariable
from sci0.analysis.program import CompiledScript, Routine
from sci0.analysis.values import Condition, ScriptObject, Spec, spec_asked
from sci0.authoring.comparison.alignment import Build, RoutinePair, Statement, object_name
from sci0.authoring.comparison.context import EditContext
from sci0.authoring.comparison.edits import CodeEdit, CodePlaces, Edit, FirstValueEdit
from sci0.authoring.explorer.inputs import Actions
from sci0.driver.actions import EGO, Action, Press, Say, SendMessage, Target
from sci0.formats.container import Key
from sci0.formats.script import NAME

_SENTENCES_FOR_A_SPEC = 3
_Statements = tuple[list[Statement], list[Statement]]  # the old ones and the new ones


def script_edits(context: EditContext, number: int) -> Iterator[Edit]:
    old, new = (program.script(number) for program in context.alignment.programs)
    if not (old and new):
        yield _whole_script(context, number, Build.NEW if new else Build.OLD)
        return
    for pair in context.alignment.routine_pairs(number):
        for statements in context.alignment.changes(pair):
            if not all(statement.only_links for half in statements for statement in half):
                yield _code_edit(context, number, pair, statements)
    yield from _property_edits(context, old, new)
    yield from _variable_edits(context, old, new)


def _whole_script(context: EditContext, number: int, build: Build) -> Edit:
    """This function returns the edit for a script that only one build has."""
    starts = frozenset((number, offset) for offset in context.alignment.programs[build].routines(number))
    return CodeEdit(
        resource=Key("script", number),
        part="which is new" if build is Build.NEW else "which is gone",
        rooms=context.rooms.for_sites([Site(number)]),
        uses=(frozenset(), starts) if build is Build.NEW else (starts, frozenset()),
    )


# Code


def _code_edit(context: EditContext, script: int, pair: RoutinePair, statements: _Statements) -> Edit:
    tests = [[statement for statement in half if statement.successors] for half in statements]
    outcomes = [{offset for test in half for offset in test.successors} for half in tests]
    # The fuzzer knows the ways to a statement by its last instruction, but one that crashes may never get that far.
    effects = [
        [at for statement in half if not statement.successors for at in (statement.start, statement.last)]
        for half in statements
    ]

    def places(old: Iterable[int], new: Iterable[int]) -> CodePlaces:
        return frozenset((script, at) for at in old), frozenset((script, at) for at in new)

    old_routine, new_routine = pair.routines
    offset = _first_changed_instruction(context, pair, statements)
    step = next((step for step in new_routine.steps if step.at >= (offset or 0)), None) if new_routine else None
    inputs: list[Action] = [Say(text) for text in _telling_sentences(context, pair, statements)]
    if new_routine and object_name(new_routine.owner) == MENU_BAR_NAME:
        inputs += context.menu_items
    return CodeEdit(
        resource=Key("script", script),
        part=context.name_of(new_routine) if new_routine else f"{old_routine}, which is gone",
        location=None if offset is None else context.sources.locate(script, offset),
        rooms=context.rooms.for_sites([Site(script, new_routine, step)]),
        uses=places(*effects),
        tests=places(*([test.last for test in half] for half in tests)),
        outcomes=places(*outcomes),
        shared_outcomes=frozenset(
            (old, new) for old, new in pair.offsets.items() if old in outcomes[Build.OLD] or new in outcomes[Build.NEW]
        ),
        inputs=tuple((action,) for action in dict.fromkeys(inputs)),
    )


def _first_changed_instruction(context: EditContext, pair: RoutinePair, statements: _Statements) -> int | None:
    """This function returns the offset in the new build at which to show an edit. For a removal, that follows it."""
    old, new = statements
    telling = [statement for statement in new if not statement.only_steers] or new
    shared = set(pair.offsets.values())
    changed = [at for statement in telling for at in statement.code if at not in shared]
    if changed or telling:
        return changed[0] if changed else telling[0].start
    return min((after for before, after in pair.offsets.items() if before > old[-1].last), default=None)


def _telling_sentences(context: EditContext, pair: RoutinePair, statements: _Statements) -> Iterator[str]:
    """This function yields sentences that match a changed spec of one build, and no changed spec of the other."""
    chains = [list(_spec_chains(routine, half)) for routine, half in zip(pair.routines, statements, strict=True)]
    for build in Build:
        for chain in chains[build]:
            maker, other_maker = context.sentence_maker(build), context.sentence_maker(build.other)
            examples = dict.fromkeys(maker.examples(*chain))
            telling = (
                text for text in examples if not any(other_maker.matches(text, other) for other in chains[build.other])
            )
            yield from islice(telling, _SENTENCES_FOR_A_SPEC)


def _spec_chains(routine: Routine | None, statements: list[Statement]) -> Iterator[list[bytes]]:
    """This function yields each spec that some statements ask for, after those that must match on the way to it."""
    offsets = {at for statement in statements for at in statement.code}
    for step in routine.steps if routine else ():
        if step.at in offsets and (spec := spec_asked(step)):
            passed = (earlier.value for earlier in step.history() if isinstance(earlier, Condition) and earlier.outcome)
            yield [*(outer.data for outer in filter(None, map(spec_asked, passed))), spec.data]


# First values


def _property_edits(context: EditContext, old: CompiledScript, new: CompiledScript) -> Iterator[Edit]:
    """This function yields an edit for each object whose own properties have changed.

    An object that only one build has needs none, since it can only matter through code that has changed.
    """
    unpaired = list(old.objects)
    for after in new.objects:
        before = next((found for found in unpaired if object_name(found) == object_name(after)), None)
        if before is None:
            continue
        unpaired.remove(before)
        names = [name for name in list(after.properties)[NAME + 1 :] if _has_changed(context, before, after, name)]
        if names or object_name(before.parent) != object_name(after.parent):
            site = Site(new.number, after, property_name=names[0] if names else "")
            yield FirstValueEdit(
                resource=Key("script", new.number),
                part=f"{after}'s {', '.join(names) or 'class'}",
                location=context.sources.locate_site(site),
                rooms=context.rooms.for_sites([site]),
                uses=context.places(context.instructions_that_use(after)),
                inputs=tuple(_ways_to_see(context, before, after)),
            )


def _has_changed(context: EditContext, before: ScriptObject, after: ScriptObject, name: str) -> bool:
    """This function says whether a property has another value, and not just because its class has."""
    if name not in before.properties:
        return False
    versions = before, after
    old, new = (context.alignment.token_of_value(versions[build].properties[name], build) for build in Build)
    is_inherited = all(
        found.parent and found.parent.properties.get(name) == found.properties[name] for found in versions
    )
    return old != new and not is_inherited


def _ways_to_see(context: EditContext, before: ScriptObject, after: ScriptObject) -> Iterator[Actions]:
    """This function yields a few sentences for an object's own specs. An inventory item is taken first."""
    take: Actions = ()
    if set(ITEM_MARKS) <= after.properties.keys() and after.name in context.item_names:
        take = (SendMessage(Target(EGO), "get", (context.item_names.index(after.name),)),)
        yield *take, Press("Tab")
    for build, version in zip(Build, (before, after), strict=True):
        for spec in (value.data for value in version.properties.values() if isinstance(value, Spec)):
            texts = dict.fromkeys(context.sentence_maker(build).examples(spec))
            yield from ((*take, Say(text)) for text in islice(texts, _SENTENCES_FOR_A_SPEC))


def _variable_edits(context: EditContext, old: CompiledScript, new: CompiledScript) -> Iterator[Edit]:
    """This function yields an edit for each variable, or array, whose first value has changed."""
    alignment = context.alignment
    changed = []
    for number, value in enumerate(new.locals):
        old_number = alignment.counterpart_of_variable(Build.NEW, ScriptVariable(new.number, number))
        if old_number is None or old_number >= len(old.locals):
            continue
        old_value = old.locals[old_number]
        if alignment.token_of_value(old_value, Build.OLD) != alignment.token_of_value(value, Build.NEW):
            changed.append(number)
    if not changed:
        return
    users = context.variable_users(new.number)
    names = context.variable_names(new.number)
    # An instruction names an array by its first element.
    for first in dict.fromkeys(max((used for used in users if used <= number), default=number) for number in changed):
        sites = users.get(first, [])
        name = "".join(names[first : first + 1]) or f"variable {first}"
        yield FirstValueEdit(
            resource=Key("script", new.number),
            part=f"the first value of {name}",
            location=context.sources.locate_site(Site(new.number, variable=first)),
            rooms=context.rooms.for_sites(Site(script) for script, _ in sites),
            uses=context.places(sites),
        )
