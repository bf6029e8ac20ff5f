from pathlib import Path

import click

from sci0.cli import options

_PLANES = ("visual", "priority", "control")


@click.command("render")
@click.argument("source", metavar="GAME|PICFILE", type=options.PATH)
@options.numbers
@click.option("--out", required=True, type=options.FOLDER, metavar="DIR", help="Where 020.visual.png and the rest go.")
@click.option(
    "--plane", type=click.Choice([*_PLANES, "all"], case_sensitive=False), default="visual", show_default=True
)
@options.palette
@options.rules
@options.seed
@click.option("--scale", type=click.IntRange(1, 16), default=1, metavar="N", help="Size of a pixel.")
@options.force
def command(
    source: Path,
    numbers: tuple[int, ...],
    out: Path,
    plane: str,
    palette: int,
    rules: str,
    seed: int,
    scale: int,
    force: bool,
) -> int:
    """Draw pictures to PNG files, each on a fresh interpreter.

    \b
    Examples:
      sci0 render mygame --out pictures
      sci0 render mygame 20 21 --out pictures --plane all --scale 3
    """
    from sci0.errors import blame
    from sci0.formats.images import Frame, png
    from sci0.formats.output import Output
    from sci0.formats.selection import Item, files_of, picture_of, select
    from sci0.graphics.drawing import Drawing
    from sci0.graphics.palette_rules import palette_rules
    from sci0.graphics.planes import EGA

    output = Output(force, files_of(source))

    def render(item: Item) -> None:
        picture = picture_of(item)
        with blame(item):
            drawing = Drawing(picture, palette_rules(rules, seed), palette).run()
        drawing.warn_of_overruns(item.key)
        for name, pixels in zip(_PLANES, drawing.planes, strict=True):
            if plane in (name, "all"):
                output.write(out / f"{item.key.number:03}.{name}.png", png(Frame(pixels, EGA), scale))

    palette_rules(rules).begin(palette)  # refuse a bad palette once, not for each picture
    return options.each(select(source, ("pic",), numbers), "Drawing", render)
