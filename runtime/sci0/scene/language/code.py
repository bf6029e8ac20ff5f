"""A compiled scene: instructions for a small stack machine."""

from dataclasses import dataclass, field
from typing import Any

from sci0.language.reader import Source

(
    PUSH,  # a constant
    GLOBAL,  # push a variable, by name
    LOCAL,
    OPERATE,  # an operator and how many operands it pops
    JUMP_IF_ZERO,  # pops
    DROP,
    SET_GLOBAL,  # leaves the value
    SET_LOCAL,
    JUMP,
    NATIVE,  # a library call and how many arguments it pops
    SEND,  # each message's selector and argument count, and whether to skip overrides; the receiver is on top
    CALL,  # a procedure and how many arguments it pops
    COPY,
    CLASS,  # push a class object
    ADDRESS,  # a variable's name, and whether it is local
    TRIM,  # cut the stack back to a depth
    GAME_NAME,  # push one of the game's globals or objects: its name, which it is, and the scene's own of that name
    SET_GAME,  # a global's name; leaves the value
    ELEMENT,  # the name of one of the game's arrays, and whether to set it; the index is on top
    FORGET,  # a condition begins, and the notes of the last are dropped
    KEEP,  # so many operands, for a note
    NOTE,  # the name of what they were given to
    RETURN,
) = range(23)

Instruction = tuple[int, Any, int]  # operation, argument, place in the source


@dataclass(eq=False)
class Procedure:
    name: str
    parameters: list[str] = field(default_factory=list)
    temporaries: list[str] = field(default_factory=list)
    code: list[Instruction] = field(default_factory=list)


@dataclass(eq=False)
class Instance:
    name: str
    kind: str
    methods: dict[str, Procedure] = field(default_factory=dict)


@dataclass(eq=False)
class Program:
    source: Source
    main: Procedure
    instances: list[Instance]
