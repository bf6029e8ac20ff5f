"""These are a scene's operators, which work on signed 16-bit numbers."""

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
class SceneOperator:
    """An operator takes one operand if it has a `unary` function, and two or more if it has a `binary` one."""

    name: str
    binary: Callable[[Any, Any], int] | None = None
    unary: Callable[[Any], int] | None = None
    compares: bool = False  # (< a b c) holds if it holds for each neighbouring pair
    numeric: bool = True  # whether the operands must be numbers

    def check_count(self, count: int) -> None:
        is_allowed = (count == 1 and self.unary is not None) or (count > 1 and self.binary is not None)
        if not is_allowed:
            raise Sci0Error(f"{self.name} takes {'two or more operands' if self.binary else 'one operand'}")

    def _apply_to_tagged_words(self, operands: list[Any]) -> Value:
        """This method applies the operator when an operand is a Size or one of a game's objects.

        A comparison with a Size is unsigned, and a Size plus or minus a number is still a Size.
        """
        numbers = [int(expect(operand, int, f"an operand of {self.name}")) for operand in operands]
        sizes = sum(isinstance(operand, Size) for operand in operands)
        if not (sizes and self.binary and len(numbers) > 1):
            return self.apply(numbers)
        if self.compares:
            return OPERATORS["u" + self.name.removeprefix("u")].apply(numbers)
        exact = reduce(self.binary, map(magnitude, operands))
        return Size(word(exact)) if sizes == 1 and 0 <= exact <= 0xFFFF else word(exact)

    def apply(self, operands: list[Any]) -> Value:
        if self.numeric:
            for operand in operands:
                if type(operand) is not int:
                    return self._apply_to_tagged_words(operands)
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
    """This function returns how many bits to shift by.

    A count that is negative or over 16 becomes 16, which leaves nothing.
    """
    return count if 0 <= count < 16 else 16


_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _unsigned(compare: Callable[[int, int], bool]) -> Callable[[int, int], bool]:
    return lambda left, right: compare(left & 0xFFFF, right & 0xFFFF)


OPERATORS = {
    entry.name: entry
    for entry in (
        SceneOperator("+", operator.add, operator.pos),
        SceneOperator("-", operator.sub, operator.neg),
        SceneOperator("*", operator.mul),
        SceneOperator("/", lambda value, by: divide(value, _nonzero(by))),
        SceneOperator("mod", lambda value, by: value % abs(_nonzero(by))),
        SceneOperator("&", operator.and_),
        SceneOperator("|", operator.or_),
        SceneOperator("^", operator.xor),
        SceneOperator("<<", lambda value, count: value << _shift(count)),
        SceneOperator(">>", lambda value, count: (value & 0xFFFF) >> _shift(count)),
        SceneOperator("~", unary=operator.invert),
        SceneOperator("not", unary=lambda value: value == 0, numeric=False),
        SceneOperator("==", operator.eq, compares=True, numeric=False),
        SceneOperator("!=", operator.ne, compares=True, numeric=False),
        *(SceneOperator(name, compare, compares=True) for name, compare in _ORDERINGS.items()),
        *(SceneOperator(f"u{name}", _unsigned(compare), compares=True) for name, compare in _ORDERINGS.items()),
    )
}
# This table gives the operator that each kind of assignment applies.
ASSIGNMENTS = {"=": "", "++": "+", "--": "-"} | {
    f"{name}=": name for name in ("+", "-", "*", "/", "mod", "&", "|", "^", "<<", ">>")
}
