"""Arithmetic and comparisons on signed 16-bit numbers."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any

from sci0.errors import Sci0Error
from sci0.formats.words import divide, word
from sci0.scene.values import Size, Value, expect, magnitude


@dataclass(frozen=True)
class Operator:
    name: str
    binary: Callable[[Any, Any], int] | None = None
    unary: Callable[[Any], int] | None = None
    compares: bool = False  # (< a b c) holds if it holds for each neighbouring pair
    numeric: bool = True

    def check_count(self, count: int) -> None:
        if not (self.unary if count == 1 else count > 1 and self.binary):
            raise Sci0Error(f"{self.name} takes {'two or more operands' if self.binary else 'one operand'}")

    def _apply_to_tagged(self, operands: list[Any]) -> Value:
        """Whatever a size is compared with is a size too. A size more or less a number is still one."""
        numbers = [int(expect(operand, int, f"an operand of {self.name}")) for operand in operands]
        sizes = sum(isinstance(operand, Size) for operand in operands)
        if not (sizes and self.binary and len(numbers) > 1):
            return self.apply(numbers)
        if self.compares:
            return OPERATORS["u" + self.name.removeprefix("u")].apply(numbers)
        exact = reduce(self.binary, map(magnitude, operands))
        return Size(word(exact)) if sizes == 1 and 0 <= exact <= 0xFFFF else word(exact)

    def apply(self, operands: list[Any]) -> Value:
        for operand in operands if self.numeric else ():
            if type(operand) is not int:
                return self._apply_to_tagged(operands)
        if self.binary is None or len(operands) == 1:
            assert self.unary
            return word(self.unary(operands[0]))
        binary = self.binary
        if len(operands) == 2:
            return word(binary(*operands))
        if self.compares:
            return int(all(binary(*pair) for pair in pairwise(operands)))
        return reduce(lambda total, operand: word(binary(total, operand)), operands)


def _nonzero(by: int) -> int:
    if by == 0:
        raise Sci0Error("division by zero")
    return by


def _shift(count: int) -> int:
    return count if 0 <= count < 16 else 16


_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _unsigned(compare: Callable[[int, int], bool]) -> Callable[[int, int], bool]:
    return lambda left, right: compare(left & 0xFFFF, right & 0xFFFF)


OPERATORS = {
    each.name: each
    for each in (
        Operator("+", operator.add, operator.pos),
        Operator("-", operator.sub, operator.neg),
        Operator("*", operator.mul),
        Operator("/", lambda value, by: divide(value, _nonzero(by))),
        Operator("mod", lambda value, by: value % abs(_nonzero(by))),
        Operator("&", operator.and_),
        Operator("|", operator.or_),
        Operator("^", operator.xor),
        Operator("<<", lambda value, count: value << _shift(count)),
        Operator(">>", lambda value, count: (value & 0xFFFF) >> _shift(count)),
        Operator("~", unary=operator.invert),
        Operator("not", unary=lambda value: value == 0, numeric=False),
        Operator("==", operator.eq, compares=True, numeric=False),
        Operator("!=", operator.ne, compares=True, numeric=False),
        *(Operator(name, compare, compares=True) for name, compare in _ORDERINGS.items()),
        *(Operator(f"u{name}", _unsigned(compare), compares=True) for name, compare in _ORDERINGS.items()),
    )
}
# The operator that each kind of assignment applies.
ASSIGNMENTS = {"=": "", "++": "+", "--": "-"} | {
    f"{name}=": name for name in ("+", "-", "*", "/", "mod", "&", "|", "^", "<<", ">>")
}
