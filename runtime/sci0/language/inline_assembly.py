"""This module compiles `(asm ...)`, whose instructions may be written in either of two ways.

SCI Companion's decompiler writes them one after another: `pushi 3  callk Abs, 2  done: ret`. sci0 also takes each in
brackets, `(pushi 3)`. Only that way can an instruction be forced to its long form, with `(wide pushi 3)`, and can any
bytes be written, with `(bytes $4c 0)`. The tests of the interpreter need both.
"""

from sci0.formats.opcodes import BRANCHES, BY_NAME
from sci0.language.assembler import Label
from sci0.language.constants import WORD_MASK
from sci0.language.errors import did_you_mean
from sci0.language.expressions import ExpressionCompiler
from sci0.language.reader import ADDRESS, Form, Group, Name

_CALLS = ("call", "callk", "callb", "calle")
_ADDRESS_INSTRUCTIONS = ("lea", "leai")  # The second is SCI Companion's name for lea with an index.
_POINTER_INSTRUCTIONS = (*BRANCHES, "call", "lofsa", "lofss")


def _is_label(form: Form) -> bool:
    return isinstance(form, Name) and form.text.endswith(":")


class InlineAssembly:
    """This is one `(asm ...)` form in a routine. Its labels hold only inside it."""

    def __init__(self, compiler: ExpressionCompiler, form: Group) -> None:
        self.compiler = compiler
        self.log = compiler.log
        self.items = form.items[1:]
        self.labels = {item.text[:-1]: Label() for item in self.items if isinstance(item, Name) and _is_label(item)}
        self._own_labels = set(self.labels.values())

    def compile(self) -> None:
        position = 0
        while position < len(self.items):
            item = self.items[position]
            position += 1
            match item:
                case Name(text) if _is_label(item):
                    self._mark(self.labels[text[:-1]], item)
                case Name(text) if text in BY_NAME or text in _ADDRESS_INSTRUCTIONS:
                    count = self._operand_count(text)
                    self._instruction(item, self.items[position : position + count])
                    position += count
                case Group([Name("bytes"), *values]):
                    data = bytes(self.compiler.declared.constants.number(value) & 0xFF for value in values)
                    self.compiler.assembler.emit_bytes(item.at, data)
                case Group([Name("wide"), Name(text) as name, *operands]) if text in BY_NAME:
                    self._instruction(name, operands, wide=True)
                case Group([Name(text) as name, *operands]) if text in BY_NAME:
                    self._instruction(name, operands)
                case _:
                    advice = did_you_mean(item.text, BY_NAME) if isinstance(item, Name) else ""
                    raise self.log.error(f"expected an instruction, or a label with a colon{advice}", item)

    def _mark(self, label: Label, form: Form) -> None:
        if label.position is not None:
            raise self.log.error("this label stands twice; rename one", form)
        self.compiler.assembler.mark(label)

    @staticmethod
    def _operand_count(name: str) -> int:
        """This method returns how many operands follow an instruction that stands without brackets.

        Without brackets, a call is given a name and a size, and an address only a variable.
        """
        if name in _ADDRESS_INSTRUCTIONS:
            return 1
        return 2 if name in _CALLS else len(BY_NAME[name].operands)

    def _instruction(self, name: Name, forms: list[Form], wide: bool = False) -> None:
        compiler = self.compiler
        operands: list[int | Label] = []
        match forms:
            case [Name(text) as variable] if name.text in _ADDRESS_INSTRUCTIONS:
                storage, _ = compiler.locate(Name(text.removeprefix(ADDRESS), variable.at))
                compiler.emit_address(name, storage, indexed=name.text == "leai")
                return
            case [Name(text) as procedure, _] if name.text in _CALLS and text not in compiler.declared.defines:
                target = compiler.call_target(procedure)
                if target.instruction != name.text:
                    raise self.log.error(f"{text} is called with {target.instruction}", name)
                operands += target.operands
                forms = forms[1:]
        operands += map(self._operand, forms)
        kinds = BY_NAME[name.text].operands if name.text in BY_NAME else ""
        if len(operands) != len(kinds) or (not kinds and name.text == "leai"):
            raise self.log.error(f"{name.text} has the wrong number of operands", name)
        for index, operand in enumerate(operands):
            if isinstance(operand, Label) and (index or name.text not in _POINTER_INSTRUCTIONS):
                raise self.log.error(f"{name.text} takes a number here, and no label, string or object", name)
            if isinstance(operand, Label) and name.text != "call" and operand not in self._own_labels:
                wide = True
            if isinstance(operand, int) and kinds[index] == "u":
                operands[index] = operand & WORD_MASK
        compiler.emit_checked(name, name.text, *operands, wide=wide)

    def _operand(self, form: Form) -> int | Label:
        """This method returns an operand's value.

        A name stands for the number or the label that instructions know it by.
        """
        compiler = self.compiler
        if isinstance(form, Name) and form.text not in compiler.declared.defines and not form.text.startswith("#"):
            if form.text in self.labels:
                return self.labels[form.text]
            if storage := compiler.storage_of(form.text):
                return storage.number
            if (species := compiler.symbols.species_of(form.text)) is not None:
                return species
            if form.text in compiler.parts.labels:
                return compiler.parts.labels[form.text]
            raise compiler.undefined(form)
        value = compiler.symbols.constant(form)
        return value if isinstance(value, int) else compiler.parts.label_of(value, form.at)
