from pathlib import Path

import click

from sci0.cli import options
from sci0.errors import printable


@click.command("list")
@click.argument("path", metavar="GAME", type=options.GAME)
def command(path: Path) -> int:
    """List a game's resources. Each has its name, its size and the file that supplied it.

    \b
    Example:
      sci0 list mygame
    """
    from sci0.formats.game import Game
    from sci0.formats.resource import Resource

    game = Game(path)
    rows = [("RESOURCE", "NAME", "BYTES", "FILE")]

    def add(resource: Resource) -> None:
        name, file = printable(game.name(*resource.key)), printable(resource.path.relative_to(path).as_posix())
        rows.append((str(resource.key), name, "?", file))  # stays, if the size cannot be read
        rows[-1] = (str(resource.key), name, str(resource.size()), file)

    code = options.each([game.resources[key] for key in sorted(game.resources)], "Listing", add)
    width = min(max(len(row[1]) for row in rows), 40)
    click.echo("\n".join(f"{key:11} {name:{width}} {size:>7}  {file}" for key, name, size, file in rows))
    return code
