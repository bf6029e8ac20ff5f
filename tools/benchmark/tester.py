"""The room tester on a running game, without its window."""

import os
import time
from random import Random

from sci0.authoring.tester import pointing
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.start import Start
from sci0.authoring.tester.state import Tester
from sci0.formats.keys import DIRECTIONS, Key
from sci0.kernel.clock import TICKS_A_SECOND
from tools.benchmark.bench import Bench
from tools.benchmark.measure import growth, resident_megabytes, row, spread

_MINUTE = 60 * TICKS_A_SECOND
_TURN, _MOST_TURNS, _REWINDS = 2 * TICKS_A_SECOND, 5000, 100


def hour(bench: Bench) -> None:
    """An hour of play, and rewinds in it."""
    room, dice = RunningRoom(bench.game, Start(bench.room)), Random(bench.seed)
    tester, session, resident = Tester(room), room.session, []
    while room.timeline.position < 60 * _MINUTE and not session.over:
        keys = [Key.ESCAPE] if room.live.busy else dice.choice([[*b"look", Key.ENTER], [dice.choice([*DIRECTIONS])]])
        for key in keys:
            tester.press(key)
        for tick in range(_TURN):
            tester.tick()
            if tick % 10 == 0:
                pointing.point(tester, (dice.randrange(320), dice.randrange(190)))
        resident.append(resident_megabytes(os.getpid()))
    row(f"Memory over {room.timeline.position // _MINUTE} minutes of play in the tester", growth(resident))

    def rewind_ms() -> float:
        start = time.process_time()
        room.go_to(dice.randint(0, room.timeline.end))
        return 1000 * (time.process_time() - start)

    row("A rewind to anywhere in them", spread([rewind_ms() for _ in range(_REWINDS)]))
