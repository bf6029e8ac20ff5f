"""This part of the benchmark times the compiler."""

from functools import partial

from sci0.language.compiler import Compiler
from tools.benchmark.bench import Bench
from tools.benchmark.measure import SCI0, cpu_ms, row, typical


def building(bench: Bench) -> None:
    """This part times `build` against `check`, and one script as the tester compiles it."""
    game = bench.game
    files = Compiler(game).files
    sources = [source for number in game.numbers("script") if (source := files.source_of(number))]
    if not sources:
        return
    out = bench.scratch / "built"
    # Each run starts with an empty folder, since files that are there already would not be written again.
    build = typical(["sh", "-c", 'rm -rf "$0" && exec "$@"', out, *SCI0, "build", files.folder, "--out", out])
    check = typical([*SCI0, "check", game.path])
    row(f"`build`, {len(sources)} scripts", f"{build}; {build.seconds / check.seconds:.2f} times as long as `check`")

    def compile_alone(index: int) -> None:
        Compiler(game).compile(sources[index])

    sources.sort(key=lambda source: source.stat().st_size)
    middle, largest = (cpu_ms(partial(compile_alone, index)) for index in (len(sources) // 2, -1))
    row("Compiling one script in memory", f"{middle:.0f} ms for the median source, {largest:.0f} ms for the largest")
