"""Indexed images, and PNG files of them."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sci0.arrays import Pixels
from sci0.formats.output import PNG_MARK, Output

if TYPE_CHECKING:
    from PIL.Image import Image


class Frame(NamedTuple):
    """Rows of colour indices, and the red, green and blue of each index."""

    pixels: Pixels
    palette: Pixels

    def rgb(self) -> Pixels:
        return self.palette.take(self.pixels, axis=0)


def to_image(picture: Frame | Pixels) -> "Image":
    """From a frame, or from rows of red, green and blue."""
    from PIL import Image

    if not isinstance(picture, Frame):
        return Image.fromarray(picture)
    image = Image.fromarray(picture.pixels)
    image.putpalette(picture.palette.tobytes())
    return image


def png(picture: Frame | Pixels, scale: int = 1) -> bytes:
    from PIL.PngImagePlugin import PngInfo

    image, file, chunks = to_image(picture), io.BytesIO(), PngInfo()
    chunks.add(PNG_MARK, b"")
    if scale != 1:
        image = image.resize((image.width * scale, image.height * scale), resample=0)
    image.save(file, "PNG", compress_level=3, pnginfo=chunks)
    return file.getvalue()


def save_png(path: Path, picture: Frame | Pixels, scale: int = 1) -> None:
    Output().write(path, png(picture, scale))
