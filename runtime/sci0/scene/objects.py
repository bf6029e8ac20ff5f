"""This module offers Python objects to scenes.

A scene can reach the listed properties and the marked methods, and nothing else.
"""

import copy
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, ClassVar, Self, TypeVar, get_type_hints

from sci0.errors import Sci0Error, suggest
from sci0.scene.stage import Stage
from sci0.scene.values import Builtin, TypeCheck, Value, Waiting, as_value, describe, expect

F = TypeVar("F", bound=Callable[..., Any])

Override = Callable[["SceneObject", Sequence[Value]], Waiting[Value]]
_RECTS = {"ns": "now_seen", "ls": "last_seen", "br": "base"}
_EDGES = ("Top", "Left", "Bottom", "Right")
_METHOD_COST = 100  # steps of the limit on a scene that never ends
NO_HORIZON = -0x8000  # no position is above this row
_methods: set[Callable[..., Any]] = set()


def method(function: F) -> F:
    """This decorator offers a method to scenes, under its name in camel case. A subclass's override is offered too."""
    _methods.add(function)
    return function


def edges(prefix: str) -> str:
    """This function names the four properties of a rectangle, such as nsTop, nsLeft, nsBottom and nsRight."""
    return " ".join(prefix + edge for edge in _EDGES)


class SceneProperty:
    """A property such as `illegalBits` stands for the attribute `illegal_bits`, and `nsTop` for part of `now_seen`."""

    def __init__(self, name: str, owner: type) -> None:
        self.name = name
        self.owner = owner
        self.attribute = re.sub("[A-Z]", lambda match: f"_{match[0].lower()}", name)
        self.edge = -1  # the index in a rectangle, if the property is part of one
        if name[:2] in _RECTS and name[2:] in _EDGES and _RECTS[name[:2]] in _hints(owner):
            self.attribute = _RECTS[name[:2]]
            self.edge = _EDGES.index(name[2:])

    def get(self, target: object) -> Value:
        value = getattr(target, self.attribute)
        return value[self.edge] if self.edge >= 0 else as_value(value)

    def set(self, target: object, value: Value) -> None:
        if self.attribute not in _hints(self.owner):
            raise Sci0Error(f"the property {self.name} can only be read")
        hint = int if self.edge >= 0 else _hints(self.owner)[self.attribute]
        if hint is str and value == 0:
            value = ""
        TypeCheck.of(hint).check(value, self.name)
        if self.edge >= 0:
            rect = getattr(target, self.attribute)
            value = (*rect[: self.edge], value, *rect[self.edge + 1 :])
        setattr(target, self.attribute, value)


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def members(kind: type) -> dict[str, SceneProperty | Builtin]:
    """This function returns the properties and methods of a class, by their selectors in lower case."""
    return _members(kind)


@cache
def _members(kind: type) -> dict[str, SceneProperty | Builtin]:
    found: dict[str, SceneProperty | Builtin] = {}
    for base in reversed(kind.__mro__):
        found |= {name.lower(): SceneProperty(name, kind) for name in vars(base).get("PROPERTIES", "").split()}
        for attribute, function in vars(base).items():
            if callable(function) and function in _methods:
                name = re.sub("_(.)", lambda match: match[1].upper(), attribute)
                found[name.lower()] = Builtin(f"{name}:", getattr(kind, attribute), cost=_METHOD_COST)
    return found


@dataclass(eq=False, kw_only=True)
class SceneObject:
    """SceneObject is the base class of a scene's objects.

    As in SCI, a class is an object too, and its instances are copies of it.
    """

    PROPERTIES: ClassVar[str] = "name"
    DESCRIPTION: ClassVar[str] = ""  # what messages call such an object, if not by the name of its class
    NEVER_SENT: ClassVar[str] = ""  # the messages that Sierra's class sends itself, and ours does not

    stage: Stage
    name: str = ""
    is_class: bool = False
    overrides: dict[str, Override] = field(default_factory=dict)  # the scene's own methods

    def send(self, selector: str, arguments: Sequence[Value] = (), inherited: bool = False) -> Waiting[Value]:
        """This method sends the object a message. With `inherited` it skips the scene's own method, as `super` does."""
        if selector in self.overrides and not inherited:
            return (yield from self.overrides[selector](self, arguments))
        known = members(type(self))
        member = known.get(selector)
        if isinstance(member, Builtin):
            self.stage.spend(member.cost)
            if selector not in members(SceneObject):
                self.stage.refuse_in_game(member.name)
            return (yield from member.call(self, arguments))
        if member is None:
            hint = suggest(selector, (other.name for other in known.values()))
            raise Sci0Error(f"{self.name} is {describe(self)}, which has no {selector}:{hint}")
        if len(arguments) > 1:
            raise Sci0Error(f"the property {member.name} takes one value, not {len(arguments)}")
        if arguments:
            member.set(self, arguments[0])
        return member.get(self)

    def override(self, methods: dict[str, Override]) -> None:
        """This method gives the object the methods that the scene has declared for it.

        They also replace the Python methods of the same names, so that they run when the object's own class calls
        those.
        """
        self.overrides = methods
        for selector in methods:
            if isinstance(member := members(type(self)).get(selector), Builtin):
                run = partial(self._run_override if member.waits else self._run_override_at_once, selector)
                setattr(self, member.function.__name__, run)

    def _run_override(self, selector: str, *arguments: Value) -> Waiting[Value]:
        return self.overrides[selector](self, [as_value(argument) for argument in arguments])

    def _run_override_at_once(self, selector: str, *arguments: Value) -> Value:
        """This method runs a scene's method where Python needs the result at once, so it must not wait."""
        generator = self._run_override(selector, *arguments)
        try:
            next(generator)
            generator.throw(Sci0Error(f"{members(type(self))[selector].name} cannot wait when its class sends it"))
        except StopIteration as stop:
            return stop.value
        return 0

    @method
    def new(self) -> Self:
        clone = copy.copy(self)
        clone.is_class = False
        clone.override(self.overrides)
        return clone

    def instance(self) -> Self:
        """This method returns the object itself, or a new instance if the object is a class."""
        return self.new() if self.is_class else self

    @method
    def yourself(self) -> Self:
        return self

    @method
    def cue(self) -> None:
        """This message tells an object that a motion or a cycler which it waits for has ended. Here it does nothing."""


def receiver(value: Value) -> SceneObject:
    """This function returns a value that is to be sent a message, or refuses it if it is not an object."""
    if not isinstance(value, SceneObject):
        raise Sci0Error(f"only an object takes messages, and this is {describe(value)}")
    return value


@dataclass(eq=False, kw_only=True)
class Room(SceneObject):
    """A scene's `curRoom` has only a horizon."""

    PROPERTIES = "horizon"

    horizon: int = 0


def horizon(stage: Stage) -> int:
    room = stage.variables["curRoom"]
    return NO_HORIZON if room == 0 else expect(room, Room, "curRoom").horizon
