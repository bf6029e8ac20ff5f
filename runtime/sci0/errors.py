"""This module has the exceptions that sci0 raises for its users, and helpers for their messages."""

from collections.abc import Iterable

_CHARACTERS_PER_TYPO = 7  # A suggested name may differ by one character, plus one for every seven that were typed.
_LONGEST_NAME = 64  # characters that are compared; more would make a suggestion slow


class Sci0Error(Exception):
    """All bad input raises this error. Its message is one line that names the file and the place."""

    excerpt = ""  # lines to print under the message, such as the scene's own line or a crash report
    exit_code = 2

    def report(self) -> str:
        """This returns the error as the command line prints it."""
        return f"sci0: {printable(str(self))}" + (f"\n{self.excerpt}" if self.excerpt else "")


class LaterFormat(Sci0Error):
    """This error says that a resource is not damaged, but is in a form that came after SCI0."""


class ActionFailed(Sci0Error):
    """This error says that the game would not do what its player asked, or that an assertion about it is false.

    The user's input itself is good.
    """

    exit_code = 1


def printable(text: str) -> str:
    """This returns a user's text on one line, with nothing left that a terminal would obey."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


class blame:
    """This context manager puts `place` in front of the message of any Sci0Error raised inside."""

    def __init__(self, place: object) -> None:
        self.place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Sci0Error):
            error.args = (f"{self.place}: {error}",)


def suggest(name: str, known: Iterable[str]) -> str:
    """This returns a "did you mean" clause if `name` looks like a typo for a known name, and otherwise nothing."""
    from difflib import SequenceMatcher, get_close_matches

    typed = name.lower()[:_LONGEST_NAME]
    spellings: dict[str, list[str]] = {}
    for candidate in known:
        spellings.setdefault(candidate.lower(), []).append(candidate)
    for close in get_close_matches(typed, spellings):
        shared = sum(block.size for block in SequenceMatcher(None, close, typed).get_matching_blocks())
        if max(len(close), len(typed)) - shared <= 1 + len(typed) // _CHARACTERS_PER_TYPO:
            return f"; did you mean {get_close_matches(name[:_LONGEST_NAME], spellings[close], n=1, cutoff=0)[0]}?"
    return ""
