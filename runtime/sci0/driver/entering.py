"""Going straight to a room."""

from sci0.analysis.outline import SIDES, Outline
from sci0.driver.floor import Floor
from sci0.driver.opening import gates, is_shown, skip_opening
from sci0.driver.running_game import RunningGame
from sci0.driver.talking import dismiss
from sci0.errors import ActionFailed, Sci0Error
from sci0.graphics.planes import PICTURE_RECT, Point
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.objects import Waiting
from sci0.kernel.reach import coloured

_ARRIVAL, _ENTRANCE = 10 * TICKS_A_SECOND, 20 * TICKS_A_SECOND
_STEADY_CYCLES = 2


def expect_room(outline: Outline, number: int) -> None:
    if not outline.room(number):
        why = "its first export is no room" if outline.game.has("script", number) else "there is no such script"
        near = sorted(sorted(outline.rooms, key=lambda room: abs(room - number))[:4])
        hint = f"; the nearest rooms are {', '.join(map(str, near))}" if near else ""
        raise Sci0Error(f"the game has no room {number}: {why}{hint}")


def enter_room(live: RunningGame, number: int, previous: int | None = None, settle: bool = True) -> None:
    """Skip the opening if need be, and go to a room as if from `previous`. The ticks that this takes pass unseen.

    Without `previous` the hero comes from where he is; or, straight from the opening, from the room's own number, for
    which a room has no special entrance. With `settle`, an entrance that takes control away is waited out.
    """
    expect_room(live.outline, number)
    live.expect_running()
    first = not live.opened
    open_game(live, number)
    live.finish(dismiss(live))
    hero = live.ego
    before = hero and (hero.get("x"), hero.get("y"))
    live.finish(_go(live, number, number if previous is None and first else previous))
    if hero and before == (hero.get("x"), hero.get("y")) and hero in live.cast:
        hero["x"], hero["y"] = Floor(live, hero).footing()  # the room has left him where the last one had him
    if settle:
        _settle(live, number)


def open_game(live: RunningGame, room: int | None = None) -> None:
    """Put the opening behind, unless it is. `room` is where the player is headed."""
    if live.opened:
        return
    before = {number: live.globals[number] for number in live.wishes - {*live.room_globals}}
    if not skip_opening(live, room):
        _undo_title(live)
    for number, value in before.items():
        live.globals.put(number, value)
    live.opened = True


def _undo_title(live: RunningGame) -> None:
    """What the templates' title rooms turn off, and their next rooms on again."""
    if bar := live.named("TheMenuBar"):
        bar.tell("draw")
        bar.tell("state", 1)
    if status_line := live.named("SL"):
        status_line.tell("enable")


def hand_over(live: RunningGame) -> None:
    """Turn control and input on."""
    for gate in gates(live):
        if gate not in live.wishes:
            live.globals.put(gate, 0)
    if live.user:
        live.user.tell("canControl", 1)
        live.user.tell("canInput", 1)


def _go(live: RunningGame, number: int, previous: int | None) -> Waiting[None]:
    """Control is handed over first, so that a room which wants it off still has its way."""
    hand_over(live)
    live.wishes, live.told_previous = set(), previous
    if hero := live.ego:
        exits = (previous is not None and previous != number and live.outline.room(previous)) or {}
        hero.tell("setMotion", 0)
        hero.tell("edgeHit", next((edge for edge, side in enumerate(SIDES, 1) if exits.get(side) == number), 0))
    game, room, left = live.game_object, live.room, live.room_number
    if room:
        room.tell("newRoom", number)  # which tells its regions
        yield from dismiss(live)
    if live.room_number != number:
        live.globals.put(live.room_globals.wanted, number)
        yield from live.until(lambda: live.room_number != left or live.busy, _ARRIVAL)
    # The room that he is leaving may have used its last cycle to send him elsewhere, or this may be the same room.
    if game and (left == number or live.room_number != number):
        yield from dismiss(live)
        live.told_previous = previous
        game.send("newRoom", number)
    if live.room_number != number:
        live.expect_running()
        raise ActionFailed(f"the game went to room {live.room_number}, and not to room {number}")


def wall_entered(live: RunningGame) -> Point | None:
    """Where this room put the hero, if that is deep in a wall: the game has had to move him far, or he is stuck."""
    hero = live.ego
    if not (hero and live.visit and is_shown(live)):
        return None
    if live.visit.wall:
        return live.visit.wall[0]
    floor = Floor(live, hero)
    x, y = PICTURE_RECT.clamp(*floor.place)
    is_stuck = live.has_control and floor.feet.touching(coloured(floor.control, hero["illegalBits"]))[y, x]
    return floor.place if is_stuck and floor.reach.sum() <= 1 else None


def _settle(live: RunningGame, number: int) -> None:
    """A room that keeps control for good, or moves on to another, is left as it was on arrival."""
    arrival, unsteady = live.checkpoint(), live.cycles

    def steady() -> bool:
        nonlocal unsteady
        unsteady = unsteady if live.has_control else live.cycles
        return live.busy or live.room_number != number or live.cycles - unsteady >= _STEADY_CYCLES

    settled = live.finish(live.until(steady, _ENTRANCE))
    if arrival and not (settled and live.room_number == number):
        live.rewind(arrival)
