"""These tests cover the wording of counts and lists."""

import pytest

from sci0.phrasing import counted, listed


@pytest.mark.parametrize(
    ("noun", "several"),
    [
        ("patch", "patches"),
        ("class", "classes"),
        ("crash", "crashes"),
        ("box", "boxes"),
        ("entry", "entries"),
        ("key", "keys"),
        ("word group", "word groups"),
        ("view", "views"),
    ],
)
def test_counts_and_lists_use_the_right_plural(noun, several):
    assert [counted(count, noun) for count in (0, 1, 1200)] == [f"0 {several}", f"1 {noun}", f"1,200 {several}"]
    assert listed(noun, [1, 2]) == f"{several} 1 and 2"


def test_a_long_list_is_cut_short():
    assert listed("point", ["1,2", "3,4", "5,6", "7,8"], most=2) == "points 1,2; 3,4 and 2 more"
