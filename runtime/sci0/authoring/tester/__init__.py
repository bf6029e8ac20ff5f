"""The room tester, apart from its window: what it shows, and what each control does.

A `Tester` (state.py) looks at a room, which is a picture alone (picture_room.py) or the running game (running_room.py).
"""
