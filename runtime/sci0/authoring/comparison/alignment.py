"""An alignment says which instructions and variables of two builds are the same ones, although their numbers differ.

A recompile moves code, and may renumber variables, selectors, classes and word groups. So each instruction is first
reduced to a token that has none of those numbers. A routine is then cut into statements, and the two lists of
statements are compared as a diff compares lines. Here a statement is a straight run of instructions that ends in one
effect, such as a send or an assignment, or else in one test.

Tokens do not tell variables apart. Instead, each pair of matching instructions is a vote that their two variables are
the same one, and so is a name that both builds give. That works without sources, and for a variable that was renamed.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from sci0.analysis.flow import ScriptVariable
from sci0.analysis.program import Program, Routine, read_sco
from sci0.analysis.reader import PROPERTY_INSTRUCTIONS, branch_target, property_name, variable_of
from sci0.analysis.values import ScriptObject, Send, Spec, Value, Variable
from sci0.analysis.wording import Wording
from sci0.authoring.inspect.changes import unchanged_pairs
from sci0.errors import Sci0Error
from sci0.formats.container import Key
from sci0.formats.game import Game
from sci0.formats.opcodes import BRANCHES, BY_NAME, Instruction, Scope
from sci0.formats.said import parse_spec

CodePlace = tuple[int, int]  # a script, and the offset of an instruction in it

_NAME_VOTES = 1.5  # A shared name outweighs one instruction, but not two, since a .sco file may be out of date.
_SMALL_PUSHES = {"push0": 0, "push1": 1, "push2": 2}
_LAST_ARITHMETIC_OPCODE = BY_NAME["ule?"].number
_USES_ACCUMULATOR = {"push", "bt", "bnt", "send", "aTop", "ret", "sag", "sal", "sat", "sap"}
_SENDS = {"send", "self", "super"}
_PROPERTY_STORES = {"aTop", "sTop", "ipToa", "dpToa"}
_ONLY_STEERS = {*BRANCHES, "toss"}


class Build(IntEnum):
    """This is one of the two builds. It is also the index of that build's half in any pair."""

    OLD = 0
    NEW = 1

    @property
    def other(self) -> "Build":
        return Build(1 - self)


class Statement(NamedTuple):
    """A statement is some instructions that always run together."""

    code: dict[int, Instruction]  # by offset, in order

    @property
    def start(self) -> int:
        return next(iter(self.code))

    @property
    def last(self) -> int:
        return next(reversed(self.code))

    @property
    def successors(self) -> tuple[int, ...]:
        """These are the two instructions that can follow a test. Any other statement has none."""
        jump = self.code[self.last]
        return (jump.end, branch_target(jump)) if jump.opcode.name in ("bt", "bnt") else ()

    @property
    def only_steers(self) -> bool:
        """Such a statement is one of the jumps that hold an `if` or a `switch` together."""
        return all(instruction.opcode.name in _ONLY_STEERS for instruction in self.code.values())

    @property
    def only_links(self) -> bool:
        """Such a statement makes room for a routine's temporaries."""
        return self.code[self.start].opcode.name == "link"


@dataclass
class RoutinePair:
    """This class holds a routine in both builds. One that was added or removed has no statements in the other."""

    routines: tuple[Routine | None, Routine | None]
    statements: tuple[list[Statement], list[Statement]]
    matches: list[tuple[int, int]] = field(default_factory=list)  # the positions of statements with the same tokens
    offsets: dict[int, int] = field(default_factory=dict)  # the old and the new one of each matching instruction

    def gaps(self, matches: list[tuple[int, int]]) -> Iterator[tuple[list[Statement], list[Statement]]]:
        """This method yields the old and the new statements that lie between some matching ones."""
        old, new = self.statements
        for (old_start, new_start), (old_end, new_end) in pairwise([(-1, -1), *matches, (len(old), len(new))]):
            if old_end - old_start > 1 or new_end - new_start > 1:
                yield old[old_start + 1 : old_end], new[new_start + 1 : new_end]


class Alignment:
    """An alignment of two builds reads only the scripts whose bytes differ."""

    def __init__(self, old: Program, new: Program) -> None:
        self.programs = old, new
        self._routine_pairs: dict[int, list[RoutinePair]] = {}
        self._offsets: dict[tuple[int, Build], dict[int, int]] = {}
        self._variables: dict[int, dict[int, int]] = {}

    @cached_property
    def differing(self) -> list[Key]:
        """These are the resources whose bytes differ, and those that only one build has."""
        old, new = (program.game for program in self.programs)
        keys = sorted({*old.resources, *new.resources})
        return [key for key in keys if _contents(old, key) != _contents(new, key)]

    @cached_property
    def differing_scripts(self) -> list[int]:
        return [key.number for key in self.differing if key.kind == "script"]

    # Instructions

    def counterpart(self, build: Build, script: int, offset: int) -> int | None:
        """This method returns the offset of an instruction in the other build, or None if that does not have it."""
        if script not in self.differing_scripts:
            return offset
        if (script, build) not in self._offsets:
            pairs = (offsets for pair in self.routine_pairs(script) for offsets in pair.offsets.items())
            self._offsets[script, build] = {offsets[build]: offsets[build.other] for offsets in pairs}
        return self._offsets[script, build].get(offset)

    def routine_pairs(self, script: int) -> list[RoutinePair]:
        if script not in self._routine_pairs:
            self._routine_pairs[script] = [self._aligned(*routines) for routines in self._paired_routines(script)]
        return self._routine_pairs[script]

    def _paired_routines(self, script: int) -> Iterator[tuple[Routine | None, Routine | None]]:
        """This method pairs routines by name. Those that are left pair by their code, and then procedures by order."""
        old, new = (list(program.routines(script).values()) for program in self.programs)

        def by_name(routine: Routine, build: Build) -> Hashable:
            return object() if _is_local(routine) else (object_name(routine.owner), routine.name)

        def by_code(routine: Routine, build: Build) -> Hashable:
            return tuple(self._tokens(routine, build).values())

        def by_order(routine: Routine, build: Build) -> Hashable:
            return "local" if _is_local(routine) else object()

        for key_of in (by_name, by_code, by_order):
            unpaired = defaultdict(list)
            for routine in old:
                unpaired[key_of(routine, Build.OLD)].append(routine)
            for routine in list(new):
                if twins := unpaired[key_of(routine, Build.NEW)]:
                    old.remove(twins[0])
                    new.remove(routine)
                    yield twins.pop(0), routine
        yield from ((routine, None) for routine in old)
        yield from ((None, routine) for routine in new)

    def _aligned(self, old: Routine | None, new: Routine | None) -> RoutinePair:
        pair = RoutinePair((old, new), (_statements(old), _statements(new)))
        if not (old and new):
            return pair
        tokens = self._tokens(old, Build.OLD), self._tokens(new, Build.NEW)
        old_lines, new_lines = (
            [tuple(map(tokens[build].get, statement.code)) for statement in pair.statements[build]] for build in Build
        )
        pair.matches = unchanged_pairs(old_lines, new_lines)
        old_statements, new_statements = pair.statements
        for old_position, new_position in pair.matches:
            pair.offsets.update(zip(old_statements[old_position].code, new_statements[new_position].code, strict=True))
        for gap in pair.gaps(pair.matches):  # A statement that has changed still has most of its instructions.
            old_code, new_code = ([at for statement in half for at in statement.code] for half in gap)
            same = unchanged_pairs(
                [tokens[Build.OLD][at] for at in old_code], [tokens[Build.NEW][at] for at in new_code]
            )
            pair.offsets.update((old_code[old_index], new_code[new_index]) for old_index, new_index in same)
        return pair

    def _tokens(self, routine: Routine, build: Build) -> dict[int, Hashable]:
        tokens = {at: self._token(routine, instruction, build) for at, instruction in routine.code.items()}
        for step in routine.steps if self._has_renumbered_selectors else ():
            if isinstance(step, Send) and step.name:
                tokens[step.selector_at] = step.name
        return tokens

    def _token(self, routine: Routine, instruction: Instruction, build: Build) -> Hashable:
        name = instruction.opcode.name
        operands = instruction.operands
        if variable := variable_in(instruction, routine.script):
            return (name, *operands) if variable.scope is Scope.PARAMETER else (name, *operands[:-1])
        if name in _SMALL_PUSHES:
            return "pushi", _SMALL_PUSHES[name]
        if name in (*BRANCHES, "call", "link"):
            return name, *operands[1:]
        if name in ("lofsa", "lofss"):
            return name, self.token_of_value(routine.context.value_at(branch_target(instruction)), build)
        if name in ("class", "super"):
            return name, object_name(routine.context.species(operands[0])), *operands[1:]
        if name in PROPERTY_INSTRUCTIONS:
            return name, property_name(routine.owner, instruction)
        return name, *operands

    def token_of_value(self, value: Value, build: Build) -> Hashable:
        """This method returns what is the same in both builds of a number, a string, an object or a Said spec."""
        if isinstance(value, Spec):
            try:
                return tuple(self.new_group(token, build) for token in parse_spec(value.data))
            except Sci0Error:
                return value.data
        return object_name(value) if isinstance(value, ScriptObject) else value

    @cached_property
    def _has_renumbered_selectors(self) -> bool:
        old, new = (program.game.selectors for program in self.programs)
        return any(old_name != new_name for old_name, new_name in zip(old, new, strict=False))

    # Word groups

    def new_group(self, group: int, build: Build) -> int:
        """This method returns the number that the new build has for a word group of either build."""
        return self._new_groups.get(group, group) if build is Build.OLD else group

    @cached_property
    def _new_groups(self) -> dict[int, int]:
        if Key("vocab", 0) not in self.differing:
            return {}
        old, new = (Wording(program).words for program in self.programs)
        new_groups = {word.text: word.group for word in new}
        return _elected(Counter((word.group, new_groups[word.text]) for word in old if word.text in new_groups))

    # Variables

    def counterpart_of_variable(self, build: Build, variable: ScriptVariable) -> int | None:
        """This method returns the number of a global or a local in the other build, or None if that does not have it.

        A variable that no instruction names, such as an array's element, has moved as far as the one before it.
        """
        script, number = variable
        if script not in self.differing_scripts:
            return number
        pairs = {numbers[build]: numbers[build.other] for numbers in self._variable_pairs(script).items()}
        if number in pairs:
            return pairs[number]
        before = max((earlier for earlier in pairs if earlier < number), default=None)
        guess = number if before is None else pairs[before] + number - before
        other = self.programs[build.other].script(script)
        return guess if other and guess < len(other.locals) and guess not in pairs.values() else None

    def _variable_pairs(self, script: int) -> dict[int, int]:
        if script not in self._variables:
            scope = Scope.LOCAL if script else Scope.GLOBAL
            voters = [script] if script else self.differing_scripts
            pairs = (pair for voter in voters for pair in self.routine_pairs(voter))
            counts = Counter(numbers for pair in pairs for numbers in _variables_used(pair, scope))
            votes: dict[tuple[int, int], float] = dict(counts)
            old_names, new_names = (_variable_numbers(program, script) for program in self.programs)
            for name in filter(new_names.__contains__, old_names):
                numbers = old_names[name], new_names[name]
                votes[numbers] = counts[numbers] + _NAME_VOTES
            self._variables[script] = _elected(votes)
        return self._variables[script]

    # Changes

    def changes(self, pair: RoutinePair) -> Iterator[tuple[list[Statement], list[Statement]]]:
        """This method yields each run of changed statements in a routine, as the old ones and the new ones.

        A statement with the same tokens has still changed if it uses another variable, or jumps to another place.
        """
        old, new = pair.routines
        if not (old and new):
            yield pair.statements
            return
        temporaries = _elected(Counter(_variables_used(pair, Scope.TEMPORARY)))
        matching = [(pair.statements[0][first], pair.statements[1][second]) for first, second in pair.matches]
        starts = [[statements[build].start for statements in matching] for build in Build]

        def is_same(before: Instruction, after: Instruction) -> bool:
            if before.opcode.name in BRANCHES:  # Code that was added or removed at its target is a change of its own.
                return bisect_left(starts[0], branch_target(before)) == bisect_left(starts[1], branch_target(after))
            if before.opcode.name == "call":
                return self._callees(old.script).get(branch_target(before)) == branch_target(after)
            variable = variable_in(before, old.script)
            if variable is None or variable.scope is Scope.PARAMETER:
                return True
            if variable.scope is Scope.TEMPORARY:
                return temporaries.get(variable.index) == after.operands[-1]
            home = old.script if variable.scope is Scope.LOCAL else 0
            return self.counterpart_of_variable(Build.OLD, ScriptVariable(home, variable.index)) == after.operands[-1]

        unchanged = [
            positions
            for positions, (before, after) in zip(pair.matches, matching, strict=True)
            if all(map(is_same, before.code.values(), after.code.values()))
        ]
        # A lone jump between two changes is not enough to keep them apart.
        lone_jumps = {
            middle
            for earlier, middle, later in zip(unchanged, unchanged[1:], unchanged[2:], strict=False)
            if pair.statements[0][middle[0]].only_steers and _has_gap(earlier, middle) and _has_gap(middle, later)
        }
        yield from pair.gaps([positions for positions in unchanged if positions not in lone_jumps])

    def _callees(self, script: int) -> dict[int, int]:
        pairs = (pair.routines for pair in self.routine_pairs(script))
        return {old.offset: new.offset for old, new in pairs if old and new}


def object_name(found: ScriptObject | None) -> str:
    """This function returns an object's name, or "" for one that is known only by its offset."""
    return found.name if found and found.name != f"object{found.offset}" else ""


def _contents(game: Game, key: Key) -> bytes | None:
    try:
        return game.read(*key)
    except Sci0Error:  # It is missing or damaged, which comes to the same for a player.
        return None


def _is_local(routine: Routine) -> bool:
    return routine.owner is None and routine.name.startswith("procedure")


def _has_gap(earlier: tuple[int, int], later: tuple[int, int]) -> bool:
    return later != (earlier[0] + 1, earlier[1] + 1)


def _statements(routine: Routine | None) -> list[Statement]:
    if routine is None:
        return []
    jumps = (instruction for instruction in routine.code.values() if instruction.opcode.name in BRANCHES)
    targets = set(map(branch_target, jumps))
    statements: list[Statement] = []
    previous = None
    for at, instruction in routine.code.items():
        if previous is None or at in targets or _ends_statement(previous, instruction):
            statements.append(Statement({}))
        statements[-1].code[at] = previous = instruction
    return statements


def _ends_statement(instruction: Instruction, following: Instruction) -> bool:
    """A statement ends with a jump, or with a call or an assignment whose result the next instruction does not use."""
    name = instruction.opcode.name
    if name in (*BRANCHES, "ret", "toss", "link"):
        return True
    is_store = name in _PROPERTY_STORES or (variable_of(instruction, 0) is not None and name[0] != "l")
    is_used = following.opcode.name in _USES_ACCUMULATOR or following.opcode.number <= _LAST_ARITHMETIC_OPCODE
    return (is_store or name in _SENDS or name.startswith("call")) and not is_used


def variable_in(instruction: Instruction, script: int) -> Variable | None:
    """This function returns the variable that an instruction loads, stores or takes the address of."""
    if instruction.opcode.name != "lea":
        return variable_of(instruction, script)
    bits, index = instruction.operands
    scope = Scope(bits >> 1 & 3)
    return Variable(Scope.GLOBAL if scope is Scope.LOCAL and not script else scope, index)


def _variables_used(pair: RoutinePair, scope: Scope) -> Iterator[tuple[int, int]]:
    """This function yields the old and the new variable of each matching instruction that uses one of some scope."""
    old, new = pair.routines
    for old_offset, new_offset in pair.offsets.items():
        assert old and new
        variable = variable_in(old.code[old_offset], old.script)
        if variable and variable.scope is scope:
            yield variable.index, new.code[new_offset].operands[-1]


def _variable_numbers(program: Program, script: int) -> dict[str, int]:
    names = read_sco(program.game, script)
    compiled = program.script(script)
    if not (names and compiled and len(names.variables) == len(compiled.locals)):
        return {}
    return {name: number for number, name in enumerate(names.variables) if name}


def _elected(votes: Mapping[tuple[int, int], float]) -> dict[int, int]:
    """This function pairs old numbers with new ones, each at most once. The pairs with most votes come first."""
    pairs: dict[int, int] = {}
    taken = set()
    for old, new in sorted(votes, key=lambda numbers: (-votes[numbers], numbers[0] != numbers[1])):
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs
