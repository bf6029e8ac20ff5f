"""This module makes the random texts, rectangles and drawing calls that several topics use."""

from random import Random

OPENING = "(DrawPic 1 dpOPEN_NO_TRANSITION dpCLEAR 0) (Animate)"
SHORT_WORDS = ["a", "to", "old", "lamp"]
MEDIUM_WORDS = [*SHORT_WORDS, "north", "Hello,", "1988."]
PLAIN_WORDS = [*MEDIUM_WORDS, "extraordinarily"]
_ALL_WORDS = [*PLAIN_WORDS, "", "two\\nlines", "W" * 14]  # The last three test how lines are broken.
_OVERHANG = 12  # pixels by which a rectangle may start above or to the left of its port
_BOX_OPERATIONS = (9, 10, 13)  # With these, Graph fills a box in the port's two colours, or redraws it.


def random_text(random: Random, most_words: int = 10) -> str:
    """This function returns a quoted text.

    A leading space is always followed by two words. When the interpreter breaks the line in a lone word after a space,
    it reads past the string into other memory.
    """
    words = random.choices(_ALL_WORDS, k=random.randrange(most_words))
    words.append(random.choice(SHORT_WORDS))
    if words[0] == "":
        words.insert(1, "a")
    return '"' + " ".join(words) + '"'


def random_rect(random: Random, height: int = 190, width: int = 320) -> str:
    """This function returns the top, left, bottom and right of a rectangle that starts in or near an area."""
    top = random.randint(-_OVERHANG, height - 10)
    left = random.randint(-_OVERHANG, width - 10)
    return f"{top} {left} {top + random.randint(8, 70)} {left + random.randint(16, 140)}"


def random_cel(random: Random) -> str:
    """This function returns the view, loop and cel numbers of a cel that the probe game has."""
    return f"{random.randrange(2)} {random.randrange(2)} {random.randrange(4)}"


def random_drawing(random: Random) -> str:
    """This function returns a call that draws in the current port.

    The call stays near the port's origin, so that the interpreter never draws past the screen into other memory.
    """

    def box() -> str:
        return random_rect(random, height=60, width=100)

    colour = random.randrange(16)
    x, y = random.randrange(40), random.randrange(6)
    options = (
        f"dsFONT {random.randrange(3)}",
        f"dsCOLOR {colour}",
        f"dsALIGN {random.randint(-1, 1)}",
        "dsBACKGROUND 3",
        "dsDISABLED 1",
    )
    calls = (
        f'(Display "{random.choice(MEDIUM_WORDS)} x" dsCOORD {x} {y} {" ".join(random.sample(options, 2))})',
        f"(Graph grFILL_BOX {box()} {random.randint(1, 7)} {colour} {random.randrange(16)} 3)",
        f"(Graph {random.choice(_BOX_OPERATIONS)} {box()})",
        f"(Graph grUPDATE_BOX {box()} {random.choice((1, 1, 2, 4))})",
        f"(Graph grDRAW_LINE {y} {x} {random.randrange(7)} {random.randrange(15)} "
        f"{random.randint(-1, 39)} -1 {colour})",
        f"(DrawCel {random_cel(random)} {x - 10} {y - 3} {random.randint(-1, 15)})",
    )
    return random.choice(calls)
