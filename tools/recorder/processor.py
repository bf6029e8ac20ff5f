"""This module is a real-mode x86 processor and its memory, emulated by unicorn."""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from threading import Timer

import numpy as np
from unicorn import unicorn_const, x86_const
from unicorn.unicorn_py3.unicorn import Uc, UcError  # the package root hides their types

from sci0.arrays import Memory

# These are bits of the flags register.
CARRY = 0x01
ZERO = 0x40

_PARAGRAPH = 16  # bytes from one segment to the next
_MEMORY = 0x110000  # all the bytes that a segment and an offset can name
_LONGEST_STRING = 0x1000
_EXE_HEADER = struct.Struct("<6x2H4x2H6xH")  # relocations, paragraphs of header, ss, sp, the relocations' place


def linear(segment: int, offset: int = 0) -> int:
    """This function returns the address in memory that a segment and an offset name."""
    return _PARAGRAPH * segment + offset


class Register:
    """This descriptor makes an attribute of `Processor` read and write the register of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._number = getattr(x86_const, f"UC_X86_REG_{name.upper()}")

    def __get__(self, processor: "Processor", owner: type) -> int:
        return int(processor.engine.reg_read(self._number))

    def __set__(self, processor: "Processor", value: int) -> None:
        processor.engine.reg_write(self._number, value)


class EndingKind(StrEnum):
    """These are the ways in which the program ends. The recordings hold these words."""

    QUIT = "quit"
    OOPS = "Oops"  # the interpreter's dialog for an error in a script
    ALERT = "alert"  # any other fatal message of the interpreter's
    CRASH = "crash"  # it did something that the emulated computer cannot do
    HANG = "hang"


class Halted(Exception):
    """The program cannot go on."""

    def __init__(self, kind: EndingKind, message: str | None = None) -> None:
        super().__init__(kind if message is None else " ".join([f"{kind}:", *message.split()]))
        self.kind = kind


class Processor:
    """The processor's registers are attributes. Its methods take addresses as `linear` gives them."""

    ax = Register()
    bx = Register()
    cx = Register()
    dx = Register()
    al = Register()
    ah = Register()
    si = Register()
    di = Register()
    bp = Register()
    sp = Register()
    cs = Register()
    ds = Register()
    es = Register()
    ss = Register()
    eflags = Register()

    def __init__(self) -> None:
        self.memory: Memory = np.zeros(_MEMORY, np.uint8)
        self.engine = Uc(unicorn_const.UC_ARCH_X86, unicorn_const.UC_MODE_16)
        self.engine.mem_map_ptr(0, _MEMORY, unicorn_const.UC_PROT_ALL, self.memory.ctypes.data)
        self._stopped = False

    def read(self, address: int, size: int) -> bytes:
        return self.memory[address : address + size].tobytes()

    def string(self, address: int) -> str:
        return self.read(address, _LONGEST_STRING).partition(b"\0")[0].decode("cp437")

    def write(self, address: int, data: bytes) -> None:
        """The data may be code, as a driver is, so the emulator must forget what it translated there."""
        if data:
            self.engine.mem_write(address, data)
            self.engine.ctl_remove_cache(address, address + len(data))

    def push(self, *words: int) -> None:
        for word in words:
            self.sp -= 2
            struct.pack_into("<H", self.memory.data, linear(self.ss, self.sp), word & 0xFFFF)

    def set_flag(self, flag: int, on: bool) -> None:
        self.eflags = self.eflags | flag if on else self.eflags & ~flag

    def load(self, program: bytes, segment: int) -> None:
        """This method places and relocates an .EXE file, and switches to its stack."""
        count, paragraphs, stack_segment, stack_top, table = _EXE_HEADER.unpack_from(program)
        image = bytearray(program[_PARAGRAPH * paragraphs :])
        for offset, paragraph in struct.iter_unpack("<2H", program[table : table + 4 * count]):
            address = linear(paragraph, offset)
            struct.pack_into("<H", image, address, struct.unpack_from("<H", image, address)[0] + segment)
        self.write(linear(segment), bytes(image))
        self.ss = segment + stack_segment
        self.sp = stack_top

    def before(self, address: int, hook: Callable[[], object]) -> None:
        """The hook will be called whenever the instruction at this address is about to run."""
        self.engine.hook_add(unicorn_const.UC_HOOK_CODE, lambda *_: hook(), begin=address, end=address)
        self.engine.ctl_remove_cache(address, address + 1)

    def on_interrupt(self, hook: Callable[[int], None]) -> None:
        self.engine.hook_add(unicorn_const.UC_HOOK_INTR, lambda _, number, __: hook(number))

    def on_port_write(self, write: Callable[[int, int], None]) -> None:
        """The hook is given the port and the value. Reading any port gives 0."""
        hook = unicorn_const.UC_HOOK_INSN
        self.engine.hook_add(hook, lambda _, port, __, value, ___: write(port, value), aux1=x86_const.UC_X86_INS_OUT)

    def run(self, segment: int, offset: int, time_limit: float) -> None:
        """This method runs until a hook calls `stop` or raises an exception, for at most `time_limit` seconds."""
        self.cs = segment
        self._stopped = False
        alarm = Timer(time_limit, self.engine.emu_stop)
        alarm.start()
        try:
            self.engine.emu_start(linear(segment, offset), 0)
        except UcError as error:
            raise Halted(EndingKind.CRASH, str(error)) from None
        finally:
            alarm.cancel()
        if not self._stopped:
            raise Halted(EndingKind.HANG, "it did not come to a wait")

    def stop(self) -> None:
        self._stopped = True
        self.engine.emu_stop()

    @contextmanager
    def keeping_registers(self) -> Iterator[None]:
        saved = self.engine.context_save()
        yield
        self.engine.context_restore(saved)
