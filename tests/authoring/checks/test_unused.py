"""These tests cover which warnings become notes when no script uses the picture."""

import json

from tests.support import CHECKS, save_picture, source_lines

BLEEDS = ["entries 44=EE"]
SHOWS_A_BLEED = ["colour 4", "line 0,0 9,9"]


def severities(sci0, game, rule, *numbers):
    found = json.loads(sci0("check", game, "--json", *numbers).out)
    return {finding["pic"]: finding["severity"] for finding in found if finding["rule"] == rule}


def test_an_undefined_colour_is_a_warning_only_where_a_script_draws_it_or_it_is_asked_for(sci0, game):
    for number in (2, 77):
        save_picture(game, number, *source_lines(CHECKS, 12))
    assert severities(sci0, game, "undefined-colour") == {2: "warning", 77: "note"}
    assert severities(sci0, game, "undefined-colour", 77) == {77: "warning"}


def test_a_bleed_is_a_warning_only_if_a_script_draws_a_picture_that_shows_it(sci0, game):
    save_picture(game, 2, *BLEEDS)
    save_picture(game, 77, *SHOWS_A_BLEED)
    assert severities(sci0, game, "palette-bleed") == {2: "note"}
    save_picture(game, 3, *SHOWS_A_BLEED)
    assert severities(sci0, game, "palette-bleed") == {2: "warning"}


def test_a_leak_and_an_error_keep_their_severity_in_an_unused_picture(sci0, game):
    save_picture(game, 77, *source_lines(CHECKS, 20))
    save_picture(game, 78, *source_lines(CHECKS, 10))
    assert severities(sci0, game, "fill-leak") == {77: "warning"}
    assert severities(sci0, game, "palette-overrun") == {78: "error"}
