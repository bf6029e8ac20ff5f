"""Laying code, strings and objects out as an SCI0 script resource."""

import struct
from dataclasses import dataclass, field

from sci0.formats.grammar import to_cp437

_OBJECT, _CODE, _STRINGS, _EXPORTS, _RELOCATIONS, _LOCALS = 1, 2, 5, 7, 8, 10
_BLOCK_HEADER, _OBJECT_HEADER = 4, 12

Target = tuple[str, str]  # ("string", its text) or ("object", its name)


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}H", *(value & 0xFFFF for value in values))


def _block(kind: int, body: bytes) -> bytes:
    body += b"\0" * (len(body) % 2)
    return words(kind, len(body) + _BLOCK_HEADER) + body


@dataclass
class Script:
    code: bytearray = field(default_factory=bytearray)
    objects: dict[str, list[int | str]] = field(default_factory=dict)  # each one's slots
    references: list[tuple[int, Target]] = field(default_factory=list)  # the end of an operand, and what it points at

    def link(self, game: str, play: int, variables: int) -> bytes:
        """The object `game` is the only export, and its method `play` is all the code."""
        texts = [text for _, (kind, text) in self.references if kind == "string"]
        texts += [slot for slots in self.objects.values() for slot in slots if isinstance(slot, str)]
        places: dict[Target, int] = {}
        start, strings = len(_block(_EXPORTS, words(1, 0))), b""
        for text in dict.fromkeys(texts):
            places["string", text] = start + _BLOCK_HEADER + len(strings)
            strings += to_cp437(text) + b"\0"
        strings = _block(_STRINGS, strings)
        code_at = start + len(strings) + _BLOCK_HEADER
        objects_at = start + len(strings) + len(_block(_CODE, bytes(self.code)))
        objects, relocations = b"", []
        for name, slots in self.objects.items():
            places["object", name] = at = objects_at + len(objects) + _OBJECT_HEADER
            relocations += [at + 2 * index for index, slot in enumerate(slots) if isinstance(slot, str)]
            values = [places["string", slot] if isinstance(slot, str) else slot for slot in slots]
            methods = words(1, play, 0, code_at) if name == game else words(0, 0)
            objects += _block(_OBJECT, words(0x1234, 0, 2 * len(values) + 2, len(values), *values) + methods)
        for end, target in self.references:
            self.code[end - 2 : end] = words(places[target] - code_at - end)
        blocks = (
            *(_block(_EXPORTS, words(1, places["object", game])), strings, _block(_CODE, bytes(self.code)), objects),
            *(_block(_LOCALS, bytes(2 * variables)), _block(_RELOCATIONS, words(len(relocations), *relocations))),
        )
        return b"".join(blocks) + words(0)
