"""Random dialogs, and random keys that answer them."""

from collections.abc import Iterator
from random import Random

from tools.generators.scenes.pieces import OPENING, WORDS, some_cel, some_text


def dialogs(random: Random) -> Iterator[str]:
    yield f"{OPENING} (instance ego of Actor (properties x 150 y 130)) (ego init: setMotion: MoveTo 20 160)"
    yield "(instance paper of SysWindow (properties color 4 back 14))"
    for turn in range(14):
        options = [
            *(f'#title "{random.choice(WORDS[:8])}"', f"#at {random.randint(-1, 200)} {random.choice((-1, 5, 150))}"),
            *(f"#width {random.randint(90, 220)}", f"#font {random.randrange(3)}", f"#mode {random.randint(-1, 1)}"),
            *(
                f"#icon {some_cel(random)}",
                '#button "Yes" 1',
                '#button "Not now" 0',
                '#edit "look" 20',
                "#window paper",
            ),
        ]
        yield f"(Print {some_text(random, 5)} {' '.join(random.sample(options, random.randrange(5)))} #dispose)"
        yield (
            random.choice(("", "", "(Cycles 2)", "(DrawPic 1 100)", "(cls) (DrawPic 27 100 0)"))
            + f' (Snapshot "{turn}")'
        )


def _keys_for_dialog(random: Random, field: bool, buttons: int) -> Iterator[str]:
    """They end with an answer. Arrows go only to the field, and Enter not to one that has buttons: sci0 differs."""
    focus, stops = 0, field + buttons
    for _ in range(random.randrange(12)):
        if field and focus == 0 and random.random() < 0.8:
            key = random.choice(("Left", "Right", "Home", "End", "Backspace", "Backspace", "Delete"))
            yield random.choice((f'(Press "{key}")', f'(Type "{random.choice(WORDS[:8])} ")'))
        else:
            step = random.choice((1, -1))
            focus = (focus + step) % max(stops, 1)
            yield '(Press "Tab")' if step > 0 else '(Press "Shift+Tab")'
    escapes = random.random() < 0.2 or (field and buttons and focus == 0)
    yield '(Press "Escape")' if escapes else '(Press "Enter")'


def answers(random: Random) -> Iterator[str]:
    yield f'{OPENING} (= line "")'
    for turn in range(12):
        field, buttons = random.random() < 0.6, random.randrange(4)
        options = [f"#edit line {random.randint(14, 24)}"] * field + [f'#button "B{n}" {n + 5}' for n in range(buttons)]
        yield f'(instance w{turn} of SysWindow (method (dispose) (Snapshot "{turn}") (super dispose:)))'
        yield f'(= line "{random.choice(WORDS[:6])}") ' + " ".join(_keys_for_dialog(random, field, buttons))
        yield f"(= answer (Print {some_text(random, 5)} {' '.join(options)} #window w{turn}))"
        yield f"(Log {'answer' if buttons else '(!= answer 0)'}{' line' * field})"
