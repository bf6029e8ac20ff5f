"""This module compiles the simplest parts of a routine: numbers, strings, variables and the names of objects.

A value is left either in the accumulator or on the stack, and most instructions have a form for each. Throughout the
code generator, `push` says which is wanted.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import NamedTuple

from sci0.errors import Sci0Error
from sci0.formats.opcodes import Scope
from sci0.formats.words import word
from sci0.language.assembler import Assembler, Label
from sci0.language.declarations import RoutineDeclaration, VariableDeclaration
from sci0.language.reader import ADDRESS, ARRAY, SAID, SIZE_OF, Form, Group, Literal, Name, SourceError
from sci0.language.releases import CompanionRelease
from sci0.language.symbols import SaidSpec, ScriptSymbols

_SCOPE_LETTERS = "gltp"
_PROPERTY_INSTRUCTIONS = {
    "la": "pToa",
    "ls": "pTos",
    "sa": "aTop",
    "+a": "ipToa",
    "+s": "ipTos",
    "-a": "dpToa",
    "-s": "dpTos",
}
_LEA_INDEXED = 0x10  # in the first operand of lea
_SMALL_PUSHES = {0: "push0", 1: "push1", 2: "push2"}
# SCI Companion has these names for an object's header and first properties. Each is an offset in bytes.
_HEADER_PROPERTIES = {
    "objectType": 0xFFF4,
    "objectSize": 0xFFF6,
    "objectLocal": 0xFFFA,
    "objectFunctionArea": 0xFFFC,
    "objectTotalProperties": 0xFFFE,
    "objectSpecies": 0,
    "objectSuperclass": 2,
    "objectInfo": 4,
    "objectName": 6,
}
_KEYWORD_ADVICE = {
    "else": "it belongs directly inside an (if ...), or at the start of the last clause of a cond or a switch",
    "super": "it can only be sent a message, inside a method",
    "&rest": "it belongs among the arguments of a call or a message",
    "&tmp": "it belongs after the parameters, inside the brackets that hold the routine's name",
    **{
        keyword: f"write ({keyword} ...), with the bracket first"
        for keyword in ("if", "cond", "switch", "for", "while", "repeat", "return", "break", "continue")
    },
    **{
        sign: f"an operator comes first in its brackets, as in ({sign} a b)"
        for sign in ("=", "==", "!=", "<", ">", "<=", ">=", "+", "-", "*", "/", "and", "or")
    },
}


class Storage(NamedTuple):
    """This is where a variable lies. A property has no scope, and its number is its offset in bytes."""

    scope: Scope | None
    number: int


class PoolEntry(NamedTuple):
    """This is a string or a Said spec that the script holds, with the first place in the source that has it."""

    label: Label
    at: int


@dataclass
class ScriptParts:
    """These are the parts of a script that all its routines add to."""

    release: CompanionRelease
    assembler: Assembler = field(default_factory=Assembler)
    labels: dict[str, Label] = field(default_factory=dict)  # of the procedures and the objects
    strings: dict[str, PoolEntry] = field(default_factory=dict)
    specs: dict[SaidSpec, PoolEntry] = field(default_factory=dict)
    texts: list[Literal] = field(default_factory=list)  # the strings that go to the text resource
    # These say what the earliest releases of SCI Companion compile wrongly, and where.
    avoided_faults: list[tuple[str, Form]] = field(default_factory=list)

    def label_of(self, value: str | SaidSpec, at: int) -> Label:
        """This method returns the label of a string or a spec, which the script then holds."""
        if isinstance(value, str):
            entry = self.strings[value] = _earliest(self.strings.get(value), at)
        else:
            entry = self.specs[value] = _earliest(self.specs.get(value), at)
        return entry.label

    def add_text(self, text: Literal) -> int:
        """This method adds a string to the text resource, and returns its number there."""
        self.texts.append(text)
        return len(self.texts) - 1


def _earliest(entry: PoolEntry | None, at: int) -> PoolEntry:
    return PoolEntry(Label(), at) if entry is None else PoolEntry(entry.label, min(entry.at, at))


class OperandCompiler(ABC):
    """An operand compiler knows the variables of one routine, and emits the instructions that read and write them."""

    def __init__(self, symbols: ScriptSymbols, parts: ScriptParts, routine: RoutineDeclaration) -> None:
        self.symbols = symbols
        self.parts = parts
        self.routine = routine
        self.declared = symbols.declared
        self.log = symbols.log
        self.assembler = parts.assembler
        self.emit = parts.assembler.emit
        constants = self.declared.constants
        self.fold = constants.fold if parts.release.folds_constants else constants.fold_single
        self.parameters: dict[str, VariableDeclaration] = {}
        self.temporaries: dict[str, VariableDeclaration] = {}
        self.layout = symbols.layout(routine.owner.name.text) if routine.owner else None
        self._storage: dict[str, Storage | None] = {}

    @abstractmethod
    def expression(self, form: Form, push: bool = False) -> None:
        """This method compiles any form."""

    @abstractmethod
    def unfolded(self, form: Form) -> None:
        """This method compiles a form to the accumulator, and does not first try to work out its value."""

    def emit_checked(self, form: Form, name: str, *operands: int | Label, wide: bool = False) -> None:
        """This method emits an instruction whose operands the source could make too large, or of the wrong kind."""
        numbers = [operand for operand in operands if isinstance(operand, int)]
        try:
            if operands and isinstance(operands[0], Label):
                self.assembler.refer(form.at, name, operands[0], *numbers, wide=wide)
            else:
                self.emit(form.at, name, *numbers, wide=wide)
        except Sci0Error as error:
            raise self.log.error(str(error), form) from None

    def number(self, at: int, value: int, push: bool) -> None:
        if not push:
            self.emit(at, "ldi", word(value))
        elif value in _SMALL_PUSHES:
            self.emit(at, _SMALL_PUSHES[value])
        else:
            self.emit(at, "pushi", word(value))

    def pointer(self, at: int, label: Label, push: bool) -> None:
        self.assembler.refer(at, "lofss" if push else "lofsa", label, wide=True)

    def string(self, form: Literal, push: bool) -> None:
        if push and self.declared.text_number is not None and self.declared.is_moved_to_text(form):
            self.number(form.at, self.declared.text_number, push)
            self.number(form.at, self.parts.add_text(form), push)
        else:
            self.pointer(form.at, self.parts.label_of(str(form.value), form.at), push)

    def name(self, form: Name, push: bool) -> None:
        """This method compiles a name that is not the define of a number."""
        text = form.text
        if isinstance(defined := self.declared.defines.get(text), str):
            self.pointer(form.at, self.parts.label_of(defined, form.at), push)
        elif text == "self":
            self.emit(form.at, "pushSelf" if push else "selfID")
        elif self.storage_of(text):
            self.access("ls" if push else "la", form)
        elif text[0] == "#":
            self.number(form.at, self.symbols.selector(form), push)
        elif text[0] == ADDRESS and text != ADDRESS:
            self.address(Name(text[1:], form.at), push)
        elif text in self.declared.objects and not self.declared.objects[text].is_class:
            self.pointer(form.at, self.parts.labels[text], push)
        elif (species := self.symbols.species_of(text)) is not None:
            self.emit(form.at, "class", species)
            self.push_if(push, form)
        else:
            raise self.undefined(form)

    def special_group(self, form: Group, push: bool) -> None:
        """This method compiles the groups that the reader makes of `[a 1]`, `'look'`, `@[a 1]` and `&sizeof a`."""
        match form.items:
            case [Name(head), _] if head == SAID:
                self.pointer(form.at, self.parts.label_of(self.symbols.said_spec(form), form.at), push)
            case [Name(head), variable] if head == ADDRESS:
                self.address(variable, push)
            case [Name(head), array] if head == SIZE_OF:
                self.number(form.at, self._size_of(array), push)
            case _:
                self.access("ls" if push else "la", form)

    def _size_of(self, array: Form) -> int:
        variables = self.temporaries | self.declared.variables
        if not isinstance(array, Name) or array.text not in variables:
            raise self.log.error("&sizeof needs the name of an array that this script declares", array)
        return variables[array.text].size

    def push_if(self, push: bool, form: Form) -> None:
        if push:
            self.emit(form.at, "push")

    def may_be_inherited(self, name: str) -> bool:
        """This method tells whether an undefined name should go unreported.

        Where an object's class is unknown, which has been reported, any selector may be one of its properties.
        """
        return self.symbols.has_orphans and self.layout is not None and name in self.symbols.tables.selectors

    def undefined(self, name: Name) -> SourceError:
        text = name.text
        if text in self.declared.procedures or text in self.symbols.tables.kernel_calls:
            return self.log.error(f"{text} is a procedure; to call it, write ({text} ...)", name)
        if text[-1] in ":?":
            return self.log.error(f"{text} is a message, and needs an object before it, as in (gEgo {text})", name)
        if text in _KEYWORD_ADVICE:
            return self.log.error(f"{text} cannot stand here; {_KEYWORD_ADVICE[text]}", name)
        properties = map(self.symbols.tables.selector_name, self.layout.properties if self.layout else ())
        return self.symbols.undefined(
            f"{text} is not defined",
            name,
            *(self.temporaries, self.parameters, self.declared.variables, self.symbols.globals, properties),
            *(self.declared.objects, self.declared.defines, self.symbols.visible_names()[0]),
        )

    def storage_of(self, name: str) -> Storage | None:
        """This method finds a variable or a property. As in SCI Companion, even a global hides a property."""
        if name not in self._storage:
            self._storage[name] = self._find_variable(name) or self._find_property(name)
        return self._storage[name]

    def _find_variable(self, name: str) -> Storage | None:
        for scope, variables in (
            (Scope.TEMPORARY, self.temporaries),
            (Scope.PARAMETER, self.parameters),
            (Scope.LOCAL, self.declared.variables),
        ):
            if name in variables:
                return Storage(scope, variables[name].number)
        if name == "paramTotal":  # This is SCI Studio's name for argc.
            return Storage(Scope.PARAMETER, 0)
        return Storage(Scope.GLOBAL, self.symbols.globals[name]) if name in self.symbols.globals else None

    def _find_property(self, name: str) -> Storage | None:
        if self.layout is None:
            return None
        selector = self.symbols.tables.selectors.get(name)
        if selector in self.layout.properties:
            return Storage(None, 2 * list(self.layout.properties).index(selector))
        if self.may_be_inherited(name):
            return Storage(None, 0)
        return Storage(None, _HEADER_PROPERTIES[name]) if name in _HEADER_PROPERTIES else None

    def locate(self, form: Form) -> tuple[Storage, Form | None]:
        """This method finds a variable or an array's element. It also returns the index, unless that is constant."""
        match form:
            case Name(name):
                if storage := self.storage_of(name):
                    return storage, None
                if name in self.declared.defines or name in self.declared.objects:
                    raise self.log.error(f"{name} is not a variable; declare one with (local ...) or &tmp", form)
                raise self.undefined(form)
            case Group([Name(head), Name() as name, index]) if head == ARRAY:
                array, _ = self.locate(name)
                if array.scope is None:
                    raise self.log.error(f"{name.text} is a property, and only a variable can be an array", name)
                is_folded = self.parts.release.folds_indexes and not isinstance(index, Group)
                offset = self.fold(index) if is_folded else None
                if offset is None:
                    return array, index
                return Storage(array.scope, (array.number + offset) & 0xFFFF), None
        raise self.log.error("expected a variable, or [array index]", form)

    def access(self, action: str, form: Form) -> None:
        """This method loads, stores or counts a variable. `action` is how the instruction's name begins, such as la."""
        storage, index = self.locate(form)
        if index:
            self.unfolded(index)
        self.emit_access(form.at, action, storage, indexed=index is not None)

    def emit_access(self, at: int, action: str, storage: Storage, indexed: bool = False) -> None:
        if storage.scope is None:
            self.emit(at, _PROPERTY_INSTRUCTIONS[action], storage.number)
        else:
            self.emit(at, action + _SCOPE_LETTERS[storage.scope] + ("i" if indexed else ""), storage.number)

    def address(self, form: Form, push: bool) -> None:
        storage, index = self.locate(form)
        if index:
            self.unfolded(index)
        self.emit_address(form, storage, indexed=index is not None)
        self.push_if(push, form)

    def emit_address(self, form: Form, storage: Storage, indexed: bool) -> None:
        if storage.scope is None:
            raise self.log.error("a property has no address; copy it to a variable", form)
        self.emit(form.at, "lea", storage.scope << 1 | (_LEA_INDEXED if indexed else 0), storage.number)
