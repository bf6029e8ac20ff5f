"""These tests check the places that give points and items, in Gull Point and in edited copies of it."""

import pytest

from sci0 import Game
from sci0.analysis.rewards import RewardKind
from sci0.analysis.sources import sources_of
from sci0.analysis.survey import Survey
from sci0.analysis.values import spec_asked
from tests.support import DEMO, recompile

RING = "(self setScript: ringing)"


@pytest.fixture(scope="module")
def survey():
    return Survey(Game(DEMO))


def test_a_procedure_that_gives_points_is_listed_at_each_of_its_calls(survey):
    points = survey.rewards.of_kind(RewardKind.POINTS)
    assert [reward.number for reward in points] == [5] * 10
    assert survey.rewards.max_score == 50
    sources = sources_of(survey.game)
    lines = [sources.quote(sources.locate(reward.site.script, reward.site.offset)) for reward in points]
    assert [line for line in lines if "(Achieve d" not in line and "(Gain i" not in line] == []


def test_items_are_listed_with_the_conditions_on_them(survey):
    rewards = survey.rewards
    assert [item.name for item in rewards.items] == ["Oil can", "Herring", "Tower key", "Matches"]
    assert [(reward.site.script, reward.number) for reward in rewards.of_kind(RewardKind.TAKES_ITEM)] == [(2, 1)]
    [herring] = [reward for reward in rewards.of_kind(RewardKind.GIVES_ITEM) if reward.number == 1]
    assert sum(bool(spec_asked(condition.value)) for _, condition in herring.conditions if condition.outcome) == 1


@pytest.mark.parametrize(
    ("code", "kind", "number"),
    [
        ("(+= gScore 7)", RewardKind.POINTS, 7),
        ("(-= gScore 2)", RewardKind.POINTS, -2),
        ("(++ gScore)", RewardKind.POINTS, 1),
        ("(+= gScore (Random 1 3))", RewardKind.POINTS, None),
        ("((gInventory at: 2) owner: gEgo)", RewardKind.GIVES_ITEM, 2),
        ("((gInventory at: 3) owner: 0)", RewardKind.TAKES_ITEM, 3),
    ],
)
def test_other_ways_of_writing_a_reward(game, code, kind, number):
    recompile(game, "Tower.sc", RING, code)
    in_tower = [(reward.kind, reward.number) for reward in Survey(Game(game)).rewards.all if reward.site.script == 3]
    assert [found for found in in_tower if found != (RewardKind.POINTS, 5)] == [(kind, number)]
