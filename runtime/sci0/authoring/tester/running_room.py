"""A running room is the real room, with the game's own scripts running in it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from sci0.arrays import Mask
from sci0.authoring.inspect.history import traced
from sci0.authoring.tester.pausing import Debugger
from sci0.authoring.tester.reloading import Checksums
from sci0.authoring.tester.room import Backdrop, CastMember, RoomUnderTest
from sci0.authoring.tester.start import Start
from sci0.authoring.tester.timeline import Timeline
from sci0.authoring.tester.unbuilt import UnbuiltSources
from sci0.driver.actions import InstantAction, MouseButton, MoveActor, MoveMouse, Press, Target
from sci0.driver.floor import GameFloor
from sci0.driver.objects import GameObject
from sci0.driver.progress import progress_of
from sci0.driver.reach import square
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error
from sci0.formats.container import Key
from sci0.formats.game import Game
from sci0.graphics.drawing import Drawing
from sci0.graphics.planes import Rect
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.kernel import Kernel
from sci0.kernel.sprite import HIDE

FAST_SPEED = 8  # times the normal speed
_LONGEST_STEP_TICKS = TICKS_A_SECOND  # Step gives up after this long, because no cycle ever ends in a dialog
_MOST_NAMES = 3  # of changed resources, in the message after a reload


@lru_cache(maxsize=2)
def _traced_picture(game: Game, number: int, rules: str, palette: int) -> Drawing:
    return traced(game.picture(number), rules, palette).run()


def _cast_member(member: GameObject) -> CastMember:
    sprite = member.sprite
    base = Rect(*sprite.base) if member.has("brTop") else Rect(0, 0, 0, 0)
    hidden = bool(sprite.signal & HIDE)
    return CastMember(member.name, member.address, sprite.x, sprite.y, Rect(*sprite.now_seen), base, hidden)


def _names_of(resources: list[Key]) -> str:
    names = ", ".join(map(str, resources[:_MOST_NAMES]))
    return f"{names} and {len(resources) - _MOST_NAMES} more" if len(resources) > _MOST_NAMES else names


class RunningRoom(RoomUnderTest):
    """A running room plays the game on a time line.

    To enter a room it starts the game afresh, on a new time line, and carries the old game's progress over. That gives
    the room the same clean heap however long the author has played, and works even when the old game has crashed.
    """

    def __init__(self, game: Game, start: Start) -> None:
        self.paused = False
        self.fast = False
        self._first_start = start
        self.unbuilt = UnbuiltSources(game)
        self._checksums = Checksums(game)  # of what is running
        self._built_checksums = self._checksums  # of what is in the game's files
        self._reach: Mask | None = None
        self._reach_bounds: object = None  # all that the reach was worked out from
        self.timeline = Timeline(start, game)
        self.debugger = Debugger(self.timeline)
        self._preparation = self._prepare_for_a_save()

    def _begin(self, start: Start, game: Game) -> None:
        self.timeline = Timeline(start, game)
        self._preparation = self._prepare_for_a_save()
        if self.debugger.pause:  # the line at which the game was paused is gone
            self.paused = False
        self.debugger.follow(self.timeline)
        self.paused |= self.debugger.pause is not None

    def _prepare_for_a_save(self) -> Iterator[None]:
        """This generator spreads work for the first save over ticks: it reads every script, and compiles one."""
        for number in self.game.numbers("script"):
            self.timeline.running.conventions.global_uses_in(number)
            yield
        self.unbuilt.warm_up(self.game, self.number)

    # Looking at the room

    @property
    def running(self) -> RunningGame:
        return self.debugger.running

    @property
    def number(self) -> int:
        with suppress(Sci0Error):  # the game crashed before it had any room
            return self.running.room_number
        return 0

    @property
    def title(self) -> str:
        return f"room {self.number}"

    @property
    def game(self) -> Game:
        return self.timeline.game

    @property
    def kernel(self) -> Kernel:
        return self.running.kernel

    @property
    def backdrop(self) -> Backdrop | None:
        for number, palette in self.kernel.pictures:
            with suppress(Sci0Error):  # the picture has been deleted since it was drawn
                return Backdrop(number, _traced_picture(self.game, number, self.kernel.rules_name, palette))
        return None

    @property
    def cast(self) -> list[CastMember]:
        with suppress(Sci0Error):  # a script has damaged the heap
            return [_cast_member(member) for member in self.running.cast]
        return []

    @property
    def ego(self) -> CastMember | None:
        with suppress(Sci0Error):  # a script has damaged the heap
            ego = self.running.ego
            if ego and ego in self.running.cast:
                return _cast_member(ego)
        return None

    @property
    def reach(self) -> Mask | None:
        """This property marks the positions that the ego can walk to, or is None if there is no ego to walk.

        It is worked out again only when the ego has left that area, or something that bounds it has changed.
        """
        if self.ego is None or self.timeline.game_has_ended:
            return None
        try:
            floor = GameFloor(self.running, self.running.require_ego())
            bounds = floor.walls.tobytes(), floor.horizon, floor.feet, self.number
        except Sci0Error:  # the ego is not an actor, or has no view
            return None
        if self._reach is None or bounds != self._reach_bounds or not self._reach[square(*floor.position)].any():
            self._reach = floor.reach
            self._reach_bounds = bounds
        return self._reach

    @property
    def version(self) -> object:
        return self.running, self.timeline.game_has_ended, self.kernel.graph.shows, self.kernel.shake

    @property
    def free_heap(self) -> int:
        with suppress(Sci0Error):  # a script has damaged the heap
            return self.running.free_heap
        return 0

    @property
    def lowest_heap(self) -> int:
        """This is the fewest bytes of heap that have been free since the game entered this room."""
        with suppress(Sci0Error):  # a script has damaged the heap
            return self.running.lowest_heap
        return 0

    def script_name(self, member: CastMember) -> str:
        return self._target(member).name

    def _target(self, member: CastMember) -> Target:
        found = self.running.objects.at(member.address)
        return Target.of(self.running, found) if found else Target(member.name, member.address)

    # Entering rooms

    def destinations(self) -> dict[int, int]:
        """This method maps the number of each of the game's rooms to the number of its picture.

        Many rooms set their picture only as they start, and that picture usually has the room's own number.
        """
        rooms = self.running.conventions.rooms
        return {number: room.number("picture") or number for number, room in rooms.items()}

    def enter(self, number: int) -> None:
        start = self._start_from_here()
        if start.room is None:  # the scene or saved game that was opened has crashed, and would crash again
            start = self._start_with_progress()
        if start.progress:
            start = replace(start, progress=replace(start.progress, room=number, previous=number, place=None))
        self._begin(replace(start, room=number, previous=None), self.game)

    def enter_again(self) -> None:
        self._begin(self._start_from_here(), self.game)

    def restart(self) -> None:
        self._begin(self._first_start, self.game)

    def start_anew(self, start: Start) -> None:
        """This method starts the game as if the tester had just been opened with another start."""
        self._begin(start, self.game)
        self._first_start = start

    def _start_from_here(self) -> Start:
        """This method returns a `Start` that brings a new game to where this one is.

        If the last start crashed, it returns that one, to be tried again.
        """
        timeline = self.timeline
        start_crashed = timeline.crash is not None and timeline.crash is timeline.start_problem
        return timeline.start if start_crashed else self._start_with_progress()

    def _start_with_progress(self) -> Start:
        """This method returns a `Start` that enters the current room with the running game's progress.

        It keeps a start scene that only gets past the opening, but not one that was opened to be looked at. A saved
        game is not restored again either, because it holds its scripts as they were compiled then.
        """
        start = self.timeline.start
        try:
            progress = progress_of(self.timeline.running)
        except Sci0Error:  # the game never got as far as a room, or its heap is damaged
            return start
        is_opening_scene = start.room is not None or start.save is not None or start.at_title
        scene = start.scene if is_opening_scene else None
        return replace(start, room=progress.room, scene=scene, save=None, progress=progress)

    def reload(self) -> str:
        """This method also compiles saved sources. Their errors go to `unbuilt.error`, and other files still load."""
        built = Game(self.game.path)
        built_checksums = Checksums(built, self._built_checksums)
        was_unbuilt = self.unbuilt.files
        game = self.unbuilt.apply_to(built, built_checksums.changes_since(self._built_checksums))
        checksums = built_checksums.of_unbuilt(game)
        changed = checksums.changes_since(self._checksums)
        kinds = {key.kind for key in changed}
        if self.unbuilt.error and not changed:
            self._built_checksums = built_checksums
            return ""
        messages = [f"{_names_of(changed)} changed."] if changed else []
        if was_unbuilt and not self.unbuilt.files and not changed:
            messages.append("The game is now built from the source that was running.")
        if kinds & {"script", "vocab"} or self.timeline.game_has_ended:
            self._begin(self._start_from_here(), game)
            messages.append("The room was entered again, with the same globals.")
        else:
            self._use_game(game, changed)
        self._checksums = checksums
        self._built_checksums = built_checksums
        return " ".join([*messages, self.unbuilt.left_out]).strip()

    def _use_game(self, game: Game, changed: list[Key]) -> None:
        if changed and self.debugger.pause:  # the tick that is paused would no longer replay in the same way
            self.debugger.leave()
            self.timeline.go_to_tick(self.timeline.now)
        self.debugger.take_hooks_off()  # an open dialog may be replayed
        art_changed = not self._art_on_view().isdisjoint(changed)
        text_changed = any(key.kind in ("text", "font") for key in changed)
        self.timeline.use_game(game, art_changed=art_changed, text_changed=text_changed)
        self.debugger.follow(self.timeline)

    def _art_on_view(self) -> set[Key]:
        views = [added.view for added in self.kernel.added_views] + [member.get("view") for member in self.running.cast]
        return {Key("pic", number) for number, _ in self.kernel.pictures} | {Key("view", view) for view in views}

    # The clock

    def tick(self) -> None:
        next(self._preparation, None)
        if self.paused:
            return
        for _ in range(FAST_SPEED if self.fast else 1):
            self.debugger.tick()
            if self.debugger.pause:
                self.paused = True
                break

    def idle_ticks(self, most: int) -> int:
        if self.paused:
            return most
        if self.fast or self.timeline.is_replaying or self.debugger.pause:
            return 0
        return min(self.running.idle_ticks, most)

    @property
    def runs_at_normal_speed(self) -> bool:
        return not (self.paused or self.fast or self.timeline.is_stopped)

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def toggle_fast(self) -> None:
        self.fast = not self.fast

    def step(self) -> None:
        """This method runs the game to the end of its next cycle, and pauses it there."""
        self.paused = True
        cycles = self.timeline.running.cycles
        for _ in range(_LONGEST_STEP_TICKS):
            self.debugger.tick()
            if self.debugger.pause or (self.running.cycles != cycles and not self.running.mid_tick):
                break

    def go_to(self, position: int) -> None:
        """This method goes to a position on the time line, and pauses the game there."""
        self.paused = True
        self.debugger.leave()
        self.timeline.go_to(position)

    # Input

    def press(self, code: int, modifiers: int) -> None:
        self.timeline.perform(Press(code, modifiers, from_hardware=True))

    def mouse_button(self, down: bool, x: int, y: int, modifiers: int = 0) -> None:
        self.timeline.perform(MouseButton(down, x, y, modifiers))

    def move_mouse(self, x: int, y: int, modifiers: int) -> None:
        if not self.paused:
            self.timeline.move_mouse(MoveMouse(x, y, modifiers))

    def walk_to(self, x: int, y: int) -> None:
        self.mouse_button(True, x, y)
        self.mouse_button(False, x, y)

    def move(self, member: CastMember, x: int, y: int) -> None:
        self.change(MoveActor(self._target(member), x, y))

    def change(self, action: InstantAction) -> None:
        """This method changes the game for the author. The input log holds such changes only between two ticks."""
        if self.debugger.pause:
            raise Sci0Error("Nothing can be changed while the game is paused at a line. Run > Step ends the cycle.")
        self.timeline.perform(action)
