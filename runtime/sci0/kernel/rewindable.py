"""This module lets a class say what a checkpoint holds of it. `pmachine/checkpoints.py` takes the checkpoints."""

from functools import cache
from typing import ClassVar, Literal, get_args

Group = Literal["STATE", "BUFFERS", "PARTS", "NOT_STATE"]
_ALL_GROUPS = get_args(Group)


class Rewindable:
    """A rewindable object stays in place when the game is rewound, and only its attributes go back.

    A subclass names each attribute of its instances in one of these four tuples, which add to those of its base
    classes. Taking a checkpoint raises TypeError if an attribute is in none, so a new attribute cannot be forgotten.

    A plain value that only one attribute refers to needs no declaration of its own. Named in `STATE`, it is copied
    whole, with all its attributes.
    """

    STATE: ClassVar[tuple[str, ...]] = ()  # values that a checkpoint copies and a rewind puts back
    BUFFERS: ClassVar[tuple[str, ...]] = ()  # numpy arrays, which a rewind fills in place
    PARTS: ClassVar[tuple[str, ...]] = ()  # other rewindable objects, which this one owns
    NOT_STATE: ClassVar[tuple[str, ...]] = ()  # settings, caches, and references to objects that another one owns

    @classmethod
    @cache
    def declared(cls, *groups: Group) -> tuple[str, ...]:
        """This method returns the names in the given tuples, such as "STATE", of this class and its base classes."""
        return tuple(name for group in groups for ancestor in cls.__mro__ for name in vars(ancestor).get(group, ()))

    def declared_state(self) -> dict[str, object]:
        """This method returns the STATE attributes, after checking that no attribute is undeclared."""
        attributes = vars(self)
        if undeclared := attributes.keys() - self.declared(*_ALL_GROUPS):
            raise TypeError(
                f"{type(self).__name__} does not say whether a checkpoint holds {', '.join(sorted(undeclared))}; "
                "name each attribute in the class's STATE, BUFFERS, PARTS or NOT_STATE"
            )
        return {name: attributes[name] for name in self.declared("STATE")}
