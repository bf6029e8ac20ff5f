"""`sci0 list` lists a game's resources."""

from pathlib import Path

import click

from sci0.cli import options
from sci0.errors import printable

_WIDEST_NAME = 40  # A longer name pushes its own row to the right, and not the whole column.


@click.command("list")
@click.argument("path", metavar="GAME", type=options.GAME)
def command(path: Path) -> int:
    """List a game's resources. Each line gives the name, the size and the file that the resource comes from.

    \b
    Example:
      sci0 list mygame
    """
    from sci0.formats.game import Game
    from sci0.formats.resource import Resource

    game = Game(path)
    rows = [("RESOURCE", "NAME", "BYTES", "FILE")]

    def add(resource: Resource) -> None:
        name = printable(game.name(*resource.key))
        file = printable(resource.path.relative_to(path).as_posix())
        size = "?"
        try:
            size = str(resource.size())
        finally:  # A resource that cannot be read is reported, and still listed.
            rows.append((str(resource.key), name, size, file))

    code = options.each([game.resources[key] for key in sorted(game.resources)], "Listing", add)
    width = min(max(len(name) for _, name, _, _ in rows), _WIDEST_NAME)
    click.echo("\n".join(f"{key:11} {name:{width}} {size:>7}  {file}" for key, name, size, file in rows))
    return code
