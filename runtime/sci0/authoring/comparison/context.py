"""This module looks up, in the new build's scripts, where the things that have changed are used."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property

from sci0.analysis.effects import Site
from sci0.analysis.flow import script_variable
from sci0.analysis.program import Routine
from sci0.analysis.reader import branch_target
from sci0.analysis.sources import sources_of
from sci0.analysis.values import Call, ScriptObject, Send, numbers
from sci0.authoring.comparison.alignment import Build, CodePlace, variable_in
from sci0.authoring.comparison.builds import Builds
from sci0.authoring.comparison.edits import CodePlaces
from sci0.authoring.comparison.rooms import RoomChooser
from sci0.authoring.explorer.inputs import menu_items
from sci0.authoring.explorer.sentences import SentenceMaker


class EditContext:
    """This class has all that is needed to describe an edit, and to aim play at it."""

    def __init__(self, builds: Builds) -> None:
        self._harnesses = old, new = builds.harnesses
        self.alignment = builds.alignment
        self.item_names = builds.item_names[Build.NEW]
        self.menu_items = menu_items(new.running)
        self.games = old.game, new.game
        self.survey = new.survey
        self.sources = sources_of(new.game)
        self._old_conventions = old.running.conventions

    @cached_property
    def rooms(self) -> RoomChooser:
        return RoomChooser(self.survey, [room for room in self.survey.rooms if self._old_conventions.room(room)])

    def sentence_maker(self, build: Build) -> SentenceMaker:
        return self._harnesses[build].sentence_maker

    def name_of(self, routine: Routine) -> str:
        """This method returns a routine's name. Only the source knows that of a procedure."""
        return str(self.sources.routine_at(routine.script, routine.offset) or routine)

    def variable_names(self, script: int) -> list[str]:
        return self.sources.variable_names(script)

    def places(self, instructions: Iterable[CodePlace]) -> CodePlaces:
        """This method returns some instructions of the new build, for an edit that is aimed at in that build only."""
        return frozenset(), frozenset(instructions)

    def instructions_at(self, sites: Iterable[Site]) -> list[CodePlace]:
        """This method returns the instruction of each site. For an object's property, it returns the object's uses."""
        found = []
        for site in sites:
            if site.step:
                found.append((site.script, site.step.at))
            elif isinstance(site.within, ScriptObject):
                found += self.instructions_that_use(site.within)
        return found

    def instructions_that_use(self, target: ScriptObject) -> list[CodePlace]:
        """This method returns the instructions that name an object, and the first of each of its methods."""
        offsets = list(target.methods.values())
        for routine in self.survey.program.routines(target.script).values():
            for at, instruction in routine.code.items():
                if (
                    instruction.opcode.name in ("lofsa", "lofss")
                    and branch_target(instruction) & 0xFFFF == target.offset
                ):
                    offsets.append(at)
        return [(target.script, offset) for offset in offsets]

    def variable_users(self, home: int) -> dict[int, list[CodePlace]]:
        """This method maps the number of each of a script's variables to the instructions that name it."""
        program = self.survey.program
        users = defaultdict(list)
        for script in [home] if home else program.scripts:
            for routine in program.routines(script).values():
                for at, instruction in routine.code.items():
                    variable = script_variable(variable_in(instruction, script), script)
                    if variable and variable.script == home:
                        users[variable.number].append((script, at))
        return users

    def sites_that_pass(self, before: Hashable, number: int) -> list[Site]:
        """This method returns the calls that pass a number just after another, as `(Print 20 3)` does.

        For a call's first argument, `before` is the call's name. A property's first value counts as such a call.
        """
        return self._sites_by_arguments.get((before, number), [])

    @cached_property
    def _sites_by_arguments(self) -> dict[tuple[Hashable, int], list[Site]]:
        survey = self.survey
        sites = defaultdict(list)
        for script in survey.program.scripts:
            for site, call in survey.effects.of(script):
                if isinstance(call, Call):
                    earlier: list[Hashable] = [call.name]
                    for argument in call.arguments:
                        for key in ((before, number) for before in earlier for number in numbers(argument)):
                            sites[key].append(site)
                        # The numbers of a message, such as `posn:`, are no text's.
                        earlier = [] if isinstance(call, Send) else list(numbers(argument))
            for found in survey.program.objects(script):
                for name, value in found.properties.items():
                    if isinstance(value, int) and not found.is_class:
                        sites[name, value].append(Site(script, found, property_name=name))
        return sites
