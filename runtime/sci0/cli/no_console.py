"""This is `sci0w`, which is `sci0` for buttons and shortcuts. It opens no console, and shows its errors in a window."""

import io
import os
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

from sci0 import cli
from sci0.errors import Sci0Error

_CRASHED = 1  # Python exits with this code after a traceback.
_FAILURES = (_CRASHED, Sci0Error.exit_code)  # Any other code but 0 says that somebody has stopped the command.
_MOST_LINES = 30  # So many fit in a window on a small screen.


def main() -> None:
    """This function runs a command, and then shows what it printed. Warnings are shown only if the command failed."""
    _enter_the_game()
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        try:
            cli.main()
        except SystemExit as ending:
            code = ending.code
        except Exception:
            traceback.print_exc()
            code = _CRASHED
    has_failed = code in _FAILURES
    text = output.getvalue() + errors.getvalue() if has_failed else output.getvalue()
    if text.strip() and (has_failed or not code):
        from sci0.host.desktop import show_message

        show_message(_shortened(text), is_error=has_failed)
    raise SystemExit(code)


def _enter_the_game() -> None:
    """This function makes the game's folder the current one, as the Run button does, if its full path is all we got.

    The plugin menu leaves us in SCI Companion's own current folder, where nobody would look for a kept test.
    """
    if len(sys.argv) == 2 and Path(sys.argv[1]).is_absolute():
        with suppress(OSError):  # The command reports a path that leads nowhere.
            os.chdir(sys.argv[1])


def _shortened(text: str) -> str:
    """This function drops the middle of a long text. A crash report has its cause first, and a traceback last."""
    lines = text.strip().splitlines()
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = ["..."]
    return "\n".join(lines)


if __name__ == "__main__":
    main()
