"""This package builds the bundled resources from their text sources."""
