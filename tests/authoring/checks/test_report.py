"""These tests cover the HTML page that `check`, `explore` and `test --coverage` write."""

import numpy as np

from sci0 import Game
from sci0.analysis.survey import Survey
from sci0.authoring.checks.figures import RoomFigures, Share
from sci0.authoring.checks.findings import Finding
from sci0.authoring.checks.report import Report
from sci0.authoring.checks.room_map import lay_out
from sci0.formats.images import Frame
from sci0.formats.output import Output
from sci0.graphics.planes import EGA
from tests.support import DEMO


def page(folder, findings, figures=None):
    return Report("explore", Survey(Game(DEMO)), findings, figures=figures).write(Output(), folder).read_text()


def test_errors_come_first_and_notes_are_folded(tmp_path):
    findings = [
        Finding("script", 2, "some-rule", severity, f"A {severity}.") for severity in ("note", "warning", "error")
    ]
    text = page(tmp_path, findings)
    order = [text.index(piece) for piece in ("A error.", "A warning.", 'class="map"', "<details>", "A note.")]
    assert order == sorted(order)
    assert '<a class="tile error" href="#finding1">' in text


def test_a_finding_from_playing_brings_a_screen_a_scene_and_figures(tmp_path):
    frame = Frame(np.zeros((200, 320), np.uint8), EGA)
    failure = Finding("script", 1, "crash", "error", "It said <b>.", within="<i>", frame=frame, scene='a"<u>.scene')
    text = page(tmp_path, [failure], {1: RoomFigures(1234, Share(1, 4), Share(0, 0))})
    assert all(piece in text for piece in ("<img", "1,234 bytes", "25%", "It said &lt;b&gt;.", "a%22%3Cu%3E.scene"))
    assert not any(piece in text for piece in ("<i>", "<u>"))


def test_a_views_finding_shows_a_cel_and_many_warnings_are_folded(tmp_path):
    findings = [Finding("view", number, "wide-cel", "warning", "Wide.") for number in range(1, 14)]
    text = page(tmp_path, findings)
    assert (text.count('class="cel"'), text.split("3 more warnings")[1].count("<article")) == (8, 3)


def test_the_map_follows_the_compass_and_gives_each_room_a_cell():
    cells = lay_out({1: {2: "north", 3: "east"}, 2: {}, 3: {4: ""}, 4: {}, 5: {2: "north"}, 6: {}})
    x, y = cells[1]
    assert (cells[2], cells[3]) == ((x, y - 1), (x + 1, y))
    assert abs(cells[4][0] - x - 1) + abs(cells[4][1] - y) == 1
    assert len(set(cells.values())) == 6
