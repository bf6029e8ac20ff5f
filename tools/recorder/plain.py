"""This module compiles a plain scene, which is one that starts no game, into a game that Sierra's interpreter can run.

The scene becomes the `play` method of script 0, on top of the base game's classes and `library.sc`. Some of its calls,
such as `Snapshot` and `Press`, only the recorder can make. They become a kernel call that the interpreter ignores, and
the recorder watches for that call.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from sci0.files import read_text
from sci0.formats.container import Key, build_volume
from sci0.formats.game import Game
from sci0.formats.words import word
from sci0.language.reader import ARRAY, Form, Group, Literal, Name, Source, read
from sci0.scene.classes import ALIASES, GLOBALS
from sci0.scene.language.declarations import SceneDeclarations, is_edit_option
from tools.compiler import compile_into
from tools.recorder.base import Base

IDLE_CALL = "DoAvoider"  # its arguments: the request's name, a bit for each value that is a string, and the values
_REQUESTS = ("snapshot", "log", "press", "type", "click")
_DECLARATIONS = ("define", "instance", "procedure")
_ART = ("view", "pic", "text", "font")
_LIBRARY = Path(__file__).with_name("library.sc")
_FIELD_WORDS = 41  # the buffer of an edit field holds 80 characters and a terminator


def game_for(source: Source, game: Game, base: Base) -> dict[str, bytes]:
    """This function returns the files of a game that plays the scene, with the base's classes and this game's art."""
    translator = _Translator(source)
    script = compile_into(base.resources, translator.source, translator.forms(), class_aliases=ALIASES)
    art = {key: resource.read() for key, resource in game.resources.items() if key.kind in _ART}
    table, volume = build_volume(base.resources | art | {Key("script", 0): script})
    return {"resource.map": table, "resource.001": volume}


def request_in(arguments: Sequence[int], string: Callable[[int], str]) -> tuple[str, list[int | str]]:
    """This function decodes the arguments of a compiled scene's idle call. `string` reads a string from the heap."""
    name, strings, *values = arguments
    return string(name), [string(value) if strings >> bit & 1 else word(value) for bit, value in enumerate(values)]


def _walk(forms: list[Form]) -> Iterator[Form]:
    for form in forms:
        yield form
        if isinstance(form, Group):
            yield from _walk(form.items)


def _group(at: int, *items: Form | str | int) -> Group:
    """This function makes a form at an offset in the source. Among its items, a string stands for a name."""

    def form_of(item: Form | str | int) -> Form:
        if isinstance(item, str):
            return Name(item, at)
        return Literal(item, at) if isinstance(item, int) else item

    return Group(list(map(form_of, items)), at)


class _Translator:
    """The translator turns the scene language into Sierra's script language, which it nearly is."""

    def __init__(self, source: Source) -> None:
        self.scene = read(source)
        self.names = SceneDeclarations(source, self.scene)
        self.source = Source(source.name, f"{source.text}\n{read_text(_LIBRARY)}")
        self.library = read(self.source)[len(self.scene) :]
        forms = list(_walk(self.scene))
        self.fields = {  # the variables that a dialog edits
            form.text.lstrip("@")
            for before, form in pairwise(forms)
            if is_edit_option(before) and isinstance(form, Name)
        }

    def forms(self) -> list[Form]:
        """This method returns the declarations of the script that plays the scene."""
        declarations: list[Form] = []
        statements: list[Form] = []
        for form in self._translate(self.scene):
            (declarations if isinstance(form, Group) and form.head in _DECLARATIONS else statements).append(form)
        buffers = [_group(0, ARRAY, f"{name}-buffer", _FIELD_WORDS) for name in sorted(self.fields)]
        variables = _group(0, "local", *sorted(self.names.variables - set(GLOBALS)), *buffers)
        play = _group(0, "method", _group(0, "play"), _group(0, "SetStage"), *statements)
        game = _group(0, "instance", "sci-fanmade", "of", "Game", play)
        return [_group(0, "script#", 0), *self.library, variables, *declarations, game]

    def _translate(self, forms: list[Form]) -> list[Form]:
        return [self._form(form, before) for before, form in zip([None, *forms], forms, strict=False)]

    def _form(self, form: Form, before: Form | None) -> Form:
        match form:
            case Name(text, at) if before and is_edit_option(before):
                name = text.lstrip("@")
                return _group(at, "=", name, _group(at, "Editable", f"@{name}-buffer", name))
            case Group([Name("Animate")], at):
                return _group(at, "ShowCast")
            case Group([_, *values], at) if form.head in _REQUESTS:
                strings = sum(self._is_string(value) << bit for bit, value in enumerate(values))
                return _group(at, IDLE_CALL, Literal(form.head, at), strings, *self._translate(values))
            case Group([Name("and" | "or" as operator), first, *others], at) if others:
                # A scene gives the last value that it looked at, as `if` does. SCI Companion's compiler gives 1 or 0.
                rest = _group(at, operator, *others) if len(others) > 1 else others[0]
                branches = [self._form(rest, None)] if operator == "and" else [Name("else", at), self._form(rest, None)]
                return _group(at, "if", self._form(first, None), *branches)
            case Group([Name("mod"), first, *others], at):
                # The `if` keeps the compiler from working out `mod` of two constants, wrongly, as SCI Companion does.
                return _group(at, "mod", _group(at, "if", 1, self._form(first, None)), *self._translate(others))
            case Group(items, at):
                return Group(self._translate(items), at)
        return form

    def _is_string(self, form: Form) -> bool:
        return isinstance(self.names.constant(form), str) or (isinstance(form, Name) and form.text in self.fields)
