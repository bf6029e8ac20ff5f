"""The room tester on a running game, without a window."""

import shutil
from concurrent.futures import Future

import numpy as np
import pytest

from sci0 import Game, Sci0Error
from sci0.authoring.crews import in_background
from sci0.authoring.tester import pointing, view
from sci0.authoring.tester import session as sessions
from sci0.authoring.tester.findings import Verdict
from sci0.authoring.tester.pointing import Mouse
from sci0.authoring.tester.start import Start
from sci0.authoring.tester.state import Tab
from sci0.formats.container import build_patch
from sci0.formats.settings import settings_of
from sci0.kernel.sprite import HIDE
from tests.authoring.tester.authors import Author, recompile
from tests.support import DEMO, save_picture, source_lines

BY_THE_CAN, CAN = (262, 168), (284, 164)


@pytest.fixture
def author(game):
    return Author(game, 1)


def test_the_room_opens_with_control_where_it_was_asked():
    author = Author(DEMO, 1, previous=2, settings=(("gScore", 7),))
    assert (author.rows("o")["Position"], author.rows("o")["May walk"], author.rows("g")["gScore"]) == (
        "58,153",
        "yes",
        "7",
    )


def test_a_start_scene_is_played_first(game):
    (game / "sci0.toml").write_text('[room]\nstart = "opening.scene"')
    (game / "opening.scene").write_text('(StartGame) (EnterRoom 1) (WalkTo 262 168) (Say "take can")')
    assert Author(game, 2, scene=settings_of(Game(game)).start).rows("o")["Carries"] == "Oil can"


@pytest.mark.parametrize("text", ["[room]\nstart = 1", "[room]\nbegin = 'a'", "room = 1", "start = 'a'"])
def test_wrong_settings_are_refused(sci0, game, text):
    (game / "sci0.toml").write_text(text)
    assert sci0("room", game, 1).refuses("sci0.toml", "[room]")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["1", "--set", "gScor=1"], "did you mean gScore"),
        (["1", "--set", "gScore"], "NAME=VALUE"),
        (["1", "--set", "gScore=70000"], "no value"),
        (["1", "--picture", "--from", "2"], "need the running game"),
        (["77"], "no pic.077"),
        (["one"], "neither a number"),
        ([], "a room's number"),
    ],
)
def test_wrong_commands_are_refused(sci0, arguments, words):
    assert sci0("room", DEMO, *arguments).refuses(words)


def test_a_scene_that_starts_no_game_is_refused(tmp_path):
    (tmp_path / "a.scene").write_text("(Log 1)")
    with pytest.raises(Sci0Error, match=r"has no \(StartGame"):
        Start(scene=tmp_path / "a.scene").begin(Game(DEMO))


@pytest.mark.parametrize("key", "2345braut,")
def test_each_look_changes_the_running_room(key):
    author = Author(DEMO, 1)
    before = author.looks()
    author.use(key)
    assert author.looks() != before


def test_the_pointer_reads_the_planes_and_the_cast(author):
    pointing.point(author.tester, CAN)
    assert view.readout(author.tester).split()[-2:] == ["ctlBLACK", "oilCan"]
    author.use("3")
    assert ("ctlWHITE", True) in view.legend(author.tester)


def test_what_is_hidden_is_not_pointed_at(author):
    author.live.named("oilCan")["signal"] |= HIDE
    pointing.point(author.wait(20).tester, CAN)
    assert "oilCan" not in view.readout(author.tester)


def test_a_drag_measures_or_moves(author):
    author.use("i").drag((30, 20), (10, 50)).use("w")
    assert author.tester.clipboard == "(gEgo inRect: 10 20 30 50)"
    before = author.use("p", "m").screen()
    author.drag(CAN, (200, 170))
    assert author.tester.to_copy == "(oilCan posn: 200 174)"
    assert not np.array_equal(author.screen(), before)


def test_a_click_gives_an_objects_properties_or_a_pixels_history(author):
    author.use("i").click(*CAN)
    assert (author.page().heading, author.rows()["x"]) == ("oilCan", "284")
    author.click(150, 20)
    author.page().rows[0].act()
    assert (author.tester.tab, author.tester.scrubbed is not None) == (Tab.PIXEL, True)


def test_a_global_is_found_and_changed(author):
    author.use("g").tester.search = "gscore"
    author.page().rows[0].act()
    assert not author.tester.attempt(lambda: author.tester.accept("many"))
    author.tester.accept("$10")
    assert author.live.globals["gScore"] == 16


def test_a_sentence_shows_its_words_and_who_claimed_it(author):
    author.say("get can").press("enter").say("frobnicate")
    text = " ".join(text for text, _ in author.use("d").page().text)
    assert "(Said 'get/can') claimed it, for oilCan in script 1 (Outside)" in text
    assert text.index("did not understand") < text.index("get (verb)")


def test_the_rooms_script_is_checked(game):
    recompile(game, "Outside", '(Print "Everyone who', '(DrawPic 77) (Print "Everyone who')
    author = Author(game, 2)
    assert author.use("v").page().text[0][0] == "No errors or warnings."
    author.tester.enter(1)
    assert "missing-resource" in author.use("v").page().text[0][0]


def test_the_room_goes_on_while_it_is_checked(author, game):
    asked = []
    author.tester.checks.ask = lambda question: asked.append((question, Future())) or asked[-1][1]
    assert author.use("v").page().text[0][0] == "Checking..."
    recompile(game, "Outside", '(Print "Everyone who', '(DrawPic 77) (Print "Everyone who')
    author.tester.reload()
    assert (author.wait(5).page().text[0][0], len(asked)) == ("Checking...", 1)
    asked[0][1].set_result(Verdict([]))
    assert (author.wait(1).page().text[0][0], len(asked)) == ("Checking...", 2)
    with in_background() as elsewhere:
        asked[1][1].set_result(elsewhere.submit(asked[1][0]).result())
    assert "missing-resource" in author.wait(1).page().text[0][0]


def test_a_thumbnail_says_why_it_is_blank(author, game):
    save_picture(game, 2, "colour 0", "fill 0,0")
    author.tester.reload()
    assert author.use("l").page().rows[1].thumbnail() == "picture is all black"


def test_every_room_of_a_fan_game_opens_or_says_why_not(whole_game):
    rows = {int(row.label.split()[0]): row for row in Author(whole_game, 22).use("l").page().rows}
    assert (rows[11].thumbnail(), rows[1].label) == ("pic.011 is missing", "1   rm001 Background")
    game = Game(whole_game)
    begun = ((room, Start(room).begin(game)) for room, row in rows.items() if "missing" not in str(row.thumbnail()))
    refused = {room: str(each.trouble) for room, each in begun if each.trouble or each.live.room_number != room}
    assert list(refused) == [113] and "Out of heap" in refused[113]  # as on Sierra's interpreter


def test_the_heap_keeps_its_low_mark(author):
    free = author.session.free_heap
    author.say("look sea").press("enter")
    assert author.session.lowest_heap < author.session.free_heap == free
    assert author.rows("e")["the stack"] == "4,098"


def test_the_list_of_rooms_is_searched_and_keeps_the_globals(author):
    author.live.globals["gScore"] = 9
    author.use("l").tester.search = "cott"
    (row,) = author.page().rows
    row.act()
    assert (author.live.room_number, author.live.globals["gScore"], row.thumbnail().pixels.shape) == (2, 9, (190, 320))
    assert author.rows("o")["Came from"] == "no other room"


def test_pause_step_and_fast(author):
    now, cycles = author.session.now, author.live.cycles
    assert author.use("p").wait(20).session.now == now
    assert author.use("s").live.cycles == cycles + 1
    now = author.session.now
    assert author.use("p", "right").wait(10).session.now == now + 80


def test_any_moment_comes_back_to_the_byte(author):
    states = {}
    author.each_tick = lambda: states.update({author.session.now: author.state()})
    author.walk(*BY_THE_CAN).say("take can").wait(700).press("enter").press("escape").press("escape").use("m")
    author.drag(author.place, (56, 160)).press("up").wait(200)
    acted = {done.tick for done in author.session.past.deeds}
    assert author.live.room_number == 2
    for tick in [tick for tick in states if tick not in acted][::-37]:
        author.session.go_to(tick)
        assert author.state() == states[tick]


def test_the_past_replays_until_a_deed_takes_over(author):
    author.walk(*BY_THE_CAN)
    author.session.go_to(0)
    assert author.wait(200).place == BY_THE_CAN
    author.session.go_to(0)
    assert author.press("centre").wait(200).place != BY_THE_CAN


def test_time_leads_back_through_the_rooms_that_were_chosen(author):
    timeline, states = author.tester.running.timeline, {}
    author.each_tick = lambda: states.update({timeline.position: author.state()})
    for number in (2, 1, 2, 1, 2):
        author.walk(200, 170, 30).tester.enter(number)
    author.each_tick = lambda: None
    for position in list(states)[-2::-23]:
        timeline.go_to(position)
        assert author.state() == states[position]
    end = timeline.end
    assert author.wait(end - timeline.position).live.room_number == 2 and timeline.position == end
    timeline.go_to(10)
    assert author.press("left", 400).live.room_number == 1 and timeline.end == timeline.position == 410


def test_time_leads_back_from_a_crash_into_the_scene(game, tmp_path):
    recompile(game, "Outside", '(Print "Everyone who', '(gScore init:) (Print "Everyone who')
    scene = tmp_path / "crash.scene"
    scene.write_text('(StartGame) (EnterRoom 2) (Wait 9) (EnterRoom 1) (WalkTo 262 168) (Wait 200) (Say "knock")')
    author = Author(game, None, scene=scene)
    timeline, crash = author.tester.running.timeline, str(author.session.crash)
    crashed_at = timeline.position
    assert (author.use("left").session.crash, author.place) == (None, BY_THE_CAN)
    assert str(author.use("p").wait(200).session.crash) == crash
    author.tester.enter(3)
    assert (author.session.crash, author.live.room_number) == (None, 3)
    timeline.go_to(10)
    assert author.live.room_number == 2
    timeline.go_to(crashed_at - 100)
    taken_over = author.say("take can").press("enter", 300).state()
    assert (author.session.crash, author.live.globals["gScore"]) == (None, 5)
    end = timeline.end
    timeline.go_to(0)
    timeline.go_to(end)
    assert author.state() == taken_over
    assert "Re-enter first" in author.use("k").tester.message
    assert "which passes" in author.use("n", "k").tester.message


def test_checkpoints_stay_under_their_cap(author, monkeypatch):
    monkeypatch.setattr(sessions, "MOST_CHECKPOINT_BYTES", 4 * author.live.checkpoint().checkpoint.size)
    early = author.wait(700).state(), author.session.now
    author.wait(6000).session.go_to(early[1])
    assert author.state() == early[0]
    assert len(author.session._stops) <= 4


def test_a_saved_picture_shows_at_once_even_under_a_dialog(author, game):
    author.say("look sea").use("p")
    before, dialog, free = author.screen(), author.in_a_window(), author.live.free_heap
    save_picture(game, 1, "colour 5", "fill 0,0")
    author.tester.reload()
    assert author.screen()[20, 5] == 5
    assert np.array_equal(author.screen()[dialog], before[dialog]) and author.live.free_heap == free
    assert author.press("enter").screen()[90, 160] == 5
    author.session.go_to(0)
    assert author.screen()[20, 5] == 5


def test_what_scripts_drew_stays_on_a_saved_picture(game):
    drawing = """(Display "Gone" dsCOORD 5 60 dsBACKGROUND 0) (DrawCel 1 0 0 100 20 15)
        (Graph grFILL_BOX 20 20 30 30 5 0 0 4) (Graph grDRAW_LINE 40 0 40 50 12 -1 -1)
        (= gScore (Display "Brief" dsCOORD 200 20 dsBACKGROUND 2 dsSAVEPIXELS))"""
    recompile(game, "Outside", '(Print "Everyone who', f'{drawing} (Print "Everyone who')
    save_picture(game, 1, "colour 0", "fill 0,0")
    author = Author(game, 1).say("knock").press("enter")
    kernel = author.live.machine.kernel
    before = kernel.graph.memory[:, 10:].copy()
    save_picture(game, 1, "colour 5", "fill 0,0")
    author.tester.reload()
    shown, drawn = author.screen()[10:], before[0, :80] > 0
    assert (shown[60, 5], shown[25, 25], shown[40, 25], shown[10, 60]) == (0, 0, 12, 5)
    assert drawn[20:50, 100:130].any() and np.array_equal(kernel.graph.memory[0, 10:90][drawn], before[0, :80][drawn])
    assert np.array_equal(kernel.graph.memory[1:3, 10:90], before[1:3, :80]) and before[2, 25, 25] == 4
    kernel.graph.restore(kernel.hunk.find(author.live.globals["gScore"]))
    assert kernel.graph.memory[0, 30, 200] == 5


def test_painting_the_same_picture_again_changes_nothing(author, game):
    before = author.walk(*BY_THE_CAN).say("look sea").screen()
    save_picture(game, 1, *source_lines(game, 1), "colour 1")
    author.tester.reload()
    assert author.tester.message == "pic.001 changed."
    assert np.array_equal(author.screen(), before)


@pytest.mark.parametrize(("kind", "number", "other"), [("view", 1, 2), ("font", 1, 0)])
def test_a_saved_view_or_font_shows_at_once(author, game, kind, number, other):
    number = author.live.ego["view"] if kind == "view" else number
    before = author.say("look sea").use("p").screen()
    (game / f"{kind}.{number:03}").write_bytes(build_patch(Game(game).read(kind, other), kind))
    author.tester.reload()
    assert not np.array_equal(author.screen(), before)
    assert author.live.transcript.last_print.startswith("Calm")


def test_half_a_save_is_waited_out(author, game):
    before = author.use("p").screen()
    (game / "pic.001").write_bytes(b"\x81\x00\xf0")
    author.tester.reload()
    assert author.tester.save_unread and "truncated" in author.tester.message
    assert np.array_equal(author.screen(), before)


def test_a_recompile_or_a_mended_crash_keeps_place_globals_and_things(author, game):
    author.walk(*BY_THE_CAN).say("take can").press("enter")
    recompile(game, "Outside", '(Print "Everyone who', '(gScore init:) (Print "Everyone who')
    author.tester.reload()
    author.say("knock")
    assert "Not an object" in author.page().text[0][0]
    recompile(game, "Outside", '(gScore init:) (Print "Everyone who', '(Print "Nobody who')
    author.tester.reload()
    assert (author.place, author.live.globals["gScore"], author.rows("o")["Carries"]) == (BY_THE_CAN, 5, "Oil can")
    assert author.say("knock").live.transcript.last_print.startswith("Nobody who")


def test_going_back_undoes_a_crash(game):
    recompile(game, "Outside", '(Print "Everyone who', '(gScore init:) (Print "Everyone who')
    author = Author(game, 1).wait(200).say("knock")
    assert author.session.crash
    assert author.use("left").session.crash is None


def play_a_puzzle(author):
    author.walk(*BY_THE_CAN).say("take can").press("enter").walk(215, 158).walk(56, 160, 260).press("up").wait(150)
    return author.say("search pockets").use("k")


def test_a_kept_test_reads_like_play_and_fails_when_a_script_or_wall_changes(sci0, author, game, tmp_path):
    assert "which passes" in play_a_puzzle(author).tester.message
    text = (tmp_path / "tests" / "room-001.scene").read_text()
    assert '(WalkTo 262 168)\n(Say "take can")\n(Assert (StrContains (LastPrint) "You pick up the oil can.' in text
    assert "(WaitUntil (== (CurrentRoom) 2)" in text and len(text.splitlines()) < 20
    assert sci0("test", "tests", "--game", game).code == 0
    walled = shutil.copytree(game, tmp_path / "walled")
    save_picture(walled, 1, *source_lines(game, 1), "colour-off", "control 15", "line 240,0 240,189")
    recompile(game, "Cottage", "Under some string", "Under a herring")
    assert [sci0("test", "tests", "--game", each).code for each in (walled, game)] == [1, 1]


def test_a_test_is_kept_after_entering_again_and_never_over_another(sci0, author, game, tmp_path):
    author.use("k").walk(*BY_THE_CAN).say("take can").press("enter").use("n").say("look can").use("k")
    assert "Empty, except" in (tmp_path / "tests" / "room-001-2.scene").read_text()
    assert "2 passed" in sci0("test", "tests", "--game", game).out


def test_a_crash_is_kept_as_a_test_that_fails_and_opens_again(sci0, game, tmp_path):
    recompile(game, "Outside", '(Print "Everyone who', '(gScore init:) (Print "Everyone who')
    assert "fails until" in Author(game, 1).say("knock").use("k").tester.message
    assert sci0("test", "tests", "--game", game).code == 1
    assert "Not an object" in Author(game, None, scene=tmp_path / "tests" / "room-001.scene").page().text[0][0]


def test_a_fan_games_room_is_played_and_kept(whole_game, tmp_path):
    author = Author(whole_game, 22, tests=tmp_path)
    author.say("look at the sign").press("enter").click(28, 80, Mouse.RIGHT, 3).press("enter").press("enter")
    author.press("left").wait(300).use("k")
    assert "(WalkToEdge EDGE_LEFT)\n(WaitUntil (== (CurrentRoom) 50)" in (tmp_path / "room-022.scene").read_text()


def test_a_random_rebuff_leaves_a_kept_test_readable(whole_game, tmp_path):
    author = Author(whole_game, 44, tests=tmp_path)
    for _ in range(3):
        author.wait(90).say("12").press("enter")
    author.say("look").use("k")
    text = (tmp_path / "room-044.scene").read_text()
    assert text.count("the answer varies") == 3 and '(Say "look")\n(Assert (StrContains' in text


def test_a_saved_text_shows_in_the_open_dialog(whole_game, tmp_path):
    game = shutil.copytree(whole_game, tmp_path / "game", copy_function=shutil.copyfile)
    game.chmod(0o755)
    author = Author(game, 22).say("look at the sign")
    (game / "text.022").write_bytes(build_patch(Game(game).read("text", 22).replace(b"lightning", b"door"), "text"))
    author.tester.reload()
    assert "door bolt" in author.live.transcript.modal.text


@pytest.mark.parametrize("folder", ["tests", "elsewhere"])
def test_play_is_kept_after_a_scene_that_includes_another_and_has_its_own_end(sci0, game, tmp_path, folder):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "opening.scene").write_text("(StartGame) (EnterRoom 1)")
    (scene := tmp_path / folder / "first.scene").write_text('(include opening) (Snapshot "End")')
    assert "which passes" in Author(game, None, scene=scene).say("look sea").use("k").tester.message
    assert sci0("test", "tests/room-001.scene", "--game", game).code == 0
