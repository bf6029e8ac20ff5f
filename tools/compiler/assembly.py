"""One script's code, strings and Said specs, while their places are still unknown."""

from dataclasses import dataclass

from sci0.formats.grammar import to_cp437
from sci0.formats.opcodes import encode
from sci0.formats.words import word
from tools.compiler.tables import Constant

_SHORT_REACH = range(-128, 128)


@dataclass(eq=False)
class Label:
    at: int = 0  # its offset in the script


@dataclass
class _Reference:
    """An instruction whose first operand is the way from its end to a label."""

    name: str
    target: Label
    operands: tuple[int, ...]
    wide: bool

    def distance(self, at: int) -> int:
        return self.target.at - at - len(self.encode(0))

    def encode(self, distance: int) -> bytes:
        return encode(self.name, distance, *self.operands, wide=self.wide)


class Pool:
    """Strings or specs. Those that are alike share a place."""

    def __init__(self) -> None:
        self.labels: dict[bytes, Label] = {}

    def add(self, data: bytes) -> Label:
        return self.labels.setdefault(data, Label())

    def data(self) -> bytes:
        return even(b"".join(self.labels))

    def place(self, at: int) -> None:
        for data, label in self.labels.items():
            label.at, at = at, at + len(data)


class Assembly:
    def __init__(self) -> None:
        self.items: list[bytes | Label | _Reference] = []
        self.strings, self.specs = Pool(), Pool()

    def emit(self, name: str, *operands: int | Label, wide: bool = False) -> None:
        numbers = tuple(operand for operand in operands if isinstance(operand, int))
        if operands and isinstance(operands[0], Label):
            self.items.append(_Reference(name, operands[0], numbers, wide))
        else:
            self.items.append(encode(name, *numbers, wide=wide))

    def mark(self, label: Label) -> None:
        self.items.append(label)

    def intern(self, value: Constant) -> int | Label:
        """A number as a signed word, or the place of a string or spec."""
        if isinstance(value, int):
            return word(value)
        return self.specs.add(value) if isinstance(value, bytes) else self.strings.add(to_cp437(value) + b"\0")

    def place(self, at: int) -> None:
        for item in self.items:
            if isinstance(item, Label):
                item.at = at
            else:
                at += len(item if isinstance(item, bytes) else item.encode(0))

    def code(self, start: int | None) -> bytes:
        """With the labels' places as they now stand, or with none if `start` is None.

        A reference that cannot reach its label becomes wide for good, so placing and asking again comes to rest.
        """
        code = bytearray()
        for item in self.items:
            if isinstance(item, _Reference):
                item.wide |= start is not None and item.distance(start + len(code)) not in _SHORT_REACH
                code += item.encode(0 if start is None else item.distance(start + len(code)))
            elif isinstance(item, bytes):
                code += item
        return even(bytes(code))


def even(data: bytes) -> bytes:
    """The interpreter takes an odd address for no object, so every block has an even size."""
    return data + bytes(len(data) % 2)
