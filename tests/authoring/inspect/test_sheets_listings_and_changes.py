"""These tests cover `render`, `dump` and `diff` on views, fonts, texts, vocabularies and scripts."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from sci0 import Game
from sci0.authoring.canvas import MARK, PANEL
from sci0.formats.container import build_patch
from sci0.formats.font import FONT
from sci0.graphics.planes import EGA
from tests.authoring.checks.test_script_rules import plant
from tests.support import DEMO, patch_file, read_png, save_view


def save(game, kind, number, data):
    Path(game, f"{kind}.{number:03}").write_bytes(build_patch(data, kind))


def holds(image, part, where):
    windows = np.lib.stride_tricks.sliding_window_view(image, part.shape)[:, :, 0]
    row, column = (axis[0] for axis in where.nonzero())
    return any(
        (window == part)[where].all() for window in windows[(windows[:, :, row, column] == part[row, column]).all(2)]
    )


def test_a_views_sheet_has_each_cel(sci0):
    assert sci0("render", DEMO, 3, "--kind", "view", "--out", "out").code == 0
    image = read_png("out/view.003.png", "RGB")
    for cel in (cel for cels in Game(DEMO).view(3).loops for cel in cels):
        assert holds(image, EGA[cel.pixels], cel.pixels != cel.transparent)


def test_a_fonts_file_is_drawn_as_its_glyphs(sci0):
    patch_file("font", 1, ".")
    assert sci0("render", "font.001", "--out", "out").code == 0
    glyph = Game(DEMO).font(1).glyphs[ord("g")]
    assert holds(read_png("out/font.001.png", "RGB"), np.where(glyph[..., None], EGA[15], PANEL), np.ones_like(glyph))


def test_a_script_is_listed_with_names(sci0, game):
    lines = [" ".join(line.split()[1:]) for line in sci0("dump", game, 2, "--kind", "script").out.splitlines()]
    assert {"cottage of Rm", "cottage::init", "pushi #posn", "lag gEgo", "callb Done 2", "callk Said 2"} < set(lines)
    assert any(line.endswith("'look/pocket'") for line in lines)
    shutil.rmtree(game / "src")
    bare = sci0("dump", game, 2, "--kind", "script").out
    assert ("#posn" in bare, "global0" in bare, "gEgo" in bare) == (True, True, False)


def test_texts_and_vocabulary(sci0, game):
    save(game, "text", 7, b'One "two"\n\0\x1b[2J\0')
    assert sci0("dump", game / "text.007").out == '; text.007\n   0 "One \\"two\\"\\n"\n   1 "\\x1b[2J"\n'
    listed = sci0("dump", game, "--kind", "vocab").out.splitlines()
    assert any("noun" in line and "telescope" in line for line in listed)
    assert "; vocab.997" in listed


def test_diff_marks_a_views_pixels(sci0, game):
    view = Game(game).view(3)
    pixels = view.loops[1][0].pixels.copy()
    pixels[0, :2] ^= 1
    view.loops[1][0] = replace(view.loops[1][0], pixels=pixels)
    save_view(game, 3, view)
    outcome = sci0("diff", DEMO, game)
    assert (outcome.code, outcome.out.splitlines()[1:3]) == (
        1,
        ["  loop 1 cel 0: 2 of its pixels changed", "0 of 3 pictures differ"],
    )
    assert outcome.out.endswith("other resources differ: 1 view\n")
    assert (read_png("sci0-diff/view.003.diff.png", "RGB") == MARK).all(axis=2).sum() == 2
    assert sci0("diff", DEMO, game, "--kind", "pic").code == 0


def test_diff_names_a_fonts_glyph(sci0, game):
    font = Game(game).font(1)
    font.glyphs[65] = ~font.glyphs[65]
    save(game, "font", 1, FONT.build(font))
    assert "glyph 65:" in sci0("diff", DEMO, game / "font.001").out
    assert Path("sci0-diff/font.001.diff.png").exists()


def test_diff_of_a_script_is_only_the_edit(sci0, tmp_path):
    game = plant(tmp_path, "posn: 76 142", "posn: 276 142")
    assert sci0("diff", DEMO, game).out.splitlines()[:4] == [
        "script.002: 1 line removed and 1 added",
        "  method cottage::init",
        "-     pushi    76",
        "+     pushi    276",
    ]


@pytest.mark.parametrize("kind", ["sound", "text", "script", "view", "vocab", "cursor", "patch"])
def test_diff_tells_of_any_change_even_in_what_it_cannot_read(sci0, kind):
    for folder, data in (("old", b"\1\2\3"), ("new", b"\1\2\4")):
        Path(folder).mkdir()
        save(folder, kind, 5, data)
    outcome = sci0("diff", "old", "new")
    assert (outcome.code, outcome.out.splitlines()[-1]) == (1, f"1 of 1 resources differ: 1 {kind}")


@pytest.mark.parametrize("option", [("--plane", "priority"), ("--palette", 1)])
def test_a_sheet_refuses_the_options_of_pictures(sci0, game, option):
    assert sci0("render", game, "--kind", "view", "--out", "sheets", *option).refuses("are for pictures")


def test_diff_counts_patches(sci0):
    for folder in ("old", "new"):
        Path(folder).mkdir()
        for number in (1, 3):
            save(folder, "patch", number, folder.encode())
    assert sci0("diff", "old", "new").out.endswith("2 of 2 resources differ: 2 patches\n")
