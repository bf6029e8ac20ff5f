"""`sci0 render` turns pictures, views, fonts and cursors into images, and sounds into .wav files."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sci0.cli import options
from sci0.errors import Sci0Error, blame

if TYPE_CHECKING:
    from sci0.cli.selection import AnyResource, GameOrFile
    from sci0.formats.output import Output

_PLANES = ("visual", "priority", "control")
_KINDS = ("pic", "view", "font", "cursor", "sound")
_LONGEST_SOUND_MINUTES = 60  # A .wav of this length takes 360 MB.


@click.command("render")
@click.argument("path", metavar="GAME|FILE", type=options.PATH)
@options.numbers
@click.option("--kind", type=click.Choice(_KINDS, case_sensitive=False), help="Default: a game's pictures.")
@click.option("--out", required=True, type=options.FOLDER, metavar="DIR", help="Write the files to this folder.")
@click.option(
    "--plane",
    type=click.Choice([*_PLANES, "all"], case_sensitive=False),
    default="visual",
    help="Write this plane of each picture. Default: visual.",
)
@options.palette
@options.rules
@options.seed
@click.option("--scale", type=options.SCALE, default=1, metavar="N", help="Make each pixel N times as large.")
@options.force
def command(
    path: Path,
    numbers: tuple[int, ...],
    kind: str | None,
    out: Path,
    plane: str,
    palette: int,
    rules: str,
    seed: int,
    scale: int,
    force: bool,
) -> int:
    """Write pictures, views, fonts or cursors as PNG images, or sounds as .wav files.

    Each picture is drawn as if the game had just started. A sound is played once, as an AdLib card plays it.

    \b
    Examples:
      sci0 render mygame --out pictures
      sci0 render mygame 20 21 --out pictures --plane all --scale 3
      sci0 render mygame --kind view --out sheets
      sci0 render mygame --kind sound --out music
    """
    from sci0.cli.selection import GameOrFile
    from sci0.formats.output import Output

    source = GameOrFile(path)
    default_kinds = _KINDS if source.file else ("pic",)
    resources = source.select((kind,) if kind else default_kinds, numbers)
    renderer = _Renderer(source, Output(force, source.input_files), out, plane, palette, rules, seed, scale)
    first = resources[0].key
    if first.kind == "pic":
        from sci0.graphics.palette_rules import palette_rules

        palette_rules(rules).begin(palette)  # This refuses a bad palette once, and not for each picture.
        return options.each(resources, "Drawing", renderer.picture)
    if plane != "visual" or palette:
        raise click.UsageError(f"--plane and --palette are for pictures, and {first} is not one.")
    if first.kind == "sound":
        _require_instruments(source)
        return options.each(resources, "Playing", renderer.sound)
    return options.each(resources, "Drawing", renderer.sheet)


def _require_instruments(source: "GameOrFile") -> None:
    from sci0.formats.instruments import ADLIB_PATCH

    if not source.game.has("patch", ADLIB_PATCH):
        raise Sci0Error(
            f"{source.game.path.absolute()} has no patch.003, which holds the AdLib instruments that sounds need; "
            "copy that resource from your game or from SCI Companion's template"
        )


@dataclass
class _Renderer:
    """The renderer holds the command's options, and has a method that writes each kind of resource."""

    source: "GameOrFile"
    output: "Output"
    folder: Path
    plane: str
    palette: int
    rules: str
    seed: int
    scale: int

    def picture(self, resource: "AnyResource") -> None:
        from sci0.cli.selection import picture_of
        from sci0.formats.images import Frame, png
        from sci0.graphics.drawing import Drawing
        from sci0.graphics.palette_rules import palette_rules
        from sci0.graphics.planes import EGA

        picture = picture_of(resource)
        with blame(resource):
            drawing = Drawing(picture, palette_rules(self.rules, self.seed), self.palette).run()
        drawing.warn_of_overruns(resource.key)
        for name, pixels in zip(_PLANES, drawing.planes, strict=True):
            if self.plane in (name, "all"):
                image = png(Frame(pixels, EGA), self.scale)
                self.output.write(self.folder / f"{resource.key.number:03}.{name}.png", image)

    def sheet(self, resource: "AnyResource") -> None:
        from sci0.authoring.inspect.sheets import sheet
        from sci0.cli.selection import sheet_rows_of
        from sci0.formats.images import png

        rows = sheet_rows_of(resource)
        with blame(resource):
            image = sheet(rows, self.scale)
        self.output.write(self.folder / f"{resource.key}.png", png(image, self.scale))

    def sound(self, resource: "AnyResource") -> None:
        from sci0.authoring.inspect.sounds import why_silent
        from sci0.formats.resource import FileCopy, Resource
        from sci0.host.soundtrack import render_sound
        from sci0.kernel.clock import TICKS_A_SECOND
        from sci0.kernel.sound.description import describe_sound

        data = resource.read()
        with blame(resource):
            description = describe_sound(data)
            if description.ticks > _LONGEST_SOUND_MINUTES * 60 * TICKS_A_SECOND:
                raise Sci0Error(f"this sound lasts over {_LONGEST_SOUND_MINUTES} minutes, the limit for a .wav")
        if reason := why_silent(description):
            logging.getLogger("sci0").warning("%s is silent on the AdLib: %s", resource.key, reason)
        game = self.source.game
        if file := self.source.file:  # The file may have any name, so its folder does not know it as a sound.
            game.resources[file.key] = Resource(file.key, file.path, None, FileCopy.of_patch(file.path))
        with self.output.open(self.folder / f"{resource.key}.wav") as wav:
            render_sound(game, resource.key.number, wav)
