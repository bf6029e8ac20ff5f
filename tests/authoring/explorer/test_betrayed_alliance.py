"""Every action and every rule of the explorer works on a real game, with its own classes, dialogs and menus."""

from tests.authoring.explorer.support import explore
from tools.comparisons import explorer_faults


def test_every_action_has_its_effect_and_every_rule_fires(whole_game, tmp_path):
    verdicts = explorer_faults.check(explorer_faults.plant(whole_game, 22, tmp_path / "planted"), 22)
    assert len(verdicts) > len(explorer_faults.PICTURES)
    assert [what for what, works in verdicts.items() if not works] == []


def test_a_room_is_not_entered_by_an_exit_that_the_ego_cannot_get_to(sci0, whole_game):
    """Room 20 leads to room 40 on a control colour that its picture lacks. That entrance is inside a wall."""
    outcome, findings = explore(sci0, whole_game, 40, turns=12)
    assert (outcome.code, findings) == (0, [])


def test_a_real_entrance_in_a_wall_is_found(sci0, whole_game):
    _, [found] = explore(sci0, whole_game, 3, turns=1)
    assert (found["script"], found["rule"], found["pixel"], found["severity"]) == (3, "in-a-wall", [150, 130], "note")


def test_a_puzzle_screen_that_leaves_typing_on_unlike_the_others(sci0, whole_game, tmp_path):
    game = explorer_faults.plant(whole_game, 105, tmp_path / "planted", explorer_faults.PUZZLE)
    _, [found] = explore(sci0, game.path, 105, turns=20)
    assert found["rule"] == "typing-left-on" and "other rooms of that kind turn typing off" in found["message"]
