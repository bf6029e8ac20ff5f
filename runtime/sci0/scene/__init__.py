"""Scenes: their language, classes and calls, and the proxies through which they reach a game."""
