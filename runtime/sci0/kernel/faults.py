"""What ends Sierra's interpreter."""

from sci0.errors import Sci0Error


class Fault(Sci0Error):
    """A game's script did something fatal. The message says why, where the interpreter only says "Oops!"."""

    exit_code = 1
