"""A proxy stands for one of a running game's objects, in a scene or in a Python test."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from sci0.errors import Sci0Error, suggest
from sci0.formats.words import word
from sci0.scene.values import Selector, TaggedWord, Value, checked_word, describe

if TYPE_CHECKING:
    from sci0.driver.objects import GameObject, GameObjects


class Proxy(TaggedWord):
    """A proxy is the object's address, just as the game's own scripts hold it.

    In Python, `ego.x` reads a property and `ego.has(3)` sends a message.
    """

    DESCRIPTION = "one of the game's objects"
    game_object: "GameObject"

    @classmethod
    def of(cls, target: "GameObject") -> Self:
        proxy = cls(word(target.address))
        vars(proxy)["game_object"] = target
        return proxy

    def __repr__(self) -> str:
        return self.game_object.name

    def __getattr__(self, selector: str) -> Any:
        target = self.game_object
        if not target.responds_to(selector):
            raise AttributeError(f"{target.name} has no {selector}{suggest(selector, target.selectors)}")
        message = partial(send_to_game, target, selector)
        return message(()) if target.has(selector) else lambda *arguments: message(arguments)

    def __setattr__(self, selector: str, value: Any) -> None:
        self.game_object[selector] = as_word(self.game_object.objects, value)


def from_game(objects: "GameObjects", value: int) -> int:
    """This function returns a proxy if an object lies at this address, and otherwise the signed word."""
    found = objects.at(value)
    return Proxy.of(found) if found else word(value)


def as_word(objects: "GameObjects", value: Value) -> int:
    """This function returns the word that a game gets for one of a scene's values."""
    if isinstance(value, Selector):
        spellings = (number for name, number in objects.selector_numbers.items() if name.lower() == value.name)
        if (number := next(spellings, None)) is None:
            raise Sci0Error(f"the game has no selector #{value.name}")
        return number
    if not isinstance(value, int):
        raise Sci0Error(f"a game takes numbers and its own objects; {describe(value)} would need room on its heap")
    return checked_word(value)


def send_to_game(target: "GameObject", selector: str, arguments: Sequence[Value]) -> int | str:
    """This function sends a message to a game's object, with the selector in any letter case.

    A method that opens a dialog gives 0 at once, and goes on when the dialog is closed. `name?` gives a string.
    """
    objects = target.objects
    if target.exists and not target.responds_to(selector):
        selector = next((name for name in target.selectors if name.lower() == selector), selector)
    if selector == "name" and not arguments:
        return target.name
    return from_game(objects, target.send(selector, *(as_word(objects, argument) for argument in arguments)) or 0)
