"""These tests play the game and the demos that come with sci0."""

import json
from pathlib import Path

import pytest

from sci0 import Engine, Game
from sci0.cli.demo import DEMOS
from sci0.formats.game import ASSETS
from tests.support import DEMO, logged
from tools.assets.build import built
from tools.compiler import compile_folders

MAROON, BLUE, LIME, PINK, YELLOW, WHITE = (1 << colour for colour in (4, 9, 10, 13, 14, 15))
RANDOM = None
FULL_SCORE = 50
QUIRKS = {  # the colours that each scene logs under the sierra rules, and under the documented ones
    "single-fill": ([MAROON], [RANDOM]),
    "entry-first": ([YELLOW], [RANDOM]),
    "locks": ([BLUE], [YELLOW]),
    "master": ([LIME, MAROON], [LIME, BLUE]),
    "palette-3": ([PINK, RANDOM], [PINK, WHITE]),
    "table": (
        [bit for first in (MAROON, BLUE, LIME, PINK) for bit in (first, YELLOW, MAROON, MAROON, RANDOM)],
        [bit for first in (MAROON, BLUE, LIME, PINK) for bit in (first, YELLOW, BLUE, LIME, WHITE)],
    ),
    "default-table": ([1 << 1, 1 << 8], [RANDOM, RANDOM]),
    "above-39": ([1 << 1, YELLOW], [RANDOM, RANDOM]),
    "bleed": ([YELLOW], [RANDOM]),
    "carried-colour": ([LIME], [LIME]),
    "dither-leak": ([LIME, LIME], [LIME, LIME]),
    "fill-stack": ([LIME, WHITE], [LIME, WHITE]),
}


def test_the_built_resources_match_their_sources():
    files = built()
    assert [path.name for path, data in files.items() if path.read_bytes() != data] == []
    assert {path.name for path in DEMO.iterdir() if path not in files} == {"game.ini", "resource.cfg", "src"}
    assert set(DEMO.glob("src/*.sco")) <= set(files)


@pytest.mark.parametrize(("name", "stops"), list(zip(DEMOS, (24, 4, 21, 12, 4), strict=True)))
def test_each_demo_plays_to_its_end(sci0, name, stops):
    outcome = sci0("demo", name, "--headless", "--snapshots", "out")
    assert (outcome.code, outcome.err, len(list(Path("out").glob("*.screen.png")))) == (0, "", stops)


def test_the_game_plays_to_its_end_as_on_sierras_interpreter(sci0):
    """The test plays a copy, as users do."""
    assert sci0("demo", "--copy", "keeper").code == 0
    outcome = sci0("test", "keeper/scenes/walkthrough.scene", "--game", "keeper/game")
    assert outcome.code == 0, outcome.out
    recorded = json.loads(Path("keeper/scenes/walkthrough/expected.json").read_text())
    assert (list(recorded["snapshots"])[-1], recorded["log"][-1][1]) == ("the end", FULL_SCORE)
    assert {"resource.map", "resource.001", "game.ini", "Main.sc", "Main.sco"} <= {
        path.name for path in Path("keeper/game").rglob("*")
    }


def test_game_ini_names_every_script_after_its_source():
    game = Game(DEMO)
    sources = compile_folders(DEMO / "src").script_names
    assert {number: game.name("script", number) for number in game.numbers("script")} == sources


def test_the_menu_leads_to_a_demo(sci0):
    assert sci0("demo", "--headless", "--snapshots", "out").code == 0
    assert Path("out/menu.screen.png").exists() and Path("out/lamp.screen.png").exists()


def test_the_story_can_be_won_with_the_mouse():
    engine = Engine.from_file(ASSETS / "scenes" / "story.scene", Game(DEMO), attended=True)
    outside = [(56, 158), (56, 146)]
    cottage = [(110, 146), (110, 172), (252, 174)]
    back = [(110, 172), (110, 146), (76, 142), (44, 139), (205, 158), (230, 136), (230, 126), (120, 165), (160, 165)]
    for action in [None, "Tab", "Enter", "Enter", *outside, *cottage, "Enter", *back, "Enter", None, "Enter"]:
        if action:
            engine.press(action) if isinstance(action, str) else engine.click(*action)
        for _ in range(300):
            engine.tick()
    assert (engine.finished, "night" in engine.snapshots, "cottage" in engine.snapshots) == (True, True, False)


@pytest.mark.parametrize(
    ("number", "place", "masks"), [(1, "150 162", (4, 16)), (2, "76 142", (4, 16)), (3, "114 152", (4, 16))]
)
def test_each_rooms_errand_and_exit_can_be_reached_and_its_walls_hold(number, place, masks):
    asked = [f"(CanReachControl ego {mask})" for mask in masks] + [f"(CanReachEdge ego {edge})" for edge in range(1, 5)]
    scene = f"(DrawPic {number}) (instance ego of Actor) (ego posn: {place} init:) (Log {' '.join(asked)})"
    assert logged(scene, DEMO) == [1, 1, 0, 0, 0, 0]


@pytest.mark.parametrize("name", QUIRKS)
def test_quirk(name):
    for rules, expected in zip(("sierra", "documented"), QUIRKS[name], strict=True):
        runs = [
            Engine.from_file(ASSETS / "quirks" / f"{name}.scene", rules=rules, seed=seed).run().log for seed in range(6)
        ]
        by_point = [
            {bit & 0xFFFF for bit in bits}
            for bits in zip(*([bit for line in log for bit in line] for log in runs), strict=True)
        ]
        assert [bits.pop() if len(bits) == 1 else RANDOM for bits in by_point] == expected


def test_the_tour_has_a_stop_for_each_quirk_scene():
    scenes = {path.stem for path in (ASSETS / "quirks").glob("*.scene")} - {"tour"}
    assert set(Engine.from_file(ASSETS / "quirks" / "tour.scene").run().snapshots) == scenes == set(QUIRKS)


def test_the_tour_shows_the_whole_room_on_request():
    tour = Engine.from_file(ASSETS / "quirks" / "tour.scene", attended=True)

    def picture_after(key, ticks=2):
        tour.press(key)
        for _ in range(ticks):
            tour.tick()
        return tour.frame().pixels.copy()

    gap_between_the_parts = (slice(30, 130), slice(158, 162))
    assert not picture_after("Enter")[gap_between_the_parts].any()
    assert picture_after("Space")[gap_between_the_parts].any()


def test_the_faults_in_the_tour_have_the_causes_that_it_names(sci0):
    found = json.loads(sci0("check", ASSETS / "quirks", 122, 127, 128, 129, "--json").out)
    assert [each["rule"] for each in found if each["severity"] != "note"] == [
        "fill-leak",
        "undefined-colour",
        "fill-stack",
    ]


def test_a_first_scene_is_told_how_to_use_the_bundled_pictures(sci0, tmp_path):
    (tmp_path / "first.scene").write_text("(DrawPic 1)")
    outcome = sci0("play", "first.scene", "--headless")
    assert outcome.code == 2
    assert "run sci0 demo --copy keeper, and then add --game keeper/game" in outcome.err
    sci0("demo", "--copy", "keeper")
    assert sci0("play", "first.scene", "--headless", "--game", "keeper/game").code == 0


def test_copy_makes_a_playable_folder_and_spares_an_existing_one(sci0):
    assert sci0("demo", "--copy", "mine").code == 0
    assert sci0("play", "mine/quirks/locks.scene", "--headless").out == f"{BLUE}\n"
    assert sci0("demo", "--copy", "mine").refuses("not empty")
