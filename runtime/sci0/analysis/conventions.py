"""This module holds all that we assume about a game's classes, and finds what differs from game to game.

The interpreter knows nothing of rooms, the ego or a score. Those belong to the classes that a game was built on:
Sierra's, or a template's copy of them. The copies rename classes and move globals about, but they keep the selectors.
So an object is recognised by its properties and never by its name, and a global by what the classes do with it.

Each answer reads only the few routines that its docstring names, unless it says that it reads every script. Where a
game does not follow a convention, the answer is None or empty.

A check rule that is about one ordinary message, such as `posn:` or `loop:`, names that message itself.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from sci0.analysis.program import Program, Routine
from sci0.analysis.reader import branch_target, variable_of
from sci0.analysis.values import (
    Condition,
    Operation,
    Property,
    ScriptObject,
    Send,
    Step,
    Store,
    Value,
    Variable,
    choices,
)
from sci0.errors import Sci0Error
from sci0.formats import script as blocks
from sci0.formats.game import Game
from sci0.formats.opcodes import Instruction, Scope, decode
from sci0.graphics.planes import PICTURE_RECT

# An object is recognised by a property that no other kind of object has.
ROOM_MARK = "picture"
EGO_MARK = "edgeHit"  # the edge of the room that the ego has come to, from 1 to 4, or 0
ACTOR_MARK = "illegalBits"  # the control colours on which an actor cannot walk
USER_MARK = "canInput"  # whether the player may type
LIST_MARK = "elements"  # The cast and the inventory are lists, each held in a global.
ITEM_MARKS = ("owner", "view")  # The inventory is the list whose members have both of these.

USER_EGO = "alterEgo"  # the property of User that holds the ego
USER_CONTROL = ("controls", "canControl")  # The first of these that User has says whether the player may walk.
USER_SWITCHES = ("canControl", "canInput")  # the messages that turn walking and typing on and off
ROOM_SCRIPT = "script"  # the property of a room that holds its Script
CHANGE_STATE = "changeState"  # the method of a Script that has a case for each of its states
SCRIPT_STATE = "state"  # the property of a Script that holds its state
SET_SCRIPT = "setScript"  # the message that starts a Script in state 0
CUE = "cue"  # the message that takes a Script to its next state
SCRIPT_TIMERS = ("cycles", "seconds")  # the properties with which a Script cues itself later
HANDLE_EVENT = "handleEvent"  # the method that is given each key, click and sentence
CALLED_BY_THE_GAME = ("doit", HANDLE_EVENT)  # the methods that are called in each cycle, and for each event
CUE_SOURCES = ("mover", "cycler")  # the properties of an actor whose objects cue their CALLER when they are done
CALLER = "caller"
SIDES = ("north", "east", "south", "west")  # a room's properties that name its neighbours, for edges 1 to 4
NEW_ROOM = "newRoom"  # the message that changes rooms
FIND_POSITION = "findPosn"  # the method with which an actor that stands in a wall looks for free ground
CONTROL_MESSAGES = ("observeControl", "ignoreControl", "illegalBits")  # These make control colours into walls.
DOOR_CONTROLS = ("doorCtrl", "roomCtrl", "doorBlock")  # the properties of a Door that hold control colours
DRAWS_PICTURE = ("DrawPic", "drawPic", "overlay")  # the kernel call and the messages that take a picture's number
SCRIPT_LOADERS = ("setRegions", "setLocales")  # the messages whose arguments are numbers of scripts to load
CHANGE_SCORE = "changeScore"  # the game's message that adds points
GET_ITEMS = "get"  # the ego's message that takes the items whose numbers are its arguments
PUT_ITEM = "put"  # the ego's message that gives up one item, perhaps to a new owner
HAS_ITEM = "has"  # the ego's message that says whether it carries an item
OWNED_BY = "ownedBy"  # an item's message that says whether it has a certain owner
ITEM_AT = "at"  # the inventory's message that returns the item with a number
ITEM_OWNER = "owner"  # the property of an item that holds the ego, a room's number, or anything else
SETS_OWNER = ("moveTo", ITEM_OWNER)  # an item's messages that give it to a new owner
GAME_OVER_BUTTONS = ("restore", "restart")  # A dialog that offers one of these, in any letter case, ends the game.

# Sierra and the templates give their class library these numbers. Script 255 has the dialogs.
_LIBRARY_SCRIPTS = frozenset({255, *range(950, 1000)})

# These are the keywords of Print, each with the number of values that follow it.
PRINT_KEYWORDS = {
    "at": 2,
    "button": 2,
    "dispose": 0,
    "draw": 0,
    "edit": 2,
    "first": 0,
    "font": 1,
    "icon": 3,  # a view, a loop and a cel; or else one object
    "mode": 1,
    "time": 1,
    "title": 1,
    "width": 1,
    "window": 1,
}

# These few objects have no property of their own to go by, so they are known by the templates' names for them.
CAST_NAME = "cast"
MENU_BAR_NAME = "TheMenuBar"
STATUS_LINE_NAME = "SL"
CAGE_CLASS_NAME = "Cage"  # A Block keeps an actor out of its rectangle, and a Cage keeps it in.

_SCORE_NAMES = ("gscore", "score")  # in lower case
_WIDEST_MARGIN = 40  # in pixels. A comparison of x or y with a number further in than this is not about an edge.
_ARITHMETIC_INSTRUCTIONS = {"add", "sub", "mul", "div", "mod", "shl", "shr", "and", "or", "xor", "neg", "not", "bnot"}
_ADDRESS_INSTRUCTIONS = {"lofsa", "lea", "class", "selfID"}  # These leave an address in the accumulator.


class RoomGlobals(NamedTuple):
    """These are the numbers of the globals that hold room numbers."""

    current: int
    next: int  # The game changes rooms when this one differs from the current one.
    previous: int | None


class EdgeMargins(NamedTuple):
    """The ego hits an edge when it stands on or beyond this column or row. The top edge is the room's horizon."""

    right: int = PICTURE_RECT.right - 1
    bottom: int = PICTURE_RECT.bottom - 1
    left: int = 0


class GlobalUses(NamedTuple):
    """This class sorts a game's globals into three sets, by the kind of value that scripts store in them.

    A global may be in several sets. Storing a constant is not counted.
    """

    numbers: frozenset[int]  # They get the result of arithmetic.
    addresses: frozenset[int]  # They get the address of an object, a string or a variable.
    unknown: frozenset[int]  # They get something else, such as the result of a call.


class Conventions:
    """This class finds the conventions that one game follows. `program` has the scripts that they are read from."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.program = Program(game)

    # The game, User and the ego

    @property
    def game_object(self) -> ScriptObject | None:
        """The game's own object is the first export of script 0, to which the interpreter sends `play`."""
        return self.program.exported(0)

    @cached_property
    def user(self) -> ScriptObject | None:
        """This property is User, the object that reads the player's input.

        It is recognised by the property `USER_MARK`. The game's `doit` names it, as it takes input in each cycle.
        """
        return self._object_with(USER_MARK, "doit")

    @cached_property
    def ego(self) -> ScriptObject | None:
        """This property is the ego, the actor that the player steers.

        It is recognised by the property `EGO_MARK`. It is in script 0, or the game's `init` makes it from a class.
        """
        return self._object_with(EGO_MARK, "init")

    def _object_with(self, mark: str, game_method: str) -> ScriptObject | None:
        """This method returns the first object that has the property `mark`, or None.

        It searches script 0, then the classes that the game object's `game_method` names, then every script.
        """
        methods = self.program.methods(self.game_object, game_method)
        named = (self.program.species(species) for method in methods for species in sorted(method.reading.species))
        instances = (found for found in self.program.objects(0) if not found.is_class)
        candidates = chain(instances, named, self.program.all_objects())
        return next((found for found in candidates if found and mark in found.properties), None)

    @cached_property
    def score_global(self) -> int | None:
        """The score is the global to which the game's `changeScore:` adds its argument.

        In a game without that method, it is the global that script 0's .sco file calls gScore or score.
        """
        for step in self._steps(self.game_object, CHANGE_SCORE):
            match step:
                case Store(Variable(Scope.GLOBAL, number) as target, Operation("add", left, right)):
                    if target in (left, right) and Variable(Scope.PARAMETER, 1) in (left, right):
                        return number
        names = (name.lower() for name in self.program.global_names)
        return next((number for number, name in enumerate(names) if name in _SCORE_NAMES), None)

    # Rooms

    def is_library(self, script: int) -> bool:
        """This method says whether a script belongs to the classes that the game was built on."""
        return script in _LIBRARY_SCRIPTS and not self.room(script)

    def room(self, number: int) -> ScriptObject | None:
        """This method returns a script's room object, or None if the script is not a room.

        A script is a room if its first export has the property `ROOM_MARK`.
        """
        exported = self.program.exported(number) if number else None
        return exported if exported and ROOM_MARK in exported.properties else None

    @cached_property
    def rooms(self) -> dict[int, ScriptObject]:
        """This maps each room's number, in order, to its object. Asking for it parses every script."""
        return {number: room for number in self.game.numbers("script") if (room := self.room(number))}

    @cached_property
    def room_globals(self) -> RoomGlobals | None:
        """These are the globals that hold the numbers of the current, the next and the previous room.

        Every game's `doit` has `(if (!= next current) (self newRoom: next))`, which gives the first two.
        """
        for step in self._steps(self.game_object, "doit"):
            match step:
                case Send("newRoom", (Variable(Scope.GLOBAL, next_room), *_)):
                    others = _compared_globals(step) - {next_room}
                    if len(others) == 1:
                        current = others.pop()
                        return RoomGlobals(current, next_room, self._previous_room_global(current))
        return None

    def _previous_room_global(self, current: int) -> int | None:
        """This method returns the number of the global that holds the previous room, or None.

        The game's `newRoom:` copies the current room's global, `current`, into that one.
        """
        for step in self._steps(self.game_object, NEW_ROOM):
            match step:
                case Store(Variable(Scope.GLOBAL, target), Variable(Scope.GLOBAL, source)) if source == current:
                    return target
        return None

    def edge_margins(self, actor: ScriptObject | None = None) -> EdgeMargins:
        """This method returns the columns and the row at which the ego counts as having hit an edge.

        Games differ in how near an edge is near enough. The ego's `doit` compares x and y with numbers that say so.
        `actor` is an object whose `doit` is to be read in the place of the ego's.
        """
        right, bottom, left = EdgeMargins()
        for step in self._steps(actor or self.ego, "doit"):
            for tested in choices(step.value) if isinstance(step, Condition) else ():
                match tested:
                    case Operation("ge?" | "gt?" as test, Property("x"), int(limit)) if _is_near(limit, right):
                        right = min(right, limit if test == "ge?" else limit + 1)
                    case Operation("ge?" | "gt?" as test, Property("y"), int(limit)) if _is_near(limit, bottom):
                        bottom = min(bottom, limit if test == "ge?" else limit + 1)
                    case Operation("le?" | "lt?" as test, Property("x"), int(limit)) if _is_near(limit, left):
                        left = max(left, limit if test == "le?" else limit - 1)
        return EdgeMargins(right, bottom, left)

    def exit_controls(self, owner: ScriptObject | None, ego_global: int | None) -> int:
        """This method returns the bits of the control colours on which a room or its Script changes rooms at once.

        It looks in the owner's `doit` for `(if (& (gEgo onControl:) ctlMAROON) (gRoom newRoom: 21))`. It does not
        count if a second condition is involved, because the ego may then be able to walk on past that colour.
        """
        bits = 0
        for method in self.program.methods(owner, "doit"):
            for step in method.steps:
                if isinstance(step, Send) and step.name == NEW_ROOM and (condition := _only_condition(method, step)):
                    bits |= _controls_tested(condition.value, ego_global)
        return bits

    # Globals

    @cached_property
    def input_gates(self) -> list[int]:
        """These are the globals with which a game turns input off, beside User's own switches.

        Such a global starts as 0, and the methods that take input test it and do nothing else with it.
        """
        methods = [
            *self.program.methods(self.user, "doit"),
            *self.program.methods(self.user, "handleEvent"),
            *self.program.methods(self.ego, "handleEvent"),
        ]
        accesses = [access for method in methods for access in _global_accesses(method)]
        # Of all that the game does in each cycle, only its turning User off counts.
        switches = [(self.program.selector_numbers.get(name),) for name in USER_SWITCHES]
        for method in self.program.methods(self.game_object, "doit"):
            for access in _global_accesses(method):
                if any(instruction.operands in switches for instruction in access.following):
                    accesses.append(access)
        tested = {access.number for access in accesses if access.is_test}
        used = {access.number for access in accesses if not access.is_test}
        initial = self.program.initial_globals
        return sorted(number for number in tested - used if number < len(initial) and initial[number] == 0)

    @cached_property
    def global_uses(self) -> GlobalUses:
        """This tells the globals that hold numbers from those that hold addresses. It reads every script."""
        by_script = [self.global_uses_in(script) for script in self.game.numbers("script")]
        return GlobalUses(
            frozenset(number for uses in by_script for number in uses.numbers),
            frozenset(number for uses in by_script for number in uses.addresses),
            frozenset(number for uses in by_script for number in uses.unknown),
        )

    def global_uses_in(self, script: int) -> GlobalUses:
        """This method sorts the globals by what one script stores in them.

        The answer is cached by the script's bytes, so a caller with time to spare can prepare `global_uses`.
        """
        with suppress(Sci0Error):
            return _global_uses(script, self.game.read("script", script))
        return GlobalUses(frozenset(), frozenset(), frozenset())

    # Dialogs

    def is_print(self, procedure: Routine) -> bool:
        """This method says whether a procedure is the game's Print, whatever the game calls it.

        Print is the procedure that looks for the keywords #at, #title and #icon in its arguments.
        """
        tests = (step.value for step in procedure.steps if isinstance(step, Condition))
        constants = {test.right for test in tests if isinstance(test, Operation) and isinstance(test.right, int)}
        return {"at", "title", "icon"} <= set(map(self.program.selector, constants))

    def _steps(self, target: ScriptObject | None, method: str) -> Iterator[Step]:
        """This method yields the steps of an object's method, and then of each one that it overrides."""
        for routine in self.program.methods(target, method):
            yield from routine.steps


def is_ego(value: Value) -> bool:
    return isinstance(value, ScriptObject) and EGO_MARK in value.properties


def _is_near(limit: int, margin: int) -> bool:
    return abs(limit - margin) <= _WIDEST_MARGIN


def _compared_globals(step: Step) -> set[int]:
    """This function returns the two globals that the last condition before a step compares, or an empty set."""
    match next((earlier.value for earlier in step.history() if isinstance(earlier, Condition)), None):
        case Operation(_, Variable(Scope.GLOBAL, one), Variable(Scope.GLOBAL, other)):
            return {one, other}
    return set()


def _only_condition(routine: Routine, step: Step) -> Condition | None:
    """This function returns the condition of the `if` or the `cond` clause that a step is in, unless that is nested."""
    conditions = [earlier for earlier in step.history() if isinstance(earlier, Condition)]
    enclosing = [condition for condition in conditions if branch_target(routine.code[condition.at]) > step.at]
    return conditions[0] if conditions and conditions[0].outcome and enclosing == conditions[:1] else None


def _controls_tested(tested: Value, ego_global: int | None) -> int:
    """This function returns the bits with which a condition masks or compares `(gEgo onControl:)`, or 0."""
    match tested:
        case Operation("and" | "eq?", Send() as send, int(bits)) | Operation("and" | "eq?", int(bits), Send() as send):
            if send.name == "onControl" and ego_global is not None:
                return bits & 0xFFFF if send.receiver == Variable(Scope.GLOBAL, ego_global) else 0
    return 0


class _GlobalAccess(NamedTuple):
    """An access is an instruction that loads or stores a global."""

    number: int
    is_test: bool  # whether the global is loaded only to see if it is 0
    following: list[Instruction]  # the next two instructions


def _global_accesses(routine: Routine) -> Iterator[_GlobalAccess]:
    """This function yields each load or store of a global in a routine.

    It goes through the routine's instructions, because the steps do not list what is merely loaded.
    """
    code = list(routine.code.values())
    for index, instruction in enumerate(code[:-1]):
        variable = variable_of(instruction, routine.script)
        if variable and variable.scope is Scope.GLOBAL:
            following = code[index + 1 : index + 3]
            is_test = instruction.opcode.name in ("lag", "lal") and following[0].opcode.name in ("not", "bt", "bnt")
            yield _GlobalAccess(variable.index, is_test, following)


@lru_cache(maxsize=blocks.SCRIPTS_KEPT)
def _global_uses(script: int, data: bytes) -> GlobalUses:
    """This function sorts the globals by what the compiled script `data` stores in them.

    It goes by the instruction before each store, which is several times as quick as reading routines.
    """
    numbers: set[int] = set()
    addresses: set[int] = set()
    unknown: set[int] = set()
    before = ""
    for instruction in _all_instructions(data):
        name = instruction.opcode.name
        variable = variable_of(instruction, script)
        if variable and variable.scope is Scope.GLOBAL:
            is_store = name in ("sag", "sal")
            if name in ("+ag", "-ag", "+al", "-al") or (is_store and before in _ARITHMETIC_INSTRUCTIONS):
                numbers.add(variable.index)
            elif is_store and before in _ADDRESS_INSTRUCTIONS:
                addresses.add(variable.index)
            elif is_store and before != "ldi":
                unknown.add(variable.index)
        before = name
    return GlobalUses(frozenset(numbers), frozenset(addresses), frozenset(unknown))


def _all_instructions(data: bytes) -> Iterator[Instruction]:
    for block in blocks.parse_script(data).all(blocks.Code):
        at = block.start
        end = block.start + len(block.code)
        while at < end and (at + 1 < end or data[at]):  # A last zero is padding.
            instruction = decode(data, at)
            yield instruction
            at = instruction.end
