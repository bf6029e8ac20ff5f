"""Keeping what was played as a test."""

from itertools import chain, count
from pathlib import Path

from sci0.authoring.runner.regression import SceneTest
from sci0.authoring.tester.phrases import in_room, setting
from sci0.authoring.tester.retelling import Retelling, tick_for_tick
from sci0.authoring.tester.session import Session
from sci0.authoring.tester.start import Start
from sci0.driver.entering import open_game
from sci0.driver.resuming import Progress
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error, printable
from sci0.files import read_text, write_bytes
from sci0.formats.source import quote
from sci0.scene.language.includes import flattened, included_files


def keep_as_test(session: Session, folder: Path) -> str:
    """Write a scene of the play up to now, and its snapshot. It is played first, so what is kept is known to hold.

    Play that ended in a crash gives a test that fails by that crash. Returns what to tell the author.
    """
    session = session.until_now()
    if session.past.cut_in:
        raise Sci0Error("No test is kept of play that leaves its scene half way. Re-enter first, and play from there.")
    room = session.past.start.room or (session.past.footsteps[0].room if session.past.footsteps else 0)
    names = chain([f"room-{room:03}"], (f"room-{room:03}-{number}" for number in count(2)))
    scenes = (folder / f"{name}.scene" for name in names)
    scene = next(each for each in scenes if not (each.exists() or each.with_suffix("").exists()))
    opening, failures = _opening(session, folder), []
    title = f"; Room {room} of {printable(session.game.path.resolve().name)}, as played in the room tester."
    tellings = [Retelling(session, pushing, lenient).lines for lenient in (False, True) for pushing in (False, True)]
    for steps in dict.fromkeys(map(tuple, [*tellings, tick_for_tick(session)])):
        write_bytes(scene, "\n".join([title, *opening, "", *steps, _ending(session), ""]).encode())
        try:
            failures = SceneTest(scene, session.game, session.past.start.rules).update()
        except Sci0Error as error:
            failures = [str(error)]
        if not session.crash and not failures:
            return f"Kept as {scene}, which passes."
        if session.crash and failures and str(session.crash).partition(": ")[2] in failures[0]:
            return f"Kept as {scene}. It fails until the crash is mended; then run sci0 test --update."
    scene.unlink()
    why = failures[0].splitlines()[0].removeprefix(f"{scene}:") if failures else "it does not crash"
    raise Sci0Error(f"No test is kept, as the game goes another way when this is played again. Restart first. {why}")


def _ending(session: Session) -> str:
    """Play may go on from a test that was kept before, and a label can be used only once."""
    before = flattened(scene).lower() if (scene := session.past.start.scene) else ""
    labels = chain(['"end"'], (f'"end-{number}"' for number in count(2)))
    return f"(Snapshot {next(label for label in labels if label not in before)})"


def _opening(session: Session, folder: Path) -> list[str]:
    start, live = session.past.start, session.live
    if start.scene is None:
        lines = ["(StartGame)"]
    elif start.scene.resolve().is_relative_to(folder.resolve()):
        lines = [f"(include {quote(start.scene.resolve().relative_to(folder.resolve()).as_posix())})"]
    else:
        lines = [flattened(start.scene) if included_files(start.scene) else read_text(start.scene).strip()]
    if start.progress:
        return lines + _carried_over(session, start.progress)
    lines += [setting(live, live.globals.number(name), value) for name, value in start.settings]
    return lines if start.room is None else [*lines, *_entering(start.room, start.previous)]


def _entering(room: int, previous: int | None) -> list[str]:
    entering = f"(EnterRoom {room})" if previous in (None, room) else f"(EnterRoom {room} {previous})"
    return [entering, f"(Assert {in_room(room)})"]


def _carried_over(session: Session, progress: Progress) -> list[str]:
    """Only what differs from a game that has just been opened. It is set in the room, which is then entered again."""
    fresh = Start(scene=session.past.start.scene, rules=session.past.start.rules).begin(session.game).live
    open_game(fresh, progress.room)
    known = {fresh.globals.name(number): number for number in range(len(fresh.globals))}
    changed = {known[name]: value for name, value in progress.values.items() if name in known}
    lines = [setting(fresh, at, value) for at, value in changed.items() if value != fresh.globals[at] & 0xFFFF]
    owners = _owners(fresh, progress)
    if owners:
        lines += [f"(EnterRoom {progress.room})", *owners]
    lines += _entering(progress.room, progress.previous)
    place = session.past.footsteps[0].place if session.past.footsteps else None
    return [*lines, "(gEgo posn: {} {})".format(*place)] if progress.place and place else lines


def _owners(fresh: RunningGame, progress: Progress) -> list[str]:
    lines, hero = [], fresh.ego
    for index, item in enumerate(fresh.items):
        holder, owner = item.part("owner"), progress.owners.get(item.name)
        if owner is not None and owner != (holder.name if holder else item.get("owner")):
            name = "gEgo" if hero and owner == hero.name else owner
            lines.append(f"((gInv at: {index}) owner: {name})  ; {printable(item.name)}")
    return lines
