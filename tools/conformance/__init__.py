"""This package builds the game in tests/conformance, which exercises the machine, and records it on SCIV.EXE."""
