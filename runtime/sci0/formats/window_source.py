"""This module turns a window resource into text and back. The window and each control get one line."""

from dataclasses import fields, replace
from itertools import islice
from typing import Any, TypeVar

from sci0.errors import Sci0Error, blame, suggest
from sci0.formats.grammar import to_cp437
from sci0.formats.source import QUOTED_LENGTH, header, integer, quote, statements, unquote
from sci0.formats.window import PLAIN_CONTROLS, WINDOW, ControlSpec, ControlType, WindowSpec

Spec = TypeVar("Spec", WindowSpec, ControlSpec)

MAX_CONTROLS = 255  # The resource counts its controls in one byte.
_RECT_WORDS = 4  # Each line starts with top, left, bottom and right.
_TYPES = {kind.name.lower(): kind for kind in ControlType}


def _plain_control(kind: ControlType, rect: tuple[int, ...]) -> ControlSpec:
    return replace(PLAIN_CONTROLS[kind], rect=rect)


def _options(spec: WindowSpec | ControlSpec) -> dict[str, Any]:
    """This function returns the fields that a line sets by name, with their values."""
    names = [field.name for field in fields(spec) if field.name not in ("type", "rect", "controls")]
    return {name: getattr(spec, name) for name in names}


def dump_window(window: WindowSpec) -> str:
    """This function returns the source that `compile_window` turns back into the same window."""
    lines = [header("window"), _line("window", window, WindowSpec(window.rect))]
    for control in window.controls:
        lines.append(_line(control.type.name.lower(), control, _plain_control(control.type, control.rect)))
    return "\n".join(lines) + "\n"


def _line(word: str, spec: WindowSpec | ControlSpec, plain: WindowSpec | ControlSpec) -> str:
    """This function returns a window's or a control's line, with the options in which it differs from `plain`."""
    changed = {name: value for name, value in _options(spec).items() if value != getattr(plain, name)}
    pairs = (f"{name} {quote(value) if isinstance(value, str) else value}" for name, value in changed.items())
    return " ".join([word, *map(str, spec.rect), *pairs])


def compile_window(text: str, name: object = "<source>") -> bytes:
    """This function returns the window resource that a source describes. The caller has checked the header line."""
    window: WindowSpec | None = None
    controls: list[ControlSpec] = []
    for line, (word, *words) in islice(statements(text), 1, None):
        with blame(f"{name}:{line}"):
            expected = list(_TYPES) if window else ["window"]
            if word not in expected:
                raise Sci0Error(
                    f"expected {' or '.join(expected)}, found {word[:QUOTED_LENGTH]!r}{suggest(word, expected)}"
                )
            if len(words) < _RECT_WORDS:
                raise Sci0Error(f"{word} needs top, left, bottom and right")
            if len(controls) == MAX_CONTROLS:
                raise Sci0Error(f"a window holds at most {MAX_CONTROLS} controls")
            rect = tuple(map(integer, words[:_RECT_WORDS]))
            if window:
                controls.append(_with_options(_plain_control(_TYPES[word], rect), words[_RECT_WORDS:]))
            else:
                window = _with_options(WindowSpec(rect), words[_RECT_WORDS:])
    if window is None:
        raise Sci0Error(f"{name}: the window line is missing")
    return WINDOW.build(replace(window, controls=tuple(controls)))


def _with_options(spec: Spec, words: list[str]) -> Spec:
    """This function returns a copy of `spec` with options set. `words` holds names and values in turn."""
    options = _options(spec)
    for index in range(0, len(words), 2):
        name = words[index].lower().replace("color", "colour")
        if name not in options:
            raise Sci0Error(f"unknown option {name[:QUOTED_LENGTH]!r}{suggest(name, options)}")
        if index + 1 == len(words):
            raise Sci0Error(f"{name} needs a value")
        if isinstance(options[name], str):
            options[name] = unquote(words[index + 1])
            if 0 in to_cp437(options[name]):
                raise Sci0Error("text cannot hold a zero byte")
        else:
            options[name] = integer(words[index + 1])
    return replace(spec, **options)
