"""This module plays a scene on Sierra's interpreter, and records what it showed."""

from dataclasses import dataclass, field

from sci0.arrays import Pixels
from sci0.errors import Sci0Error
from sci0.files import read_bytes
from sci0.formats.expected import IMAGES, Expected, digest
from sci0.formats.game import Game
from sci0.formats.keys import key_code
from sci0.formats.words import word
from sci0.language.reader import Form, Group, Source, read
from sci0.scene.language.declarations import SceneDeclarations
from tools.recorder.addresses import CodeAddress
from tools.recorder.base import Base
from tools.recorder.devices import shake_offsets
from tools.recorder.interpreter import TIME_LIMIT, Interpreter
from tools.recorder.plain import game_for, request_in
from tools.recorder.processor import EndingKind, Halted

_LONGEST_PLAIN_SCENE = 10 * 60 * 60  # in ticks: ten minutes


class InterpreterStopped(Sci0Error):
    """Sierra's interpreter crashed, or never came to the scene's end."""


@dataclass
class Recording:
    """A recording is what a scene showed and logged on Sierra's interpreter."""

    frames: dict[str, Pixels] = field(default_factory=dict)  # the four images, by label
    log: list[list[int | str]] = field(default_factory=list)
    shown: dict[str, list[list[int]]] = field(default_factory=dict)  # the rectangles shown since the last label
    shakes: list[list[tuple[int, int]]] = field(default_factory=list)  # where the picture lay on value tick

    @property
    def expected(self) -> Expected:
        digests = {label: dict(zip(IMAGES, map(digest, frame), strict=True)) for label, frame in self.frames.items()}
        return Expected(digests, self.log)


def files_of(game: Game) -> dict[str, bytes]:
    """This function reads every file in a game's folder, for the emulated disk."""
    return {path.name: read_bytes(path) for path in game.path.iterdir() if path.is_file()}


def starts_game(forms: list[Form]) -> bool:
    return any(isinstance(form, Group) and form.head == "startgame" for form in forms)


class Recorder:
    """A scene with `(StartGame)` drives the game from outside. Any other is compiled, and is itself the game."""

    def __init__(self, source: Source, game: Game, base: Base, seed: int = 0, time_limit: float = TIME_LIMIT) -> None:
        self.forms = read(source)
        self.is_plain = not starts_game(self.forms)
        files = game_for(source, game, base) if self.is_plain else files_of(game)
        self.interpreter = sierra = Interpreter(files, base, seed, time_limit)
        self.recording = Recording()
        self._base = base
        self._names = SceneDeclarations(source, self.forms)
        self._shown: list[list[int]] = []
        sierra.computer.screen.on_show = self._shown.append

    def play(self) -> Recording:
        """This method plays until the scene ends, or the interpreter does."""
        sierra = self.interpreter
        if self.is_plain:
            sierra.watch(CodeAddress.DO_AVOIDER, self._serve_request)
            sierra.computer.screen.on_shake = self._shake
            sierra.start()
            self._wait(_LONGEST_PLAIN_SCENE)
            if not sierra.ending:
                sierra.end(Halted(EndingKind.HANG, "the scene waits for a key that it never presses"))
        for form in self.forms:
            if not sierra.ending:
                self._evaluate(form)
        return self.recording

    def play_without_crashing(self) -> Recording:
        """This method plays the scene, and raises `InterpreterStopped` if the interpreter crashes."""
        recording = self.play()
        sierra = self.interpreter
        if sierra.crashed:
            raise InterpreterStopped(f"{self._names.source.name}: tick {sierra.ticks}: {sierra.ending}")
        return recording

    def _evaluate(self, form: Form) -> int | str:
        if (constant := self._names.constant(form)) is not None:
            return constant
        if isinstance(form, Group) and form.head == "define":
            return 0
        if not isinstance(form, Group):
            raise self._names.error("the recorder knows no variables in a game's scene", form)
        arguments = [self._evaluate(item) for item in form.items[1:]]
        with self._names.at(form):
            return self._call(form.head, arguments)

    def _call(self, name: str, arguments: list[int | str]) -> int:
        """These are the only calls that a scene may make if it starts a game."""
        sierra = self.interpreter
        match name, arguments:
            case "startgame", [] if not sierra.started:
                sierra.start()
            case _ if not sierra.started:
                raise Sci0Error("the recorder needs (StartGame) to come first")
            case "wait", [int(ticks)]:
                self._wait(ticks)
            case "press", [key]:
                sierra.press(key_code(key))
            case "type", [str(text)]:
                for character in text:
                    sierra.press(key_code(character))
            case "click", [int(x), int(y)]:
                sierra.click(x, y)
            case "global", [int(number)]:
                return sierra.word(sierra.global_address(number))
            case "setglobal", [int(number), int(value)]:
                sierra.set_word(sierra.global_address(number), value)
            case "freeheap", []:
                return sum(sierra.free_blocks().values())
            case "largestblock", []:
                return max(sierra.free_blocks().values(), default=0)
            case "log", _:
                self.recording.log.append([word(value) if isinstance(value, int) else value for value in arguments])
            case "snapshot", [str(label)]:
                self._snapshot(label)
            case _:
                raise Sci0Error("the recorder has no such call, or none with these arguments")
        return 0

    def _serve_request(self) -> None:
        """This method does what a compiled scene asks for through its idle kernel call."""
        sierra = self.interpreter
        frame = sierra.argument(0)
        self._call(*request_in(sierra.words(frame + 2, sierra.word(frame)), sierra.string))

    def _shake(self, times: int, direction: int) -> None:
        self.recording.shakes.append(shake_offsets(self._base.drivers["EGA320.DRV"], times, direction))

    def _wait(self, ticks: int) -> None:
        until = self.interpreter.ticks + ticks
        while self.interpreter.ticks < until and not self.interpreter.ending:
            self.interpreter.tick()

    def _snapshot(self, label: str) -> None:
        self.recording.frames[label] = self.interpreter.images()
        self.recording.shown[label] = self._shown[:]
        self._shown.clear()


def record(source: Source, game: Game, base: Base, time_limit: float = TIME_LIMIT) -> Recording:
    return Recorder(source, game, base, time_limit=time_limit).play_without_crashing()
