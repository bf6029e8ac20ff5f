"""TRANSITIONAL: see names.py, crash.py and analysis/conventions.py."""

from sci0.pmachine.crash import current_room as current_room
from sci0.pmachine.names import DEEPEST_CLASS as DEEPEST_CLASS
from sci0.pmachine.names import Names

method_selectors = Names.method_selectors
