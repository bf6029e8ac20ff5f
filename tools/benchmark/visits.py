"""Visits to a game's rooms, on ours and on Sierra's interpreter under emulation."""

import gc
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from sci0 import Engine, Game, Sci0Error
from sci0.authoring.pool import cores
from sci0.authoring.runner.discovery import expected_file, find_scenes
from sci0.authoring.runner.scene_test import SceneTest
from sci0.driver.running_game import RunningGame
from sci0.files import read_text, write_bytes
from sci0.formats.expected import read_expected
from sci0.formats.script import parse_script
from sci0.kernel.clock import TICKS_A_SECOND
from tools.benchmark.bench import Bench
from tools.benchmark.measure import SCI0, Usage, row, run, spread, typical
from tools.generators.visits import RandomPlayer, SentenceGuesser

_WHIMS = 12
_LOADING = TICKS_A_SECOND // 2  # a room is drawn some ticks after it is entered


def visits(bench: Bench) -> None:
    """Room visits in this process and as `sci0 test`, against the original; and the ticks in which rooms load."""
    folder = bench.visits or (bench.opening and _invent(bench, read_text(bench.opening).splitlines()))
    if not folder:
        return
    scenes = find_scenes([folder])
    loads, ticks = _room_loads(bench.game.path, scenes)
    late = sum(load > 1000 / TICKS_A_SECOND for load in loads)
    row("The slowest tick as a room loads", f"{spread(loads)}; {late} take longer than a tick")
    parse_script.cache_clear()
    game, start = Game(bench.game.path), time.process_time()
    failures = [failure for scene in scenes for failure in SceneTest(scene, game).run(bench.out)]
    ours = time.process_time() - start
    if failures:
        raise Sci0Error(failures[0])
    whole = typical([*SCI0, "test", folder, "--game", game.path, "--out", bench.out])
    row(f"{len(scenes)} visits, CPU", f"{ours:.1f} s; {ticks / TICKS_A_SECOND / ours:.0f}x real time")
    row("`test` of them", str(whole))
    if bench.original and bench.base:
        runs, together, starting = _original(bench, bench.base.path, scenes)
        theirs, in_turn = sum(it.cpu_seconds - starting for it in runs), sum(it.seconds for it in runs)
        row("The original, CPU without its starts", f"{theirs:.1f} s ({theirs / ours:.1f}x)")
        row("The original, its runs added up", f"{in_turn:.1f} s ({in_turn / whole.seconds:.1f}x)")
        row(f"The original, {cores()} at a time", f"{together:.1f} s ({together / whole.seconds:.1f}x)")


def _invent(bench: Bench, opening: list[str]) -> Path:
    """A random visit to each room. One that crashes the game is left out."""
    live, sentences, folder = RunningGame.start(bench.game), SentenceGuesser(bench.game), bench.scratch / "visits"
    for room in live.conventions.rooms:
        arrival = [*opening, f"(SetGlobal {live.room_globals.next} {room}) (Wait 90)"]
        visitor, scene = RandomPlayer(Random(f"{room} {bench.seed}"), sentences, room), folder / f"room-{room:03}.scene"
        write_bytes(scene, visitor.visit(arrival, _WHIMS, live.room_globals.current).encode())
        if SceneTest(scene, bench.game).update():
            scene.unlink()
    return folder


def _room_loads(game: Path, scenes: list[Path]) -> tuple[list[float], int]:
    """Milliseconds, with nothing read or parsed before, as in a new window; and all the ticks that were played."""
    loads, ticks = [], 0
    for scene in scenes:
        parse_script.cache_clear()
        engine = Engine.from_file(scene, Game(game), on_snapshot=lambda _: None)
        gc.collect()  # a window has no earlier visits to clear away in the middle of a tick
        times, arrivals, room = list[float](), [], None
        while not engine.finished:
            start = time.process_time()
            engine.tick()
            times.append(1000 * (time.process_time() - start))
            if engine.running and room != (room := engine.running.room_number):
                arrivals.append(len(times) - 1)
        loads += [max(times[at : at + _LOADING]) for at in arrivals[1:][-1:]]  # all visits begin with the same rooms
        ticks += engine.ticks
    return loads, ticks


def _original(bench: Bench, base: Path, scenes: list[Path]) -> tuple[list[Usage], float, float]:
    """Each scene's run, the seconds that all took on all cores, and the CPU seconds of a scene that does nothing."""

    def play(scene: Path) -> Usage:
        out = bench.scratch / "original" / scene.stem
        usage = run([sys.executable, bench.original, scene, bench.game.path, out, "--base", base])
        if read_expected(out / "expected.json") != read_expected(expected_file(scene)):
            print(f"{scene}: the original plays this differently", file=sys.stderr)
        return usage

    start = time.perf_counter()
    with ThreadPoolExecutor(cores()) as pool:
        runs = list(pool.map(play, scenes))
    together = time.perf_counter() - start
    write_bytes(empty := bench.scratch / "empty.scene", b"")
    idle = typical([sys.executable, bench.original, empty, bench.game.path, bench.out, "--base", base])
    return runs, together, idle.cpu_seconds
