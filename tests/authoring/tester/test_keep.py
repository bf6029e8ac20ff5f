"""These tests press Keep as test, and run the tests that it writes."""

import shutil

import pytest

from sci0.authoring.tester import keep
from sci0.authoring.tester.mouse import WhichButton
from sci0.driver.actions import RIGHT_BUTTON
from sci0.errors import Sci0Error
from tests.authoring.tester.author import BY_THE_CAN, CRASH, Author, on_knock
from tests.support import recompile, save_picture, source_lines

LONG_ANSWER = "This answer goes on for far longer than the forty-eight characters of a short one, as most do."


def kept(author):
    """This function presses Keep as test, and returns the text of the newest scene."""
    assert "Kept as" in author.use("Keep as test").message
    return max(author.tester.tests_folder.glob("room-*.scene"), key=lambda scene: len(scene.name)).read_text()


def test_a_kept_test_reads_like_play_and_fails_when_a_script_or_wall_changes(sci0, author, game, tmp_path):
    author.walk(*BY_THE_CAN).say("take can").press("enter").walk(215, 158).walk(56, 160, 260).press("up").wait(150)
    text = kept(author.say("search pockets"))
    assert "which passes" in author.message
    assert '(WalkTo 262 168)\n(Say "take can")\n(Assert (Printed "You pick up the oil can. It is empty."))' in text
    assert "(WaitUntil (== (CurrentRoom) 2)" in text
    assert len(text.splitlines()) < 20
    assert sci0("test", "tests", "--game", game).code == 0
    walled = shutil.copytree(game, tmp_path / "walled")
    save_picture(walled, 1, *source_lines(game, 1), "colour-off", "control 15", "line 240,0 240,189")
    recompile(game, "Cottage.sc", "Under some string", "Under a herring")
    assert [sci0("test", "tests", "--game", changed).code for changed in (walled, game)] == [1, 1]


@pytest.mark.parametrize("exact", [False, True], ids=["readable", "exact"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("as most do.", "as most don't."),
        ("as most do.", "as most do. And more."),
        ("far longer", "much longer"),
        ("Keeper says", "Gull says"),
        ('(Print "Second.")', '(Print "Second!")'),
        ('(Print "Second.")', '(Print "Second.") (Print "Inserted.")'),
        ('(Print "Last.")', '(Print "Last.") (Print "Added.")'),
        ("Stay", "Remain"),
        ("(= door door)", '(Print "It used to say nothing.")'),
    ],
)
def test_any_change_to_what_the_game_says_fails_a_kept_test(sci0, game, monkeypatch, exact, old, new):
    if exact:
        monkeypatch.setattr(keep, "readable_lines", lambda *_, **__: ["(Assert FALSE)"])
    on_knock(game, f'(Print "{LONG_ANSWER}" #title "Keeper says") (Print "Second.") (Print "Last.") (return)')
    recompile(game, "Outside.sc", '(Print (if (Done dLit) "It is lit." else "Not from down here."))', "(= door door)")
    recompile(game, "Outside.sc", "(Print (door description?))", '(Print "Well?" #button "Stay" 1)')
    author = Author(game, 1).say("knock").press("enter").press("enter").press("enter").say("look door").press("enter")
    author.say("look sea").press("enter").say("light lamp")
    assert ('(Say "knock")' not in kept(author)) == exact
    assert sci0("test", "tests", "--game", game).code == 0
    recompile(game, "Outside.sc", old, new)
    assert sci0("test", "tests", "--game", game).code == 1


def test_a_test_is_kept_after_entering_again_and_never_over_another(sci0, author, game, tmp_path):
    author.use("Keep as test").walk(*BY_THE_CAN).say("take can").press("enter").use("Re-enter").say("look can")
    assert "Empty, except" in kept(author)
    assert (tmp_path / "tests" / "room-001-2.scene").exists()
    assert "2 passed" in sci0("test", "tests", "--game", game).out


def test_only_the_earlier_play_that_a_test_needs_is_carried_over_and_explained(author):
    author.walk(*BY_THE_CAN).say("take can").press("enter").tester.enter(2)
    lines = kept(author.say("look can")).splitlines()
    carried_over = lines[lines.index("(SkipOpening)") + 1 : lines.index("(EnterRoom 2)")]
    assert carried_over == [
        "; Earlier play had changed the following, and this test goes differently without each of them.",
        "(= gScore 5)  ; A new game has 0.",
        '((gInv at: 0) owner: gEgo)  ; The ego carries the item "Oil can".',
    ]


def test_a_test_that_is_kept_after_choosing_a_room_does_not_set_the_time_of_day(whole_game, tmp_path):
    author = Author(whole_game, 22, tests=tmp_path).wait(400)
    author.tester.enter(50)
    assert author.timeline.start.progress.values
    lines = kept(author.say("look")).splitlines()
    assert lines[1:3] == ["(StartGame)", "(EnterRoom 50)"]


def test_a_crash_is_kept_as_a_test_that_fails_and_opens_again(sci0, game, tmp_path):
    on_knock(game, CRASH)
    author = Author(game, 1).say("knock")
    assert "fails until" in author.use("Keep as test").message
    assert [path.name for path in (tmp_path / "tests").iterdir()] == ["room-001.scene"]
    assert sci0("test", "tests", "--game", game).code == 1
    reopened = Author(game, None, scene=tmp_path / "tests" / "room-001.scene")
    assert author.timeline.crash.reason in reopened.first_paragraph()


def test_play_that_quits_the_game_is_kept_as_a_test_that_expects_it(sci0, game):
    on_knock(game, "(= gQuit TRUE)")
    author = Author(game, 1).say("knock").press("enter")
    assert author.running.has_quit
    assert "(WaitForQuit)" in kept(author)
    assert sci0("test", "tests", "--game", game).code == 0


@pytest.mark.parametrize("refused", ["end.png", "expected.json", "room-001.scene"])
def test_a_file_that_cannot_be_written_leaves_no_part_of_a_test(author, tmp_path, monkeypatch, refused):
    def write_bytes(path, data, write=keep.write_bytes):
        if path.name == refused and path.is_relative_to(tmp_path):
            raise Sci0Error(f"{path}: cannot write")
        write(path, data)

    monkeypatch.setattr(keep, "write_bytes", write_bytes)
    assert "cannot write" in author.say("look sea").use("Keep as test").message
    assert list(tmp_path.glob("tests/*")) == []


def test_play_that_goes_another_way_when_repeated_leaves_no_test(author, tmp_path):
    author.running.named("oilCan")["x"] = author.position[0]  # the input log knows nothing of this
    author.running.named("oilCan")["y"] = author.position[1]
    assert "No test was kept" in author.say("take can").use("Keep as test").message
    assert not (tmp_path / "tests").exists()


def test_only_the_play_up_to_the_tick_on_view_is_kept(author):
    author.say("look sea").press("enter", 200).say("knock").use("Back")
    text = kept(author)
    assert "look sea" in text
    assert "knock" not in text


def test_a_drag_and_a_changed_global_are_kept(author):
    author.use("Move").drag(author.position, BY_THE_CAN).use("Variables").tester.search = "gscore"
    author.page().rows[0].on_click()
    author.tester.finish_edit("7")
    assert '(gEgo posn: 262 168)\n(= gScore 7)\n(Say "take can")' in kept(author.say("take can"))


def test_a_fan_games_room_is_played_and_kept(whole_game, tmp_path):
    author = Author(whole_game, 22, tests=tmp_path)
    author.say("look at the sign").press("enter").click(28, 80, WhichButton.RIGHT, RIGHT_BUTTON)
    author.press("enter").press("enter").press("left").wait(300)
    assert "(WalkToEdge EDGE_LEFT)\n(WaitUntil (== (CurrentRoom) 50)" in kept(author)


def test_a_random_rebuff_is_asserted_whole_and_leaves_a_kept_test_readable(whole_game, tmp_path):
    author = Author(whole_game, 44, tests=tmp_path)
    for _ in range(3):
        author.wait(90).say("12").press("enter")
    lines = [line for line in kept(author.say("look")).splitlines() if not line.startswith(";")]
    answers = [lines[index + 1] for index, line in enumerate(lines) if line.startswith("(Say ")]
    assert [answer.partition('"')[0] for answer in answers] == ["(Assert (Printed "] * 4


@pytest.mark.parametrize("folder", ["tests", "elsewhere"])
def test_play_is_kept_after_a_scene_that_includes_another_and_has_its_own_end(sci0, game, tmp_path, folder):
    scene = tmp_path / folder / "first.scene"
    scene.parent.mkdir()
    scene.write_text('(include opening) (Snapshot "End")')
    scene.with_name("opening.scene").write_text("(StartGame) (EnterRoom 1)")
    assert "which passes" in Author(game, None, scene=scene).say("look sea").use("Keep as test").message
    assert sci0("test", "tests/room-001.scene", "--game", game).code == 0
