"""This part of the benchmark plays visits to a game's rooms, on sci0 and on Sierra's interpreter under emulation."""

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

_ACTIVITIES = 12  # The random player does this many things in each visit.
_ARRIVAL_TICKS = 90  # The game gets this long to change rooms before the player starts.
_LOADING_TICKS = TICKS_A_SECOND // 2  # A room is drawn within this many ticks of being entered.


def visits(bench: Bench) -> None:
    """This part times room visits, here and as `sci0 test`, against the original, and the ticks in which rooms load."""
    if bench.visits:
        folder = bench.visits
    elif bench.opening:
        folder = _write_random_visits(bench, read_text(bench.opening).splitlines())
    else:
        return
    scenes = find_scenes([folder])
    loads, ticks = _room_loads(bench.game.path, scenes)
    late = sum(load > 1000 / TICKS_A_SECOND for load in loads)
    row("The slowest tick as a room loads", f"{spread(loads)}; {late} take longer than a tick")
    parse_script.cache_clear()
    game = Game(bench.game.path)
    start = time.process_time()
    failures = [failure for scene in scenes for failure in SceneTest(scene, game).run(bench.out)]
    ours = time.process_time() - start
    if failures:
        raise Sci0Error(failures[0])
    whole = typical([*SCI0, "test", folder, "--game", game.path, "--out", bench.out])
    row(f"{len(scenes)} visits, CPU", f"{ours:.1f} s; {ticks / TICKS_A_SECOND / ours:.0f}x real time")
    row("`test` of them", str(whole))
    if bench.original and bench.base:
        runs, together, startup_cpu = _play_on_original(bench, bench.base.path, scenes)
        theirs = sum(usage.cpu_seconds - startup_cpu for usage in runs)
        one_at_a_time = sum(usage.seconds for usage in runs)
        row("The original, CPU without its starts", f"{theirs:.1f} s ({theirs / ours:.1f}x)")
        row("The original, its runs added up", f"{one_at_a_time:.1f} s ({one_at_a_time / whole.seconds:.1f}x)")
        row(f"The original, {cores()} at a time", f"{together:.1f} s ({together / whole.seconds:.1f}x)")


def _write_random_visits(bench: Bench, opening: list[str]) -> Path:
    """This function writes a random visit to each room as a scene test, and returns their folder.

    A visit that crashes the game is left out.
    """
    running = RunningGame.start(bench.game)
    sentences = SentenceGuesser(bench.game)
    folder = bench.scratch / "visits"
    for room in running.conventions.rooms:
        arrival = [*opening, f"(SetGlobal {running.room_globals.next} {room}) (Wait {_ARRIVAL_TICKS})"]
        visitor = RandomPlayer(Random(f"{room} {bench.seed}"), sentences, room)
        scene = folder / f"room-{room:03}.scene"
        write_bytes(scene, visitor.visit(arrival, _ACTIVITIES, running.room_globals.current).encode())
        if SceneTest(scene, bench.game).update():
            scene.unlink()
    return folder


def _room_loads(game: Path, scenes: list[Path]) -> tuple[list[float], int]:
    """This function returns the slowest tick, in milliseconds, as each scene's last room loads, and the total of ticks.

    Each scene starts with nothing read or parsed, as in a new window.
    """
    loads = []
    ticks = 0
    for scene in scenes:
        parse_script.cache_clear()
        engine = Engine.from_file(scene, Game(game), on_snapshot=lambda _: None)
        gc.collect()  # A window has no earlier visits to clear away in the middle of a tick.
        times: list[float] = []
        arrivals = []
        room = None
        while not engine.finished:
            start = time.process_time()
            engine.tick()
            times.append(1000 * (time.process_time() - start))
            if engine.running and engine.running.room_number != room:
                room = engine.running.room_number
                arrivals.append(len(times) - 1)
        if len(arrivals) > 1:  # Only the last room counts, because all visits begin with the same rooms.
            loads.append(max(times[arrivals[-1] : arrivals[-1] + _LOADING_TICKS]))
        ticks += engine.ticks
    return loads, ticks


def _play_on_original(bench: Bench, base: Path, scenes: list[Path]) -> tuple[list[Usage], float, float]:
    """This function plays the scenes on Sierra's interpreter.

    It returns each scene's run, the seconds that all took on all cores, and the CPU seconds of an empty scene.
    """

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
    empty = bench.scratch / "empty.scene"
    write_bytes(empty, b"")
    idle = typical([sys.executable, bench.original, empty, bench.game.path, bench.out, "--base", base])
    return runs, together, idle.cpu_seconds
