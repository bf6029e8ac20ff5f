"""These tests look into a running room with the tester's planes, tools and pages."""

from concurrent.futures import Future

import numpy as np
import pytest

from sci0.authoring.pool import ProcessPool
from sci0.authoring.tester import mouse, view
from sci0.authoring.tester.background_checks import CheckOutcome, CheckRequest
from sci0.authoring.tester.elements import RowKind
from sci0.authoring.tester.state import Tab
from sci0.graphics.planes import CONTROL, WHITE
from sci0.kernel.sprite import HIDE
from tests.authoring.tester.author import BY_THE_CAN, CAN, VIEWS, Author, on_knock
from tests.support import DEMO, save_picture


@pytest.mark.parametrize("button", VIEWS)
def test_each_view_changes_what_is_shown(button):
    author = Author(DEMO, 1)
    before = author.shown()
    assert author.use(button).shown() != before


def test_the_pointer_reads_the_planes_and_the_cast(author):
    mouse.point(author.tester, CAN)
    first, *_, last = view.pointer_line(author.tester).split()
    assert (first, last) == ("oilCan", "ctlBLACK")
    author.use("Control")
    assert list(view.legend(author.tester).values()) == ["ctlBLACK", "ctlGREEN", "ctlMAROON", "ctlWHITE"]


def test_the_control_overlay_leaves_most_of_the_room_as_it_is(author):
    room = view.image(author.tester).rgb()
    is_changed = (view.image(author.use("Control over the room").tester) != room).any(axis=2)
    is_wall = author.tester.room.kernel.graph.memory[CONTROL] == WHITE
    assert 0.1 < is_changed[is_wall].mean() < 0.25
    assert is_changed[~is_wall].mean() < 0.1


def test_the_cast_is_listed_with_its_views_in_words(author):
    assert author.rows("Objects")["keeper"].startswith("view 1, loop 0, cel ")


def test_what_is_hidden_is_not_pointed_at(author):
    author.running.named("oilCan")["signal"] |= HIDE
    mouse.point(author.wait(20).tester, CAN)
    assert "oilCan" not in view.pointer_line(author.tester)


def test_a_drag_measures_or_moves(author):
    author.use("Inspect").drag((30, 20), (10, 50)).use("Copy")
    assert author.tester.clipboard == "(gEgo inRect: 10 20 30 50)"
    before = author.use("Pause", "Move").screen()
    author.drag(CAN, (200, 170))
    assert author.tester.text_to_copy == "(oilCan posn: 200 174)"
    assert not np.array_equal(author.screen(), before)


def test_a_click_gives_an_objects_properties_or_a_pixels_history(author):
    author.use("Inspect").click(*CAN)
    assert (author.page().heading, author.rows()["x"]) == ("oilCan", "284")
    author.click(150, 20)
    author.page().rows[0].on_click()
    assert author.tester.tab is Tab.PIXEL
    assert author.tester.last_command is not None


def test_a_global_is_found_and_changed(author):
    author.use("Variables").tester.search = "gscore"
    author.page().rows[0].on_click()
    assert not author.tester.attempt(lambda: author.tester.finish_edit("many"))
    author.tester.finish_edit("$10")
    assert author.running.globals["gScore"] == 16


def test_a_changed_property_shows_even_in_a_paused_game(author):
    before = author.use("Inspect").click(*CAN).use("Pause").screen()
    author.tester.search = "x"
    author.page().rows[0].on_click()
    author.tester.finish_edit("200")
    assert author.running.named("oilCan")["x"] == 200
    assert not np.array_equal(author.screen(), before)


def test_a_sentence_shows_its_words_and_who_claimed_it(author):
    sentence, words, spec, answer = author.say("get can").press("enter").page("Said").rows
    assert (sentence.label, sentence.value, words.label) == ("> get can", "claimed", "get (verb), can (noun)")
    assert spec.label == "(Said 'take/can') claimed it, for oilCan in script 1 (Outside)"
    assert (answer.label, answer.kind) == (author.running.transcript.entries[-1].text, RowKind.QUOTATION)
    sentences = [(label, outcome) for label, outcome in author.say("frobnicate").rows().items() if outcome]
    assert sentences == [("> get can", "claimed"), ("> frobnicate", "not understood")]


def test_the_rooms_picture_and_script_are_checked_on_one_page(game):
    on_knock(game, "(DrawPic 77)")
    author = Author(game, 2)
    assert author.findings("pic.002") == author.findings("script.002") == "No errors or warnings."
    author.tester.enter(1)
    assert "missing-resource" in author.findings("script.001")


def test_the_room_goes_on_while_it_is_checked(author, game):
    requests, futures = [], []

    def submit(request):
        requests.append(request)
        futures.append(Future())
        return futures[-1]

    author.tester.checks.submit = submit
    assert author.findings("script.001") == "Checking..."
    on_knock(game, "(DrawPic 77)")
    assert (author.reload().wait(5).findings("pic.001"), len(requests)) == ("Checking...", 1)
    futures[0].set_result(CheckOutcome([]))
    assert (author.wait(1).findings("pic.001"), len(requests)) == ("Checking...", 2)
    futures[1].set_result(CheckOutcome([]))
    assert (author.wait(1).findings("script.001"), len(requests)) == ("Checking...", 3)
    with ProcessPool(CheckRequest.check, workers=1, delay=0, background=True) as pool:
        futures[2].set_result(pool.submit(requests[2], affinity=1).result())
    assert "missing-resource" in author.wait(1).findings("script.001")


def test_a_thumbnail_says_why_it_is_blank(author, game):
    save_picture(game, 2, "colour 0", "fill 0,0")
    assert author.reload().page("Rooms").rows[1].thumbnail() == "picture is all black"


def test_the_heap_meter_remembers_the_lowest_that_was_free(author):
    room = author.tester.room
    free = room.free_heap
    author.say("look sea").press("enter")
    assert room.lowest_heap < room.free_heap == free
    assert author.rows("Heap")["the stack"] == "4,098"


def test_the_lowest_heap_is_never_above_the_current_one(author):
    room = author.tester.room
    readings = []
    author.after_each_tick = lambda: readings.append((room.lowest_heap, room.free_heap))
    author.walk(*BY_THE_CAN).say("look sea").press("enter").walk(215, 158).walk(56, 160, 260).press("up", 150)
    for button in ("Back", "Back", "Re-enter", "Restart"):
        author.use(button).after_each_tick()
    assert len(set(readings)) > 4
    assert all(lowest <= free for lowest, free in readings)


def test_the_list_of_rooms_is_searched_and_keeps_the_globals(author):
    author.running.globals["gScore"] = 9
    author.use("Rooms").tester.search = "cott"
    (row,) = author.page().rows
    row.on_click()
    assert (author.running.room_number, author.running.globals["gScore"]) == (2, 9)
    assert row.thumbnail().pixels.shape == (190, 320)
    assert author.rows("Room")["Came from"] == "no other room"
