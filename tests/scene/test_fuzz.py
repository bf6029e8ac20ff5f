"""No scene may raise anything but Sci0Error. SCI0_FUZZ=long runs these tests at length."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from sci0 import Engine, Game, Sci0Error
from sci0.formats.container import build_patch
from sci0.scene.calls import LIBRARY
from sci0.scene.classes import CLASSES, selectors
from sci0.scene.classes.dialog import OPTIONS
from tests.strategies import mutated
from tests.support import DEMO

GAME = Game(DEMO)


def run_briefly(text, game=GAME):
    """This function plays a scene for a short while, and checks that the screen is still a valid image."""
    with suppress(Sci0Error):
        engine = Engine(text, game)
        engine.stage.steps_left = 30_000
        for _ in range(150):
            engine.tick()
        assert engine.frame().rgb().shape == (200, 320, 3)
        assert engine.screen.max() <= 15


@given(mutated(GAME.read("view", 2)), mutated(GAME.read("font", 0)), mutated(GAME.read("window", 1)))
def test_drawing_with_damaged_resources_works_or_is_refused(view, font, window):
    with tempfile.TemporaryDirectory() as folder:
        for kind, data in {"view": view, "font": font, "window": window}.items():
            Path(folder, f"{kind}.000").write_bytes(build_patch(data, kind))
        for scene in (
            '(Print "a b" #title "c" #edit "d" 9)',
            "(RunWindow (OpenWindow 0))",
            "(= a (Actor new:)) (a init: setCycle: Forward) (Cycles 3) (CanReach a 9 9)",
        ):
            run_briefly(scene, Game(folder))


_numbers = st.sampled_from([0, 0, 1, 1, 2, 3, 4, 7, 11, 15, 100, 106, 160, 189, 320, -1, -20, 32767, -32768]).map(str)
_other_values = st.sampled_from(
    [
        '"text here"',
        '""',
        '"%s"',
        "a",
        "e",
        "w",
        "s",
        "bits",
        "@v",
        "cast",
        "curRoom",
        *CLASSES,
        *(f"#{name}" for name in OPTIONS),
    ]
)
_arguments = (
    st.lists(_numbers, max_size=9)
    | st.lists(_numbers | _other_values, max_size=5)
    | st.tuples(_other_values, _numbers, _numbers).map(list)
)
_statements = st.one_of(
    st.builds(
        lambda name, arguments: f"({name} {' '.join(arguments)})",
        st.sampled_from([*LIBRARY, "Graph 4", "Graph 11", 'Display "a b" 100', 'Print "a"']),
        _arguments,
    ),
    st.builds(
        lambda target, name, arguments: f"({target} {name}: {' '.join(arguments[:2])})",
        st.sampled_from(["a", "a", "e", "s", "cast", "Walk"]),
        st.sampled_from(sorted(selectors())),
        _arguments,
    ),
    st.builds(
        "(= {} {})".format,
        st.sampled_from(["speed", "userFont", "curRoom", "systemWindow", "modelessDialog"]),
        _numbers | _other_values,
    ),
    st.builds("(a setMotion: MoveTo {} {})".format, _numbers, _numbers),
    st.builds(
        '(Print "x y" {} {} {})'.format,
        st.sampled_from(["#start", "#edit v", "#width", "#font", "#icon 0", "#button"]),
        _numbers | _other_values,
        _numbers | st.just(""),
    ),
)
_PROLOGUE = """(instance a of Actor (properties x 150 y 160)) (instance e of DEdit (properties text "ab"))
(instance s of SysWindow)
(DrawPic 1 100) (a init: setCycle: Walk) (Animate) (= w (NewWindow 9 9 60 90)) (= bits (Graph 7 0 0 9 9))"""


@given(st.lists(_statements, min_size=1, max_size=6))
def test_any_calls_run_or_are_refused(statements):
    """A statement that fails is dropped, so that those after it still get to run."""
    kept = _PROLOGUE
    for statement in statements:
        with suppress(Sci0Error):
            engine = Engine(kept + statement, GAME)
            engine.stage.steps_left = 30_000
            for _ in range(100):
                engine.tick()
            if engine.finished:
                kept += statement
    run_briefly(kept + '(Cycles 2) (e draw:) (VisiblePixels a) (CanReach a 1 1) (Print "end") (Snapshot "s")')


_WORDS = """( ( ( ) ) ) if else cond switch for while repeat break return define local procedure instance of method
properties = ++ + and a b A 1 "s" @a @ # x: : &tmp Actor self super #edit Log"""


@given(
    st.lists(
        st.sampled_from(_WORDS.split()),
        max_size=25,
    ).map(" ".join)
    | st.text()
)
def test_any_scene_text_runs_or_is_refused(text):
    run_briefly(f"({text}" + ")" * (1 + text.count("(") - text.count(")")))
    run_briefly(text)
