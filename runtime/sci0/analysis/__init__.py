"""This package reads a game's compiled scripts without running them."""
