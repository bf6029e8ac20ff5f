"""Plays scenes on Sierra's own interpreter under DOSBox. docs/fidelity.md says what it needs."""
