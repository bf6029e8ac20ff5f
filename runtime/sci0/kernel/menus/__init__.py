"""This package has the menu bar and the status line: their `records`, their `drawing`, and `choosing` an item."""
