"""Every action and every rule of the explorer works on a real game, with its own classes, dialogs and menus."""

from tests.authoring.explorer.support import explore
from tools.comparisons import explorer_faults


def test_every_action_has_its_effect_and_every_rule_fires(whole_game, tmp_path):
    verdicts = explorer_faults.check(explorer_faults.plant(whole_game, 22, tmp_path / "planted"), 22)
    assert len(verdicts) > len(explorer_faults.PICTURES)
    assert [what for what, works in verdicts.items() if not works] == []


def test_a_real_entrance_in_a_wall_is_found_and_nothing_else(sci0, whole_game):
    _, findings = explore(sci0, whole_game, 22, 40, turns=12)
    assert [(finding["script"], finding["rule"], finding["pixel"]) for finding in findings] == [
        (40, "in-a-wall", [17, 120])
    ]
