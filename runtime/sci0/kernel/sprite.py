"""A cast member's signal bits, and where its cel lies."""

from sci0.formats.view import Cel
from sci0.graphics.planes import Box
from sci0.kernel.objects import Figure

STOP_UPDATE, START_UPDATE, STOPPED, HIDE = 0x0001, 0x0002, 0x0004, 0x0008
FIXED_PRIORITY, ADD_TO_PIC, FORCE_UPDATE, HIDDEN = 0x0010, 0x0020, 0x0040, 0x0080
STATIC, EXTRA, BLOCKED, FIXED_LOOP = 0x0100, 0x0200, 0x0400, 0x0800
FIXED_CEL, IGNORE_HORIZON, IGNORE_ACTORS, DELETE = 0x1000, 0x2000, 0x4000, -0x8000


def cel_rect(figure: Figure, cel: Cel) -> Box:
    """A cel stands on the middle of its bottom row."""
    left, bottom = figure.x + cel.left, figure.y - figure.z + 1 + cel.dy
    return bottom - cel.height, left, bottom, left + cel.width
