"""TRANSITIONAL: see specs.py."""

from sci0.kernel.parser.specs import matches as matches
