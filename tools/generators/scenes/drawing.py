"""Random pictures, windows, text and controls."""

from collections.abc import Iterator
from random import Random

from tools.generators.scenes.pieces import OPENING, WORDS, some_drawing, some_rect, some_text

PICTURES = range(500, 510)  # where the caller puts random pictures


def pictures(random: Random) -> Iterator[str]:
    for number in PICTURES:
        yield f"(DrawPic {number} 100 {int(random.random() < 0.8)} {random.randrange(5)})"
        yield f'(Animate) (Snapshot "{number}")'


def windows(random: Random) -> Iterator[str]:
    yield f"{OPENING} (= picture (GetPort))"
    yield "(instance ego of Actor (properties x 150 y 130)) (ego init: setCycle: Walk setMotion: MoveTo 20 160)"
    opened: list[str] = []
    for turn in range(40):
        choice = random.random()
        if choice < 0.3 and len(opened) < 4:
            style, title = random.choice((*range(8), 0, 4, 128, 129, 132)), random.choice(("NULL", '"Title"', '""'))
            opened.append(f"w{turn}")
            colours = f"{random.randrange(16)} {random.randrange(16)}"
            yield f"(= w{turn} (NewWindow {some_rect(random)} {title} {style} {random.choice((-1, 15, 5))} {colours}))"
        elif choice < 0.5 and opened:
            yield f"(DisposeWindow {opened.pop(random.choice((-1, 0)))})"
        elif choice < 0.58:
            yield f"(SetPort {random.choice([*opened, 'picture', '0'])})"
        elif choice < 0.66:
            yield f"(DrawPic {random.choice((1, 27, 41))} {random.choice((100, 3, 16))} {random.randrange(2)} 0)"
        elif choice < 0.74:
            yield f"(Cycles {random.randint(1, 5)})"
        else:
            yield some_drawing(random)
        yield f'(Snapshot "{turn}")'


def text(random: Random) -> Iterator[str]:
    yield OPENING
    if random.random() < 0.5:
        yield f'(AddMenu "File" "Quit") (DrawStatus {some_text(random, 4)})'
    for turn in range(20):
        words, font, width = some_text(random, 6), random.randrange(3), random.choice((0, -1, random.randint(90, 200)))
        yield f"(Log (TextWidth {words} {font} {width}) (TextHeight {words} {font} {width}))"
        place = f"dsCOORD {random.randint(0, 250)} {random.randint(1, 50)}" if turn % 4 != 3 else "dsCOORD 5 5"
        yield f"(= saved (Display {words} {place} dsFONT {font} dsWIDTH {width}"
        yield f"  dsALIGN {random.randint(-1, 1)} dsCOLOR {turn} dsSAVEPIXELS))"
        yield f'(Snapshot "{turn}")' + ' (Display "" dsRESTOREPIXELS saved)' * random.randrange(2)


def controls(random: Random) -> Iterator[str]:
    yield OPENING
    yield f"(NewWindow 15 {random.randint(5, 9)} 180 310 NULL 0 -1 {random.randrange(8)} {random.randint(8, 15)})"
    for turn in range(20):
        words = f'text "{" ".join(random.sample(WORDS[:8], 2))}" font {random.randrange(3)}'
        kind, own = random.choice(
            (
                *(("DButton", words), ("DText", f"{words} mode {random.randint(-1, 1)}")),
                *(
                    ("DEdit", f"{words} max 20 cursor {random.randrange(5)}"),
                    ("DIcon", f"view 1 cel {random.randrange(4)}"),
                ),
            )
        )
        yield f"(instance c{turn} of {kind} (properties {own} state {random.choice((0, 1, 3, 8, 9, 11))}))"
        yield f"(c{turn} setSize: moveTo: {random.randint(0, 200)} {random.randint(0, 130)}) (DrawControl c{turn})"
        yield f"(HiliteControl c{turn})" * (random.random() < 0.3) + f' (Log (c{turn} nsRight?)) (Snapshot "{turn}")'
