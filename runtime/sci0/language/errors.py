"""The compiler goes on after a mistake, so that one run reports them all. This module collects them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from sci0.errors import Sci0Error, printable, suggest
from sci0.language.reader import Form, Group, Source, SourceError

MOST_ERRORS_IN_A_FILE = 100  # A file with more has one cause for most of them, or is no source at all.
_TAB_WIDTH = 4  # characters, as in SCI Companion's editor
_DEEPEST_INDENTATION = 400  # characters that are looked at, so that a file of one long line is judged quickly


class CompileErrors(Sci0Error):
    """These are all the mistakes that one run of the compiler found. The message is that of the first."""

    def __init__(self, errors: Iterable[SourceError]) -> None:
        self.errors = in_order(errors)
        super().__init__(str(self.errors[0]))
        self.excerpt = self.errors[0].excerpt

    def report(self) -> str:
        return "\n".join(error.report() for error in self.errors)


def in_order(errors: Iterable[SourceError]) -> list[SourceError]:
    """This function sorts errors by their places, and drops repetitions, as of an error in a shared header."""
    distinct = {str(error): error for error in errors}
    return sorted(distinct.values(), key=lambda error: (error.file, error.line, error.column))


def warning_report(warning: SourceError) -> str:
    """This function returns a warning as the command line prints it."""
    place = f"{warning.file}:{warning.line}:{warning.column}"
    return f"sci0: {printable(f'{place}: warning: {warning.problem}')}\n{warning.excerpt}"


class TooManyErrors(Exception):
    """This ends the work on a file that has reached `MOST_ERRORS_IN_A_FILE`."""


class ErrorLog:
    """An error log holds the errors and warnings of one source file."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.errors: list[SourceError] = []
        self.warnings: list[SourceError] = []

    def error(self, problem: str, form: Form) -> SourceError:
        """This method makes an error for the caller to raise, or to `add`."""
        return SourceError(problem, self.source, form.at)

    def add(self, error: SourceError) -> None:
        self.errors.append(error)
        if len(self.errors) >= MOST_ERRORS_IN_A_FILE:
            raise TooManyErrors

    def warn(self, problem: str, form: Form) -> None:
        if len(self.warnings) < MOST_ERRORS_IN_A_FILE:
            self.warnings.append(self.error(problem, form))

    @contextmanager
    def going_on(self) -> Iterator[None]:
        """This context logs an error that is raised inside it, so that the work after it is still done."""
        try:
            yield
        except SourceError as error:
            self.add(error)

    @contextmanager
    def up_to_the_limit(self) -> Iterator[None]:
        """This context is like `going_on`, and also ends quietly when the file has too many errors."""
        try:
            with self.going_on():
                yield
        except TooManyErrors:
            problem = f"this file has {MOST_ERRORS_IN_A_FILE} errors or more; fix the first, and build it again"
            self.errors.append(SourceError(problem, self.source, len(self.source.text)))


def did_you_mean(name: str, *known: Iterable[str]) -> str:
    """This function returns a "did you mean" clause for a name that looks like a typo, and otherwise nothing."""
    return _suggestion(name, frozenset().union(*known))


@lru_cache(maxsize=MOST_ERRORS_IN_A_FILE)
def _suggestion(name: str, known: frozenset[str]) -> str:
    return suggest(name, sorted(known))


def bracket_advice(source: Source, forms: list[Form], too_few: bool) -> str:
    """This function returns a clause on where a bracket is missing or extra, as far as the indentation tells.

    The reader notices such a mistake only at the end of the file or of a declaration, which may be far from it.
    """
    suspect = _closed_too_late(source.text, forms, None) if too_few else _closed_too_early(source.text, forms)
    if suspect is None:
        return ""
    line = source.text.count("\n", 0, suspect.at) + 1
    mistake = "lacks a )" if too_few else "has a ) too many"
    return f"; to judge by the indentation, the expression that begins on line {line} {mistake}"


def _indentation(text: str, form: Form) -> int | None:
    """This function returns how far a form is indented, or None if it is not the first on its line."""
    before = text[max(form.at - _DEEPEST_INDENTATION, 0) : form.at].rpartition("\n")[2]
    return None if before.strip() else len(before.expandtabs(_TAB_WIDTH))


def _closed_too_late(text: str, forms: list[Form], parent: Group | None) -> Form | None:
    """This function finds the first group that holds a line which is indented no further than the group itself."""
    parent_indentation = _indentation(text, parent) if parent else None
    for form in forms:
        if isinstance(form, Group):
            indentation = _indentation(text, form)
            if parent_indentation is not None and indentation is not None and indentation <= parent_indentation:
                return parent
            if suspect := _closed_too_late(text, form.items, form):
                return suspect
    return None


def _closed_too_early(text: str, forms: list[Form]) -> Form | None:
    """This function finds the first group that is followed by a line which is indented as if it were inside it."""
    previous: Group | None = None
    for form in forms:
        if isinstance(form, Group):
            indentation = _indentation(text, form)
            outer = _indentation(text, previous) if previous else None
            if outer is not None and indentation is not None and indentation > outer:
                return previous
            if suspect := _closed_too_early(text, form.items):
                return suspect
            previous = form
    return None
