"""A requirement is a script's condition, put in terms of the things that a test case can read and change.

The script reader says that a branch tests `(<= (gEgo distanceTo: seller) 35)`. Here that becomes the formula
`Distance("seller") le? 35`, whose one *quantity* the solver can work out for every place where the ego might stand. A
small procedure in a condition is replaced by what it tests. Whatever is not understood becomes None, and a formula with
a None in it has no value.

A requirement is only a guess at what the script means. One that is wrong costs a test case, and does no harm.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from sci0.analysis.conventions import CHANGE_STATE
from sci0.analysis.flow import script_variable
from sci0.analysis.program import Routine
from sci0.analysis.survey import Survey
from sci0.analysis.values import (
    OPERATORS,
    Call,
    Condition,
    KernelCall,
    Operation,
    ProcedureCall,
    Property,
    ScriptObject,
    Send,
    Spec,
    Step,
    Value,
    Variable,
    choices,
)
from sci0.arrays import Ints, Mask
from sci0.formats.opcodes import Scope
from sci0.graphics.planes import CONTROL, PICTURE_TOP
from sci0.kernel.graph import plane_of

CARRIED = -2  # stands for the ego as the owner of an item. Any other owner is a room's number, or -1 for nowhere.
_DEEPEST = 8  # levels of a condition, and of the procedures that it calls, that are read
_EVENT_FIELDS = ("type", "message", "modifiers")


@dataclass(frozen=True)
class VariableValue:
    """This quantity is a global or a local."""

    script: int  # 0 for a global
    number: int


@dataclass(frozen=True)
class ObjectProperty:
    """This quantity is a property of one of a script's objects, or of the ego if `owner` is None."""

    owner: ScriptObject | None
    name: str


@dataclass(frozen=True)
class NextState:
    """This quantity is the state to which a Script is changing, as its `changeState` sees it."""

    owner: ScriptObject


@dataclass(frozen=True)
class ItemOwner:
    """This quantity is the owner of an item of the inventory."""

    item: int


@dataclass(frozen=True)
class EventField:
    """This quantity is the type, the message or the modifiers of the event that the player causes."""

    name: str


@dataclass(frozen=True)
class SpecMatch:
    """This quantity is true if the player's sentence matches a Said spec."""

    spec: bytes


class Steered(Enum):
    """These are the two things whose position the player chooses."""

    EGO = auto()
    POINTER = auto()


@dataclass(frozen=True)
class Coordinate:
    """This quantity is the x or the y of the ego or the pointer."""

    steered: Steered
    axis: str


@dataclass(frozen=True)
class Colours:
    """This quantity has a bit for the colour of a plane at the ego or the pointer, or for each under the ego's base."""

    steered: Steered
    plane: int
    under_base: bool = False


@dataclass(frozen=True)
class Distance:
    """This quantity is the distance from the ego to an actor."""

    actor: ScriptObject
    steered: Steered = Steered.EGO


@dataclass(frozen=True)
class Formula:
    """A formula is an operation on two terms. It is named after its instruction, or is "hypot" or "both" (and)."""

    name: str
    left: "Term"
    right: "Term"


Positional: TypeAlias = Coordinate | Colours | Distance
Quantity: TypeAlias = VariableValue | ObjectProperty | NextState | ItemOwner | EventField | SpecMatch | Positional
Term: TypeAlias = int | Quantity | Formula | None
# A quantity that depends on a position may be read for all positions at once, as an array.
Reading: TypeAlias = int | Ints | Mask | None

# These work on arrays as well as on numbers.
_OPERATORS: dict[str, Callable[[Any, Any], Reading]] = {
    **OPERATORS,
    "sub": lambda left, right: left + -1 * right,  # numpy will not subtract one mask from another.
    "hypot": lambda left, right: np.hypot(left, right).astype(np.int32),
    "both": lambda left, right: (left != 0) & (right != 0),
}


def evaluate(term: Term, read: Callable[[Quantity], Reading]) -> Reading:
    """This function returns a term's value, given a function that reads quantities, or None if it is not known."""
    if term is None or isinstance(term, int):
        return term
    if not isinstance(term, Formula):
        return read(term)
    left = evaluate(term.left, read)
    right = None if left is None else evaluate(term.right, read)
    return None if right is None else _OPERATORS[term.name](left, right)


def parts_of(term: Term) -> Iterator[Term]:
    """This function yields a term, and all the terms within it."""
    yield term
    if isinstance(term, Formula):
        yield from parts_of(term.left)
        yield from parts_of(term.right)


class Requirement(NamedTuple):
    """A requirement is that a term be true, or that it be false."""

    term: Term
    truth: bool
    quantities: tuple[Quantity, ...]  # those in the term

    def holds(self, read: Callable[[Quantity], Reading]) -> Reading:
        """This method says whether the requirement is met, or at which positions. It returns None if it cannot tell."""
        value = evaluate(self.term, read)
        return None if value is None else (value != 0) == self.truth

    def is_about(self, *kinds: type) -> bool:
        return any(isinstance(quantity, kinds) for quantity in self.quantities)


def _split(term: Term, truth: bool) -> Iterator[Requirement]:
    """This function yields the requirements that make a term true or false, without negations and split at each and."""
    match term:
        case Formula("eq?" | "ne?" as name, inner, 0):
            yield from _split(inner, truth == (name == "ne?"))
        case Formula("eq?", Formula("both") as inner, 1):
            yield from _split(inner, truth)
        case Formula("both", left, right) if truth:
            yield from _split(left, True)
            yield from _split(right, True)
        case _:
            parts = list(parts_of(term))
            quantities = [part for part in parts if not isinstance(part, int | Formula | None)]
            if quantities and None not in parts:
                yield Requirement(term, truth, tuple(dict.fromkeys(quantities)))


def _both(terms: list[Term]) -> Term:
    """This function returns a term that is true when all these are. It leaves out those that are not understood."""
    known = [term for term in terms if None not in parts_of(term)]
    return reduce(lambda left, right: Formula("both", left, right), known) if known else None


class RequirementReader:
    """This class turns the conditions of a game's scripts into requirements."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._terms: dict[tuple[Routine, Value], Term] = {}
        self._ego_methods: set[Routine] = set()  # those that are being read for a message to the ego

    def of_outcome(self, routine: Routine, condition: Value, outcome: bool) -> list[Requirement]:
        """This method returns what it takes for a condition in a routine to have an outcome."""
        return list(_split(self.term_of(routine, condition), outcome))

    def term_of(self, routine: Routine, value: Value) -> Term:
        key = routine, value
        if key not in self._terms:
            self._terms[key] = self._term(value, routine, _DEEPEST)
        return self._terms[key]

    def on_the_way_to(self, routine: Routine, step: Step) -> list[Requirement]:
        """This method returns what it takes to come to one of a routine's steps, the latest first.

        That is what every path there has passed, and then the simplest way's guards, which add an arm of each `or`.
        """
        tests = [(earlier.value, earlier.outcome) for earlier in step.history() if isinstance(earlier, Condition)]
        tests += [(guard.value, guard.outcome) for guard in reversed(self._survey.ways.guards_in(routine, step.at)[0])]
        return list(dict.fromkeys(found for test in tests for found in self.of_outcome(routine, *test)))

    def _term(self, value: Value, routine: Routine, depth: int) -> Term:
        """This method returns the term for a value in a routine. Each kind of condition has its case here."""
        computed = [choice for choice in choices(value) if not isinstance(choice, int)]
        if not computed or not depth:
            return value if isinstance(value, int) else None
        value = computed[-1]  # An `and` or an `or` that is used as a value has that of its last part, or a constant.
        instance = routine.owner if routine.owner and not routine.owner.is_class else None
        match value:
            case Operation(name, left, right):
                name = name.removeprefix("u")  # The numbers that scripts compare are rarely negative.
                terms = (self._term(operand, routine, depth - 1) for operand in (left, right))
                return Formula(name, *terms) if name in _OPERATORS else None
            case Property("state") | Variable(Scope.PARAMETER, 1) if instance and routine.name == CHANGE_STATE:
                return NextState(instance)
            case Property("x" | "y" as axis) if routine in self._ego_methods:
                return Coordinate(Steered.EGO, axis)
            case Property(name) if instance:
                return ObjectProperty(instance, name)
            case Variable() if variable := script_variable(value, routine.script):
                return VariableValue(*variable)
            case KernelCall("Said", (Spec() as spec,)):
                return SpecMatch(spec.data)
            case KernelCall("OnControl", (int(planes), x, _)):
                where = self._term(x, routine, depth - 1)
                return Colours(where.steered, plane_of(planes)) if isinstance(where, Coordinate) else None
            case KernelCall("GetDistance", (_, _, _, _, *_) as arguments):
                ends = [self._term(argument, routine, depth - 1) for argument in arguments[:4]]
                return Formula("hypot", Formula("sub", *ends[0::2]), Formula("sub", *ends[1::2]))
            case Send():
                return self._answer(value, routine, depth)
            case ProcedureCall() if self._survey.effects.reading(value):
                return self._result(value, routine, self._survey.effects.callee(value), depth)
        return None

    def _answer(self, send: Send, routine: Routine, depth: int) -> Term:
        """This method returns the term for the answer to a message."""
        survey = self._survey

        def is_ego(value: Value) -> bool:
            return survey.is_ego(value, routine.script)

        target = survey.flow.object_of(send.receiver, routine.script)
        match send:
            case Send("has", (int(item),)):
                return Formula("eq?", ItemOwner(item), CARRIED)
            case Send("ownedBy", (owner,), Send("at", (int(item),))):
                return Formula("eq?", ItemOwner(item), CARRIED if is_ego(owner) else self._term(owner, routine, depth))
            case Send("owner", (), Send("at", (int(item),))):
                return ItemOwner(item)
            case Send("distanceTo", (other,), receiver) if is_ego(other) or is_ego(receiver):
                actor = target if is_ego(other) else survey.flow.object_of(other, routine.script)
                return Distance(actor) if actor else None
            case Send("onControl", arguments, receiver) if is_ego(receiver):
                return Colours(Steered.EGO, CONTROL, under_base=arguments[:1] in ((), (0,)))
            case Send("inRect", (_, _, _, _) as sides, receiver) if is_ego(receiver):
                left, top, right, bottom = (self._term(side, routine, depth - 1) for side in sides)
                x, y = Coordinate(Steered.EGO, "x"), Coordinate(Steered.EGO, "y")
                inside = (("ge?", x, left), ("lt?", x, right), ("ge?", y, top), ("lt?", y, bottom))
                return _both([Formula(*comparison) for comparison in inside])
            case Send(name, (), receiver) if is_ego(receiver):
                return Coordinate(Steered.EGO, name) if name in ("x", "y") else ObjectProperty(None, name)
            case Send(name, _, receiver) if target and is_ego(receiver):
                methods = survey.program.methods(target, name)[:1]
                self._ego_methods.update(methods)
                term = self._result(send, routine, next(iter(methods), None), depth)
                self._ego_methods.difference_update(methods)
                return term
            case Send(name, ()) if target and name in target.properties:
                return ObjectProperty(target, name)
            # What is left is taken for an event. One that a script fetches for itself has the screen's coordinates.
            case Send("y", (), receiver) if routine.name == "doit" or not _is_parameter(receiver):
                return Formula("add", Coordinate(Steered.POINTER, "y"), PICTURE_TOP)
            case Send("x" | "y" as axis, ()):
                return Coordinate(Steered.POINTER, axis)
            case Send(name, ()) if name in _EVENT_FIELDS:
                return EventField(name)
        return None

    def _result(self, call: Call, caller: Routine, routine: Routine | None, depth: int) -> Term:
        """This method returns the term for what a small routine returns.

        Such a routine is taken to return its first result if it gets past all its tests, and else the opposite.
        """
        if not routine:
            return None
        arguments = enumerate((len(call.arguments), *(_as_passed(value, caller) for value in call.arguments)))
        reading = routine.read({Variable(Scope.PARAMETER, index): value for index, value in arguments})
        tests = [step for step in reading.steps if isinstance(step, Condition)]
        passed = [tests[-1], *tests[-1].history()] if tests else []
        terms: list[Term] = [
            Formula("ne?" if step.outcome else "eq?", self._term(step.value, routine, depth - 1), 0)
            for step in passed
            if isinstance(step, Condition)
        ]
        first = reading.results[0] if reading.results else None
        if all(isinstance(choice, int) for choice in choices(first)):
            return _both(terms) if first else Formula("eq?", _both(terms), 0)
        return _both([*terms, self._term(first, routine, depth - 1)])


def _as_passed(argument: Value, caller: Routine) -> Value:
    """This function rewrites a property of the caller's own object, so that it means the same in another routine."""
    if not isinstance(argument, Property):
        return argument
    is_known = caller.owner and not caller.owner.is_class
    return Send(argument.name, (), caller.owner, selector_at=0, at=0, before=None) if is_known else None


def _is_parameter(value: Value) -> bool:
    return isinstance(value, Variable) and value.scope is Scope.PARAMETER
