"""How a class says what a checkpoint holds of it. `pmachine/checkpoints.py` takes the checkpoints."""

from typing import ClassVar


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
