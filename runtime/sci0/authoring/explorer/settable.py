"""This module says which values a test case may give a variable, and still be in a state that play could lead to."""

from sci0.analysis.changes import parts_of
from sci0.analysis.effects import Site
from sci0.analysis.flow import ScriptVariable
from sci0.analysis.program import Routine
from sci0.analysis.survey import Survey
from sci0.analysis.values import Condition, Step, Store, choices, is_global
from sci0.authoring.explorer.requirements import VariableValue


def settable_values(survey: Survey, variable: VariableValue) -> list[int] | None:
    """This function returns the numbers that scripts store in a variable, or None if some script computes its value.

    It leaves out a store that goes with saving something in another global. A flag that says "put the ego back where
    it was" makes no sense without the position.
    """
    assignments = survey.flow.assignments_to(ScriptVariable(variable.script, variable.number))
    stores = [
        (choice, found.site)
        for found in assignments
        if survey.is_referred_to(found.site)
        for choice in choices(found.value)
    ]
    if not all(isinstance(value, int) for value, _ in stores):
        return None
    numbers = [value for value, site in stores if isinstance(value, int) and not _goes_with_saving(site)]
    first = survey.program.scripts[variable.script].locals[variable.number]
    return [*numbers, 0] if first == 0 else numbers


def _goes_with_saving(site: Site) -> bool:
    """This function says whether a step always comes after a store that saves something, or is sure to lead to one."""
    if site.step is None or not isinstance(site.within, Routine):
        return False
    branch = _last_condition(site.step)
    earlier = set(site.history())
    return any(
        step in earlier or (site.step in step.history() and _last_condition(step) is branch)
        for step in filter(_saves_something, site.within.steps)
    )


def _last_condition(step: Step) -> Step | None:
    return next((earlier for earlier in step.history() if isinstance(earlier, Condition)), None)


def _saves_something(step: Step) -> bool:
    """This function says whether a step gives a global a computed value. Adding to a count is not saving."""
    if not (isinstance(step, Store) and is_global(step.target)):
        return False
    return not all(isinstance(choice, int) for choice in choices(step.value)) and step.target not in parts_of(
        step.value
    )
