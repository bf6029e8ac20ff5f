"""The rules for scripts that disagree with the game's class table, its selector table or its other scripts."""

from collections.abc import Iterator

from sci0.analysis.effects import Site
from sci0.analysis.program import Program
from sci0.analysis.survey import Survey
from sci0.analysis.values import Call, KernelCall, ProcedureCall, ScriptObject, Send, numbers
from sci0.authoring.checks.scripts.flaws import Flaw
from sci0.formats.script import NO_CLASS, SPECIES, SUPERCLASS
from sci0.phrasing import listed

_SLIPS = 2  # a script with more unknown selectors than this was not mistyped, but compiled against another table
_REMEDY = "Compile all the scripts again."
_GUARDS = ("respondsTo", "RespondsTo")


def stale_scripts(survey: Survey) -> Iterator[Flaw]:
    program = survey.program
    if not program.class_table:
        return
    unreadable = set(program.class_table) - set(program.scripts)  # or missing, which have findings of their own
    for script in program.scripts:
        problems = [*_classes(program, script, unreadable), *_calls(survey, script)]
        for site, problem in sorted(problems, key=lambda it: not survey.is_live(it[0]))[:1]:
            yield Flaw(site, "stale-script", "error", f"{problem} {_REMEDY}")
    for (script, site, _, _), export in survey.script_requests:
        for index in numbers(export) if script in program.scripts else ():
            if program.export_offset(script, index) is None:
                yield _no_export(site, script, index)
    for way in (way for script in program.scripts for way in survey.exits(script)):
        if way.to in program.scripts and not program.exported(way.to):
            yield _no_export(way.site, way.to, 0)


def _no_export(site: Site, script: int, index: int) -> Flaw:
    message = f"It asks script {script} for export {index}, which it lacks. Add the object to its public block."
    return Flaw(site, "missing-resource", "error", message)


def classes_used(program: Program, script: int) -> Iterator[tuple[Site, int]]:
    """The species of its objects' classes, and of those that its code names."""
    yield from ((Site(script, thing), thing.block.values[SUPERCLASS]) for thing in program.objects(script))
    for routine in program.routines(script).values():
        yield from ((Site(script, routine), species) for species in sorted(routine.reading.species))


def _classes(program: Program, script: int, unreadable: set[int]) -> Iterator[tuple[Site, str]]:
    def absent(species: int) -> bool:
        home = program.class_table[species : species + 1]
        return species != NO_CLASS and not program.species(species) and unreadable.isdisjoint(home)

    other_table = "It was compiled against another class table"
    for thing, block in ((it, it.block) for it in program.objects(script)):
        site, parent = Site(script, thing), thing.parent
        if thing.is_class and program.species(block.values[SPECIES]) is not thing:
            yield (
                site,
                f"{other_table}: vocab.996 does not have class {block.values[SPECIES]}, {thing}, in this script.",
            )
        elif parent and not thing.is_class:
            ours, theirs = len(block.values), len(parent.block.values)
            if ours != theirs:
                yield site, f"{other_table}: {thing} has {ours} properties, and its class, now {parent}, has {theirs}."
    for site, species in classes_used(program, script):
        if absent(species):
            yield site, f"{other_table}: it uses class {species}, which no script defines."


def _calls(survey: Survey, script: int) -> Iterator[tuple[Site, str]]:
    for site, step in survey.effects.of(script):
        match step:
            case KernelCall(""):
                yield site, "It was compiled for another interpreter: it makes a kernel call that SCI0 lacks."
            case ProcedureCall(_, _, other, int(export), None) if other in survey.program.scripts:
                yield site, f"It was compiled against another script {other}: it calls export {export}, which is gone."


def unknown_selectors(survey: Survey, stale: set[int]) -> Iterator[Flaw]:
    """`stale` scripts have their finding already."""
    program = survey.program
    things = [thing for script in program.scripts for thing in program.objects(script)]
    known = {name for thing in things for name in (*thing.properties, *thing.methods)}
    whole = program.scripts.keys() >= {*program.class_table, *survey.game.numbers("script")}
    for script in program.scripts.keys() - stale:
        refused: list[tuple[Site, str, ScriptObject | None]] = []
        for site, step in survey.effects.of(script):
            if isinstance(step, Send) and step.name and step is site.step:
                receiver = survey.flow.object_of(step.receiver, script)
                unknown = _refuses(receiver, step.name, program) if receiver else whole and step.name not in known
                if unknown and not any(isinstance(it, Call) and it.name in _GUARDS for it in step.history()):
                    refused.append((site, step.name, receiver))
        names = list(dict.fromkeys(name for _, name, _ in refused))
        if len(names) > _SLIPS:
            yield Flaw(
                next((site for site, _, _ in refused if survey.is_live(site)), refused[0][0]), "stale-script", "error",
                f"It seems to have been compiled against another selector table: it sends "
                f"{listed('selector', names, 4)} to objects that do not know them. {_REMEDY}",
            )  # fmt: skip
            continue
        for site, name, receiver in refused:
            whom = f"{receiver}, which has" if receiver else "an object, and none in the game has"
            yield Flaw(
                site, "unknown-selector", "error",
                f"It sends {name}: to {whom} {'no ' if receiver else 'a '}property or method of that name. The "
                f"interpreter ends there with \"'{name}' is not a selector\".",
            )  # fmt: skip


def _refuses(thing: ScriptObject, selector: str, program: Program) -> bool:
    """Nothing is known of an object whose classes are not all there."""
    return thing.lineage()[-1].block.values[SUPERCLASS] == NO_CLASS and not thing.responds_to(selector)
