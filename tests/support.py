"""This module has the paths and helpers that several test modules share."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from sci0 import Engine, Game
from sci0.formats.container import build_patch
from sci0.formats.game import ASSETS
from sci0.formats.pic import parse_commands
from sci0.formats.pic_source import command_text, compile_picture
from sci0.formats.view import VIEW

ROOT = Path(__file__).parent.parent
RECORDINGS = ROOT / "tests" / "recordings"
PROBE = RECORDINGS / "probe" / "game"
CHECKS = RECORDINGS / "checks" / "game"
DEMO = ASSETS / "game"
NO_SHARED_FOLDER = "needs ../shared"
NOT_WINDOWS = "needs Windows"
ROOM = "(DrawPic 1 dpOPEN_NO_TRANSITION) (Animate)\n"


def shared(*parts):
    """This function returns a path in ../shared, which holds a fan game, or skips the test without that folder."""
    folder = ROOT.parent / "shared"
    if not folder.exists():
        pytest.skip(NO_SHARED_FOLDER)
    return folder.joinpath(*parts)


def make_link(link, target):
    """This function makes a symbolic link, or skips the test. Windows lets few users make one, and Wine makes none."""
    link = Path(link)
    with suppress(OSError):
        link.symlink_to(Path(target), target_is_directory=(link.parent / target).is_dir())
    if not link.is_symlink():
        pytest.skip("needs symbolic links")


def not_found(path):
    """This function returns what the system says of a path that does not exist, which differs between systems."""
    with pytest.raises(FileNotFoundError) as caught:
        Path(path).stat()
    return f"{Path(path)}: {caught.value.strerror}"


def picture(*lines):
    """This function compiles lines of picture source to a picture resource."""
    return compile_picture("\n".join(["sci0 picture 1", *lines]))


def palette(number, pair):
    """This function returns the command that fills a whole palette with one pair of colours."""
    return f"palette {number} {pair * 40}"


def patch_file(kind, number, folder=None):
    """This function returns one of Gull Point's resources as a patch file, and writes it if given a folder."""
    data = build_patch(Game(DEMO).read(kind, number), kind)
    if folder:
        Path(folder, f"{kind}.{number:03}").write_bytes(data)
    return data


def save_picture(folder, number, *lines):
    (folder / f"pic.{number:03}").write_bytes(build_patch(picture(*lines), "pic"))


def save_view(folder, number, view):
    (folder / f"view.{number:03}").write_bytes(build_patch(VIEW.build(view), "view"))


def source_lines(game, number):
    """This function returns a picture's source, with a line for each command."""
    return [command_text(command) for command in parse_commands(Game(game).read("pic", number))[0]]


def play(text, game=PROBE, **options):
    """This function plays a scene to its end, and returns the engine."""
    return Engine(text, Game(game), **options).run()


def logged(text, game=PROBE, **options):
    """This function plays a scene, and returns every value that it logs in one list."""
    return [value for line in play(text, game, **options).log for value in line]


def attended(scene, game=PROBE):
    """This function starts a scene as if a person were there to answer it, and returns the engine."""
    engine = Engine(scene, Game(game), attended=True)
    engine.tick()
    return engine


def ticks(engine, count):
    for _ in range(count):
        engine.tick()


def save(name, text):
    """This function writes a text file, making its folder if need be, and returns the name."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


def colours(pixels):
    return set(np.unique(pixels).tolist())


def read_png(path, mode=None):
    with Image.open(path) as image:
        return np.array(image.convert(mode) if mode else image)


def recompile(game, file, old, new):
    """Change one of the sources in a copy of the demo game, and compile all of them to patch files."""
    from tools.compiler import compile_folders

    source = game / "src" / file
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))
    compiled = compile_folders(game / "src")
    for key, data in compiled.resources.items():
        (game / str(key)).write_bytes(build_patch(data, key.kind))
    for name, data in compiled.sco_files.items():
        (game / "src" / name).write_bytes(data)
