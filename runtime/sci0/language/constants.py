"""This module works out the expressions whose values are known when a script is compiled."""

import operator
from collections.abc import Callable, Mapping
from itertools import pairwise

from sci0.formats.words import divide, word
from sci0.language.errors import ErrorLog, did_you_mean
from sci0.language.reader import Form, Group, Literal, Name, SourceError
from sci0.language.sci_header import SCI_SH

Defines = Mapping[str, int | str]

WORD_MASK = 0xFFFF
_WORD_VALUES = range(-0x8000, 0x10000)  # A number may be written with a sign, or without.
_SHIFT_MASK = 31  # The processor that runs SCI Companion looks only at these bits of a shift's count.

# These take signed words.
_UNARY: dict[str, Callable[[int], int]] = {"-": operator.neg, "~": operator.invert, "not": operator.not_}
_BINARY: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda value, by: divide(value, by) if by else 0,
    "mod": operator.and_,  # This is SCI Companion's mistake, of which the compiler warns.
    "<<": lambda value, count: value << (count & _SHIFT_MASK),
    ">>": lambda value, count: (value & WORD_MASK) >> (count & _SHIFT_MASK),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
_ORDERINGS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {"==": operator.eq, "!=": operator.ne, **_ORDERINGS}
FOLDED_OPERATORS = frozenset({*_UNARY, *_BINARY, *_COMPARISONS, *(f"u{sign}" for sign in _ORDERINGS)})


class ConstantFolder:
    """A constant folder gives the values of numbers, defines, and the operators between them, as signed words."""

    def __init__(self, defines: Defines, log: ErrorLog) -> None:
        self.defines = defines
        self.log = log

    def fold(self, form: Form) -> int | None:
        """This method returns a form's value, or None if the form is not a constant number."""
        if isinstance(form, Name):
            value = self.defines.get(form.text)
            return word(value) if isinstance(value, int) else None
        if isinstance(form, Literal):
            if isinstance(form.value, str):
                return None
            if form.value not in _WORD_VALUES:
                raise self.log.error(f"{form.value} is too large; a number lies between -32768 and 65535", form)
            return word(form.value)
        if len(form.items) > 1 and isinstance(head := form.items[0], Name) and head.text in FOLDED_OPERATORS:
            return self._fold_operator(head.text, form)
        return None

    def fold_single(self, form: Form) -> int | None:
        """This method returns the value of a number or a define, and works out no operator."""
        return None if isinstance(form, Group) else self.fold(form)

    def number(self, form: Form) -> int:
        """This method returns the value of a form that has to be a constant number."""
        value = self.fold(form)
        if value is None:
            raise self.not_constant(form)
        return value

    def not_constant(self, form: Form) -> SourceError:
        """This method returns the error for a form that is not a constant. It points at the part that is not."""
        if isinstance(form, Name) and form.text not in self.defines:
            advice = (
                "; add (include sci.sh) to this file" if form.text in SCI_SH else did_you_mean(form.text, self.defines)
            )
            advice = advice or "; only numbers and defines may stand here, so is a header not included?"
            return self.log.error(f"{form.text} is not defined{advice}", form)
        if isinstance(form, Group) and form.head in FOLDED_OPERATORS:
            for operand in form.items[1:]:
                if self.fold(operand) is None:
                    return self.not_constant(operand)
        return self.log.error("expected a number or a define", form)

    def _fold_operator(self, sign: str, form: Group) -> int | None:
        values = []
        for operand in form.items[1:]:
            if (value := self.fold(operand)) is None:
                return None
            values.append(value)
        if len(values) == 1:
            return word(_UNARY[sign](values[0])) if sign in _UNARY else None
        if sign in _BINARY:
            return self._fold_binary(sign, values, form)
        if sign in _UNARY:
            return None
        if sign.startswith("u"):
            values = [value & WORD_MASK for value in values]
        return int(all(_COMPARISONS[sign.removeprefix("u")](left, right) for left, right in pairwise(values)))

    def _fold_binary(self, sign: str, values: list[int], form: Group) -> int:
        result = values[0]
        for value in values[1:]:
            before = result
            result = word(_BINARY[sign](before, value))
            if sign == "mod" and value and result != before % abs(value):
                self.log.warn(
                    f"SCI Companion makes {result} of (mod {before} {value}), and so does sci0; "
                    f"write {before % abs(value)} instead",
                    form,
                )
        return result
