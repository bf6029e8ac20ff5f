"""These tests open the tester in each way that the command line offers."""

import pytest

from sci0 import Game, Sci0Error
from sci0.authoring.tester.start import Start, Startup
from sci0.formats.settings import settings_of
from tests.authoring.tester.author import Author
from tests.support import DEMO


def test_the_room_opens_with_control_where_it_was_asked():
    author = Author(DEMO, 1, previous=2, settings=(("gScore", 7),))
    assert author.rows("Room")["Position"] == "58,153"
    assert author.rows("Room")["May walk"] == "yes"
    assert author.rows("Variables")["gScore"] == "7"


def test_a_start_scene_is_played_first(game):
    (game / "sci0.toml").write_text('[room]\nstart = "opening.scene"')
    (game / "opening.scene").write_text('(StartGame) (EnterRoom 1) (WalkTo 262 168) (Say "take can")')
    assert Author(game, 2, scene=settings_of(Game(game)).start).rows("Room")["Carries"] == "Oil can"


@pytest.mark.parametrize("text", ["[room]\nstart = 1", "[room]\nbegin = 'a'", "room = 1", "start = 'a'"])
def test_wrong_settings_are_refused(sci0, game, text):
    (game / "sci0.toml").write_text(text)
    assert sci0("room", game, 1).refuses("sci0.toml", "[room]")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["1", "--set", "gScor=1"], "did you mean gScore"),
        (["1", "--set", "gScore"], "NAME=VALUE"),
        (["1", "--set", "gScore=70000"], "not a value"),
        (["1", "--picture", "--from", "2"], "need the running game"),
        (["77"], "no pic.077"),
        (["one"], "neither a number"),
    ],
)
def test_wrong_commands_are_refused(sci0, arguments, words):
    assert sci0("room", DEMO, *arguments).refuses(words)


@pytest.mark.parametrize("arguments", [[], ["1"]])
def test_a_zipped_game_is_to_be_unpacked(sci0, tmp_path, arguments):
    (tmp_path / "game.zip").write_bytes(b"PK\3\4\0\0")
    assert sci0("room", "game.zip", *arguments).refuses("unpack it")


def test_a_scene_that_starts_no_game_is_refused(tmp_path):
    (tmp_path / "a.scene").write_text("(Log 1)")
    with pytest.raises(Sci0Error, match=r"has no \(StartGame"):
        Startup(Start(scene=tmp_path / "a.scene"), Game(DEMO))


def test_a_scene_that_fails_is_opened_where_it_failed(tmp_path):
    (tmp_path / "a.scene").write_text("(StartGame) (EnterRoom 2) (Assert (== gScore 1)) (EnterRoom 1)")
    author = Author(DEMO, None, scene=tmp_path / "a.scene")
    assert (author.running.room_number, author.timeline.crash) == (2, None)
    assert "a.scene" in author.message


def test_every_room_of_a_fan_game_opens_or_says_why_not(whole_game):
    rows = {int(row.label.split()[0]): row for row in Author(whole_game, 22).page("Rooms").rows}
    assert rows[11].thumbnail() == "pic.011 is missing"
    assert rows[1].label == "1   rm001 Background"
    game = Game(whole_game)
    refused = {}
    for number in (number for number, row in rows.items() if "missing" not in str(row.thumbnail())):
        startup = Startup(Start(number), game)
        if startup.problem or startup.running.room_number != number:
            refused[number] = startup.problem
    assert list(refused) == [113]
    assert refused[113].kind.name == "OUT_OF_HEAP"  # as on Sierra's interpreter
