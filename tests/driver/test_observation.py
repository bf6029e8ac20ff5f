"""An observation holds what a player could notice, and two of them can be compared."""

from sci0 import Engine, Game
from sci0.driver.observation import Answer, Aspect, Observation, differences
from sci0.driver.transcript import Dialog


def in_the_cottage(game):
    engine = Engine.start_game(game)
    engine.enter_room(2, 1)
    return engine


def test_a_fire_that_flickers_is_no_difference(game):
    engine = in_the_cottage(game)
    before = Observation.of(engine.running)
    while (Observation.of(engine.running).screen == before.screen).all():
        engine.tick()
    assert differences(before, Observation.of(engine.running)) == []


def test_what_a_sentence_changes_is_put_in_words(game):
    engine = in_the_cottage(game)
    first_entry = len(engine.running.transcript.entries)
    before = Observation.of(engine.running, first_entry)
    engine.say("search the coat")
    found = {found.aspect: found for found in differences(before, Observation.of(engine.running, first_entry))}
    assert found[Aspect.ANSWER].before == "nothing"
    assert found[Aspect.INVENTORY].before.startswith("without ")
    assert found[Aspect.SCREEN].area.any()


def test_an_icon_is_known_by_the_cel_that_is_drawn(game):
    def answer(loop, cel):
        return Answer.of(Dialog(0, 0, "", icons=((3, loop, cel),)), Game(game))

    assert answer(-13710, -13666) == answer(80, 99) != answer(0, 0)
