"""Whether an actor, the scene's or the game's, can get somewhere."""

from sci0.driver.blockage import Reach
from sci0.driver.ground import Ground
from sci0.scene.calls.registry import HEAVY, call
from sci0.scene.classes.actor import Actor
from sci0.scene.stage import Stage


def ground_of(stage: Stage, actor: Actor | int) -> Ground:
    if isinstance(actor, Actor):
        stage.refuse_in_game(f"the reach of the scene's own {actor.name}")
        cast = [(getattr(each, "name", ""), each) for each in stage.cast]
        return Ground(stage.kernel, actor.name, actor, cast, actor.horizon())
    target = stage.game_object(actor)
    from sci0.driver.floor import Floor

    return Floor(target.live, target)


def _answer(stage: Stage, reach: Reach) -> bool:
    stage.last_reach = reach
    return bool(reach)


@call("CanReach", cost=5 * HEAVY, in_game=True)
def can_reach(stage: Stage, actor: Actor | int, x: int, y: int) -> bool:
    return _answer(stage, Reach.of_place(ground_of(stage, actor), x, y))


@call("CanReachControl", cost=5 * HEAVY, in_game=True)
def can_reach_control(stage: Stage, actor: Actor | int, mask: int) -> bool:
    return _answer(stage, Reach.of_control(ground_of(stage, actor), mask))


@call("CanReachEdge", cost=5 * HEAVY, in_game=True)
def can_reach_edge(stage: Stage, actor: Actor | int, edge: int) -> bool:
    return _answer(stage, Reach.of_edge(ground_of(stage, actor), edge))
