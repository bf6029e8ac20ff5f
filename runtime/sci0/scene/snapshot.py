"""A moment of a scene, kept to be compared or saved."""

from dataclasses import dataclass

from sci0.arrays import Pixels
from sci0.formats.images import Frame


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The screen and the three planes as EGA colours, 200 by 320, and the screen as it was displayed."""

    label: str
    screen: Pixels
    visual: Pixels
    priority: Pixels
    control: Pixels
    displayed: Frame
    lit: bool
