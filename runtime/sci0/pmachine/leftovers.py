"""TRANSITIONAL: see hunk.py."""

from sci0.pmachine.hunk import PARAGRAPH as PARAGRAPH
from sci0.pmachine.hunk import HunkBytes

Leftovers = HunkBytes
