"""Each rule about restoring, rewards, leftovers, cutscenes and answers finds a planted fault, and its advice works."""

from random import Random

import pytest

from sci0.authoring.explorer import oracles
from sci0.authoring.explorer.harness import Harness, Opening, play_from_start
from sci0.authoring.explorer.investigation import Investigator
from sci0.authoring.explorer.player import Player
from sci0.authoring.explorer.shrinking import replay
from sci0.driver.actions import RIGHT_BUTTON, Click, EnterRoom, Say, SetGlobal
from sci0.driver.input_log import InputLog
from sci0.formats.game import Game
from tests.authoring.explorer.support import PET
from tests.support import recompile

PUBLIC = "(public cottage 0)"
FIRST_PROCEDURE = "(procedure (SearchCoat)"
OTHER_EVENTS = "((!= (event type?) evSAID))"
PET_THE_CAT = (Say("pet cat"),)


def cutscene(*states):
    cases = " ".join(f"({number} {state})" for number, state in enumerate(states))
    return f"(instance scene of Script (properties) (method (changeState next) (switch (= state next) {cases})))"


def failures_of(game, actions):
    """This function plays actions in the cottage, and returns the failures whose scenes fail in a new game too."""
    harness = Harness(Game(game), Opening())
    execution = play_from_start(harness, InputLog([EnterRoom(2, 1)])).fork_at_end()
    with execution.playing():
        for action in actions:
            Player(Random(0)).play(action, execution)
    investigator = Investigator()
    failures = investigator.investigate(execution, oracles.suspicions_of(execution))
    while investigator.has_queued_work:
        failures += investigator.do_queued_work()
    return list({failure.key: failure for failure in failures if replay(harness, failure)}.values())


def plant(game, answer, definitions=""):
    source = game / "src" / "Cottage.sc"
    text = source.read_text().replace(PUBLIC, f"(use User) {PUBLIC} (local petted)")
    source.write_text(text.replace(FIRST_PROCEDURE, f"{definitions}\n{FIRST_PROCEDURE}"))
    recompile(game, "Cottage.sc", PET, answer)


START = "(self setScript: scene)"
WALK = "(gEgo setMotion: MoveTo 120 150 self)"
HIDE = "(gEgo signal: (| (gEgo signal?) 8))"
SHOW = "(gEgo signal: (& (gEgo signal?) -9))"
POINTS = '(Print "Purr.") (+= gScore 2)'

# Each case has a rule, a part of its message, a part of its line, the fault, and an edit that follows the advice.
CASES = {
    "a picture is lost": (
        "bad-restore",
        "not DrawPic",
        "DrawPic",
        "(DrawPic OUTSIDE)",
        "",
        ("(DrawPic OUTSIDE)", "(= picture OUTSIDE) (self drawPic:)"),
    ),
    "points again": (
        "gained-twice",
        "2 points again by doing the same",
        "+= gScore",
        POINTS,
        "",
        (POINTS, f'(if (Done dCat) (Print "No.") else (|= gDeeds dCat) {POINTS})'),
    ),
    "too many points": (
        "score-too-high",
        "maximum is 50",
        "+= gScore",
        "(if (< gScore 60) (+= gScore 60))",
        "",
        ("60", "6"),
    ),
    "a gift": (
        "not-held",
        "without having it",
        "put: iFish",
        '(Print "Gone.") (gEgo put: iFish)',
        "",
        ("(gEgo put: iFish))", "(if (gEgo has: iFish) (gEgo put: iFish)))"),
    ),
    "typing stays off": (
        "left-behind",
        "walk but not type",
        "canControl: TRUE",
        START,
        cutscene("(HandsOff) (= cycles 3)", "\n(User canControl: TRUE)"),
        ("(User canControl: TRUE)", "(HandsOn)"),
    ),
    "the ego stays hidden": (
        "left-behind",
        "still hidden",
        "HandsOn",
        START,
        cutscene(f"(HandsOff) {HIDE} (= cycles 3)", "\n(HandsOn)"),
        ("(HandsOn)", f"{SHOW} (HandsOn)"),
    ),
    "control stays on": (
        "input-in-cutscene",
        "cancels the cutscene",
        "MoveTo",
        START,
        cutscene(WALK, '(Print "There.") (HandsOn)'),
        (WALK, f"(HandsOff) {WALK}"),
    ),
    "control comes back too soon": (
        "input-in-cutscene",
        "Give control back only when the cutscene ends",
        "HandsOn",
        START,
        cutscene(f"(HandsOff) {HIDE} (= cycles 3)", "\n(HandsOn) (= cycles 20)", SHOW),
        (f"(HandsOn) (= cycles 20)) (2 {SHOW}", f"(= cycles 20)) (2 (HandsOn) {SHOW}"),
    ),
    "an empty clause": (
        "no-answer",
        "Print an answer there",
        "pet,talk/cat",
        "",
        "",
        ("(Said 'pet,talk/cat')", "(Said 'pet,talk/cat') (Print \"Purr.\")"),
    ),
    "silence": (
        "no-answer",
        'says nothing to "pet cat". A Said spec claims the sentence, but nothing is then printed or changed. '
        "Give the if after it an else",
        "pet,talk/cat",
        '(if (Done dCat) (Print "Purr."))',
        "",
        ('"Purr.")', '"Purr.") else (Print "No.")'),
    ),
}


@pytest.mark.parametrize(("rule", "said", "line", "answer", "definitions", "fix"), CASES.values(), ids=CASES)
def test_a_fault_is_found_at_its_line_and_the_advice_ends_it(game, rule, said, line, answer, definitions, fix):
    plant(game, answer, definitions)
    [failure] = failures_of(game, PET_THE_CAT)
    assert failure.rule == rule and said in failure.message
    assert line in (game / failure.location.file).read_text().splitlines()[failure.location.line - 1]
    recompile(game, "Cottage.sc", *fix)
    assert [failure.message for failure in failures_of(game, PET_THE_CAT)] == []


def messages_of(game, *actions):
    return [f"{failure.rule}: {failure.message}" for failure in failures_of(game, actions or PET_THE_CAT)]


@pytest.mark.parametrize(
    ("tests", "count"),
    [
        ("(or (Said 'pet/cat') (Said 'talk/cat'))", 1),
        ("(Said 'pet/cat') (if petted (Print \"Purr.\"))) ((Said 'talk/cat')", 2),
    ],
)
def test_specs_that_lead_to_the_same_silent_code_are_one_failure(game, tests, count):
    plant(game, '(if petted (Print "Purr."))')
    recompile(game, "Cottage.sc", "(Said 'pet,talk/cat')", tests)
    failures = [failure for text in ("pet cat", "talk cat") for failure in failures_of(game, [Say(text)])]
    assert [failure.rule for failure in failures] == ["no-answer", "no-answer"]
    assert len({failure.key for failure in failures}) == count


def test_two_empty_clauses_are_two_failures_though_both_jump_to_the_end_of_their_cond(game):
    plant(game, '(Print "Purr.")')
    recompile(game, "Cottage.sc", "(Said 'pet,talk/cat')", "(Said 'pet/cat')) ((Said 'talk/cat')) ((Said 'pet')")
    failures = [failure for text in ("pet cat", "talk cat") for failure in failures_of(game, [Say(text)])]
    assert [failure.rule for failure in failures] == ["no-answer", "no-answer"]
    assert failures[0].key != failures[1].key


def test_a_sentence_that_sets_what_is_set_already_has_an_answer(game):
    plant(game, "(= petted FALSE)")
    assert messages_of(game) == []


def test_silence_is_blamed_on_the_said_that_matched_and_not_on_an_equal_one(game):
    plant(game, '(if petted (Print "Purr."))')
    recompile(game, "Cottage.sc", OTHER_EVENTS, f"{OTHER_EVENTS} ((and petted (Said 'pet,talk/cat')) (Print \"No.\"))")
    [failure] = failures_of(game, PET_THE_CAT)
    assert '"No."' not in (game / failure.location.file).read_text().splitlines()[failure.location.line - 1]


@pytest.mark.parametrize(("cycles", "count"), [(10, 0), (30, 0), (100, 1)])
def test_a_picture_that_a_restore_loses_counts_only_if_it_stays_for_a_while(game, cycles, count):
    plant(game, START, cutscene(f"(DrawPic OUTSIDE) (= cycles {cycles})", "(DrawPic COTTAGE)"))
    assert sum(message.startswith("bad-restore") for message in messages_of(game)) == count


@pytest.mark.parametrize(("owner", "count"), [("COTTAGE", 0), ("OUTSIDE", 1)])
def test_an_item_that_is_dropped_in_its_room_may_be_picked_up_again(game, owner, count):
    plant(game, '(if (gEgo has: iFish) (Print "No.") else (gEgo get: iFish) (Print "A fish."))')
    recompile(game, "Cottage.sc", "(gEgo put: iFish", f"(gEgo put: iFish {owner}")
    assert sum(message.startswith("gained-twice") for message in messages_of(game)) == count


@pytest.mark.parametrize(("last_state", "count"), [("(HandsOff)", 0), (SHOW, 1)])
def test_control_may_come_back_just_before_the_end_of_a_game(game, last_state, count):
    plant(game, START, cutscene(f"(HandsOff) {HIDE} (= cycles 3)", "(HandsOn) (= cycles 20)", last_state))
    assert sum(message.startswith("input-in-cutscene") for message in messages_of(game)) == count


@pytest.mark.parametrize(("puts_back", "count"), [("(User canInput: TRUE)", 0), ("", 1)])
def test_a_setting_that_follows_the_mouse_is_not_left_behind(game, puts_back, count):
    on_a_move = f"(GetEvent evNULL Event) (if (> (Event x?) 300) {puts_back})"
    scene = cutscene("(HandsOff) (= cycles 3)", "(User canControl: TRUE)")
    plant(game, START, scene.replace("(properties)", f"(properties) (method (doit) (super doit:) {on_a_move})"))
    assert sum(message.startswith("left-behind") for message in messages_of(game)) == count


def test_points_that_only_a_local_guards_are_gained_again_after_a_walk_out_and_back(game):
    plant(game, f'(if petted (Print "No.") else (= petted TRUE) {POINTS})')
    [message] = messages_of(game)
    assert "2 points again after leaving the room and coming back" in message


def test_points_that_only_an_item_guards_are_gained_again_once_it_is_given_away(game):
    plant(game, f'(if (gEgo has: iFish) (Print "No.") else (gEgo get: iFish) {POINTS})')
    [message] = messages_of(game)
    assert "2 points again by coming back after script 2 has taken the item away" in message


def keep_walking_when_blocked(game):
    """Gull Point's walks end at an obstacle. This function makes them go on trying, as those of the templates do."""
    source = game / "src" / "Motion.sc"
    source.write_text(source.read_text().replace("(or (self arrived:) (client isBlocked:))", "(self arrived:)"))


def test_a_cutscene_is_begun_from_behind_an_obstacle(game):
    keep_walking_when_blocked(game)
    plant(game, START, cutscene("(HandsOff) (gEgo setMotion: MoveTo 80 142 self)", "(HandsOn)"))
    message, *_ = messages_of(game)
    assert "scene waits in state 0 for the ego to walk to 80,142, but the ego is blocked" in message
    recompile(game, "Cottage.sc", "(gEgo setMotion: MoveTo", "(gEgo illegalBits: 0 setMotion: MoveTo")
    [message] = messages_of(game)
    assert "left-behind: After this cutscene the ego can still walk through white walls" in message
    recompile(game, "Cottage.sc", "(1 (HandsOn)", "(1 (gEgo illegalBits: $8000) (HandsOn)")
    assert messages_of(game) == []


def test_a_cutscene_is_begun_with_the_ego_in_another_actors_way(game):
    keep_walking_when_blocked(game)
    guest = "(instance guest of Actor (properties view vFire))"
    walk = "(HandsOff) (guest posn: 100 140 init: setMotion: MoveTo 150 140 self)"
    plant(game, START, guest + cutscene(walk, "(HandsOn)"))
    message, *_ = messages_of(game)
    assert "for guest to walk to 150,140, but guest is blocked" in message


def test_an_exit_that_leaves_the_walls_off(game):
    plant(game, "(gEgo illegalBits: 0) (self newRoom: OUTSIDE)")
    assert messages_of(game)[0].startswith("left-behind: After the exit to room 1, the ego can still walk through")


@pytest.mark.parametrize(("other_exit", "count"), [("(gEgo xStep: 3)", 1), ("", 0)])
def test_the_egos_speed_counts_only_if_another_exit_puts_it_back(game, other_exit, count):
    recompile(game, "Cottage.sc", "WAY_OUT) (self newRoom:", f"WAY_OUT) {other_exit} (self newRoom:")
    recompile(game, "Cottage.sc", "(gEgo posn: 76", "(gEgo xStep: 4 posn: 76")
    plant(game, "(self newRoom: OUTSIDE)")
    assert sum("xStep is still 4" in message for message in messages_of(game)) == count


@pytest.mark.parametrize(("after_the_first", "count"), [("", 1), ("(return)", 0)])
def test_a_click_that_gives_two_descriptions(game, after_the_first, count):
    tests = f'(if (> (event x?) 200) (Print "A bed.") {after_the_first}) (if (< (event y?) 150) (Print "A cat."))'
    recompile(game, "Cottage.sc", OTHER_EVENTS, f"((== (event type?) evMOUSEBUTTON) {tests}) {OTHER_EVENTS}")
    messages = messages_of(game, Click(250, 120, RIGHT_BUTTON))
    assert sum('two descriptions, "A bed." and then "A cat."' in message for message in messages) == count


def test_one_test_of_a_click_is_one_failure_whichever_description_it_chooses(game):
    bed = '(if (> (event x?) 200) (if petted (Print "A cat on a bed.") else (Print "A bed.")))'
    tests = f'{bed} (if (< (event y?) 150) (Print "A wall."))'
    plant(game, "(= petted TRUE)")
    recompile(game, "Cottage.sc", OTHER_EVENTS, f"((== (event type?) evMOUSEBUTTON) {tests}) {OTHER_EVENTS}")
    click = Click(250, 120, RIGHT_BUTTON)
    [before], [after] = (failures_of(game, [*first, click]) for first in ((), PET_THE_CAT))
    assert before.message != after.message and before.key == after.key


@pytest.mark.parametrize(("answer", "rules"), [("(gEgo ignoreControl: ctlBLACK)", []), (PET, ["in-a-wall"])])
def test_a_wall_that_the_room_may_take_away_does_not_count_after_a_jump(game, answer, rules):
    method = "(method (ignoreControl bits) (= illegalBits (& illegalBits (~ bits))))"
    recompile(game, "Actor.sc", "(method (setMotion kind)", f"{method} (method (setMotion kind)")
    recompile(game, "Cottage.sc", "(gEgo posn: 76", "(gEgo illegalBits: (| ctlWHITE ctlBLACK) posn: 76")
    plant(game, answer)
    harness = Harness(Game(game), Opening())
    execution = play_from_start(harness, InputLog([EnterRoom(2, 1)]))
    failures = Investigator().investigate(execution, oracles.suspicions_of(execution))
    assert [failure.rule for failure in failures] == rules


def test_a_cutscene_may_put_other_walls_in_place_of_the_white_ones(game):
    plant(game, START, cutscene("(HandsOff) (gEgo illegalBits: ctlGREEN) (= cycles 3)", "(HandsOn)"))
    assert messages_of(game) == []


def test_nothing_counts_as_left_behind_once_a_global_has_been_changed(game):
    plant(game, START, cutscene("(HandsOff) (gEgo illegalBits: 0) (= cycles 3)", "(HandsOn)"))
    [message] = messages_of(game)
    assert message.startswith("left-behind")
    score = Harness(Game(game), Opening()).running.globals.number("gScore")
    assert messages_of(game, SetGlobal(score, 5), *PET_THE_CAT) == []
