"""The exception that all bad input raises, and the wording that its messages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class Sci0Error(Exception):
    """Bad input. The message is one line that names the file and the place."""

    excerpt = ""  # the line itself, where the input is a scene
    exit_code = 2

    def report(self) -> str:
        """As the command line prints it."""
        return f"sci0: {printable(str(self))}" + (f"\n{self.excerpt}" if self.excerpt else "")


def printable(text: str) -> str:
    """Users' text on one line, with nothing left that a terminal would obey."""
    return "".join(letter if letter.isprintable() else letter.encode("unicode_escape").decode() for letter in text)


@contextmanager
def blame(place: object) -> Iterator[None]:
    """Put `place` in front of the message of any Sci0Error raised inside."""
    try:
        yield
    except Sci0Error as error:
        error.args = (f"{place}: {error}",)
        raise


def suggest(name: str, known: Iterable[str]) -> str:
    """A "did you mean" clause for the known name nearest to `name`, or nothing."""
    from difflib import get_close_matches

    spellings = {candidate.lower(): candidate for candidate in known}
    close = get_close_matches(name.lower()[:64], spellings, n=1)
    return f"; did you mean {spellings[close[0]]}?" if close else ""
