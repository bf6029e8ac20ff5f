"""ScummVM and npm's @4bitlabs/sci0, on the same pictures."""

import os
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from sci0.formats.container import Key
from sci0.formats.game import Game
from sci0.formats.script import NAME, Exports, Object, Strings, build_script, parse_script
from sci0.language.reader import Source
from tools.benchmark.inputs import write_resources
from tools.benchmark.measure import run, typical
from tools.recorder.base import Base
from tools.recorder.plain import game_for

SCUMMVM = shutil.which("scummvm", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"]))
HEADLESS = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
_FAN_GAME = "sci-fanmade"
_PEER = Path(__file__).with_name("peer.cjs")


def _as_fan_game(main: bytes) -> bytes:
    """ScummVM refuses a game that it does not know, unless script 0's first export bears this name."""
    script = parse_script(main)
    *blocks, relocations = script.blocks
    for at, block in enumerate(blocks):
        if isinstance(block, Object) and block.address == script.all(Exports)[0].offsets[0]:
            blocks[at] = replace(block, values=(*block.values[:NAME], relocations.start, *block.values[NAME + 1 :]))
    return build_script([*blocks, Strings(f"{_FAN_GAME}\0".encode()), relocations])


def scummvm_command(game: Game, folder: Path, scale: int | None = None) -> list[object]:
    """ScummVM plays a copy of the game in `folder`, without OpenGL, which Xvfb would emulate.

    With a `scale` it has a window and AdLib sound, as we do. Without one it only draws, and is silent.
    """
    resources = {key: game.read(*key) for key in game.resources}
    write_resources(folder, resources | {Key("script", 0): _as_fan_game(game.read("script", 0))})
    settings = folder / "scummvm.ini"
    settings.write_text("[scummvm]\nupdates_check=0\nenable_unsupported_game_warning=false\n")
    window = ["--gfx-mode=surfacesdl", f"--scale-factor={scale}", "--no-aspect-ratio"] if scale else []
    program = ["env", "SDL_RENDER_DRIVER=software", "SDL_FRAMEBUFFER_ACCELERATION=0", SCUMMVM, "-c", settings]
    music = "adlib" if scale else "null"
    return [*program, "-e", music, f"--savepath={folder}", *window, "-p", folder, f"sci:{_FAN_GAME}"]


def scummvm_draw_ms(game: Game, base: Base) -> float:
    """A game that draws every picture nine times, less one that draws each once."""
    numbers = game.numbers("pic")
    once = "".join(f"(DrawPic {number} 100 1 0)" for number in numbers)

    def seconds(scene: str) -> float:
        with tempfile.TemporaryDirectory() as folder:
            for name, data in game_for(Source("<benchmark>", scene), game, base).items():
                Path(folder, name).write_bytes(data)
            command = scummvm_command(Game(folder), Path(folder, "copy"))
            return median(
                run(command, HEADLESS | {"XDG_RUNTIME_DIR": folder}, folder, timeout=30).cpu_seconds for _ in range(3)
            )

    return 1000 * (seconds(once * 9) - seconds(once)) / (8 * len(numbers))


def _node(modules: Path) -> dict[str, str]:
    return os.environ | {"NODE_PATH": str(modules.resolve() / "node_modules")}


def npm_draw_ms(modules: Path, pictures: Path) -> float:
    return float(subprocess.check_output(["node", _PEER, "draw", pictures], env=_node(modules)))


def npm_render_seconds(modules: Path, pictures: Path, out: Path) -> float:
    return typical(["node", _PEER, "render", pictures, out], _node(modules)).seconds
