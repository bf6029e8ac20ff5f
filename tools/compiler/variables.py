"""The names that a routine can see, and the instructions that read and change them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from sci0.errors import Sci0Error, suggest
from sci0.formats.opcodes import Scope
from sci0.language.reader import ARRAY, Form, Group, Name
from tools.compiler.assembly import Assembly, Label
from tools.compiler.declarations import Unit
from tools.compiler.program import Program
from tools.compiler.tables import Layout

_ON_PROPERTIES = {"la": "pToa", "ls": "pTos", "sa": "aTop", "+a": "ipToa", "-a": "dpToa"}
_INDEXED = 0x10


@dataclass
class Variable:
    scope: Scope | None  # None for a property
    number: int  # as its instructions want it
    index: Form | None = None


class VariableCompiler(ABC):
    def __init__(
        self, program: Program, unit: Unit, assembly: Assembly, labels: dict[str, Label], owner: Layout | None
    ) -> None:
        self.program, self.unit, self.assembly, self.labels, self.owner = program, unit, assembly, labels, owner
        self.variables = {name: Variable(Scope.GLOBAL, number) for name, number in program.globals.items()}
        if unit.number:
            self.variables |= {name: Variable(Scope.LOCAL, number) for name, number in unit.locals.places.items()}
        if owner:
            self.variables |= {name: Variable(None, 2 * index) for index, name in enumerate(owner.values)}
        self.emit = assembly.emit

    @abstractmethod
    def value(self, form: Form) -> None:
        """Leave the form's value in the accumulator."""

    def emit_for(self, form: Form, name: str, *operands: int | Label, wide: bool = False) -> None:
        """For operands that the source could make too large."""
        try:
            self.emit(name, *operands, wide=wide)
        except Sci0Error as error:
            raise self.unit.error(str(error), form) from None

    def is_variable(self, form: Form) -> bool:
        return form.text in self.variables if isinstance(form, Name) else isinstance(form, Group) and form.head == ARRAY

    def variable(self, form: Form) -> Variable:
        match form:
            case Name(name) if name in self.variables:
                return self.variables[name]
            case Name(name):
                raise self.unit.error(f"there is no variable {name}{suggest(name, self.variables)}", form)
            case Group([Name(head), Name() as name, index]) if head == ARRAY:
                array = self.variable(name)
                if array.scope is not None:
                    return Variable(array.scope, array.number, index)
        raise self.unit.error("expected a variable, or [array index]", form)

    def access(self, action: str, form: Form) -> None:
        """`action` is how the instruction's name begins: la, ls, sa, +a or -a."""
        variable = self.variable(form)
        if variable.index:
            self.value(variable.index)
        if variable.scope is None:
            self.emit(_ON_PROPERTIES[action], variable.number)
        else:
            self.emit(action + variable.scope.name[0].lower() + ("i" if variable.index else ""), variable.number)

    def store(self, form: Form) -> None:
        if self.variable(form).index:
            self.emit("push")  # the accumulator is wanted for the index
        self.access("sa", form)

    def address(self, form: Form) -> None:
        variable = self.variable(form)
        if variable.scope is None:
            raise self.unit.error("a property has no address", form)
        if variable.index:
            self.value(variable.index)
        self.emit("lea", variable.scope << 1 | (_INDEXED if variable.index else 0), variable.number)
