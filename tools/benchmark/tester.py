"""This benchmark plays for an hour in the room tester, without its window, and then rewinds in that hour."""

import os
import time
from random import Random

from sci0.authoring.tester import mouse
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.start import Start
from sci0.authoring.tester.state import Tester
from sci0.formats.keys import DIRECTIONS, KeyCode
from sci0.graphics.planes import PICTURE_HEIGHT, WIDTH
from sci0.kernel.clock import TICKS_A_SECOND
from tools.benchmark.bench import Bench
from tools.benchmark.measure import growth, resident_megabytes, row, spread

_MINUTE_TICKS = 60 * TICKS_A_SECOND
_HOUR_TICKS = 60 * _MINUTE_TICKS
_TURN_TICKS = 2 * TICKS_A_SECOND  # the player types or steers this often
_MOUSE_MOVE_TICKS = 10  # and moves the mouse this often
_REWINDS = 100


def hour(bench: Bench) -> None:
    """An hour of play in the tester shows how its memory grows, and how long a rewind takes."""
    room = RunningRoom(bench.game, Start(bench.room))
    tester = Tester(room)
    timeline = room.timeline
    random = Random(bench.seed)
    megabytes = []
    while timeline.position < _HOUR_TICKS and not timeline.game_has_ended:
        _play_a_turn(tester, room, random)
        megabytes.append(resident_megabytes(os.getpid()))
    row(f"Memory over {timeline.position // _MINUTE_TICKS} minutes of play in the tester", growth(megabytes))

    def rewind_ms() -> float:
        start = time.process_time()
        room.go_to(random.randint(0, timeline.length))
        return 1000 * (time.process_time() - start)

    row("A rewind to anywhere in them", spread([rewind_ms() for _ in range(_REWINDS)]))


def _play_a_turn(tester: Tester, room: RunningRoom, random: Random) -> None:
    """The player closes a dialog if one is open, and otherwise either looks around or presses an arrow key."""
    look = [*b"look", KeyCode.ENTER]
    keys = [KeyCode.ESCAPE] if room.running.busy else random.choice([look, [random.choice([*DIRECTIONS])]])
    for key in keys:
        tester.press(key)
    for tick in range(_TURN_TICKS):
        tester.tick()
        room.running.sound.take_writes()  # as the window's speaker would
        if tick % _MOUSE_MOVE_TICKS == 0:
            mouse.point(tester, (random.randrange(WIDTH), random.randrange(PICTURE_HEIGHT)))
