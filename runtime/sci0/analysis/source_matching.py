"""This module pairs the objects and routines of a game's compiled script with those of its source.

The source may have been edited since the script was built, so nothing is paired by its position. An object is known by
its name, a method by its object and selector, and a public procedure by its name in the .sco file. A local procedure
has no name in a compiled script, so it is known by its code, or else by the routines that call it. Whatever could be
paired in two ways is left unpaired, because no line is better than a wrong one.

If the source compiles, the result is called the draft. A routine has the same code as its draft when their instructions
are alike one for one. An address is compared by what it points to, since an edit anywhere moves all that follows it.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from sci0.analysis.program import CompiledScript, Program, Routine, read_sco
from sci0.analysis.reader import branch_target
from sci0.analysis.source_outline import Declaration, DeclarationKind
from sci0.analysis.values import ScriptObject, Spec, Value
from sci0.errors import Sci0Error
from sci0.formats.container import Key
from sci0.formats.opcodes import BRANCHES, Instruction
from sci0.formats.script import NAME
from sci0.formats.text import parse_text
from sci0.language.output import RoutineOutput, ScriptOutput, SourceLine

BuiltT = TypeVar("BuiltT", bound=Hashable)
WrittenT = TypeVar("WrittenT", bound=Hashable)


@dataclass(eq=False)
class WrittenObject:
    """This is a class or an instance as the source has it."""

    name: str
    stored_name: str  # the string in its `name` property
    line: SourceLine
    draft: ScriptObject | None = None


@dataclass(eq=False)
class WrittenRoutine:
    """This is a method or a procedure as the source has it."""

    name: str
    owner: WrittenObject | None
    line: SourceLine
    calls: Counter[str] = field(default_factory=Counter)  # how often it names each procedure of its own script
    draft: Routine | None = None
    output: RoutineOutput | None = None

    @property
    def full_name(self) -> str:
        return f"{self.owner.name}::{self.name}" if self.owner else self.name


class ScriptMatch:
    """A match holds the pairs for one script. `objects` and `routines` lead from the built script to the source."""

    def __init__(self, program: Program, built: CompiledScript) -> None:
        self._program = program
        self.built = built
        self.draft: CompiledScript | None = None
        self.written_objects: list[WrittenObject] = []
        self.written_routines: list[WrittenRoutine] = []
        self.objects: dict[ScriptObject, WrittenObject] = {}
        self.routines: dict[Routine, WrittenRoutine] = {}
        self.changed_texts: list[SourceLine] = []

    @classmethod
    def of_outline(
        cls, program: Program, built: CompiledScript, file: Path, declarations: Iterable[Declaration]
    ) -> "ScriptMatch":
        """This method matches a source that cannot be compiled, of which only the outline is known."""
        match = cls(program, built)
        owner = None
        for declaration in declarations:
            line = SourceLine(file, declaration.line)
            if declaration.kind is DeclarationKind.OBJECT:
                owner = WrittenObject(declaration.name, declaration.stored_name, line)
                match.written_objects.append(owner)
            elif owner or declaration.kind is DeclarationKind.PROCEDURE:
                words = Counter(token.text for token in declaration.tokens)
                its_owner = owner if declaration.kind is DeclarationKind.METHOD else None
                match.written_routines.append(WrittenRoutine(declaration.name, its_owner, line, words))
        match._pair_all()
        return match

    @classmethod
    def of_output(cls, program: Program, built: CompiledScript, output: ScriptOutput) -> "ScriptMatch":
        """This method matches a source that has been compiled."""
        match = cls(program, built)
        is_identical = output.data == built.data
        draft = match.draft = built if is_identical else CompiledScript(program, built.number, output.data)
        owners = {}
        for declared in output.objects:
            if found := draft.object_at(declared.address):
                owners[found] = WrittenObject(declared.name, _stored_name(found), declared.line, found)
        match.written_objects = list(owners.values())
        names = {compiled.start: compiled.name for compiled in output.routines}
        for compiled in output.routines:
            if routine := draft.routines.get(compiled.start):  # A procedure that nothing calls is not among them.
                calls = Counter(names.get(target, "") for target in _local_calls(routine))
                owner = owners.get(routine.owner) if routine.owner else None
                written = WrittenRoutine(compiled.name, owner, compiled.line, calls, routine, compiled)
                match.written_routines.append(written)
        match.changed_texts = changed_texts(program, output)
        if is_identical:
            match.objects = owners
            match.routines = {written.draft: written for written in match.written_routines if written.draft}
        else:
            match._pair_all()
        return match

    # Pairing

    def _pair_all(self) -> None:
        objects = (self.objects, self.built.objects, self.written_objects)
        _pair(*objects, lambda built: _plain(_stored_name(built)), lambda written: _plain(written.stored_name))
        if self.draft:
            _pair(*objects, _object_signature, lambda written: _object_signature(written.draft))

        routines = list(self.built.routines.values())
        _pair(
            self.routines,
            [built for built in routines if built.owner in self.objects],
            [written for written in self.written_routines if written.owner],
            lambda built: (self.objects[built.owner] if built.owner else None, built.name),
            lambda written: (written.owner, written.name),
        )
        self._pair_procedures(
            [built for built in routines if not built.owner],
            [written for written in self.written_routines if not written.owner],
        )

    def _pair_procedures(self, built: list[Routine], written: list[WrittenRoutine]) -> None:
        sco = read_sco(self._program.game, self.built.number)
        public_names = dict(sco.exports if sco else ())
        names = {offset: public_names.get(index) for index, offset in enumerate(self.built.exports)}
        _pair(self.routines, built, written, lambda routine: names.get(routine.offset), lambda routine: routine.name)
        if self.draft:
            _pair(self.routines, built, written, _rough_shape, lambda routine: _rough_shape(routine.draft))
        if self.draft and not sco:
            _pair(self.routines, built, written, _export_numbers, lambda routine: _export_numbers(routine.draft))
        # A procedure that has just been paired may be the only caller of another, so this goes on until none is new.
        paired = -1
        while paired < len(self.routines):
            paired = len(self.routines)
            _pair(self.routines, built, written, self._built_callers, self._written_callers)
            _pair(
                self.routines,
                built,
                written,
                lambda routine: _without_counts(self._built_callers(routine)),
                lambda routine: _without_counts(self._written_callers(routine)),
            )

    def _built_callers(self, callee: Routine) -> frozenset[tuple[WrittenRoutine, int]]:
        """This method returns the paired routines that call a procedure, each with its number of calls."""
        counts = ((written, _local_calls(built).count(callee.offset)) for built, written in self.routines.items())
        return frozenset((caller, count) for caller, count in counts if count)

    def _written_callers(self, callee: WrittenRoutine) -> frozenset[tuple[WrittenRoutine, int]]:
        callers = self.routines.values()
        return frozenset((caller, caller.calls[callee.name]) for caller in callers if caller.calls[callee.name])

    # Comparing

    def has_same_code(self, built: Routine) -> bool:
        """This method says whether the source compiles to a routine's instructions, with the same strings and specs."""
        written = self.routines.get(built)
        if not written or not written.draft or not written.output:
            return False
        if self.uses_changed_text(written):
            return False
        return written.draft is built or _shape(built, self.identity) == _shape(written.draft, self.identity)

    def uses_changed_text(self, written: WrittenRoutine) -> bool:
        """This method says whether a routine has one of the `changed_texts`, which its code does not show."""
        lines = [entry.line for entry in written.output.lines] if written.output else []
        files = {line.file for line in lines}
        return any(text.file in files and min(lines) <= text <= max(lines) for text in self.changed_texts)

    def is_same(self, built: Value, draft: Value) -> bool:
        """This method says whether a property or a variable has the same value in the game and in the source."""
        return self.identity(built) == self.identity(draft)

    def identity(self, target: Value | Routine) -> Hashable:
        """This method returns a key by which parts of the game's script and of the compiled source can be compared.

        An object, a routine or a Said spec has the same key as its counterpart in the draft, which is the compiled
        source.
        """
        if isinstance(target, Spec):
            return Spec(0, target.data)
        if isinstance(target, ScriptObject) and target in self.objects:
            return self.objects[target].draft
        if isinstance(target, Routine) and target in self.routines:
            return self.routines[target].draft
        return target


def _pair(
    pairs: dict[BuiltT, WrittenT],
    built: Iterable[BuiltT],
    written: Iterable[WrittenT],
    built_key: Callable[[BuiltT], Hashable],
    written_key: Callable[[WrittenT], Hashable],
) -> None:
    """This function adds the pairs whose key no other unpaired item has, on either side. An empty key pairs nothing."""
    taken = set(pairs.values())
    built_items = _by_unique_key((item for item in built if item not in pairs), built_key)
    written_items = _by_unique_key((item for item in written if item not in taken), written_key)
    pairs.update({item: written_items[key] for key, item in built_items.items() if key and key in written_items})


def _by_unique_key(items: Iterable[BuiltT], key_of: Callable[[BuiltT], Hashable]) -> dict[Hashable, BuiltT]:
    keyed = [(key_of(item), item) for item in items]
    counts = Counter(key for key, _ in keyed)
    return {key: item for key, item in keyed if counts[key] == 1}


def _without_counts(callers: frozenset[tuple[WrittenRoutine, int]]) -> frozenset[WrittenRoutine]:
    return frozenset(caller for caller, _ in callers)


def _stored_name(found: ScriptObject) -> str:
    values = found.block.values
    return found.name if len(values) > NAME and values[NAME] else ""


def _plain(name: str) -> str:
    """This function turns a name's underscores into spaces, as the compiler does in a string."""
    return name.replace("_", " ")


def _object_signature(found: ScriptObject | None) -> Hashable:
    """This function returns an object's values and its methods' names, which tell apart objects of one name."""
    if not found:
        return None
    return tuple(map(_rough_identity, found.properties.values())), frozenset(found.methods)


def _export_numbers(routine: Routine | None) -> tuple[int, ...]:
    if not routine or not isinstance(routine.context, CompiledScript):
        return ()
    return tuple(index for index, offset in enumerate(routine.context.exports) if offset == routine.offset)


def _local_calls(routine: Routine) -> list[int]:
    return [branch_target(instruction) for instruction in routine.code.values() if instruction.opcode.name == "call"]


def _rough_identity(target: Value | Routine) -> Hashable:
    """This function returns a key by which to compare a value: an object's name, a spec's bytes, or None for a routine.

    It stands in for `ScriptMatch.identity` while the pairs are not yet known.
    """
    if isinstance(target, Spec):
        return Spec(0, target.data)
    if isinstance(target, ScriptObject):
        return _stored_name(target)
    return None if isinstance(target, Routine) else target


def _rough_shape(routine: Routine | None) -> Hashable:
    return _shape(routine, _rough_identity) if routine else None


def _shape(routine: Routine, identity: Callable[[Value | Routine], Hashable]) -> tuple[Hashable, ...]:
    """The shape of a routine is its instructions, with each address replaced by what lies there."""
    script = routine.context
    assert isinstance(script, CompiledScript)
    positions = {offset: position for position, offset in enumerate(routine.code)}

    def operands(instruction: Instruction) -> Hashable:
        name = instruction.opcode.name
        if name in BRANCHES:
            return positions.get(branch_target(instruction), object())
        if name == "call":
            callee = script.routines.get(branch_target(instruction))
            return identity(callee) if callee else object(), instruction.operands[1]
        if name in ("lofsa", "lofss"):
            value = script.value_at(branch_target(instruction))
            return object() if value is None else identity(value)  # A new object is equal to nothing.
        return instruction.operands

    return tuple((instruction.opcode.name, operands(instruction)) for instruction in routine.code.values())


def changed_texts(program: Program, output: ScriptOutput) -> list[SourceLine]:
    """This function returns the lines of the strings that `(text# n)` stores, where the game has others."""
    changed = []
    for key, data in output.resources.items():
        if key.kind == "text":
            built = _lines_of_text(program, key)
            entries = enumerate(zip(parse_text(data), output.texts, strict=False))
            changed += [line for index, (text, line) in entries if built[index : index + 1] != [text]]
    return changed


def _lines_of_text(program: Program, key: Key) -> list[str]:
    with suppress(Sci0Error):
        return program.game.text(key.number)
    return []
