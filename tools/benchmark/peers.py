"""This module times two other programs on the same pictures as sci0: ScummVM, and npm's @4bitlabs/sci0."""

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
_NPM_SCRIPT = Path(__file__).with_name("peer.cjs")
_EXTRA_DRAWS = 8  # ScummVM draws each picture this many more times in the longer of its two runs.


def _as_fan_game(main: bytes) -> bytes:
    """This function returns script 0 with its game object renamed, so that ScummVM takes it for a fan game.

    ScummVM refuses any other game that it does not know.
    """
    script = parse_script(main)
    *blocks, relocations = script.blocks
    game_address = script.all(Exports)[0].offsets[0]
    for index, block in enumerate(blocks):
        if isinstance(block, Object) and block.address == game_address:
            values = list(block.values)
            values[NAME] = relocations.start  # The block with the new name goes where the relocations were.
            blocks[index] = replace(block, values=tuple(values))
    return build_script([*blocks, Strings(f"{_FAN_GAME}\0".encode()), relocations])


def scummvm_command(game: Game, folder: Path, scale: int | None = None) -> list[object]:
    """This function copies the game to `folder`, and returns the command with which ScummVM plays the copy."""
    resources = {key: game.read(*key) for key in game.resources}
    write_resources(folder, resources | {Key("script", 0): _as_fan_game(game.read("script", 0))})
    return scummvm_command_for_folder(folder, folder, scale)


def scummvm_command_for_folder(game: Path, scratch: Path, scale: int | None = None) -> list[object]:
    """This function returns the command with which ScummVM plays a game as it is, with its own files in `scratch`.

    With a `scale`, ScummVM has a window and AdLib sound, as we do. Without one it only draws, and is silent. It never
    uses OpenGL, which Xvfb would have to emulate.
    """
    settings = scratch / "scummvm.ini"
    settings.write_text("[scummvm]\nupdates_check=0\nenable_unsupported_game_warning=false\n")
    window = ["--gfx-mode=surfacesdl", f"--scale-factor={scale}", "--no-aspect-ratio"] if scale else []
    program = ["env", "SDL_RENDER_DRIVER=software", "SDL_FRAMEBUFFER_ACCELERATION=0", SCUMMVM, "-c", settings]
    music = "adlib" if scale else "null"
    return [*program, "-e", music, f"--savepath={scratch}", *window, "-p", game, f"sci:{_FAN_GAME}"]


def scummvm_draw_ms(game: Game, base: Base) -> float:
    """This function returns the milliseconds of CPU that ScummVM takes to draw one picture.

    It times a game that draws every picture many times, and subtracts a game that draws each once, to cancel start-up.
    """
    numbers = game.numbers("pic")
    once = "".join(f"(DrawPic {number} 100 1 0)" for number in numbers)

    def seconds(scene: str) -> float:
        with tempfile.TemporaryDirectory() as folder:
            for name, data in game_for(Source("<benchmark>", scene), game, base).items():
                Path(folder, name).write_bytes(data)
            command = scummvm_command(Game(folder), Path(folder, "copy"))
            environment = HEADLESS | {"XDG_RUNTIME_DIR": folder}
            return median(run(command, environment, folder, timeout=30).cpu_seconds for _ in range(3))

    extra_seconds = seconds(once * (1 + _EXTRA_DRAWS)) - seconds(once)
    return 1000 * extra_seconds / (_EXTRA_DRAWS * len(numbers))


def _node_environment(modules: Path) -> dict[str, str]:
    return os.environ | {"NODE_PATH": str(modules.resolve() / "node_modules")}


def npm_draw_ms(modules: Path, pictures: Path) -> float:
    """This function returns the milliseconds of CPU that the npm package takes to draw one picture."""
    return float(subprocess.check_output(["node", _NPM_SCRIPT, "draw", pictures], env=_node_environment(modules)))


def npm_render_seconds(modules: Path, pictures: Path, out: Path) -> float:
    """This function returns the seconds that the npm package takes to write a folder's pictures as PNGs."""
    return typical(["node", _NPM_SCRIPT, "render", pictures, out], _node_environment(modules)).seconds
