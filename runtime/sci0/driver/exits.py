"""The control colours on which a room sends the hero straight to another room."""

from sci0.driver.running_game import RunningGame
from sci0.formats.opcodes import BRANCHES, Instruction

_TEST_LENGTH = 10  # instructions, from the selector onControl to the branch


def exit_colours(live: RunningGame) -> int:
    """The bits of `(if (& (gEgo onControl:) ctlMAROON) (gRoom newRoom: 21))` in a `doit`, if that is all it asks."""
    numbers = live.outline.selector_numbers
    on_control, new_room, bits = numbers.get("onControl"), numbers.get("newRoom"), 0
    hero = live.globals.holding(live.ego)
    for code in (code for owner in (live.room, live.room_script) for code in live.code_of(owner, "doit")):
        skipped_to = 0  # the furthest that an earlier condition may jump
        for at, each in enumerate(code):
            if each.opcode.name in ("bt", "bnt"):
                skipped_to = max(skipped_to, each.end + each.operands[0])
            elif _pushes(each, on_control) and each.end > skipped_to:
                test = _up_to_a_branch(code[at:])
                body = _up_to_a_branch(code[at + len(test) + 1 :])
                masks = [it.operands[0] & 0xFFFF for it in test if it.opcode.name == "ldi"]
                of_hero = any((it.opcode.name, it.operands) == ("lag", (hero,)) for it in test)
                is_test = len(test) <= _TEST_LENGTH and test[-1].opcode.name in ("and", "eq?")
                branch = code[at + len(test)]
                taken = [it for it in body if branch.opcode.name == "bnt" and it.end <= branch.end + branch.operands[0]]
                if masks and of_hero and is_test and any(_pushes(it, new_room) for it in taken):
                    bits |= masks[-1]
    return bits


def _pushes(instruction: Instruction, selector: int | None) -> bool:
    return instruction.opcode.name == "pushi" and instruction.operands[0] == selector


def _up_to_a_branch(code: list[Instruction]) -> list[Instruction]:
    return code[: next((at for at, each in enumerate(code) if each.opcode.name in (*BRANCHES, "ret")), len(code) - 1)]
