"""This module has the type of an image with a palette, and writes PNG files. It imports Pillow only when needed."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sci0.arrays import Pixels
from sci0.formats.output import PNG_MARK, Output

if TYPE_CHECKING:
    from PIL.Image import Image

_ZLIB_LEVEL = 3  # It is kept low for speed.


class Frame(NamedTuple):
    """A Frame is rows of colour indices, with the red, green and blue of each index."""

    pixels: Pixels
    palette: Pixels

    def rgb(self) -> Pixels:
        """This method returns the image as rows of red, green and blue."""
        return self.palette.take(self.pixels, axis=0)


def to_image(picture: Frame | Pixels) -> "Image":
    """This function makes a Pillow image from a frame, or from rows of red, green and blue."""
    from PIL import Image

    if not isinstance(picture, Frame):
        return Image.fromarray(picture)
    image = Image.fromarray(picture.pixels)
    image.putpalette(picture.palette.tobytes())
    return image


def png(picture: Frame | Pixels, scale: int = 1) -> bytes:
    """This function returns the bytes of a PNG file, with a mark by which sci0 later knows the file for its own."""
    from PIL.Image import Resampling
    from PIL.PngImagePlugin import PngInfo

    image = to_image(picture)
    if scale != 1:
        image = image.resize((image.width * scale, image.height * scale), resample=Resampling.NEAREST)
    chunks = PngInfo()
    chunks.add(PNG_MARK, b"")
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=_ZLIB_LEVEL, pnginfo=chunks)
    return file.getvalue()


def save_png(path: Path, picture: Frame | Pixels, scale: int = 1) -> None:
    """This function writes a PNG file, and refuses to replace one that sci0 did not write."""
    Output().write(path, png(picture, scale))
