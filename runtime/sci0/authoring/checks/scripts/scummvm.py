"""This rule finds what stops a game in ScummVM, although Sierra's interpreter plays it. It is true of ScummVM 2.7.

ScummVM works out which interpreter a game needs by looking at the game's classes. It also tells numbers from addresses,
which are all the same to Sierra's interpreter, and stops with an error if a kernel call is given the wrong kind.
"""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from sci0.analysis.effects import Site
from sci0.analysis.survey import Survey
from sci0.analysis.values import Call, KernelCall, ScriptObject, Spec, Value
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.phrasing import counted

FAN_GAME = "sci-fanmade"  # ScummVM's name for every fan game
_ROOM_CLASS = "Rm"  # ScummVM reads this class's call of DrawPic, to tell an early SCI0 game from a late one.


class _Kind(Enum):
    """These are the kinds of argument that ScummVM tells apart. Each value is how a message says it."""

    NUMBER = "a number"
    STRING = "a string or an array"
    OBJECT = "an object"
    LIST = "a kernel list"
    NO_RESULT = "the result of a call that returns nothing"


class _Signature(NamedTuple):
    """A signature has the kinds of a call's first arguments, and says how many it may have. None is any kind."""

    kinds: tuple[_Kind | None, ...]
    fewest: int
    most: int | None


def _takes(*kinds: _Kind | None, optional: int = 0) -> _Signature:
    return _Signature(kinds, len(kinds) - optional, len(kinds))


def _numbers(count: int, optional: int = 0) -> _Signature:
    return _takes(*[_Kind.NUMBER] * count, optional=optional)


# These are the calls that authors write in their own scripts. The class library makes the others.
_SIGNATURES = {
    "Abs": _numbers(1),
    "Animate": _takes(_Kind.LIST, _Kind.NUMBER, optional=2),
    "CelHigh": _numbers(3, optional=1),
    "CelWide": _numbers(3, optional=1),
    "CoordPri": _numbers(2, optional=1),
    "DirLoop": _takes(_Kind.OBJECT, _Kind.NUMBER),
    "DisposeScript": _Signature((_Kind.NUMBER,), 1, None),
    "DrawCel": _numbers(7, optional=2),
    "DrawPic": _numbers(4, optional=3),
    "Format": _Signature((_Kind.STRING,), 2, None),
    "GetAngle": _numbers(4),
    "GetDistance": _numbers(6, optional=4),
    "GetFarText": _takes(_Kind.NUMBER, _Kind.NUMBER, _Kind.STRING),
    "GetTime": _numbers(1, optional=1),
    "HaveMouse": _numbers(0),
    "Load": _Signature((_Kind.NUMBER, _Kind.NUMBER), 2, None),
    "NumCels": _takes(_Kind.OBJECT),
    "NumLoops": _takes(_Kind.OBJECT),
    "OnControl": _numbers(5, optional=3),
    "Random": _numbers(2, optional=2),
    "ReadNumber": _takes(_Kind.STRING),
    "SetCursor": _numbers(5, optional=4),
    "ShakeScreen": _numbers(2, optional=2),
    "Sqrt": _numbers(1),
    "StrAt": _takes(_Kind.STRING, _Kind.NUMBER, _Kind.NUMBER, optional=1),
    "StrCat": _takes(_Kind.STRING, _Kind.STRING),
    "StrCmp": _takes(_Kind.STRING, _Kind.STRING, _Kind.NUMBER, optional=1),
    "StrCpy": _takes(_Kind.STRING, _Kind.STRING, _Kind.NUMBER, optional=1),
    "StrLen": _takes(_Kind.STRING),
    "UnLoad": _takes(_Kind.NUMBER, None),
    "Wait": _numbers(1),
}
_RETURN_NOTHING = ("Animate", "DrawCel", "DrawPic", "SetCursor", "ShakeScreen")  # They leave the accumulator as it is.


def scummvm_failures(survey: Survey) -> Iterator[ScriptFinding]:
    if game := survey.conventions.game_object:
        yield from _failures_to_start(survey, game)
    for site, call in survey.calls(*_SIGNATURES):
        if call is site.step and isinstance(call, KernelCall) and (mismatch := _mismatch(site, call)):
            stops = "may stop" if _Kind.NO_RESULT in map(_kind_of, call.arguments) else "stops"
            message = f'ScummVM {stops} here with "signature mismatch", because {mismatch}'
            yield ScriptFinding(site, "scummvm", "warning", message)


def _failures_to_start(survey: Survey, game: ScriptObject) -> Iterator[ScriptFinding]:
    if game.name.lower() != FAN_GAME:
        message = (
            "ScummVM refuses to start a fan game unless it knows that very build, or the game's object is named "
            f'{FAN_GAME}. Give {game.name} the property name "{FAN_GAME}", and begin its init with '
            f'(= name "{game.name}"), so that saved games keep their names. ScummVM does not look for that '
            "name in a patch file."
        )
        yield ScriptFinding(Site(0, game), "scummvm", "note", message)
    loaded = _scripts_loaded_at_the_start(survey)
    if any(found.name == _ROOM_CLASS for script in loaded for found in survey.program.objects(script)):
        return
    if rooms := list(survey.rooms.values()):
        room_class = [found for found in rooms[0].lineage() if "picture" in found.properties][-1]
        fix = f'Give {room_class.name} the property name "{_ROOM_CLASS}"'
        if room_class.script not in loaded:
            fix = f"Name the rooms' class {_ROOM_CLASS}, and put it in the same script as the game's class"
        message = f"ScummVM crashes as it starts, because it finds no class named {_ROOM_CLASS}. {fix}."
        yield ScriptFinding(Site(room_class.script, room_class), "scummvm", "warning", message)


def _scripts_loaded_at_the_start(survey: Survey) -> list[int]:
    """This function returns script 0, and the scripts that are loaded with it because they have its classes."""
    scripts = [0]
    for script in scripts:  # The list grows.
        parents = {found.parent.script for found in survey.program.objects(script) if found.parent}
        scripts += parents.difference(scripts)
    return scripts


def _mismatch(site: Site, call: Call) -> str:
    """This function says what is wrong with a kernel call's arguments and how to fix it, or returns ""."""
    kinds, fewest, most = _SIGNATURES[call.name]
    count = len(call.arguments)
    if count < fewest and not site.may_pass_rest:
        return f"{call.name} is given {counted(count, 'argument')}, and needs {fewest}. Add the rest."
    if most is not None and count > most and not site.may_pass_rest:
        return f"{call.name} is given {counted(count, 'argument')}, and takes at most {most}. Delete the rest."
    for position, (argument, wanted) in enumerate(zip(call.arguments, kinds, strict=False), 1):
        given = _kind_of(argument)
        if not given or not wanted or given is wanted or (given, wanted) == (_Kind.NO_RESULT, _Kind.NUMBER):
            continue
        problem = f"argument {position} of {call.name} should be {wanted.value}, and is"
        if isinstance(argument, Call):
            return (
                f"{problem} what {argument.name} returns, which is nothing. Make the two calls one after the other, "
                "and not one inside the other."
            )
        return f"{problem} {given.value}. Correct it."
    return ""


def _kind_of(value: Value) -> _Kind | None:
    """This function returns a value's kind, or None if it is not known. Many calls take 0 in place of any kind."""
    match value:
        case int() if value:
            return _Kind.NUMBER
        case bytes() | Spec():
            return _Kind.STRING
        case ScriptObject():
            return _Kind.OBJECT
        case KernelCall(name) if name in _RETURN_NOTHING:
            return _Kind.NO_RESULT
    return None
