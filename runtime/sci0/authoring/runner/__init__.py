"""Scenes as tests: what is expected of them, images of failures, and JUnit."""
