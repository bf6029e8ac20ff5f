"""This module compiles a procedure or a method: its variables, and the forms that choose and repeat."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from sci0.language.assembler import Label
from sci0.language.declarations import RoutineDeclaration, count_of
from sci0.language.expressions import ExpressionCompiler
from sci0.language.inline_assembly import InlineAssembly
from sci0.language.operands import ScriptParts
from sci0.language.reader import Form, Group, Literal, Name
from sci0.language.symbols import ScriptSymbols


class _LoopLabels(NamedTuple):
    """These are the labels that `break` and `continue` jump to in one loop."""

    end: Label
    next_pass: Label


class _Clause(NamedTuple):
    """This is one branch of an `if`, a `cond` or a `switch`. The `else` branch has no test."""

    test: Form | None
    body: list[Form]
    at: int


def _split(forms: list[Form], keyword: str) -> tuple[list[Form], list[Form] | None]:
    """This function returns the forms before a keyword and those after it, which are None if it is absent."""
    for index, form in enumerate(forms):
        if isinstance(form, Name) and form.text == keyword:
            return forms[:index], forms[index + 1 :]
    return forms, None


class RoutineCompiler(ExpressionCompiler):
    """A routine compiler adds one routine's code to a script's parts."""

    def __init__(self, symbols: ScriptSymbols, parts: ScriptParts, routine: RoutineDeclaration) -> None:
        super().__init__(symbols, parts, routine)
        self._loops: list[_LoopLabels] = []  # the innermost last
        self.statements = {
            "return": self._return,
            "if": self._if,
            "cond": self._cond,
            "switch": self._switch,
            "switchto": self._switch,
            "repeat": self._repeat,
            "while": self._while,
            "for": self._for,
            "break": self._leave,
            "continue": self._leave,
            "breakif": self._leave_if,
            "contif": self._leave_if,
            "asm": lambda form: InlineAssembly(self, form).compile(),
        }

    def compile(self, label: Label) -> None:
        routine = self.routine
        parameters, temporaries = _split(routine.signature, "&tmp")
        self.declared.add_variables(self.parameters, [Name("argc", routine.name.at), *parameters])
        self.declared.add_variables(self.temporaries, temporaries or [])
        for variable in (*self.parameters.values(), *self.temporaries.values()):
            if variable.values:
                advice = f"set it in the routine, with (= {variable.name.text} value)"
                self.log.add(
                    self.log.error(f"only a script's own variables can start with a value; {advice}", variable.name)
                )
        self.assembler.begin_routine(label)
        if self.temporaries:
            self.emit(routine.form.at, "link", count_of(self.temporaries))
        self._block(routine.body)
        if self.assembler.may_fall_through:
            self.emit(routine.form.at, "ret")

    def _block(self, forms: list[Form]) -> None:
        for form in forms:
            self.expression(form)

    def _return(self, form: Group) -> None:
        if len(form.items) > 2:
            raise self.log.error("a routine returns one value at most; does this lack a )?", form)
        self._block(form.items[1:])
        self.emit(form.at, "ret")

    def _if(self, form: Group) -> None:
        if len(form.items) < 2:
            raise self.log.error("expected (if condition ... else ...)", form)
        body, otherwise = _split(form.items[2:], "else")
        clauses = [_Clause(form.items[1], body, form.at)]
        self._choose(clauses if otherwise is None else [*clauses, _Clause(None, otherwise, form.at)])

    def _cond(self, form: Group) -> None:
        clauses = list(map(self._clause, form.items[1:]))
        for clause, item in zip(clauses[:-1], form.items[1:], strict=False):
            if clause.test is None:
                raise self.log.error("else must be the last clause of a cond; move it to the end", item)
        self._choose(clauses)

    def _clause(self, form: Form) -> _Clause:
        match form:
            case Group([Name("else"), *body]):
                return _Clause(None, body, form.at)
            case Group([test, *body]):
                return _Clause(test, body, form.at)
        raise self.log.error("expected a clause in brackets: (test ...) or (else ...)", form)

    def _choose(self, clauses: list[_Clause], in_a_switch: bool = False) -> None:
        """This method runs the first clause whose test holds or, in a switch, equals the value on the stack."""
        end = Label()
        for count, clause in enumerate(clauses, 1):
            following = Label()
            if in_a_switch and self._is_dropped(clause, islice(clauses, count, None)):
                continue
            if clause.test and in_a_switch:
                self.emit(clause.at, "dup")
                self.expression(clause.test)
                self.emit(clause.at, "eq?")
                self.assembler.refer(clause.at, "bnt", following)
            elif clause.test:
                self.condition(clause.test, following)
            self._block(clause.body)
            if count < len(clauses):
                self.assembler.refer(clause.at, "jmp", end)
            self.assembler.mark(following)
        self.assembler.mark(end)

    def _is_dropped(self, clause: _Clause, later: Iterable[_Clause]) -> bool:
        """This method tells whether a switch's clause gets no code.

        An old release drops every empty clause. sci0 keeps one whose value a later clause would then catch.
        """
        if clause.body or clause.test is None or not self.parts.release.drops_empty_clauses:
            return False
        value = self.fold(clause.test)
        if all(other.test and (value is None or self.fold(other.test) != value) for other in later):
            return True
        self.parts.avoided_faults.append(("left out this empty clause, so a later one runs in its place", clause.test))
        return self.parts.release.has_earliest_faults

    def _switch(self, form: Group) -> None:
        """This method compiles a `switch` or a `switchto`.

        The clauses of a `switchto` have no tests, and count from 0. An `else` is tried last, wherever it stands.
        """
        if len(form.items) < 2:
            raise self.log.error(f"expected ({form.head} value clauses...)", form)
        _, value, *items = form.items
        if form.head == "switchto":
            items = [
                Group([Literal(number, item.at), *item.items], item.at) if isinstance(item, Group) else item
                for number, item in enumerate(items)
            ]
        clauses = sorted(map(self._clause, items), key=lambda clause: clause.test is None)
        if len(clauses) > 1 and clauses[-2].test is None:
            raise self.log.error("this switch has two else clauses; remove one", form)
        self.expression(value, push=True)
        self._choose(clauses, in_a_switch=True)
        self.emit(form.at, "toss")

    def _repeat(self, form: Group) -> None:
        self._loop(form, Literal(1, form.at), form.items[1:])

    def _while(self, form: Group) -> None:
        if len(form.items) < 2:
            raise self.log.error("expected (while condition ...)", form)
        self._loop(form, form.items[1], form.items[2:])

    def _for(self, form: Group) -> None:
        match form.items[1:]:
            case [Group(first), test, Group(step), *body] if not any(map(_is_bare_statement, (first, step))):
                self._block(first)
                self._loop(form, test, body, step)
            case _:
                raise self.log.error("expected a loop such as (for ((= i 0)) (< i 10) ((++ i)) ...)", form)

    def _loop(self, form: Group, test: Form, body: list[Form], step: list[Form] | None = None) -> None:
        start = Label()
        labels = _LoopLabels(end=Label(), next_pass=start if step is None else Label())
        self.assembler.mark(start)
        self.condition(test, labels.end)
        self._loops.append(labels)
        self._block(body)
        self._loops.pop()
        if step is not None:
            self.assembler.mark(labels.next_pass)
            self._block(step)
        self.assembler.refer(form.at, "jmp", start)
        self.assembler.mark(labels.end)

    def _leave(self, form: Group) -> None:
        """This method compiles `break` or `continue`.

        A number after `break` or `continue` says which loop is meant, where 1 is the innermost.
        """
        levels = self.declared.constants.number(form.items[1]) if len(form.items) > 1 else 1
        if not self._loops:
            raise self.log.error(f"{form.head} belongs in a loop; a clause of a switch ends by itself", form)
        if not 1 <= levels <= len(self._loops) or len(form.items) > 2:
            raise self.log.error(f"expected ({form.head}), or a number of loops from 1 to {len(self._loops)}", form)
        loop = self._loops[-levels]
        self.assembler.refer(form.at, "jmp", loop.end if form.head == "break" else loop.next_pass)

    def _leave_if(self, form: Group) -> None:
        if len(form.items) < 2:
            raise self.log.error(f"expected ({form.head} condition)", form)
        keyword = Name("break" if form.head == "breakif" else "continue", form.at)
        self._choose([_Clause(form.items[1], [Group([keyword, *form.items[2:]], form.at)], form.at)])


def _is_bare_statement(forms: list[Form]) -> bool:
    """This function tells `(++ i)` from `((++ i))`. A `for` loop wants the second."""
    return len(forms) > 1 and isinstance(forms[0], Name) and not forms[0].text[0].isalpha()
