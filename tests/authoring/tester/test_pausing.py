"""The tester pauses a game at a line or at a change, and steps it forwards and backwards."""

import pytest

from tests.authoring.tester.author import BY_THE_CAN, CRASH, Author, on_knock
from tests.support import recompile

KNOCK = """
    (= door 1)
    (= door (Twice door 5))
    (Print "One.")
    (= door 7)
"""
TWICE = """(procedure (Twice value extra missing &tmp sum [text 10])
    (= sum (+ value value))
    (StrCpy @text "twice")
    (return sum))
(procedure (Unlock"""


@pytest.fixture
def paused(game):
    """This author's game is paused at the first line of KNOCK."""
    recompile(game, "Outside.sc", "(procedure (Unlock", TWICE)
    on_knock(game, KNOCK)
    return Author(game, 1).break_at("Outside.sc", "(= door 1)").say("knock")


def is_at(author, text):
    return author.marked_line == author.line_of("Outside.sc", text)


def test_a_breakpoint_pauses_before_its_line_and_shows_the_stack(paused):
    tick = paused.timeline.now
    assert is_at(paused.wait(30), "(= door 1)")
    assert paused.timeline.now == tick
    rows = paused.rows()
    assert (rows["self"], rows["door"]) == ("outside", "towerDoor")
    assert rows["outside handleEvent:"] == paused.marked_line
    assert paused.click_row("User ").marked_line.startswith("User.sc:")


def test_steps_go_over_into_and_out_of_calls_and_back_again(paused):
    digests = [paused.game_digest()]
    assert is_at(paused.use("Next line"), "(Twice door 5)")
    digests.append(paused.game_digest())
    assert is_at(paused.use("Step in"), "(procedure (Twice")
    assert is_at(paused.use("Next line", "Next line", "Next line"), "(return sum)")
    shown = {"value": "1", "extra": "5", "missing": "not passed", "sum": "2", "[text 10]": '"twice"'}
    assert shown.items() <= paused.rows().items()
    assert is_at(paused.use("Line back"), "(StrCpy @text")
    assert is_at(paused.use("Step out"), "(Twice door 5)")
    assert is_at(paused.use("Next line"), '(Print "One.")')
    assert paused.rows()["door"] == "2"
    assert [paused.use("Line back").game_digest() for _ in digests] == digests[::-1]


def test_a_step_over_a_dialog_lets_the_game_run_and_a_step_back_undoes_it(paused):
    paused.use("Next line", "Next line")
    before = paused.game_digest()
    paused.use("Next line").wait(700)
    assert not paused.tester.shows_source
    assert paused.running.transcript.modal.text == "One."
    assert is_at(paused.press("enter"), "(= door 7)")
    assert is_at(paused.use("Line back"), '(Print "One.")')
    assert paused.game_digest() == before


def test_pausing_and_stepping_do_not_change_what_the_game_does(paused, game):
    plain = Author(game, 1).say("knock")
    paused.use("Step in", "Step in", "Step in", "Line back", "Step out", "Continue")
    while paused.timeline.now < plain.timeline.now:
        paused.wait(1)
    assert paused.game_digest() == plain.game_digest()


def test_play_goes_on_from_a_pause_in_the_past_and_can_be_kept(paused):
    paused.use("Continue").wait(20).press("enter").press("enter").press("left").wait(700)
    paused.tester.running_room.go_to(0)
    assert is_at(paused.use("Pause").wait(100), "(= door 1)")
    assert "paused at a line" in paused.use("Keep as test").message
    paused.press("enter").press("enter").press("enter").say("look sea")
    digest, length = paused.game_digest(), paused.timeline.length
    for position in (0, length):
        paused.tester.running_room.go_to(position)
    assert paused.game_digest() == digest
    assert "which passes" in paused.use("Keep as test").message


def test_a_question_leaves_the_game_paused_where_it_was(paused):
    before = paused.use("Next line").game_digest()
    assert "It changed" in paused.use("Variables").click_row("gRoomNumber").summary()
    assert paused.game_digest() == before
    assert is_at(paused.use("Next line"), '(Print "One.")')


def test_the_disassembly_is_stepped_by_instructions(paused):
    source = paused.use("Disassembly").tester.inspector.source
    assert paused.use("Next line").tester.inspector.source.marked_row == source.marked_row + 1
    assert is_at(paused.use("Disassembly"), "(= door 1)")


def test_a_watchpoint_pauses_just_after_the_change(author):
    author.use("Variables").click_row("gScore").click_row("Pause when it changes")
    author.walk(*BY_THE_CAN).say("take can")
    assert author.summary("Source") == "This line changed gScore from 0 to 5."
    source = author.tester.inspector.source
    assert "gScore" in source.listing.texts[source.marked_row]
    assert not author.use("Continue").wait(60).tester.debugger.pause


def test_a_breakpoint_in_a_room_that_is_not_loaded_yet_is_hit_as_the_ego_walks_in(author):
    author.break_at("Cottage.sc", "(super init:)").walk(56, 160, 400).press("up").wait(200)
    assert author.marked_line == author.line_of("Cottage.sc", "(super init:)")


def test_a_breakpoint_in_init_is_hit_on_entering_again_and_follows_its_line_through_an_edit(author):
    author.break_at("Outside.sc", "(gEgo init:)").use("Re-enter")
    assert is_at(author, "(gEgo init:)")
    assert is_at(author.use("Next line"), "(ScriptID KEEPER_SCRIPT)")
    assert is_at(author.use("Line back"), "(gEgo init:)")
    assert is_at(author.save("Outside.sc", "(super init:)", "(super init:)\n\n(= gScore 1)"), "(gEgo init:)")
    assert author.use("Continue").say("knock").running.transcript.modal


def test_a_line_without_code_takes_no_breakpoint(author):
    author.use("Source").tester.attempt(lambda: author.tester.toggle_breakpoint(1))
    assert "no code" in author.message
    assert not author.use("Show the room").tester.running_room.paused


@pytest.mark.parametrize("crash", [CRASH, "(gEgo setMotion: 0 horizon: 1)", "(ScriptID 77)"])
def test_a_crash_has_its_line_and_can_be_stepped_back_from(game, crash):
    on_knock(game, f"\n(= door 1)\n{crash}\n")
    author = Author(game, 1).say("knock")
    assert is_at(author.click_row("Show the line that failed"), crash)
    assert author.rows()["self"] == "outside"
    assert is_at(author.use("Line back", "Line back"), "(= door 1)")
    assert author.use("Continue").wait(5).timeline.crash


def test_a_game_has_no_hooks_left_once_the_last_breakpoint_is_removed(paused):
    paused.tester.attempt(next(row for row in paused.page().rows if row.value == "remove").on_click)
    paused.use("Next line", "Line back", "Continue").wait(5)
    assert paused.running.hooks.run is Author(paused.tester.room.game.path, 1).running.hooks.run


def test_a_breakpoint_on_a_heading_pauses_before_the_routine_has_done_anything(author):
    assert is_at(author.break_at("Outside.sc", "(method (init)").use("Re-enter"), "(= palette")


def test_a_step_from_the_last_line_of_a_clause_does_not_go_back_up_to_its_test_or_heading(game):
    recompile(game, "Outside.sc", '(Print "Everyone who lives here is outside, except the cat.")', "\n(= door 1)\n")
    author = Author(game, 1).break_at("Outside.sc", "(= door 1)").say("knock")
    assert not author.use("Next line").marked_line.startswith("Outside.sc")
