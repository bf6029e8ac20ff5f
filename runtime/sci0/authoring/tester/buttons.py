"""Button has moved to `elements`."""

from sci0.authoring.tester.elements import Button as Button  # TRANSITIONAL
