"""These calls light a scene. They change the display's colour registers, and never the planes."""

from functools import partial

from sci0.arrays import Pixels
from sci0.formats.lighting_files import parse_haz, parse_pal, parse_pcx_image, parse_pcx_palette
from sci0.graphics.lighting import make_haze_table
from sci0.graphics.planes import HEIGHT, PICTURE_TOP, WIDTH
from sci0.scene.calls.flow import count_of
from sci0.scene.calls.registry import DRAWS, HEAVY, call
from sci0.scene.stage import Stage


@call("TimeOfDay", cost=DRAWS, in_game=True)
def time_of_day(stage: Stage, level: int, ticks: int = 0) -> None:
    stage.monitor.fade(level, count_of(ticks, "ticks"))


@call("NightColorRange", cost=DRAWS, in_game=True)
def night_color_range(stage: Stage, count: int) -> None:
    stage.monitor.colours.night_color_range(count)
    stage.monitor.refresh()


@call("Palette", cost=HEAVY, in_game=True)
def palette(stage: Stage, name: str) -> None:
    game = stage.game

    def load(stem: str) -> tuple[Pixels, Pixels]:
        """This function reads a palette and its haze table, and makes the table if the game has none."""
        colours = game.file(f"{stem}.pal", parse_pal)
        haze = f"{stem}.haz"
        return colours, game.file(haze, parse_haz) if game.has_file(haze) else make_haze_table(colours)

    stage.monitor.colours.palette(name.lower().removesuffix(".pal"), load)
    stage.monitor.refresh()


@call("PanelPalette", cost=HEAVY, in_game=True)
def panel_palette(stage: Stage, file: str) -> None:
    stage.monitor.colours.panel_palette(stage.game.file(file, parse_pcx_palette))
    stage.monitor.refresh()


@call("Splash", cost=HEAVY, in_game=True)
def splash(stage: Stage, file: str) -> None:
    colours = stage.game.file(file, parse_pcx_palette)
    stage.monitor.show_splash(stage.game.file(file, partial(parse_pcx_image, size=(WIDTH, HEIGHT))), colours)
    stage.monitor.splash_until = stage.kernel.graph.shows


@call("Haze", cost=DRAWS, in_game=True)
def haze(stage: Stage, level: int) -> None:
    stage.monitor.set_haze(level)


@call("ShowRegisters", cost=DRAWS, in_game=True)
def show_registers(stage: Stage, x: int = -1, y: int = -1) -> None:
    """This call lays the 256 colour registers over the screen, or takes them away if no position is given."""
    stage.monitor.registers_at = (x, y + PICTURE_TOP) if min(x, y) >= 0 else None
    stage.monitor.refresh()
