"""The driver jumps to rooms, and carries a game's progress over to a new start."""

from sci0 import Engine, Game, Sci0Error
from sci0.driver.dialogs import dismiss, say
from sci0.driver.floor import GameFloor
from sci0.driver.progress import progress_of, resume
from sci0.driver.rooms import enter_room
from sci0.driver.running_game import RunningGame
from tests.support import recompile


def test_progress_outlives_a_recompile_that_moves_everything(game):
    engine = Engine.start_game(game)
    engine.enter_room(2, 1)
    engine.say("search the coat")
    engine.walk_to(110, 174)
    engine.globals["gScore"] = engine.hero + 2 & 0xFFFF  # a number that could pass for an address
    progress = progress_of(engine.running)
    score = engine.globals["gScore"]
    recompile(game, "Main.sc", "gQuit\n", "gQuit [padding 50] gNew = 7\n")
    running = RunningGame.start(Game(game))
    resume(running, progress)
    assert (running.room_number, running.ego["x"], running.ego["y"], running.ego.send("has", 2)) == (2, 110, 174, 1)
    assert (running.globals["gScore"], running.globals["gDeeds"], running.globals["gNew"]) == (score, 8, 7)
    assert running.room.address != engine.running.room.address
    assert running.machine.heap.text(running.globals["gVersion"]) == "1"


def test_every_room_of_a_fan_game_opens(whole_game):
    game = Game(whole_game)
    running = RunningGame.start(game)
    enter_room(running, 22)
    gates = [running.globals.name(gate) for gate in running.conventions.input_gates]
    assert gates == [
        "gArcStl",
        "gMap",
        "gNoClick",
        "gProgramControl",
    ]
    start = running.checkpoint()
    refused = {}
    for room in running.conventions.rooms:
        if game.has("pic", running.conventions.rooms[room].properties["picture"]):
            running.rewind(start)
            try:
                enter_room(running, room)
                assert running.room_number == room
            except Sci0Error as error:
                refused[room] = str(error)
    assert list(refused) == [113] and "Out of heap" in refused[113]  # as on Sierra's interpreter


def test_a_title_that_has_turned_input_off_is_no_obstacle(whole_game):
    running = RunningGame.start(Game(whole_game))
    running.finish(running.until(lambda: running.globals["gArcStl"], 600))
    running.set_global("g63PuzSol", 1)
    enter_room(running, 22, 50)
    running.finish(say(running, "look at the sign"))
    assert "lightning bolt" in running.transcript.last_print and running.finish(dismiss(running)) == 1
    floor = GameFloor(running, running.ego)
    assert (floor.position, running.globals["g63PuzSol"]) == ((15, 138), 1)
    assert floor.reach[150, 0] and floor.edges.left == 5
    assert (
        running.conventions.exit_controls(running.as_compiled(running.room_script), running.globals.number("gEgo"))
        == 1 << 4
    )
