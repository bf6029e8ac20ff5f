"""This module names the bits of a cast member's `signal`, and finds the rectangle that its cel covers."""

from sci0.formats.view import Cel
from sci0.graphics.planes import Box
from sci0.kernel.objects import PlacedView

# A script sets these bits to ask something of Animate.
STOP_UPDATE = 0x0001  # stop the view: leave it drawn in the planes
START_UPDATE = 0x0002  # let a stopped view be drawn in each cycle again
HIDE = 0x0008
FIXED_PRIORITY = 0x0010  # do not set the priority from y
ADD_TO_PIC = 0x0020  # make the view a part of the picture
FORCE_UPDATE = 0x0040  # draw a stopped view again, once
STATIC = 0x0100  # send it no `doit`
DELETE = -0x8000  # send it `delete`; this is the sign bit of the word

# The kernel sets these bits.
STOPPED = 0x0004
HIDDEN = 0x0080  # it has been taken off the screen
BLOCKED = 0x0400  # DoBresen has had to undo a step

# These bits concern moving and cycling.
EXTRA = 0x0200  # it is an Extra, which the game may leave out on a slow computer
FIXED_LOOP = 0x0800  # DirLoop leaves its loop alone
FIXED_CEL = 0x1000
IGNORE_HORIZON = 0x2000
IGNORE_ACTORS = 0x4000


def cel_rect(placed: PlacedView, cel: Cel) -> Box:
    """This function returns the rectangle that a cel covers. The cel stands on the middle of its bottom row."""
    left = placed.x + cel.left
    bottom = placed.y - placed.z + 1 + cel.dy
    return bottom - cel.height, left, bottom, left + cel.width
