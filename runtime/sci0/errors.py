"""The exception that all bad input raises, and the wording that its messages share."""

from collections.abc import Iterable

_LETTERS_PER_SLIP = 7  # a name may be one letter off, and one more for each so many


class Sci0Error(Exception):
    """Bad input. The message is one line that names the file and the place."""

    excerpt = ""  # the line itself, where the input is a scene
    exit_code = 2

    def report(self) -> str:
        """As the command line prints it."""
        return f"sci0: {printable(str(self))}" + (f"\n{self.excerpt}" if self.excerpt else "")


class LaterFormat(Sci0Error):
    """A resource that is not damaged, but in a form that came after SCI0."""


class ActionFailed(Sci0Error):
    """A sound test does not hold: an assertion is false, or the game would not do what its player asked."""

    exit_code = 1


def printable(text: str) -> str:
    """Users' text on one line, with nothing left that a terminal would obey."""
    return "".join(letter if letter.isprintable() else letter.encode("unicode_escape").decode() for letter in text)


class blame:
    """A context that puts `place` in front of the message of any Sci0Error raised inside."""

    def __init__(self, place: object) -> None:
        self.place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Sci0Error):
            error.args = (f"{self.place}: {error}",)


def suggest(name: str, known: Iterable[str]) -> str:
    """A "did you mean" clause for a known name that is a slip of the finger from `name`, or nothing."""
    from difflib import SequenceMatcher, get_close_matches

    typed = name.lower()[:64]
    spellings: dict[str, list[str]] = {}
    for candidate in known:
        spellings.setdefault(candidate.lower(), []).append(candidate)
    for close in get_close_matches(typed, spellings):
        shared = sum(block.size for block in SequenceMatcher(None, close, typed).get_matching_blocks())
        if max(len(close), len(typed)) - shared <= 1 + len(typed) // _LETTERS_PER_SLIP:
            return f"; did you mean {get_close_matches(name[:64], spellings[close], n=1, cutoff=0)[0]}?"
    return ""
