"""A compiled script as a listing with names: from the game's tables, and from .sco files where it has them."""

from collections.abc import Iterator
from functools import cache

from sci0.analysis.program import Program, Routine, read_sco
from sci0.analysis.reader import variable_of
from sci0.analysis.values import ScriptObject, Send, Spec, Value
from sci0.analysis.wording import Wording
from sci0.formats.game import Game
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.opcodes import BRANCHES, Instruction, Scope
from sci0.formats.script import NAME, Synonyms
from sci0.formats.source import quote


class ScriptLister:
    """Without `offsets`, a line does not change when code before it does, which suits a comparison."""

    def __init__(self, game: Game, offsets: bool = True) -> None:
        self.program, self.offsets = Program(game), offsets
        self.wording = Wording(self.program)
        self._sco = cache(lambda script: read_sco(game, script))

    def lines(self, script: int, data: bytes) -> Iterator[str]:
        """`data` stands in for the game's own script of that number."""
        program = self.program
        unit = program.replace_script(script, data)
        routines = program.routines(script)
        for index, offset in enumerate(unit.exports):
            if offset:
                yield f"export {index} {program.exported(script, index) or self._export(script, index)}"
        for index, value in enumerate(unit.locals):
            if value or self._variable(script, index):
                name = self._variable(script, index) or f"{'local' if script else 'global'}{index}"
                yield f"variable {index} {name} = {self._value(script, value)}"
        for typed, meant in (pair for block in unit.parsed.all(Synonyms) for pair in block.pairs):
            yield f"synonym {self.wording.names.get(typed, typed)} of {self.wording.names.get(meant, meant)}"
        for routine in routines.values():
            if not routine.owner:
                yield from ("", f"procedure {self._procedure(routine)}", *self._code(routine))
        for thing in unit.objects:
            yield from (
                "",
                f"{'class' if thing.is_class else 'instance'} {thing}{f' of {thing.parent}' * bool(thing.parent)}",
            )
            for name, value in list(thing.properties.items())[NAME + 1 :]:
                if not thing.parent or (name, value) not in thing.parent.properties.items():
                    yield f"    {name} {self._value(script, value)}"
            for routine in routines.values():
                if routine.owner is thing:
                    yield from ("", f"method {routine}", *self._code(routine))

    def _value(self, script: int, value: Value) -> str:
        if isinstance(value, Spec):
            return self.wording.text(script, value)
        return quote(value.decode("cp437")) if isinstance(value, bytes) else "?" if value is None else str(value)

    def _variable(self, script: int, index: int) -> str:
        names = self._sco(script)
        return names.variables[index] if names and index < len(names.variables) else ""

    def _export(self, script: int, index: int) -> str:
        names = self._sco(script)
        return dict(names.exports if names else ()).get(index, f"export{script}_{index}")

    def _procedure(self, routine: Routine) -> str:
        exports = self.program.scripts[routine.script].exports
        return (
            self._export(routine.script, exports.index(routine.offset)) if routine.offset in exports else routine.name
        )

    def _code(self, routine: Routine) -> Iterator[str]:
        sends = [step for step in routine.steps if isinstance(step, Send) and step.name]
        selectors = {send.selector_at: f"#{send.name}" for send in sends}
        messages: dict[int, str] = {}
        for send in sends:
            messages[send.at] = f"{messages.get(send.at, '')} {send.name}:".lstrip()
        for at, instruction in routine.code.items():
            is_number = instruction.opcode.name.startswith("push") and at in selectors
            operands = selectors[at] if is_number else self._operands(routine, instruction)
            line = f"{instruction.opcode.name:8} {operands}" + (f"  ; {messages[at]}" if at in messages else "")
            yield f"{f'{at:5}' * self.offsets}    {line}".rstrip()

    def _operands(self, routine: Routine, instruction: Instruction) -> str:
        (_, name, _), operands, end = instruction
        program, script = self.program, routine.script
        first, rest = (operands or (0,))[0], operands[1:]
        named: str | ScriptObject | None = None
        if variable := variable_of(instruction, script):
            home = {Scope.GLOBAL: 0, Scope.LOCAL: script}.get(variable.scope)
            named = (home is not None and self._variable(home, first)) or f"{variable.scope.name.lower()}{first}"
        elif name in BRANCHES:
            named = f"to {end + first}" if self.offsets else "back" if first < 0 else "on"
        elif name in ("lofsa", "lofss"):
            named = self._value(script, program.script(script).value_at(end + first))
        elif name in ("class", "super"):
            named = program.species(first)
        elif name == "callk" and first < len(KERNEL_CALLS):
            named = KERNEL_CALLS[first]
        elif name == "callb":
            named = self._export(0, first)
        elif name == "calle":
            named, rest = self._export(first, rest[0]), rest[1:]
        elif name == "call" and (callee := program.routines(script).get(end + first)):
            named = self._procedure(callee)
        elif "To" in name and routine.owner:
            named = next(iter(list(routine.owner.properties)[first // 2 :]), None)
        return " ".join(map(str, (named, *rest) if named else operands))
