"""This package shows a game's resources to people: as sheets, as listings, and as differences between two versions."""
