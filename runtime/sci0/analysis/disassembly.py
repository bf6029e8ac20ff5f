"""The disassembler lists a compiled script, with names from the game's tables and from any .sco files that it has.

Where the game has its sources, each line of a source stands as a comment above the instructions that it compiles to.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from sci0.analysis.locations import Location
from sci0.analysis.program import CompiledScript, Program, Routine, read_sco
from sci0.analysis.reader import PROPERTY_INSTRUCTIONS, branch_target, property_name, variable_of
from sci0.analysis.sources import RoutineSource, Sources
from sci0.analysis.values import ScriptObject, Send, Spec, Value, Variable
from sci0.analysis.wording import Wording
from sci0.formats.game import Game
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.opcodes import BRANCHES, Instruction, Scope
from sci0.formats.script import NAME
from sci0.formats.source import quote


class Disassembler:
    """A disassembler lists the scripts of one game.

    Without `offsets`, a line stays the same when the code before it changes, which suits a comparison of two versions.
    Such a listing does not quote the source either, since its line numbers and comments would differ as well.
    """

    def __init__(self, game: Game, offsets: bool = True, sources: Sources | None = None) -> None:
        """A caller that only asks for `instructions` may pass the `sources` from which it has the routines."""
        self._program = sources.program if sources else Program(game)
        self._shows_offsets = offsets
        self._wording = Wording(self._program)
        self._sco = cache(partial(read_sco, game))
        self._sources = sources or Sources(self._program)

    def lines(self, number: int, data: bytes) -> Iterator[str]:
        """This method lists `data` as if it were the game's script of that number."""
        script = self._program.replace_script(number, data)
        yield from self._declarations(script)
        for routine in script.routines.values():
            if not routine.owner:
                yield from ("", f"procedure {self._procedure_name(routine)}", *self._code(routine))
        for owner in script.objects:
            yield from ("", *self._object(owner))
            for routine in script.routines.values():
                if routine.owner is owner:
                    yield from ("", f"method {routine}", *self._code(routine))

    def _declarations(self, script: CompiledScript) -> Iterator[str]:
        for index, offset in enumerate(script.exports):
            if offset:
                yield f"export {index} {script.object_at(offset) or self._export_name(script.number, index)}"
        for index, value in enumerate(script.locals):
            name = self._variable_name(script.number, index)
            if name or value:
                name = name or _numbered(script.number, index)
                yield f"variable {index} {name} = {self._value(script.number, value)}"
        for typed, meant in script.synonyms:
            yield f"synonym {self._wording.names.get(typed, typed)} of {self._wording.names.get(meant, meant)}"

    def _object(self, owner: ScriptObject) -> Iterator[str]:
        """This method lists an object's heading, and the properties whose values it does not inherit."""
        kind = "class" if owner.is_class else "instance"
        yield f"{kind} {owner} of {owner.parent}" if owner.parent else f"{kind} {owner}"
        for name, value in list(owner.properties.items())[NAME + 1 :]:
            if not owner.parent or (name, value) not in owner.parent.properties.items():
                yield f"    {name} {self._value(owner.script, value)}"

    def _source_of(self, routine: Routine) -> RoutineSource | None:
        source = self._sources.script(routine.script) if self._shows_offsets else None
        return source.routine(routine) if source and source.script is routine.context else None

    def _code(self, routine: Routine) -> Iterator[str]:
        """This method lists a routine's instructions, and quotes the source wherever they come to another line."""
        source = self._source_of(routine)
        if source and source.heading.doubt:
            yield f"    ; {source.heading.with_caveat}"
        quoted: Location | None = None
        for at, text in self.instructions(routine):
            if source and (location := source.lines.get(at)) and location != quoted:
                quoted = location
                yield f"    ; {location}: {' '.join(self._sources.quote(location).split())}"
            offset = f"{at:5}" if self._shows_offsets else ""
            yield f"{offset}    {text}"

    def instructions(self, routine: Routine) -> Iterator[tuple[int, str]]:
        """This method yields the offset and the text of each instruction.

        A push of a selector is shown by name, and each send has a comment that names its messages.
        """
        selectors: dict[int, str] = {}
        messages: dict[int, list[str]] = defaultdict(list)
        for step in routine.steps:
            if isinstance(step, Send) and step.name:
                selectors[step.selector_at] = f"#{step.name}"
                messages[step.at].append(f"{step.name}:")
        for at, instruction in routine.code.items():
            name = instruction.opcode.name
            pushes_selector = name.startswith("push") and at in selectors
            operands = selectors[at] if pushes_selector else self._operands(routine, instruction)
            comment = f"  ; {' '.join(messages[at])}" if at in messages else ""
            yield at, f"{name:8} {operands}{comment}".rstrip()

    def _operands(self, routine: Routine, instruction: Instruction) -> str:
        operands = instruction.operands
        if not (meaning := self._meaning(routine, instruction)):
            return " ".join(map(str, operands))
        replaced = 2 if instruction.opcode.name == "calle" else 1  # One name stands for both script and export.
        return " ".join(map(str, (meaning, *operands[replaced:])))

    def _meaning(self, routine: Routine, instruction: Instruction) -> str | ScriptObject | None:
        """This method returns what an instruction's first operand stands for, or None if it is a plain number."""
        if variable := variable_of(instruction, routine.script):
            return self._variable(routine, variable)
        match instruction.opcode.name, *instruction.operands:
            case (str(name), int(distance)) if name in BRANCHES:
                if self._shows_offsets:
                    return f"to {branch_target(instruction)}"
                return "back" if distance < 0 else "on"
            case (str(name), _) if name in PROPERTY_INSTRUCTIONS:
                return property_name(routine.owner, instruction)
            case ("lofsa" | "lofss", int(distance)):
                return self._value(routine.script, routine.context.value_at(instruction.end + distance))
            case ("class" | "super", int(species), *_):
                return self._program.species(species)
            case ("callk", int(number), _) if number < len(KERNEL_CALLS):
                return KERNEL_CALLS[number]
            case ("callb", int(export), _):
                return self._export_name(0, export)
            case ("calle", int(script), int(export), _):
                return self._export_name(script, export)
            case ("call", _, _) if callee := self._program.routines(routine.script).get(branch_target(instruction)):
                return self._procedure_name(callee)
        return None

    def _variable(self, routine: Routine, variable: Variable) -> str:
        """This method names a variable. Those of script 0 are the globals, although its code calls them locals."""
        if variable.scope in (Scope.GLOBAL, Scope.LOCAL):
            home = routine.script if variable.scope is Scope.LOCAL else 0
            return self._variable_name(home, variable.index) or _numbered(home, variable.index)
        source = self._source_of(routine)
        return source.variable_name(variable) if source else variable.numbered_name

    def _value(self, script: int, value: Value) -> str:
        if isinstance(value, Spec):
            return self._wording.text(script, value)
        if isinstance(value, bytes):
            return quote(value.decode("cp437"))
        return "?" if value is None else str(value)

    def _variable_name(self, script: int, index: int) -> str:
        names = self._sco(script)
        return names.variables[index] if names and index < len(names.variables) else ""

    def _export_name(self, script: int, index: int) -> str:
        names = self._sco(script)
        return dict(names.exports if names else ()).get(index, f"export{script}_{index}")

    def _procedure_name(self, routine: Routine) -> str:
        script = self._program.script(routine.script)
        if script and routine.offset in script.exports:
            return self._export_name(routine.script, script.exports.index(routine.offset))
        source = self._source_of(routine)
        return source.name if source else routine.name


def _numbered(script: int, index: int) -> str:
    return f"local{index}" if script else f"global{index}"
