"""The room tester on a running game: an hour of play, going back in it, and saves."""

import random
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from sci0.files import write_bytes
from sci0.formats.container import build_patch
from sci0.formats.game import Game
from sci0.kernel.keys import DIRECTIONS, Key
from sci0.tester import view
from sci0.tester.running_room import RunningRoom
from sci0.tester.start import Start
from sci0.tester.state import Tester
from tools.benchmark.measure import row

_HOUR, _TURN, _TRIES = 60 * 60 * 60, 120, 40


def _times(work: Callable[[int], object]) -> str:
    times = []
    for turn in range(_TRIES):
        start = time.process_time()
        work(turn)
        times.append(1000 * (time.process_time() - start))
    return f"median {median(times):.0f} ms, worst of {_TRIES} {max(times):.0f} ms"


def _resident_megabytes() -> int:
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) >> 10


def rewinds(game: Game, number: int, seed: int) -> None:
    """A key every two seconds, and a move of the mouse on every tenth tick."""
    room, dice = RunningRoom(game, Start(number)), random.Random(seed)
    tester, session, memory = Tester(room), room.session, []
    while session.now < _HOUR and not session.over:
        keys = [Key.ESCAPE] if room.live.busy else dice.choice([[*b"look", Key.ENTER], [dice.choice([*DIRECTIONS])]])
        for key in keys:
            tester.press(key)
        for tick in range(_TURN):
            tester.tick()
            if tick % 10 == 0:
                tester.point((dice.randrange(320), dice.randrange(190)))
        memory.append(_resident_megabytes())
    minutes = session.now * 60 // _HOUR
    row(f"Room tester: memory over {minutes} minutes of play", f"{memory[0]} MB at first, {memory[-1]} MB at last")
    row("Room tester: a rewind in them", _times(lambda _: room.go_to(dice.randint(session.first, session.last))))


def saves(game: Game, number: int, scratch: Path) -> None:
    """From the file being written to the room's new pixels. Each save differs from the last only in its padding."""
    copy = shutil.copytree(game.path, scratch / "edited", copy_function=shutil.copyfile)
    copy.chmod(0o755)
    tester = Tester(RunningRoom(Game(copy), Start(number)))
    for _ in game.numbers("script"):
        tester.tick()

    def save(kind: str, turn: int) -> None:
        write_bytes(copy / f"{kind}.{number:03}", build_patch(game.read(kind, number) + bytes(2 * turn + 2), kind))
        tester.reload()
        view.image(tester)
        assert f"{kind}.{number:03} changed" in tester.message

    row("Room tester: a saved picture", _times(lambda turn: save("pic", turn)))
    row("Room tester: a recompiled script", _times(lambda turn: save("script", turn)))
