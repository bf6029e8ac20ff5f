"""This module turns confirmed failures into findings, and keeps a scene for each in the output folder."""

import os
import re
import shlex
import tempfile
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePath, PureWindowsPath

from sci0.authoring.checks.findings import CHANGED, DEAD_END, PLAY_RULES, SEVERITIES, Finding, Severity
from sci0.authoring.checks.line_coverage import LCOV_FILE
from sci0.authoring.checks.report_parts import PAGE
from sci0.authoring.checks.silence import Silence
from sci0.authoring.explorer.failures import Failure, FailureKey, Shortcut
from sci0.authoring.explorer.harness import Opening
from sci0.authoring.explorer.results import Results
from sci0.authoring.explorer.shrinking import Replayed
from sci0.authoring.explorer.winning.walkthrough import BEST_SCORE_FILE, Walkthrough, best_walkthrough
from sci0.driver.actions import EnterRoom
from sci0.errors import Sci0Error, printable
from sci0.files import read_bytes
from sci0.formats.output import Output
from sci0.phrasing import counted

_SEVERITIES: dict[Shortcut, Severity] = {
    Shortcut.NONE: "error",
    Shortcut.JUMP: "error",
    Shortcut.STATE_CHANGE: "warning",
    Shortcut.JUMP_TO_UNREACHABLE_ROOM: "note",
}
_RULES = (*PLAY_RULES, DEAD_END, CHANGED)
_SCENE_NAME = re.compile(rf"room-[0-9]{{3,}}-({'|'.join(_RULES)})(-[0-9]+)?\.scene", re.IGNORECASE)
_COMMENT_WIDTH = 110  # characters
_PLAIN_IN_EVERY_SHELL = re.compile(r"[\w./:+-]+")
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'[$`"\\!]')  # to a POSIX shell


@dataclass(frozen=True)
class _Written:
    """This class records which replay a finding, and its scene's file, were made from."""

    replayed: Replayed
    finding: Finding


class SceneFolder:
    """This class writes a scene for each confirmed failure into the folder that `explore --out` names.

    Making one checks at once all that could prevent a file from being written later on.
    """

    def __init__(self, folder: Path, output: Output, game_path: Path, opening: Opening, silence: Silence) -> None:
        self._folder = folder
        self._output = output
        self._opening = opening
        self._silence = silence
        self._written: dict[FailureKey, _Written] = {}
        self._silenced: set[FailureKey] = set()
        self._best: Walkthrough | None = None  # as last written
        self._require_writable()
        self._copy_saves()
        self._game_argument = shell_quoted(_as_seen_from(folder, game_path))

    def _require_writable(self) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self._folder).close()
            scenes = sorted(path for path in self._folder.iterdir() if _SCENE_NAME.fullmatch(path.name))
        except OSError as error:
            raise Sci0Error(f"{self._folder}: cannot write to this folder: {error.strerror}") from None
        for path in (self._folder / PAGE, self._folder / LCOV_FILE, self._folder / BEST_SCORE_FILE, *scenes):
            self._require_replaceable(path)

    def _copy_saves(self) -> None:
        """This method copies the saved game that the opening starts from, if any, into the output folder.

        A scene looks for its saved game in its own folder.
        """
        start_scene = self._opening.file
        if start_scene and start_scene.parent.resolve() != self._folder.resolve():
            for save in self._opening.saves:
                self._output.write(self._folder / save, read_bytes(start_scene.parent / save))

    def _require_replaceable(self, path: Path) -> None:
        if path.is_dir():
            raise Sci0Error(f"{path} is a folder, but explore needs that name for a file; move it, or change --out")
        self._output.check(path)

    def _is_replaceable(self, name: str) -> bool:
        try:
            self._require_replaceable(self._folder / name)
        except Sci0Error:
            return False
        return True

    @property
    def silenced(self) -> int:
        """This is the number of failures that `sci0.toml` has silenced."""
        return len(self._silenced)

    def update(self, results: Results) -> None:
        """This method writes a scene for each failure that has been confirmed, or improved, since the last call.

        It also writes the best play for points, if there is a new one.
        """
        for key, replayed in results.confirmed.items():
            earlier = self._written.get(key)
            if key not in self._silenced and (earlier is None or earlier.replayed is not replayed):
                self._write(key, replayed, results.shortcut(replayed.failure))
        best = best_walkthrough(results)
        if best and best is not self._best and self._is_replaceable(BEST_SCORE_FILE):
            self._best = best
            title = f"This is the best play that sci0 found. It wins {counted(best.score, 'point')}."
            text = self._scene_text(BEST_SCORE_FILE, [title], best.scene_lines)
            self._output.write(self._folder / BEST_SCORE_FILE, text.encode())

    def _write(self, key: FailureKey, replayed: Replayed, shortcut: Shortcut) -> None:
        earlier = self._written.pop(key, None)
        finding = _finding(replayed, shortcut, self._free_name(replayed.failure))
        if self._silence.covers(finding):
            self._silenced.add(key)
        else:
            message = textwrap.wrap(f"Room {finding.number}: {finding.message}", _COMMENT_WIDTH)
            comments = [*message, *replayed.details.splitlines()]
            text = self._scene_text(finding.scene, comments, replayed.failure.scene_lines)
            self._output.write(self._folder / finding.scene, text.encode())
            self._written[key] = _Written(replayed, finding)
        if earlier and earlier.finding.scene != finding.scene and self._is_replaceable(earlier.finding.scene):
            with suppress(OSError):  # It is only out of date: it still replays the failure.
                (self._folder / earlier.finding.scene).unlink()

    def _free_name(self, failure: Failure) -> str:
        """This method returns a file name for a failure's scene that is not taken.

        A name is taken if another failure of this run has it, or if the author has edited that file meanwhile.
        """
        taken = {written.finding.scene for written in self._written.values()}
        stem = f"room-{failure.room:03}-{failure.rule}"
        names = (f"{stem}.scene" if number == 1 else f"{stem}-{number}.scene" for number in count(1))
        return next(name for name in names if name not in taken and self._is_replaceable(name))

    def _scene_text(self, name: str, description: list[str], scene_lines: tuple[str, ...]) -> str:
        comments = [
            *description,
            f"To replay it: sci0 play {name} --game {self._game_argument}",
            "Type that in the folder that holds this scene.",
        ]
        lines = [f"; {printable(comment)}" for comment in comments]
        lines += ["", self._opening.text, *scene_lines]
        return "\n".join(lines) + "\n"

    def findings(self, results: Results) -> list[Finding]:
        """This method returns a finding for each scene: those nearest to real play first, and among them the worst."""

        def rank(written: _Written) -> tuple[Shortcut, int, int, str]:
            failure = written.replayed.failure
            return results.shortcut(failure), _RULES.index(failure.rule), failure.room, written.finding.scene

        return [written.finding for written in sorted(self._written.values(), key=rank)]


def _finding(replayed: Replayed, shortcut: Shortcut, scene: str) -> Finding:
    failure = replayed.failure
    return Finding(
        "script",
        failure.room,
        failure.rule,
        "warning" if failure.sides else max(failure.severity, _SEVERITIES[shortcut], key=SEVERITIES.index),
        f"{failure.message}. {_how_it_was_reached(failure, shortcut)}",
        pixel=failure.position,
        frame=None
        if failure.position
        else replayed.frame,  # The report marks a position on the room's picture instead.
        scene=scene,
        location=failure.location,
        sides=failure.sides,
    )


def _how_it_was_reached(failure: Failure, shortcut: Shortcut) -> str:
    if shortcut is Shortcut.NONE:
        return "A player can get there from the start of the game."
    steps = []
    if jumps := [f"to room {action.room}" for action in failure.log if isinstance(action, EnterRoom)]:
        steps.append(f"jumped {' and then '.join(jumps)}")
    if failure.state_changes:
        steps.append(f"did {' '.join(failure.state_changes)}")
    how = f"To get there, sci0 {' and '.join(steps)}"
    if shortcut is Shortcut.JUMP_TO_UNREACHABLE_ROOM:
        return f"{how}. Nothing leads to that room, so a player may never see this."
    if shortcut is Shortcut.STATE_CHANGE:
        return f"{how}. Check whether your game can come to that state."
    return f"{how}."


def _as_seen_from(folder: Path, path: Path) -> Path:
    """This function returns a path that works from inside `folder`. A relative one stays relative where it can."""
    if path.is_absolute():
        return path
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve()))
    except ValueError:  # The two are on different drives.
        return path.resolve()


def shell_quoted(path: PurePath) -> str:
    """This function writes a path so that cmd, PowerShell and POSIX shells all read it as the same one argument.

    All three take forward slashes and double quotes. No quoting suits them all if the path has a character that stays
    special inside double quotes, such as `$`. A Windows path then suits cmd, and any other path a POSIX shell.
    """
    text = path.as_posix()
    if _PLAIN_IN_EVERY_SHELL.fullmatch(text):
        return text
    if _SPECIAL_IN_DOUBLE_QUOTES.search(text) and not isinstance(path, PureWindowsPath):
        return shlex.quote(text)
    return f'"{text}"'
