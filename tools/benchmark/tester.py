"""These parts of the benchmark time the room tester without its window: an hour of play, and saving a source."""

import os
import time
from random import Random

from sci0.authoring.debugger.variables import NamedProperty, Watchable, list_variables
from sci0.authoring.tester import mouse, view
from sci0.authoring.tester.pages import page_of
from sci0.authoring.tester.running_room import RunningRoom
from sci0.authoring.tester.start import Start
from sci0.authoring.tester.state import Tester
from sci0.errors import Sci0Error
from sci0.files import read_bytes, write_bytes
from sci0.formats.game import Game
from sci0.formats.keys import DIRECTIONS, KeyCode
from sci0.graphics.planes import PICTURE_HEIGHT, WIDTH
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.language.source_files import SourceFiles
from tools.benchmark.bench import Bench
from tools.benchmark.measure import growth, resident_megabytes, row, spread

_MINUTE_TICKS = 60 * TICKS_A_SECOND
_HOUR_TICKS = 60 * _MINUTE_TICKS
_TURN_TICKS = 2 * TICKS_A_SECOND  # the player types or steers this often
_MOUSE_MOVE_TICKS = 10  # and moves the mouse this often
_REWINDS = 100
_QUESTIONS = 100
_SAVES = 20
_SETTLING_TICKS = 5 * TICKS_A_SECOND  # an author plays at least this long between two saves


def hour(bench: Bench) -> None:
    """An hour of play in the tester shows how its memory grows, and how long a rewind and a question take."""
    room = RunningRoom(bench.game, Start(bench.room))
    tester = Tester(room)
    timeline = room.timeline
    random = Random(bench.seed)
    megabytes = []
    while timeline.position < _HOUR_TICKS and not timeline.game_has_ended:
        _play_a_turn(tester, room, random)
        megabytes.append(resident_megabytes(os.getpid()))
    row(f"Memory over {timeline.position // _MINUTE_TICKS} minutes of play in the tester", growth(megabytes))

    def rewind_ms() -> float:
        start = time.process_time()
        room.go_to(random.randint(0, timeline.length))
        return 1000 * (time.process_time() - start)

    row("A rewind to anywhere in them", spread([rewind_ms() for _ in range(_REWINDS)]))
    row('"Who changed this?" anywhere in them', spread([_question_ms(tester, room, random) for _ in range(_QUESTIONS)]))


def _question_ms(tester: Tester, room: RunningRoom, random: Random) -> float:
    """This function times the page about a variable that has changed, or a property of the cast, at a random tick."""
    room.go_to(random.randint(0, room.timeline.length))
    listed = list_variables(room.running, room.timeline.changes)
    variables: list[Watchable] = [entry.variable for entry in listed if entry.changed_on is not None]
    properties: list[Watchable] = [
        NamedProperty(member.address, member.name, name) for member in room.running.cast for name in member.properties
    ]
    watched = random.choice(random.choice([variables, properties or variables]))
    start = time.process_time()
    tester.inspector.ask_about_change(watched)
    page_of(tester)
    return 1000 * (time.process_time() - start)


def source(bench: Bench) -> None:
    """This part times the tester from the save of the room's .sc file to the first frame of the new room."""
    game = Game(bench.copy_of_game("source"))
    path = SourceFiles(game).source_of(bench.room)
    if path is None:
        row("A saved .sc, to a playable room", "the room has no source")
        return
    path.parent.chmod(0o755)
    text = read_bytes(path)
    room = RunningRoom(game, Start(bench.room))
    tester = Tester(room)

    def save_ms(version: int) -> float:
        for _ in range(_SETTLING_TICKS):
            tester.tick()
        write_bytes(path, text + f"\n(procedure (benchmarkVersion) (return {version}))\n".encode())
        timeline = room.timeline
        start = time.process_time()
        tester.reload()
        tester.tick()
        view.image(tester)
        if room.timeline is timeline:
            raise Sci0Error(f"the tester did not run the saved source: {tester.message}")
        return 1000 * (time.process_time() - start)

    row("A saved .sc, to a playable room", spread([save_ms(version) for version in range(_SAVES)]))


def _play_a_turn(tester: Tester, room: RunningRoom, random: Random) -> None:
    """The player closes a dialog if one is open, and otherwise either looks around or presses an arrow key."""
    look = [*b"look", KeyCode.ENTER]
    keys = [KeyCode.ESCAPE] if room.running.busy else random.choice([look, [random.choice([*DIRECTIONS])]])
    for key in keys:
        tester.press(key)
    for tick in range(_TURN_TICKS):
        tester.tick()
        room.running.sound.take_writes()  # as the window's speaker would
        if tick % _MOUSE_MOVE_TICKS == 0:
            mouse.point(tester, (random.randrange(WIDTH), random.randrange(PICTURE_HEIGHT)))
