"""These tests cover the history of a pixel and the palette lab, without a window."""

import pytest

from sci0.authoring.canvas import MARK
from sci0.authoring.inspect.history import Stroke, explain_colour, pixel_history, traced
from sci0.authoring.inspect.lab import Lab, PaletteChoice, cell
from sci0.authoring.inspect.lab_sheet import sheet_of
from sci0.formats.pic import parse_picture
from tests.support import palette, picture

LOCKED = parse_picture(picture(palette(0, "44"), "entries 5=EE", palette(1, "99"), "colour 5", "fill 0,0"))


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


def test_the_lab_shows_each_outcome_once():
    lab = Lab(LOCKED, "test")
    assert [picture.caption for picture in lab.pictures] == [
        ["Interpreter, palettes 0, 2 and 3", "Provinciano's note, any palette"],
        ["Interpreter, palette 1"],
    ]
    lab.choose(PaletteChoice("sierra", 1))
    assert lab.pictures[0].caption == ["Interpreter, palette 1"]
    assert not (sheet_of(lab) == MARK).all(axis=2).any()
    lab.marking = True
    assert (sheet_of(lab) == MARK).all(axis=2).sum() == 640 * 380
    assert (sheet_of(lab, zoom=1.5) == MARK).all(axis=2).sum() == 960 * 570


def test_the_lab_explains_pixels_and_swatches():
    lab = Lab(LOCKED, "test")
    lab.choose(PaletteChoice("documented", 1))
    assert "so palette 1 is ignored" in lab.explain(50, 50)[0]
    states = [lab.explain(cell(entry).left, cell(entry).top)[0].split(": ")[-1] for entry in (4, 5, 80)]
    assert states == ["loaded by command 0.", "locked by command 1.", "never loaded."]
