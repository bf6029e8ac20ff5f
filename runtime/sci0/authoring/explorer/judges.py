"""Failures that do not end the interpreter. Each is looked for by playing on, so the caller must go back afterwards."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import pairwise

from sci0.authoring.explorer import steps
from sci0.authoring.explorer.bench import Bench
from sci0.authoring.explorer.failures import Failure
from sci0.authoring.explorer.steps import SAY, Step, Steps
from sci0.driver.coverage import UnsetRead
from sci0.driver.entering import wall_entered
from sci0.driver.running_game import GameCheckpoint
from sci0.driver.talking import LONGEST_CUTSCENE
from sci0.errors import Sci0Error
from sci0.graphics.planes import VISUAL
from sci0.pmachine.objects import VARIABLES
from sci0.pmachine.usage import blocks

LOW_HEAP = 1000  # bytes
_VISITS = 5  # that must each lose heap
_OTHER_VALUES = (0, 1)  # for an unset temporary


def in_a_wall(bench: Bench, trail: Steps) -> Failure | None:
    live = bench.live
    place, visit = wall_entered(live), live.visit
    if not (place and visit):
        return None
    jumped = steps.jumps(trail)[-1:] == [visit.room]
    if jumped and visit.came_from and any(new == old for new, old in zip(place, visit.came_from, strict=True)):
        return None  # the room counts on where he left the last one, which a jump does not say
    previous = live.room_globals.previous
    came = visit.room if previous is None else live.globals[previous]
    origin = "" if came == visit.room else f" from room {came}"
    outcome = "the game moves him to {},{}".format(*visit.wall[1]) if visit.wall else "he cannot move"
    message = f"The hero enters{origin} at {place[0]},{place[1]}, inside a wall, and {outcome}"
    return Failure(
        "in-a-wall",
        visit.room,
        f"{visit.room} {place}",
        message,
        trail,
        '(Assert (not (EnteredInWall)) "the hero enters in a wall")',
        place,
    )


def low_heap(bench: Bench, trail: Steps) -> Failure | None:
    visit = bench.live.visit
    if not visit or visit.lowest_heap >= LOW_HEAP:
        return None
    message = f"The free heap falls to {visit.lowest_heap:,} bytes, so that one more dialog or actor may end the game"
    return Failure("low-heap", visit.room, str(visit.room), message, trail, f"(Assert (>= (LowestHeap) {LOW_HEAP}))")


def no_control(bench: Bench, trail: Steps, tries: Iterable[Step]) -> Failure | None:
    """Nothing brings control back: not a minute's wait, and none of the tries. A room that heeds keys is a game."""
    live, room = bench.live, bench.live.room_number

    def freed() -> bool:
        return live.has_control or live.room_number != room or live.machine.quit

    if live.finish(live.until(lambda: freed() or live.busy, LONGEST_CUTSCENE)) or not (stuck := live.checkpoint()):
        return None
    script = live.room_script
    doing = f"; {script.name} stays in state {script.get('state')}" if script else ""
    for step in tries:
        bench.go_back(stuck)
        with suppress(Sci0Error):
            bench.play(step)
            ticks, after = live.now - stuck.checkpoint.tick, room_variables(bench)
            answered = step.form != SAY and live.transcript.modal and not live.transcript.modal.has_field
            bench.play("(Dismiss)")
            if answered or live.finish(live.until(freed, 300 if step.form == SAY else 60)):
                return None
            bench.go_back(stuck)
            bench.play(steps.wait(ticks))
            if after != room_variables(bench):
                return None
    message = f"The player is left without control, and no key, click or sentence brings it back{doing}"
    return Failure("no-control", room, f"{room}{doing}", message, trail, f"(WaitUntil (HasControl) {LONGEST_CUTSCENE})")


def room_variables(bench: Bench) -> tuple[bytes, int | None]:
    live = bench.live
    heap, script, unit = live.machine.heap, live.room_script, bench.survey.program.units.get(live.room_number)
    start = heap.word(live.machine.scripts.find(live.room_number) + VARIABLES)
    values = bytes(heap.bytes[start : start + 2 * len(unit.locals if unit else ())])
    return values, script.get("state") if script else None


def leak(bench: Bench, room: int, neighbour: int | None) -> Failure | None:
    """The room is entered from itself, so that no other is to blame; and then to be sure, by way of a neighbour."""
    again = (steps.enter(room, room),)
    if not (lost := _lost_on_each(bench, again)):
        return None
    trip = again if neighbour is None else (steps.enter(neighbour, room), steps.enter(room, neighbour))
    if trip != again and not _lost_on_each(bench, trip):
        return None
    what = " and ".join(purpose for purpose, size in lost.most_common(2) if size > 0)
    message = f"Each visit leaves {lost.total():,} more bytes on the heap, in {what}, until the game runs out"
    check = "\n".join(
        ["(= before (FreeHeap))", *[" ".join(map(str, trip))] * _VISITS, "(Assert (>= (FreeHeap) before))"]
    )
    return Failure("heap-leak", room, f"{room} {what}", message, trip, f"(local before)\n{check}")


def _lost_on_each(bench: Bench, trip: Steps) -> Counter[str] | None:
    """What the last trip added to the heap, if every one took from it."""
    bench.go_back(bench.start)
    free, uses = list[int](), list[Counter[str]]()
    with suppress(Sci0Error):
        while len(free) <= _VISITS and all(after < before for before, after in pairwise(free)):
            for step in trip:
                bench.play(step)
            free.append(bench.live.free_heap)
            uses.append(Counter())
            for _, size, purpose in blocks(bench.live.names) if len(free) >= _VISITS else ():
                uses[-1][purpose] += size * (purpose != "free")
        if len(free) > _VISITS and free[-1] < free[-2]:
            uses[-1].subtract(uses[-2])
            return uses[-1]
    return None


def unset_read(bench: Bench, start: GameCheckpoint, trail: Steps, first: int, read: UnsetRead) -> Failure | None:
    """Play the steps from `first` again, with other leftovers in the temporary, and see if anything differs."""
    outcomes: list[dict[str, object]] = []
    for instead in (*({read: value} for value in _OTHER_VALUES), {}):
        bench.go_back(start)
        bench.instead = instead
        outcomes.insert(0, _outcome(bench, trail[first:]))
    changed = next((name for other in outcomes[1:] for name in outcomes[0] if other[name] != outcomes[0][name]), None)
    if changed is None:
        return None
    routines = bench.survey.program.routines(read.script).values()
    name = next((str(routine) for routine in routines if read.offset in routine.code), "A routine")
    message = (
        f"{name} in {bench.live.names.script(read.script)} reads its temporary number {read.temporary + 1} before "
        f"setting it, and what happens to lie there changes {changed}"
    )
    forbid = Step("(ForbidUnset {} {})", (read.script, read.temporary + 1))
    trail = (*trail[:first], forbid, *trail[first:])
    return Failure("unset-temporary", bench.live.room_number, f"{read.script} {name} {read.temporary}", message, trail)


def _outcome(bench: Bench, trail: Steps) -> dict[str, object]:
    live, ending = bench.live, ""
    try:
        for step in trail:
            bench.play(step)
    except Sci0Error as error:
        ending = getattr(error, "cause", "")
    looks: dict[str, Callable[[], object]] = {
        "whether the game crashes": lambda: bool(ending),
        "which room comes next": lambda: live.room_number,
        "what the game says": lambda: [getattr(entry, "texts", ()) for entry in live.transcript.entries],
        "what is on the screen": live.machine.kernel.graph.screen[VISUAL].tobytes,
        "the game's globals": live.globals.values,
    }
    return {name: look() for name, look in looks.items()}
