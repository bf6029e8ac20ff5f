"""This module describes the script errors that crash Sierra's interpreter."""

from enum import Enum, auto

from sci0.errors import Sci0Error
from sci0.formats.container import Key


class FaultKind(Enum):
    """These are the causes of a crash. Where a cause has a `Fault.subject`, its comment says what that is."""

    OUT_OF_HEAP = auto()
    OUT_OF_HUNK = auto()  # the memory outside the heap has no room, or no handle, left
    RESOURCE_NOT_FOUND = auto()  # the resource's Key
    ENDLESS_LOOP = auto()
    NOT_A_SELECTOR = auto()  # the selector's number
    NOT_AN_OBJECT = auto()  # the number of the selector that was sent, or None in a kernel call
    BAD_EXPORT = auto()  # the script's number and the export's
    CLASS_NOT_FOUND = auto()  # the class's number
    BAD_OPCODE = auto()
    NO_SUCH_KERNEL_CALL = auto()
    DIVIDE_BY_ZERO = auto()
    DIVIDE_OVERFLOW = auto()
    STACK_OVERFLOW = auto()
    DAMAGED_MEMORY = auto()  # a script wrote over the heap's own records, or outside the heap
    BAD_SAID_SPEC = auto()  # the spec as text, or None if Said was given something else
    KERNEL_CALL_FAILED = auto()  # the name of the kernel call, which could not do what was asked of it
    FORBIDDEN_UNSET_READ = auto()  # the script's number and the temporary's; see a scene's ForbidUnset
    BAD_INPUT = auto()  # no script is to blame: a resource is damaged, or one of sci0's limits was passed


FaultSubject = Key | tuple[int, int] | int | str | None


class Fault(Sci0Error):
    """A game's script did something fatal, where Sierra's interpreter says "Oops!" or hangs.

    The message is for people. Programs tell faults apart by `kind` and `subject`. Neither holds a heap address, so the
    same bug gives the same values in every run.
    """

    exit_code = 1

    def __init__(
        self, message: str, kind: FaultKind = FaultKind.KERNEL_CALL_FAILED, subject: FaultSubject = None
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.subject = subject


def kernel_call_fault(call: str, message: str) -> Fault:
    """This function returns the fault of a kernel call that cannot do what a script asked of it."""
    return Fault(message, FaultKind.KERNEL_CALL_FAILED, call)
