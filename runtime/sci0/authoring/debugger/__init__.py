"""This package answers an author's questions about a running game in terms of their source.

listings.py turns a place in a script into a line of source, or of disassembly where no line is proven. stack.py copies
the game's memory at one instant and reads the calls under way from that copy. variables.py lists the globals, locals
and properties, and change_ticks.py remembers the tick on which each last changed. stepping.py follows the scripts line
by line. messages.py finds who printed a dialog, sentences.py finds which Said specs were tried, and script_memory.py
says what a loaded script is made of.

Nothing here goes back in time. The classes only listen to a game through its hooks. The room tester attaches them to a
replay (tester/replays.py), and so asks its questions (tester/questions.py) and pauses the game (tester/pausing.py).
"""
