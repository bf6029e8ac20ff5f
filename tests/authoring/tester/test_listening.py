"""These tests use the Sounds page, and check what the tester would let the author hear."""

from sci0 import Game
from sci0.formats.container import build_patch
from tests.authoring.tester.author import CRASH, Author, on_knock
from tests.support import DEMO


def sound_row(author, number):
    return next(row for row in author.page("Sounds").rows if row.label.split()[0] == str(number))


def test_the_tester_says_which_sound_the_game_is_playing(author):
    number = author.running.sound.now_playing().number
    assert author.rows("Room")["Sound"].startswith(f"sound.{number:03}, looping")
    assert sound_row(author, number).value == "in the game"


def test_any_sound_is_played_even_in_a_pause_and_its_last_cue_is_shown(author):
    before = author.use("Pause").game_digest()
    assert not author.tester.sound.is_audible
    sound_row(author, 1).on_click()
    assert author.tester.sound.is_audible
    notes = set()
    while author.tester.sound.preview:
        notes.add(author.page().note)
        author.wait(1)
    assert any("sound.001, no cue yet" in note for note in notes)
    assert any("sound.001, last cue" in note for note in notes)
    assert author.game_digest() == before
    assert not author.tester.sound.is_audible


def test_a_second_click_stops_a_sound_of_a_picture_alone():
    author = Author(DEMO, 1, picture=True)
    sound_row(author, 5).on_click()
    assert sound_row(author.wait(10), 5).value == "listening"
    sound_row(author, 5).on_click()
    assert author.tester.sound.scheduler is None


def test_a_saved_sound_is_heard_at_once_in_the_game_and_in_a_preview(author, game):
    def writes(listener):
        listener.tester.sound.scheduler.take_writes()
        return listener.wait(120).tester.sound.scheduler.take_writes()

    number = author.running.sound.now_playing().number
    previewer, unchanged, unchanged_previewer = (Author(game, 1) for _ in range(3))
    for listener in (previewer, unchanged_previewer):
        sound_row(listener, number).on_click()
    other = 5 if number != 5 else 6
    (game / f"sound.{number:03}").write_bytes(build_patch(Game(game).read("sound", other), "sound"))
    assert author.reload().message == f"sound.{number:03} changed."
    assert writes(author) != writes(unchanged)
    assert writes(previewer.reload()) != writes(unchanged_previewer)


def test_time_goes_back_to_before_a_sound_was_replaced_by_a_shorter_one(author, game):
    number = author.wait(1300).running.sound.now_playing().number
    (game / f"sound.{number:03}").write_bytes(build_patch(Game(game).read("sound", 3), "sound"))
    author.reload().wait(10).use("Back", "Pause").wait(300)
    assert (author.timeline.crash, author.tester.message_is_error) == (None, False)
    assert author.running.sound.now_playing().number == number


def test_a_crashed_game_is_silent(game):
    on_knock(game, CRASH)
    author = Author(game, 1)
    assert author.tester.sound.is_audible
    assert not author.say("knock").tester.sound.is_audible
