"""This module emits instructions, and compiles the forms that branch and loop."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from sci0.language.reader import Form, Group, Literal
from sci0.scene.language import code as op
from sci0.scene.language.code import SceneProcedure
from sci0.scene.language.declarations import SceneDeclarations, is_word
from sci0.scene.language.operators import OPERATORS

# This table says how each operation changes the stack's depth, apart from the arguments that it pops.
_EFFECTS = dict.fromkeys(
    (
        op.PUSH,
        op.GLOBAL,
        op.LOCAL,
        op.COPY,
        op.CLASS,
        op.ADDRESS,
        op.OPERATE,
        op.CALL_BUILTIN,
        op.CALL,
        op.GAME_NAME,
        op.ELEMENT,
        op.SCRIPT_LOCAL,
        op.KEEP_OPERANDS,
    ),
    1,
)
_EFFECTS |= {op.DROP: -1, op.NOTE_COMPARISON: -1, op.JUMP_IF_ZERO: -1}


@dataclass
class _LoopExits:
    """_LoopExits holds the jumps of a loop's breaks and continues, until their targets are known."""

    depth: int
    exits: dict[str, list[int]] = field(default_factory=lambda: {"break": [], "continue": []})


class Emitter(ABC):
    """An Emitter writes the instructions of one procedure. The scene compiler subclasses it, and adds `value`.

    Every form leaves exactly one value on the stack. `depth` counts those values, so that a break can drop them.
    """

    def __init__(self, names: SceneDeclarations, procedure: SceneProcedure) -> None:
        self.names = names
        self.code = procedure.code
        self.error = names.error
        self.depth = 0
        self.loops: list[_LoopExits] = []

    @abstractmethod
    def value(self, form: Form) -> None: ...

    def emit(self, operation: int, argument: Any, form: Form, pops: int = 0) -> int:
        """This method adds an instruction, and returns its index."""
        self.code.append((operation, argument, form.at))
        self.depth += _EFFECTS.get(operation, 0) - pops
        return len(self.code) - 1

    def jump_here(self, *jumps: int) -> None:
        """This method aims some earlier jumps at the next instruction."""
        for jump in jumps:
            operation, _, place = self.code[jump]
            self.code[jump] = (operation, len(self.code), place)

    def sequence(self, forms: list[Form], where: Form) -> None:
        """This method compiles forms one after another. Their value is the last one's, or 0 if there are none."""
        for index, form in enumerate(forms or [Literal(0, where.at)]):
            if index:
                self.emit(op.DROP, None, form)
            self.value(form)

    def branches(self, form: Group, cases: list[tuple[Form | None, list[Form]]], subject: bool = False) -> None:
        """This method compiles code that runs the first case whose test holds. A test of None always holds.

        With `subject`, as in a switch, a test holds if it equals the value that is on the stack.
        """
        ends = []
        depth = self.depth
        for test, body in [*cases, (None, [])]:
            self.depth = depth
            skip = []
            if test is not None:
                if subject:
                    self.emit(op.COPY, None, test)
                self.value(test)
                if subject:
                    self.emit(op.OPERATE, (OPERATORS["=="], 2), test, pops=2)
                skip = [self.emit(op.JUMP_IF_ZERO, None, test)]
            if subject:
                self.emit(op.DROP, None, form)
            self.sequence(body, form)
            if test is None:
                break
            ends.append(self.emit(op.JUMP, None, form))
            self.jump_here(*skip)
        self.jump_here(*ends)

    def cases(self, clauses: list[Form]) -> list[tuple[Form | None, list[Form]]]:
        """This method splits the clauses of a cond or a switch into tests and bodies. The test of `else` is None."""
        cases: list[tuple[Form | None, list[Form]]] = []
        for clause in clauses:
            if not isinstance(clause, Group) or not clause.items or (cases and cases[-1][0] is None):
                raise self.error("a case is (test body...), and (else body...) comes last", clause)
            cases.append((None if clause.head == "else" else clause.items[0], clause.items[1:]))
        return cases

    def first(self, form: Group, rest: list[Form], what: str) -> Form:
        """This method returns a form's first argument, which it must have."""
        if not rest:
            raise self.error(f"{form.head} needs {what}", form)
        return rest[0]

    def if_(self, form: Group, rest: list[Form]) -> None:
        split = next((index for index, item in enumerate(rest) if index and is_word(item, "else")), len(rest))
        self.branches(form, [(self.first(form, rest, "a condition"), rest[1:split]), (None, rest[split + 1 :])])

    def cond(self, form: Group, rest: list[Form]) -> None:
        self.branches(form, self.cases(rest))

    def switch(self, form: Group, rest: list[Form]) -> None:
        self.value(self.first(form, rest, "a value"))
        self.branches(form, self.cases(rest[1:]), subject=True)

    def logic(self, form: Group, rest: list[Form]) -> None:
        """This method compiles `and` and `or`.

        They stop at the first operand that decides them, and give that operand.
        """
        self.value(self.first(form, rest, "an operand"))
        ends = []
        for operand in rest[1:]:
            self.emit(op.COPY, None, operand)
            if form.head == "or":
                self.emit(op.OPERATE, (OPERATORS["not"], 1), operand, pops=1)
            ends.append(self.emit(op.JUMP_IF_ZERO, None, operand))
            self.emit(op.DROP, None, operand)
            self.value(operand)
        self.jump_here(*ends)

    def loop(self, form: Group, test: Form, body: list[Form], step: list[Form]) -> None:
        top = len(self.code)
        loop = _LoopExits(self.depth)
        self.value(test)
        loop.exits["break"].append(self.emit(op.JUMP_IF_ZERO, None, form))
        self.loops.append(loop)
        self.sequence(body, form)
        self.emit(op.DROP, None, form)
        self.loops.pop()
        self.jump_here(*loop.exits["continue"])
        for item in step:
            self.value(item)
            self.emit(op.DROP, None, form)
        self.emit(op.JUMP, top, form)
        self.jump_here(*loop.exits["break"])
        self.emit(op.PUSH, 0, form)

    def while_(self, form: Group, rest: list[Form]) -> None:
        self.loop(form, self.first(form, rest, "a condition"), rest[1:], [])

    def repeat(self, form: Group, rest: list[Form]) -> None:
        self.loop(form, Literal(1, form.at), rest, [])

    def for_(self, form: Group, rest: list[Form]) -> None:
        match rest:
            case [Group() as start, test, Group() as step, *body]:
                self.sequence([start] if start.head else start.items, form)
                self.emit(op.DROP, None, form)
                self.loop(form, test, body, [step] if step.head else step.items)
            case _:
                raise self.error("write (for ((= i 0)) (< i 10) ((++ i)) body...)", form)

    def leave(self, form: Group, rest: list[Form]) -> None:
        """This method compiles (break) and (continue)."""
        if not self.loops or rest:
            raise self.error(f"({form.head}) takes no arguments and belongs inside a loop", form)
        self.emit(op.TRIM, self.loops[-1].depth, form)
        self.loops[-1].exits[form.head].append(self.emit(op.JUMP, None, form))
        self.depth += 1  # as if it had left a value

    def return_(self, form: Group, rest: list[Form]) -> None:
        self.sequence(rest, form)
        self.emit(op.RETURN, None, form)
