"""This module makes a command's arguments and output behave on Windows as they do elsewhere."""

import errno
import io
import os
import re
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_ARGUMENT = re.compile(r'(?:"[^"]*"?|[^ \t"])+')


def prepare_output() -> None:
    """This function makes standard output and standard error fit to take any text."""
    sys.stdout = _prepared(sys.stdout)
    sys.stderr = _prepared(sys.stderr)


def _prepared(stream: TextIO | None) -> TextIO:
    if stream is None:  # pythonw gives a program no streams at all.
        return open(os.devnull, "w", encoding="utf-8", errors="backslashreplace")  # noqa: PTH123
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if sys.platform == "win32" and not stream.isatty():
        # Python would write a file or a pipe in the system's code page, which lacks most characters.
        encoding = stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8"
        file = io.BufferedWriter(_RedirectedOutput(stream.fileno(), "w", closefd=False))
        stream = io.TextIOWrapper(file, encoding, line_buffering=True)
    stream.reconfigure(errors="backslashreplace")
    return stream


class _RedirectedOutput(io.FileIO):
    """Windows reports a write to a pipe whose reader has gone as "Invalid argument". This file gives the real cause."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise


def repair_arguments() -> None:
    r"""This function reads the command line again if Windows has taken the end of "My game\" for a quotation mark.

    The Tab key completes a folder's name in that way. No file's name can have a quotation mark there, so an argument
    with one must have been misread, together with all that follows it.
    """
    if sys.platform == "win32" and any('"' in argument for argument in sys.argv[1:]):
        import ctypes

        command_line = ctypes.WINFUNCTYPE(ctypes.c_wchar_p)(("GetCommandLineW", ctypes.windll.kernel32))()
        pythons_own = len(sys.orig_argv) - len(sys.argv[1:])
        sys.argv[1:] = split_command_line(command_line)[pythons_own:]


def split_command_line(line: str) -> list[str]:
    """This function splits a line into arguments as Windows does, except that a backslash escapes nothing."""
    return [argument.replace('"', "") for argument in _ARGUMENT.findall(line)]
