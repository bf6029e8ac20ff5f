import re
from pathlib import Path

import click

from sci0.cli import options


def _place(context: click.Context, parameter: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*([0-9]{1,3})\s*,\s*([0-9]{1,3})\s*", text)
    if not match or int(match[1]) > 319 or int(match[2]) > 189:
        raise click.BadParameter("write X,Y from 0,0 to 319,189.")
    return int(match[1]), int(match[2])


@click.command("room")
@click.argument("game", type=options.FOLDER)
@click.argument("number", type=options.NUMBER)
@click.option("--ego", type=options.NUMBER, metavar="VIEW", help="The hero. Default: a guess, which the panel names.")
@click.option("--at", callback=_place, metavar="X,Y", help="Where the hero starts.")
@click.option("--palette", type=click.IntRange(0, 3), default=0, metavar="N", help="DrawPic's palette.")
@options.rules
@options.window
def command(
    game: Path,
    number: int,
    ego: int | None,
    at: tuple[int, int] | None,
    palette: int,
    rules: str,
    scale: int | None,
    aspect: bool,
    fullscreen: bool,
) -> None:
    """Walk a room and see why it looks as it does. It reloads on every save; F1 lists the keys.

    \b
    Example:
      sci0 room mygame 20 --ego 0 --at 160,150
    """
    from sci0.host.app import WindowOptions
    from sci0.host.room import RoomApp
    from sci0.host.watch import watching
    from sci0.host.window import run
    from sci0.rooms.tester import Tester
    from sci0.rooms.walk import RoomWalk

    game = options.lasting(game)
    with watching(game) as changed:
        tester = Tester(RoomWalk(game, number, ego, at, rules, palette))
        run(RoomApp(tester, changed, WindowOptions(scale, aspect, fullscreen, options.outside(game))))
