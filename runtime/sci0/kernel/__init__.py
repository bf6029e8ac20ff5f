"""The logic of Sierra's kernel calls, once, for scenes and games alike."""
