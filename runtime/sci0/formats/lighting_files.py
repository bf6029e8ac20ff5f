"""Flight Simulator's palette files: `.pal`, `.haz` and the 256-colour PCX."""

import io

import numpy as np
from construct import Bytes, Const, FocusedSeq

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.formats.grammar import Grammar, adapt

MAX_PCX_SIDE = 4096


def _table(rows: int, columns: int) -> Grammar:
    return adapt(
        Bytes(rows * columns),
        lambda raw: np.frombuffer(raw, np.uint8).reshape(rows, columns).copy(),
        lambda table: table.tobytes(),
    )


PAL = _table(256, 3)
HAZ = _table(16, 256)
PCX_PALETTE = FocusedSeq("colours", Const(b"\x0c"), "colours" / PAL)


def _whole(grammar: Grammar, data: bytes, what: str) -> Pixels:
    if len(data) != grammar.sizeof():
        raise Sci0Error(f"a {what} file has {grammar.sizeof()} bytes, and this one has {len(data)}")
    table: Pixels = grammar.parse(data)
    return table


def parse_pal(data: bytes) -> Pixels:
    return _whole(PAL, data, ".pal")


def parse_haz(data: bytes) -> Pixels:
    return _whole(HAZ, data, ".haz")


def parse_pcx_palette(data: bytes) -> Pixels:
    tail = data[-PCX_PALETTE.sizeof() :]
    if len(tail) < PCX_PALETTE.sizeof() or tail[0] != 0x0C:
        raise Sci0Error("this is not a 256-colour PCX: it must end with 0C and 768 palette bytes")
    return _whole(PCX_PALETTE, tail, "PCX")


def parse_pcx_image(data: bytes, size: tuple[int, int]) -> Pixels:
    """The image's colour indices, stretched to `size`."""
    from PIL import Image, PcxImagePlugin

    try:
        image = PcxImagePlugin.PcxImageFile(io.BytesIO(data))
        if image.mode not in ("P", "L") or max(image.size) > MAX_PCX_SIDE:
            raise Sci0Error(f"a splash screen is a 256-colour PCX of at most {MAX_PCX_SIDE} pixels a side")
        return np.array(image.resize(size, Image.Resampling.NEAREST), np.uint8)
    except (OSError, SyntaxError, ValueError) as error:
        raise Sci0Error(f"damaged PCX image: {error}") from None
