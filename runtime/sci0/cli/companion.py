"""This is `sci0 companion`, which makes SCI Companion's buttons open the tester, and undoes that."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sci0.cli import options
from sci0.errors import Sci0Error, printable

if TYPE_CHECKING:
    from sci0.formats.companion import GameIni

_BACKUP_NAME = "game.ini.before-sci0"
_MOST_INI_BYTES = 1 << 20  # The largest fan games have some 30 KB.

# These are the keys of game.ini that say what the buttons start.
_PROFILE = "ExeProfile"
_PROGRAM = "Executable"
_PARAMETERS = "ExeCmdLineParameters"

_OTHER_PROGRAM = "Other"  # This profile means neither DOSBox nor ScummVM.
_LAUNCHER = "sci0w"
_LAUNCHER_AS_MODULE = "-P -m sci0.cli.no_console "  # With -P, Python imports nothing from the game's folder.
_OPEN_THE_TESTER = "room ."  # Companion starts the program in the game's folder.


@click.command("companion")
@click.argument("game", type=options.GAME)
@click.option("--undo", is_flag=True, help="Let the buttons start what they started before.")
def command(game: Path, undo: bool) -> None:
    """Make SCI Companion's Run, Debug and Debug Room buttons open the room tester.

    This sets three keys in the game's game.ini, and keeps the old file beside it as game.ini.before-sci0.

    \b
    Examples:
      sci0 companion mygame
      sci0 companion mygame --undo
    """
    from sci0.formats.companion import GAME_INI
    from sci0.formats.game import Game
    from sci0.formats.output import files_by_name

    Game(game)  # A folder that holds no game is refused.
    files = files_by_name(game)
    path = files.get(GAME_INI, game / GAME_INI)
    backup = files.get(_BACKUP_NAME, game / _BACKUP_NAME)
    if path.exists() and not os.access(path, os.W_OK):
        raise Sci0Error(f"{path}: the file is read-only")
    for line in _undo(path, backup) if undo else _set_up(path, backup):
        click.echo(printable(line))


def _set_up(path: Path, backup: Path) -> list[str]:
    """This function points the buttons at sci0, and returns the lines to print."""
    import locale
    import logging

    from sci0.files import write_bytes

    ini = _read(path)
    before = bytes(ini)
    was_set_up = _starts_sci0(ini)
    program, first_parameters = _launcher()
    # The author may have added options since the first time.
    parameters = ini.get(_PARAMETERS).removeprefix(_LAUNCHER_AS_MODULE) if was_set_up else ""
    values = {
        _PROFILE: _OTHER_PROGRAM,
        _PROGRAM: str(program),
        _PARAMETERS: first_parameters + (parameters if parameters.startswith(_OPEN_THE_TESTER) else _OPEN_THE_TESTER),
    }
    try:
        for key, value in values.items():
            if ini.get(key) != value:
                ini.set(key, value, locale.getencoding())
    except UnicodeError:
        raise Sci0Error(
            f"{path}: SCI Companion cannot read the letters of {program}; install sci0 in a folder with a plainer name"
        ) from None
    if ini.mark_hides_section:
        logging.getLogger("sci0").warning(
            "%s: Windows cannot see a [Game] that directly follows a byte-order mark; save the file as ANSI", path
        )
    if bytes(ini) == before:
        return [f"{path} starts sci0 already."]
    if path.exists() and not was_set_up:
        write_bytes(backup, before)
    write_bytes(path, bytes(ini))
    return [
        f"{path} now has:",
        *(f"  {key}={value}" for key, value in values.items()),
        "SCI Companion's Run, Debug and Debug Room buttons will open the tester. --undo changes that back.",
    ]


def _undo(path: Path, backup: Path) -> list[str]:
    """This function puts the three keys back, keeps whatever else has changed since, and returns the lines to print."""
    from sci0.files import write_bytes

    ini = _read(path)
    if not _starts_sci0(ini):
        return [f"{path} does not start sci0, so there is nothing to undo."]
    earlier = _read(backup)
    if ini.get(_PROFILE) == _OTHER_PROGRAM:  # Otherwise the author has chosen another profile since.
        ini.restore(_PROFILE, earlier)
    ini.restore(_PROGRAM, earlier)
    ini.restore(_PARAMETERS, earlier)
    if backup.exists():
        write_bytes(path, bytes(ini))
        backup.unlink()
        return [f"{path} starts what it started before."]
    if bytes(ini):
        write_bytes(path, bytes(ini))
    else:  # The game had no game.ini.
        path.unlink()
    return [f"There is no {backup}, so the buttons now start SCI Companion's default, which is DOSBox."]


def _read(path: Path) -> "GameIni":
    """This function reads a game.ini. One that does not exist counts as empty."""
    from sci0.files import read_bytes
    from sci0.formats.companion import GameIni

    ini = GameIni(read_bytes(path, _MOST_INI_BYTES) if path.exists() else b"")
    if not ini.is_text:
        raise Sci0Error(f"{path}: this is not text, or is UTF-16 without a byte-order mark")
    return ini


def _starts_sci0(ini: "GameIni") -> bool:
    names_launcher = re.search(rf'(^|[\\/"]){_LAUNCHER}(\.exe)?"?$', ini.get(_PROGRAM), re.IGNORECASE)
    runs_module = "python" in ini.get(_PROGRAM).lower() and ini.get(_PARAMETERS).startswith(_LAUNCHER_AS_MODULE)
    return bool(names_launcher) or runs_module


def _launcher() -> tuple[Path, str]:
    """This function returns the program that runs this sci0 without a console, and the parameters that come first.

    The path is a full one, because Companion does not see a PATH that has changed since it was started.
    """
    import sysconfig

    is_windows = sys.platform == "win32"
    launcher = Path(sysconfig.get_path("scripts"), f"{_LAUNCHER}.exe" if is_windows else _LAUNCHER)
    if launcher.is_file():
        return launcher, ""
    python = Path(sys.executable)
    return python.with_name("pythonw.exe") if is_windows else python, _LAUNCHER_AS_MODULE
