"""These topics draw random pictures, windows, text and controls."""

from collections.abc import Iterator
from random import Random

from tools.generators.scenes.fragments import OPENING, PLAIN_WORDS, random_drawing, random_rect, random_text

PICTURES = range(500, 510)  # The caller puts random pictures in the game under these numbers.
_MOST_WINDOWS = 4  # open at once
_WINDOW_STYLES = (*range(8), 0, 4, 128, 129, 132)  # Plain and titled windows are listed twice, as the commonest.


def pictures(random: Random) -> Iterator[str]:
    """This topic draws each random picture, mostly on a cleared screen and sometimes over the one before."""
    for number in PICTURES:
        yield f"(DrawPic {number} 100 {int(random.random() < 0.8)} {random.randrange(5)})"
        yield f'(Animate) (Snapshot "{number}")'


def windows(random: Random) -> Iterator[str]:
    """This topic opens and closes windows in any order, changes ports and draws, while an actor walks."""
    yield f"{OPENING} (= picture (GetPort))"
    yield "(instance ego of Actor (properties x 150 y 130)) (ego init: setCycle: Walk setMotion: MoveTo 20 160)"
    open_windows: list[str] = []
    for turn in range(40):
        choice = random.random()
        if choice < 0.3 and len(open_windows) < _MOST_WINDOWS:
            style = random.choice(_WINDOW_STYLES)
            title = random.choice(("NULL", '"Title"', '""'))
            open_windows.append(f"w{turn}")
            colours = f"{random.randrange(16)} {random.randrange(16)}"
            rect = random_rect(random)
            priority = random.choice((-1, 15, 5))
            yield f"(= w{turn} (NewWindow {rect} {title} {style} {priority} {colours}))"
        elif choice < 0.5 and open_windows:
            yield f"(DisposeWindow {open_windows.pop(random.choice((-1, 0)))})"
        elif choice < 0.58:
            yield f"(SetPort {random.choice([*open_windows, 'picture', '0'])})"
        elif choice < 0.66:
            yield f"(DrawPic {random.choice((1, 27, 41))} {random.choice((100, 3, 16))} {random.randrange(2)} 0)"
        elif choice < 0.74:
            yield f"(Cycles {random.randint(1, 5)})"
        else:
            yield random_drawing(random)
        yield f'(Snapshot "{turn}")'


def text(random: Random) -> Iterator[str]:
    """This topic measures and displays text, and sometimes restores what was under it."""
    yield OPENING
    if random.random() < 0.5:
        yield f'(AddMenu "File" "Quit") (DrawStatus {random_text(random, 4)})'
    for turn in range(20):
        words = random_text(random, 6)
        font = random.randrange(3)
        width = random.choice((0, -1, random.randint(90, 200)))
        yield f"(Log (TextWidth {words} {font} {width}) (TextHeight {words} {font} {width}))"
        place = f"dsCOORD {random.randint(0, 250)} {random.randint(1, 50)}" if turn % 4 != 3 else "dsCOORD 5 5"
        yield f"(= saved (Display {words} {place} dsFONT {font} dsWIDTH {width}"
        yield f"  dsALIGN {random.randint(-1, 1)} dsCOLOR {turn} dsSAVEPIXELS))"
        restore = ' (Display "" dsRESTOREPIXELS saved)' if random.randrange(2) else ""
        yield f'(Snapshot "{turn}"){restore}'


def controls(random: Random) -> Iterator[str]:
    """This topic draws buttons, texts, edit fields and icons in a window, in random states."""
    yield OPENING
    yield f"(NewWindow 15 {random.randint(5, 9)} 180 310 NULL 0 -1 {random.randrange(8)} {random.randint(8, 15)})"
    for turn in range(20):
        words = f'text "{" ".join(random.sample(PLAIN_WORDS, 2))}" font {random.randrange(3)}'
        kinds = (
            ("DButton", words),
            ("DText", f"{words} mode {random.randint(-1, 1)}"),
            ("DEdit", f"{words} max 20 cursor {random.randrange(5)}"),
            ("DIcon", f"view 1 cel {random.randrange(4)}"),
        )
        kind, properties = random.choice(kinds)
        yield f"(instance c{turn} of {kind} (properties {properties} state {random.choice((0, 1, 3, 8, 9, 11))}))"
        yield f"(c{turn} setSize: moveTo: {random.randint(0, 200)} {random.randint(0, 130)}) (DrawControl c{turn})"
        highlight = f"(HiliteControl c{turn})" if random.random() < 0.3 else ""
        yield f'{highlight} (Log (c{turn} nsRight?)) (Snapshot "{turn}")'
