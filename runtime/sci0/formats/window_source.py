"""A window resource as text: one line for the window, then one for each control."""

from dataclasses import fields, replace
from itertools import islice
from typing import Any, TypeVar

from sci0.errors import Sci0Error, blame, suggest
from sci0.formats.grammar import to_cp437
from sci0.formats.source import header, integer, quote, statements, unquote
from sci0.formats.window import PLAIN_CONTROLS, WINDOW, ControlSpec, ControlType, WindowSpec

Spec = TypeVar("Spec", WindowSpec, ControlSpec)

MAX_CONTROLS = 255
_TYPES = {kind.name.lower(): kind for kind in ControlType}


def _plain_control(kind: ControlType, rect: tuple[int, ...]) -> ControlSpec:
    return replace(PLAIN_CONTROLS[kind], rect=rect)


def _options(spec: WindowSpec | ControlSpec) -> dict[str, Any]:
    return {f.name: getattr(spec, f.name) for f in fields(spec) if f.name not in ("type", "rect", "controls")}


def dump_window(window: WindowSpec) -> str:
    lines = [header("window"), _line("window", window, WindowSpec(window.rect))]
    lines += [_line(each.type.name.lower(), each, _plain_control(each.type, each.rect)) for each in window.controls]
    return "\n".join(lines) + "\n"


def _line(word: str, spec: WindowSpec | ControlSpec, plain: WindowSpec | ControlSpec) -> str:
    changed = {name: value for name, value in _options(spec).items() if value != getattr(plain, name)}
    pairs = (f"{name} {quote(value) if isinstance(value, str) else value}" for name, value in changed.items())
    return " ".join([word, *map(str, spec.rect), *pairs])


def compile_window(text: str, name: object = "<source>") -> bytes:
    """The window resource that a source describes. The caller has checked the header line."""
    window: WindowSpec | None = None
    controls: list[ControlSpec] = []
    for line, (word, *words) in islice(statements(text), 1, None):
        with blame(f"{name}:{line}"):
            expected = list(_TYPES) if window else ["window"]
            if word not in expected:
                raise Sci0Error(f"expected {' or '.join(expected)}, found {word[:40]!r}{suggest(word, expected)}")
            if len(words) < 4:
                raise Sci0Error(f"{word} needs top, left, bottom and right")
            if len(controls) == MAX_CONTROLS:
                raise Sci0Error(f"a window holds at most {MAX_CONTROLS} controls")
            rect = tuple(map(integer, words[:4]))
            if window:
                controls.append(_with_options(_plain_control(_TYPES[word], rect), words[4:]))
            else:
                window = _with_options(WindowSpec(rect), words[4:])
    if window is None:
        raise Sci0Error(f"{name}: the window line is missing")
    return WINDOW.build(replace(window, controls=tuple(controls)))


def _with_options(spec: Spec, words: list[str]) -> Spec:
    options = _options(spec)
    for index in range(0, len(words), 2):
        name = words[index].lower().replace("color", "colour")
        if name not in options:
            raise Sci0Error(f"unknown option {name[:40]!r}{suggest(name, options)}")
        if index + 1 == len(words):
            raise Sci0Error(f"{name} needs a value")
        if isinstance(options[name], str):
            options[name] = unquote(words[index + 1])
            if 0 in to_cp437(options[name]):
                raise Sci0Error("text cannot hold a zero byte")
        else:
            options[name] = integer(words[index + 1])
    return replace(spec, **options)
