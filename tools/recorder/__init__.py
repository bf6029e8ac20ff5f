"""Plays scenes on Sierra's own interpreter, on an emulated processor. docs/fidelity.md says what it needs."""
