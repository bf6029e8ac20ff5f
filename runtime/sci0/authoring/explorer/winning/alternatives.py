"""Places that give points are alternatives if a player can win only one of them, as with two ways to open a door."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from sci0.analysis.effects import Site
from sci0.analysis.flow import script_variable
from sci0.analysis.program import Routine
from sci0.analysis.rewards import Reward, RewardKind
from sci0.analysis.survey import Survey
from sci0.analysis.values import Condition, Step, Store
from sci0.authoring.explorer.requirements import ItemOwner, Quantity, Requirement, RequirementReader, VariableValue


@lru_cache(maxsize=2)
def alternatives_of(survey: Survey) -> list[list[Reward]]:
    """This function returns the places that can give points, in groups of alternatives. Most groups have one."""
    groups: list[tuple[set[Requirement], list[Reward]]] = []
    reader = RequirementReader(survey)
    for reward in survey.rewards.of_kind(RewardKind.POINTS):
        if (reward.number or 0) <= 0 or not survey.is_live(reward.site):
            continue
        own = set(_once_only_tests(reward, survey, reader))
        for shared, members in groups:
            if shared & own:
                shared &= own
                members.append(reward)
                break
        else:
            groups.append((own, [reward]))
    return [members for _, members in groups]


def _once_only_tests(reward: Reward, survey: Survey, reader: RequirementReader) -> Iterator[Requirement]:
    """This function yields the requirements of a reward that are about something which changes along with the score.

    `(if (not gFedCat) (= gFedCat TRUE) (gGame changeScore: 5))` has one. Places that share one exclude each other.
    """
    items: dict[object, list[Reward]] = defaultdict(list)
    for other in survey.rewards.all:
        if other.kind is not RewardKind.POINTS:
            items[other.site.within].append(other)
    for site in (reward.site, *reward.inner_sites):
        if isinstance(site.within, Routine) and site.step:
            changed = set(_changed_beside(site, site.within, items[site.within]))
            for test in site.history():
                if isinstance(test, Condition):
                    found = reader.of_outcome(site.within, test.value, test.outcome)
                    yield from (requirement for requirement in found if changed.intersection(requirement.quantities))


def _changed_beside(site: Site, routine: Routine, items: list[Reward]) -> Iterator[Quantity]:
    """This function yields the variables and the items that change in the same arm of a branch as a step."""
    arm = _arm_of(site.step)
    for step in routine.steps:
        variable = script_variable(step.target, routine.script) if isinstance(step, Store) else None
        if variable and _arm_of(step) == arm:
            yield VariableValue(*variable)
    yield from (ItemOwner(item.number) for item in items if item.number is not None and _arm_of(item.site.step) == arm)


def _arm_of(step: Step | None) -> tuple[int, bool] | None:
    """This function returns the offset and the outcome of the last branch that every path to a step has passed."""
    tests = (earlier for earlier in step.history() if isinstance(earlier, Condition)) if step else ()
    return next(((test.at, test.outcome) for test in tests), None)
