from pathlib import Path

import click

from sci0.cli import options

_PLANES = ("visual", "priority", "control")
_KINDS = ("pic", "view", "font", "cursor")


@click.command("render")
@click.argument("source", metavar="GAME|FILE", type=options.PATH)
@options.numbers
@click.option("--kind", type=click.Choice(_KINDS, case_sensitive=False), help="Default: a game's pictures.")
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
    kind: str | None,
    out: Path,
    plane: str,
    palette: int,
    rules: str,
    seed: int,
    scale: int,
    force: bool,
) -> int:
    """Draw pictures to PNG files, each on a fresh interpreter; or views and fonts as sheets.

    \b
    Examples:
      sci0 render mygame --out pictures
      sci0 render mygame 20 21 --out pictures --plane all --scale 3
      sci0 render mygame --kind view --out sheets
    """
    from sci0.authoring.inspect.sheets import sheet
    from sci0.cli.selection import Item, files_of, picture_of, rows_in, select
    from sci0.errors import blame
    from sci0.formats.images import Frame, png
    from sci0.formats.output import Output
    from sci0.graphics.drawing import Drawing
    from sci0.graphics.palette_rules import palette_rules
    from sci0.graphics.planes import EGA

    output = Output(force, files_of(source))

    def render_sheet(item: Item) -> None:
        rows = rows_in(item)
        with blame(item):
            image = sheet(rows, scale)
        output.write(out / f"{item.key}.png", png(image, scale))

    def render_picture(item: Item) -> None:
        picture = picture_of(item)
        with blame(item):
            drawing = Drawing(picture, palette_rules(rules, seed), palette).run()
        drawing.warn_of_overruns(item.key)
        for name, pixels in zip(_PLANES, drawing.planes, strict=True):
            if plane in (name, "all"):
                output.write(out / f"{item.key.number:03}.{name}.png", png(Frame(pixels, EGA), scale))

    palette_rules(rules).begin(palette)  # refuse a bad palette once, not for each picture
    items = select(source, (kind,) if kind else ("pic",) if source.is_dir() else _KINDS, numbers)
    if items[0].key.kind != "pic" and (plane != "visual" or palette):
        raise click.UsageError(f"--plane and --palette are for pictures, and {items[0].key} is none.")
    return options.each(items, "Drawing", render_picture if items[0].key.kind == "pic" else render_sheet)
