import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sci0.cli import options
from sci0.errors import Sci0Error, blame

if TYPE_CHECKING:
    from sci0.formats.game import Game


def _place(context: click.Context, parameter: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*([0-9]{1,3})\s*,\s*([0-9]{1,3})\s*", text)
    if not match or int(match[1]) > 319 or int(match[2]) > 189:
        raise click.BadParameter("write X,Y from 0,0 to 319,189.")
    return int(match[1]), int(match[2])


def _setting(text: str) -> tuple[str, int]:
    from sci0.authoring.tester.values import parse_value

    name, equals, value = text.partition("=")
    with blame("--set"):
        if not equals:
            raise Sci0Error(f"write NAME=VALUE, as in gHaveKey=1, not {text[:40]!r}")
        return name.strip(), parse_value(value)


def _is_room(game: "Game", number: int) -> bool:
    from sci0.analysis.outline import Outline
    from sci0.formats.version import Version, version_of

    return game.has("script", 0) and version_of(game) is Version.SCI0 and bool(Outline(game).room(number))


@click.command("room")
@click.argument("path", metavar="GAME", type=options.PATH)
@click.argument("which", metavar="NUMBER|SCENE", required=False)
@click.option("--from", "previous", type=options.NUMBER, metavar="ROOM", help="The room that the hero comes from.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="Set a global first. May be repeated.")
@click.option("--at", callback=_place, metavar="X,Y", help="Where the hero starts.")
@click.option("--tests", type=options.FOLDER, metavar="DIR", help="Where Keep as test writes. Default: tests.")
@click.option("--picture", is_flag=True, help="Open the picture of that number alone, and run no scripts.")
@click.option("--ego", type=options.NUMBER, metavar="VIEW", help="The hero of a picture alone. Default: a guess.")
@click.option("--palette", type=click.IntRange(0, 3), metavar="N", help="DrawPic's palette, for a picture alone.")
@options.game
@options.rules
@options.window
def command(
    path: Path,
    which: str | None,
    previous: int | None,
    settings: tuple[str, ...],
    at: tuple[int, int] | None,
    tests: Path | None,
    picture: bool,
    ego: int | None,
    palette: int | None,
    game: Path | None,
    rules: str,
    **window: Any,
) -> None:
    """Play a room of the running game, see inside it, and keep what you did as a test. It reloads on every save.

    A number that is no room opens that picture alone. A scene that starts the game opens where it ends.

    \b
    Examples:
      sci0 room mygame 22 --from 50 --set gHaveKey=1
      sci0 room mygame 22 --picture --ego 0 --at 160,150
      sci0 room mygame tests/door.scene
    """
    options.without_collections()  # until the window is up: nearly all that is made before then lasts
    from sci0.authoring.crews import in_background
    from sci0.authoring.tester.picture_room import PictureRoom
    from sci0.authoring.tester.running_room import RunningRoom
    from sci0.authoring.tester.start import Start
    from sci0.authoring.tester.state import Tester
    from sci0.authoring.tester.walk import RoomWalk
    from sci0.formats.settings import settings_of
    from sci0.host.app import WindowOptions
    from sci0.host.tester import TesterApp
    from sci0.host.watch import watching
    from sci0.host.window import run

    opened, number, scene = _subject(path, which, game)
    if scene and (previous is not None or picture or ego is not None or palette is not None):
        raise click.UsageError("--from, --picture, --ego and --palette go with a number, and not with a scene.")
    folder, alone = opened.path, picture or ego is not None or palette is not None
    with watching(folder) as changed:
        if number is not None and (alone or not _is_room(opened, number)):
            if previous is not None or settings:
                why = "--picture, --ego and --palette open" if alone else f"{number} is no room, so that opens"
                raise click.UsageError(f"--from and --set need the running game; {why} a picture alone.")
            tester = Tester(PictureRoom(RoomWalk(folder, number, ego, at, rules, palette or 0)))
        else:
            start = Start(number, previous, tuple(map(_setting, settings)), scene or settings_of(opened).start, rules)
            room = RunningRoom(opened, start)
            tester = Tester(room, tests or options.tests_beside(folder))
            if at and room.hero:
                room.move(room.hero, *at)
        with in_background() as checker:
            tester.checks.ask = checker.submit
            run(TesterApp(tester, changed, WindowOptions(**window, screenshots=options.outside(folder))))


def _subject(path: Path, which: str | None, game: Path | None) -> "tuple[Game, int | None, Path | None]":
    """The game, and the number or else the scene."""
    from sci0.engine import game_beside
    from sci0.formats.game import Game

    path.stat()
    if which is None and path.is_file():
        return Game(options.lasting(game or game_beside(path).path)), None, path
    if which is None or game:
        raise click.UsageError("give a game and a room's number, or a game and a scene.")
    if re.fullmatch(r"\s*[0-9]{1,4}\s*", which):
        return Game(options.lasting(path)), int(which), None
    if not Path(which).is_file():
        raise click.UsageError(f"{which[:80]!r} is neither a number from 0 to 9999 nor a scene's file.")
    return Game(options.lasting(path)), None, Path(which)
