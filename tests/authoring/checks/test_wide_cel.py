"""These tests cover the rule `wide-cel`."""

import numpy as np
import pytest

from sci0 import Game
from sci0.authoring.checks.checker import Checker
from sci0.formats.view import Cel, ViewResource
from tests.support import CHECKS, save_view


def test_a_wide_cel_is_reported_under_its_view():
    checker = Checker(Game(CHECKS))
    assert list(checker.check_view(1)) == []
    assert [(finding.as_json()["view"], finding.rule) for finding in checker.check_view(2)] == [(2, "wide-cel")]


@pytest.mark.parametrize(
    ("runs", "mirrored", "broken"),
    [
        ([[(280, 1)], [(280, 2)]], False, None),
        ([[(280, 1)], [(24, 1), (256, 2)], [(280, 3)]], False, "row 1"),
        ([[(24, 1), (256, 2)]] * 2, False, "rows 0 and 1"),
        ([[(280, 1)], [(24, 1), (256, 0)]], False, None),
        ([[(256, 1), (24, 2)]], False, None),
        ([[(256, 1), (24, 2)]], True, "row 0"),
        ([[(100, 1), (156, 2)]], False, None),
    ],
    ids=["whole", "one row", "two rows", "nothing left to draw", "unmirrored", "mirrored", "256 wide"],
)
def test_a_wide_cel_breaks_only_where_a_run_ends_256_short(tmp_path, runs, mirrored, broken):
    cel = Cel(np.array([[colour for count, colour in row for _ in range(count)] for row in runs], np.uint8), 0)
    save_view(tmp_path, 1, ViewResource([[cel.mirrored() if mirrored else cel]], mirrors=int(mirrored)))
    found = Checker(Game(tmp_path)).check_view(1)
    assert [f"ends {broken} early" in finding.message for finding in found] == ([True] if broken else [])
