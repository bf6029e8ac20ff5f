"""ScummVM and npm's @4bitlabs/sci0, on the same pictures."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from sci0.formats.game import Game
from sci0.scene.language.reader import Source
from tools.benchmark.measure import run, typical
from tools.recorder.base import Base
from tools.recorder.plain import game_for

SCUMMVM = shutil.which("scummvm", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"]))
HEADLESS = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
_PEER = Path(__file__).with_name("peer.cjs")


def scummvm_command(folder: Path, scene: str, game: Game, base: Base) -> list[str]:
    """Lays out a game in `folder` that plays the scene."""
    for name, data in game_for(Source("<benchmark>", scene), game, base).items():
        (folder / name).write_bytes(data)
    (folder / "test.ini").write_text("[scummvm]\nupdates_check=0\nenable_unsupported_game_warning=false\n")
    return [str(SCUMMVM), "-c", str(folder / "test.ini"), "-e", "null", "-p", str(folder), "--auto-detect"]


def scummvm_draw_ms(game: Game, base: Base) -> float:
    """A game that draws every picture nine times, less one that draws each once."""
    numbers = game.numbers("pic")
    once = "".join(f"(DrawPic {number} 100 1 0)" for number in numbers)

    def seconds(scene: str) -> float:
        with tempfile.TemporaryDirectory() as folder:
            command = scummvm_command(Path(folder), scene, game, base)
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
