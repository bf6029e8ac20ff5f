"""What the random scenes are made of."""

from random import Random

OPENING = "(DrawPic 1 dpOPEN_NO_TRANSITION dpCLEAR 0) (Animate)"
WORDS = ["a", "to", "old", "lamp", "north", "Hello,", "1988.", "extraordinarily", "", "two\\nlines", "W" * 14]


def some_text(random: Random, most: int = 10) -> str:
    """A leading space is followed by two words: cutting a lone one runs past the string, into other memory."""
    words = [*random.choices(WORDS, k=random.randrange(most)), random.choice(WORDS[:4])]
    return '"' + " ".join(words if words[0] else ["", "a", *words[1:]]) + '"'


def some_rect(random: Random, height: int = 190, width: int = 320, spill: int = 12) -> str:
    top, left = random.randint(-spill, height - 10), random.randint(-spill, width - 10)
    return f"{top} {left} {top + random.randint(8, 70)} {left + random.randint(16, 140)}"


def some_cel(random: Random) -> str:
    return f"{random.randrange(2)} {random.randrange(2)} {random.randrange(4)}"


def some_drawing(random: Random) -> str:
    """One call that draws in the current port, near enough to its origin to stay off other memory."""
    colour, x, y = random.randrange(16), random.randrange(40), random.randrange(6)
    options = (
        f"dsFONT {random.randrange(3)}",
        f"dsCOLOR {colour}",
        f"dsALIGN {random.randint(-1, 1)}",
        "dsBACKGROUND 3",
        "dsDISABLED 1",
    )
    return random.choice(
        (
            f'(Display "{random.choice(WORDS[:7])} x" dsCOORD {x} {y} {" ".join(random.sample(options, 2))})',
            f"(Graph grFILL_BOX {some_rect(random, 60, 100)} {random.randint(1, 7)} {colour} {random.randrange(16)} 3)",
            f"(Graph {random.choice((9, 10, 13))} {some_rect(random, 60, 100)})",
            f"(Graph grUPDATE_BOX {some_rect(random, 60, 100)} {random.choice((1, 1, 2, 4))})",
            f"(Graph grDRAW_LINE {y} {x} {random.randrange(7)} {random.randrange(15)} "
            f"{random.randint(-1, 39)} -1 {colour})",
            f"(DrawCel {some_cel(random)} {x - 10} {y - 3} {random.randint(-1, 15)})",
        )
    )
