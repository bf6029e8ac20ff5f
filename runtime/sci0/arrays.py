"""This module names the array types that every layer passes around."""

from typing import Annotated, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]  # an image, or several planes of one
Memory: TypeAlias = NDArray[np.uint8]  # the bytes of the interpreter's memory, indexed by address
Ints: TypeAlias = NDArray[np.int32]
Mask: TypeAlias = NDArray[np.bool_]

_Array = TypeVar("_Array")
TwoD: TypeAlias = Annotated[_Array, 2]  # tells a compiled loop that an array has rows and columns, as in TwoD[Pixels]
