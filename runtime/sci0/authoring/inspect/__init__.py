"""A game's resources for people to look at: sheets, listings, and what changed between two saves."""
