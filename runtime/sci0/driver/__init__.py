"""The driver plays a running game from outside, for scenes, Python tests, the room tester and the explorer.

    running = RunningGame.start(game)
    EnterRoom(22, previous=50).perform(running)
    answer = Say("look at the sign").perform(running)
    score = running.globals["gScore"]

Read `running_game.py` first, and then `actions.py`, which lists everything that can be done to a game.
"""
