"""The memory of an opening spares tries, and never changes where the game ends up."""

import pytest

from sci0 import Game, cache_files
from sci0.driver import opening
from sci0.driver.running_game import RunningGame
from tests.support import recompile

ANY_INPUT = "(& (event type?) evMOUSEKEYBOARD)"
ONLY_SPACE = "(== (event message?) 32)"
ONLY_ESCAPE = "(== (event message?) 27)"


@pytest.fixture
def skip(game, tmp_path, monkeypatch):
    """This fixture skips the game's opening, and returns the number of tries with the state in which they end."""
    tries = []
    leads_on = opening._OpeningSearch._leads_on
    monkeypatch.setattr(opening._OpeningSearch, "_leads_on", lambda *given: tries.append(1) or leads_on(*given))
    monkeypatch.setattr(cache_files, "_folder", lambda: tmp_path / "cache")
    recompile(game, "Title.sc", ANY_INPUT, ONLY_SPACE)

    def run(remembers=True):
        tries.clear()
        running = RunningGame.start(Game(game))
        running.remembers_opening = remembers
        opening.skip_opening(running)
        return len(tries), (running.now, bytes(running.heap.bytes), running.kernel.graph.screen.tobytes())

    return run


def test_tries_that_failed_are_left_out_even_after_another_room_is_edited(skip, game):
    tries, state = skip()
    assert skip() == (tries - 2, state)
    recompile(game, "Tower.sc", "(super init:)", "(super init:) (Wait 0)")
    assert skip() == (tries - 2, state)


def test_an_edited_title_is_searched_afresh(skip, game):
    skip()
    recompile(game, "Title.sc", ONLY_SPACE, ONLY_ESCAPE)
    assert skip() == skip(remembers=False)


def test_so_is_an_opening_whose_next_room_has_been_edited(skip, game):
    skip()
    recompile(game, "Outside.sc", "(super init:)", "(super init:) (Wait 0)")
    assert skip() == skip(remembers=False)
