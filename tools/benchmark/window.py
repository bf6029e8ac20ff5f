"""The real window and ScummVM's under Xvfb, timed by watching the screen's pixels."""

import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

from sci0.analysis.outline import Outline
from sci0.arrays import Ints
from sci0.errors import Sci0Error
from sci0.files import write_bytes
from sci0.formats.container import build_patch
from sci0.formats.game import Game
from sci0.formats.script import Object, build_script
from sci0.graphics.planes import BLACK, EGA, WHITE
from tools.benchmark import peers
from tools.benchmark.bench import Bench
from tools.benchmark.measure import ROUNDS, SCI0, row, spread
from tools.xvfb import Screen, until, virtual_screen

_POLL, _SAVES, _SCALE = 0.003, 20, 3
_BETWEEN_KEYS, _STANDING = 1.5, 20  # seconds
_PACK = np.array([1 << 16, 1 << 8, 1], np.int32)
_COLOURS = (np.delete(EGA, [BLACK, WHITE], axis=0) >> 4) @ _PACK  # a blank window and ScummVM's logo lack them


def start(bench: Bench) -> None:
    """From the command to its first picture."""
    game, scene = bench.game.path, bench.scratch / "room.scene"
    scene.write_text(f"(DrawPic {bench.room} 100 1 0) (Animate) (Wait 1) (Animate) (Wait 600)")
    commands = {
        "`play`, to a scene's first frame": [*SCI0, "play", scene, "--game", game],
        "`room`, to a playable room": [*SCI0, "room", game, bench.room],
        "`run`, to the title": _run_command(bench),
    }
    if peers.SCUMMVM:
        commands["ScummVM, to the title"] = _scummvm_command(bench)
    with virtual_screen() as screen:
        for name, command in commands.items():
            row(name, f"{median(_first_picture_seconds(screen, command) for _ in range(ROUNDS)):.2f} s")


def standing(bench: Bench) -> None:
    """The CPU that a window takes while the hero stands in a room."""
    [(tester, _)] = _stand([[*SCI0, "room", bench.game.path, bench.room]], "")
    row("`room`, standing", f"{tester:.1f}% of a core")
    commands = [_run_command(bench), *([_scummvm_command(bench)] if peers.SCUMMVM else [])]
    (ours, shown), *others = _stand(commands, bench.keys)
    row("`run`, standing in a room", f"{ours:.1f}% of a core")
    for theirs, also in others:
        alike = f"{(shown == also).mean():.0%} of its pixels alike"
        row(f"ScummVM after the same keys, {alike}", f"{theirs:.1f}% of a core ({theirs / ours:.1f}x)")


def saving(bench: Bench) -> None:
    """From the write of a patch file to the room's new pixels in the tester."""
    game, room, outline = bench.game, bench.room, Outline(bench.game)
    own = (outline.room(room) or {}).get("picture", room)
    other = max(bench.pictures.keys() - {own}, key=lambda number: len(bench.pictures[number]))
    saves = {"picture": ("pic", own, [game.read("pic", other), game.read("pic", own)])}
    if outline.room(room):
        saves["script"] = ("script", room, [_showing(game, room, other), game.read("script", room)])
    with virtual_screen() as screen:
        for name, (kind, number, versions) in saves.items():
            file = bench.copy_of_game(name) / f"{kind}.{number:03}"
            with _running(screen, [*SCI0, "room", file.parent, room]):
                patches = [build_patch(data, kind) for data in versions] * (_SAVES // 2)
                row(f"`room`, a saved {name} to the new frame", spread([_save_ms(screen, file, it) for it in patches]))


def _showing(game: Game, room: int, picture: int) -> bytes:
    """A room's script, as if recompiled with another picture."""
    outline = Outline(game)
    blocks, properties = list(outline.script(room).blocks), outline.room(room) or {}
    for at, block in enumerate(blocks):
        if isinstance(block, Object) and outline.properties(block) == properties:
            blocks[at] = replace(block, values=tuple((properties | {"picture": picture}).values()))
    return build_script(blocks)


def _run_command(bench: Bench) -> list[object]:
    return [*SCI0, "run", bench.game.path, "--scale", _SCALE, "--saves", bench.scratch / "saves"]


def _scummvm_command(bench: Bench) -> list[object]:
    return peers.scummvm_command(bench.game, bench.scratch / "scummvm", _SCALE)


def _sample(screen: Screen) -> Ints:
    """Of the middle of the screen, where every window has its picture."""
    colours: Ints = (screen.pixels[250:550:7, 500:950:7] >> 4) @ _PACK  # ScummVM rounds the low bits
    return colours


def _shows_picture(screen: Screen) -> bool:
    return bool(np.isin(_sample(screen), _COLOURS).mean() > 0.005)


def _seconds_until(condition: Callable[[], object]) -> float:
    began = time.perf_counter()
    try:
        until(condition, pause=_POLL)
    except TimeoutError:
        raise Sci0Error("no picture showed; the title and --room need colours other than black and white") from None
    return time.perf_counter() - began


@contextmanager
def _running(screen: Screen, command: Sequence[object]) -> Iterator[tuple[int, float]]:
    """The process's id, and the seconds to its first picture."""
    until(lambda: not _shows_picture(screen))
    with subprocess.Popen(
        list(map(str, command)), env=screen.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as child:
        try:
            seconds = _seconds_until(lambda: _shows_picture(screen) or child.poll() is not None)
            if child.returncode is not None:
                raise Sci0Error(f"{' '.join(map(str, command))} exited with {child.returncode}")
            yield child.pid, seconds
        finally:
            child.kill()


def _first_picture_seconds(screen: Screen, command: Sequence[object]) -> float:
    with _running(screen, command) as (_, seconds):
        return seconds


def _stand(commands: Sequence[Sequence[object]], keys: str) -> list[tuple[float, Ints]]:
    """The percentage of a core that each takes after the keys, and what it shows then.

    They run side by side, as what an idle program costs changes from minute to minute with the host's other work.
    """
    with ExitStack() as stack:
        screens = [stack.enter_context(virtual_screen()) for _ in commands]
        processes = [stack.enter_context(_running(*pair))[0] for pair in zip(screens, commands, strict=True)]
        for key in keys.split():
            time.sleep(_BETWEEN_KEYS)
            for screen in screens:
                screen.xdotool("key", key)
        time.sleep(_BETWEEN_KEYS)
        before = np.array([_cpu_seconds(process) for process in processes])
        time.sleep(_STANDING)
        spent = [_cpu_seconds(process) for process in processes] - before
        return list(zip(100 * spent / _STANDING, map(_sample, screens), strict=True))


def _cpu_seconds(process: int) -> float:
    return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{process}/task").glob("*/schedstat")) / 1e9


def _save_ms(screen: Screen, file: Path, data: bytes) -> float:
    """A walking actor changes a few pixels, and a new picture most of them."""
    time.sleep(0.4)
    before = _sample(screen)
    write_bytes(file, data)
    return 1000 * _seconds_until(lambda: (_sample(screen) != before).mean() > 0.4 and _shows_picture(screen))
