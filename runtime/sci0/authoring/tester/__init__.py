"""This package is the room tester, `sci0 room`, apart from its window. The window is `sci0.host.tester`.

A `Tester` (state.py) holds what the author has chosen to look at, and a `RoomUnderTest` (room.py). That is either
a picture alone (picture_room.py) or a room of the running game (running_room.py).

A running room plays its game on a `Timeline` (timeline.py), which begins with a `Start` (start.py) and can go back to
any tick since. After a save, reloading.py finds what has changed, and repaint.py draws new art into the running game.
"Keep as test" (keep.py) writes the time line as a scene (export.py). listening.py decides which sound is heard, and
background_checks.py has `sci0 check` run in another process.

The debugger (pausing.py) and the answers to "why?" (questions.py) both work by replaying the past (replays.py), with
the listeners of `sci0.authoring.debugger`. inspector.py holds the source and the answer (answers.py) that are on view,
and source_page.py and why_pages.py make their pages. unbuilt.py compiles saved sources in memory.

The window draws plain values (elements.py). commands.py is the table of commands, mouse.py says what the mouse does,
view.py makes the image of the room, and pages.py and game_pages.py make the side panel's pages. To add a page, add a
`Tab`, its entry in commands.py, and a function that returns a `Page`.
"""
