"""These parts of the benchmark run our window and ScummVM's under Xvfb, and time them by watching the pixels."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from sci0.analysis.conventions import Conventions
from sci0.analysis.values import ScriptObject
from sci0.arrays import Ints, Pixels
from sci0.errors import Sci0Error
from sci0.files import write_bytes
from sci0.formats.companion import DEBUG_FILE
from sci0.formats.container import build_patch
from sci0.formats.script import Strings, build_script, parse_script
from sci0.graphics.planes import BLACK, EGA, WHITE
from tools.benchmark import peers
from tools.benchmark.bench import Bench
from tools.benchmark.measure import ROUNDS, SCI0, growth, resident_megabytes, row, spread
from tools.xvfb import Screen, until, virtual_screen

_SCALE = 3
_SAVES = 20  # that are timed
_MANY_SAVES = 400  # over which memory is watched
_FIRST_RUNS = 3
_LONGEST_FIRST_RUN = 300  # seconds
_POLL_SECONDS = 0.003
_SLOW_POLL_SECONDS = 0.02  # A first run needs both cores.
_SECONDS_BETWEEN_KEYS = 1.5
_SECONDS_BETWEEN_SAVES = 0.4
_SECONDS_BETWEEN_BUTTONS = 3  # By then the tester has checked its room, and dozes.
_SECONDS_STANDING = 20
_SHARE_IN_COLOUR = 0.005  # A picture is on view when so much of the screen's middle has one of the `_COLOURS`.
_SHARE_CHANGED_BY_A_PICTURE = 0.4  # A walking actor changes far less of the screen than this.
_SHARE_ALIKE_IN_A_ROOM = 0.6  # Of the pixels that tell a room from the title, the rest may be actors that move.


def _packed(rgb: Pixels) -> Ints:
    """This function makes one number of each colour. It drops the low bits, which ScummVM rounds."""
    packed: Ints = (rgb >> 4) @ np.array([1 << 16, 1 << 8, 1], np.int32)
    return packed


_COLOURS = _packed(np.delete(EGA, [BLACK, WHITE], axis=0))  # A blank window and ScummVM's logo have none of these.


def start(bench: Bench) -> None:
    """This part times each command until its first picture."""
    game = bench.game.path
    scene = bench.scratch / "room.scene"
    scene.write_text(f"(DrawPic {bench.room} 100 1 0) (Animate) (Wait 1) (Animate) (Wait 600)")
    commands = {
        "`play`, to a scene's first frame": [*SCI0, "play", scene, "--game", game],
        "`room`, to a playable room": [*SCI0, "room", game, bench.room],
        "The same, with no opening remembered": [
            *bench.without_cache("XDG_CACHE_HOME"),
            *SCI0,
            "room",
            game,
            bench.room,
        ],
        "`run`, to the title": _run_command(bench),
    }
    if peers.SCUMMVM:
        commands["ScummVM, to the title"] = _scummvm_command(bench)
    with virtual_screen() as screen:
        for name, command in commands.items():
            row(name, f"{median(_first_picture_seconds(screen, command) for _ in range(ROUNDS)):.2f} s")


def first(bench: Bench) -> None:
    """This part times a first `run`, which compiles, until it shows anything and until its title."""
    pythons = {"A first `run`": sys.executable, "The same in the earlier release": bench.earlier}
    with virtual_screen() as screen:
        for name, python in pythons.items():
            if python:
                command = [*bench.without_cache("NUMBA_CACHE_DIR"), python, *_run_command(bench)[1:]]
                runs = [_first_run_seconds(screen, command) for _ in range(_FIRST_RUNS)]
                shown, title = np.median(runs, axis=0)
                row(name, f"{shown:.2f} s to show anything, {title:.2f} s to the title")


def _first_run_seconds(screen: Screen, command: Sequence[object]) -> tuple[float, float]:
    until(lambda: not _sample(screen).any())
    began = time.perf_counter()
    with _started(screen, command):
        until(lambda: _sample(screen).any(), _LONGEST_FIRST_RUN, _SLOW_POLL_SECONDS)
        shown = time.perf_counter() - began
        until(lambda: _shows_picture(screen), _LONGEST_FIRST_RUN, _SLOW_POLL_SECONDS)
        return shown, time.perf_counter() - began


def button(bench: Bench) -> None:
    """This part times SCI Companion's Debug Room, from the button to the room in a tester that is open."""
    folder = bench.copy_of_game("button")
    script = bench.game.read("script", bench.room)
    with virtual_screen() as screen:
        with _running(screen, [*SCI0, "room", folder, bench.room]):
            time.sleep(_SECONDS_BETWEEN_BUTTONS)
            room = _sample_all(screen)
            # Bytes after a script's end change nothing in the game, but the tester must take it for a new build.
            builds = [build_patch(script + bytes(2 + 2 * count), "script") for count in range(ROUNDS)]
            patches: dict[str, Sequence[bytes | None]] = {
                "Debug Room": [None] * ROUNDS,
                "Debug Room, with its script just compiled": builds,
            }
            seconds = {
                name: median(_debug_room_seconds(screen, folder, bench.room, room, patch) for patch in versions)
                for name, versions in patches.items()
            }
        theirs = None
        if peers.SCUMMVM:
            theirs = median(_first_picture_seconds(screen, _scummvm_command(bench)) for _ in range(ROUNDS))
    for name, ours in seconds.items():
        row(name, f"{ours:.2f} s" + (f" ({ours / theirs:.0%} of ScummVM's {theirs:.2f} s)" if theirs else ""))


def _debug_room_seconds(screen: Screen, folder: Path, number: int, room: Ints, patch: bytes | None) -> float:
    """This function presses Run and then Debug Room, and returns the seconds until the room's pixels are back."""
    press = partial(
        subprocess.Popen, [*SCI0, "room", "."], cwd=folder, env=screen.environment, stderr=subprocess.DEVNULL
    )
    press().wait()
    time.sleep(_SECONDS_BETWEEN_BUTTONS)
    differing = _sample_all(screen) != room
    if not differing.any():
        raise Sci0Error("--room must not be the room in which the game starts")
    began = time.perf_counter()
    if patch:
        write_bytes(folder / f"script.{number:03}", patch)
    write_bytes(folder / DEBUG_FILE, b"%d\0" % number)
    with press():
        _seconds_until(lambda: (_sample_all(screen) == room)[differing].mean() > _SHARE_ALIKE_IN_A_ROOM)
        seconds = time.perf_counter() - began
    (folder / DEBUG_FILE).unlink()
    return seconds


def standing(bench: Bench) -> None:
    """This part measures the CPU that a window takes, with sound on, while the ego stands in a room."""
    [(tester, _)] = _stand([[*SCI0, "room", bench.game.path, bench.room]], "")
    row("`room`, standing", f"{tester:.1f}% of a core")
    commands = [_run_command(bench)]
    if peers.SCUMMVM:
        commands.append(_scummvm_command(bench))
    (ours, our_screen), *others = _stand(commands, bench.keys)
    row("`run`, standing in a room", f"{ours:.1f}% of a core")
    for theirs, their_screen in others:
        alike = f"{(our_screen == their_screen).mean():.0%} of its pixels alike"
        row(f"ScummVM after the same keys, {alike}", f"{theirs:.1f}% of a core; `run` takes {ours / theirs:.0%} of it")


def saving(bench: Bench) -> None:
    """This part times the tester from the write of a patch file to the room's new pixels."""
    game = bench.game
    room = Conventions(game).room(bench.room)
    own, other = _own_and_other_picture(bench, room)
    saves = {"picture": ("pic", own, [game.read("pic", other), game.read("pic", own)])}
    if room:
        script = game.read("script", bench.room)
        saves["script"] = ("script", bench.room, [_with_picture(script, room, other), script])
    with virtual_screen() as screen:
        for name, (kind, number, versions) in saves.items():
            file = bench.copy_of_game(name) / f"{kind}.{number:03}"
            with _running(screen, [*SCI0, "room", file.parent, bench.room]):
                patches = [build_patch(data, kind) for data in versions] * (_SAVES // 2)
                milliseconds = [_save_ms(screen, file, patch) for patch in patches]
                row(f"`room`, a saved {name} to the new frame", spread(milliseconds))


def memory(bench: Bench) -> None:
    """This part shows how the tester's memory grows as the room's script is compiled 400 times, each time anew."""
    room = Conventions(bench.game).room(bench.room)
    if room is None:
        raise Sci0Error(f"--room {bench.room} is not a room")
    own, other = _own_and_other_picture(bench, room)
    script = bench.game.read("script", bench.room)
    file = bench.copy_of_game("memory") / f"script.{bench.room:03}"
    megabytes = []
    with virtual_screen() as screen, _running(screen, [*SCI0, "room", file.parent, bench.room]) as (process, _):
        for version in range(_MANY_SAVES):
            blocks = parse_script(_with_picture(script, room, own if version % 2 else other)).blocks
            _save_ms(screen, file, build_patch(build_script([*blocks, Strings(data=b"%03d\0" % version)]), "script"))
            megabytes.append(resident_megabytes(process))
    row(f"`room`, memory in each quarter of {_MANY_SAVES} saves of a script", growth(megabytes))


def _own_and_other_picture(bench: Bench, room: ScriptObject | None) -> tuple[int, int]:
    """The other picture is the game's largest, so that a change to it is plain to see."""
    own = room.number("picture") if room else bench.room
    return own, max(bench.pictures.keys() - {own}, key=lambda number: len(bench.pictures[number]))


def _with_picture(script: bytes, room: ScriptObject, picture: int) -> bytes:
    """This function returns a room's script as if it had been compiled with another picture."""
    values = list(room.block.values)
    values[list(room.properties).index("picture")] = picture
    changed = replace(room.block, values=tuple(values))
    return build_script([changed if block == room.block else block for block in parse_script(script).blocks])


def _run_command(bench: Bench) -> list[object]:
    return [*SCI0, "run", bench.game.path, "--scale", _SCALE, "--saves", bench.scratch / "saves"]


def _scummvm_command(bench: Bench) -> list[object]:
    return peers.scummvm_command(bench.game, bench.scratch / "scummvm", _SCALE)


def _sample(screen: Screen) -> Ints:
    """This function samples the middle of the screen, where every window has its picture."""
    return _packed(screen.pixels[250:550:7, 500:950:7])


def _sample_all(screen: Screen) -> Ints:
    """This function samples the whole screen, since a room may have the same picture as the title."""
    return _packed(screen.pixels[::13, ::13])


def _shows_picture(screen: Screen) -> bool:
    return bool(np.isin(_sample(screen), _COLOURS).mean() > _SHARE_IN_COLOUR)


def _seconds_until(condition: Callable[[], object]) -> float:
    began = time.perf_counter()
    try:
        until(condition, pause=_POLL_SECONDS)
    except TimeoutError:
        raise Sci0Error("no picture showed; the title and --room need colours other than black and white") from None
    return time.perf_counter() - began


@contextmanager
def _started(screen: Screen, command: Sequence[object]) -> Iterator[subprocess.Popen[bytes]]:
    """This context runs a command, and at its end kills the command with all the processes that it has started."""
    quiet = subprocess.DEVNULL
    arguments = list(map(str, command))
    with subprocess.Popen(arguments, env=screen.environment, stdout=quiet, stderr=quiet, process_group=0) as child:
        try:
            yield child
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)


@contextmanager
def _running(screen: Screen, command: Sequence[object]) -> Iterator[tuple[int, float]]:
    """This context runs a command. It gives the process's id, and the seconds that its first picture took."""
    until(lambda: not _shows_picture(screen))
    with _started(screen, command) as child:
        seconds = _seconds_until(lambda: _shows_picture(screen) or child.poll() is not None)
        if child.returncode is not None:
            raise Sci0Error(f"{' '.join(map(str, command))} exited with {child.returncode}")
        yield child.pid, seconds


def _first_picture_seconds(screen: Screen, command: Sequence[object]) -> float:
    with _running(screen, command) as (_, seconds):
        return seconds


def _stand(commands: Sequence[Sequence[object]], keys: str) -> list[tuple[float, Ints]]:
    """This function returns the percentage of a core that each command takes after the keys, and what it shows.

    The commands run side by side, because what an idle program costs changes with the computer's other work.
    """
    with ExitStack() as stack:
        screens = [stack.enter_context(virtual_screen()) for _ in commands]
        processes = [stack.enter_context(_running(*pair))[0] for pair in zip(screens, commands, strict=True)]
        for key in keys.split():
            time.sleep(_SECONDS_BETWEEN_KEYS)
            for screen in screens:
                screen.xdotool("key", key)
        time.sleep(_SECONDS_BETWEEN_KEYS)
        before = np.array([_cpu_seconds(process) for process in processes])
        time.sleep(_SECONDS_STANDING)
        spent = [_cpu_seconds(process) for process in processes] - before
        return list(zip(100 * spent / _SECONDS_STANDING, map(_sample, screens), strict=True))


def _cpu_seconds(process: int) -> float:
    return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{process}/task").glob("*/schedstat")) / 1e9


def _save_ms(screen: Screen, file: Path, data: bytes) -> float:
    """This function saves a file, and returns the milliseconds until another picture is on view."""
    time.sleep(_SECONDS_BETWEEN_SAVES)
    before = _sample(screen)
    write_bytes(file, data)

    def shows_another_picture() -> bool:
        return (_sample(screen) != before).mean() > _SHARE_CHANGED_BY_A_PICTURE and _shows_picture(screen)

    return 1000 * _seconds_until(shows_another_picture)
