"""This module reads Flight Simulator's palette files: `.pal`, `.haz` and the 256-colour PCX."""

import io

import numpy as np
from construct import Bytes, Const, FocusedSeq

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.formats.grammar import Grammar, adapt

MAX_PCX_SIDE = 4096  # pixels
_PCX_PALETTE_MARK = b"\x0c"  # the byte before the palette, which ends the file


def _table(rows: int, columns: int) -> Grammar:
    return adapt(
        Bytes(rows * columns),
        lambda raw: np.frombuffer(raw, np.uint8).reshape(rows, columns).copy(),
        lambda table: table.tobytes(),
    )


PAL = _table(256, 3)  # red, green and blue for each colour
HAZ = _table(16, 256)  # for each thickness of haze, what each colour becomes
PCX_PALETTE = FocusedSeq("colours", Const(_PCX_PALETTE_MARK), "colours" / PAL)


def _parse_exactly(grammar: Grammar, data: bytes, what: str) -> Pixels:
    """This function parses a table, and refuses data of any other size."""
    if len(data) != grammar.sizeof():
        raise Sci0Error(f"a {what} file has {grammar.sizeof()} bytes, and this one has {len(data)}")
    table: Pixels = grammar.parse(data)
    return table


def parse_pal(data: bytes) -> Pixels:
    return _parse_exactly(PAL, data, ".pal")


def parse_haz(data: bytes) -> Pixels:
    return _parse_exactly(HAZ, data, ".haz")


def parse_pcx_palette(data: bytes) -> Pixels:
    tail = data[-PCX_PALETTE.sizeof() :]
    if len(tail) < PCX_PALETTE.sizeof() or not tail.startswith(_PCX_PALETTE_MARK):
        raise Sci0Error("this is not a 256-colour PCX: it must end with 0C and 768 palette bytes")
    return _parse_exactly(PCX_PALETTE, tail, "PCX")


def parse_pcx_image(data: bytes, size: tuple[int, int]) -> Pixels:
    """This function returns a PCX image's colour indices, stretched to a width and a height."""
    from PIL import Image, PcxImagePlugin

    try:
        image = PcxImagePlugin.PcxImageFile(io.BytesIO(data))
        if image.mode not in ("P", "L") or max(image.size) > MAX_PCX_SIDE:
            raise Sci0Error(f"a splash screen is a 256-colour PCX of at most {MAX_PCX_SIDE} pixels a side")
        return np.array(image.resize(size, Image.Resampling.NEAREST), np.uint8)
    except (OSError, SyntaxError, ValueError) as error:
        raise Sci0Error(f"damaged PCX image: {error}") from None
