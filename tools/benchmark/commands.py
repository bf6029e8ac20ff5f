"""These parts of the benchmark time pictures, the Python interface, and the commands that open no window."""

from functools import partial

import sci0
from sci0.authoring.inspect.history import pixel_history
from sci0.formats.compression import HUFFMAN, LZW
from sci0.formats.game import ASSETS, Game, bundled_game
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.sound.description import describe_sound
from tools.benchmark import inputs, peers
from tools.benchmark.bench import Bench
from tools.benchmark.measure import SCI0, cpu_ms, growth, row, run, typical


def _command(work: str, *arguments: object) -> float:
    """This function times a sci0 command, prints its row and returns its seconds."""
    usage = typical([*SCI0, *arguments])
    row(work, str(usage))
    return usage.seconds


def _draw_all(pictures: dict[int, bytes]) -> None:
    for data in pictures.values():
        sci0.draw_pic(data)


def drawing(bench: Bench) -> None:
    """This part times `draw_pic` against ScummVM and npm's renderer."""
    sets = {"the game's": bench.pictures, "brush-heavy": dict(enumerate(inputs.brush_heavy(bench.seed)))}
    for index, (name, pictures) in enumerate(sets.items()):
        loose = inputs.write_loose(bench.scratch / f"loose{index}", pictures)
        theirs = {}
        ours = cpu_ms(partial(_draw_all, pictures), len(pictures))
        if bench.base and peers.SCUMMVM:
            theirs["ScummVM"] = peers.scummvm_draw_ms(Game(loose), bench.base)
        if bench.npm:
            theirs["npm"] = peers.npm_draw_ms(bench.npm, loose)
        others = [f"{peer} {ms:.2f} ms ({ms / ours:.1f}x)" for peer, ms in theirs.items()]
        row(f"`draw_pic`, {name} pictures", "; ".join([f"{ours:.2f} ms", *others]))


def checking(bench: Bench) -> None:
    """This part times `render` against npm's renderer, and `check` against `render`."""
    game = bench.game.path
    out = bench.out
    ours = _command("`render`", "render", game, "--out", out)
    if bench.npm:
        theirs = peers.npm_render_seconds(bench.npm, inputs.write_loose(bench.scratch / "loose", bench.pictures), out)
        row("npm, writing the same PNGs", f"{theirs:.2f} s ({theirs / ours:.1f}x)")
    check = typical([*SCI0, "check", game])
    row("`check`", f"{check}; {check.seconds / ours:.1f} times as long as `render`")
    cold = typical([*bench.without_cache("XDG_CACHE_HOME"), *SCI0, "check", game])
    row("`check`, with no source remembered", f"{cold}; {cold.seconds / ours:.1f} times as long as `render`")
    if bench.earlier:
        run([bench.earlier, "-m", "sci0", "check", game])  # This compiles its loops.
        row("`check` in the earlier release", str(typical([bench.earlier, "-m", "sci0", "check", game])))


def python(bench: Bench) -> None:
    """This part times the Python interface."""
    largest = inputs.largest_picture(bench.seed)
    picture = bench.game.picture(bench.room)
    row("`draw_pic`, a 64 KB picture", f"{cpu_ms(lambda: sci0.draw_pic(largest)):.2f} ms")
    row("`Game()`", f"{cpu_ms(lambda: Game(bench.game.path)):.1f} ms")
    cycle = cpu_ms(lambda: sci0.Engine(inputs.crowd(500), bundled_game()).run(), 500)
    row("One cycle, 20 actors under a window", f"{cycle:.2f} ms")
    row("A pixel's history", f"{cpu_ms(lambda: pixel_history(picture, 160, 95)):.1f} ms")


def commands(bench: Bench) -> None:
    """This part times the other commands."""
    game = bench.game.path
    room = bench.room
    out = bench.out
    _command("`--help`", "--help")
    _command("`list`", "list", game)
    _command("`render`, one picture", "render", game, room, "--out", out)
    _command("`check --report`", "check", game, "--report", out)
    _command("`dump`, one picture", "dump", game, room)
    _command("`dump`", "dump", game, "--out", out / "text", "--force")
    _command("`build`", "build", out / "text", "--out", out / "built", "--force")
    shifted = dict(zip(bench.pictures, reversed(bench.pictures.values()), strict=True))
    other = inputs.write_loose(bench.scratch / "shifted", shifted)
    _command("`diff`, one picture wholly changed", "diff", game, other, room, "--out", out)
    _command("`palettes --out`", "palettes", game, room, "--out", out / "sheet.png")
    _command("`demo story --headless --record`", "demo", "story", "--headless", "--record", out / "story.gif")
    _render_sounds(bench)
    _command("`run --headless`, five seconds of the game", "run", game, "--headless", "--seconds", 5)


def _render_sounds(bench: Bench) -> None:
    """A silent sound costs nothing to render, so only those that can be heard are timed."""
    sounds = {number: describe_sound(bench.game.read("sound", number)) for number in bench.game.numbers("sound")}
    if audible := {number: sound.ticks for number, sound in sounds.items() if sound.adlib_notes}:
        usage = run([*SCI0, "render", bench.game.path, *audible, "--kind", "sound", "--out", bench.out])
        speed = sum(audible.values()) / TICKS_A_SECOND / usage.seconds
        row("`render --kind sound`", f"{usage}; {speed:.0f} times real time")


def scale(bench: Bench) -> None:
    """This part times compressed volumes, and inputs that are ten times as large."""
    pictures = list(bench.pictures.values())
    scratch = bench.scratch
    out = bench.out

    def play(work: str, scene: str) -> None:
        (scratch / "long.scene").write_text(scene)
        _command(work, "play", scratch / "long.scene", "--game", ASSETS / "game", "--headless")

    for name, method in (("LZW", LZW), ("Huffman", HUFFMAN)):
        game = inputs.write_volume(scratch / name, pictures, method)
        _command(f"`render`, {name} volume", "render", game, "--out", out)
    for count in (100, 1000):
        game = inputs.write_volume(scratch / str(count), (pictures * count)[:count])
        _command(f"`render`, {count:,} pictures", "render", game, "--out", out)
        _command(f"`check`, {count:,} pictures", "check", game)
    for count in (10_000, 100_000):
        play(f"`play`, {count:,} statements", inputs.long_scene(count))
    for count in (10_000, 100_000):
        play(f"`play`, {count:,} cycles of 2 actors", inputs.crowd(count, 2))


def explore(bench: Bench) -> None:
    """This part measures the memory of `explore`, with all its processes."""
    usage = run([*SCI0, "explore", bench.game.path, "--seconds", 60 * bench.minutes, "--out", bench.out], timeout=1e9)
    row(f"Memory over {bench.minutes:g} minutes of `explore`", growth(usage.resident))
