"""The game in tests/conformance, which exercises the machine, and what Sierra's interpreter makes of it."""
