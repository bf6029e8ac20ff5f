"""Pixel history, the room tester and the palette lab, without a window."""

from pathlib import Path

import numpy as np
import pytest

from sci0.formats.pic import parse_picture
from sci0.rooms import tester as room_tester
from sci0.rooms.history import Stroke, explain_colour, pixel_history, traced
from sci0.rooms.lab import Lab
from sci0.rooms.tester_view import ROOM, pixel_at, render
from sci0.rooms.walk import RoomWalk
from tests.support import CHECKS, DEMO, palette, picture, save_picture

LOCKED = parse_picture(picture(palette(0, "44"), "entries 5=EE", palette(1, "99"), "colour 5", "fill 0,0"))


def opened(game=DEMO, number=1, **options):
    return room_tester.Tester(RoomWalk(game, number, **options))


def test_history_lists_every_command_that_painted_a_pixel():
    drawn = parse_picture(
        picture("colour 1", "priority 3", "fill 0,0", "priority-off", "colour 2", "line 0,5 9,5", "line 0,6 9,6")
    )
    assert pixel_history(drawn, 4, 5) == [Stroke(0, 2, "fill", 1), Stroke(1, 2, "fill", 3), Stroke(0, 5, "line", 2)]


@pytest.mark.parametrize(
    ("rules", "selected", "words"),
    [
        ("documented", 1, "command 3 asked for colour 5; entry 5 was locked by command 1, so palette 1 is ignored"),
        (
            "sierra",
            1,
            "painted it blue: command 3 asked for colour 5; entry 5 of the working palette was set by command 2",
        ),
    ],
)
def test_a_colour_is_explained(rules, selected, words):
    assert words in explain_colour(traced(LOCKED, rules, selected).run(), 9, 9)


def test_the_lab_explains_pixels_and_swatches():
    lab = Lab(LOCKED, "test")
    panel = lab.panels[5]
    assert "so palette 1 is ignored" in lab.explain(panel.rect.left + 9, panel.rect.top + 9)[1]
    states = [lab.explain(panel.cell(entry).left, panel.cell(entry).top)[0] for entry in (4, 5, 80)]
    assert [state.split(": ")[-1] for state in states] == [
        "loaded by command 0.",
        "locked by command 1.",
        "never loaded.",
    ]
    assert (lab.sheet == (255, 0, 255)).all(axis=2).sum() > 320 * 190


def test_the_hero_walks_up_to_a_wall():
    tester = opened(CHECKS, 24, at=(100, 142))
    tester.press("right")
    for _ in range(200):
        tester.tick()
    assert (tester.walk.hero.x, tester.walk.hero.mover.refused) == (151, True)


def test_the_hero_starts_somewhere_free_and_is_ours_if_the_game_has_none(tmp_path):
    save_picture(tmp_path, 1, "control 15", "line 0,100 319,100", "fill 0,189")
    walk = opened(tmp_path).walk
    assert (walk.stuck, walk.hero.y < 100, len(walk.view.loops[0])) == (False, True, 8)


@pytest.mark.parametrize("key", [*"2345brupztc,<[]", "home", "s"])
def test_each_key_changes_what_is_shown(key):
    tester = opened()
    before = render(tester)
    tester.press(key)
    assert not np.array_equal(render(tester), before)


def test_a_click_finds_the_pixel_under_zoom():
    tester = opened()
    tester.inspect(100, 50)
    tester.press("z")
    assert pixel_at(tester, ROOM.left + 160, ROOM.top + 95) == (100, 50)


def test_reloading_keeps_the_hero_and_survives_a_broken_save(game):
    tester = opened(game, at=(150, 162))
    good = tester.walk.stage.kernel.graph.screen.copy()
    (game / "pic.001").write_bytes(b"\x81\x00\xf0")
    tester.reload()
    assert "truncated" in tester.problem
    assert np.array_equal(tester.walk.stage.kernel.graph.screen, good)
    save_picture(game, 1, "colour 4", "fill 0,0")
    tester.reload()
    assert (tester.problem, tester.walk.hero.x, tester.walk.hero.y) == ("", 150, 162)
    assert tester.walk.stage.kernel.graph.screen[0, 20, 20] == 4


def test_a_problem_reads_the_same_when_the_game_is_the_current_folder(game, monkeypatch):
    monkeypatch.chdir(game)
    here, named = opened(Path()), opened(game)
    here.problem = named.problem = "pic.001: truncated"
    assert np.array_equal(render(here), render(named))


def test_paging_passes_a_broken_picture(game):
    (game / "pic.002").write_bytes(b"\x81\x00")
    tester = opened(game)
    tester.press("pagedown")
    assert (tester.walk.number, "pic.002" in tester.problem) == (1, True)
    tester.press("pagedown")
    assert (tester.walk.number, tester.problem) == (3, "")
