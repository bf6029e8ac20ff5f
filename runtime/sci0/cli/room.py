"""This is `sci0 room`, which opens the room tester."""

import re
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from sci0.cli import options
from sci0.errors import printable

if TYPE_CHECKING:
    from sci0.formats.game import Game

_LAST_COLUMN = 319
_LAST_ROW = 189


class _Subject(NamedTuple):
    """The command's arguments name a game, and with it a number, a scene, a saved game or nothing more."""

    game: "Game"
    number: int | None = None
    scene: Path | None = None
    save: Path | None = None


def _parse_position(context: click.Context, parameter: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*([0-9]{1,3})\s*,\s*([0-9]{1,3})\s*", text)
    if not match or int(match[1]) > _LAST_COLUMN or int(match[2]) > _LAST_ROW:
        raise click.BadParameter(f"write X,Y from 0,0 to {_LAST_COLUMN},{_LAST_ROW}.")
    return int(match[1]), int(match[2])


@click.command("room")
@click.argument("path", metavar="GAME", type=options.PATH)
@click.argument("which", metavar="[NUMBER|SCENE|SAVE]", required=False)
@click.option("--from", "previous", type=options.NUMBER, metavar="ROOM", help="Enter as if from this room.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="Set a global first. You can repeat this.")
@click.option("--at", callback=_parse_position, metavar="X,Y", help="Put the ego here.")
@click.option("--tests", type=options.FOLDER, metavar="DIR", help="Keep tests in this folder. Default: tests.")
@click.option("--picture", is_flag=True, help="Open the picture of that number alone, and run no scripts.")
@click.option("--ego", type=options.NUMBER, metavar="VIEW", help="Open the picture alone, and walk with this view.")
@click.option(
    "--palette", type=click.IntRange(0, 3), metavar="N", help="Open the picture alone, in DrawPic's palette N."
)
@options.game
@options.rules
@options.mute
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
    mute: bool,
    **window: Any,
) -> None:
    """Play one room of your game, see inside it, and keep what you did as a test.

    The room is reloaded whenever you save, even a .sc file that you have not compiled. If NUMBER is not a room, the
    picture of that number opens alone. A SCENE that starts the game is played first, and the tester opens where it
    ends. A SAVE is a saved game, from DOS or from sci0.

    With the game alone, the tester opens at the room that SCI Companion's Debug Room asks for, or else at the game's
    start. If a tester is open on that game already, it goes there instead.

    \b
    Examples:
      sci0 room mygame
      sci0 room mygame 22 --from 50 --set gHaveKey=1
      sci0 room mygame 22 --picture --ego 0 --at 160,150
      sci0 room mygame tests/door.scene
      sci0 room mygame mygamesg.003
    """
    from sci0.formats.companion import debug_room
    from sci0.host.handover import Inbox, RoomRequest, hand_over

    wants_picture = picture or ego is not None or palette is not None
    request = None
    if which is None and game is None and path.is_dir():
        if previous is not None or at or wants_picture:
            raise click.UsageError("--from, --at, --picture, --ego and --palette go with a number.")
        request = RoomRequest(debug_room(path), list(settings), rules)  # at once, since Companion soon deletes its file
        if hand_over(path, request):
            click.echo(f"sci0: the tester that is open on {printable(str(path))} has taken over", err=True)
            return
    inbox = click.get_current_context().with_resource(closing(Inbox()))
    if request:
        inbox.open(path)  # A second press of the button must find this tester even before it has loaded.

    options.without_collections()  # nearly all that is made before the window opens is kept
    options.compile_in_a_window()
    from sci0.authoring.pool import ProcessPool
    from sci0.authoring.tester.background_checks import CheckRequest
    from sci0.authoring.tester.picture_room import PictureRoom
    from sci0.authoring.tester.room import RoomUnderTest
    from sci0.authoring.tester.running_room import RunningRoom
    from sci0.authoring.tester.start import SaveCopy, Start
    from sci0.authoring.tester.state import Tester
    from sci0.cli.room_start import answer_request, explain_start, has_scripts, is_room, parse_setting, requested_start
    from sci0.formats.settings import settings_of
    from sci0.host.app import WindowOptions
    from sci0.host.tester import TesterApp
    from sci0.host.watch import watching
    from sci0.host.window import run
    from sci0.jit import start_compiling

    subject = _read_subject(path, which, game)
    folder = subject.game.path
    if subject.number is None and (previous is not None or wants_picture):
        raise click.UsageError(
            "--from, --picture, --ego and --palette go with a number, and not with a scene or a save."
        )

    room: RoomUnderTest
    with watching(folder, sources=True) as changed:
        if request and has_scripts(subject.game):
            room = RunningRoom(subject.game, requested_start(subject.game, request))
        elif subject.number is not None and (wants_picture or not is_room(subject.game, subject.number)):
            if previous is not None or settings:
                why = "--picture, --ego and --palette open" if wants_picture else f"{which} is not a room, so it opens"
                raise click.UsageError(f"--from and --set need the running game, but {why} a picture alone.")
            room = PictureRoom(subject.game, subject.number, ego, at, rules, palette or 0)
        else:
            scene = subject.scene or settings_of(subject.game).start
            save = SaveCopy.of(subject.save) if subject.save else None
            start = Start(subject.number, previous, tuple(map(parse_setting, settings)), scene, rules, save)
            room = RunningRoom(subject.game, start)
            if at and room.ego:
                room.move(room.ego, *at)
        tester = Tester(room, tests or options.tests_beside(folder))
        app = TesterApp(tester, changed, WindowOptions(**window, screenshots=options.outside(folder), muted=mute))
        if tester.running_room:
            inbox.open(folder)
            app.answer_request = partial(answer_request, tester, inbox)
        else:
            inbox.close()
        if request:
            explain_start(tester, request)
        with ProcessPool(CheckRequest.check, workers=1, delay=0, background=True) as pool:
            tester.checks.submit = pool.submit
            start_compiling()  # or else the debugger's first question could take seconds
            run(app)


def _read_subject(path: Path, which: str | None, game: Path | None) -> _Subject:
    """This function works out from the command's arguments which game to open, and at which room, scene or save.

    A scene or a save may also be the only argument. Its game is then the one that --game names, or beside it.
    """
    from sci0.cli.room_start import has_scripts
    from sci0.engine import game_beside
    from sci0.formats.game import Game

    path.stat()  # a mistyped path is reported before anything else
    if which is None and path.is_file() and path.suffix.lower() != ".zip":
        return _file_subject(Game(options.lasting(game or game_beside(path).path)), path)
    opened = Game(options.lasting(path))
    if game:
        raise click.UsageError("--game is for a scene or a saved game that is the only argument.")
    if which is None:  # A folder of art has no start, so its first picture opens.
        return _Subject(opened, None if has_scripts(opened) else min(opened.numbers("pic"), default=0))
    if re.fullmatch(r"\s*[0-9]{1,4}\s*", which):
        return _Subject(opened, number=int(which))
    if not Path(which).is_file():
        raise click.UsageError(f"{which[:80]!r} is neither a number from 0 to 9999 nor a scene or a saved game.")
    return _file_subject(opened, Path(which))


def _file_subject(game: "Game", file: Path) -> _Subject:
    from sci0.formats.saved_game import is_saved_game

    # A damaged save is known only by its extension, which is a number. No scene is named so.
    is_save = is_saved_game(file) or re.fullmatch(r"\.[0-9]{3}", file.suffix)
    return _Subject(game, save=file) if is_save else _Subject(game, scene=file)
