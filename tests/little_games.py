"""This module builds games of a few lines for tests, with the conformance game's art."""

from sci0 import Game
from sci0.formats.container import build_volume
from tests.support import ROOT
from tools.compiler import compile_folders

CONFORMANCE = ROOT / "tests" / "conformance"


def little_game(folder, play, more="", **scripts):
    """This function builds a game that runs the code `play`, and then waits for ever.

    `more` is further source for script 0. Each other keyword argument is the name and the source of another script.
    """
    source = folder / "src"
    source.mkdir(parents=True, exist_ok=True)
    main = f"""(script# 0) (public game 0) (local g0 g1 g2 [buffer 20]) {more}
        (instance game of Object
            (method (play &tmp t0 t1) {play} (repeat (Wait 1)))
            (method (replay) (= g2 99) (repeat (Wait 1))))"""
    for name, text in {"Main": main, "Classes": "(script# 999) (class Object (method (doit)))", **scripts}.items():
        (source / f"{name}.sc").write_text(text)
    compiled, base = compile_folders(source), Game(CONFORMANCE / "game")
    kept = {key: base.read(*key) for key in base.resources if key.kind != "script" and key != ("vocab", 996)}
    own = {key: data for key, data in compiled.resources.items() if key.kind == "script" or key.number >= 996}
    table, volume = build_volume(kept | own)
    (folder / "resource.map").write_bytes(table)
    (folder / "resource.001").write_bytes(volume)
    for name, data in compiled.sco_files.items():
        (source / name).write_bytes(data)
    names = [f"n{number:03}={name}" for number, name in compiled.script_names.items()]
    (folder / "game.ini").write_text("\n".join(["[Script]", *names]))
    return Game(folder)
