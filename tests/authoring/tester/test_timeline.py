"""These tests pause the game, and go back and forth on its time line."""

from sci0.authoring.tester import mouse, timeline
from tests.authoring.tester.author import BY_THE_CAN, CRASH, Author, on_knock


def test_pause_step_and_fast(author):
    now = author.timeline.now
    cycles = author.running.cycles
    assert author.use("Pause").wait(20).timeline.now == now
    assert author.use("Step").running.cycles == cycles + 1
    now = author.timeline.now
    assert author.use("Pause", "Fast").wait(10).timeline.now == now + 80


def test_any_tick_comes_back_to_the_byte(author):
    digests = {}
    author.after_each_tick = lambda: digests.update({author.timeline.position: author.game_digest()})
    author.walk(*BY_THE_CAN).say("take can").wait(700).press("enter").press("escape").press("escape")
    author.use("Move").drag(author.position, (56, 160)).press("up").wait(200)
    assert author.running.room_number == 2
    with_actions = {position for position, _ in author.timeline.played_log.timed()}
    for position in [position for position in digests if position not in with_actions][::-37]:
        author.timeline.go_to(position)
        assert author.game_digest() == digests[position]


def test_the_past_replays_until_a_key_takes_over(author):
    author.walk(*BY_THE_CAN).timeline.go_to(0)
    mouse.point(author.tester, (5, 5))
    assert author.wait(200).position == BY_THE_CAN
    author.timeline.go_to(0)
    assert author.press("centre").wait(200).position != BY_THE_CAN
    assert author.timeline.length == author.timeline.position == 220


def test_only_the_last_move_of_the_mouse_in_a_tick_is_logged(author):
    for x in range(100):
        mouse.point(author.tester, (x, 50))
    (move,) = author.wait(1).timeline.played_log
    assert (move.x, author.running.events.pointer) == (99, (99, 60))


def test_choosing_a_room_begins_a_new_time_line(author):
    author.walk(*BY_THE_CAN).tester.enter(2)
    assert author.timeline.length == 0
    assert author.wait(30).use("Back").running.room_number == 2


def test_time_leads_back_from_a_crash_into_the_scene(game, tmp_path):
    on_knock(game, CRASH)
    scene = tmp_path / "crash.scene"
    scene.write_text('(StartGame) (EnterRoom 2) (Wait 9) (EnterRoom 1) (WalkTo 262 168) (Wait 200) (Say "knock")')
    author = Author(game, None, scene=scene)
    crash = str(author.timeline.crash)
    crashed_at = author.timeline.position
    assert (author.use("Back").timeline.crash, author.position) == (None, BY_THE_CAN)
    assert str(author.use("Pause").wait(200).timeline.crash) == crash
    author.tester.enter(3)
    assert (author.timeline.crash, author.running.room_number) == (None, 3)

    author.use("Restart").timeline.go_to(crashed_at - 100)
    taken_over = author.say("take can").press("enter", 300).game_digest()
    assert (author.timeline.crash, author.running.globals["gScore"]) == (None, 5)
    end = author.timeline.length
    author.timeline.go_to(0)
    assert author.running.room_number == 2
    author.timeline.go_to(end)
    assert author.game_digest() == taken_over
    assert "Re-enter first" in author.use("Keep as test").message
    assert "which passes" in author.use("Re-enter", "Keep as test").message


def test_checkpoints_stay_under_their_cap(author, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_CHECKPOINT_BYTES", 2 * author.running.checkpoint().size)
    digest = author.wait(700).game_digest()
    position = author.timeline.position
    author.wait(6000).timeline.go_to(position)
    assert author.game_digest() == digest
    assert len(author.timeline._checkpoints) <= 4


def test_going_back_undoes_a_crash(game):
    on_knock(game, CRASH)
    author = Author(game, 1).wait(200).say("knock")
    assert author.timeline.crash
    assert author.use("Back").timeline.crash is None


def test_the_clock_stops_in_a_menu_that_is_left_open(author):
    stopped_at = author.press("escape", 4000).timeline.position
    assert stopped_at < 4000
    assert not author.tester.sound.is_audible
    assert author.press("escape", 20).timeline.position == stopped_at + 20
