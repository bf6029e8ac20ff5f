"""A compiled scene is instructions for a small stack machine."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sci0.language.reader import Source

# These are the operations. Each comment says what the operation's argument is, or what it does.
(
    PUSH,  # a constant
    GLOBAL,  # the name of a variable to push
    LOCAL,  # the name of a parameter or a temporary to push
    OPERATE,  # an operator, and how many operands it pops
    JUMP_IF_ZERO,  # where to go if the value that it pops is 0
    DROP,  # pops a value
    SET_GLOBAL,  # the name of a variable to set; the value stays on the stack
    SET_LOCAL,  # the same, for a parameter or a temporary
    JUMP,  # where to go
    CALL_BUILTIN,  # a call of the library, and how many arguments it pops
    SEND,  # each message's selector and number of arguments, and whether it is to `super`; the receiver is on top
    CALL,  # a procedure, and how many arguments it pops
    COPY,  # pushes the top value again
    CLASS,  # the name of a class to push
    ADDRESS,  # the name of a variable whose address to push, and whether it is local
    TRIM,  # the depth to which the stack is cut back
    GAME_NAME,  # the name of a game's global or object, whether it is a global, and the built-in name that it hides
    SET_GAME,  # the name of a game's global to set; the value stays on the stack
    ELEMENT,  # the name of a game's array, and whether to set the element; the index is on top
    SCRIPT_LOCAL,  # a ScriptLocal to push or set; an element's index is on top
    NOTE_OWN_VARIABLE,  # the name of a variable that the scene sets without declaring it
    BEGIN_CONDITION,  # drops the comparisons that were noted for the last Assert or WaitUntil
    KEEP_OPERANDS,  # how many operands to copy for NOTE_COMPARISON
    NOTE_COMPARISON,  # the name of the operator or call, which a failure then shows with its operands and result
    RETURN,  # ends the procedure with the top value
) = range(25)

Instruction = tuple[int, Any, int]  # operation, argument, place in the source


class ScriptLocal(NamedTuple):
    """This names a local of one of the game's scripts, and says what is done with it."""

    name: str
    script: int | None = None  # None stands for the room's script
    is_searched_for: bool = False  # whether the other loaded scripts are tried, if the room's has no such local
    is_element: bool = False
    is_set: bool = False


@dataclass(eq=False)
class SceneProcedure:
    """A SceneProcedure is a procedure, a method or the scene's own top level."""

    name: str
    parameters: list[str] = field(default_factory=list)
    temporaries: list[str] = field(default_factory=list)
    code: list[Instruction] = field(default_factory=list)


@dataclass(eq=False)
class SceneInstance:
    """A SceneInstance is an object that the scene declares. `kind` is the name of its class."""

    name: str
    kind: str
    methods: dict[str, SceneProcedure] = field(default_factory=dict)


@dataclass(eq=False)
class CompiledScene:
    """A compiled scene keeps its source, so that an error can be given its place."""

    source: Source
    main: SceneProcedure
    instances: list[SceneInstance]
