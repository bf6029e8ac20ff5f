"""Playing a running game from outside, as scenes, the room tester and the explorer do. It all starts at `RunningGame`.

live = RunningGame.start(game)                # or `engine.stage.live`, after (StartGame)
enter_room(live, 22, previous=50)          # entering.py
live.finish(say(live, "look at the sign")) # talking.py; what waits is a generator
live.transcript.last_print, live.globals["gScore"], live.ego["x"], Floor(live, live.ego).reach
resume(RunningGame.start(recompiled), progress_of(live))  # resuming.py
"""
