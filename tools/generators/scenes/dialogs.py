"""These topics open random dialogs, and answer them with random keys."""

from collections.abc import Iterator
from random import Random

from tools.generators.scenes.fragments import MEDIUM_WORDS, OPENING, PLAIN_WORDS, random_cel, random_text

_EDITING_KEYS = ("Left", "Right", "Home", "End", "Backspace", "Backspace", "Delete")


def modeless_dialogs(random: Random) -> Iterator[str]:
    """This topic leaves dialogs with random options open, while an actor walks and pictures are drawn."""
    yield f"{OPENING} (instance ego of Actor (properties x 150 y 130)) (ego init: setMotion: MoveTo 20 160)"
    yield "(instance paper of SysWindow (properties color 4 back 14))"
    for turn in range(14):
        options = [
            f'#title "{random.choice(PLAIN_WORDS)}"',
            f"#at {random.randint(-1, 200)} {random.choice((-1, 5, 150))}",
            f"#width {random.randint(90, 220)}",
            f"#font {random.randrange(3)}",
            f"#mode {random.randint(-1, 1)}",
            f"#icon {random_cel(random)}",
            '#button "Yes" 1',
            '#button "Not now" 0',
            '#edit "look" 20',
            "#window paper",
        ]
        yield f"(Print {random_text(random, 5)} {' '.join(random.sample(options, random.randrange(5)))} #dispose)"
        meanwhile = random.choice(("", "", "(Cycles 2)", "(DrawPic 1 100)", "(cls) (DrawPic 27 100 0)"))
        yield f'{meanwhile} (Snapshot "{turn}")'


def answered_dialogs(random: Random) -> Iterator[str]:
    """This topic answers modal dialogs that have buttons and an edit field, and takes a snapshot as each closes."""
    yield f'{OPENING} (= line "")'
    for turn in range(12):
        has_field = random.random() < 0.6
        buttons = random.randrange(4)
        field_length = random.randint(14, 24)
        options = [f'#button "B{number}" {number + 5}' for number in range(buttons)]
        logged = ["answer" if buttons else "(!= answer 0)"]
        if has_field:
            options.insert(0, f"#edit line {field_length}")
            logged.append("line")
        yield f'(instance w{turn} of SysWindow (method (dispose) (Snapshot "{turn}") (super dispose:)))'
        yield f'(= line "{random.choice(MEDIUM_WORDS[:-1])}") ' + " ".join(_keys_for_dialog(random, has_field, buttons))
        yield f"(= answer (Print {random_text(random, 5)} {' '.join(options)} #window w{turn}))"
        yield f"(Log {' '.join(logged)})"


def _keys_for_dialog(random: Random, has_field: bool, buttons: int) -> Iterator[str]:
    """This function yields key presses, the last of which closes the dialog.

    The keys avoid two cases in which a scene's Print differs from Sierra's: an arrow key on a button, and Enter in the
    edit field of a dialog that has buttons.
    """
    controls = buttons + 1 if has_field else buttons
    focus = 0  # The edit field, if there is one, is control 0.
    for _ in range(random.randrange(12)):
        if has_field and focus == 0 and random.random() < 0.8:
            key = random.choice(_EDITING_KEYS)
            yield random.choice((f'(Press "{key}")', f'(Type "{random.choice(PLAIN_WORDS)} ")'))
        else:
            step = random.choice((1, -1))
            focus = (focus + step) % max(controls, 1)
            yield '(Press "Tab")' if step > 0 else '(Press "Shift+Tab")'
    enter_would_differ = has_field and buttons > 0 and focus == 0
    if random.random() < 0.2 or enter_would_differ:
        yield '(Press "Escape")'
    else:
        yield '(Press "Enter")'
