"""Findings of resources that the interpreter cannot read."""

from collections.abc import Iterator

from sci0.authoring.checks.findings import Finding, Subject
from sci0.errors import Sci0Error
from sci0.formats.pic import MalformedPicture
from sci0.formats.pic_grammar import Op
from sci0.formats.pic_steps import OP

_SCI01_COMMANDS = {Op.CEL: ("an embedded cel", "Image"), Op.BANDS: ("a priority table", "Set priority bars")}


def unreadable(kind: str, number: int, error: Sci0Error) -> Finding:
    if not isinstance(error, MalformedPicture):
        return Finding(kind, number, "malformed", "error", f"It cannot be read: {error}.")
    message = f"{error.problem}. The interpreter reads on regardless, and may draw rubbish or die. Save it again."
    return Finding(kind, number, "malformed", "error", message[0].upper() + message[1:], error.command, error.offset)


def sci01_commands(subject: Subject) -> Iterator[Finding]:
    """For a game that is not SCI01."""
    for op, (what, in_editor) in _SCI01_COMMANDS.items():
        for step in (subject.steps[:, OP] == op).nonzero()[0][:1].tolist():
            yield subject.finding(
                "malformed", "error", step, None,
                f"This command, {what}, is SCI01's. sci0 draws it, but Sierra's SCI0 interpreter dies on it, and "
                f'nothing shows this game to be SCI01. For SCI0, delete each "{in_editor}" from the list of commands.',
            )  # fmt: skip
