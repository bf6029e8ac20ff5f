"""The columns of `Drawing.notes` are now in pixels.py."""

from sci0.graphics.pixels import INKS as INKS  # TRANSITIONAL
