"""Constants, operators, calls and messages."""

from sci0.errors import suggest
from sci0.language.reader import SAID, Form, Group, Literal, Name
from tools.compiler.assembly import Label
from tools.compiler.declarations import ADDRESS
from tools.compiler.tables import KERNEL
from tools.compiler.variables import VariableCompiler

_UNARY = {"-": "neg", "~": "bnot", "not": "not"}
_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "mod": "mod", "<<": "shl", ">>": "shr"}
_ARITHMETIC |= {"&": "and", "|": "or", "^": "xor"}
_COMPARISONS = {"==": "eq?", "!=": "ne?", ">": "gt?", ">=": "ge?", "<": "lt?", "<=": "le?"}
_COMPARISONS |= {"u>": "ugt?", "u>=": "uge?", "u<": "ult?", "u<=": "ule?"}
_ASSIGNMENTS = {f"{sign}=": name for sign, name in _ARITHMETIC.items()}


def _is_selector(form: Form) -> bool:
    return isinstance(form, Name) and form.text[-1] in ":?" and form.text[0] != "#"


class ExpressionCompiler(VariableCompiler):
    named_parameters = 0
    rest_waits = False  # between &rest and its call, when any other call would take the arguments for its own

    def value(self, form: Form) -> None:
        if self.is_variable(form):
            self.access("la", form)
        elif isinstance(form, Group) and form.head != SAID:
            self.group(form)
        elif isinstance(form, Name) and form.text == "self":
            self.emit("selfID")
        elif self._is_class(form):
            self.emit("class", self.program.class_named(self.unit, self.unit.word(form)).species)
        else:
            fixed = self.fixed(form)
            self.emit("ldi" if isinstance(fixed, int) else "lofsa", fixed)

    def push(self, form: Form) -> None:
        match form:
            case _ if self.is_variable(form):
                self.access("ls", form)
            case Name("self"):
                self.emit("pushSelf")
            case Literal() | Name() if not self._is_class(form) and isinstance(number := self.fixed(form), int):
                self.push_number(number)
            case _:
                self.value(form)
                self.emit("push")

    def _is_class(self, form: Form) -> bool:
        return isinstance(form, Name) and form.text in self.program.tables.classes

    def push_number(self, number: int) -> None:
        if 0 <= number <= 2:
            self.emit(f"push{number}")
        else:
            self.emit("pushi", number)

    def fixed(self, form: Form) -> int | Label:
        """A number, or the place of a string, a Said spec or one of this script's objects."""
        if isinstance(form, Name) and form.text in self.unit.objects:
            return self.labels[form.text]
        if isinstance(form, Name) and form.text[0] != "#" and form.text not in self.unit.defines:
            known = [*self.variables, *self.unit.objects, *self.program.tables.classes, *self.unit.defines]
            raise self.unit.error(f"{form.text} is not defined{suggest(form.text, known)}", form)
        return self.assembly.intern(self.program.constant(self.unit, form))

    def group(self, form: Group) -> None:
        match form.items:
            case [receiver, message, *_] if _is_selector(message):
                self.send(receiver, form.items[1:])
            case [Name(sign), variable] if sign == ADDRESS:
                self.address(variable)
            case [Name("++" | "--" as sign), variable]:
                self.access(sign[0] + "a", variable)
            case [Name("="), variable, value]:
                self.value(value)
                self.store(variable)
            case [Name(sign), variable, value] if sign in _ASSIGNMENTS:
                self.arithmetic(_ASSIGNMENTS[sign], variable, [value])
                self.store(variable)
            case [Name(sign), operand] if sign in _UNARY:
                self.value(operand)
                self.emit(_UNARY[sign])
            case [Name(sign), first, *others] if sign in _ARITHMETIC and others:
                self.arithmetic(_ARITHMETIC[sign], first, others)
            case [Name(sign), first, *others] if sign in _COMPARISONS and others:
                self.comparison(_COMPARISONS[sign], first, others)
            case [Name() as name, *arguments]:
                self.call(name, arguments)
            case _:
                raise self.unit.error("expected a call, a message or an operator", form)

    def arithmetic(self, instruction: str, first: Form, others: list[Form]) -> None:
        self.push(first)
        for index, operand in enumerate(others):
            if index:
                self.emit("push")
            self.value(operand)
            self.emit(instruction)

    def comparison(self, instruction: str, first: Form, others: list[Form]) -> None:
        end = Label()
        self.push(first)
        for index, operand in enumerate(others):
            if index:
                self.emit("bnt", end)
                self.emit("pprev")
            self.value(operand)
            self.emit(instruction)
        self.assembly.mark(end)

    def arguments(self, arguments: list[Form]) -> int:
        """Push their count and them, and return how many bytes they take, without those of &rest."""
        rests = [self._rest(argument) for argument in arguments]
        self.push_number(rests.count(None))
        for argument, first in zip(arguments, rests, strict=True):
            if first is None:
                self.push(argument)
            else:
                self.emit("&rest", first)
                self.rest_waits = True
        return 2 * rests.count(None)

    def _rest(self, form: Form) -> int | None:
        """The first parameter that the form passes on, if it is `&rest` or `(&rest parameter)`."""
        match form:
            case Name("&rest"):
                return self.named_parameters + 1
            case Group([Name("&rest"), first]):
                return self.variable(first).number
        return None

    def _check_no_rest_waits(self, form: Form) -> None:
        if self.rest_waits:
            raise self.unit.error("this would take the arguments of the &rest before it; use a variable", form)

    def call(self, name: Name, arguments: list[Form]) -> None:
        self._check_no_rest_waits(name)
        size = self.arguments(arguments)
        public = self.program.procedures | self.unit.externs
        if name.text in self.unit.procedures:
            self.emit_for(name, "call", self.labels[name.text], size)
        elif name.text in public:
            script, export = public[name.text]
            self.emit_for(name, *(("calle", script) if script else ("callb",)), export, size)
        elif name.text in KERNEL:
            self.emit_for(name, "callk", KERNEL[name.text], size)
        else:
            known = [*self.unit.procedures, *public, *KERNEL]
            raise self.unit.error(f"there is no procedure {name.text}{suggest(name.text, known)}", name)
        self.rest_waits = False

    def send(self, receiver: Form, items: list[Form]) -> None:
        self._check_no_rest_waits(receiver)
        starts = [index for index, item in enumerate(items) if _is_selector(item)]
        size = 0
        for start, end in zip(starts, [*starts[1:], len(items)], strict=True):
            self.push(self._selector(self.unit.word(items[start])))
            size += 4 + self.arguments(items[start + 1 : end])
            if self.rest_waits and len(starts) > 1:
                raise self.unit.error("a message with &rest must be sent alone", items[start])
        match receiver:
            case Name("self"):
                self.emit_for(receiver, "self", size)
            case Name("super") if self.owner:
                self.emit_for(receiver, "super", int(self.owner.values["superClass"]), size)
            case _:
                self.value(receiver)
                self.emit_for(receiver, "send", size)
        self.rest_waits = False

    def _selector(self, message: Name) -> Form:
        """A message's name is a selector, or else a variable that holds one."""
        name = message.text[:-1]
        if name in self.variables and name not in self.program.tables.selectors:
            return Name(name, message.at)
        return Literal(self.program.selector(self.unit, message), message.at)
