"""Procedures and methods: their variables, their control flow, and raw instructions."""

from dataclasses import dataclass

from sci0.formats.opcodes import BY_NAME, Scope
from sci0.language.reader import Form, Group, Name
from tools.compiler.assembly import Label
from tools.compiler.declarations import Routine, Variables
from tools.compiler.expressions import ExpressionCompiler
from tools.compiler.tables import KERNEL
from tools.compiler.variables import Variable


@dataclass
class _Loop:
    exits: dict[str, Label]  # where break and continue lead
    switches: int  # how many are open around it, each with its value on the stack


def _split(forms: list[Form], word: str) -> tuple[list[Form], list[Form]]:
    """What stands before and after a word."""
    at = next((at for at, form in enumerate(forms) if isinstance(form, Name) and form.text == word), len(forms))
    return forms[:at], forms[at + 1 :]


class RoutineCompiler(ExpressionCompiler):
    loops: tuple[_Loop, ...] = ()
    switches = 0

    def routine(self, routine: Routine) -> None:
        named, declared = _split(routine.signature, "&tmp")
        parameters, temporaries = Variables(), Variables()
        self.unit.add_variables(parameters, [Name("argc", routine.name.at), *named])
        self.unit.add_variables(temporaries, declared)
        for scope, variables in ((Scope.PARAMETER, parameters), (Scope.TEMPORARY, temporaries)):
            self.variables |= {name: Variable(scope, number) for name, number in variables.places.items()}
        self.named_parameters = len(named)
        if temporaries.values:
            self.emit("link", len(temporaries.values))
        self.block(routine.body)
        self.emit("ret")

    def block(self, forms: list[Form]) -> None:
        for form in forms:
            self.value(form)

    def group(self, form: Group) -> None:
        match form.items:
            case [Name("return"), *value] if len(value) <= 1:
                self.block(value)
                self.emit("ret")
            case [Name("and" | "or" as word), *operands, last]:
                self.shortcut("bnt" if word == "and" else "bt", operands, last)
            case [Name("if"), test, *body]:
                then, otherwise = _split(body, "else")
                self.choose([(test, then), (None, otherwise)] if otherwise else [(test, then)], switch=False)
            case [Name("cond"), *clauses]:
                self.choose([self._clause(clause) for clause in clauses], switch=False)
            case [Name("switch"), value, *clauses]:
                self.switch(value, clauses)
            case [Name("repeat"), *body]:
                self.loop(None, body, [])
            case [Name("while"), test, *body]:
                self.loop(test, body, [])
            case [Name("for"), Group(first), test, Group(step), *body]:
                self.block(first)
                self.loop(test, body, step)
            case [Name("break" | "continue") as word]:
                self.leave(word)
            case [Name("breakif" | "contif" as word), test]:
                leave = Name("break" if word == "breakif" else "continue", form.at)
                self.choose([(test, [Group([leave], form.at)])], switch=False)
            case [Name("asm"), *lines]:
                self.raw(lines)
            case _:
                super().group(form)

    def shortcut(self, branch: str, operands: list[Form], last: Form) -> None:
        end = Label()
        for operand in operands:
            self.value(operand)
            self.emit(branch, end)
        self.value(last)
        self.assembly.mark(end)

    def _clause(self, form: Form) -> tuple[Form | None, list[Form]]:
        match form:
            case Group([Name("else"), *body]):
                return None, body
            case Group([test, *body]):
                return test, body
        raise self.unit.error("expected (test ...) or (else ...)", form)

    def choose(self, clauses: list[tuple[Form | None, list[Form]]], *, switch: bool) -> None:
        """Run the first clause whose test holds or, in a switch, equals the value on the stack. Else is tried last."""
        end = Label()
        for count, (test, body) in enumerate(sorted(clauses, key=lambda clause: clause[0] is None), 1):
            following = Label()
            if test:
                if switch:
                    self.emit("dup")
                self.value(test)
                if switch:
                    self.emit("eq?")
                self.emit("bnt", following)
            self.block(body)
            if count < len(clauses):
                self.emit("jmp", end)
            self.assembly.mark(following)
        self.assembly.mark(end)

    def switch(self, value: Form, clauses: list[Form]) -> None:
        self.push(value)
        self.switches += 1
        self.choose([self._clause(clause) for clause in clauses], switch=True)
        self.switches -= 1
        self.emit("toss")

    def loop(self, test: Form | None, body: list[Form], step: list[Form]) -> None:
        start, again, end = Label(), Label(), Label()
        self.assembly.mark(start)
        if test:
            self.value(test)
            self.emit("bnt", end)
        self.loops += (_Loop({"break": end, "continue": again}, self.switches),)
        self.block(body)
        self.loops = self.loops[:-1]
        self.assembly.mark(again)
        self.block(step)
        self.emit("jmp", start)
        self.assembly.mark(end)

    def leave(self, word: Name) -> None:
        if not self.loops:
            raise self.unit.error(f"{word.text} belongs in a loop", word)
        for _ in range(self.switches - self.loops[-1].switches):
            self.emit("toss")
        self.emit("jmp", self.loops[-1].exits[word.text])

    def raw(self, lines: list[Form]) -> None:
        """Each is `label:`, `(instruction operand ...)`, the same after `wide`, or `(bytes n ...)`."""
        labels = {line.text[:-1]: Label() for line in lines if isinstance(line, Name)}
        for line in lines:
            match line:
                case Name(label) if label.endswith(":"):
                    self.assembly.mark(labels[label[:-1]])
                case Group([Name("bytes"), *values]):
                    self.assembly.items.append(bytes(self.unit.integer(value) & 0xFF for value in values))
                case Group([Name("wide"), Name(name), *operands] | [Name(name), *operands]) if name in BY_NAME:
                    numbers = [self._operand(operand, labels) for operand in operands]
                    self.emit_for(line, name, *numbers, wide=line.head == "wide")
                case _:
                    raise self.unit.error("expected an instruction in brackets, or a label:", line)

    def _operand(self, form: Form, labels: dict[str, Label]) -> int | Label:
        """A name stands for the number or the place that instructions know it by."""
        classes = self.program.tables.classes
        match form:
            case Name(name) if name in labels or name in self.unit.procedures:
                return (self.labels | labels)[name]
            case Name(name) if name in self.variables:
                return self.variables[name].number
            case Name(name) if name in classes:
                return classes[name].species
            case Name(name) if name in KERNEL:
                return KERNEL[name]
        return self.fixed(form)
