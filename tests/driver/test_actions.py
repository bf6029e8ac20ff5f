"""Each action does the same as the line of a scene that it writes, and a log of actions replays."""

import pickle

import pytest

from sci0 import Engine, Game
from sci0.driver.actions import (
    EGO,
    RIGHT_BUTTON,
    ChooseButton,
    ChooseMenuItem,
    Click,
    Dismiss,
    EnterRoom,
    MouseButton,
    MoveActor,
    MoveMouse,
    Press,
    Say,
    SendMessage,
    SetGlobal,
    SkipOpening,
    Target,
    Type,
    Wait,
    WalkTo,
    WalkToControl,
    WalkToEdge,
)
from sci0.driver.dialogs import menu_choices
from sci0.driver.input_log import InputLog
from sci0.driver.reach import Edge, RoomEdges
from sci0.driver.running_game import RunningGame
from sci0.errors import ActionFailed
from tests.support import DEMO, recompile


def in_room(game, room):
    running = RunningGame.start(Game(game))
    EnterRoom(room).perform(running)
    return running


def state(running):
    return running.now, running.globals.values(), running.free_heap, running.kernel.graph.screen.tobytes()


@pytest.mark.parametrize(
    "actions",
    [
        [Press("Left")],
        [Press(0x4B00)],
        [Press("l"), Type('ook "cat"'), Press("Enter")],
        [Click(110, 174)],
        [Click(110, 174, RIGHT_BUTTON)],
        [Say("pet the cat"), Dismiss(1), Say("look")],
        [ChooseMenuItem("Inventory", "Action")],
        [WalkTo(110, 174)],
        [WalkToControl(1 << 4)],
        [EnterRoom(1, 3)],
        [SetGlobal(15, 7)],
        [SendMessage(Target(EGO), "get", (1,)), Say("inventory")],
        [MoveActor(Target(EGO), 110, 174)],
    ],
    ids=repr,
)
def test_a_log_and_its_scene_give_the_same_game(actions):
    log = InputLog([SkipOpening(), EnterRoom(2), *actions, Wait(60)])
    running = RunningGame.start(Game(DEMO))
    pickle.loads(pickle.dumps(log)).perform(running)
    scene = Engine("\n".join(["(StartGame)", *log.scene_lines(running)]), DEMO).run()
    assert state(scene.running) == state(running)

    idle = RunningGame.start(Game(DEMO))
    InputLog([*log[:2], Wait(60)]).perform(idle)
    assert state(idle) != state(running)


def test_a_log_joins_waits_and_leaves_out_what_a_scene_cannot_say():
    log = InputLog([Wait(2), Wait(3), MouseButton(True, 5, 6), Wait(1), MouseButton(False, 5, 6), MoveMouse(1, 1)])
    log += [Wait(0), Wait(4), WalkToEdge(Edge.LEFT)]
    assert [tick for tick, _ in log.timed(100)] == [105, 106, 106, 110]
    assert log.scene_lines() == ["(Wait 5)", "(Click 5 6) (Wait 5)", "(WalkToEdge EDGE_LEFT)"]


def test_an_edge_begins_at_its_row_or_column():
    edges = RoomEdges(top=40, right=315, bottom=186, left=4)
    positions = [(100, 40), (315, 100), (100, 200), (4, 100), (5, 41), (314, 185)]
    assert [edges.edge_at(x, y) for x, y in positions] == [*Edge, None, None]


def test_a_menu_item_after_a_dividing_line_is_chosen():
    running = in_room(DEMO, 2)
    InputLog([ChooseMenuItem("quit"), Wait(10)]).perform(running)
    assert running.transcript.last_print == "Leave Gull Point?"


def test_a_button_is_chosen_by_its_label():
    running = in_room(DEMO, 2)
    with pytest.raises(ActionFailed, match="no dialog with buttons is open"):
        ChooseButton("Quit").perform(running)
    InputLog([ChooseMenuItem("quit"), Wait(10)]).perform(running)
    labels = running.transcript.modal.buttons
    with pytest.raises(ActionFailed, match=f'no button "Maybe"; it has {", ".join(labels)}'):
        ChooseButton("Maybe").perform(running)
    asked = running.checkpoint()
    outcomes = set()
    for label in labels:
        running.rewind(asked)
        InputLog([ChooseButton(label.upper()), Wait(10)]).perform(running)
        outcomes.add((running.has_quit, running.busy))
    assert outcomes == {(True, False), (False, False)}


def test_a_rewind_restores_the_count_of_dialogs():
    running = in_room(DEMO, 2)
    InputLog([Say("look"), Dismiss()]).perform(running)
    checkpoint = running.checkpoint()
    EnterRoom(1, 2).perform(running)
    assert running.transcript.dialog_count == 0
    running.rewind(checkpoint)
    assert running.transcript.dialog_count == 1


def test_an_unknown_menu_item_gets_a_suggestion():
    with pytest.raises(ActionFailed, match='no enabled item "Inventry"; did you mean Inventory'):
        ChooseMenuItem("Inventry").perform(in_room(DEMO, 2))


def test_every_menu_item_of_a_fan_game_can_be_chosen(whole_game):
    running = in_room(whole_game, 22)
    start = running.checkpoint()
    choices = []
    running.hooks.after_call("MenuSelect", lambda _, choice: choices.append(choice))
    chosen = set()
    for item in menu_choices(running):
        running.rewind(start)
        choices.clear()
        ChooseMenuItem(item.text, item.menu).perform(running)
        assert choices[0] >> 8 == item.rights + 1
        chosen.add(choices[0])
    running.rewind(start)
    assert len(chosen) == len(menu_choices(running)) > 10


@pytest.mark.parametrize("is_rewound", [False, True])
def test_a_message_may_restart_the_game(game, is_rewound):
    recompile(game, "Cottage.sc", "(method (doit)", "(method (cue) (RestartGame)) (method (doit)")
    running = in_room(game, 2)
    if is_rewound:
        running.rewind(running.checkpoint())
    InputLog([SendMessage(Target("cottage"), "cue"), Wait(60)]).perform(running)
    assert running.room_number != 2 and not running.has_quit
