"""This module finds the rooms in which to look for the effects of an edit to any script."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from sci0.analysis.effects import Site
from sci0.analysis.program import Routine
from sci0.analysis.survey import Survey
from sci0.analysis.values import Condition, Operation, Variable
from sci0.formats.opcodes import Scope


class RoomChooser:
    """This class chooses among `shared_rooms`, which both builds have, by the scripts of the new build."""

    def __init__(self, survey: Survey, shared_rooms: Collection[int]) -> None:
        self._survey = survey
        self._shared_rooms = shared_rooms

    def for_sites(self, sites: Iterable[Site]) -> tuple[int, ...]:
        """This method returns all the rooms in which any of these sites may run, the most promising first."""
        rooms = [room for site in sites for room in self._for_site(site)]
        return tuple(room for room in dict.fromkeys(rooms) if room in self._shared_rooms)

    @cached_property
    def anywhere(self) -> tuple[int, ...]:
        """These are all the rooms. The first have most to say, so the player is likely to be free to act there."""
        survey = self._survey
        return tuple(
            sorted(self._shared_rooms, key=lambda room: (not survey.is_live(Site(room)), -len(survey.said_specs(room))))
        )

    def _for_site(self, site: Site) -> list[int]:
        if site.script in self._survey.rooms:
            return [site.script]
        is_procedure = isinstance(site.within, Routine) and site.within.owner is None
        callers = self._callers[site.within] if is_procedure else []
        scripts = list(dict.fromkeys([*callers, site.script]))
        for script in scripts:  # The list grows, nearest users first.
            if script and script not in self._survey.rooms:
                scripts += [user for user in self._users[script] if user not in scripts]
        if 0 not in scripts:
            return sorted(scripts, key=lambda script: not self._survey.is_live(Site(script)))
        return [*self._rooms_tested_for(site), *callers, *self.anywhere]

    def _rooms_tested_for(self, site: Site) -> list[int]:
        """This method returns the rooms that a site is meant for, as in `(if (== gRoomNumber 12) ...)`."""
        room_globals = self._survey.conventions.room_globals
        current = Variable(Scope.GLOBAL, room_globals.current) if room_globals else None
        rooms = []
        for step in site.history():
            match step:
                case Condition(Operation("eq?", tested, int(room)), True) if tested == current:
                    rooms.append(room)
        return rooms

    @cached_property
    def _callers(self) -> dict[object, list[int]]:
        """This maps a procedure to the scripts that call it."""
        callers: dict[object, list[int]] = defaultdict(list)
        for site, call in self._survey.procedure_calls():
            callers[self._survey.effects.callee(call)].append(site.script)
        return callers

    @cached_property
    def _users(self) -> dict[int, dict[int, None]]:
        """This maps a script to those that load it, call its procedures or use its classes."""
        survey = self._survey
        users: dict[int, dict[int, None]] = defaultdict(dict)
        for request in survey.script_requests:
            users[request.script.number][request.script.site.script] = None
        for site, call in survey.procedure_calls():
            users[call.script][site.script] = None
        for script in survey.program.scripts.values():
            named = (species for routine in script.routines.values() for species in sorted(routine.reading.species))
            for found in filter(None, (*map(script.species, named), *(found.parent for found in script.objects))):
                users[found.script][script.number] = None
        return users
