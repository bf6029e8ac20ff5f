"""This module is "Keep as test". It writes what the author has played as a scene, with its expected snapshot.

A scene is kept only after it has been played and has gone as the author's game did. The readable form of the play is
tried first, and the exact form if that goes another way (see export.py). All trials are made in a temporary folder, and
the scene is the last file to be copied from there, so the folder of tests never holds half a test.
"""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from sci0.authoring.runner.scene_test import SceneTest
from sci0.authoring.tester.export import Playthrough, exact_lines, in_room, readable_lines
from sci0.authoring.tester.start import Start, Startup, crash_behind
from sci0.authoring.tester.timeline import Timeline
from sci0.driver.actions import EGO, EnterRoom, MoveActor, SetGlobal, SkipOpening, Target
from sci0.driver.opening import skip_opening
from sci0.driver.progress import Progress, owner_of
from sci0.driver.running_game import RunningGame
from sci0.driver.transcript import Dialog, Sentence
from sci0.errors import Sci0Error, printable
from sci0.files import read_bytes, read_text, write_bytes
from sci0.formats.source import quote
from sci0.formats.words import word
from sci0.language.reader import Literal, Source, groups_in
from sci0.phrasing import counted
from sci0.pmachine.crash import Crash
from sci0.scene.language.includes import SCENE_SUFFIX, find_file, flattened, included_files, read_with_includes
from sci0.scene.language.machine import SceneFailed

_SAVE_SUFFIX = ".sav"
_SETTINGS_COMMENT = "; These globals were given on the command line, with --set."
_CARRIED_OVER_COMMENT = "; Earlier play had changed the following, and this test goes differently without each of them."


def keep_as_test(timeline: Timeline, folder: Path, unbuilt: Sequence[str] = ()) -> str:
    """This function keeps the play up to the tick on view, and returns a message for the author.

    Play that ended in a crash gives a test that fails by that same crash. The test is tried on the game as it is
    running, with any `unbuilt` sources, while `sci0 test` will run the game as it is built.
    """
    if timeline.scene_was_interrupted or timeline.now < timeline.first_tick:
        raise Sci0Error("No test was kept: this play leaves its scene half way. Re-enter first, and play again.")
    play = Playthrough(timeline)
    room = timeline.start.room or play.state_at(play.first_tick).room
    scene = _unused_path(folder, room)
    with TemporaryDirectory() as temporary:
        draft = _Draft(timeline, play, room, scene, Path(temporary))
        draft.write()
        draft.copy_to_tests()
    if unbuilt:
        sources = unbuilt[0] if len(unbuilt) == 1 else f"{unbuilt[0]} and {counted(len(unbuilt) - 1, 'other source')}"
        outcome = "ends in the crash" if timeline.crash else "passes"
        return f"Kept as {scene}, which {outcome} with your unbuilt source. Compile {sources} before you run sci0 test."
    if timeline.crash:
        return f"Kept as {scene}. It fails until you fix the crash; then run sci0 test --update."
    return f"Kept as {scene}, which passes."


def _unused_path(folder: Path, room: int) -> Path:
    """This function returns room-001.scene, or room-001-2.scene and so on if that name is taken."""
    names = chain([f"room-{room:03}"], (f"room-{room:03}-{number}" for number in count(2)))
    name = next(name for name in names if not any(folder.glob(f"{name}.*")) and not (folder / name).exists())
    return folder / f"{name}{SCENE_SUFFIX}"


@dataclass(frozen=True)
class _CarriedOver:
    """This is a line that gives a global or an inventory item the value that earlier play left it with."""

    line: str
    needs_opening: bool = False  # the line must come after the opening, which sets the inventory up


@dataclass(frozen=True)
class _DraftTrial:
    """A trial is one playing of a draft. Two trials are equal if the game said the same and ended looking the same."""

    failure: str  # how the scene went another way than the author's play, or "" if it did not
    texts: list[str]
    snapshots: dict[str, dict[str, str]]
    transcript: list[Dialog | Sentence] = field(compare=False)


class _Draft:
    """A draft is the test while it is being tried out, in a temporary folder that stands in for the folder of tests."""

    def __init__(self, timeline: Timeline, play: Playthrough, room: int, scene: Path, temporary: Path) -> None:
        self._start = timeline.start
        self._game = timeline.game
        self._crash = crash_behind(timeline.crash)
        self._play = play
        self._room = room
        self._final_path = scene
        self._path = temporary / scene.name
        self._title = f"; This is room {room} of {printable(self._game.path.resolve().name)}, as played in sci0 room."
        self._new_saves: list[Path] = []  # these must be copied to the folder of tests
        self._opening = self._opening_lines()
        self._ending = self._ending_lines()
        self._last_trial: tuple[str, _DraftTrial] | None = None  # with the text whose files are in the folder now

    def write(self) -> None:
        """This method leaves a test in the temporary folder that goes as the author's play did, or raises an error."""
        carried_over = self._carried_over(self._start.progress) if self._start.progress else []
        if self._write_readable(carried_over):
            return
        steps = exact_lines(self._play)
        trial = self._try(carried_over, steps)
        if trial.failure:
            raise Sci0Error(
                "No test was kept, because the game goes another way when this play is repeated. "
                f"Restart, and play it again. {trial.failure}"
            )
        self._try(self._only_needed(carried_over, steps, trial), steps)

    def _write_readable(self, carried_over: list[_CarriedOver]) -> bool:
        steps = readable_lines(self._play, unclaimed_answers=None)
        trial = self._try(carried_over, steps)
        if trial.failure:
            return False
        needed = self._only_needed(carried_over, steps, trial)
        answers = _answers(self._play.sentences, trial.transcript)
        return not self._try(needed, readable_lines(self._play, answers)).failure

    def _only_needed(
        self, carried_over: list[_CarriedOver], steps: list[str], wanted: _DraftTrial
    ) -> list[_CarriedOver]:
        return _fewest(carried_over, lambda kept: self._try(kept, steps) == wanted)

    def _try(self, carried_over: list[_CarriedOver], steps: list[str]) -> _DraftTrial:
        """This method writes the scene and plays it. If it passes, its expected results are written beside it."""
        lines = [self._title, *self._opening, *self._entering_lines(carried_over), "", *steps, *self._ending]
        text = "\n".join(lines) + "\n"
        if self._last_trial and self._last_trial[0] == text:
            return self._last_trial[1]
        write_bytes(self._path, text.encode())
        shutil.rmtree(self._path.with_suffix(""), ignore_errors=True)  # the results of the last trial
        games: list[RunningGame] = []
        test = SceneTest(self._path, self._game, self._start.rules, on_start=games.append)
        try:
            failures = test.update()
        except Sci0Error as error:
            failures = [str(error)]
        transcript = games[0].transcript.entries if games else []
        trial = _DraftTrial(
            self._failure(test, failures), [entry.text for entry in transcript], test.actual.snapshots, transcript
        )
        self._last_trial = text, trial
        return trial

    def _failure(self, test: SceneTest, failures: list[str]) -> str:
        if self._crash and _is_same_bug(self._crash, crash_behind(test.error)):
            return ""
        if isinstance(test.error, SceneFailed):
            return f"The scene failed: {test.error.original}"
        if failures:
            return failures[0]
        return "The game does not crash then." if self._crash else ""

    def copy_to_tests(self) -> None:
        """This method copies the expected results, any saved game, and last the scene. A failure leaves none."""
        drafts, tests = self._path.parent, self._final_path.parent
        results = [file.relative_to(drafts) for file in sorted(self._path.with_suffix("").glob("*"))]
        try:
            for name in (*results, *self._new_saves, Path(self._path.name)):
                write_bytes(tests / name, read_bytes(drafts / name))
        except BaseException:
            shutil.rmtree(self._final_path.with_suffix(""), ignore_errors=True)  # this folder did not exist before
            for name in self._new_saves:
                with suppress(OSError):
                    (tests / name).unlink()
            raise

    # The lines before and after the play

    def _opening_lines(self) -> list[str]:
        """This method returns the test's first lines, which start the game, restore its save or play its start scene.

        A scene can include only files in its own folder or below, so any other scene is copied into the test.
        """
        scene = self._start.scene_to_play
        if self._start.save:
            name = self._final_path.with_suffix(_SAVE_SUFFIX).name
            self._add_save(Path(name), self._start.save.data)
            return [f"(StartGame {quote(name)})  ; This is a copy of {printable(self._start.save.path.name)}."]
        if scene is None:
            return ["(StartGame)"]
        for save in _saves_used_by(scene):
            self._add_save(save.resolve().relative_to(scene.parent.resolve()), read_bytes(save))
        tests = self._final_path.parent.resolve()
        if not scene.resolve().is_relative_to(tests):
            return [flattened(scene)]
        for file in {scene.resolve(), *included_files(scene)}:
            write_bytes(self._path.parent / file.relative_to(tests), read_bytes(file))
        return [f"(include {quote(scene.resolve().relative_to(tests).as_posix())})"]

    def _add_save(self, name: Path, data: bytes) -> None:
        """This method puts a copy of a saved game beside the test, and refuses if another file has that name there.

        A scene finds its saved game from its own folder, so the test needs a copy there under the same name.
        """
        write_bytes(self._path.parent / name, data)
        beside_test = self._final_path.parent / name
        if not beside_test.exists():
            self._new_saves.append(name)
        elif read_bytes(beside_test) != data:
            raise Sci0Error(
                f"No test was kept, because it needs its own saved game at {beside_test}. Rename that file."
            )

    def _entering_lines(self, carried_over: list[_CarriedOver]) -> list[str]:
        """This method returns the lines that follow the opening ones: they set the globals and enter the room."""
        start, running = self._start, self._play.running
        lines = []
        if any(change.needs_opening for change in carried_over):
            lines.append(SkipOpening().scene_line(running))
        if carried_over:
            lines += [_CARRIED_OVER_COMMENT, *(change.line for change in carried_over)]
        if start.settings and not start.progress:
            lines.append(_SETTINGS_COMMENT)
            for name, value in start.settings:
                lines.append(SetGlobal(running.globals.number(name), value).scene_line(running))
        if start.room is None:
            return [*lines, f"(Assert {in_room(self._room)})"] if start.save else lines
        previous = start.progress.previous if start.progress else start.previous
        lines.append(EnterRoom(start.room, None if previous == start.room else previous).scene_line(running))
        lines.append(f"(Assert {in_room(start.room)})")
        position = self._play.state_at(self._play.first_tick).position
        if start.progress and start.progress.place and position:
            move = MoveActor(Target(EGO), *position).scene_line(running)
            lines.append(f"{move}  ; The ego stood here when the room was entered again.")
        return lines

    def _ending_lines(self) -> list[str]:
        """This method returns the test's last lines, which take a snapshot or wait for the game to quit.

        The snapshot gets an unused label, since the play may go on from an earlier test and a label can be used only
        once.
        """
        count_line = f'(Assert (== (DialogCount) {self._play.running.transcript.dialog_count}) "no dialog was added")'
        if self._play.running.has_quit:
            return ["(WaitForQuit)", count_line, '(Log "The game has quit.")']
        earlier_text = flattened(scene).lower() if (scene := self._start.scene_to_play) else ""
        labels = chain(['"end"'], (f'"end-{number}"' for number in count(2)))
        snapshot_line = f"(Snapshot {next(label for label in labels if label not in earlier_text)})"
        return [snapshot_line] if self._crash else [count_line, snapshot_line]

    def _carried_over(self, progress: Progress) -> list[_CarriedOver]:
        """This method returns a line for each global and item in which the progress differs from a new game."""
        startup = Startup(Start(scene=self._start.scene, rules=self._start.rules), self._game)
        while not startup.is_finished:
            startup.tick()
        new_game = startup.running
        skip_opening(new_game, progress.room)
        changes = []
        for name, value in progress.values.items():
            with suppress(Sci0Error):  # the author has removed this global
                number = new_game.globals.number(name)
                if word(value) != new_game.globals[number]:
                    line = SetGlobal(number, word(value)).scene_line(new_game)
                    changes.append(_CarriedOver(f"{line}  ; A new game has {new_game.globals[number]}."))
        ego = new_game.ego
        for index, item in enumerate(new_game.items):
            owner = progress.owners.get(item.name)
            if owner is None or owner == owner_of(item):
                continue
            is_carried = ego is not None and owner == ego.name
            remark = "The ego carries" if is_carried else "This moves"
            line = f"((gInv at: {index}) owner: {EGO if is_carried else owner})"
            changes.append(_CarriedOver(f"{line}  ; {remark} the item {quote(printable(item.name))}.", True))
        return changes


def _saves_used_by(scene: Path) -> list[Path]:
    """This function returns the saved game that a scene starts from, as in (StartGame "bug.sav"), if there is one."""
    forms = read_with_includes(Source(str(scene), read_text(scene)), scene)
    arguments = (argument for group in groups_in(forms) if group.head == "startgame" for argument in group.items[1:])
    names = [argument.value for argument in arguments if isinstance(argument, Literal)]
    return [find_file(name, scene.parent, scene.parent) for name in names if isinstance(name, str)]


def _is_same_bug(first: Crash, second: Crash | None) -> bool:
    return second is not None and (first.kind, first.subject) == (second.kind, second.subject)


def _answers(sentences: list[Sentence], transcript: list[Dialog | Sentence]) -> dict[Sentence, Dialog]:
    """This function pairs the author's sentences with the dialogs that answered them in a trial's transcript.

    The transcript may begin with the sentences of an opening scene, so the two are matched from the end.
    """
    followers = [after for entry, after in pairwise([*transcript, None]) if isinstance(entry, Sentence)]
    pairs = zip(reversed(sentences), reversed(followers), strict=False)
    return {sentence: answer for sentence, answer in pairs if isinstance(answer, Dialog)}


def _fewest(candidates: Sequence[_CarriedOver], suffices: Callable[[list[_CarriedOver]], bool]) -> list[_CarriedOver]:
    """This function drops every candidate that `suffices` can do without.

    Usually few are needed, so it tries to drop them all, and only then each half, each quarter and so on.
    """
    kept = list(candidates)
    groups = [list(candidates)] if candidates else []
    while groups:
        group = groups.pop()
        without_group = [candidate for candidate in kept if candidate not in group]
        if suffices(without_group):
            kept = without_group
        elif len(group) > 1:
            middle = len(group) // 2
            groups += [group[middle:], group[:middle]]
    return kept
